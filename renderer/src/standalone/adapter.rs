//! Listing the machine's devices, and choosing one.

use ash::vk;

use super::instance::VulkanInstance;
use crate::error::{Doing, Error, Result};
use crate::gpu::{DepthFormat, DeviceFeatures, Facts};
use crate::options::Options;
use crate::plan::PortalClip;

/// A Vulkan device on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its name, as [`Options::gpu`] matches it.
    pub name: String,
    /// Discrete, integrated, virtual or the CPU.
    pub kind: vk::PhysicalDeviceType,
    /// The major, minor and patch version of Vulkan that it has.
    pub vulkan: [u32; 3],
    /// What would be used on it, or why it is unfit.
    pub fit: Result<DeviceFit>,
}

/// What Embrasure would use on a device.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DeviceFit {
    /// The depth-stencil format.
    pub depth_format: DepthFormat,
    /// How views would be cut.
    pub portal_clip: PortalClip,
    /// Whether GPU times can be measured.
    pub timestamps: bool,
    /// The longest side of a picture or a texture.
    pub max_side: u32,
}

pub(super) struct Adapter {
    pub info: DeviceInfo,
    pub raw: vk::PhysicalDevice,
    pub queue_family: u32,
    pub features: DeviceFeatures,
}

/// Whether a device's queue family can do what else the caller needs, such as presenting.
pub(super) type Presents<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

/// Every device, the most wanted first.
pub(super) fn list(instance: &VulkanInstance, options: &Options, presents: Presents<'_>) -> Result<Vec<Adapter>> {
    use vk::PhysicalDeviceType as Kind;
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        devices => devices.doing("listing devices")?,
    };
    if devices.is_empty() {
        return Err(Error::NoDriver("none of those installed has a device here".into()));
    }
    let mut adapters: Vec<_> = devices.into_iter().map(|raw| examine(&instance.raw, raw, options, presents)).collect();
    let speed = |kind| {
        [Kind::CPU, Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU].iter().position(|&other| other == kind)
    };
    adapters.sort_by_key(|adapter| std::cmp::Reverse((adapter.info.fit.is_ok(), speed(adapter.info.kind))));
    Ok(adapters)
}

fn examine(instance: &ash::Instance, raw: vk::PhysicalDevice, options: &Options, presents: Presents<'_>) -> Adapter {
    // SAFETY: the device came from this instance, which was made for Vulkan 1.3.
    let (properties, families, features) = unsafe {
        (
            instance.get_physical_device_properties(raw),
            instance.get_physical_device_queue_family_properties(raw),
            DeviceFeatures::wanted(instance, raw),
        )
    };
    let draws = |family: &vk::QueueFamilyProperties| {
        family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
    };
    let family =
        (0..).zip(&families).find(|&(index, family)| draws(family) && presents(raw, index)).map(|(index, _)| index);
    let fit = family
        .ok_or_else(|| Error::invalid("it", "has no queue that can draw, compute and show this picture"))
        .and_then(|family| {
            // SAFETY: as above.
            let facts = unsafe { Facts::gather(instance, raw, family, features, options.depth_format) }?;
            let portal_clip = PortalClip::choose(options.portal_clip, features.shader_clip_distance)?;
            Ok(DeviceFit {
                depth_format: facts.depth_format,
                portal_clip,
                timestamps: facts.timestamp_bits > 0,
                max_side: facts.max_side(),
            })
        });
    let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into();
    let vulkan =
        [vk::api_version_major, vk::api_version_minor, vk::api_version_patch].map(|part| part(properties.api_version));
    Adapter {
        info: DeviceInfo { name, kind: properties.device_type, vulkan, fit },
        raw,
        queue_family: family.unwrap_or(0),
        features,
    }
}

/// The first device that fits and has the `wanted` text in its name.
pub(super) fn choose(adapters: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter> {
    let all = adapters.iter().map(|adapter| adapter.info.name.as_str()).collect::<Vec<_>>().join(", ");
    let wanted = wanted.unwrap_or_default();
    let mut faults = Vec::new();
    for adapter in
        adapters.into_iter().filter(|adapter| adapter.info.name.to_lowercase().contains(&wanted.to_lowercase()))
    {
        match &adapter.info.fit {
            Ok(_) => return Ok(adapter),
            Err(why) => faults.push(format!("{} is unfit: {why}", adapter.info.name)),
        }
    }
    Err(Error::NoDevice(if faults.is_empty() {
        format!("none is called \"{wanted}\"; there is {all}")
    } else {
        faults.join("; ")
    }))
}
