//! The shared device, and the retirement of what was made on it.
//!
//! Dropping a resource only queues it under the current frame's number. It is destroyed once the host says that this
//! frame is complete, so nothing is freed in flight and no error path leaks.

use std::collections::VecDeque;
use std::ffi::CString;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk::{self, Handle};

use super::{Facts, MemoryAllocator, MemoryBlock, MemoryRequest, device_list};
use crate::error::{Doing, Result};

enum Garbage {
    Object(vk::ObjectType, u64),
    Memory(MemoryBlock, u64),
}

/// Running totals, by which a steady frame can be seen to create nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct MemoryUse {
    pub bytes: u64,
    pub allocations_made: u64,
}

struct Ledger {
    allocator: Box<dyn MemoryAllocator>,
    frame: u64,
    retired: VecDeque<(u64, Garbage)>,
    memory: MemoryUse,
}

pub(crate) struct Shared {
    pub device: ash::Device,
    pub debug: Option<ash::ext::debug_utils::Device>,
    pub facts: Facts,
    ledger: Mutex<Ledger>,
}

/// A cheap handle to the device. The last one to drop destroys whatever is still retired.
#[derive(Clone)]
pub(crate) struct Gpu(Arc<Shared>);

impl Deref for Gpu {
    type Target = Shared;
    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Gpu {
    /// # Safety
    /// The device outlives every clone, and is done with all that was recorded when the last one drops.
    pub unsafe fn new(
        device: ash::Device,
        debug: Option<ash::ext::debug_utils::Device>,
        facts: Facts,
        allocator: Box<dyn MemoryAllocator>,
    ) -> Self {
        let ledger = Ledger { allocator, frame: 0, retired: VecDeque::new(), memory: MemoryUse::default() };
        Self(Arc::new(Shared { device, debug, facts, ledger: Mutex::new(ledger) }))
    }

    /// Takes charge of a newly created object, and names it for debuggers.
    pub fn own<H: Handle + Copy>(&self, name: &str, created: Result<H, vk::Result>) -> Result<Owned<H>> {
        let raw = created.doing(name)?;
        self.name(raw, name);
        Ok(Owned { raw, gpu: self.clone() })
    }

    pub(super) fn allocate(&self, request: &MemoryRequest<'_>) -> Result<Memory> {
        let mut ledger = self.ledger();
        let block = ledger.allocator.allocate(request).doing(request.name)?;
        ledger.memory.bytes += request.requirements.size;
        ledger.memory.allocations_made += 1;
        Ok(Memory { block, size: request.requirements.size, gpu: self.clone() })
    }
}

impl Shared {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn name(&self, object: impl Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            // SAFETY: callers name only live objects of this device. A name that fails to stick does no harm.
            let _ = device_list::searching(|| unsafe { debug.set_debug_utils_object_name(&info) });
        }
    }

    pub fn memory_use(&self) -> MemoryUse {
        self.ledger().memory
    }

    fn retire(&self, garbage: Garbage) {
        let mut ledger = self.ledger();
        let frame = ledger.frame;
        ledger.retired.push_back((frame, garbage));
    }

    /// Destroys what was retired in frames up to `completed`.
    ///
    /// # Safety
    /// The device has finished those frames.
    pub(super) unsafe fn begin_frame(&self, current: u64, completed: Option<u64>) {
        let mut ledger = self.ledger();
        ledger.frame = current;
        while let Some((_, garbage)) = ledger.retired.pop_front_if(|(frame, _)| Some(*frame) <= completed) {
            match garbage {
                // SAFETY: its owner is gone and its last frame is complete.
                Garbage::Object(kind, raw) => unsafe { destroy(&self.device, kind, raw) },
                Garbage::Memory(block, size) => {
                    ledger.memory.bytes -= size;
                    ledger.allocator.free(block);
                }
            }
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: `Gpu::new`'s caller promised that the device is done by now.
        unsafe { self.begin_frame(u64::MAX, Some(u64::MAX)) }
    }
}

/// # Safety
/// `raw` is a live object of that kind on `device`, and nothing uses it any more.
unsafe fn destroy(device: &ash::Device, kind: vk::ObjectType, raw: u64) {
    use vk::ObjectType as Type;
    // SAFETY: the caller's promise.
    unsafe {
        match kind {
            Type::BUFFER => device.destroy_buffer(Handle::from_raw(raw), None),
            Type::BUFFER_VIEW => device.destroy_buffer_view(Handle::from_raw(raw), None),
            Type::IMAGE => device.destroy_image(Handle::from_raw(raw), None),
            Type::IMAGE_VIEW => device.destroy_image_view(Handle::from_raw(raw), None),
            Type::SAMPLER => device.destroy_sampler(Handle::from_raw(raw), None),
            Type::FRAMEBUFFER => device.destroy_framebuffer(Handle::from_raw(raw), None),
            Type::RENDER_PASS => device.destroy_render_pass(Handle::from_raw(raw), None),
            Type::SHADER_MODULE => device.destroy_shader_module(Handle::from_raw(raw), None),
            Type::PIPELINE => device.destroy_pipeline(Handle::from_raw(raw), None),
            Type::PIPELINE_CACHE => device.destroy_pipeline_cache(Handle::from_raw(raw), None),
            Type::PIPELINE_LAYOUT => device.destroy_pipeline_layout(Handle::from_raw(raw), None),
            Type::DESCRIPTOR_POOL => device.destroy_descriptor_pool(Handle::from_raw(raw), None),
            Type::DESCRIPTOR_SET_LAYOUT => device.destroy_descriptor_set_layout(Handle::from_raw(raw), None),
            Type::QUERY_POOL => device.destroy_query_pool(Handle::from_raw(raw), None),
            Type::COMMAND_POOL => device.destroy_command_pool(Handle::from_raw(raw), None),
            Type::SEMAPHORE => device.destroy_semaphore(Handle::from_raw(raw), None),
            Type::FENCE => device.destroy_fence(Handle::from_raw(raw), None),
            _ => unreachable!("nothing owns a {kind:?}"),
        }
    }
}

/// A Vulkan object that is retired when dropped.
pub(crate) struct Owned<H: Handle + Copy> {
    raw: H,
    gpu: Gpu,
}

impl<H: Handle + Copy> Owned<H> {
    pub fn raw(&self) -> H {
        self.raw
    }
}

impl<H: Handle + Copy> Drop for Owned<H> {
    fn drop(&mut self) {
        self.gpu.retire(Garbage::Object(H::TYPE, self.raw.as_raw()));
    }
}

/// Device memory that is retired when dropped.
pub(super) struct Memory {
    pub block: MemoryBlock,
    pub size: u64,
    gpu: Gpu,
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.gpu.retire(Garbage::Memory(MemoryBlock { ..self.block }, self.size));
    }
}
