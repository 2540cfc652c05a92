//! What a canvas is prepared for, and with.

use std::rc::Rc;

use ash::vk;
use glam::{IVec2, Mat4};

use crate::extent::Extent;
use crate::gpu::{Binding, PassLayout, Tracked};
use crate::stencil::StencilBits;

/// Where a canvas will be drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CanvasTarget {
    /// Of the viewport, or in the world of the canvas itself. Content outside it is cut.
    pub extent: Extent,
    pub layout: PassLayout,
    pub bits: StencilBits,
    pub in_world: bool,
    /// In the world, how many texels its paths and layers have for each of its pixels. Elsewhere 1.
    pub density: f32,
    /// Tints the masks in place of painting the content.
    pub show_masks: bool,
    pub fog: Option<CanvasFog>,
    pub hazed: bool,
}

/// Fog of war over a canvas in the world: what set 1 of `canvas_fog.glsl` holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CanvasFog {
    pub bindings: [Binding; 2],
    /// From the pixels that it was recorded in.
    pub world_from_canvas: Mat4,
}

/// An image in which a pass finds all that was drawn to the target before it.
pub(crate) struct ReadablePicture {
    pub image: Rc<Tracked>,
    pub view: vk::ImageView,
    pub extent: Extent,
    /// Of the canvas in it.
    pub origin: IVec2,
    /// Whether the view yields linear light rather than sRGB.
    pub is_linear: bool,
}
