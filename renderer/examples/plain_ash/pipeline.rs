//! The engine's own pipelines. To work through portals, one takes its stencil state and its front face from the view.

use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk;
use embrasure::host::View;

use super::vulkan::Vulkan;

const STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());

#[derive(Clone, Copy, Default)]
pub struct Recipe<'a> {
    /// The vertex stage, and the fragment stage if there is one.
    pub stages: &'a [&'a [u8]],
    pub sets: &'a [vk::DescriptorSetLayout],
    pub colors: &'a [vk::Format],
    /// Whether its pass has no depth or stencil.
    pub is_flat: bool,
    /// Whether it lays its colour over what is there, and writes no depth.
    pub blends: bool,
}

pub struct Pipeline<'a> {
    vulkan: &'a Vulkan,
    layout: vk::PipelineLayout,
    raw: vk::Pipeline,
}

impl<'a> Pipeline<'a> {
    /// # Safety
    /// The stages are valid SPIR-V that fits the sets, and 128 bytes of push constants.
    pub unsafe fn new(vulkan: &'a Vulkan, recipe: Recipe<'_>) -> VkResult<Self> {
        use vk::{BlendFactor as Factor, DynamicState as Dynamic};
        let (device, tests) = (&vulkan.device, !recipe.is_flat);
        let dynamic = [
            Dynamic::VIEWPORT,
            Dynamic::SCISSOR,
            Dynamic::FRONT_FACE,
            Dynamic::DEPTH_COMPARE_OP,
            Dynamic::STENCIL_REFERENCE,
            Dynamic::STENCIL_COMPARE_MASK,
        ];
        let dynamic =
            vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic[..if tests { 6 } else { 2 }]);
        let in_view = vk::StencilOpState::default().compare_op(vk::CompareOp::EQUAL);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(tests);
        let depth = depth.depth_write_enable(!recipe.blends).stencil_test_enable(tests).front(in_view).back(in_view);
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let cull = if tests { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(cull).line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let write = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(recipe.blends)
            .src_color_blend_factor(Factor::SRC_ALPHA)
            .dst_color_blend_factor(Factor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(Factor::ONE);
        let writes = vec![write; recipe.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let depth_format = if tests { vulkan.depth_format } else { vk::Format::UNDEFINED };
        let formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(recipe.colors);
        let mut formats = formats.depth_attachment_format(depth_format).stencil_attachment_format(depth_format);
        let push = [vk::PushConstantRange::default().stage_flags(STAGES).size(128)];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(recipe.sets).push_constant_ranges(&push);
        // SAFETY: the caller's promise, and the modules are destroyed only once the pipeline is made.
        unsafe {
            let layout = device.create_pipeline_layout(&layout, None)?;
            let stage = |(bytes, stage): (&&[u8], _)| {
                let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
                let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None);
                module.map(|module| {
                    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
                })
            };
            let stages = recipe.stages.iter().zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]);
            let stages = stages.map(stage).collect::<VkResult<Vec<_>>>()?;
            let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout).push_next(&mut formats);
            let info = info.vertex_input_state(&input).input_assembly_state(&assembly).viewport_state(&viewport);
            let info = info.rasterization_state(&raster).multisample_state(&samples).dynamic_state(&dynamic);
            let info = info.depth_stencil_state(&depth).color_blend_state(&blend);
            let pipelines = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
            Ok(Self { vulkan, layout, raw: pipelines.map_err(|(_, error)| error)?[0] })
        }
    }

    /// Binds it to draw inside `view`.
    ///
    /// # Safety
    /// `commands` is recording inside rendering to the recipe's formats, and the `sets` fit the recipe's.
    pub unsafe fn bind(&self, commands: vk::CommandBuffer, view: &View, sets: &[vk::DescriptorSet]) {
        let (device, faces) = (&self.vulkan.device, vk::StencilFaceFlags::FRONT_AND_BACK);
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_set_viewport(commands, 0, &[view.viewport]);
            device.cmd_set_scissor(commands, 0, &[view.scissor]);
            device.cmd_set_front_face(commands, view.front_face);
            device.cmd_set_depth_compare_op(commands, view.depth_compare);
            device.cmd_set_stencil_reference(commands, faces, view.stencil.reference);
            device.cmd_set_stencil_compare_mask(commands, faces, view.stencil.compare_mask);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.raw);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::GRAPHICS, self.layout, 0, sets, &[]);
            }
        }
    }

    /// Draws so many `vertices`, with these push `constants`.
    ///
    /// # Safety
    /// It is bound in `commands`.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, constants: &[u8], vertices: u32) {
        // SAFETY: the caller's promise.
        unsafe {
            self.vulkan.device.cmd_push_constants(commands, self.layout, STAGES, 0, constants);
            self.vulkan.device.cmd_draw(commands, vertices, 1, 0, 0);
        }
    }
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        // SAFETY: the frames that used them have been waited for.
        unsafe {
            self.vulkan.device.destroy_pipeline(self.raw, None);
            self.vulkan.device.destroy_pipeline_layout(self.layout, None);
        }
    }
}
