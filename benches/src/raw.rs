//! The Vulkan objects that the baselines need, destroyed together.

use anyhow::{Context, Result};
use embrasure::ash::{Device, vk};
use embrasure::{Extent, Standalone};

pub const COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

pub struct Picture {
    pub image: vk::Image,
    pub view: vk::ImageView,
}

type Destroy<T> = unsafe fn(&Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub struct Objects {
    device: Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    destructors: Vec<Box<dyn FnOnce()>>,
}

impl Objects {
    pub fn new(gpu: &Standalone) -> Self {
        let (instance, adapter, device) = gpu.vulkan();
        // SAFETY: the adapter is the instance's.
        let memory = unsafe { instance.get_physical_device_memory_properties(adapter) };
        Self { device: device.clone(), memory, destructors: Vec::new() }
    }

    pub fn keep<T: Copy + 'static>(&mut self, handle: T, destroy: Destroy<T>) -> T {
        let device = self.device.clone();
        // SAFETY: the handle is this device's, which is idle when the objects are dropped.
        self.destructors.push(Box::new(move || unsafe { destroy(&device, handle, None) }));
        handle
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let fits = |(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        };
        let (index, _) = (0..).zip(self.memory.memory_types_as_slice()).find(fits).context("no memory type fits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type is one of the device's.
        Ok(self.keep(unsafe { self.device.allocate_memory(&info, None) }?, Device::free_memory))
    }

    pub fn mapped_buffer(&mut self, size: u64) -> Result<(vk::Buffer, *mut u8)> {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory is allocated to the buffer's own requirements, and is mappable.
        unsafe {
            let buffer = self.device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(buffer), flags)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapping = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            Ok((self.keep(buffer, Device::destroy_buffer), mapping.cast()))
        }
    }

    /// An image that can be drawn to, sampled and copied.
    pub fn picture(&mut self, format: vk::Format, extent: Extent) -> Result<Picture> {
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent2D::from(extent).into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: the memory is allocated to the image's own requirements, and the view matches the image.
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let memory =
                self.allocate(self.device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            self.device.bind_image_memory(image, memory, 0)?;
            let info =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
            let view = self.device.create_image_view(&info.subresource_range(COLOR), None)?;
            Ok(Picture {
                image: self.keep(image, Device::destroy_image),
                view: self.keep(view, Device::destroy_image_view),
            })
        }
    }

    /// A set for each view, which a fragment shader samples bilinearly and clamped.
    pub fn texture_sets(
        &mut self,
        views: &[vk::ImageView],
    ) -> Result<(vk::DescriptorSetLayout, Vec<vk::DescriptorSet>)> {
        let (kind, clamp) = (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, vk::SamplerAddressMode::CLAMP_TO_EDGE);
        let sampler = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1);
        let bindings = [binding.stage_flags(vk::ShaderStageFlags::FRAGMENT)];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: views.len() as u32 }];
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(views.len() as u32).pool_sizes(&sizes);
        let device = self.device.clone();
        // SAFETY: the pool has room for these sets, and the views are alive.
        unsafe {
            let sampler = device.create_sampler(&sampler.address_mode_u(clamp).address_mode_v(clamp), None)?;
            let sampler = self.keep(sampler, Device::destroy_sampler);
            let layout = device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?;
            let layouts = vec![self.keep(layout, Device::destroy_descriptor_set_layout); views.len()];
            let pool = self.keep(device.create_descriptor_pool(&pool, None)?, Device::destroy_descriptor_pool);
            let sets = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
            )?;
            for (&set, &image_view) in sets.iter().zip(views) {
                let image = [vk::DescriptorImageInfo {
                    sampler,
                    image_view,
                    image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
                }];
                device.update_descriptor_sets(
                    &[vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).image_info(&image)],
                    &[],
                );
            }
            Ok((layout, sets))
        }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}

/// Waits for all that came before, as each of the baseline's steps needs the one before it anyway.
///
/// # Safety
/// `commands` is recording outside any render pass, and the image is in `from`.
pub unsafe fn transition(
    device: &Device,
    commands: vk::CommandBuffer,
    image: vk::Image,
    from: vk::ImageLayout,
    to: vk::ImageLayout,
) {
    let (all, written) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_WRITE);
    let used = vk::AccessFlags::MEMORY_READ | written;
    let memory = vk::MemoryBarrier::default().src_access_mask(written).dst_access_mask(used);
    let barrier =
        vk::ImageMemoryBarrier::default().image(image).subresource_range(COLOR).old_layout(from).new_layout(to);
    let barrier = barrier.src_access_mask(written).dst_access_mask(used);
    let later = all | vk::PipelineStageFlags::HOST;
    // SAFETY: the caller's promise.
    unsafe {
        device.cmd_pipeline_barrier(commands, all, later, vk::DependencyFlags::empty(), &[memory], &[], &[barrier])
    };
}
