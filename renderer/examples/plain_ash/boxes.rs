//! The engine's own coloured boxes. To work through portals, their shader writes one clip distance.

use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk;
use embrasure::glam::{Mat4, Vec4};
use embrasure::host::View;
use embrasure_shaders::example::{BOX_FRAG, BOX_VERT};

use super::pipeline::{Pipeline, Recipe};
use super::vulkan::Vulkan;

pub struct Boxes<'a>(Pipeline<'a>);

impl<'a> Boxes<'a> {
    pub fn new(vulkan: &'a Vulkan, color_format: vk::Format) -> VkResult<Self> {
        let recipe = Recipe { stages: &[BOX_VERT.bytes, BOX_FRAG.bytes], colors: &[color_format], ..Recipe::default() };
        // SAFETY: the modules are valid SPIR-V that reads only push constants.
        unsafe { Pipeline::new(vulkan, recipe) }.map(Self)
    }

    /// Draws unit cubes, each with its transform and linear colour, in one view.
    pub fn draw(&self, commands: vk::CommandBuffer, view: &View, boxes: impl IntoIterator<Item = (Mat4, Vec4)>) {
        // SAFETY: the buffer is recording inside rendering to the formats that the pipeline was made for.
        unsafe { self.0.bind(commands, view, &[]) };
        for (world_from_box, color) in boxes {
            let radius = world_from_box.transform_vector3([1.0; 3].into()).length() / 2.0;
            if view.frustum.iter().all(|plane| plane.dot(world_from_box.w_axis) > -radius) {
                let Mat4 { x_axis, y_axis, z_axis, w_axis } = view.clip_from_world * world_from_box;
                let (plane, margins) =
                    (world_from_box.transpose() * view.clip_plane, (view.clip_margins, 0.0, 0.0).into());
                let constants = [x_axis, y_axis, z_axis, w_axis, plane, color, margins];
                // SAFETY: it was bound above.
                unsafe { self.0.draw(commands, bytemuck::cast_slice(&constants), 36) };
            }
        }
    }
}
