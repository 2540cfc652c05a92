//! A host for programs that have no Vulkan of their own.

mod adapter;
mod cache_file;
mod device;
mod frames;
mod instance;
mod offscreen;
#[cfg(feature = "window")]
mod surface;
#[cfg(feature = "window")]
mod swapchain;
#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;
use std::sync::Arc;

use adapter::Adapter;
pub use adapter::{DeviceFit, DeviceInfo};
use ash::vk;
use device::Device;
use frames::{Frames, Signals};
use instance::VulkanInstance;
pub use offscreen::Picture;

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{DeviceImage, WarmUp};
use crate::options::Options;
use crate::renderer::{HostDevice, Renderer};
use crate::resources::Resources;
use crate::scene::Frame;

/// A [`Renderer`] with an instance, a device and a queue of its own, which draws to pictures or to a window and keeps
/// two frames in flight.
pub struct Standalone {
    #[cfg(feature = "window")]
    window: Option<window::Window>,
    offscreen: Option<DeviceImage>,
    frames: Frames,
    renderer: Renderer,
    device: Arc<Device>,
    pipeline_cache: Option<PathBuf>,
}

impl Standalone {
    /// Makes a renderer with no window.
    pub fn headless(options: Options) -> Result<Self> {
        let instance = Arc::new(VulkanInstance::new(&[], options.validate)?);
        let adapter = adapter::choose(adapter::list(&instance, &options, &|_, _| true)?, options.gpu.as_deref())?;
        Self::new(instance, adapter, &options, false)
    }

    /// The machine's devices as they would serve these options, the default choice first.
    pub fn devices(options: &Options) -> Result<Vec<DeviceInfo>> {
        let adapters = adapter::list(&VulkanInstance::new(&[], false)?, options, &|_, _| true)?;
        Ok(adapters.into_iter().map(|adapter| adapter.info).collect())
    }

    fn new(instance: Arc<VulkanInstance>, adapter: Adapter, options: &Options, presents: bool) -> Result<Self> {
        let device = Arc::new(Device::new(instance, adapter, presents)?);
        let Device { instance, adapter, .. } = &*device;
        let saved = options.pipeline_cache.as_deref().map(cache_file::load).unwrap_or_default();
        let host = HostDevice::new(&instance.raw, adapter.raw, &device.raw, adapter.queue_family, adapter.features);
        let host = host.debug_utils(instance.has_debug_utils).keep_alive(device.clone());
        // SAFETY: the device was made with these features, robust access among them. All that is made on it keeps it
        // alive, and it is waited for before the frames are dropped, which nothing that was in flight can precede.
        let mut renderer = unsafe { Renderer::new(host.pipeline_cache(&saved), options) }?;
        renderer.standalone = true;
        Ok(Self {
            #[cfg(feature = "window")]
            window: None,
            offscreen: None,
            frames: Frames::new(&renderer.resources().context.gpu, adapter.queue_family)?,
            renderer,
            device,
            pipeline_cache: options.pipeline_cache.clone(),
        })
    }

    /// Its meshes, materials, textures, shaders and fogs.
    pub fn resources(&mut self) -> &mut Resources {
        self.renderer.resources()
    }

    /// The core, for its profiler and for what it says of the device.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// The handles, for making Vulkan objects of your own. Destroy those before this is dropped.
    pub fn vulkan(&self) -> (&ash::Instance, vk::PhysicalDevice, &ash::Device) {
        (&self.device.instance.raw, self.device.adapter.raw, &self.device.raw)
    }

    /// Submits one frame of whatever `record` records, such as several targets or passes of your own, and does not
    /// wait for it. If `record` fails, nothing is submitted.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut Renderer, vk::CommandBuffer) -> Result<T>) -> Result<T> {
        let result = self.frames.submit(&self.device, &mut self.renderer, Signals::default(), record)?;
        self.device.instance.reports.check().map(|()| result)
    }

    /// Finds the pipelines that such `frames` of this size would need from any place in their worlds, in the window or
    /// else in pictures. The result compiles them, on any thread; see [`Renderer::rehearse`].
    pub fn rehearse(&mut self, extent: Extent, frames: &[Frame<'_>]) -> Result<WarmUp> {
        self.renderer.check_on(&self.frames.gpu)?;
        #[cfg(feature = "window")]
        let presented = self.window_target(extent)?;
        #[cfg(not(feature = "window"))]
        let presented = None;
        let target = presented.map_or_else(|| self.offscreen_target(extent).map(|(target, _)| target), Ok)?;
        // SAFETY: every frame that was begun has been submitted or drained, and the target is true to a live image.
        unsafe {
            self.renderer.rehearse(|renderer, commands| {
                frames.iter().try_for_each(|frame| renderer.render(commands, frame, &target).map(drop))
            })
        }
    }

    /// Waits for every submitted frame, after which their profiles can be taken.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.frames.drain(&self.device, &mut self.renderer)?;
        self.device.instance.reports.check()
    }

    /// Drops the renderer, and reports whatever validation found on the way, such as a leak.
    pub fn close(self) -> Result<()> {
        let reports = self.device.instance.reports.clone();
        drop(self);
        reports.check()
    }
}

impl Drop for Standalone {
    fn drop(&mut self) {
        // A wait fails only on a lost device, on which everything may be destroyed.
        if self.device.wait_idle().is_ok()
            && let (Some(path), Ok(data)) = (&self.pipeline_cache, self.renderer.pipeline_cache())
            && let Err(error) = cache_file::save(path, &data)
        {
            log::info!("could not save the pipeline cache to {}: {error}", path.display());
        }
    }
}
