//! Axis-aligned rectangles.

use glam::{Affine2, Vec2};

/// The largest coordinate that a canvas accepts. Squares of it still fit in an `f32`.
pub(super) const MAX_COORDINATE: f32 = 1e15;

/// Whether a point is finite and small enough to compute with.
pub(super) fn is_sane(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
}

/// An axis-aligned rectangle, with Y pointing down. It is empty unless `max` lies beyond `min` on both axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// Holds every point that a canvas accepts.
    pub const EVERYTHING: Self = Self { min: Vec2::splat(-MAX_COORDINATE), max: Vec2::splat(MAX_COORDINATE) };
    /// Holds no point, and changes no union.
    pub(super) const NOTHING: Self = Self { min: Self::EVERYTHING.max, max: Self::EVERYTHING.min };

    /// From the top left corner and the size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// From the centre and the size.
    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The point midway between the corners.
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        !(self.min.x < self.max.x && self.min.y < self.max.y)
    }

    /// Whether the point is inside. The top and left edges count, the other two do not.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// The part that both rectangles cover.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Moves each edge inward; a negative amount moves it outward.
    #[must_use]
    pub fn inset(self, amount: f32) -> Self {
        Self { min: self.min + amount, max: self.max - amount }
    }

    pub(super) fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::NOTHING, |rect, point| rect.union(Self { min: point, max: point }))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(super) fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// By factors above zero.
    pub(super) fn scaled(self, by: Vec2) -> Self {
        Self { min: self.min * by, max: self.max * by }
    }

    pub(super) fn rounded_out(self) -> Self {
        if self.is_empty() { Self::NOTHING } else { Self { min: self.min.floor(), max: self.max.ceil() } }
    }

    /// The transform that takes it to the unit square.
    pub(super) fn to_unit(self) -> Affine2 {
        Affine2::from_scale(self.size().recip()) * Affine2::from_translation(-self.min)
    }

    /// What is left above, below, left and right of a hole within it.
    pub(super) fn without(self, hole: Self) -> [Self; 4] {
        let beside = Self { min: self.min.with_y(hole.min.y), max: self.max.with_y(hole.max.y) };
        [
            Self { max: self.max.with_y(hole.min.y), ..self },
            Self { min: self.min.with_y(hole.max.y), ..self },
            Self { max: beside.max.with_x(hole.min.x), ..beside },
            Self { min: beside.min.with_x(hole.max.x), ..beside },
        ]
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    pub(super) fn area(self) -> f32 {
        self.size().element_product()
    }

    pub(super) fn is_sane(self) -> bool {
        is_sane(self.min) && is_sane(self.max)
    }

    /// Anticlockwise on screen from the top left, which is the winding of a front face.
    pub(super) fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.min.x, self.max.y), self.max, Vec2::new(self.max.x, self.min.y)]
    }

    /// The bounds of the transformed rectangle.
    pub(super) fn transformed(self, transform: &Affine2) -> Self {
        if self.is_empty() || inverse(transform).is_none() {
            return Self::NOTHING;
        }
        Self::around(self.corners().map(|corner| transform.transform_point2(corner)))
    }
}

/// `None` where the transform flattens the plane, so that nothing under it has any area.
pub(super) fn inverse(transform: &Affine2) -> Option<Affine2> {
    transform.matrix2.determinant().is_normal().then(|| transform.inverse())
}

/// Whether the transform takes rectangles to axis-aligned rectangles.
pub(super) fn keeps_axes(transform: &Affine2) -> bool {
    let [a, b, c, d] = transform.matrix2.to_cols_array();
    (b == 0.0 && c == 0.0) || (a == 0.0 && d == 0.0)
}

/// The length of the longer of the transform's axes.
pub(super) fn magnification(transform: &Affine2) -> f32 {
    transform.matrix2.x_axis.length_squared().max(transform.matrix2.y_axis.length_squared()).sqrt()
}
