//! Making a wgpu device that Embrasure can use, and adopting it.

use embrasure::Options;
use embrasure::ash::{ext, khr, vk};
use embrasure::host::{DeviceFeatures, HostDevice, Renderer};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::{self as hal, CreateDeviceCallbackArgs};

use crate::error::{Error, Result};

fn unfit(why: impl ToString) -> Error {
    Error::Device(why.to_string())
}

fn can_serve(adapter: &hal::Adapter) -> bool {
    let abilities = adapter.physical_device_capabilities();
    abilities.properties().api_version >= vk::API_VERSION_1_3
        && adapter.shared_instance().instance_api_version() >= vk::API_VERSION_1_3
        && abilities.supports_extension(khr::synchronization2::NAME)
}

/// As [`wgpu::Adapter::request_device`], with the one Vulkan feature that Embrasure needs and wgpu leaves off, and with
/// [`wgpu::Features::CLIP_DISTANCES`] where there are any.
pub fn request_device(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    // SAFETY: nothing is destroyed through it.
    let raw = unsafe { adapter.as_hal::<Vulkan>() }.ok_or_else(|| Error::NotVulkan(adapter.get_info().backend))?;
    if !can_serve(&raw) {
        return Err(unfit(format_args!("{} lacks Vulkan 1.3", adapter.get_info().name)));
    }
    check_request(adapter, descriptor)?;
    let required_features = descriptor.required_features | adapter.features() & wgpu::Features::CLIP_DISTANCES;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..descriptor.clone() };
    // SAFETY: the adapter has all that is asked for, the callback only adds what it has too, and the device that is
    // wrapped is the one just opened with that descriptor.
    unsafe {
        let callback: Box<hal::CreateDeviceCallback<'_>> =
            Box::new(|mut arguments| enable_features(&mut arguments, &raw));
        let wgpu::DeviceDescriptor { required_limits, memory_hints, .. } = &descriptor;
        let opened = raw.open_with_callback(required_features, required_limits, memory_hints, Some(callback));
        adapter.create_device_from_hal(opened.map_err(unfit)?, &descriptor).map_err(unfit)
    }
}

/// wgpu checks none of this for a device that is opened by hand.
fn check_request(adapter: &wgpu::Adapter, descriptor: &wgpu::DeviceDescriptor<'_>) -> Result<()> {
    let missing = descriptor.required_features - adapter.features();
    if !missing.is_empty() {
        return Err(unfit(format_args!("the adapter lacks {missing}")));
    }
    let experimental = descriptor.required_features & wgpu::Features::all_experimental_mask();
    if !experimental.is_empty() && !descriptor.experimental_features.is_enabled() {
        return Err(unfit(format_args!("{experimental} needs experimental_features")));
    }
    let mut result = Ok(());
    descriptor.required_limits.check_limits_with_fail_fn(&adapter.limits(), true, |name, asked, allowed| {
        result = Err(unfit(format_args!("{name} is {asked}, but the adapter allows {allowed}")));
    });
    result
}

/// Adds what Embrasure needs to a device that someone else is opening, as Bevy does with `RawVulkanInitSettings`. It
/// removes nothing, and on an adapter that cannot serve it adds nothing.
pub fn enable_features(arguments: &mut CreateDeviceCallbackArgs<'_, '_, '_>, adapter: &hal::Adapter) {
    if !can_serve(adapter) || arguments.extensions.contains(&khr::synchronization2::NAME) {
        return;
    }
    // Vulkan 1.3 needs only the feature. The extension marks the device, since features cannot be read back.
    arguments.extensions.push(khr::synchronization2::NAME);
    // The chain is read after this returns, and has no owner.
    let feature = Box::leak(Box::new(vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true)));
    *arguments.create_info = arguments.create_info.push_next(feature);
}

/// What wgpu and [`enable_features`] have enabled between them.
fn enabled_features(device: &wgpu::Device, raw: &hal::Device) -> Result<DeviceFeatures> {
    let has = |extension| raw.enabled_device_extensions().contains(&extension);
    if !has(khr::synchronization2::NAME) {
        return Err(unfit("it lacks synchronization2; make it with embrasure_wgpu::request_device or enable_features"));
    }
    let (instance, physical) = (raw.shared_instance().raw_instance(), raw.raw_physical_device());
    // SAFETY: the mark above is put only on a Vulkan 1.3 device and instance.
    let mut enabled = unsafe { DeviceFeatures::wanted(instance, physical) };
    // wgpu enables the others wherever they are supported.
    enabled.dynamic_rendering = false;
    enabled.shader_clip_distance = device.features().contains(wgpu::Features::CLIP_DISTANCES);
    if has(ext::robustness2::NAME) {
        let mut robust = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut robust);
        // SAFETY: the device has that extension.
        unsafe { instance.get_physical_device_features2(physical, &mut all) };
        enabled.robust_image_access = robust.robust_image_access2 == vk::TRUE;
    }
    if !(enabled.robust_buffer_access && enabled.robust_image_access) {
        return Err(unfit("it lacks robust buffer or image access, without which custom shaders are not safe"));
    }
    Ok(enabled)
}

/// # Safety
/// The device has finished the renderer's frames before that is dropped.
pub(crate) unsafe fn adopt(device: &wgpu::Device, queue: &wgpu::Queue, options: &Options) -> Result<Renderer> {
    // SAFETY: nothing is destroyed through either.
    let (raw, raw_queue) = unsafe { (device.as_hal::<Vulkan>(), queue.as_hal::<Vulkan>()) };
    let raw = raw.ok_or_else(|| Error::NotVulkan(device.adapter_info().backend))?;
    if raw_queue.is_none_or(|queue| queue.raw_device().handle() != raw.raw_device().handle()) {
        return Err(unfit("the queue belongs to another device"));
    }
    let (shared, enabled) = (raw.shared_instance(), enabled_features(device, &raw)?);
    let host = HostDevice::new(
        shared.raw_instance(),
        raw.raw_physical_device(),
        raw.raw_device(),
        raw.queue_family_index(),
        enabled,
    )
    .keep_alive(device.clone())
    .debug_utils(shared.extensions().contains(&ext::debug_utils::NAME));
    // SAFETY: all of that was read from the device, which is kept alive. Both kinds of robust access are
    // on, and the caller does the rest.
    Ok(unsafe { Renderer::new(host, options) }?)
}
