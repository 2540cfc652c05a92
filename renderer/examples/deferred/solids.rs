//! The engine's objects: boxes along the axes.

use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk;
use embrasure::glam::{Mat4, Vec2, Vec3, Vec4};
use embrasure::host::View;
use embrasure::{Color, Space};
use embrasure_shaders::example::SOLID_VERT;

use super::pipeline::{Pipeline, Recipe};
use super::vulkan::Vulkan;

pub struct Solid {
    pub center: Vec3,
    pub size: Vec3,
    pub color: Color,
    pub space: Space,
}

/// `Solid` in `solid.glsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Constants {
    clip_from_world: Mat4,
    clip_plane: Vec4,
    center: Vec3,
    color: [u8; 4],
    size: Vec3,
    space: u32,
    clip_margins: Vec2,
    padding: Vec2,
}

/// Draws either the opaque solids or the transparent ones.
pub struct SolidPipeline<'a> {
    pipeline: Pipeline<'a>,
    blends: bool,
}

impl<'a> SolidPipeline<'a> {
    /// # Safety
    /// `fragment` is valid SPIR-V that takes what `solid.vert` gives.
    pub unsafe fn new(
        vulkan: &'a Vulkan,
        fragment: Option<&[u8]>,
        colors: &[vk::Format],
        blends: bool,
    ) -> VkResult<Self> {
        let stages: Vec<_> = [SOLID_VERT.bytes].into_iter().chain(fragment).collect();
        // SAFETY: the caller's promise.
        let pipeline =
            unsafe { Pipeline::new(vulkan, Recipe { stages: &stages, colors, blends, ..Recipe::default() }) }?;
        Ok(Self { pipeline, blends })
    }

    /// # Safety
    /// `commands` is recording inside rendering to the formats that this was made for.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, view: &View, solids: &[Solid]) {
        // SAFETY: the caller's promise.
        unsafe { self.pipeline.bind(commands, view, &[]) };
        for solid in
            solids.iter().filter(|solid| solid.space == view.space && (solid.color.alpha() < 1.0) == self.blends)
        {
            let constants = Constants {
                clip_from_world: view.clip_from_world,
                clip_plane: view.clip_plane,
                center: solid.center,
                color: solid.color.to_rgba8(),
                size: solid.size,
                space: solid.space.0,
                clip_margins: view.clip_margins,
                padding: Vec2::ZERO,
            };
            // SAFETY: it was bound above.
            unsafe { self.pipeline.draw(commands, bytemuck::bytes_of(&constants), 36) };
        }
    }
}
