//! Fill rules and pens.

/// Which points count as inside an outline that crosses itself or has several parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FillRule {
    /// Those that the outline winds around.
    #[default]
    NonZero,
    /// Those that it winds around an odd number of times.
    EvenOdd,
}

/// How a stroke ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineJoin {
    /// In a point, or as `Bevel` where the point would pass the [limit](Stroke::miter_limit).
    #[default]
    Miter,
    /// In an arc.
    Round,
    /// Cut straight across.
    Bevel,
    /// In a point, which is cut off at the [limit](Stroke::miter_limit).
    MiterClip,
}

/// The pen that draws along a [`Path`](crate::ui::Path).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub(in crate::ui) width: f32,
    pub(in crate::ui) cap: LineCap,
    pub(in crate::ui) join: LineJoin,
    pub(in crate::ui) miter_limit: f32,
}

impl Stroke {
    /// A pen of this width, with butt caps and mitred joins.
    pub fn new(width: f32) -> Self {
        Self { width, cap: LineCap::default(), join: LineJoin::default(), miter_limit: 4.0 }
    }

    /// Sets how it ends.
    #[must_use]
    pub fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// Sets how it turns corners.
    #[must_use]
    pub fn join(self, join: LineJoin) -> Self {
        Self { join, ..self }
    }

    /// Sets how many widths long a mitred corner may be, as in SVG. The default is 4.
    #[must_use]
    pub fn miter_limit(self, widths: f32) -> Self {
        Self { miter_limit: widths.max(1.0), ..self }
    }

    /// How far ink can lie from the path.
    pub(in crate::ui) fn reach(self) -> f32 {
        let widths = match self.join {
            LineJoin::Miter => self.miter_limit / 2.0,
            LineJoin::MiterClip => self.miter_limit.hypot(1.0) / 2.0,
            LineJoin::Round | LineJoin::Bevel => 0.0,
        };
        // A square cap's corner lies 0.71 widths away.
        self.width * widths.max(0.75)
    }
}

impl From<f32> for Stroke {
    fn from(width: f32) -> Self {
        Self::new(width)
    }
}

/// What is made of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) enum PathStyle {
    Fill(FillRule),
    Stroke(Stroke),
}

impl PathStyle {
    pub fn reach(self) -> f32 {
        if let Self::Stroke(stroke) = self { stroke.reach() } else { 0.0 }
    }

    /// The rule by which its contours are filled.
    pub fn rule(self) -> FillRule {
        if let Self::Fill(rule) = self { rule } else { FillRule::NonZero }
    }

    /// Equal for equal styles, and can be hashed.
    pub fn bits(self) -> [u32; 3] {
        match self {
            Self::Fill(rule) => [0, 0, rule as u32],
            Self::Stroke(pen) => {
                [pen.width.to_bits(), pen.miter_limit.to_bits(), pen.cap as u32 | (pen.join as u32) << 8]
            }
        }
    }
}
