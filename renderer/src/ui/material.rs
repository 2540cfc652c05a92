//! Custom shaders and custom commands on the canvas.

use std::sync::Arc;

use ash::vk;
use glam::Vec4;

use crate::assets::{Shader, Texture};
use crate::stencil::StencilState;

/// A custom [`Shader`] and its inputs, for [`Paint::material`](super::Paint::material).
///
/// Its stages include `<embrasure/v1/canvas_vertex.glsl>` and `<embrasure/v1/canvas_fragment.glsl>`, which apply the
/// masks. Draws that differ only in their data share a draw call.
#[derive(Clone, Debug)]
pub struct Material {
    pub(super) shader: Shader,
    pub(super) texture: Option<Texture>,
    pub(super) data: Arc<[Vec4]>,
    pub(super) reach: f32,
}

impl Material {
    /// The shader with no inputs of its own.
    pub fn new(shader: Shader) -> Self {
        Self { shader, texture: None, data: Arc::default(), reach: 0.0 }
    }

    /// Sets what both stages read with `emb_data(index)`: parameters of the draw, or attributes of a mesh's
    /// vertices to look up by `emb_vertex_index()`.
    #[must_use]
    pub fn data(self, data: impl Into<Arc<[Vec4]>>) -> Self {
        Self { data: data.into(), ..self }
    }

    /// Binds a texture as `emb_material_texture`, beside the shape's own image.
    #[must_use]
    pub fn texture(self, texture: Texture) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// States how far the vertex stage moves vertices, in canvas units. What it moves further is cut off.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }
}

/// What a [`Canvas::callback`](super::Canvas::callback) draws with. The viewport, scissor and stencil are already
/// set as dynamic state; they are repeated here for pipelines that hold them statically.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CallbackInfo {
    /// Recording, inside the pass that the canvas is drawn in.
    pub commands: vk::CommandBuffer,
    /// The callback's rectangle, in pixels of the attachment.
    pub viewport: vk::Rect2D,
    /// The part of it that the clips leave.
    pub scissor: vk::Rect2D,
    /// The test that keeps to the enclosing masks, if there are any.
    pub stencil: Option<StencilState>,
    /// The pass to make a pipeline for, or null under a host's dynamic rendering. In a whole frame it is compatible with
    /// the pass being recorded, and stays the same until the target's format changes or the renderer is dropped.
    pub render_pass: vk::RenderPass,
    /// The subpass of that pass.
    pub subpass: u32,
    /// How the colour attachment is viewed. A UNORM one takes sRGB values; any other, linear light.
    pub color_format: vk::Format,
    /// `UNDEFINED` if the pass has no such attachment.
    pub depth_stencil_format: vk::Format,
    /// Of the attachments.
    pub samples: vk::SampleCountFlags,
}

#[derive(Clone)]
pub(super) struct Callback(pub Arc<dyn Fn(&CallbackInfo) + Send + Sync>);

impl std::fmt::Debug for Callback {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Callback")
    }
}
