//! The canvas: shapes, images and text under nested masks.

/// What the canvas keeps between frames.
#[derive(Default)]
pub(crate) struct UiResources {}
