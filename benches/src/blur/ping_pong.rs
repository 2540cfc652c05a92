//! The baseline, in plain Vulkan: upload the mask as RG8, then blur it in two fragment passes.

use std::io::Cursor;

use anyhow::{Context, Result};
use embrasure::Standalone;
use embrasure::ash::{self, vk};
use embrasure_shaders::Spirv;
use embrasure_shaders::fog::SCREEN_VERT;

use crate::raw::{COLOR, Objects, Picture, transition};

static BASELINE_BLUR_FRAG: Spirv = Spirv {
    name: "baseline blur",
    bytes: include_bytes!("../../../shaders/samples/spirv/benches/baseline_blur.frag.spv"),
};

const FORMAT: vk::Format = vk::Format::R8G8_UNORM;

/// Drop it, with the device idle, before the `Standalone` that it was made from.
pub struct PingPong {
    device: ash::Device,
    side: u32,
    /// The mask goes up through this buffer, and the result comes back through it.
    staging: (vk::Buffer, *mut [u8; 2]),
    /// The mask, the first pass's result and the second's.
    pictures: [Picture; 3],
    sets: Vec<vk::DescriptorSet>,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    _objects: Objects,
}

impl PingPong {
    pub fn new(gpu: &Standalone, side: u32) -> Result<Self> {
        let (device, mut objects) = (gpu.vulkan().2.clone(), Objects::new(gpu));
        let staging = objects.mapped_buffer(2 * u64::from(side * side))?;
        let mut picture = || objects.picture(FORMAT, embrasure::Extent::new(side, side));
        let pictures = [picture()?, picture()?, picture()?];
        let (set_layout, sets) = objects.texture_sets(&[pictures[0].view, pictures[1].view])?;
        let (layout, pipeline) = pipeline(&device, &mut objects, set_layout, side)?;
        Ok(Self {
            device,
            side,
            staging: (staging.0, staging.1.cast()),
            pictures,
            sets,
            layout,
            pipeline,
            _objects: objects,
        })
    }

    /// How visible and how explored each cell is, going up or coming back.
    ///
    /// # Safety
    /// The device is idle.
    pub unsafe fn staged(&mut self) -> &mut [[u8; 2]] {
        // SAFETY: the mapping is this long and lives as long as `self`; the caller rules out the device.
        unsafe { std::slice::from_raw_parts_mut(self.staging.1, (self.side * self.side) as usize) }
    }

    /// Records the upload and both passes, and with `read_back` a copy of the result to the staging buffer.
    ///
    /// # Safety
    /// `commands` is recording, outside any render pass.
    pub unsafe fn record(&self, commands: vk::CommandBuffer, read_back: bool) {
        use vk::ImageLayout as Layout;
        let (device, extent, texel) =
            (&self.device, vk::Extent2D { width: self.side, height: self.side }, 1.0 / self.side as f32);
        let level = vk::ImageSubresourceLayers::default().aspect_mask(COLOR.aspect_mask).layer_count(1);
        let whole = [vk::BufferImageCopy::default().image_subresource(level).image_extent(extent.into())];
        // SAFETY: the caller's promise; every handle is alive, and each image is moved to the layout that its use needs.
        unsafe {
            let move_to = |index: usize, from, to| transition(device, commands, self.pictures[index].image, from, to);
            move_to(0, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
            device.cmd_copy_buffer_to_image(
                commands,
                self.staging.0,
                self.pictures[0].image,
                Layout::TRANSFER_DST_OPTIMAL,
                &whole,
            );
            move_to(0, Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            for (target, stride) in [(1, [texel, 0.0]), (2, [0.0, texel])] {
                move_to(target, Layout::UNDEFINED, Layout::COLOR_ATTACHMENT_OPTIMAL);
                let color = [vk::RenderingAttachmentInfo::default()
                    .image_view(self.pictures[target].view)
                    .image_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)
                    .load_op(vk::AttachmentLoadOp::DONT_CARE)];
                let pass =
                    vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&color);
                let push = [texel, texel, stride[0], stride[1]].map(f32::to_ne_bytes);
                device.cmd_begin_rendering(commands, &pass);
                device.cmd_bind_descriptor_sets(
                    commands,
                    vk::PipelineBindPoint::GRAPHICS,
                    self.layout,
                    0,
                    &[self.sets[target - 1]],
                    &[],
                );
                device.cmd_push_constants(
                    commands,
                    self.layout,
                    vk::ShaderStageFlags::FRAGMENT,
                    0,
                    push.as_flattened(),
                );
                device.cmd_draw(commands, 3, 1, 0, 0);
                device.cmd_end_rendering(commands);
                move_to(target, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            }
            if read_back {
                move_to(2, Layout::SHADER_READ_ONLY_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.pictures[2].image,
                    Layout::TRANSFER_SRC_OPTIMAL,
                    self.staging.0,
                    &whole,
                );
                // For its memory barrier, which takes in the host.
                move_to(2, Layout::TRANSFER_SRC_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            }
        }
    }
}

fn pipeline(
    device: &ash::Device,
    objects: &mut Objects,
    set: vk::DescriptorSetLayout,
    side: u32,
) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
    let mut stages = Vec::new();
    for (stage, spirv) in
        [(vk::ShaderStageFlags::VERTEX, &SCREEN_VERT), (vk::ShaderStageFlags::FRAGMENT, &BASELINE_BLUR_FRAG)]
    {
        let words = ash::util::read_spv(&mut Cursor::new(spirv.bytes))?;
        // SAFETY: the words are shaderc's.
        let module = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) }?;
        objects.keep(module, ash::Device::destroy_shader_module);
        stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
    }
    let (sets, push) =
        ([set], [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::FRAGMENT, offset: 0, size: 16 }]);
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
    // SAFETY: the set layout is alive.
    let layout =
        objects.keep(unsafe { device.create_pipeline_layout(&info, None) }?, ash::Device::destroy_pipeline_layout);

    let viewports = [vk::Viewport::default().width(side as f32).height(side as f32).max_depth(1.0)];
    let scissors = [vk::Extent2D { width: side, height: side }.into()];
    let blends = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut rendering);
    // SAFETY: all that `info` points to is alive, and `Standalone` enables dynamic rendering, which Vulkan 1.3 requires.
    let made = unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    let pipeline = made.map_err(|(_, result)| result).context("making the baseline's pipeline")?[0];
    Ok((layout, objects.keep(pipeline, ash::Device::destroy_pipeline)))
}
