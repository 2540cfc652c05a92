//! Colour that varies across a draw, or across a soft mask.

use glam::{Affine2, Vec2, Vec4};

use super::fault::CanvasFault;
use super::gradient::UnitGradient;
use super::image::Image;

#[derive(Clone, Debug)]
pub(super) struct Shading {
    pub source: ShadingSource,
    /// From the draw's units to the source's own space.
    pub from_local: Affine2,
}

#[derive(Clone, Debug)]
pub(super) enum ShadingSource {
    Gradient(UnitGradient),
    /// It spans 0 to 1. Unless it is tiled, its edge goes on.
    Image {
        image: Image,
        tiled: bool,
    },
    /// Tiles of one of the canvas's groups, whose bounds span 0 to 1. The plan turns it into a layer.
    #[cfg_attr(not(feature = "svg"), expect(dead_code, reason = "only SVG has these"))]
    Pattern {
        group: usize,
    },
    /// One of the plan's layers, in its texels. A silhouette is white, with the layer's alpha.
    Layer {
        layer: usize,
        edge: LayerEdge,
        silhouette: bool,
    },
    /// Reported by the canvas that it is given to.
    Invalid(&'static CanvasFault),
}

/// What lies outside a layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LayerEdge {
    Transparent,
    Extended,
    Tiled,
}

impl Shading {
    pub fn invalid(fault: &'static CanvasFault) -> Self {
        Self { source: ShadingSource::Invalid(fault), from_local: Affine2::IDENTITY }
    }

    /// Premultiplied. What only the GPU knows is white.
    pub fn color_at(&self, local: Vec2) -> Vec4 {
        let point = self.from_local.transform_point2(local);
        match &self.source {
            ShadingSource::Gradient(gradient) => gradient.color_at(point),
            ShadingSource::Image { image, tiled } => image.color_at(if *tiled { point.fract_gl() } else { point }),
            ShadingSource::Pattern { .. } | ShadingSource::Layer { .. } | ShadingSource::Invalid(_) => Vec4::ONE,
        }
    }
}
