//! What can be painted, and what can mask.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::image::Sprite;
use super::path::{FillRule, Path, Stroke};
use super::rect::{self, MAX_COORDINATE, Rect};
use super::tessellate::Style;
use super::triangles::Triangles;
use crate::Error;

/// A region of the canvas, to paint or to mask with.
///
/// A [`Rect`], [`Path`], [`Sprite`], [`Triangles`] or `Text` converts into one.
#[derive(Clone, Debug)]
pub struct Shape(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Rounded(Rounded),
    Path(Path, Style),
    Sprite(Sprite),
    Triangles(Triangles),
    #[cfg(feature = "text")]
    Text(super::text::PlacedText),
    Group(Arc<Group>),
    /// Reported by the canvas that it is given to.
    Invalid(&'static Fault),
}

/// What is wrong, and why: the two halves of a sentence.
#[derive(Debug)]
pub(super) struct Fault(pub &'static str, pub &'static str);

impl Fault {
    pub const NOT_FINITE: &Self = &Self("a canvas coordinate", "is not finite, or is beyond 1e15");
}

impl From<&Fault> for Error {
    fn from(Fault(what, why): &Fault) -> Self {
        Self::invalid(what, why)
    }
}

impl Kind {
    pub const NOT_FINITE: Self = Self::Invalid(Fault::NOT_FINITE);
}

/// A rectangle, a rounded rectangle or an ellipse: the shapes that a shader can measure its distance from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounded {
    pub rect: Rect,
    /// Of each corner; at most half the size.
    pub radii: Vec2,
}

impl Rounded {
    /// Whether it is an upright rectangle under `transform`, whose edges need no smoothing.
    pub fn is_crisp(self, transform: &Affine2) -> bool {
        self.radii.min_element() <= 0.0 && rect::keeps_axes(transform)
    }

    pub fn outline(self) -> Path {
        Path::rounded_rect(self.rect, self.radii)
    }

    pub fn contains(self, point: Vec2) -> bool {
        let past_corner = (self.rect.min + self.radii - point).max(point - self.rect.max + self.radii);
        self.rect.contains(point) && (past_corner.min_element() <= 0.0 || (past_corner / self.radii).length() <= 1.0)
    }
}

#[derive(Debug)]
pub(super) struct Group {
    pub members: Vec<Shape>,
    /// Whether a point must be in all members, or in any.
    pub intersect: bool,
    pub transform: Affine2,
    pub bounds: Rect,
    depth: u32,
}

impl Shape {
    /// How deep unions, intersections and transformed shapes may nest.
    pub const MAX_NESTING: u32 = 64;

    /// A rectangle.
    pub fn rect(rect: Rect) -> Self {
        Self::rounded_rect(rect, 0.0)
    }

    /// A rectangle with round corners. A radius too large for it makes a pill.
    pub fn rounded_rect(rect: Rect, radius: f32) -> Self {
        if !(rect.is_sane() && radius.is_finite()) {
            return Self(Kind::NOT_FINITE);
        }
        let radius = radius.min(rect.size().min_element() / 2.0).max(0.0);
        Self(Kind::Rounded(Rounded { rect, radii: Vec2::splat(radius) }))
    }

    /// The ellipse that fits the rectangle.
    pub fn ellipse(rect: Rect) -> Self {
        Self(if rect.is_sane() { Kind::Rounded(Rounded { rect, radii: rect.size() / 2.0 }) } else { Kind::NOT_FINITE })
    }

    /// A circle.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::ellipse(Rect::centered(center, Vec2::splat(2.0 * radius)))
    }

    /// The inside of a path. Open parts are closed by a straight line.
    pub fn path(path: &Path, rule: FillRule) -> Self {
        Self(if path.is_sane() { Kind::Path(path.clone(), Style::Fill(rule)) } else { Kind::NOT_FINITE })
    }

    /// What a pen covers along a path. A number is a pen of that width.
    pub fn stroke(path: &Path, stroke: impl Into<Stroke>) -> Self {
        let stroke = stroke.into();
        if !(path.is_sane() && stroke.reach().abs() <= MAX_COORDINATE) {
            Self(Kind::NOT_FINITE)
        } else if stroke.width <= 0.0 {
            Self::rect(Rect::default())
        } else {
            Self(Kind::Path(path.clone(), Style::Stroke(stroke)))
        }
    }

    /// All that any of the shapes covers.
    pub fn union(shapes: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::group(shapes.into_iter().map(Into::into).collect(), false, Affine2::IDENTITY)
    }

    /// The part of this shape that the other covers too.
    pub fn intersection(self, other: impl Into<Self>) -> Self {
        Self::group(vec![self, other.into()], true, Affine2::IDENTITY)
    }

    /// This shape moved, for members of a union that each have their own transform.
    pub fn transformed(self, transform: Affine2) -> Self {
        Self::group(vec![self], false, transform)
    }

    fn group(members: Vec<Self>, intersect: bool, transform: Affine2) -> Self {
        let mut depth = 1;
        for member in &members {
            match &member.0 {
                Kind::Invalid(_) => return member.clone(),
                Kind::Group(group) => depth = depth.max(group.depth + 1),
                _ => {}
            }
        }
        let each = members.iter().map(Self::bounds).map(|rect| if rect.is_empty() { Rect::NOTHING } else { rect });
        let bounds = each.reduce(if intersect { Rect::intersection } else { Rect::union });
        let bounds = bounds.unwrap_or(Rect::NOTHING).transformed(&transform);
        Self(if depth > Self::MAX_NESTING {
            Kind::Invalid(&Fault("unions, intersections and transformed shapes", "nest more than 64 deep"))
        } else if !(transform.is_finite() && bounds.is_sane()) {
            Kind::NOT_FINITE
        } else {
            Kind::Group(Arc::new(Group { members, intersect, transform, bounds, depth }))
        })
    }

    /// Takes off the groups that only move one member.
    pub(super) fn unwrapped(mut self, mut transform: Affine2) -> (Self, Affine2) {
        while let Kind::Group(group) = &self.0
            && let [member] = &group.members[..]
        {
            transform *= group.transform;
            self = member.clone();
        }
        (self, transform)
    }

    /// Never too small, but not always tight.
    pub(super) fn bounds(&self) -> Rect {
        match &self.0 {
            Kind::Rounded(rounded) => rounded.rect,
            Kind::Path(path, Style::Fill(_)) => path.bounds(),
            Kind::Path(path, Style::Stroke(pen) | Style::FlatStroke(pen)) => path.bounds().inset(-pen.reach()),
            Kind::Sprite(sprite) => sprite.rect,
            Kind::Triangles(triangles) => triangles.data.bounds,
            #[cfg(feature = "text")]
            Kind::Text(text) => text.bounds(),
            Kind::Group(group) => group.bounds,
            Kind::Invalid(_) => Rect::NOTHING,
        }
    }

    /// The box that a material's coordinates run across.
    pub(super) fn frame(&self) -> Rect {
        match &self.0 {
            #[cfg(feature = "text")]
            Kind::Text(text) => text.frame(),
            _ => self.bounds(),
        }
    }

    /// Whether, under `transform`, it covers a point of the target with an alpha of at least `cutoff`.
    pub(super) fn covers(&self, transform: &Affine2, point: Vec2, cutoff: f32) -> bool {
        let Some(inverse) = rect::inverse(transform) else { return false };
        let local = inverse.transform_point2(point);
        match &self.0 {
            Kind::Rounded(rounded) => rounded.contains(local),
            Kind::Path(path, style) => path.tessellation(*style, transform).contains(local),
            Kind::Sprite(sprite) => sprite.rect.contains(local) && sprite.alpha_at(local) >= cutoff,
            Kind::Triangles(triangles) => triangles.under(local).any(|(alpha, _)| alpha >= cutoff),
            #[cfg(feature = "text")]
            Kind::Text(text) if cutoff <= 0.0 => text.frame().contains(local),
            #[cfg(feature = "text")]
            Kind::Text(text) => text.alpha_at(transform, point) >= cutoff,
            Kind::Group(group) => {
                let transform = *transform * group.transform;
                let mut each = group.members.iter().map(|member| member.covers(&transform, point, cutoff));
                if group.intersect { each.all(|covers| covers) } else { each.any(|covers| covers) }
            }
            Kind::Invalid(_) => false,
        }
    }
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self::rect(rect)
    }
}

/// Filled by the non-zero rule.
impl From<Path> for Shape {
    fn from(path: Path) -> Self {
        Self::path(&path, FillRule::NonZero)
    }
}

impl From<&Shape> for Shape {
    fn from(shape: &Shape) -> Self {
        shape.clone()
    }
}
