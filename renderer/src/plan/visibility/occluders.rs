//! The surfaces that a view has passed, drawn into its coverage only when they may hide something that is asked about.
//!
//! Coverage has no depth. It is asked about things from near to far, and holds only what is nearer than the last.

use glam::{Affine3A, DMat4, DVec4, IVec2, Mat4, Vec2, Vec3A, Vec4, Vec4Swizzles};

use super::coverage::{Convex, Coverage, MAX_CORNERS};
use crate::assets::{Occluder, Patch};
use crate::plan::frustum::Frustum;
use crate::plan::screen::{PixelBox, Screen};
use crate::plan::view::ViewNode;
use crate::plan::volume::Volume;

/// A patch with fewer pixels around it than this for each facet hides too little for its cost.
const PIXELS_PER_FACET: f32 = 12.0;
/// A view keeps at most this many patches waiting.
const MAX_WAITING: usize = 2048;
/// A view draws at most this many rows for each of its own, and then hides only what it already can.
const ROWS_DRAWN_PER_ROW: usize = 200;
/// What a facet costs before its first row, in rows.
const FACET_COST: usize = 4;
/// Polygons are cut this many pixels outside the view, within which single precision is enough.
const GUARD: f32 = 512.0;
/// Facets grow by this many pixels, so that rounding leaves no crack between neighbours.
const OVERLAP: f32 = 0.001;
/// They move up and left by this many, so that a sample on an edge falls to the side that the GPU gives it to.
const TIE_SHIFT: f32 = 0.002;

/// Which sides of an occluder are drawn.
#[derive(Clone, Copy)]
pub(super) enum Sides {
    Front { mirrored: bool },
    Both,
}

/// A patch that may still have something to add.
struct Waiting<'a> {
    patch: &'a Patch,
    placed: Affine3A,
    local_from_relative: Affine3A,
    volume: Volume,
    sides: Sides,
    /// How far it reaches.
    farthest: f32,
    /// All of it that is nearer than this has been drawn.
    drawn_to: f32,
    draws: u16,
}

/// Positions here are a point's place in the coverage times `w`, then `w`, then whichever of 1 and its depth `w` is not.
pub(super) struct Occluders<'a> {
    pub coverage: Coverage,
    origin: Vec3A,
    from_relative: Mat4,
    to_relative: DMat4,
    perspective: bool,
    /// The planes that give a position's depth in the world's units, and 1.
    depth: Vec4,
    one: Vec4,
    /// What the GPU cuts away hides nothing.
    cuts: Vec<Vec4>,
    reverses_winding: bool,
    /// A pixel's size across and down.
    pixel: Vec2,
    waiting: Vec<Waiting<'a>>,
    /// The rectangle around each, as its least corner and its greatest one negated.
    rectangles: Vec<Vec4>,
    rows_left: usize,
    corners: Vec<Vec4>,
}

impl<'a> Occluders<'a> {
    pub fn new(view: &ViewNode, screen: &Screen, coverage: Coverage) -> Self {
        let (origin, to_grid) = (view.position().as_vec3(), screen.coverage_from_pixel() * screen.pixel_from_ndc());
        let from_relative = DMat4::from_translation(origin.as_dvec3());
        let (clip, depth) = (view.clip_from_world * from_relative, from_relative.transpose() * view.depth_plane());
        let perspective = view.eye.w != 0.0;
        let column =
            |index| (to_grid * clip.col(index).xyw()).extend(if perspective { DVec4::W } else { depth }[index]);
        let projected = DMat4::from_cols(column(0), column(1), column(2), column(3));
        let (to_relative, pixel) = (projected.inverse(), Vec2::new(1.0, (1 << screen.sample_shift()) as f32));
        let carry = |plane: DVec4| (to_relative.transpose() * (from_relative.transpose() * plane)).as_vec4();
        let [min, max] =
            [view.shown.min.as_vec2() - GUARD, view.shown.max.as_vec2() + GUARD].map(|corner| corner * pixel);
        let guards = [(1.0, 0.0, -min.x), (-1.0, 0.0, max.x), (0.0, 1.0, -min.y), (0.0, -1.0, max.y)];
        Self {
            coverage,
            origin: origin.into(),
            from_relative: projected.as_mat4(),
            to_relative,
            perspective,
            depth: carry(view.depth_plane()),
            one: carry(DVec4::W),
            cuts: view.cuts().map(carry).chain(guards.map(|(x, y, w)| Vec4::new(x, y, w, 0.0))).collect(),
            reverses_winding: view.reverses_winding(),
            pixel,
            waiting: Vec::new(),
            rectangles: Vec::new(),
            rows_left: ROWS_DRAWN_PER_ROW
                * (((view.shown.max.y - view.shown.min.y) as usize + 64) << screen.sample_shift()),
            corners: Vec::new(),
        }
    }

    fn project(&self, volume: &Volume) -> [Vec4; 8] {
        let center = self.from_relative * (volume.center - self.origin).extend(1.0);
        let axes = volume.half_axes.transpose();
        let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| self.from_relative * axis.extend(0.0));
        let [a, b, c, d] = [center - x - y, center + x - y, center - x + y, center + x + y];
        [a - z, b - z, c - z, d - z, a + z, b + z, c + z, d + z]
    }

    /// Lets an occluder hide things from now on. Nothing nearer than it may be asked about afterwards.
    pub fn add(&mut self, occluder: &'a Occluder, placed: Affine3A, sides: Sides, frustum: &Frustum) {
        let local_from_relative = Affine3A { translation: placed.translation - self.origin, ..placed }.inverse();
        for patch in &occluder.patches {
            let volume = Volume::new(patch.bounds, placed);
            if self.waiting.len() == MAX_WAITING || !frustum.touches(&volume) {
                continue;
            }
            let (mut rectangle, mut depths) = (Vec4::INFINITY, Vec2::INFINITY);
            for corner in self.project(&volume) {
                let at = corner.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) / corner.z;
                rectangle = if corner.z > 0.0 { rectangle.min(at) } else { Vec4::NEG_INFINITY };
                depths = depths.min(Vec2::new(1.0, -1.0) * self.depth.dot(corner));
            }
            if ((rectangle.xy() + rectangle.zw()) / self.pixel).element_product()
                >= PIXELS_PER_FACET * patch.facets.len() as f32
            {
                self.rectangles.push(rectangle - 1.0);
                self.waiting.push(Waiting {
                    patch,
                    placed,
                    local_from_relative,
                    volume,
                    sides,
                    farthest: -depths.y,
                    drawn_to: depths.x,
                    draws: 0,
                });
            }
        }
    }

    /// Whether every sample that a box could colour is closed, or covered by something nearer than `depth`.
    pub fn hide(&mut self, volume: &Volume, depth: f32) -> bool {
        // Most of what shows does so at its middle, which is far cheaper to ask about than its outline.
        let middle = self.from_relative * (volume.center - self.origin).extend(1.0);
        let open_middle = (middle.z > 0.0).then(|| self.coverage.open_near(middle.xy() / middle.z)).flatten();
        if open_middle.is_some_and(|sample| !self.cover(sample, depth)) {
            return false;
        }
        let Some(shape) = self.outline(volume) else { return false };
        let mut row = 0;
        while let Some(sample) = self.coverage.first_open(&shape, row) {
            if !self.cover(sample, depth) {
                return false;
            }
            row = sample.y;
        }
        true
    }

    /// The convex hull of a box as it shows, grown by a pixel, since the GPU's rounding is not ours.
    fn outline(&self, volume: &Volume) -> Option<Convex> {
        /// Beyond this many pixels an edge's line is too coarse to trust.
        const FARTHEST: f32 = 1e5;
        let corners = self.project(volume);
        if !corners.iter().all(|corner| corner.xy().abs().max_element() < corner.z * FARTHEST) {
            return None;
        }
        let mut points = corners.map(|corner| corner.xy() / corner.z);
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let (mut hull, mut count) = ([Vec2::ZERO; MAX_CORNERS], 0);
        for _ in ["lower", "upper"] {
            let start = count;
            for point in points {
                while count >= start + 2 && (hull[count - 1] - hull[count - 2]).perp_dot(point - hull[count - 2]) <= 0.0
                {
                    count -= 1;
                }
                (hull[count], count) = (point, count + 1);
            }
            count -= 1;
            points.reverse();
        }
        Some(Convex::new(&hull[..count], self.pixel))
    }

    /// Draws the patches whose boxes lie on a sample's ray before `depth`, until one closes it.
    fn cover(&mut self, sample: IVec2, depth: f32) -> bool {
        let at = self.coverage.position(sample);
        let probe = Vec4::from((at, -at));
        for place in 0..self.waiting.len() {
            if !self.rectangles[place].cmple(probe).all() || self.rows_left == 0 {
                continue;
            }
            let Waiting { drawn_to, draws, farthest, .. } = self.waiting[place];
            // A patch that reaches far into the distance is drawn a slab at a time, and each must be worth more.
            let worthwhile = drawn_to + drawn_to.abs() * 0.002 * f32::from(draws).powi(2);
            if depth > worthwhile && self.meets(&self.waiting[place], at, depth) {
                let mut coverage = std::mem::take(&mut self.coverage);
                // At first nothing has been drawn, not even a facet that lies level with the nearest corner.
                let drawn = if draws == 0 { f32::NEG_INFINITY } else { drawn_to };
                self.draw(place, self.one * depth - self.depth, drawn, &mut coverage);
                self.coverage = coverage;
                (self.waiting[place].drawn_to, self.waiting[place].draws) = (depth, draws + 1);
                if depth >= farthest {
                    self.rectangles[place] = Vec4::INFINITY;
                }
                if !self.coverage.is_open(sample) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the ray through a place in the coverage enters a patch's box before `depth`.
    fn meets(&self, waiting: &Waiting<'_>, at: Vec2, depth: f32) -> bool {
        let (through, other) = (self.to_relative * at.as_dvec2().extend(1.0).extend(0.0), self.to_relative.w_axis);
        let (from, along, end) = match self.perspective {
            true => (other, through, (depth - self.depth.w) / self.depth.z),
            false => (through, other, depth),
        };
        let from = waiting.local_from_relative.transform_point3a(from.xyz().as_vec3a());
        let steps = waiting.local_from_relative.transform_vector3a(along.xyz().as_vec3a()).recip();
        let (bounds, slack) = (waiting.patch.bounds, waiting.patch.bounds.size().max_element() * 1e-3);
        let [low, high] = [bounds.min - slack, bounds.max + slack].map(|corner| (Vec3A::from(corner) - from) * steps);
        low.min(high).max_element() <= low.max(high).min_element().min(end)
    }

    /// Draws the part of a patch in front of `plane`, but no facet that is wholly nearer than `drawn`.
    fn draw(&mut self, place: usize, plane: Vec4, drawn: f32, coverage: &mut Coverage) {
        let Waiting { patch, placed, sides, .. } = self.waiting[place];
        let matrix =
            self.from_relative * Mat4::from(Affine3A { translation: placed.translation - self.origin, ..placed });
        self.corners.clear();
        self.corners.extend(patch.corners.iter().map(|corner| matrix * corner.extend(1.0)));
        let mut cuts = [Vec4::ZERO; MAX_CORNERS];
        let mut count = 0;
        for &plane in self.cuts.iter().chain([&plane]) {
            if self.corners.iter().any(|corner| plane.dot(*corner) < 0.0) {
                (cuts[count], count) = (plane, count + 1);
            }
        }
        for facet in &patch.facets {
            let corners = facet.map(|corner| self.corners[usize::from(corner)]);
            let [a, b, c, _] = corners.map(Vec3A::from_vec4);
            let clockwise = (b - a).cross(c - a).dot(a) > 0.0;
            let faces_away =
                matches!(sides, Sides::Front { mirrored } if clockwise == (self.reverses_winding == mirrored));
            if faces_away || corners.iter().all(|&corner| self.depth.dot(corner) <= drawn) {
                continue;
            }
            let mut polygon = ClipPolygon::new(&corners[..if facet[2] == facet[3] { 3 } else { 4 }]);
            cuts[..count].iter().for_each(|&plane| polygon.cut(plane));
            if polygon.count >= 3 {
                let mut points = [Vec2::ZERO; MAX_CORNERS];
                for (point, corner) in points.iter_mut().zip(&polygon.corners[..polygon.count]) {
                    *point = corner.xy() / corner.z - self.pixel * TIE_SHIFT;
                }
                let rows = coverage.close(&Convex::new(&points[..polygon.count], self.pixel * OVERLAP));
                self.rows_left = self.rows_left.saturating_sub(rows + FACET_COST);
            }
        }
    }

    /// The samples that are still open inside a convex `window` of pixels, within `area`, and for a pixel around it.
    /// Where an occluder ends at the window's edge, the GPU's rounding may leave a sliver that ours does not, and the
    /// samples beyond keep what shows there from being hidden.
    pub fn open_in(&self, window: &[Vec2], area: PixelBox) -> Coverage {
        self.coverage.part(area.grown(1), &Convex::new(window, self.pixel))
    }

    /// Closes in `coverage` whatever lies in front of a world `plane`, however near or far.
    pub fn close_in_front(&mut self, plane: DVec4, area: PixelBox, coverage: &mut Coverage) {
        let relative = plane.with_w(plane.dot(self.origin.as_dvec3().extend(1.0)));
        let cut = (self.to_relative.transpose() * relative).as_vec4();
        let reach = Vec4::from((area.max.as_vec2() * self.pixel, -area.min.as_vec2() * self.pixel));
        for place in 0..self.waiting.len() {
            if self.rectangles[place].cmple(reach).all()
                && self.rows_left > 0
                && self.waiting[place].volume.span(plane)[1] > 0.0
            {
                self.draw(place, cut, f32::NEG_INFINITY, coverage);
            }
        }
    }
}

/// A convex polygon before the division by `w`.
struct ClipPolygon {
    corners: [Vec4; MAX_CORNERS],
    count: usize,
}

impl ClipPolygon {
    fn new(given: &[Vec4]) -> Self {
        let mut corners = [Vec4::ZERO; MAX_CORNERS];
        corners[..given.len()].copy_from_slice(given);
        Self { corners, count: given.len() }
    }

    fn cut(&mut self, plane: Vec4) {
        let side = |corner: Vec4| plane.dot(corner);
        if self.corners[..self.count].iter().all(|&corner| side(corner) >= 0.0) {
            return;
        }
        let (old, count) = (self.corners, std::mem::take(&mut self.count));
        for (&a, &b) in old[..count].iter().zip(old[..count].iter().cycle().skip(1)) {
            let (at_a, at_b) = (side(a), side(b));
            // This form is the same from either end, so facets that share an edge are cut at the same point.
            let crossing = ((at_a >= 0.0) != (at_b >= 0.0)).then(|| (b * at_a - a * at_b) / (at_a - at_b));
            for corner in (at_a >= 0.0).then_some(a).into_iter().chain(crossing).take(MAX_CORNERS - self.count) {
                (self.corners[self.count], self.count) = (corner, self.count + 1);
            }
        }
    }
}
