//! Outlines made of lines and curves.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Affine2, Vec2};

use super::fault::CanvasFault;
use super::rect::{self, Rect};
use super::vector::contours::Contours;
use super::vector::dashes::Dashes;
use super::vector::flatten::{PathVerb, Polyline, flatten};
use super::vector::stroker::Stroker;
use super::vector::style::{PathStyle, Stroke};
use super::vector::sweep;
use super::vector::tessellation::Tessellation;

/// Collects the segments of a [`Path`], as SVG path data does.
#[derive(Clone, Debug)]
pub struct PathBuilder {
    verbs: Vec<PathVerb>,
    bounds: Rect,
    fault: Option<&'static CanvasFault>,
    curved: bool,
}

impl PathBuilder {
    /// Starts a new part.
    pub fn move_to(&mut self, to: Vec2) -> &mut Self {
        self.add(PathVerb::Move(to), &[to])
    }

    /// Adds a straight line.
    pub fn line_to(&mut self, to: Vec2) -> &mut Self {
        self.add(PathVerb::Line(to), &[to])
    }

    /// Adds a quadratic Bézier curve.
    pub fn quadratic_to(&mut self, control: Vec2, to: Vec2) -> &mut Self {
        self.add(PathVerb::Quadratic(control, to), &[control, to])
    }

    /// Adds a cubic Bézier curve.
    pub fn cubic_to(&mut self, first: Vec2, second: Vec2, to: Vec2) -> &mut Self {
        self.add(PathVerb::Cubic(first, second, to), &[first, second, to])
    }

    /// Adds a straight line to the start of an elliptical arc, and the arc. Angles run from +X towards +Y, which is
    /// clockwise on the screen, and `sweep` counts for at most one turn either way.
    pub fn arc(&mut self, center: Vec2, radii: Vec2, start: f32, sweep: f32) -> &mut Self {
        let sweep = sweep.clamp(-TAU, TAU);
        let steps = (sweep.abs() / FRAC_PI_4).ceil().max(1.0);
        let handle = 4.0 / 3.0 * (sweep / steps / 4.0).tan();
        let spoke = |step: u32| Vec2::from_angle(start + sweep * step as f32 / steps);
        let place = |unit: Vec2| center + unit * radii;
        self.line_to(place(spoke(0)));
        for [from, to] in (0..steps as u32).map(|step| [spoke(step), spoke(step + 1)]) {
            self.cubic_to(place(from + from.perp() * handle), place(to - to.perp() * handle), place(to));
        }
        self
    }

    /// Joins the current part's end to its start.
    pub fn close(&mut self) -> &mut Self {
        self.add(PathVerb::Close, &[])
    }

    /// Takes the segments so far and leaves the builder empty.
    pub fn build(&mut self) -> Path {
        Path::new(std::mem::replace(self, Path::builder()), None)
    }

    fn add(&mut self, verb: PathVerb, points: &[Vec2]) -> &mut Self {
        self.verbs.push(verb);
        self.bounds = self.bounds.union(Rect::around(points.iter().copied()));
        if !points.iter().copied().all(rect::is_sane) {
            self.fault = Some(const { &CanvasFault::not_finite("a point of a path") });
        }
        self.curved |= points.len() > 1;
        self
    }
}

/// An outline to fill or stroke. Clones share it and its flattened curves, so keep a path that does not change.
#[derive(Clone, Debug)]
pub struct Path(Arc<PathData>);

#[derive(Debug)]
struct PathData {
    outline: PathBuilder,
    dashes: Option<Dashes>,
    digest: OnceLock<u64>,
    flattened: Mutex<Vec<Arc<FlatPath>>>,
}

/// A path in one style, at one fineness.
#[derive(Debug)]
pub(super) struct FlatPath {
    style: PathStyle,
    tolerance: f32,
    pub contours: Contours,
    /// Those that cover each point once, and those of a stroke that may overlap.
    triangles: [OnceLock<Arc<Tessellation>>; 2],
}

impl Path {
    /// Enough for a fill and a stroke, each at two sizes.
    const CACHED_SIZES: usize = 4;
    /// How far a flattened curve may stray from the true one, in pixels.
    const TOLERANCE: f32 = 0.125;
    /// The same as shares of the path's size: the least that is ever used, and what is enough to measure its length.
    const FINEST: f32 = 1e-6;
    const ROUGH: f32 = 1e-2;
    const MAX_DASHES: f32 = 4e6;

    /// Starts an empty path.
    pub fn builder() -> PathBuilder {
        PathBuilder { verbs: Vec::new(), bounds: Rect::NOTHING, fault: None, curved: false }
    }

    /// Straight lines through the points, closed.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::through(points).close().build()
    }

    /// Straight lines through the points, left open.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::through(points).build()
    }

    /// The outline of a rectangle whose corners are quarter ellipses with these radii.
    /// Radii of half its size make an ellipse.
    pub fn rounded_rect(rect: Rect, radii: Vec2) -> Self {
        /// Where the control points of a cubic lie on the tangents of a quarter circle.
        const KAPPA: f32 = 0.551_915;
        let radii = radii.min(rect.size() / 2.0).max(Vec2::ZERO);
        let mut path = Self::builder();
        let mut heading = Vec2::NEG_X;
        for corner in rect.corners() {
            let turned = -heading.perp();
            let (from, to) = (corner - heading * radii, corner + turned * radii);
            path.line_to(from).cubic_to(from.lerp(corner, KAPPA), to.lerp(corner, KAPPA), to);
            heading = turned;
        }
        path.close().build()
    }

    /// Part of a circle, as for a progress ring: open, unless it is a whole turn. The angles are those of
    /// [`PathBuilder::arc`].
    pub fn arc(center: Vec2, radius: f32, start: f32, sweep: f32) -> Self {
        if sweep.abs() >= TAU {
            return Self::pie(center, radius, start, sweep);
        }
        Self::builder().arc(center, Vec2::splat(radius), start, sweep).build()
    }

    /// A slice of a disc, as for a cooldown. The angles are those of [`PathBuilder::arc`].
    pub fn pie(center: Vec2, radius: f32, start: f32, sweep: f32) -> Self {
        let mut path = Self::builder();
        if sweep.abs() < TAU {
            path.move_to(center);
        }
        path.arc(center, Vec2::splat(radius), start, sweep).close().build()
    }

    /// This path, stroked as a dash, a gap, a dash and so on of these lengths, starting `offset` into them. As in SVG,
    /// an odd list is used twice, and one that adds up to zero is a solid line. Filling ignores dashes.
    #[must_use]
    pub fn dashed(&self, lengths: &[f32], offset: f32) -> Self {
        let mut outline = self.0.outline.clone();
        let dashes = Dashes { lengths: lengths.repeat(1 + lengths.len() % 2), offset };
        let period = dashes.period();
        if !(lengths.iter().all(|&length| length >= 0.0) && period.is_finite() && offset.is_finite()) {
            outline.fault = Some(&CanvasFault("a dash's length or offset", "is negative or not finite"));
        }
        let path = Self::new(outline, (period > 0.0).then_some(dashes));
        if path.dash_count() <= Self::MAX_DASHES {
            return path;
        }
        let fault = Some(&CanvasFault("a dashed path", "has more dashes than the limit of 4,000,000"));
        Self::new(PathBuilder { fault, ..Self::builder() }, None)
    }

    fn new(outline: PathBuilder, dashes: Option<Dashes>) -> Self {
        Self(Arc::new(PathData { outline, dashes, digest: OnceLock::new(), flattened: Mutex::default() }))
    }

    fn through(points: impl IntoIterator<Item = Vec2>) -> PathBuilder {
        let mut path = Self::builder();
        for point in points {
            path.line_to(point);
        }
        path
    }

    /// Holds the control points too.
    pub(super) fn bounds(&self) -> Rect {
        self.0.outline.bounds
    }

    pub(super) fn segment_count(&self) -> usize {
        self.0.outline.verbs.len()
    }

    /// Roughly.
    pub(crate) fn dash_count(&self) -> f32 {
        let Some(dashes) = self.0.dashes.as_ref().filter(|_| self.fault().is_none()) else { return 0.0 };
        let mut length = 0.0;
        flatten(&self.0.outline.verbs, self.finest(0.0) * (Self::ROUGH / Self::FINEST), 0.0, |part| {
            let points = || part.joints.iter().map(|joint| joint.at);
            let next = points().skip(1).chain(points().take(usize::from(part.closed)));
            length += points().zip(next).map(|(from, to)| f64::from(from.distance(to))).sum::<f64>();
        });
        length as f32 / dashes.period() * (dashes.lengths.len() / 2) as f32
    }

    pub(super) fn has_only_lines(&self, at_most: usize) -> bool {
        !self.0.outline.curved && self.segment_count() <= at_most
    }

    pub(super) fn fault(&self) -> Option<&'static CanvasFault> {
        self.0.outline.fault
    }

    /// A hash of its content, so that a path that is built afresh each frame is still known again.
    pub(super) fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            let mut add = |tag: u8, numbers: &[u8]| (hasher.write_u8(tag), hasher.write(numbers));
            for &verb in &self.0.outline.verbs {
                match verb {
                    PathVerb::Move(to) => add(0, bytemuck::bytes_of(&to)),
                    PathVerb::Line(to) => add(1, bytemuck::bytes_of(&to)),
                    PathVerb::Quadratic(control, to) => add(2, bytemuck::bytes_of(&[control, to])),
                    PathVerb::Cubic(first, second, to) => add(3, bytemuck::bytes_of(&[first, second, to])),
                    PathVerb::Close => add(4, &[]),
                };
            }
            if let Some(Dashes { lengths, offset }) = &self.0.dashes {
                add(5, bytemuck::bytes_of(offset));
                add(6, bytemuck::cast_slice(lengths));
            }
            hasher.finish()
        })
    }

    /// The least tolerance. It bounds the number of lines in a curve, however far that is magnified.
    fn finest(&self, reach: f32) -> f32 {
        ((self.bounds().size().max_element() + reach) * Self::FINEST).max(f32::MIN_POSITIVE.sqrt())
    }

    /// Polygons fine enough to look smooth under `transform`.
    pub(super) fn flattened(&self, style: PathStyle, transform: &Affine2) -> Arc<FlatPath> {
        let mut tolerance = self.finest(style.reach());
        if self.0.outline.curved || style.reach() > 0.0 {
            // Keeping only the exponent makes steps of two, so that an animated scale reuses its polygons.
            const EXPONENT: u32 = 0x7f80_0000;
            let wanted = Self::TOLERANCE / rect::magnification(transform);
            tolerance = tolerance.max(f32::from_bits(wanted.to_bits() & EXPONENT));
        }
        let mut cache = self.0.flattened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = cache.iter().find(|flat| flat.style == style && flat.tolerance == tolerance) {
            return cached.clone();
        }
        if cache.len() == Self::CACHED_SIZES {
            cache.remove(0);
        }
        let mut contours = Contours::default();
        match style {
            PathStyle::Stroke(pen) => self.stroke(pen, tolerance, |stroker| stroker.outline(&mut contours)),
            PathStyle::Fill(_) => flatten(&self.0.outline.verbs, tolerance, 0.0, |part| {
                contours.add(part.joints.iter().map(|joint| joint.at));
            }),
        }
        let fresh = Arc::new(FlatPath { style, tolerance, contours, triangles: Default::default() });
        cache.push(fresh.clone());
        fresh
    }

    /// With `overlapping`, a stroke's triangles may overlap, which is much quicker and which opaque paint hides.
    pub(super) fn tessellation(&self, style: PathStyle, transform: &Affine2, overlapping: bool) -> Arc<Tessellation> {
        let flat = self.flattened(style, transform);
        let triangles = match style {
            PathStyle::Stroke(pen) if overlapping => flat.triangles[1].get_or_init(|| {
                let mut triangles = Tessellation::default();
                self.stroke(pen, flat.tolerance, |stroker| stroker.triangles(&mut triangles));
                Arc::new(triangles.wind_as_front_faces())
            }),
            _ => flat.triangles[0]
                .get_or_init(|| Arc::new(sweep::fill(&flat.contours, style.rule(), flat.tolerance / 16.0))),
        };
        triangles.clone()
    }

    fn stroke(&self, pen: Stroke, tolerance: f32, mut each: impl FnMut(&Stroker)) {
        // A line too thin to change a byte is widened until it does.
        let mut stroker = Stroker::new(Stroke { width: pen.width.max(tolerance / 4.0), ..pen }, tolerance);
        let mut trace = |part: &mut Polyline| each(stroker.trace(part));
        flatten(&self.0.outline.verbs, tolerance, pen.width, |part| match &self.0.dashes {
            Some(dashes) => dashes.cut(part, &mut trace),
            None => trace(part),
        });
    }
}

#[cfg(test)]
mod tests;
