//! The shadow maps of a lamp or a beam, and who gets how many texels.
//!
//! Every light has the six faces of a cube that lies along the world's axes. Each face is cropped to the light's
//! outlines and cone, and most are left out. A sun's beam has one, through which it shines aslant.

use std::hash::BuildHasher;

use glam::{DMat4, DVec2, DVec3, DVec4, Vec4Swizzles};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Shining;
use super::beams::{Light, LightId};
use crate::plan::index::WorldIndex;
use crate::plan::receivers::Receivers;
use crate::plan::screen::PixelBox;
use crate::plan::shadow::course::MapShape;
use crate::plan::shadow::tiles::{Tiles, Wanted};
use crate::plan::view::bounding_box;
use crate::polygon::clip;
use crate::scene::LightLimits;

/// The side in texels of a whole face, at best.
const FINEST: u32 = 1024;
/// The side at worst, for a light that is small on screen and for one that is large. A surface looks up its shadow from
/// a few texels away, so with any fewer, light would show through walls.
const COARSEST: [u32; 2] = [32, 128];
/// The texels around a face's crop, for the filter.
const GUARD: i32 = 3;
/// Depths are this over the distance. It is `EMB_LAMP_NEAR` in the shaders.
const NEAR: f64 = 1e-4;
/// What the budget of texels is filled to, since tiles never pack without gaps.
const FILL: f64 = 0.8;
/// A light that loses or regains its place takes this many frames to fade.
const FADE_FRAMES: f32 = 8.0;

/// The axes that run across and down a face, and the one that it looks along.
fn axes(face: usize) -> [DVec3; 3] {
    [1, 2, 0].map(|turn| DVec3::AXES[(face / 2 + turn) % 3])
}

/// One face that something in view needs.
pub(crate) struct FaceCrop {
    pub face: usize,
    /// For a lamp, in tangents of the angle from the face's axis. For a sun, in units from the middle of its mouth.
    corners: (DVec2, DVec2),
}

impl Light {
    /// The point that its maps and its records are measured from.
    pub fn anchor(&self) -> DVec3 {
        self.mouth.filter(|_| self.is_sun()).map_or(self.apex.truncate(), |mouth| mouth.center)
    }

    /// From the world to a face's crop units, and a depth that falls with the distance.
    fn face_from_world(&self, face: usize, depth_scale: f64) -> DMat4 {
        let ([across, down, forward], towards) = (axes(face), self.apex.truncate());
        let rows = if self.is_sun() {
            let along = forward / towards.dot(forward);
            let flat = |axis: DVec3| (axis - along * towards.dot(axis)).extend(0.0);
            [flat(across), flat(down), (along * depth_scale).extend(0.5), DVec4::W]
        } else {
            let forward = if face.is_multiple_of(2) { forward } else { -forward };
            [across.extend(0.0), down.extend(0.0), DVec4::W * NEAR, forward.extend(0.0)]
        };
        DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose() * DMat4::from_translation(-self.anchor())
    }

    /// The faces through which it reaches any of the `receivers`.
    pub(super) fn faces(&self, receivers: &[&Receivers<'_>]) -> Vec<FaceCrop> {
        let towards = self.apex.truncate().as_vec3();
        let suns_face = 2 * towards.abs().max_position() + usize::from(towards[towards.abs().max_position()] < 0.0);
        let half = self.mouth.filter(|_| self.is_sun()).map_or(1.0, |mouth| 2.0 * mouth.radius);
        let crop = |face| {
            let matrix = self.face_from_world(face, 1.0);
            let to_lines = matrix.inverse().transpose();
            let lines: Vec<_> = self.sides().map(|side| (to_lines * side).xyw()).collect();
            let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|corner| DVec2::from(corner) * half);
            let corners = Some(clip(&square, &lines))
                .filter(|polygon| polygon.len() > 2)
                .map(|polygon| bounding_box(&polygon))?;
            // A surface looks up its shadow from a little way off, which may be in the next face.
            let walls = [matrix.row(0), -matrix.row(0), matrix.row(1), -matrix.row(1)]
                .map(|row| row + matrix.row(3) * half * 1.1);
            let mut lit =
                receivers.iter().flat_map(|all| all.touching(self.anchor(), self.range, self.planes().chain(walls)));
            lit.next().map(|_| FaceCrop { face, corners })
        };
        (0..6).filter(|&face| !self.is_sun() || face == suns_face).filter_map(crop).collect()
    }

    /// Texels for each crop unit, when a whole face is `side` texels across.
    pub fn density(&self, side: u32) -> f64 {
        (f64::from(side) / 2.0 - f64::from(GUARD))
            / self.mouth.filter(|_| self.is_sun()).map_or(1.0, |mouth| mouth.radius)
    }

    /// How fast depth changes along a sun's beam, so that the casters of every leg fit.
    pub fn depth_scale(&self, index: &WorldIndex) -> f64 {
        let legs = self.course.iter().flat_map(|course| &course.legs);
        let casters =
            legs.map(|leg| (index.space(leg.space).extents.casters, leg)).filter(|(bounds, _)| !bounds.is_empty());
        let corners = casters
            .flat_map(|(bounds, leg)| bounds.corners().map(|at| leg.light_from_leg.transform_point3(at.as_dvec3())));
        let reach =
            corners.map(|corner| corner.distance(self.anchor())).fold(self.mouth.map_or(1.0, |it| it.radius), f64::max);
        // In coarse steps, so that a moving object seldom changes it.
        0.25 / (reach.log2() / 2.0).ceil().exp2().powi(2)
    }
}

impl FaceCrop {
    fn area(&self, density: f64) -> PixelBox {
        let (min, max) = self.corners;
        PixelBox { min: (min * density).floor().as_ivec2(), max: (max * density).ceil().as_ivec2() }.grown(GUARD)
    }
}

impl Shining {
    fn least_side(&self) -> u32 {
        let [small, large] = COARSEST;
        1 << ((2.0 * self.size * f64::from(large)) as u32).clamp(small, large).ilog2()
    }

    fn texels(&self, side: u32) -> u64 {
        self.faces.iter().map(|crop| crop.area(self.light.density(side)).size().as_u64vec2().element_product()).sum()
    }

    fn wanted(&self, index: &WorldIndex) -> impl Iterator<Item = Wanted> {
        let (light, density) = (&self.light, self.light.density(self.side));
        let depth_scale = if light.is_sun() { light.depth_scale(index) } else { 1.0 };
        self.faces.iter().filter_map(move |crop| {
            let texel_from_world =
                DMat4::from_scale(DVec3::new(density, density, 1.0)) * light.face_from_world(crop.face, depth_scale);
            let (apex, origin, range, course) = (light.apex, light.anchor(), light.range, light.course.clone()?);
            let shape = MapShape { texel_from_world, texel: density.recip(), apex, origin, range, course };
            let area = crop.area(density);
            Some(Wanted { key: FxBuildHasher.hash_one((light.id, crop.face)), shape, room: area, needs: vec![area] })
        })
    }
}

/// What a light in view had in the last frame.
#[derive(Clone, Copy)]
struct Tenure {
    presence: f32,
    side: u32,
}

/// Shares out beams and texels.
#[derive(Default)]
pub(super) struct Budget {
    tenures: FxHashMap<LightId, Tenure>,
    /// How many times the tiles have failed to pack within these limits.
    failures: (LightLimits, i32),
}

impl Budget {
    /// Sets the presence and the side of each light that needs maps, and places them. `lights` is in falling order
    /// of size. Returns their maps, light by light and face by face.
    pub fn spend(
        &mut self,
        lights: &mut [&mut Shining],
        (limits, max_side): (LightLimits, u32),
        index: &WorldIndex,
        tiles: &mut Tiles,
    ) -> Vec<Wanted> {
        let max_side = limits.shadow_texels.isqrt().min(max_side);
        if self.failures.0 != limits {
            self.failures = (limits, 0);
        }
        loop {
            let texels = (f64::from(max_side).powi(2) * FILL * 0.85f64.powi(self.failures.1)) as u64;
            self.admit(lights, limits.beams, texels);
            self.choose_sides(lights, texels, max_side);
            let wanted: Vec<_> = lights.iter().filter(|it| it.presence > 0.0).flat_map(|it| it.wanted(index)).collect();
            if tiles.place(&wanted, max_side) {
                let tenure = |it: &&mut Shining| (it.light.id, Tenure { presence: it.presence, side: it.side });
                self.tenures = lights.iter().map(tenure).collect();
                return wanted;
            }
            self.failures.1 += 1;
        }
    }

    /// The largest lights deserve a place. One that has lost its own keeps it until it has faded, and the next waits.
    fn admit(&self, lights: &mut [&mut Shining], beams: u32, texels: u64) {
        let take = |left: &mut (u32, u64), it: &Shining| {
            let rest =
                left.0.checked_sub(it.light.mouth.is_some().into()).zip(left.1.checked_sub(it.texels(it.least_side())));
            rest.map(|rest| *left = rest).is_some()
        };
        let mut left = (beams, texels);
        let deserving: Vec<_> = lights.iter().map(|it| take(&mut left, it)).collect();
        left = (beams, texels);
        for holders in [true, false] {
            for (it, &deserves) in lights.iter_mut().zip(&deserving) {
                let before = self.tenures.get(&it.light.id).map(|tenure| tenure.presence);
                if before.is_some_and(|presence| presence > 0.0) == holders {
                    // A light that has only now come into view lit nothing that was seen, so it has nothing to fade from.
                    let step = if deserves { FADE_FRAMES.recip() } else { -FADE_FRAMES.recip() };
                    let presence = before.map_or(f32::from(deserves), |before| (before + step).clamp(0.0, 1.0));
                    it.presence = if presence > 0.0 && take(&mut left, it) { presence } else { 0.0 };
                }
            }
        }
    }

    /// Gives each light a side in proportion to its size, and lowers the proportion until they all fit.
    fn choose_sides(&self, lights: &mut [&mut Shining], texels: u64, max_side: u32) {
        let mut scale = 1.5 * f64::from(FINEST);
        loop {
            for it in lights.iter_mut() {
                let ideal = scale * it.size;
                // A side that is nearly right stays, or a light at the threshold would be drawn again and again.
                let kept = self.tenures.get(&it.light.id).map(|tenure| tenure.side);
                let side = kept.filter(|&side| (0.8..2.5).contains(&(ideal / f64::from(side))));
                it.side = side
                    .unwrap_or(1 << (ideal as u32).max(1).ilog2())
                    .min(FINEST)
                    .min(max_side / 2)
                    .max(it.least_side());
            }
            if lights.iter().filter(|it| it.presence > 0.0).map(|it| it.texels(it.side)).sum::<u64>() <= texels
                || scale < 1.0
            {
                return;
            }
            scale *= 0.85;
        }
    }
}
