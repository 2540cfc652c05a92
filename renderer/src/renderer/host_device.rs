//! The device that a host hands over.

use ash::vk;

use crate::error::{Doing, Result};
use crate::gpu::{
    Context, DefaultAllocator, DepthFormat, DeviceFeatures, DeviceOwner, Facts, Gpu, MemoryAllocator, device_list,
};

/// A host's Vulkan 1.3 instance and device. There is no queue in it, because Embrasure never needs one.
pub struct HostDevice<'a> {
    instance: &'a ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: &'a ash::Device,
    queue_family: u32,
    enabled: DeviceFeatures,
    debug_utils: bool,
    allocator: Option<Box<dyn MemoryAllocator>>,
    pipeline_cache: &'a [u8],
    owner: Option<DeviceOwner>,
}

impl<'a> HostDevice<'a> {
    /// `queue_family` is the one that will run the commands, with graphics and compute. `enabled` is what the device
    /// was created with; ask [`DeviceFeatures::wanted`] beforehand. No extension is needed.
    pub fn new(
        instance: &'a ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &'a ash::Device,
        queue_family: u32,
        enabled: DeviceFeatures,
    ) -> Self {
        Self {
            instance,
            physical_device,
            device,
            queue_family,
            enabled,
            debug_utils: false,
            allocator: None,
            pipeline_cache: &[],
            owner: None,
        }
    }

    /// Says that the instance has `VK_EXT_debug_utils` enabled, so that objects and scopes get names.
    #[must_use]
    pub fn debug_utils(self, debug_utils: bool) -> Self {
        Self { debug_utils, ..self }
    }

    /// Serves Embrasure's memory from the host's allocator, not from a gpu-allocator of its own.
    #[must_use]
    pub fn allocator(self, allocator: impl MemoryAllocator + 'static) -> Self {
        Self { allocator: Some(Box::new(allocator)), ..self }
    }

    /// Starts from what [`Renderer::pipeline_cache`](super::Renderer::pipeline_cache) returned in an earlier run.
    #[must_use]
    pub fn pipeline_cache(self, pipeline_cache: &'a [u8]) -> Self {
        Self { pipeline_cache, ..self }
    }

    /// Holds whatever owns the device until the last thing that Embrasure has made on it is gone. A safe wrapper needs
    /// this, since a program can keep a `Loader`, or the `Resources`, for longer than the renderer.
    #[must_use]
    pub fn keep_alive(self, owner: impl Send + Sync + 'static) -> Self {
        Self { owner: Some(std::sync::Arc::new(owner)), ..self }
    }

    /// # Safety
    /// As for [`Renderer::new`](super::Renderer::new).
    pub(super) unsafe fn into_context(self, depth_format: Option<DepthFormat>) -> Result<Context> {
        let Self { instance, physical_device, device, .. } = self;
        // SAFETY: the caller vouches for the handles.
        let facts = unsafe { Facts::gather(instance, physical_device, self.queue_family, self.enabled, depth_format) }?;
        let allocator = match self.allocator {
            Some(allocator) => allocator,
            None => Box::new(DefaultAllocator::new(instance, physical_device, device).doing("the memory allocator")?),
        };
        let debug =
            self.debug_utils.then(|| device_list::searching(|| ash::ext::debug_utils::Device::new(instance, device)));
        // SAFETY: the caller promises that the device outlives the renderer, and is idle when that is dropped.
        Context::new(unsafe { Gpu::new(device.clone(), debug, facts, allocator, self.owner) }, self.pipeline_cache)
    }
}
