//! A render pass of a host's own, with one colour attachment and no stencil.

use anyhow::{Context, Result};
use embrasure::ash::{self, vk};
use embrasure::host::PassLayout;
use embrasure::{Canvas, Frame, Standalone};

use crate::workloads::SIZE;

const BYTES: u64 = (SIZE.width * SIZE.height * 4) as u64;

pub struct HostPass {
    device: ash::Device,
    format: vk::Format,
    image: vk::Image,
    view: vk::ImageView,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    read_back: vk::Buffer,
    /// The image's, then the buffer's.
    memory: [vk::DeviceMemory; 2],
}

impl HostPass {
    /// It must be dropped before `gpu`.
    pub fn new(gpu: &Standalone, format: vk::Format) -> Result<Self> {
        let (instance, physical, device) = gpu.vulkan();
        let image_info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent2D::from(SIZE).into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        let attachments = [vk::AttachmentDescription::default()
            .format(format)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .final_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL)];
        let colors = [vk::AttachmentReference::default().layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);

        // SAFETY: each object is made from those before it, and memory follows the object's own requirements.
        unsafe {
            let types = instance.get_physical_device_memory_properties(physical).memory_types;
            let allocate = |needs: vk::MemoryRequirements, flags| -> Result<_> {
                let fits = |&index: &u32| {
                    needs.memory_type_bits >> index & 1 == 1 && types[index as usize].property_flags.contains(flags)
                };
                let index = (0..32).find(fits).context("no fitting memory type")?;
                Ok(device.allocate_memory(
                    &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index),
                    None,
                )?)
            };
            let image = device.create_image(&image_info, None)?;
            let read_back = device.create_buffer(
                &vk::BufferCreateInfo::default().size(BYTES).usage(vk::BufferUsageFlags::TRANSFER_DST),
                None,
            )?;
            let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = [
                allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::DEVICE_LOCAL)?,
                allocate(device.get_buffer_memory_requirements(read_back), mappable)?,
            ];
            device.bind_image_memory(image, memory[0], 0)?;
            device.bind_buffer_memory(read_back, memory[1], 0)?;
            let view_info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let views = [device.create_image_view(&view_info.format(format).subresource_range(range), None)?];
            let pass = device.create_render_pass(
                &vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses),
                None,
            )?;
            let framebuffer_info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
            let framebuffer =
                device.create_framebuffer(&framebuffer_info.width(SIZE.width).height(SIZE.height), None)?;
            Ok(Self { device: device.clone(), format, image, view: views[0], pass, framebuffer, read_back, memory })
        }
    }

    /// Submits the pass with the canvas drawn over black. `recorded` is called just before the submission.
    pub fn draw(&self, gpu: &mut Standalone, canvas: &Canvas, recorded: impl FnOnce()) -> Result<()> {
        let area = vk::Rect2D::from(vk::Extent2D::from(SIZE));
        let layout = PassLayout::new(&[self.format]).render_pass(self.pass, 0);
        let black = [vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] } }];
        let begin = vk::RenderPassBeginInfo::default().render_pass(self.pass).framebuffer(self.framebuffer);
        Ok(gpu.submit(|renderer, commands| {
            // SAFETY: the buffer is recording outside any pass, and the layout describes the pass begun here.
            unsafe {
                let prepared = renderer.prepare(commands, &Frame::default().ui(canvas), layout, area)?;
                self.device.cmd_begin_render_pass(
                    commands,
                    &begin.render_area(area).clear_values(&black),
                    vk::SubpassContents::INLINE,
                );
                prepared.draw_ui(commands);
                self.device.cmd_end_render_pass(commands);
            }
            recorded();
            Ok(())
        })?)
    }

    /// The RGBA bytes that the last pass left.
    pub fn read(&self, gpu: &mut Standalone) -> Result<Vec<u8>> {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let region =
            vk::BufferImageCopy::default().image_subresource(layers).image_extent(vk::Extent2D::from(SIZE).into());
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (device, stages) = (&self.device, [vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST]);
        gpu.wait_idle()?;
        gpu.submit(|_, commands| {
            // SAFETY: the pass is complete, and left the image in this layout.
            unsafe {
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.image,
                    vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                    self.read_back,
                    &[region],
                );
                device.cmd_pipeline_barrier(commands, stages[0], stages[1], Default::default(), &[to_host], &[], &[]);
            }
            Ok(())
        })?;
        gpu.wait_idle()?;
        // SAFETY: the device is idle, and the memory is coherent and this long.
        unsafe {
            let mapped = device.map_memory(self.memory[1], 0, BYTES, Default::default())?;
            let bytes = std::slice::from_raw_parts(mapped.cast(), BYTES as usize).to_vec();
            device.unmap_memory(self.memory[1]);
            Ok(bytes)
        }
    }
}

impl Drop for HostPass {
    fn drop(&mut self) {
        // SAFETY: nothing uses them once the device is idle, or lost.
        unsafe {
            _ = self.device.device_wait_idle();
            self.device.destroy_framebuffer(self.framebuffer, None);
            self.device.destroy_render_pass(self.pass, None);
            self.device.destroy_image_view(self.view, None);
            self.device.destroy_image(self.image, None);
            self.device.destroy_buffer(self.read_back, None);
            self.memory.into_iter().for_each(|memory| self.device.free_memory(memory, None));
        }
    }
}
