//! One triangle over the screen lights every view at once. The stencil tells each pixel's view, and that view's record
//! turns its depth into a position.

use embrasure::Color;
use embrasure::ash::prelude::VkResult;
use embrasure::ash::vk::{self, DescriptorType};
use embrasure::host::View;
use embrasure_shaders::example::LIGHTING_FRAG;
use embrasure_shaders::world::COPY_VERT;

use super::pipeline::{Pipeline, Recipe};
use super::vulkan::Vulkan;

/// The layout in which it reads its images.
pub const READABLE: vk::ImageLayout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;

/// The views' records and, in an array, the colours, the normals and the depths; then the stencil.
const BINDINGS: [(DescriptorType, u32); 3] =
    [(DescriptorType::STORAGE_BUFFER, 1), (DescriptorType::SAMPLED_IMAGE, 3), (DescriptorType::SAMPLED_IMAGE, 1)];

pub struct Lighting<'a> {
    vulkan: &'a Vulkan,
    pipeline: Pipeline<'a>,
    layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
}

impl<'a> Lighting<'a> {
    pub fn new(vulkan: &'a Vulkan, format: vk::Format) -> VkResult<Self> {
        let binding = vk::DescriptorSetLayoutBinding::default().stage_flags(vk::ShaderStageFlags::FRAGMENT);
        let bindings: Vec<_> = (0..)
            .zip(BINDINGS)
            .map(|(place, (kind, count))| binding.binding(place).descriptor_type(kind).descriptor_count(count))
            .collect();
        let sizes = BINDINGS.map(|(ty, descriptor_count)| vk::DescriptorPoolSize { ty, descriptor_count });
        let (device, stages) = (&vulkan.device, &[COPY_VERT.bytes, LIGHTING_FRAG.bytes]);
        // SAFETY: the pool has room for the set, whose layout is the one that the shader declares.
        unsafe {
            let layout = device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?;
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let sets = &[layout];
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(sets),
            )?[0];
            let pipeline =
                Pipeline::new(vulkan, Recipe { stages, sets, colors: &[format], is_flat: true, blends: false })?;
            Ok(Self { vulkan, pipeline, layout, pool, set })
        }
    }

    /// `images` are the colours, the normals, the depths and the stencil, and `whole` is the camera's own view.
    ///
    /// # Safety
    /// `commands` is recording inside rendering to the format that this was made for, the images are [`READABLE`], and
    /// the last frame that it lit is complete.
    pub unsafe fn draw(
        &self,
        commands: vk::CommandBuffer,
        whole: &View,
        records: vk::DescriptorBufferInfo,
        images: [vk::ImageView; 4],
        background: Color,
    ) {
        let (records, images) =
            ([records], images.map(|view| vk::DescriptorImageInfo::default().image_view(view).image_layout(READABLE)));
        let write = |place: u32| {
            vk::WriteDescriptorSet::default()
                .dst_set(self.set)
                .dst_binding(place)
                .descriptor_type(BINDINGS[place as usize].0)
        };
        let writes =
            [write(0).buffer_info(&records), write(1).image_info(&images[..3]), write(2).image_info(&images[3..])];
        // SAFETY: the caller's promise.
        unsafe {
            self.vulkan.device.update_descriptor_sets(&writes, &[]);
            self.pipeline.bind(commands, whole, &[self.set]);
            self.pipeline.draw(commands, bytemuck::bytes_of(&background.to_linear()), 3);
        }
    }
}

impl Drop for Lighting<'_> {
    fn drop(&mut self) {
        // SAFETY: the frames that used them have been waited for.
        unsafe {
            self.vulkan.device.destroy_descriptor_pool(self.pool, None);
            self.vulkan.device.destroy_descriptor_set_layout(self.layout, None);
        }
    }
}
