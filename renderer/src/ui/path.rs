//! Outlines made of lines and curves.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine2, Vec2};

use super::rect::{self, Rect};
use super::tessellate::{Style, Tessellation, tessellate};

/// Which points count as inside an outline that crosses itself or has several parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// Those that the outline winds around.
    #[default]
    NonZero,
    /// Those that it winds around an odd number of times.
    EvenOdd,
}

/// How a stroke ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineCap {
    /// Flat, at the end point.
    #[default]
    Butt,
    /// In a half circle.
    Round,
    /// Flat, half a width past the end point.
    Square,
}

/// How a stroke turns a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineJoin {
    /// In a point, or as `Bevel` where the point would pass the [limit](Stroke::miter_limit).
    #[default]
    Miter,
    /// In an arc.
    Round,
    /// Cut straight across.
    Bevel,
}

/// The pen that draws along a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub(super) width: f32,
    pub(super) cap: LineCap,
    pub(super) join: LineJoin,
    pub(super) miter_limit: f32,
}

impl Stroke {
    /// A pen of this width, with butt caps and mitred joins.
    pub fn new(width: f32) -> Self {
        Self { width, cap: LineCap::default(), join: LineJoin::default(), miter_limit: 4.0 }
    }

    /// Sets how it ends.
    pub fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// Sets how it turns corners.
    pub fn join(self, join: LineJoin) -> Self {
        Self { join, ..self }
    }

    /// Sets how many widths long a mitred corner may be, as in SVG. The default is 4.
    pub fn miter_limit(self, widths: f32) -> Self {
        Self { miter_limit: widths.max(1.0), ..self }
    }

    /// How far ink can lie from the path.
    pub(super) fn reach(self) -> f32 {
        self.width * if self.join == LineJoin::Miter { (self.miter_limit / 2.0).max(0.75) } else { 0.75 }
    }
}

impl From<f32> for Stroke {
    fn from(width: f32) -> Self {
        Self::new(width)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Segment {
    Move(Vec2),
    Line(Vec2),
    Quadratic(Vec2, Vec2),
    Cubic(Vec2, Vec2, Vec2),
    Close,
}

/// Collects the segments of a [`Path`], as SVG path data does.
#[derive(Clone, Debug)]
pub struct PathBuilder {
    segments: Vec<Segment>,
    bounds: Rect,
    sane: bool,
    curved: bool,
}

impl PathBuilder {
    /// Starts a new part.
    pub fn move_to(&mut self, to: Vec2) -> &mut Self {
        self.add(Segment::Move(to), &[to])
    }

    /// Adds a straight line.
    pub fn line_to(&mut self, to: Vec2) -> &mut Self {
        self.add(Segment::Line(to), &[to])
    }

    /// Adds a quadratic Bézier curve.
    pub fn quadratic_to(&mut self, control: Vec2, to: Vec2) -> &mut Self {
        self.add(Segment::Quadratic(control, to), &[control, to])
    }

    /// Adds a cubic Bézier curve.
    pub fn cubic_to(&mut self, first: Vec2, second: Vec2, to: Vec2) -> &mut Self {
        self.add(Segment::Cubic(first, second, to), &[first, second, to])
    }

    /// Joins the current part's end to its start.
    pub fn close(&mut self) -> &mut Self {
        self.add(Segment::Close, &[])
    }

    /// Takes the segments so far and leaves the builder empty.
    pub fn build(&mut self) -> Path {
        Path(Arc::new(PathData { outline: std::mem::replace(self, Path::builder()), cache: Mutex::default() }))
    }

    fn add(&mut self, segment: Segment, points: &[Vec2]) -> &mut Self {
        self.segments.push(segment);
        self.bounds = self.bounds.union(Rect::around(points.iter().copied()));
        self.sane &= points.iter().copied().all(rect::is_sane);
        self.curved |= points.len() > 1;
        self
    }
}

/// An outline to fill or stroke. Clones share it and its triangles, so keep a path that does not change.
#[derive(Clone, Debug)]
pub struct Path(Arc<PathData>);

#[derive(Debug)]
struct PathData {
    outline: PathBuilder,
    cache: Mutex<Vec<(Style, f32, Arc<Tessellation>)>>,
}

impl Path {
    /// Enough for a fill and a stroke, each at two sizes.
    const CACHED_TESSELLATIONS: usize = 4;
    /// How far a flattened curve may stray from the true one, in pixels.
    const TOLERANCE: f32 = 0.1;

    /// Starts an empty path.
    pub fn builder() -> PathBuilder {
        PathBuilder { segments: Vec::new(), bounds: Rect::NOTHING, sane: true, curved: false }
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
        self.0.outline.segments.len()
    }

    pub(super) fn has_only_lines(&self, at_most: usize) -> bool {
        !self.0.outline.curved && self.segment_count() <= at_most
    }

    pub(super) fn is_sane(&self) -> bool {
        self.0.outline.sane
    }

    /// Triangles fine enough to look smooth under `transform`.
    pub(super) fn tessellation(&self, style: Style, transform: &Affine2) -> Arc<Tessellation> {
        let PathBuilder { segments, bounds, curved, .. } = &self.0.outline;
        let reach = match style {
            Style::Fill(_) => 0.0,
            Style::Stroke(stroke) | Style::FlatStroke(stroke) => stroke.reach(),
        };
        // The floor bounds the number of segments in a curve, however far it is magnified.
        let finest = (bounds.size().max_element() + reach) * 1e-6;
        let tolerance = if *curved || reach > 0.0 {
            // Steps of two let an animated scale reuse its triangles.
            let wanted = Self::TOLERANCE / rect::magnification(transform);
            wanted.log2().floor().exp2().max(finest)
        } else {
            finest
        };
        let mut cache = self.0.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., cached)) = cache.iter().find(|entry| entry.0 == style && entry.1 == tolerance) {
            return cached.clone();
        }
        if cache.len() == Self::CACHED_TESSELLATIONS {
            cache.remove(0);
        }
        let fresh = Arc::new(tessellate(segments, style, tolerance));
        cache.push((style, tolerance, fresh.clone()));
        fresh
    }
}
