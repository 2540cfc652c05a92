//! Adopting a host's device, and telling its frames apart.

use std::ffi::c_void;
use std::sync::Mutex;

use embrasure::host::{DeviceFeatures, HostDevice, Renderer};
use embrasure::{Msaa, Options, PortalClip, ash};

use crate::error::{EmbResult, Failure, Result, guard, invalid};
use crate::handles::{Exclusive, Handle, handle};
use crate::pointers::{Growing, or_default, put, put_all, read, slice, value};
use crate::prepared::EmbPrepared;
use crate::timings::Timings;
use crate::vulkan::*;

/// Records into your command buffers. It never submits, waits or touches a queue.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbRenderer {
    id: u64,
}
handle!(EmbRenderer, Mutex<Adopted>);

pub(crate) struct Adopted {
    pub renderer: Renderer,
    /// All that was prepared since the frame began.
    pub prepared: Vec<EmbPrepared>,
    pub timings: Timings,
}

impl Adopted {
    fn expire_prepared(&mut self) -> Result {
        self.prepared.iter().try_for_each(|prepared| prepared.get()?.check_idle())?;
        self.prepared.drain(..).try_for_each(|prepared| prepared.revoke().map(drop))
    }
}

/// Your Vulkan 1.3 device, and what is chosen once.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbRendererDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Every Vulkan function is found through this, so Embrasure links no loader.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    /// Made for Vulkan 1.3 or later.
    pub instance: VkInstance,
    /// The one that `device` was made on.
    pub physical_device: VkPhysicalDevice,
    /// It outlives the renderer.
    pub device: VkDevice,
    /// The family that will run the commands, with graphics and compute.
    pub queue_family: u32,
    /// What the device was created with. Nothing else is used.
    pub features: *const VkPhysicalDeviceFeatures,
    /// Likewise. Only `synchronization2` is required.
    pub features_13: *const VkPhysicalDeviceVulkan13Features<'static>,
    /// Whether `VK_EXT_debug_utils` is enabled, so that objects and scopes get names.
    pub debug_utils: bool,
    /// Cuts views at their exits by the projection's near plane, so that your shaders need no clip distance. That is
    /// also done where `shaderClipDistance` is not enabled.
    pub oblique_clip: bool,
    /// The samples for each pixel in `emb_render` (4).
    pub samples: u32,
    /// What `emb_save_pipeline_cache` gave in an earlier run, or null.
    pub pipeline_cache: *const c_void,
    /// Its length in bytes.
    pub pipeline_cache_size: usize,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbRendererDesc {}

pub(crate) fn msaa(samples: u32) -> Result<Msaa> {
    match samples {
        1 => Ok(Msaa::X1),
        2 => Ok(Msaa::X2),
        4 => Ok(Msaa::X4),
        8 => Ok(Msaa::X8),
        _ => Err(Failure(EmbResult::Unsupported, format!("samples is {samples}, but must be 1, 2, 4 or 8"))),
    }
}

/// Fails on a null Vulkan handle.
pub(crate) fn present<T: ash::vk::Handle + Copy>(what: &str, object: T) -> Result<T> {
    if object.as_raw() == 0 { Err(invalid(format!("{what} is null"))) } else { Ok(object) }
}

unsafe fn load(find: PFN_vkGetInstanceProcAddr, instance: VkInstance) -> Result<ash::Instance> {
    let get_instance_proc_addr = find.ok_or_else(|| invalid("get_instance_proc_addr is null"))?;
    // SAFETY: the caller's promise.
    Ok(unsafe { ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, present("the VkInstance", instance)?) })
}

/// Switches on each feature that Embrasure can use and the device has, in the structures that you will create the
/// device with. It leaves the rest of them alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_enable_features(
    get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
    physical_device: VkPhysicalDevice,
    features: *mut VkPhysicalDeviceFeatures,
    features_13: *mut VkPhysicalDeviceVulkan13Features<'static>,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let instance = load(get_instance_proc_addr, instance)?;
        let (core, newer) =
            features.as_mut().zip(features_13.as_mut()).ok_or_else(|| invalid("features or features_13 is null"))?;
        DeviceFeatures::wanted(&instance, present("the VkPhysicalDevice", physical_device)?).enable(core, newer);
        Ok(())
    })
}

/// Adopts your device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_renderer(desc: *const EmbRendererDesc, renderer: *mut EmbRenderer) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(renderer, || {
            let desc = read(desc)?;
            let instance = load(desc.get_instance_proc_addr, desc.instance)?;
            let device = ash::Device::load(instance.fp_v1_0(), present("the VkDevice", desc.device)?);
            let physical = present("the VkPhysicalDevice", desc.physical_device)?;
            let enabled =
                DeviceFeatures::from_vk(&value("features", desc.features)?, &value("features_13", desc.features_13)?);
            let host = HostDevice::new(&instance, physical, &device, desc.queue_family, enabled)
                .debug_utils(desc.debug_utils)
                .pipeline_cache(slice("pipeline_cache", desc.pipeline_cache.cast(), desc.pipeline_cache_size)?);
            let mut options = Options::default().msaa(msaa(or_default(desc.samples, 4))?);
            options.portal_clip = desc.oblique_clip.then_some(PortalClip::Oblique);
            let renderer = Renderer::new(host, &options)?;
            Ok(EmbRenderer::issue(Mutex::new(Adopted { renderer, prepared: Vec::new(), timings: Timings::default() })))
        })
    })
}

/// Destroys it with its meshes, its fogs and all that it has prepared. Let the device finish its frames first.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_renderer(renderer: EmbRenderer) -> EmbResult {
    guard(|| match renderer.with(Adopted::expire_prepared) {
        Ok(()) | Err(Failure(EmbResult::Internal, _)) => renderer.revoke_with_all_it_owns(),
        refused => refused,
    })
}

/// Starts frame `number`. Every submitted frame whose number is below `finished_below` has finished on the device, so
/// what only those were using is freed. Frames go to one queue, in the order in which they were recorded.
///
/// A frame that never reached `emb_frame_submitted` is abandoned: do not submit it. Its uploads are recorded again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_begin_frame(renderer: EmbRenderer, number: u64, finished_below: u64) -> EmbResult {
    guard(|| {
        renderer.with(|adopted| {
            adopted.expire_prepared()?;
            // SAFETY: the caller's promise.
            Ok(unsafe { adopted.renderer.begin_frame(number, finished_below.checked_sub(1)) }?)
        })
    })
}

/// Says that all that was recorded since `emb_begin_frame` has been submitted, that of failed calls too.
#[unsafe(no_mangle)]
pub extern "C" fn emb_frame_submitted(renderer: EmbRenderer) -> EmbResult {
    guard(|| renderer.with(|adopted| adopted.expire_prepared().map(|()| adopted.renderer.frame_submitted())))
}

/// Call this when you destroy a render pass that Embrasure drew in, so that one with the same handle cannot inherit
/// its pipelines.
#[unsafe(no_mangle)]
pub extern "C" fn emb_forget_render_pass(renderer: EmbRenderer, render_pass: VkRenderPass) -> EmbResult {
    guard(|| {
        renderer.with(|adopted| {
            present("the VkRenderPass", render_pass).map(|pass| adopted.renderer.forget_render_pass(pass))
        })
    })
}

/// Gives the driver's compiled pipelines, for a later run. With null `bytes` it gives only their `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_save_pipeline_cache(
    renderer: EmbRenderer,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> EmbResult {
    guard(|| {
        let cache = renderer.with(|adopted| Ok(adopted.renderer.pipeline_cache()?))?;
        // SAFETY: the caller's promise.
        unsafe { put_all(&cache, bytes.cast(), capacity, size) }
    })
}
