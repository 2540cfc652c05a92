//! Presenting to a window.

use std::any::Any;
use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::frames::Signals;
use super::instance::Instance;
use super::swapchain::Swapchain;
use super::{Standalone, adapter};
use crate::error::{Doing, Error, Result};
use crate::extent::Extent;
use crate::options::Options;
use crate::profile::FrameStats;
use crate::scene::Frame;

pub(super) struct Surface {
    calls: khr::surface::Instance,
    pub raw: vk::SurfaceKHR,
    /// Both must outlive the surface.
    _parents: (Arc<Instance>, Box<dyn Any + Send>),
}

type Abilities = (vk::SurfaceCapabilitiesKHR, Vec<vk::SurfaceFormatKHR>, Vec<vk::PresentModeKHR>);

impl Surface {
    pub fn abilities(&self, device: vk::PhysicalDevice) -> Result<Abilities> {
        const WHAT: &str = "asking about the window";
        // SAFETY: the device was chosen because it can present to this surface.
        unsafe {
            Ok((
                self.calls.get_physical_device_surface_capabilities(device, self.raw).doing(WHAT)?,
                self.calls.get_physical_device_surface_formats(device, self.raw).doing(WHAT)?,
                self.calls.get_physical_device_surface_present_modes(device, self.raw).doing(WHAT)?,
            ))
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: `Window` drops its swapchain first.
        unsafe { self.calls.destroy_surface(self.raw, None) }
    }
}

pub(super) struct Window {
    swapchain: Option<Swapchain>,
    surface: Surface,
    vsync: bool,
}

impl Standalone {
    /// Makes a renderer that can present to `window`, such as an `Arc<winit::window::Window>`, and keeps that alive.
    pub fn windowed(
        window: impl HasWindowHandle + HasDisplayHandle + Send + 'static,
        options: Options,
    ) -> Result<Self> {
        let window = Box::new(window);
        let unavailable = |error| Error::invalid("the window", format_args!("has no usable handle: {error}"));
        let display = window.display_handle().map_err(unavailable)?.as_raw();
        let handle = window.window_handle().map_err(unavailable)?.as_raw();
        let extensions =
            ash_window::enumerate_required_extensions(display).doing("finding this window system's extensions")?;
        let instance = Arc::new(Instance::new(extensions, options.validate)?);
        // SAFETY: the handles are valid while the window lives, and the surface keeps it.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
            .doing("creating the window's surface")?;
        let surface = Surface {
            calls: khr::surface::Instance::new(&instance.entry, &instance.raw),
            raw,
            _parents: (instance.clone(), window),
        };
        // SAFETY: the device and the family come from the same instance as the surface.
        let presents = |device, family| unsafe { surface.calls.get_physical_device_surface_support(device, family, raw) } == Ok(true);
        let adapter = adapter::choose(adapter::list(&instance, &options, &presents)?, options.gpu.as_deref())?;
        let mut standalone = Self::new(instance, adapter, &options, true)?;
        standalone.window = Some(Window { swapchain: None, surface, vsync: options.vsync });
        Ok(standalone)
    }

    /// Draws a frame to the window, whose inner size in pixels is `extent`, following it through resizes. It draws
    /// nothing and returns `None` while the window is minimised, hidden or changing size.
    pub fn present(&mut self, extent: Extent, frame: &Frame<'_>) -> Result<Option<FrameStats>> {
        let Self { window, device, renderer, frames, .. } = self;
        let window =
            window.as_mut().ok_or_else(|| Error::invalid("a headless renderer", "has no window to present to"))?;
        if extent.area() == 0 {
            return Ok(None);
        }
        if window.swapchain.as_ref().is_none_or(|chain| chain.outdated || chain.requested != extent) {
            window.swapchain = None;
            window.swapchain =
                Swapchain::new(device, &renderer.resources().context.gpu, &window.surface, extent, window.vsync)?;
        }
        let Some(chain) = &mut window.swapchain else { return Ok(None) };
        frames.wait_for_slot(device)?;
        let Some(image) = chain.acquire()? else { return Ok(None) };
        let signals = Signals { wait: &image.wait, signal: &image.signal };
        // SAFETY: the buffer is recording outside any pass, and the target describes the acquired image.
        let stats = frames.submit(device, renderer, signals, |renderer, commands| unsafe {
            renderer.render(commands, frame, &image.target)
        })?;
        chain.present()?;
        device.instance.reports.check().map(|()| Some(stats))
    }
}
