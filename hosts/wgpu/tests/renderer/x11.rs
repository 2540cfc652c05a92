//! A bare window, which spares the tests the build of a window library.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{NonNull, null, null_mut};

use embrasure::Extent;
use embrasure_hosts_scene::Result;
use wgpu::rwh::{XcbDisplayHandle, XcbWindowHandle};

type Opaque = *mut c_void;
type CreateWindow = unsafe extern "C" fn(Opaque, u8, u32, u32, i16, i16, u16, u16, u16, u16, u32, u32, Opaque) -> u32;

/// `xcb_screen_iterator_t`. A screen starts with its root window.
#[repr(C)]
struct Screens(*const u32, c_int, c_int);

/// The window lasts as long as the process.
pub fn open_window(instance: &wgpu::Instance, size: Extent) -> Result<wgpu::Surface<'static>> {
    // SAFETY: these are XCB's signatures, and neither the library nor the connection is ever closed.
    unsafe {
        let xcb = Box::leak(Box::new(libloading::Library::new("libxcb.so.1")?));
        let connect = xcb.get::<unsafe extern "C" fn(*const c_char, Opaque) -> Opaque>(b"xcb_connect")?;
        let has_error = xcb.get::<unsafe extern "C" fn(Opaque) -> c_int>(b"xcb_connection_has_error")?;
        let setup = xcb.get::<unsafe extern "C" fn(Opaque) -> Opaque>(b"xcb_get_setup")?;
        let screens = xcb.get::<unsafe extern "C" fn(Opaque) -> Screens>(b"xcb_setup_roots_iterator")?;
        let new_id = xcb.get::<unsafe extern "C" fn(Opaque) -> u32>(b"xcb_generate_id")?;
        let create = xcb.get::<CreateWindow>(b"xcb_create_window")?;

        let connection = connect(null(), null_mut());
        if has_error(connection) != 0 {
            return Err("there is no display; run this under xvfb-run".into());
        }
        let (window, root) = (new_id(connection), *screens(setup(connection)).0);
        create(connection, 0, window, root, 0, 0, size.width as u16, size.height as u16, 0, 0, 0, 0, null_mut());
        Ok(instance.create_surface_unsafe(wgpu::SurfaceTargetUnsafe::RawHandle {
            raw_display_handle: Some(XcbDisplayHandle::new(NonNull::new(connection), 0).into()),
            raw_window_handle: XcbWindowHandle::new(window.try_into()?).into(),
        })?)
    }
}
