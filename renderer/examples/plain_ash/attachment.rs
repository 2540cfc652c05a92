//! The engine's own images, and dynamic rendering to them.

use std::cell::Cell;

use embrasure::Extent;
use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk;

use super::vulkan::Vulkan;

pub struct Attachment<'a> {
    vulkan: &'a Vulkan,
    memory: vk::DeviceMemory,
    aspects: vk::ImageAspectFlags,
    layers: u32,
    pub image: vk::Image,
    pub view: vk::ImageView,
    /// Of a depth-stencil image, the depth alone and the stencil alone, for shaders.
    pub aspect_views: Vec<vk::ImageView>,
    pub format: vk::Format,
    pub extent: Extent,
    pub layout: Cell<vk::ImageLayout>,
}

impl<'a> Attachment<'a> {
    pub fn new(vulkan: &'a Vulkan, extent: Extent, format: vk::Format) -> VkResult<Self> {
        Self::layered(vulkan, extent, format, 1)
    }

    /// Its views are of the first layer.
    pub fn layered(vulkan: &'a Vulkan, extent: Extent, format: vk::Format, layers: u32) -> VkResult<Self> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (usage, aspects) = match format == vulkan.depth_format {
            true => (Usage::DEPTH_STENCIL_ATTACHMENT, Aspect::DEPTH | Aspect::STENCIL),
            false => (Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, Aspect::COLOR),
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent2D::from(extent).into());
        let info =
            info.mip_levels(1).array_layers(layers).samples(vk::SampleCountFlags::TYPE_1).usage(usage | Usage::SAMPLED);
        // SAFETY: the memory fits the image, and the views its format.
        unsafe {
            let image = vulkan.device.create_image(&info.flags(vk::ImageCreateFlags::MUTABLE_FORMAT), None)?;
            let memory = vulkan
                .allocate(vulkan.device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            vulkan.device.bind_image_memory(image, memory, 0)?;
            let info =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
            let view = |aspects| vulkan.device.create_image_view(&info.subresource_range(first_layer(aspects)), None);
            let apart = [Aspect::DEPTH, Aspect::STENCIL].into_iter().filter(|&aspect| aspects.contains(aspect));
            Ok(Self {
                vulkan,
                memory,
                aspects,
                layers,
                image,
                view: view(aspects)?,
                aspect_views: apart.map(view).collect::<VkResult<_>>()?,
                format,
                extent,
                layout: Cell::default(),
            })
        }
    }

    pub fn area(&self) -> vk::Rect2D {
        vk::Extent2D::from(self.extent).into()
    }

    /// A barrier that waits for everything, which is simple and slow.
    pub fn transition(&self, commands: vk::CommandBuffer, layout: vk::ImageLayout) {
        let (stages, access) =
            (vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE);
        let barrier = vk::ImageMemoryBarrier2::default()
            .image(self.image)
            .subresource_range(first_layer(self.aspects).layer_count(self.layers));
        let barrier =
            barrier.src_stage_mask(stages).src_access_mask(access).dst_stage_mask(stages).dst_access_mask(access);
        let barrier = [barrier.old_layout(self.layout.replace(layout)).new_layout(layout)];
        // SAFETY: the buffer is recording, outside any pass.
        unsafe {
            self.vulkan
                .device
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barrier))
        };
    }

    /// The bytes of a colour image.
    pub fn read(&self) -> VkResult<Vec<u8>> {
        let (device, pixel) = (&self.vulkan.device, if self.format == vk::Format::R16G16B16A16_SFLOAT { 8 } else { 4 });
        let size = u64::from(self.extent.width * self.extent.height * self.layers * pixel);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspects).layer_count(self.layers);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.area().extent.into());
        // SAFETY: the buffer is as large as the image, and is read only after the copy has been waited for.
        unsafe {
            let buffer = device.create_buffer(
                &vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::TRANSFER_DST),
                None,
            )?;
            let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.vulkan.allocate(device.get_buffer_memory_requirements(buffer), visible)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            self.vulkan.run(|commands| {
                self.transition(commands, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
                device.cmd_copy_image_to_buffer(commands, self.image, self.layout.get(), buffer, &[region]);
            })?;
            let bytes = std::slice::from_raw_parts(
                device.map_memory(memory, 0, size, Default::default())?.cast(),
                size as usize,
            )
            .to_vec();
            device.destroy_buffer(buffer, None);
            device.free_memory(memory, None);
            Ok(bytes)
        }
    }
}

impl Drop for Attachment<'_> {
    fn drop(&mut self) {
        // SAFETY: whoever drops an attachment has waited for the frames that used it.
        unsafe {
            self.aspect_views
                .iter()
                .chain([&self.view])
                .for_each(|&view| self.vulkan.device.destroy_image_view(view, None));
            self.vulkan.device.destroy_image(self.image, None);
            self.vulkan.device.free_memory(self.memory, None);
        }
    }
}

fn first_layer(aspects: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1).layer_count(1)
}

/// What a pass begins with.
#[derive(Clone, Copy)]
pub struct Clear {
    pub color: [f32; 4],
    pub depth: f32,
    pub stencil: u32,
}

/// Runs `draw` inside dynamic rendering to these attachments, which keep their contents unless there is a `clear`.
pub fn render<T>(
    commands: vk::CommandBuffer,
    colors: &[&Attachment<'_>],
    depth: Option<&Attachment<'_>>,
    clear: Option<Clear>,
    draw: impl FnOnce() -> T,
) -> T {
    let first = colors.first().copied().or(depth).expect("a pass has an attachment");
    let Clear { color, depth: far, stencil } = clear.unwrap_or(Clear { color: [0.0; 4], depth: 0.0, stencil: 0 });
    let attach = |attachment: &Attachment<'_>, layout, value| {
        attachment.transition(commands, layout);
        let load = if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        vk::RenderingAttachmentInfo::default()
            .image_view(attachment.view)
            .image_layout(layout)
            .load_op(load)
            .clear_value(value)
    };
    let color = vk::ClearValue { color: vk::ClearColorValue { float32: color } };
    let attached: Vec<_> =
        colors.iter().map(|attachment| attach(attachment, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL, color)).collect();
    let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: far, stencil } };
    let depth = depth.map(|attachment| attach(attachment, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, far));
    let mut info = vk::RenderingInfo::default().render_area(first.area()).layer_count(1).color_attachments(&attached);
    if let Some(depth) = &depth {
        info = info.depth_attachment(depth).stencil_attachment(depth);
    }
    let device = &first.vulkan.device;
    // SAFETY: the buffer is recording, and each attachment has just been put in its layout.
    unsafe { device.cmd_begin_rendering(commands, &info) };
    let result = draw();
    // SAFETY: the rendering was begun above.
    unsafe { device.cmd_end_rendering(commands) };
    result
}
