//! A window system with no screen, on a turned display, which can lose its surface at any call.
//!
//! Each function here is called with what Vulkan's own would be, which is why its `unsafe` is sound.

use std::cell::RefCell;
use std::ffi::CStr;
use std::num::NonZero;

use ash::vk::{self, Handle};
use raw_window_handle as handles;

use super::disguise::{device, list, stand_ins};

#[derive(Default)]
pub struct WindowSystem {
    /// The call that will lose the surface.
    pub lose_in: Option<&'static str>,
    pub surfaces_made: u64,
    /// Each swapchain's transform, and the one that it took over from. They are numbered from 1.
    pub swapchains: Vec<(vk::SurfaceTransformFlagsKHR, u64)>,
    pub presented: usize,
    lost: bool,
    /// The only image of each swapchain.
    images: Vec<(vk::Image, vk::DeviceMemory)>,
}

thread_local! {
    pub static SYSTEM: RefCell<WindowSystem> = RefCell::default();
}

pub struct AbsentWindow;

impl handles::HasDisplayHandle for AbsentWindow {
    fn display_handle(&self) -> Result<handles::DisplayHandle<'_>, handles::HandleError> {
        let connection = Some(std::ptr::NonNull::dangling());
        // SAFETY: only this module is given it.
        Ok(unsafe { handles::DisplayHandle::borrow_raw(handles::XcbDisplayHandle::new(connection, 0).into()) })
    }
}

impl handles::HasWindowHandle for AbsentWindow {
    fn window_handle(&self) -> Result<handles::WindowHandle<'_>, handles::HandleError> {
        // SAFETY: only this module is given it.
        Ok(unsafe { handles::WindowHandle::borrow_raw(handles::XcbWindowHandle::new(NonZero::<u32>::MIN).into()) })
    }
}

pub fn stand_in(name: &CStr) -> vk::PFN_vkVoidFunction {
    stand_ins!(
        name,
        create_surface as PFN_vkCreateXcbSurfaceKHR,
        destroy_surface as PFN_vkDestroySurfaceKHR,
        support as PFN_vkGetPhysicalDeviceSurfaceSupportKHR,
        capabilities as PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
        formats as PFN_vkGetPhysicalDeviceSurfaceFormatsKHR,
        modes as PFN_vkGetPhysicalDeviceSurfacePresentModesKHR,
        create_swapchain as PFN_vkCreateSwapchainKHR,
        destroy_swapchain as PFN_vkDestroySwapchainKHR,
        images as PFN_vkGetSwapchainImagesKHR,
        acquire as PFN_vkAcquireNextImageKHR,
        present as PFN_vkQueuePresentKHR,
        name_nothing as PFN_vkSetDebugUtilsObjectNameEXT,
    )
}

/// Does a call's work, unless the surface is lost. Once it is, only a new one helps.
fn unless_lost(call: &str, work: impl FnOnce(&mut WindowSystem) -> vk::Result) -> vk::Result {
    SYSTEM.with_borrow_mut(|system| {
        system.lost |= system.lose_in.take_if(|it| *it == call).is_some();
        if system.lost { vk::Result::ERROR_SURFACE_LOST_KHR } else { work(system) }
    })
}

unsafe fn answer<T>(place: *mut T, value: T) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe { place.write(value) };
    vk::Result::SUCCESS
}

type Callbacks<'a> = *const vk::AllocationCallbacks<'a>;

unsafe extern "system" fn create_surface(
    _: vk::Instance,
    _: *const vk::XcbSurfaceCreateInfoKHR<'_>,
    _: Callbacks<'_>,
    made: *mut vk::SurfaceKHR,
) -> vk::Result {
    SYSTEM.with_borrow_mut(|system| {
        (system.lost, system.surfaces_made) = (false, system.surfaces_made + 1);
        // SAFETY: see the module's documentation.
        unsafe { answer(made, vk::SurfaceKHR::from_raw(system.surfaces_made)) }
    })
}

unsafe extern "system" fn destroy_surface(_: vk::Instance, _: vk::SurfaceKHR, _: Callbacks<'_>) {
    let outlived = SYSTEM.with_borrow(|system| system.images.iter().any(|(image, _)| !image.is_null()));
    assert!(!outlived, "a swapchain has outlived its surface");
}

unsafe extern "system" fn support(_: vk::PhysicalDevice, _: u32, _: vk::SurfaceKHR, to: *mut vk::Bool32) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe { answer(to, vk::TRUE) }
}

unsafe extern "system" fn capabilities(
    _: vk::PhysicalDevice,
    _: vk::SurfaceKHR,
    to: *mut vk::SurfaceCapabilitiesKHR,
) -> vk::Result {
    use vk::SurfaceTransformFlagsKHR as Transform;
    let square = |side| vk::Extent2D { width: side, height: side };
    let offered = vk::SurfaceCapabilitiesKHR::default()
        .current_extent(square(u32::MAX))
        .max_image_extent(square(4096))
        .current_transform(Transform::ROTATE_90)
        .supported_transforms(Transform::ROTATE_90 | Transform::IDENTITY)
        .supported_composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE);
    // SAFETY: see the module's documentation.
    unless_lost("capabilities", |_| unsafe { answer(to, offered) })
}

unsafe extern "system" fn formats(
    _: vk::PhysicalDevice,
    _: vk::SurfaceKHR,
    count: *mut u32,
    first: *mut vk::SurfaceFormatKHR,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe { list(&[vk::SurfaceFormatKHR::default().format(vk::Format::B8G8R8A8_SRGB)], count, first) }
}

unsafe extern "system" fn modes(
    _: vk::PhysicalDevice,
    _: vk::SurfaceKHR,
    count: *mut u32,
    first: *mut vk::PresentModeKHR,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe { list(&[vk::PresentModeKHR::FIFO], count, first) }
}

unsafe extern "system" fn create_swapchain(
    _: vk::Device,
    info: *const vk::SwapchainCreateInfoKHR<'_>,
    _: Callbacks<'_>,
    made: *mut vk::SwapchainKHR,
) -> vk::Result {
    // SAFETY: see the module's documentation. The memory is allocated to the image's own requirements.
    unless_lost("create", |system| unsafe {
        let (info, device) = (&*info, device());
        let image = vk::ImageCreateInfo::default()
            .flags(vk::ImageCreateFlags::MUTABLE_FORMAT)
            .image_type(vk::ImageType::TYPE_2D)
            .format(info.image_format)
            .extent(info.image_extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(info.image_usage);
        let image = device.create_image(&image, None).unwrap();
        let needs = device.get_image_memory_requirements(image);
        let memory = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        let memory =
            device.allocate_memory(&memory.memory_type_index(needs.memory_type_bits.trailing_zeros()), None).unwrap();
        device.bind_image_memory(image, memory, 0).unwrap();
        system.images.push((image, memory));
        system.swapchains.push((info.pre_transform, info.old_swapchain.as_raw()));
        answer(made, vk::SwapchainKHR::from_raw(system.images.len() as u64))
    })
}

unsafe extern "system" fn destroy_swapchain(_: vk::Device, chain: vk::SwapchainKHR, _: Callbacks<'_>) {
    let (image, memory) = SYSTEM.with_borrow_mut(|it| std::mem::take(&mut it.images[chain.as_raw() as usize - 1]));
    // SAFETY: see the module's documentation.
    unsafe {
        device().destroy_image(image, None);
        device().free_memory(memory, None);
    }
}

unsafe extern "system" fn images(
    _: vk::Device,
    chain: vk::SwapchainKHR,
    count: *mut u32,
    first: *mut vk::Image,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    SYSTEM.with_borrow(|system| unsafe { list(&[system.images[chain.as_raw() as usize - 1].0], count, first) })
}

/// Signals or waits for semaphores as a real window system would, so that the validation layer can follow them.
unsafe fn submit(info: vk::SubmitInfo<'_>) {
    let device = device();
    // SAFETY: Embrasure is in a call to this module, so it is not using the queue.
    unsafe {
        device.queue_submit(device.get_device_queue(0, 0), &[info], vk::Fence::null()).unwrap();
        device.device_wait_idle().unwrap();
    }
}

unsafe extern "system" fn acquire(
    _: vk::Device,
    _: vk::SwapchainKHR,
    _: u64,
    semaphore: vk::Semaphore,
    _: vk::Fence,
    index: *mut u32,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unless_lost("acquire", |_| unsafe {
        submit(vk::SubmitInfo::default().signal_semaphores(&[semaphore]));
        answer(index, 0)
    })
}

unsafe extern "system" fn present(_: vk::Queue, info: *const vk::PresentInfoKHR<'_>) -> vk::Result {
    // SAFETY: see the module's documentation. Vulkan waits for the semaphore even if the surface is lost.
    unsafe {
        let (drawn, stages) = ([*(*info).p_wait_semaphores], [vk::PipelineStageFlags::ALL_COMMANDS]);
        submit(vk::SubmitInfo::default().wait_semaphores(&drawn).wait_dst_stage_mask(&stages));
    }
    unless_lost("present", |system| {
        system.presented += 1;
        // The display is turned, and the picture is not.
        vk::Result::SUBOPTIMAL_KHR
    })
}

/// The loader would follow a swapchain's handle, which here is only a number.
unsafe extern "system" fn name_nothing(_: vk::Device, _: *const vk::DebugUtilsObjectNameInfoEXT<'_>) -> vk::Result {
    vk::Result::SUCCESS
}
