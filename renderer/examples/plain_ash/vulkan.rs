//! What any Vulkan program already has: a device, images and a way to submit. Only `DeviceFeatures` is Embrasure's.

use std::sync::Mutex;

use embrasure::ash::ext::debug_utils;
use embrasure::ash::prelude::VkResult;
use embrasure::ash::{self, vk};
use embrasure::host::{DeviceFeatures, HostDevice};

/// What the validation layer has reported.
type Reports = Mutex<Vec<String>>;

pub struct Vulkan {
    entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub queue: vk::Queue,
    pub pool: vk::CommandPool,
    pub enabled: DeviceFeatures,
    pub depth_format: vk::Format,
    messenger: vk::DebugUtilsMessengerEXT,
    reports: Box<Reports>,
}

unsafe extern "system" fn report(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    reports: *mut std::ffi::c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and back the pointer that `Vulkan::new` gave it.
    let (message, reports) = unsafe { ((*data).message_as_c_str().unwrap_or_default(), &*reports.cast::<Reports>()) };
    reports.lock().unwrap().push(message.to_string_lossy().into());
    vk::FALSE
}

impl Vulkan {
    /// A validating device, with the features that Embrasure wants and `choose` leaves on.
    pub fn new(choose: impl FnOnce(&mut DeviceFeatures)) -> VkResult<Self> {
        let reports = Box::<Reports>::default();
        // SAFETY: plain Vulkan set-up; each call is given handles that the calls before it made.
        unsafe {
            let entry = ash::Entry::load().map_err(|_| vk::Result::ERROR_INCOMPATIBLE_DRIVER)?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let (layers, extensions) = (
                [c"VK_LAYER_KHRONOS_validation".as_ptr()],
                [debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()],
            );
            let mut checks = vk::ValidationFeaturesEXT::default()
                .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
            let info = vk::InstanceCreateInfo::default().application_info(&application).push_next(&mut checks);
            let instance =
                entry.create_instance(&info.enabled_layer_names(&layers).enabled_extension_names(&extensions), None)?;
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(report))
                .user_data(std::ptr::from_ref(&*reports).cast_mut().cast());
            let messenger = debug_utils::Instance::new(&entry, &instance).create_debug_utils_messenger(&info, None)?;
            let physical =
                *instance.enumerate_physical_devices()?.first().ok_or(vk::Result::ERROR_INCOMPATIBLE_DRIVER)?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS)).unwrap_or(0)
                    as u32;

            // Ask Embrasure what is worth enabling, and add it to whatever else the engine enables.
            let mut enabled = DeviceFeatures::wanted(&instance, physical);
            choose(&mut enabled);
            let (mut core, mut vulkan_13) = Default::default();
            enabled.enable(&mut core, &mut vulkan_13);

            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&core)
                .push_next(&mut vulkan_13);
            let device = instance.create_device(physical, &info, None)?;
            let info = vk::CommandPoolCreateInfo::default()
                .queue_family_index(family)
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let (queue, pool) = (device.get_device_queue(family, 0), device.create_command_pool(&info, None)?);
            let d24 = instance
                .get_physical_device_format_properties(physical, vk::Format::D24_UNORM_S8_UINT)
                .optimal_tiling_features;
            let depth_format =
                if d24.is_empty() { vk::Format::D32_SFLOAT_S8_UINT } else { vk::Format::D24_UNORM_S8_UINT };
            Ok(Self {
                entry,
                instance,
                physical,
                device,
                family,
                queue,
                pool,
                enabled,
                depth_format,
                messenger,
                reports,
            })
        }
    }

    /// All that Embrasure is told. The queue is not among it.
    pub fn for_embrasure(&self) -> HostDevice<'_> {
        HostDevice::new(&self.instance, self.physical, &self.device, self.family, self.enabled).debug_utils(true)
    }

    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> VkResult<vk::DeviceMemory> {
        // SAFETY: the type is one that the requirements allow.
        unsafe {
            let types = self.instance.get_physical_device_memory_properties(self.physical).memory_types;
            let kind = (0..32).find(|&kind| {
                needs.memory_type_bits >> kind & 1 == 1 && types[kind as usize].property_flags.contains(flags)
            });
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            self.device
                .allocate_memory(&info.memory_type_index(kind.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?), None)
        }
    }

    /// Records with `record`, submits and waits.
    pub fn run<T>(&self, record: impl FnOnce(vk::CommandBuffer) -> T) -> VkResult<T> {
        // SAFETY: the buffer is begun before it is recorded, and freed only after the wait.
        unsafe {
            let commands = self.device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1),
            )?;
            self.device.begin_command_buffer(commands[0], &Default::default())?;
            let result = record(commands[0]);
            self.device.end_command_buffer(commands[0])?;
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            self.device.queue_wait_idle(self.queue)?;
            self.device.free_command_buffers(self.pool, &commands);
            Ok(result)
        }
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: the device is idle. The layer reports whatever is still left on it.
        unsafe {
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            debug_utils::Instance::new(&self.entry, &self.instance).destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        let reports = self.reports.lock().unwrap();
        assert!(
            reports.is_empty() || std::thread::panicking(),
            "validation failed: {:#?}",
            &reports[..reports.len().min(3)]
        );
    }
}
