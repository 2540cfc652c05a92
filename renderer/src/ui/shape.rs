//! What can be painted, and what can mask.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use super::fault::CanvasFault;
use super::image::Sprite;
use super::path::Path;
use super::rect::{self, MAX_COORDINATE, Rect};
use super::triangles::Triangles;
use super::vector::style::{FillRule, PathStyle, Stroke};

/// A region of the canvas, to paint or to mask with.
///
/// A [`Rect`], [`Path`], [`Sprite`], [`Triangles`] or `Text` converts into one.
#[derive(Clone, Debug)]
pub struct Shape(pub(super) ShapeKind);

#[derive(Clone, Debug)]
pub(super) enum ShapeKind {
    Rounded(Rounded),
    Path(Path, PathStyle),
    Sprite(Sprite),
    Triangles(Triangles),
    #[cfg(feature = "text")]
    Text(super::text::PlacedText),
    Compound(Arc<Compound>),
    /// Reported by the canvas that it is given to.
    Invalid(&'static CanvasFault),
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
pub(super) struct Compound {
    pub members: Vec<Shape>,
    /// Whether a point must be in all members, or in any.
    pub intersect: bool,
    pub transform: Affine2,
    pub bounds: Rect,
    depth: u32,
    has_outline: bool,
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
            return Self(ShapeKind::Invalid(const { &CanvasFault::not_finite("a rectangle's corner or radius") }));
        }
        let radius = radius.min(rect.size().min_element() / 2.0).max(0.0);
        Self(ShapeKind::Rounded(Rounded { rect, radii: Vec2::splat(radius) }))
    }

    /// The ellipse that fits the rectangle.
    pub fn ellipse(rect: Rect) -> Self {
        Self(if rect.is_sane() {
            ShapeKind::Rounded(Rounded { rect, radii: rect.size() / 2.0 })
        } else {
            ShapeKind::Invalid(const { &CanvasFault::not_finite("an ellipse's place or size") })
        })
    }

    /// A circle.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::ellipse(Rect::centered(center, Vec2::splat(2.0 * radius)))
    }

    /// The inside of a path. Open parts are closed by a straight line.
    pub fn path(path: &Path, rule: FillRule) -> Self {
        Self(path.fault().map_or_else(|| ShapeKind::Path(path.clone(), PathStyle::Fill(rule)), ShapeKind::Invalid))
    }

    /// What a pen covers along a path. A number is a pen of that width.
    pub fn stroke(path: &Path, stroke: impl Into<Stroke>) -> Self {
        let stroke = stroke.into();
        if let Some(fault) = path.fault() {
            Self(ShapeKind::Invalid(fault))
        } else if !(0.0..=MAX_COORDINATE).contains(&stroke.reach().abs()) {
            Self(ShapeKind::Invalid(const { &CanvasFault::not_finite("a stroke's width or mitre limit") }))
        } else if stroke.width <= 0.0 {
            Self::rect(Rect::default())
        } else {
            Self(ShapeKind::Path(path.clone(), PathStyle::Stroke(stroke)))
        }
    }

    /// All that any of the shapes covers.
    pub fn union(shapes: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::compound(shapes.into_iter().map(Into::into).collect(), false, Affine2::IDENTITY)
    }

    /// The part of this shape that the other covers too.
    #[must_use]
    pub fn intersection(self, other: impl Into<Self>) -> Self {
        Self::compound(vec![self, other.into()], true, Affine2::IDENTITY)
    }

    /// This shape moved, for members of a union that each have their own transform.
    #[must_use]
    pub fn transformed(self, transform: Affine2) -> Self {
        Self::compound(vec![self], false, transform)
    }

    fn compound(members: Vec<Self>, intersect: bool, transform: Affine2) -> Self {
        let mut depth = 1;
        for member in &members {
            match &member.0 {
                ShapeKind::Invalid(_) => return member.clone(),
                ShapeKind::Compound(group) => depth = depth.max(group.depth + 1),
                _ => {}
            }
        }
        let has_outline = members.iter().all(Self::has_outline);
        let each = members.iter().map(Self::bounds).map(|rect| if rect.is_empty() { Rect::NOTHING } else { rect });
        let bounds = each.reduce(if intersect { Rect::intersection } else { Rect::union });
        let bounds = bounds.unwrap_or(Rect::NOTHING).transformed(&transform);
        Self(if depth > Self::MAX_NESTING {
            ShapeKind::Invalid(&CanvasFault("unions, intersections and transformed shapes", "nest more than 64 deep"))
        } else if !(transform.is_finite() && bounds.is_sane()) {
            ShapeKind::Invalid(const { &CanvasFault::not_finite("the place of a transformed shape") })
        } else {
            ShapeKind::Compound(Arc::new(Compound { members, intersect, transform, bounds, depth, has_outline }))
        })
    }

    /// Takes off the groups that only move one member.
    pub(super) fn unwrapped(mut self, mut transform: Affine2) -> (Self, Affine2) {
        while let ShapeKind::Compound(group) = &self.0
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
            ShapeKind::Rounded(rounded) => rounded.rect,
            ShapeKind::Path(path, PathStyle::Fill(_)) => path.bounds(),
            ShapeKind::Path(path, PathStyle::Stroke(pen)) => path.bounds().inset(-pen.reach()),
            ShapeKind::Sprite(sprite) => sprite.rect,
            ShapeKind::Triangles(triangles) => triangles.data.bounds,
            #[cfg(feature = "text")]
            ShapeKind::Text(text) => text.bounds(),
            ShapeKind::Compound(group) => group.bounds,
            ShapeKind::Invalid(_) => Rect::NOTHING,
        }
    }

    /// Whether geometry alone says what it covers, rather than the alpha of an image, a text or a mesh.
    pub(super) fn has_outline(&self) -> bool {
        match &self.0 {
            ShapeKind::Compound(compound) => compound.has_outline,
            kind => matches!(kind, ShapeKind::Rounded(_) | ShapeKind::Path(..)),
        }
    }

    /// Its own premultiplied colour at a point of the target, under `transform`.
    pub(super) fn color_at(&self, transform: &Affine2, point: Vec2) -> Vec4 {
        let local = transform.inverse().transform_point2(point);
        match &self.0 {
            ShapeKind::Sprite(sprite) => sprite.color_at(local),
            ShapeKind::Triangles(mesh) => {
                mesh.under(local).fold(Vec4::ZERO, |under, (color, _)| color + under * (1.0 - color.w))
            }
            #[cfg(feature = "text")]
            ShapeKind::Text(text) => Vec4::splat(text.alpha_at(transform, point)),
            _ => Vec4::splat(self.covers(transform, point, 0.0).into()),
        }
    }

    /// The box that a material's coordinates run across.
    pub(super) fn frame(&self) -> Rect {
        match &self.0 {
            #[cfg(feature = "text")]
            ShapeKind::Text(text) => text.frame(),
            _ => self.bounds(),
        }
    }

    /// Whether, under `transform`, it covers a point of the target with an alpha of at least `cutoff`.
    pub(super) fn covers(&self, transform: &Affine2, point: Vec2, cutoff: f32) -> bool {
        let Some(inverse) = rect::inverse(transform) else { return false };
        let local = inverse.transform_point2(point);
        match &self.0 {
            ShapeKind::Rounded(rounded) => rounded.contains(local),
            ShapeKind::Path(path, style) => path.flattened(*style, transform).contours.contains(local, style.rule()),
            ShapeKind::Sprite(sprite) => sprite.rect.contains(local) && sprite.color_at(local).w >= cutoff,
            ShapeKind::Triangles(triangles) => triangles.under(local).any(|(color, _)| color.w >= cutoff),
            #[cfg(feature = "text")]
            ShapeKind::Text(text) if cutoff <= 0.0 => text.frame().contains(local),
            #[cfg(feature = "text")]
            ShapeKind::Text(text) => text.alpha_at(transform, point) >= cutoff,
            ShapeKind::Compound(group) => {
                let transform = *transform * group.transform;
                let mut each = group.members.iter().map(|member| member.covers(&transform, point, cutoff));
                if group.intersect { each.all(|covers| covers) } else { each.any(|covers| covers) }
            }
            ShapeKind::Invalid(_) => false,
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

impl From<Sprite> for Shape {
    fn from(sprite: Sprite) -> Self {
        Self(sprite.checked().map_or_else(ShapeKind::Invalid, ShapeKind::Sprite))
    }
}

impl From<Triangles> for Shape {
    fn from(triangles: Triangles) -> Self {
        Self(triangles.data.fault.map_or(ShapeKind::Triangles(triangles), ShapeKind::Invalid))
    }
}

#[cfg(feature = "text")]
impl From<super::text::Text> for Shape {
    fn from(text: super::text::Text) -> Self {
        match text.placed() {
            Ok(Some(text)) => Self(ShapeKind::Text(text)),
            Ok(None) => Self::rect(Rect::default()),
            Err(fault) => Self(ShapeKind::Invalid(fault)),
        }
    }
}
