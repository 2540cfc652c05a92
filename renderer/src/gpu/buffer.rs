//! Buffers.

use ash::vk;

use super::device::Memory;
use super::memory::prefer_types;
use super::{Gpu, MemoryLocation, MemoryRequest, Owned};
use crate::error::{Doing, Result, check_limit};

/// A range of a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slice {
    pub buffer: vk::Buffer,
    pub offset: u64,
    pub size: u64,
}

impl Slice {
    /// No device asks more of a uniform or storage buffer's offset.
    pub const ALIGNMENT: u64 = 256;
}

pub(crate) struct Buffer {
    raw: Owned<vk::Buffer>,
    memory: Memory,
    size: u64,
}

impl Buffer {
    pub fn new(
        gpu: &Gpu,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        check_limit("the size of a buffer in bytes", size as usize, gpu.facts.max_buffer_bytes as usize)?;
        let info = vk::BufferCreateInfo::default().size(size.max(4)).usage(usage);
        // SAFETY: the size is above zero, and the memory is allocated to the buffer's own requirements.
        unsafe {
            let raw = gpu.own(name, gpu.device.create_buffer(&info, None))?;
            let mut requirements = gpu.device.get_buffer_memory_requirements(raw.raw());
            if usage == vk::BufferUsageFlags::TRANSFER_SRC {
                prefer_types(&mut requirements, gpu.facts.memory_types.staging);
            }
            let memory =
                gpu.allocate(&MemoryRequest { name, requirements, location, linear: true, dedicated_to: None })?;
            gpu.device.bind_buffer_memory(raw.raw(), memory.block.memory, memory.block.offset).doing(name)?;
            Ok(Self { raw, memory, size })
        }
    }

    pub fn raw(&self) -> vk::Buffer {
        self.raw.raw()
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn slice(&self, offset: u64, size: u64) -> Slice {
        Slice { buffer: self.raw(), offset, size }
    }

    /// The bytes of an upload or read-back buffer.
    ///
    /// # Safety
    /// The device is not using the part that the caller touches.
    pub unsafe fn mapped(&mut self) -> &mut [u8] {
        let start = self.memory.block.mapped.expect("allocators map host-visible memory");
        // SAFETY: the block is mapped for at least `size` bytes, and `&mut self` keeps other CPU access away.
        unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), self.size as usize) }
    }
}
