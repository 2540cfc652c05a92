//! The logical device and its one queue.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};

use super::adapter::Adapter;
use super::instance::VulkanInstance;
use crate::error::{Doing, Error, Result};
use crate::gpu::device_list;

pub(super) struct Device {
    pub raw: ash::Device,
    pub queue: vk::Queue,
    pub adapter: Adapter,
    /// Whether a swapchain's images can be viewed both as sRGB and as UNORM.
    #[cfg(feature = "window")]
    pub mutable_swapchain: bool,
    pub instance: Arc<VulkanInstance>,
}

impl Device {
    pub fn new(instance: Arc<VulkanInstance>, adapter: Adapter, presents: bool) -> Result<Self> {
        // SAFETY: the adapter came from this instance.
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw) }
            .doing("listing device extensions")?;
        let has = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let mutable_swapchain = presents && has(khr::swapchain_mutable_format::NAME);
        let extensions = [
            (presents, khr::swapchain::NAME),
            (mutable_swapchain, khr::swapchain_mutable_format::NAME),
            // Vulkan requires this one to be enabled wherever it is offered.
            (has(khr::portability_subset::NAME), khr::portability_subset::NAME),
        ];
        let extensions: Vec<_> = extensions.iter().filter(|(on, _)| *on).map(|(_, name)| name.as_ptr()).collect();
        let (mut core, mut newer) = Default::default();
        adapter.features.enable(&mut core, &mut newer);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let mut info = info.enabled_features(&core).push_next(&mut newer);
        // There even comparison samplers and swizzled views are features, so all that it has are enabled.
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if has(khr::portability_subset::NAME) {
            let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
            // SAFETY: the device offers the extension.
            unsafe { instance.raw.get_physical_device_features2(adapter.raw, &mut all) };
            check_subset(&subset)?;
            info = info.push_next(&mut subset);
        }
        // SAFETY: every feature and extension asked for is one that the device offers, and so is the queue.
        let (queue, raw) = unsafe {
            let raw = device_list::changing(|| instance.raw.create_device(adapter.raw, &info, None))
                .doing("creating the Vulkan device")?;
            (raw.get_device_queue(adapter.queue_family, 0), raw)
        };
        Ok(Self {
            raw,
            queue,
            adapter,
            #[cfg(feature = "window")]
            mutable_swapchain,
            instance,
        })
    }

    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue is used only through `&mut Standalone`, so nothing submits meanwhile.
        unsafe { self.raw.device_wait_idle() }.doing("waiting for the device")
    }
}

fn check_subset(subset: &vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'_>) -> Result<()> {
    if subset.mutable_comparison_samplers == vk::FALSE {
        return Err(Error::MissingFeature { feature: "mutableComparisonSamplers", needed_for: "Embrasure" });
    }
    if subset.image_view_format_swizzle == vk::FALSE {
        log::warn!("this device lacks imageViewFormatSwizzle, so fog_texture may show in colour");
    }
    Ok(())
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: all that was made on the device holds it, and so is gone.
        device_list::changing(|| unsafe { self.raw.destroy_device(None) })
    }
}
