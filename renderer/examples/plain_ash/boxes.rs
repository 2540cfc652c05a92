//! The engine's own pipeline, which draws coloured boxes. To work through portals it takes its stencil state and its
//! front face from the view, and writes one clip distance.

use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk;
use embrasure::glam::{Mat4, Vec4};
use embrasure::host::View;
use embrasure_shaders::example::{BOX_FRAG, BOX_VERT};

use super::vulkan::Vulkan;

pub struct Boxes<'a> {
    vulkan: &'a Vulkan,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

/// One that tests depth and stencil as a view says.
///
/// # Safety
/// The stages are valid SPIR-V that fits the `layout`.
pub unsafe fn pipeline(
    vulkan: &Vulkan,
    color_format: vk::Format,
    layout: vk::PipelineLayout,
    [vertex, fragment]: [&[u8]; 2],
) -> VkResult<vk::Pipeline> {
    use vk::DynamicState as Dynamic;
    let device = &vulkan.device;
    let dynamic = [
        Dynamic::VIEWPORT,
        Dynamic::SCISSOR,
        Dynamic::FRONT_FACE,
        Dynamic::DEPTH_COMPARE_OP,
        Dynamic::STENCIL_REFERENCE,
        Dynamic::STENCIL_COMPARE_MASK,
    ];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let in_view = vk::StencilOpState::default().compare_op(vk::CompareOp::EQUAL);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true).depth_write_enable(true);
    let depth = depth.stencil_test_enable(true).front(in_view).back(in_view);
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(vk::CullModeFlags::BACK).line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
    let formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(std::slice::from_ref(&color_format));
    let mut formats =
        formats.depth_attachment_format(vulkan.depth_format).stencil_attachment_format(vulkan.depth_format);
    // SAFETY: the caller's promise, and the modules are destroyed only once the pipeline is made.
    unsafe {
        let stage = |stage, bytes: &[u8]| {
            let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None);
            module.map(|module| vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
        };
        let stages = [stage(vk::ShaderStageFlags::VERTEX, vertex)?, stage(vk::ShaderStageFlags::FRAGMENT, fragment)?];
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .layout(layout)
            .push_next(&mut formats)
            .dynamic_state(&dynamic);
        let info = info
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster);
        let info = info.multisample_state(&samples).depth_stencil_state(&depth).color_blend_state(&blend);
        let pipelines = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }
}

impl<'a> Boxes<'a> {
    pub fn new(vulkan: &'a Vulkan, color_format: vk::Format) -> VkResult<Self> {
        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(112)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push);
        // SAFETY: the modules are valid SPIR-V that fits this layout.
        unsafe {
            let layout = vulkan.device.create_pipeline_layout(&info, None)?;
            Ok(Self {
                vulkan,
                layout,
                pipeline: pipeline(vulkan, color_format, layout, [BOX_VERT.bytes, BOX_FRAG.bytes])?,
            })
        }
    }

    /// Draws unit cubes, each with its transform and linear colour, in one view. Viewport and scissor are already set.
    pub fn draw(&self, commands: vk::CommandBuffer, view: &View, boxes: impl IntoIterator<Item = (Mat4, Vec4)>) {
        let (device, faces) = (&self.vulkan.device, vk::StencilFaceFlags::FRONT_AND_BACK);
        // SAFETY: the buffer is recording inside rendering to the formats that the pipeline was made for.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_set_front_face(commands, view.front_face);
            device.cmd_set_depth_compare_op(commands, view.depth_compare);
            device.cmd_set_stencil_reference(commands, faces, view.stencil.reference);
            device.cmd_set_stencil_compare_mask(commands, faces, view.stencil.compare_mask);
            for (world_from_box, color) in boxes {
                let radius = world_from_box.transform_vector3([1.0; 3].into()).length() / 2.0;
                if view.frustum.iter().all(|plane| plane.dot(world_from_box.w_axis) > -radius) {
                    let Mat4 { x_axis, y_axis, z_axis, w_axis } = view.clip_from_world * world_from_box;
                    let constants = [
                        x_axis,
                        y_axis,
                        z_axis,
                        w_axis,
                        world_from_box.transpose() * view.clip_plane,
                        color,
                        (view.clip_margins, 0.0, 0.0).into(),
                    ];
                    device.cmd_push_constants(
                        commands,
                        self.layout,
                        vk::ShaderStageFlags::VERTEX,
                        0,
                        bytemuck::cast_slice(&constants),
                    );
                    device.cmd_draw(commands, 36, 1, 0, 0);
                }
            }
        }
    }
}

impl Drop for Boxes<'_> {
    fn drop(&mut self) {
        // SAFETY: the frames that used them have been waited for.
        unsafe {
            self.vulkan.device.destroy_pipeline(self.pipeline, None);
            self.vulkan.device.destroy_pipeline_layout(self.layout, None);
        }
    }
}
