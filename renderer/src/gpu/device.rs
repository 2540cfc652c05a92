//! The shared device, and the retirement of what was made on it.
//!
//! Dropping a resource only queues it under the current frame's number. It is destroyed once the host says that this
//! frame is complete, so nothing is freed in flight and no error path leaks. What is both made and dropped between
//! two frames was never in a command buffer, and is destroyed at once.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::CString;
use std::ops::Deref;
use std::panic::AssertUnwindSafe;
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

/// One of the times between the submission of a frame and the beginning of the next.
#[derive(Clone, Copy, PartialEq)]
struct Pause(u64);

struct Ledger {
    allocator: Box<dyn MemoryAllocator>,
    frame: u64,
    /// The current pause between frames; `None` while one is being recorded.
    pause: Option<Pause>,
    pauses: u64,
    retired: VecDeque<(u64, Garbage)>,
    memory: MemoryUse,
}

pub(crate) struct Shared {
    pub device: ash::Device,
    pub debug: Option<ash::ext::debug_utils::Device>,
    pub facts: Facts,
    ledger: Mutex<Ledger>,
    /// Keeps a device of Embrasure's own alive. It must drop after the ledger. Nothing reads it, so a panic cannot
    /// expose it half changed, and the public types that hold a `Gpu` stay unwind-safe.
    _owner: AssertUnwindSafe<Option<DeviceOwner>>,
}

pub(crate) type DeviceOwner = Arc<dyn Any + Send + Sync>;

/// A cheap handle to the device. The last one to drop destroys whatever is still retired.
#[derive(Clone)]
pub(crate) struct Gpu(Arc<Shared>);

impl Deref for Gpu {
    type Target = Shared;
    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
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
        owner: Option<DeviceOwner>,
    ) -> Self {
        let (retired, memory) = Default::default();
        let ledger = Ledger { allocator, frame: 0, pause: Some(Pause(0)), pauses: 0, retired, memory };
        Self(Arc::new(Shared { device, debug, facts, ledger: Mutex::new(ledger), _owner: AssertUnwindSafe(owner) }))
    }

    /// Takes charge of a newly created object, and names it for debuggers.
    pub fn own<H: Handle + Copy>(&self, name: &str, created: Result<H, vk::Result>) -> Result<Owned<H>> {
        let raw = created.or_else(|result| Err(result).doing(&format!("creating the {:?} \"{name}\"", H::TYPE)))?;
        self.name(raw, name);
        Ok(Owned { raw, made_in: self.ledger().pause, gpu: self.clone() })
    }

    pub(super) fn allocate(&self, request: &MemoryRequest<'_>) -> Result<Memory> {
        let mut ledger = self.ledger();
        let block = ledger.allocator.allocate(request).or_else(|result| {
            let [wanted, held] =
                [request.requirements.size, ledger.memory.bytes].map(|bytes| bytes as f64 / f64::from(1 << 20));
            let (kind, name) = (if request.linear { "buffer" } else { "image" }, request.name);
            Err(result).doing(&format!("the {kind} \"{name}\" of {wanted:.1} MiB, with {held:.1} MiB already in use"))
        })?;
        ledger.memory.bytes += request.requirements.size;
        ledger.memory.allocations_made += 1;
        Ok(Memory { block, size: request.requirements.size, made_in: ledger.pause, gpu: self.clone() })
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

    fn retire(&self, garbage: Garbage, made_in: Option<Pause>) {
        let mut ledger = self.ledger();
        if made_in.is_some() && made_in == ledger.pause {
            // SAFETY: its owner is gone, and no frame has been recorded since it was made.
            unsafe { ledger.destroy(&self.device, garbage) }
        } else {
            let frame = ledger.frame;
            ledger.retired.push_back((frame, garbage));
        }
    }

    pub(super) fn end_frame(&self) {
        let mut ledger = self.ledger();
        ledger.pauses += 1;
        ledger.pause = Some(Pause(ledger.pauses));
    }

    /// Destroys what was retired in frames up to `completed`.
    ///
    /// # Safety
    /// The device has finished those frames.
    pub(super) unsafe fn begin_frame(&self, current: u64, completed: Option<u64>) {
        let mut ledger = self.ledger();
        (ledger.frame, ledger.pause) = (current, None);
        while let Some((_, garbage)) = ledger.retired.pop_front_if(|(frame, _)| Some(*frame) <= completed) {
            // SAFETY: its owner is gone and its last frame is complete.
            unsafe { ledger.destroy(&self.device, garbage) }
        }
    }
}

impl Ledger {
    /// # Safety
    /// Nothing uses the garbage any more.
    unsafe fn destroy(&mut self, device: &ash::Device, garbage: Garbage) {
        match garbage {
            // SAFETY: the caller's promise.
            Garbage::Object(kind, raw) => unsafe { destroy(device, kind, raw) },
            Garbage::Memory(block, size) => {
                self.memory.bytes -= size;
                self.allocator.free(block);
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
    made_in: Option<Pause>,
    gpu: Gpu,
}

impl<H: Handle + Copy> Owned<H> {
    pub fn raw(&self) -> H {
        self.raw
    }
}

impl<H: Handle + Copy> Drop for Owned<H> {
    fn drop(&mut self) {
        self.gpu.retire(Garbage::Object(H::TYPE, self.raw.as_raw()), self.made_in);
    }
}

/// Device memory that is retired when dropped.
pub(super) struct Memory {
    pub block: MemoryBlock,
    pub size: u64,
    made_in: Option<Pause>,
    gpu: Gpu,
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.gpu.retire(Garbage::Memory(MemoryBlock { ..self.block }, self.size), self.made_in);
    }
}
