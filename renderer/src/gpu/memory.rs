//! Where device memory comes from: gpu-allocator, unless the host brings its own.

use std::ptr::NonNull;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

/// Who reads and writes a piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryLocation {
    /// Only the device.
    Device,
    /// The CPU writes and the device reads. It must be host-coherent and mapped.
    Upload,
    /// The device writes and the CPU reads. It must be host-coherent and mapped.
    Readback,
}

/// What Embrasure asks of a [`MemoryAllocator`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryRequest<'a> {
    /// The resource's debug name.
    pub name: &'a str,
    /// Its size, alignment and memory types.
    pub requirements: vk::MemoryRequirements,
    /// Who will use it.
    pub location: MemoryLocation,
    /// True for a buffer, false for an optimally tiled image.
    pub linear: bool,
    /// An image that is better off with an allocation of its own, made with `VkMemoryDedicatedAllocateInfo`. It is only
    /// a hint.
    pub dedicated_to: Option<vk::Image>,
}

/// A [`MemoryAllocator`]'s answer.
#[derive(Debug)]
pub struct MemoryBlock {
    /// The memory to bind.
    pub memory: vk::DeviceMemory,
    /// Where the block starts in it.
    pub offset: u64,
    /// The block's first byte, unless it is device memory.
    pub mapped: Option<NonNull<u8>>,
    /// Any number by which the allocator will know the block again.
    pub id: u64,
}

// SAFETY: the pointer is to mapped device memory, which belongs to no thread, and the block never follows it.
unsafe impl Send for MemoryBlock {}
// SAFETY: as above.
unsafe impl Sync for MemoryBlock {}

/// Lets a host serve Embrasure's memory from its own allocator.
///
/// # Safety
/// A block must meet its request, overlap no other live block, and stay valid and mapped until it is freed.
pub unsafe trait MemoryAllocator: Send {
    /// Finds memory, or returns an error such as `ERROR_OUT_OF_DEVICE_MEMORY`.
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<MemoryBlock, vk::Result>;
    /// Takes a block back. The device has finished with it.
    fn free(&mut self, block: MemoryBlock);
}

/// The memory types that suit some purposes, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MemoryTypes {
    /// Backed only if a render pass needs it.
    pub lazy: u32,
    /// Mapped and coherent, and not on the device, whose mappable heap may be as small as 256 MiB.
    pub staging: u32,
}

impl MemoryTypes {
    pub(super) fn of(types: &[vk::MemoryType]) -> Self {
        use vk::MemoryPropertyFlags as Flags;
        let bits = |wanted: Flags, unwanted: Flags| {
            let suits = |flags: Flags| flags.contains(wanted) && !flags.intersects(unwanted);
            types.iter().rev().fold(0, |bits, kind| bits << 1 | u32::from(suits(kind.property_flags)))
        };
        Self {
            lazy: bits(Flags::LAZILY_ALLOCATED, Flags::empty()),
            staging: bits(Flags::HOST_VISIBLE | Flags::HOST_COHERENT, Flags::DEVICE_LOCAL),
        }
    }
}

/// Narrows the requirements to some types if that leaves any, and says whether it did.
pub(super) fn prefer_types(requirements: &mut vk::MemoryRequirements, types: u32) -> bool {
    let both = requirements.memory_type_bits & types;
    if both != 0 {
        requirements.memory_type_bits = both;
    }
    both != 0
}

pub(crate) struct DefaultAllocator {
    allocator: Allocator,
    live: SlotMap<DefaultKey, Allocation>,
}

impl DefaultAllocator {
    pub fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
    ) -> Result<Self, vk::Result> {
        const MEBIBYTE: u64 = 1 << 20;
        // Small first blocks: a host that wants only the canvas should not pay for a scene's worth of memory.
        let allocation_sizes = AllocationSizes::new(16 * MEBIBYTE, 8 * MEBIBYTE)
            .with_max_device_memblock_size(256 * MEBIBYTE)
            .with_max_host_memblock_size(64 * MEBIBYTE);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes,
        });
        Ok(Self { allocator: allocator.map_err(to_vk)?, live: SlotMap::new() })
    }
}

fn to_vk(error: AllocationError) -> vk::Result {
    match error {
        AllocationError::OutOfMemory => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
        AllocationError::FailedToMap(_) => vk::Result::ERROR_MEMORY_MAP_FAILED,
        _ => vk::Result::ERROR_UNKNOWN,
    }
}

// SAFETY: gpu-allocator hands out disjoint blocks, and keeps its host-visible ones coherent and mapped.
unsafe impl MemoryAllocator for DefaultAllocator {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<MemoryBlock, vk::Result> {
        let description = AllocationCreateDesc {
            name: request.name,
            requirements: request.requirements,
            location: match request.location {
                MemoryLocation::Device => gpu_allocator::MemoryLocation::GpuOnly,
                MemoryLocation::Upload => gpu_allocator::MemoryLocation::CpuToGpu,
                MemoryLocation::Readback => gpu_allocator::MemoryLocation::GpuToCpu,
            },
            linear: request.linear,
            allocation_scheme: request
                .dedicated_to
                .map_or(AllocationScheme::GpuAllocatorManaged, AllocationScheme::DedicatedImage),
        };
        let allocation = self.allocator.allocate(&description).map_err(to_vk)?;
        // SAFETY: the memory is only bound, never freed or mapped, by whoever receives it.
        let memory = unsafe { allocation.memory() };
        let (offset, mapped) = (allocation.offset(), allocation.mapped_ptr().map(NonNull::cast));
        Ok(MemoryBlock { memory, offset, mapped, id: self.live.insert(allocation).data().as_ffi() })
    }

    fn free(&mut self, block: MemoryBlock) {
        if let Some(allocation) = self.live.remove(KeyData::from_ffi(block.id).into())
            && let Err(error) = self.allocator.free(allocation)
        {
            log::error!("could not free device memory: {error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use vk::MemoryPropertyFlags as Flags;

    use super::*;

    fn chosen(types: &[Flags], purpose: fn(MemoryTypes) -> u32) -> u32 {
        let types: Vec<_> = types.iter().map(|&flags| vk::MemoryType::default().property_flags(flags)).collect();
        let mut requirements = vk::MemoryRequirements::default().memory_type_bits((1 << types.len()) - 1);
        prefer_types(&mut requirements, purpose(MemoryTypes::of(&types)));
        requirements.memory_type_bits
    }

    #[test]
    fn staging_keeps_off_the_device_unless_all_memory_is_on_it() {
        let (local, mapped) = (Flags::DEVICE_LOCAL, Flags::HOST_VISIBLE | Flags::HOST_COHERENT);
        assert_eq!(chosen(&[local, mapped, local | mapped], |types| types.staging), 0b010);
        assert_eq!(chosen(&[local, local | mapped], |types| types.staging), 0b11);
        assert_eq!(chosen(&[local | mapped, local | Flags::LAZILY_ALLOCATED], |types| types.lazy), 0b10);
    }
}
