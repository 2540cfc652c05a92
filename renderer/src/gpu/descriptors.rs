//! Descriptor sets and their layouts.
//!
//! Most sets live for one frame. Writing the few that a frame uses costs less than tracking which of them a destroyed
//! texture or a resized buffer has spoilt. Materials are many, so theirs are kept on a [`Shelf`](super::Shelf).

use ash::vk;
use rustc_hash::FxHashMap;

use super::recycler::Recycler;
use super::{Gpu, Owned, Slice};
use crate::error::{Doing, Result};

pub(super) const SETS_PER_POOL: u32 = 256;
const MAX_BINDINGS: usize = 12;
/// The stages that see every binding and push constant.
pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

/// The kind of one binding. Its place in a list is its binding number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BindingKind {
    Uniform,
    DynamicUniform,
    Storage,
    Texture,
    StorageImage,
    Texels,
}

impl BindingKind {
    const ALL: [Self; 6] =
        [Self::Uniform, Self::DynamicUniform, Self::Storage, Self::Texture, Self::StorageImage, Self::Texels];

    /// The kind that a shader declares for this slot: it cannot tell that an offset is dynamic.
    #[must_use]
    pub fn in_shaders(self) -> Self {
        if self == Self::DynamicUniform { Self::Uniform } else { self }
    }

    /// What errors call it.
    pub fn in_glsl(self) -> &'static str {
        match self {
            Self::Uniform | Self::DynamicUniform => "a uniform block",
            Self::Storage => "a storage buffer",
            Self::Texture => "a sampler2D",
            Self::Texels => "a usamplerBuffer",
            Self::StorageImage => "a storage image",
        }
    }

    fn to_vk(self) -> vk::DescriptorType {
        match self {
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::DynamicUniform => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            Self::Storage => vk::DescriptorType::STORAGE_BUFFER,
            Self::Texture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
            Self::Texels => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        }
    }
}

/// What fills a [`BindingKind`] of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Uniform(Slice),
    DynamicUniform(Slice),
    Storage(Slice),
    Texture(vk::ImageView, vk::Sampler, vk::ImageLayout),
    /// In the `GENERAL` layout.
    StorageImage(vk::ImageView),
    Texels(vk::BufferView),
}

impl Binding {
    /// A texture in the layout where uploads leave it.
    pub fn texture(view: vk::ImageView, sampler: vk::Sampler) -> Self {
        Self::Texture(view, sampler, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)
    }

    fn describe(self) -> (BindingKind, vk::DescriptorBufferInfo, vk::DescriptorImageInfo) {
        let buffer = |slot, Slice { buffer, offset, size }| {
            (slot, vk::DescriptorBufferInfo { buffer, offset, range: size }, Default::default())
        };
        let image = |slot, image_view, sampler, image_layout| {
            (slot, Default::default(), vk::DescriptorImageInfo { sampler, image_view, image_layout })
        };
        match self {
            Self::Uniform(slice) => buffer(BindingKind::Uniform, slice),
            Self::DynamicUniform(slice) => buffer(BindingKind::DynamicUniform, slice),
            Self::Storage(slice) => buffer(BindingKind::Storage, slice),
            Self::Texture(view, sampler, layout) => image(BindingKind::Texture, view, sampler, layout),
            Self::StorageImage(view) => {
                image(BindingKind::StorageImage, view, vk::Sampler::null(), vk::ImageLayout::GENERAL)
            }
            Self::Texels(_) => (BindingKind::Texels, Default::default(), Default::default()),
        }
    }
}

/// The sets and push constants that a pipeline's shaders see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interface {
    pub sets: &'static [&'static [BindingKind]],
    pub push_bytes: u32,
}

#[derive(Default)]
pub(super) struct Descriptors {
    set_layouts: FxHashMap<Vec<BindingKind>, Owned<vk::DescriptorSetLayout>>,
    pipeline_layouts: FxHashMap<Interface, Owned<vk::PipelineLayout>>,
    pools: Recycler<Owned<vk::DescriptorPool>>,
    sets_left: u32,
}

impl Descriptors {
    pub fn begin_frame(&mut self, gpu: &Gpu, current: u64, completed: Option<u64>) {
        self.sets_left = 0;
        self.pools.begin_frame(current, completed, |pool| {
            // SAFETY: the one frame that used the pool's sets is complete.
            unsafe { gpu.device.reset_descriptor_pool(pool.raw(), Default::default()) }.is_ok()
        });
    }

    fn set_layout(&mut self, gpu: &Gpu, slots: &[BindingKind]) -> Result<vk::DescriptorSetLayout> {
        if let Some(layout) = self.set_layouts.get(slots) {
            return Ok(layout.raw());
        }
        let binding = |(index, slot): (u32, &BindingKind)| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(index).descriptor_type(slot.to_vk());
            binding.descriptor_count(1).stage_flags(STAGES)
        };
        let bindings: Vec<_> = (0..).zip(slots).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the binding numbers are distinct.
        let layout = gpu.own("set layout", unsafe { gpu.device.create_descriptor_set_layout(&info, None) })?;
        Ok(self.set_layouts.entry(slots.to_vec()).or_insert(layout).raw())
    }

    pub fn pipeline_layout(&mut self, gpu: &Gpu, name: &str, interface: Interface) -> Result<vk::PipelineLayout> {
        if let Some(layout) = self.pipeline_layouts.get(&interface) {
            return Ok(layout.raw());
        }
        let sets = interface.sets.iter().map(|slots| self.set_layout(gpu, slots)).collect::<Result<Vec<_>>>()?;
        let push = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: interface.push_bytes }];
        let push = &push[..usize::from(interface.push_bytes > 0)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(push);
        // SAFETY: the set layouts live as long as this cache.
        let layout = gpu.own(name, unsafe { gpu.device.create_pipeline_layout(&info, None) })?;
        Ok(self.pipeline_layouts.entry(interface).or_insert(layout).raw())
    }

    /// A pool with room for one more set. Pools are sized for the largest sets, so counting sets is enough.
    fn pool(&mut self, gpu: &Gpu) -> Result<vk::DescriptorPool> {
        if self.sets_left == 0 {
            let pool = self.pools.take_spare(|_| true).map_or_else(|| new_pool(gpu), Ok)?;
            self.pools.active.push(pool);
            self.sets_left = SETS_PER_POOL;
        }
        self.sets_left -= 1;
        Ok(self.pools.active[self.pools.active.len() - 1].raw())
    }

    /// `name` is for errors alone. A debug name on a set outlives the pool's reset, and so would leak in every frame
    /// (seen with Mesa 22.3).
    pub fn set(&mut self, gpu: &Gpu, name: &str, bindings: &[Binding]) -> Result<vk::DescriptorSet> {
        let pool = self.pool(gpu)?;
        self.set_in(gpu, pool, name, bindings)
    }

    /// As [`Self::set`], from a pool that has room.
    pub fn set_in(
        &mut self,
        gpu: &Gpu,
        pool: vk::DescriptorPool,
        name: &str,
        bindings: &[Binding],
    ) -> Result<vk::DescriptorSet> {
        assert!(bindings.len() <= MAX_BINDINGS, "pools are sized for {MAX_BINDINGS} bindings a set");
        let described: Vec<_> = bindings.iter().map(|binding| binding.describe()).collect();
        let layouts = [self.set_layout(gpu, &described.iter().map(|(slot, ..)| *slot).collect::<Vec<_>>())?];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        // SAFETY: the pool has room.
        let set = unsafe { gpu.device.allocate_descriptor_sets(&info) }.doing(name)?[0];
        let writes: Vec<_> = (0..)
            .zip(&described)
            .map(|(index, (slot, buffer, image))| {
                let write =
                    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(index).descriptor_type(slot.to_vk());
                match &bindings[index as usize] {
                    Binding::Texels(view) => write.texel_buffer_view(std::slice::from_ref(view)),
                    Binding::Texture(..) | Binding::StorageImage(_) => write.image_info(std::slice::from_ref(image)),
                    _ => write.buffer_info(std::slice::from_ref(buffer)),
                }
            })
            .collect();
        // SAFETY: the set is new, its layout was derived from these bindings, and they outlive the frame.
        unsafe { gpu.device.update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }
}

pub(super) fn new_pool(gpu: &Gpu) -> Result<Owned<vk::DescriptorPool>> {
    let descriptor_count = SETS_PER_POOL * MAX_BINDINGS as u32;
    let sizes = BindingKind::ALL.map(|slot| vk::DescriptorPoolSize { ty: slot.to_vk(), descriptor_count });
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
    // SAFETY: every count is above zero.
    gpu.own("descriptors", unsafe { gpu.device.create_descriptor_pool(&info, None) })
}
