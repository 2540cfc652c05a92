//! One view of the tree: the camera as it would stand beyond a chain of portals.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec4Swizzles};

use super::view_tree::{PortalClip, Screen};
use crate::polygon::edges;
use crate::polygon::signed_area;
use crate::scene::{Camera, PortalId, Space};

/// A window with more sides than this is bounded by its longest ones and its bounding box.
const MAX_SIDES: usize = 8;

/// Whole pixels from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PixelBox {
    pub min: IVec2,
    pub max: IVec2,
}

impl PixelBox {
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }

    /// Its corners, `margin` pixels farther out.
    pub fn corners(self, margin: f64) -> [DVec2; 4] {
        corners(self.min.as_dvec2() - margin, self.max.as_dvec2() + margin)
    }

    /// As a scissor, in a picture whose top left is at `origin`.
    pub fn to_vk(self, origin: IVec2) -> ash::vk::Rect2D {
        let size = (self.max - self.min).as_uvec2();
        crate::Extent::new(size.x, size.y).at(origin + self.min)
    }
}

fn corners(min: DVec2, max: DVec2) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

pub(crate) fn bounding_box(points: &[DVec2]) -> (DVec2, DVec2) {
    points.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), &point| (min.min(point), max.max(point)))
}

/// The plane of the portal that a view comes out of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub center: DVec3,
    pub plane: DVec4,
    /// What is no farther than this in front lies in the plane, and does not show.
    pub thickness: f64,
    /// Surfaces that cross the plane go on this far behind it. The entry was drawn a little towards the eye, and
    /// would otherwise leave a crack where a floor runs through.
    pub overlap: f64,
}

impl Exit {
    /// For `emb_clip_distance`.
    pub fn margins(&self) -> glam::Vec2 {
        DVec2::new(self.thickness, self.overlap).as_vec2()
    }
}

/// All that a view is made from.
pub(crate) struct Standpoint {
    pub parent: Option<(usize, PortalId)>,
    pub level: u8,
    pub space: Space,
    pub world_from_view: DAffine3,
    pub exit: Option<Exit>,
    /// A convex polygon, in pixels, around all that the view shows.
    pub window: Vec<DVec2>,
    pub scissor: PixelBox,
    /// Nothing in the view is nearer than this, in view units.
    pub nearest: f64,
}

#[derive(Debug)]
pub(crate) struct ViewNode {
    /// The view that this one is seen in, and through which portal.
    pub parent: Option<(usize, PortalId)>,
    pub level: u8,
    pub space: Space,
    pub world_from_view: DAffine3,
    pub view_from_world: DAffine3,
    /// With Y down and near at 1.
    pub projection: DMat4,
    pub clip_from_world: DMat4,
    pub exit: Option<Exit>,
    pub scissor: PixelBox,
    /// World planes of unit normal that face inwards: the window's sides, then the `ends`.
    pub frustum: Vec<DVec4>,
    /// How many of them are not sides: the exit or the plane of the eye, and any far plane.
    ends: usize,
    /// The eye as a point, or for an orthographic camera the direction towards it, with `w` zero.
    pub eye: DVec4,
    /// Its portals in the plan, nearest first.
    pub apertures: std::ops::Range<usize>,
}

impl ViewNode {
    /// `farthest` is how far the view's space reaches from the eye, in view units.
    pub(crate) fn new(camera: &Camera, screen: &Screen, at: Standpoint, farthest: f64) -> Self {
        let view_from_world = at.world_from_view.inverse();
        let plain = camera.projection(screen.extent, at.nearest, farthest);
        let to_world = |plane: DVec4| unit(DMat4::from(view_from_world).transpose() * plane);
        let exit_plane = at.exit.map(|exit| exit.plane - DVec4::W * exit.thickness);
        let projection = match exit_plane {
            Some(plane) if screen.clip == PortalClip::Oblique => {
                let in_view = DMat4::from(at.world_from_view).transpose() * plane;
                oblique(plain, in_view, &at.scissor.corners(0.0).map(|corner| screen.to_ndc(corner)))
            }
            _ => plain,
        };
        let clip_from_world = projection * DMat4::from(view_from_world);
        let mut frustum: Vec<_> =
            sides(&at.window).into_iter().map(|line| screen.plane_of(clip_from_world, line)).collect();
        let side_count = frustum.len();
        frustum.push(exit_plane.unwrap_or_else(|| to_world(camera.ahead(plain))));
        // An infinite projection's far plane has no normal.
        let far = plain.row(2);
        frustum.extend((far.xyz().length() > 1e-9 * far.w.abs()).then(|| to_world(far)));
        let eye = match camera.is_perspective() {
            true => at.world_from_view.translation.extend(1.0),
            false => at.world_from_view.transform_vector3(plain.inverse().z_axis.xyz()).normalize().extend(0.0),
        };
        let Standpoint { parent, level, space, world_from_view, exit, scissor, .. } = at;
        let ends = frustum.len() - side_count;
        Self {
            parent,
            level,
            space,
            world_from_view,
            view_from_world,
            projection,
            clip_from_world,
            exit,
            scissor,
            frustum,
            ends,
            eye,
            apertures: 0..0,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.world_from_view.translation
    }

    /// World units for each of the camera's own.
    pub fn scale(&self) -> f64 {
        self.world_from_view.x_axis.length()
    }

    /// Every mirror on the way reverses the winding, and so may a host's projection.
    pub fn reverses_winding(&self) -> bool {
        self.clip_from_world.determinant() > 0.0
    }

    /// The planes that bound the view in depth.
    pub(crate) fn ends(&self) -> &[DVec4] {
        &self.frustum[self.frustum.len() - self.ends..]
    }

    /// The planes at which the GPU cuts objects open: the ends, and the near plane.
    pub fn cuts(&self) -> impl Iterator<Item = DVec4> {
        self.ends().iter().copied().chain([unit(self.clip_from_world.row(3) - self.clip_from_world.row(2))])
    }

    /// Whether a sphere may show.
    pub fn reaches(&self, center: DVec3, radius: f64) -> bool {
        self.frustum.iter().all(|plane| plane.dot(center.extend(1.0)) > -radius)
    }

    /// A plane whose distances sort things from near to far.
    pub fn depth_plane(&self) -> DVec4 {
        let forward = if self.eye.w == 0.0 { -self.eye.xyz() } else { self.clip_from_world.row(3).xyz().normalize() };
        forward.extend(-forward.dot(self.position()))
    }
}

pub(crate) fn unit(plane: DVec4) -> DVec4 {
    plane / plane.xyz().length()
}

/// The inward-facing lines that bound a convex polygon. Leaving some out only loosens the bound.
pub(crate) fn sides(window: &[DVec2]) -> Vec<DVec3> {
    let winding = signed_area(window).signum();
    let (min, max) = bounding_box(window);
    // A side this short has no direction worth trusting.
    let shortest = 1e-6 * min.distance(max);
    let mut found: Vec<_> =
        edges(window).filter(|(a, b)| a.distance(*b) > shortest).map(|(a, b)| (a, (b - a).perp() * winding)).collect();
    if found.len() > MAX_SIDES {
        found.sort_by(|a, b| b.1.length_squared().total_cmp(&a.1.length_squared()));
        found.truncate(MAX_SIDES - 2);
        found.extend([(min, DVec2::X), (min, DVec2::Y), (max, DVec2::NEG_X), (max, DVec2::NEG_Y)]);
    }
    found.into_iter().map(|(point, inward)| inward.extend(-inward.dot(point))).collect()
}

/// Lengyel's oblique near plane, with the far plane fitted to the view's own `corners` rather than the whole screen's.
fn oblique(projection: DMat4, plane: DVec4, corners: &[DVec2]) -> DMat4 {
    let inverse = projection.inverse();
    let farthest =
        corners.iter().map(|corner| plane.dot(inverse * corner.extend(0.0).extend(1.0))).fold(1e-12, f64::max);
    // A few rounding steps more, or a surface that lies in the exit would land on the near plane and show.
    let depth = projection.row(3) * (1.0 + 4.0 * f64::from(f32::EPSILON)) - plane / farthest;
    DMat4::from_cols(projection.row(0), projection.row(1), depth, projection.row(3)).transpose()
}
