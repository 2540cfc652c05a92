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
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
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
