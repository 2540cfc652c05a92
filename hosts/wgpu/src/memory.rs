//! Embrasure's device memory, which also ties the device's life to all that Embrasure makes.

use std::collections::HashMap;

use embrasure::ash::vk;
use embrasure::host::{MemoryAllocator, MemoryBlock, MemoryLocation, MemoryRequest};
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation as Location};

/// Embrasure drops its allocator last. Safe code can keep a `Loader`, or even the `Resources`, for longer than the
/// renderer, so this is what holds the device.
pub(crate) struct DeviceHolder {
    allocator: Allocator,
    live: HashMap<u64, Allocation>,
    issued: u64,
    _device: wgpu::Device,
}

impl DeviceHolder {
    pub fn new(device: &wgpu::Device, raw: &wgpu::hal::vulkan::Device) -> Result<Self, AllocationError> {
        const MEBIBYTE: u64 = 1 << 20;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: raw.shared_instance().raw_instance().clone(),
            device: raw.raw_device().clone(),
            physical_device: raw.raw_physical_device(),
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(16 * MEBIBYTE, 8 * MEBIBYTE)
                .with_max_device_memblock_size(256 * MEBIBYTE)
                .with_max_host_memblock_size(64 * MEBIBYTE),
        })?;
        Ok(Self { allocator, live: HashMap::new(), issued: 0, _device: device.clone() })
    }
}

// SAFETY: gpu-allocator hands out disjoint blocks, and keeps its host-visible ones coherent and mapped.
unsafe impl MemoryAllocator for DeviceHolder {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<MemoryBlock, vk::Result> {
        let &MemoryRequest { name, requirements, linear, dedicated_to, .. } = request;
        let location = match request.location {
            MemoryLocation::Device => Location::GpuOnly,
            MemoryLocation::Readback => Location::GpuToCpu,
            _ => Location::CpuToGpu,
        };
        let allocation_scheme =
            dedicated_to.map_or(AllocationScheme::GpuAllocatorManaged, AllocationScheme::DedicatedImage);
        let wanted = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = self.allocator.allocate(&wanted).map_err(|error| match error {
            AllocationError::OutOfMemory => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
            _ => vk::Result::ERROR_UNKNOWN,
        })?;
        // SAFETY: Embrasure only binds the memory.
        let (memory, offset) = (unsafe { allocation.memory() }, allocation.offset());
        let mapped = allocation.mapped_ptr().map(|first| first.cast());
        self.issued += 1;
        self.live.insert(self.issued, allocation);
        Ok(MemoryBlock { memory, offset, mapped, id: self.issued })
    }

    fn free(&mut self, block: MemoryBlock) {
        // It refuses only what is not its own.
        _ = self.live.remove(&block.id).map(|allocation| self.allocator.free(allocation));
    }
}
