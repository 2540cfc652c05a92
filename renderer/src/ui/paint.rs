//! How a shape is painted.

use super::material::Material;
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

/// The colour and the state that a shape is drawn with. A [`Color`] converts into one.
#[derive(Clone, Debug)]
pub struct Paint {
    pub(super) color: Color,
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
            id: None,
            blend: Blend::Normal,
            color_mask: ColorMask::ALL,
            alpha_cutoff: 0.0,
            stencil: None,
            material: None,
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
