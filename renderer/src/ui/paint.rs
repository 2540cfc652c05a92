//! How a shape is painted.

use std::sync::Arc;

use glam::Vec4;

use super::fault::CanvasFault;
use super::gradient::Gradient;
use super::image::Image;
use super::material::Material;
use super::rect::Rect;
use super::shading::{Shading, ShadingSource};
use crate::color::Color;
use crate::stencil::{ColorMask, StencilState};

/// How paint combines with what is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, by its alpha.
    #[default]
    Normal,
    /// Adds light to it, by its alpha.
    Additive,
    /// As `Normal`, for a mesh whose vertex colours were multiplied by their alpha in sRGB, as egui's are.
    Premultiplied,
    /// Takes its place, alpha and all, so that transparent paint cuts a hole in the target. Its edges are hard.
    Replace,
}

/// The colour and the state that a shape is drawn with. A [`Color`] or a [`Gradient`] converts into one.
#[derive(Clone, Debug)]
pub struct Paint {
    pub(super) color: Color,
    pub(super) shading: Option<Arc<Shading>>,
    pub(super) id: Option<u64>,
    pub(super) blend: Blend,
    pub(super) color_mask: ColorMask,
    pub(super) alpha_cutoff: f32,
    pub(super) stencil: Option<StencilState>,
    pub(super) material: Option<Box<Material>>,
}

impl Paint {
    /// Fills a shape with this colour, or tints an image, a text or a mesh with it.
    pub fn new(color: Color) -> Self {
        Self {
            color,
            shading: None,
            id: None,
            blend: Blend::Normal,
            color_mask: ColorMask::ALL,
            alpha_cutoff: 0.0,
            stencil: None,
            material: None,
        }
    }

    /// Multiplies the colour by a gradient, in place of any tiles.
    #[must_use]
    pub fn gradient(self, gradient: &Gradient) -> Self {
        let valid = |(gradient, from_local)| Shading { source: ShadingSource::Gradient(gradient), from_local };
        self.shaded(gradient.unit().map_or_else(Shading::invalid, valid))
    }

    /// Multiplies the colour by copies of an image side by side, one of which fills `tile`, in place of any gradient.
    #[must_use]
    pub fn tiled(self, image: &Image, tile: Rect) -> Self {
        if tile.is_empty() || !tile.is_sane() {
            return self.shaded(Shading::invalid(&CanvasFault("the tile of a tiled image", "is empty or not finite")));
        }
        self.shaded(Shading {
            source: ShadingSource::Image { image: image.clone(), tiled: true },
            from_local: tile.to_unit(),
        })
    }

    #[must_use]
    pub(super) fn shaded(self, shading: Shading) -> Self {
        Self { shading: Some(Arc::new(shading)), ..self }
    }

    /// Whether it cannot take a share of a pixel from a path.
    pub(super) fn is_all_or_nothing(&self) -> bool {
        self.stencil.is_some() || self.material.is_some() || self.blend == Blend::Replace
    }

    pub(super) fn premultiplied(&self) -> Vec4 {
        let color = self.color.to_srgb().clamp(Vec4::ZERO, Vec4::ONE);
        color.with_w(1.0) * color.w
    }

    pub(super) fn fault(&self) -> Option<&'static CanvasFault> {
        match self.shading.as_deref() {
            _ if !self.color.is_finite() => Some(&CanvasFault("a paint's colour", "is not finite")),
            _ if !self.alpha_cutoff.is_finite() => Some(&CanvasFault("a paint's alpha cutoff", "is not finite")),
            Some(&Shading { source: ShadingSource::Invalid(fault), .. }) => Some(fault),
            Some(_) if self.material.is_some() => {
                Some(&CanvasFault("a paint with a material", "cannot have a gradient or tiles too"))
            }
            _ => None,
        }
    }

    /// Names the draw for [`Canvas::hit_test`](super::Canvas::hit_test). Points pass through draws with no id.
    #[must_use]
    pub fn id(self, id: u64) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Sets how it blends.
    #[must_use]
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Writes only these channels.
    #[must_use]
    pub fn color_mask(self, color_mask: ColorMask) -> Self {
        Self { color_mask, ..self }
    }

    /// Where the alpha is lower than this, the draw changes neither colour nor stencil, and is not hit.
    #[must_use]
    pub fn alpha_cutoff(self, alpha_cutoff: f32) -> Self {
        Self { alpha_cutoff, ..self }
    }

    /// Tests and writes the stencil as given. On a canvas with stencil masks, or in the world, its read and write
    /// masks must keep to the bits that the caller reserved.
    #[must_use]
    pub fn stencil(self, stencil: StencilState) -> Self {
        Self { stencil: Some(stencil), ..self }
    }

    /// Draws with a custom shader.
    #[must_use]
    pub fn material(self, material: &Material) -> Self {
        Self { material: Some(Box::new(material.clone())), ..self }
    }
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}

impl From<&Gradient> for Paint {
    fn from(gradient: &Gradient) -> Self {
        Self::new(Color::WHITE).gradient(gradient)
    }
}

impl From<Gradient> for Paint {
    fn from(gradient: Gradient) -> Self {
        Self::from(&gradient)
    }
}
