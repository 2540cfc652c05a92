//! Masks and rectangle clips.

use glam::{Vec2, Vec4};

use super::paint::Paint;
use super::rect::Rect;
use super::shape::{Shape, ShapeKind};

/// Limits what is drawn to the inside, or the outside, of a shape. Anything that converts into a [`Shape`]
/// converts into a plain mask.
///
/// Its edge is smooth, unless it is an image, a text or a mesh, which is cut at an [alpha](Self::alpha_cutoff). Those
/// take a stencil level, as does any mask but a rounded one over a draw with a material, a callback or raw stencil.
#[derive(Clone, Debug)]
pub struct Mask {
    pub(super) shape: Shape,
    pub(super) inverted: bool,
    pub(super) softness: Vec2,
    pub(super) alpha_cutoff: f32,
    pub(super) shown: Option<Box<Paint>>,
}

impl Mask {
    /// Shows what lies inside the shape, and not the shape itself.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self { shape: shape.into(), inverted: false, softness: Vec2::ZERO, alpha_cutoff: 0.5, shown: None }
    }

    /// Shows what lies outside the shape instead, still within all outer masks.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    /// Also paints the shape, under the content.
    #[must_use]
    pub fn show(self, paint: impl Into<Paint>) -> Self {
        Self { shown: Some(Box::new(paint.into())), ..self }
    }

    /// Fades the edge of a rectangle, rounded rectangle or ellipse over this distance inside the shape.
    /// On any other shape it is an error.
    #[must_use]
    pub fn feather(self, distance: f32) -> Self {
        Self { softness: Vec2::splat(distance), ..self }
    }

    /// Sets the alpha from which images, text and meshes count as inside. The default is 0.5.
    #[must_use]
    pub fn alpha_cutoff(self, alpha_cutoff: f32) -> Self {
        // Some alpha is always needed, or a glyph would mask with its whole quad.
        Self { alpha_cutoff: alpha_cutoff.clamp(1.0 / 255.0, 1.0), ..self }
    }

    pub(super) fn is_rounded(&self) -> bool {
        matches!(self.shape.0, ShapeKind::Rounded(_))
    }
}

impl<S: Into<Shape>> From<S> for Mask {
    fn from(shape: S) -> Self {
        Self::new(shape)
    }
}

/// Limits what is drawn to a rectangle that follows the transform. It uses no stencil.
#[derive(Clone, Copy, Debug)]
pub struct Clip {
    rect: Rect,
    softness: Vec2,
}

impl Clip {
    /// A clip with hard edges.
    pub fn new(rect: Rect) -> Self {
        Self { rect, softness: Vec2::ZERO }
    }

    /// Moves the left, top, right and bottom edges inward.
    #[must_use]
    pub fn padding(self, [left, top, right, bottom]: [f32; 4]) -> Self {
        let rect = Rect { min: self.rect.min + Vec2::new(left, top), max: self.rect.max - Vec2::new(right, bottom) };
        Self { rect, ..self }
    }

    /// Fades content out over `softness.x` inside the left and right edges, and `softness.y` inside the others.
    #[must_use]
    pub fn softness(self, softness: Vec2) -> Self {
        Self { softness, ..self }
    }

    pub(super) fn into_mask(self) -> Mask {
        Mask { softness: self.softness, ..Mask::new(self.rect) }
    }
}

impl From<Rect> for Clip {
    fn from(rect: Rect) -> Self {
        Self::new(rect)
    }
}

/// How what is drawn as the source of [`Canvas::soft_masked`](super::Canvas::soft_masked) lets its content through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoftMask {
    by_luminance: bool,
    pub(super) inverted: bool,
}

impl SoftMask {
    /// By its alpha.
    pub fn alpha() -> Self {
        Self { by_luminance: false, inverted: false }
    }

    /// By its alpha times 0.2125 R + 0.7154 G + 0.0721 B of its sRGB values, as in SVG.
    pub fn luminance() -> Self {
        Self { by_luminance: true, inverted: false }
    }

    /// By one minus that, so that everything shows where the source draws nothing.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    /// What each premultiplied channel counts for, before any inversion.
    pub(super) fn weights(self) -> Vec4 {
        if self.by_luminance { Vec4::new(0.2125, 0.7154, 0.0721, 0.0) } else { Vec4::W }
    }
}
