//! What a canvas is prepared for, and with.

use crate::extent::Extent;
use crate::gpu::{Binding, PassLayout};
use crate::stencil::StencilBits;

/// Where a canvas will be drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CanvasTarget {
    /// Of the viewport, or in the world of the canvas itself. Content outside it is cut.
    pub extent: Extent,
    pub layout: PassLayout,
    pub bits: StencilBits,
    pub in_world: bool,
    /// Tints the masks in place of painting the content.
    pub show_masks: bool,
    /// Set 1 of `canvas_fog.glsl`, if fog of war lies over it.
    pub fog: Option<[Binding; 3]>,
}
