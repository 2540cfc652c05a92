//! Stands between Embrasure and the loader, and makes the real device look like one that is not at hand.
//!
//! Each function here is called with what Vulkan's own would be, which is why its `unsafe` is sound.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::slice::from_raw_parts;

use ash::{khr, vk};

/// What to pretend, and what Embrasure did about it.
#[derive(Default)]
pub struct Disguise {
    pub limits: Option<fn(&mut vk::PhysicalDeviceLimits)>,
    pub max_buffer_size: Option<u64>,
    /// The features of a device that has only the portability subset.
    pub subset: Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>,
    pub prefers_dedicated: bool,

    pub enabled_subset: Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>,
    pub images: Vec<(vk::SampleCountFlags, vk::ImageUsageFlags)>,
    pub attachments: Vec<vk::AttachmentDescription>,
    pub dedicated_allocations: usize,
    /// The stages on the two sides of each barrier.
    pub barriers: Vec<[vk::PipelineStageFlags2; 2]>,

    pub(super) find: Option<vk::PFN_vkGetInstanceProcAddr>,
    pub(super) instance: Option<ash::Instance>,
    pub(super) device: Option<ash::Device>,
}

thread_local! {
    pub static WORN: RefCell<Option<Disguise>> = const { RefCell::new(None) };
}

pub fn worn<T>(act: impl FnOnce(&mut Disguise) -> T) -> T {
    WORN.with_borrow_mut(|worn| act(worn.as_mut().unwrap()))
}

fn instance() -> ash::Instance {
    worn(|it| it.instance.clone().unwrap())
}

pub fn device() -> ash::Device {
    worn(|it| it.device.clone().unwrap())
}

/// The loader as it is, unless this thread wears a disguise.
pub fn disguised(entry: ash::Entry) -> ash::Entry {
    if WORN.with_borrow(Option::is_none) {
        return entry;
    }
    worn(|it| it.find = Some(entry.static_fn().get_instance_proc_addr));
    // The new entry does not keep the library loaded.
    std::mem::forget(entry);
    // SAFETY: it answers as the loader does.
    unsafe { ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr }) }
}

/// Finds a function by its Vulkan name, and checks its signature.
macro_rules! stand_ins {
    ($name:expr, $($function:ident as $kind:ident),+ $(,)?) => {
        [$((stringify!($kind), $function as vk::$kind as *const ())),+]
            .into_iter()
            .find(|(kind, _)| $name.to_str() == Ok(&kind["PFN_".len()..]))
            // SAFETY: whoever asked for it casts it back.
            .map(|(_, function)| unsafe { std::mem::transmute::<*const (), unsafe extern "system" fn()>(function) })
    };
}
#[cfg(all(feature = "window", target_os = "linux"))]
pub(super) use stand_ins;

fn stand_in(name: &CStr) -> vk::PFN_vkVoidFunction {
    let found = stand_ins!(
        name,
        get_device_proc_addr as PFN_vkGetDeviceProcAddr,
        properties as PFN_vkGetPhysicalDeviceProperties,
        properties_2 as PFN_vkGetPhysicalDeviceProperties2,
        features_2 as PFN_vkGetPhysicalDeviceFeatures2,
        extensions as PFN_vkEnumerateDeviceExtensionProperties,
        create_device as PFN_vkCreateDevice,
        create_image as PFN_vkCreateImage,
        image_requirements as PFN_vkGetImageMemoryRequirements2,
        allocate as PFN_vkAllocateMemory,
        create_render_pass as PFN_vkCreateRenderPass,
        barrier as PFN_vkCmdPipelineBarrier2,
    );
    #[cfg(all(feature = "window", target_os = "linux"))]
    let found = found.or_else(|| super::window_system::stand_in(name));
    found
}

unsafe extern "system" fn get_instance_proc_addr(raw: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    let get_instance_proc_addr = worn(|it| it.find.unwrap());
    // SAFETY: see the module's documentation.
    unsafe {
        if raw != vk::Instance::null() && worn(|it| it.instance.is_none()) {
            worn(|it| it.instance = Some(ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, raw)));
        }
        stand_in(CStr::from_ptr(name)).or_else(|| get_instance_proc_addr(raw, name))
    }
}

unsafe extern "system" fn get_device_proc_addr(raw: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: see the module's documentation.
    unsafe { stand_in(CStr::from_ptr(name)).or_else(|| instance().get_device_proc_addr(raw, name)) }
}

/// The structure of a type in the chain that `head` starts.
unsafe fn chained<'a, T: vk::TaggedStructure, H>(head: *const H) -> Option<&'a mut T> {
    let mut link = head.cast::<vk::BaseOutStructure<'_>>().cast_mut();
    // SAFETY: every structure in a chain starts so.
    unsafe {
        while !link.is_null() && (*link).s_type != T::STRUCTURE_TYPE {
            link = (*link).p_next;
        }
        link.cast::<T>().as_mut()
    }
}

/// Answers one of Vulkan's calls that list things.
pub unsafe fn list<T: Copy>(items: &[T], count: *mut u32, first: *mut T) -> vk::Result {
    // SAFETY: ash asks for the count, and then gives that much room.
    unsafe {
        *count = items.len() as u32;
        if !first.is_null() {
            first.copy_from(items.as_ptr(), items.len());
        }
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn properties(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceProperties) {
    // SAFETY: see the module's documentation.
    unsafe {
        *answer = instance().get_physical_device_properties(physical);
        worn(|it| it.limits).inspect(|lower| lower(&mut (*answer).limits));
    }
}

unsafe extern "system" fn properties_2(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceProperties2<'_>) {
    // SAFETY: see the module's documentation.
    unsafe {
        instance().get_physical_device_properties2(physical, &mut *answer);
        if let Some(newer) = chained::<vk::PhysicalDeviceVulkan13Properties<'_>, _>(answer) {
            newer.max_buffer_size = worn(|it| it.max_buffer_size).unwrap_or(newer.max_buffer_size);
        }
    }
}

type Subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>;

unsafe extern "system" fn features_2(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceFeatures2<'_>) {
    // SAFETY: see the module's documentation.
    unsafe {
        match chained::<Subset, _>(answer) {
            Some(subset) => *subset = Subset { p_next: subset.p_next, ..worn(|it| it.subset.unwrap()) },
            None => instance().get_physical_device_features2(physical, &mut *answer),
        }
    }
}

unsafe extern "system" fn extensions(
    physical: vk::PhysicalDevice,
    _layer: *const c_char,
    count: *mut u32,
    first: *mut vk::ExtensionProperties,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe {
        let mut all = instance().enumerate_device_extension_properties(physical).unwrap();
        let subset = vk::ExtensionProperties::default().extension_name(khr::portability_subset::NAME).unwrap();
        all.extend(worn(|it| it.subset).map(|_| subset));
        list(&all, count, first)
    }
}

unsafe extern "system" fn create_device(
    physical: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo<'_>,
    _: *const vk::AllocationCallbacks<'_>,
    made: *mut vk::Device,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe {
        let (mut info, asked) = (*info, (*info).enabled_extension_count as usize);
        let mut names = from_raw_parts(info.pp_enabled_extension_names, asked).to_vec();
        names.retain(|&name| CStr::from_ptr(name) != khr::portability_subset::NAME);
        if let Some(subset) = chained::<Subset, _>(&info).filter(|_| names.len() < asked) {
            worn(|it| it.enabled_subset = Some(*subset));
            // It was pushed last, so it is the first.
            info.p_next = subset.p_next;
        }
        let device = instance().create_device(physical, &info.enabled_extension_names(&names), None).unwrap();
        *made = device.handle();
        worn(|it| it.device = Some(device));
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn create_image(
    raw: vk::Device,
    info: *const vk::ImageCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    made: *mut vk::Image,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe {
        worn(|it| it.images.push(((*info).samples, (*info).usage)));
        (device().fp_v1_0().create_image)(raw, info, callbacks, made)
    }
}

unsafe extern "system" fn image_requirements(
    _: vk::Device,
    info: *const vk::ImageMemoryRequirementsInfo2<'_>,
    answer: *mut vk::MemoryRequirements2<'_>,
) {
    // SAFETY: see the module's documentation.
    unsafe {
        device().get_image_memory_requirements2(&*info, &mut *answer);
        if let Some(dedicated) = chained::<vk::MemoryDedicatedRequirements<'_>, _>(answer) {
            dedicated.prefers_dedicated_allocation = worn(|it| it.prefers_dedicated).into();
        }
    }
}

unsafe extern "system" fn allocate(
    raw: vk::Device,
    info: *const vk::MemoryAllocateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    made: *mut vk::DeviceMemory,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe {
        let dedicated = chained::<vk::MemoryDedicatedAllocateInfo<'_>, _>(info).is_some();
        worn(|it| it.dedicated_allocations += usize::from(dedicated));
        (device().fp_v1_0().allocate_memory)(raw, info, callbacks, made)
    }
}

unsafe extern "system" fn create_render_pass(
    raw: vk::Device,
    info: *const vk::RenderPassCreateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    made: *mut vk::RenderPass,
) -> vk::Result {
    // SAFETY: see the module's documentation.
    unsafe {
        worn(|it| it.attachments.extend(from_raw_parts((*info).p_attachments, (*info).attachment_count as usize)));
        (device().fp_v1_0().create_render_pass)(raw, info, callbacks, made)
    }
}

unsafe extern "system" fn barrier(commands: vk::CommandBuffer, info: *const vk::DependencyInfo<'_>) {
    // SAFETY: see the module's documentation.
    unsafe {
        let info = &*info;
        let memory = (0..info.memory_barrier_count as usize).map(|at| *info.p_memory_barriers.add(at));
        let images = (0..info.image_memory_barrier_count as usize).map(|at| *info.p_image_memory_barriers.add(at));
        worn(|it| {
            it.barriers.extend(memory.map(|barrier| [barrier.src_stage_mask, barrier.dst_stage_mask]));
            it.barriers.extend(images.map(|barrier| [barrier.src_stage_mask, barrier.dst_stage_mask]));
        });
        device().cmd_pipeline_barrier2(commands, info);
    }
}
