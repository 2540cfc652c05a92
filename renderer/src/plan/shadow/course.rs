//! What one shadow map shows: the casters of each leg of a light's way, carried into one frame.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec4Swizzles};

use crate::plan::screen::{PixelBox, unit};
use crate::plan::volume::Volume;
use crate::scene::{Face, PortalId, Space};

/// The face at which a leg ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    pub portal: PortalId,
    pub back: bool,
    /// Stands for its outline.
    stamp: u64,
    pub plane: DVec4,
}

impl Entry {
    pub fn of(face: &Face<'_>) -> Self {
        Self { portal: face.id, back: face.back, stamp: face.placed.stamp, plane: face.clear_plane() }
    }
}

/// A straight stretch of the way, in its own space's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CourseLeg {
    pub space: Space,
    /// To the space in which the light arrives.
    pub light_from_leg: DAffine3,
    /// The plane that it starts from, unless it starts from the light.
    pub exit: Option<DVec4>,
    pub entry: Option<Entry>,
}

impl CourseLeg {
    /// Only what is in front of these is on the way.
    pub fn ends(&self) -> impl Iterator<Item = DVec4> + use<> {
        self.entry.map(|entry| entry.plane).into_iter().chain(self.exit)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Course {
    pub legs: Vec<CourseLeg>,
    /// The planes through the light around the hulls of all the outlines that it has passed.
    pub sides: Vec<DVec4>,
    /// Whether objects block the light, and whether the fronts of portals do.
    pub casts: bool,
    pub stops: bool,
}

impl Course {
    /// That of a light which has passed no portal yet.
    pub fn direct(space: Space, shadows: bool, through_portals: bool) -> Self {
        let legs = vec![CourseLeg { space, light_from_leg: DAffine3::IDENTITY, exit: None, entry: None }];
        Self { legs, sides: Vec::new(), casts: shadows, stops: shadows && through_portals }
    }

    pub fn last(&self) -> &CourseLeg {
        &self.legs[self.legs.len() - 1]
    }
}

/// All that a map's picture depends on, apart from the world's objects and portals.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MapShape {
    /// To texels and depth, times `w`. The map has no edges: a tile holds the part that is needed.
    pub texel_from_world: DMat4,
    /// A texel's side where `w` is one.
    pub texel: f64,
    /// Where the light is, or with `w` zero the direction towards it.
    pub apex: DVec4,
    /// A point near what it shows.
    pub origin: DVec3,
    pub range: f64,
    pub course: Arc<Course>,
}

/// A map as it shows one leg.
pub(super) struct LegView<'a> {
    pub leg: &'a CourseLeg,
    pub texel_from_leg: DMat4,
    pub apex: DVec4,
    pub origin: DVec3,
    pub range: f64,
}

impl MapShape {
    pub(super) fn legs(&self) -> impl Iterator<Item = LegView<'_>> {
        self.course.legs.iter().map(|leg| {
            let leg_from_light = leg.light_from_leg.inverse();
            LegView {
                leg,
                texel_from_leg: self.texel_from_world * DMat4::from(leg.light_from_leg),
                apex: DMat4::from(leg_from_light) * self.apex,
                origin: leg_from_light.transform_point3(self.origin),
                range: self.range * leg_from_light.x_axis.length(),
            }
        })
    }
}

impl LegView<'_> {
    /// The planes around what shows in `area`.
    pub fn planes(&self, area: PixelBox) -> impl Iterator<Item = DVec4> + use<> {
        let ([x, y, w], min, max) =
            ([0, 1, 3].map(|row| self.texel_from_leg.row(row)), area.min.as_dvec2(), area.max.as_dvec2());
        [x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y].map(unit).into_iter().chain(self.leg.ends())
    }

    pub fn reaches(&self, volume: &Volume) -> bool {
        f64::from(volume.bounds().distance(self.origin.as_vec3())) < self.range
    }
}

/// The texels that a box can touch. One that reaches the plane of a lamp can touch any.
pub(super) fn texels_of(texel_from_world: DMat4, volume: &Volume) -> PixelBox {
    /// Farther than any tile reaches.
    const FAR: f64 = (1 << 24) as f64;
    let center = (texel_from_world * volume.center.as_dvec3().extend(1.0)).xyw();
    let [x, y, z] = [0, 1, 2].map(|axis| (texel_from_world * volume.half_axes.row(axis).as_dvec3().extend(0.0)).xyw());
    let (mut min, mut max) = (DVec2::splat(FAR), DVec2::splat(-FAR));
    for corner in
        [x + y, x - y].into_iter().flat_map(|side| [side + z, side - z]).flat_map(|to| [center + to, center - to])
    {
        if corner.z <= 0.0 {
            return PixelBox { min: IVec2::ZERO, max: IVec2::ZERO }.grown(FAR as i32);
        }
        let texel = (corner.truncate() / corner.z).clamp(DVec2::splat(-FAR), DVec2::splat(FAR));
        (min, max) = (min.min(texel), max.max(texel));
    }
    PixelBox { min: min.as_ivec2(), max: max.as_ivec2() }.grown(2)
}
