//! Presenting to a window.

use std::sync::Arc;

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::device::Device;
use super::frames::{Frames, Signals};
use super::surface::WindowSurface;
use super::swapchain::Swapchain;
use super::{Standalone, adapter};
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::options::Options;
use crate::renderer::{Renderer, Target};
use crate::scene::Frame;
use crate::timing::FrameStats;

pub(super) struct Window {
    swapchain: Option<Swapchain>,
    surface: WindowSurface,
    vsync: bool,
}

impl Standalone {
    /// Makes a renderer that can present to `window`, such as an `Arc<winit::window::Window>`, and keeps that alive.
    pub fn windowed(
        window: impl HasWindowHandle + HasDisplayHandle + Send + 'static,
        options: Options,
    ) -> Result<Self> {
        let surface = WindowSurface::new(Box::new(window), options.validate)?;
        let (instance, presents) = (surface.instance.clone(), |device, family| surface.is_served_by(device, family));
        let adapter = adapter::choose(adapter::list(&instance, &options, &presents)?, options.gpu.as_deref())?;
        let mut standalone = Self::new(instance, adapter, &options, true)?;
        standalone.window = Some(Window { swapchain: None, surface, vsync: options.vsync });
        Ok(standalone)
    }

    /// One of the window's images, to rehearse with.
    pub(super) fn window_target(&mut self, extent: Extent) -> Result<Option<Target>> {
        let Some(window) = &mut self.window else { return Ok(None) };
        Ok(window.fitted(&self.device, &self.frames, extent)?.and_then(|chain| Some(chain.images.first()?.0)))
    }

    /// Draws a frame to the window, whose inner size in pixels is `extent`, following it through resizes. It draws
    /// nothing and returns `None` while the window is minimised, hidden or changing size, or has lost its surface.
    pub fn present(&mut self, extent: Extent, frame: &Frame<'_>) -> Result<Option<FrameStats>> {
        let Self { window, device, renderer, frames, .. } = self;
        let window = window.as_mut().ok_or_else(|| {
            Error::invalid("a headless renderer", "has no window to present to; make one with Standalone::windowed")
        })?;
        let drawn = match window.present(device, (renderer, frames), extent, frame) {
            Err(Error::Vulkan { result: vk::Result::ERROR_SURFACE_LOST_KHR, .. }) => {
                window.swapchain = None;
                window.surface.renew().map(|()| None)
            }
            drawn => drawn,
        }?;
        device.instance.reports.check().map(|()| drawn)
    }
}

impl Window {
    /// None while there is nothing to draw on.
    fn fitted(&mut self, device: &Arc<Device>, frames: &Frames, extent: Extent) -> Result<Option<&mut Swapchain>> {
        if extent.area() == 0 {
            return Ok(None);
        }
        if self.swapchain.as_ref().is_none_or(|chain| chain.outdated || chain.requested != extent) {
            let old = self.swapchain.take();
            self.swapchain = Swapchain::new(device, &frames.gpu, (&self.surface, old), extent, self.vsync)?;
        }
        Ok(self.swapchain.as_mut())
    }

    fn present(
        &mut self,
        device: &Arc<Device>,
        (renderer, frames): (&mut Renderer, &mut Frames),
        extent: Extent,
        frame: &Frame<'_>,
    ) -> Result<Option<FrameStats>> {
        let Some(chain) = self.fitted(device, frames, extent)? else { return Ok(None) };
        frames.wait_for_slot(device)?;
        let Some(image) = chain.acquire()? else { return Ok(None) };
        let signals = Signals { wait: &image.wait, signal: &image.signal };
        // SAFETY: the buffer is recording outside any pass, and the target describes the acquired image.
        let stats = frames.submit(device, renderer, signals, |renderer, commands| unsafe {
            renderer.render(commands, frame, &image.target)
        })?;
        chain.present().map(|()| Some(stats))
    }
}
