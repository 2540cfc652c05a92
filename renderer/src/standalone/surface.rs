//! A window's surface, which can be made again if it is lost.

use std::ffi::c_char;
use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

use super::instance::VulkanInstance;
use crate::error::{Doing, Error, Result};

pub(super) trait AnyWindow: HasWindowHandle + HasDisplayHandle + Send {}

impl<W: HasWindowHandle + HasDisplayHandle + Send> AnyWindow for W {}

pub(super) struct WindowSurface {
    calls: khr::surface::Instance,
    /// Null while it is lost.
    pub raw: vk::SurfaceKHR,
    pub instance: Arc<VulkanInstance>,
    window: Box<dyn AnyWindow>,
    through_xcb: bool,
}

type Abilities = (vk::SurfaceCapabilitiesKHR, Vec<vk::SurfaceFormatKHR>, Vec<vk::PresentModeKHR>);

impl WindowSurface {
    /// Makes it on a new instance, which has the extensions that the window needs.
    pub fn new(window: Box<dyn AnyWindow>, validate: bool) -> Result<Self> {
        let is_xlib = matches!(handles(&*window, false)?.0, RawDisplayHandle::Xlib(_));
        // Chromium's SwiftShader has only the second of X11's two kinds of surface.
        let through_xcb = is_xlib && !VulkanInstance::offers(khr::xlib_surface::NAME)?;
        let extensions: &[*const c_char] = ash_window::enumerate_required_extensions(handles(&*window, through_xcb)?.0)
            .doing("finding this window system's extensions")?;
        let instance = Arc::new(VulkanInstance::new(extensions, validate)?);
        let calls = khr::surface::Instance::new(&instance.entry, &instance.raw);
        let mut surface = Self { calls, raw: vk::SurfaceKHR::null(), instance, window, through_xcb };
        surface.renew().map(|()| surface)
    }

    /// Makes it again. It must have no swapchain.
    pub fn renew(&mut self) -> Result<()> {
        // SAFETY: it has no swapchain, and a null surface is ignored.
        unsafe { self.calls.destroy_surface(std::mem::take(&mut self.raw), None) };
        let ((display, window), VulkanInstance { entry, raw, .. }) =
            (handles(&*self.window, self.through_xcb)?, &*self.instance);
        // SAFETY: the handles are valid while the window lives, and the surface keeps it.
        self.raw = unsafe { ash_window::create_surface(entry, raw, display, window, None) }
            .doing("creating the window's surface")?;
        Ok(())
    }

    pub fn is_served_by(&self, device: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the device and the family come from the same instance as the surface.
        unsafe { self.calls.get_physical_device_surface_support(device, queue_family, self.raw) == Ok(true) }
    }

    pub fn abilities(&self, device: vk::PhysicalDevice) -> Result<Abilities> {
        const WHAT: &str = "asking about the window";
        if self.raw == vk::SurfaceKHR::null() {
            return Err(vk::Result::ERROR_SURFACE_LOST_KHR).doing(WHAT);
        }
        // SAFETY: the device was chosen because it can present to this window.
        unsafe {
            Ok((
                self.calls.get_physical_device_surface_capabilities(device, self.raw).doing(WHAT)?,
                self.calls.get_physical_device_surface_formats(device, self.raw).doing(WHAT)?,
                self.calls.get_physical_device_surface_present_modes(device, self.raw).doing(WHAT)?,
            ))
        }
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        // SAFETY: `Window` drops its swapchain first.
        unsafe { self.calls.destroy_surface(self.raw, None) }
    }
}

fn unusable(why: impl std::fmt::Display) -> Error {
    Error::invalid("the window", format_args!("has no usable handle: {why}"))
}

fn handles(window: &dyn AnyWindow, through_xcb: bool) -> Result<(RawDisplayHandle, RawWindowHandle)> {
    let display = window.display_handle().map_err(unusable)?.as_raw();
    match (display, window.window_handle().map_err(unusable)?.as_raw()) {
        (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) if through_xcb => xcb_handles(display, window),
        both => Ok(both),
    }
}

/// An Xlib display is an XCB connection underneath.
fn xcb_handles(
    display: raw_window_handle::XlibDisplayHandle,
    window: raw_window_handle::XlibWindowHandle,
) -> Result<(RawDisplayHandle, RawWindowHandle)> {
    type Pointer = Option<std::ptr::NonNull<std::ffi::c_void>>;
    let id = u32::try_from(window.window).ok().and_then(std::num::NonZero::new);
    let (Some(id), Some(_)) = (id, display.display) else { return Err(unusable("it names no X11 window")) };
    // SAFETY: this is the function's signature, and the display is open. The connection is the display's, and so
    // outlives the library.
    let connection = unsafe {
        let library = libloading::Library::new("libX11-xcb.so.1").map_err(unusable)?;
        library.get::<unsafe extern "C" fn(Pointer) -> Pointer>(b"XGetXCBConnection\0").map_err(unusable)?(
            display.display,
        )
    };
    let display = raw_window_handle::XcbDisplayHandle::new(connection, display.screen);
    Ok((display.into(), raw_window_handle::XcbWindowHandle::new(id).into()))
}
