//! One view of the tree: the camera as it would stand beyond a chain of portals.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, Vec4Swizzles};

use super::screen::{PixelBox, PortalClip, Screen, unit};
use crate::polygon::edges;
use crate::polygon::signed_area;
use crate::scene::{Camera, PortalId, Space};

/// A window with more sides than this is bounded by its longest ones and its bounding box.
const MAX_SIDES: usize = 8;
/// How many of the screen's depth biases cover that of a portal and that of an object which yields.
const YIELD_ALLOWANCE: f64 = 3.0;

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
    /// How far the wall around it may stand out in front of it, and the portal's own radius.
    pub relief: f64,
    pub radius: f64,
    pub portal: PortalId,
}

impl Exit {
    /// For `emb_clip_distance`.
    pub fn margins(&self) -> glam::Vec2 {
        DVec2::new(self.thickness, self.overlap).as_vec2()
    }

    /// The plane in front of which every surface is sure to show.
    pub fn clear_plane(&self) -> DVec4 {
        self.plane - DVec4::W * (2.0 * self.thickness + self.relief)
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
    /// The part of that which nothing hides.
    pub shown: PixelBox,
    /// Nothing in the view is nearer than this, in view units.
    pub nearest: f64,
}

#[derive(Debug)]
pub(crate) struct ViewNode {
    /// The view that this one is seen in, and through which portal.
    pub parent: Option<(usize, PortalId)>,
    pub level: u8,
    /// What the stencil holds inside it.
    pub id: u8,
    pub space: Space,
    pub world_from_view: DAffine3,
    pub view_from_world: DAffine3,
    /// With Y down and near at 1.
    pub projection: DMat4,
    pub clip_from_world: DMat4,
    pub exit: Option<Exit>,
    /// The pixels around its window. Outlines are cut to these, so that what is hidden never moves a vertex.
    pub scissor: PixelBox,
    /// The part of them that is drawn.
    pub shown: PixelBox,
    /// The planes around that part, where they are not those of the scissor.
    narrowed: Vec<DVec4>,
    /// Where its corners are on the near plane.
    near_corners: [DVec3; 4],
    /// The least gap between two depths that the attachment is sure to tell apart: `x + y · depth²`.
    depth_grain: DVec2,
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
        let Standpoint { parent, level, space, world_from_view, exit, scissor, shown, .. } = at;
        let narrowed = sides(&shown.corners(0.0)).into_iter().filter(|_| shown != scissor);
        let (scale, steps) = (world_from_view.x_axis.length(), YIELD_ALLOWANCE * screen.depth_bias);
        let depth_grain = match camera.is_perspective() {
            true => DVec2::Y * steps / (plain.w_axis.z * scale).abs(),
            false => DVec2::X * steps * scale / plain.z_axis.z.abs(),
        };
        let world_from_plain = DMat4::from(world_from_view) * plain.inverse();
        let ends = frustum.len() - side_count;
        Self {
            parent,
            level,
            id: level,
            space,
            world_from_view,
            view_from_world,
            projection,
            clip_from_world,
            exit,
            scissor,
            shown,
            narrowed: narrowed.map(|line| screen.plane_of(clip_from_world, line)).collect(),
            near_corners: shown
                .corners(1.0)
                .map(|corner| world_from_plain.project_point3(screen.to_ndc(corner).extend(1.0))),
            depth_grain,
            frustum,
            ends,
            eye,
            apertures: 0..0,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.world_from_view.translation
    }

    /// Its `eye`, for positions that are measured from `origin`.
    pub fn eye_from(&self, origin: DVec3) -> glam::Vec4 {
        (self.eye - origin.extend(0.0) * self.eye.w).as_vec4()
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

    /// The planes at which the GPU may cut objects open: the ends, an exit's relief and the near plane.
    pub fn cuts(&self) -> impl Iterator<Item = DVec4> {
        let first = self.exit.map_or(self.ends()[0], |exit| exit.clear_plane());
        let near = unit(self.clip_from_world.row(3) - self.clip_from_world.row(2));
        [first, near].into_iter().chain(self.ends()[1..].iter().copied())
    }

    /// The planes around all that it draws.
    pub fn bounding_planes(&self) -> impl Iterator<Item = DVec4> {
        self.frustum.iter().chain(&self.narrowed).copied()
    }

    /// The corners of a frustum around all that it draws, as far as `depth`.
    pub fn corners_to(&self, depth: f64) -> [DVec3; 8] {
        let plane = self.depth_plane();
        let towards = |from: DVec3| if self.eye.w == 0.0 { -self.eye.xyz() } else { from - self.position() };
        let [a, b, c, d] = self.near_corners;
        let onwards =
            |from: DVec3| from + towards(from) * (depth - plane.dot(from.extend(1.0))) / plane.xyz().dot(towards(from));
        [a, b, c, d, onwards(a), onwards(b), onwards(c), onwards(d)]
    }

    /// Whatever is nearer than the result is sure to win the depth test against something at `depth`.
    pub fn surely_before(&self, depth: f32) -> f32 {
        /// Covers the rounding of vertices, and a portal's lean towards the eye.
        const SHARE: f32 = 1e-3;
        let grain = self.depth_grain.as_vec2();
        depth - depth.abs() * SHARE - grain.x - grain.y * depth * depth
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
