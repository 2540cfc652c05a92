//! What a device can do, and which of it was enabled.

use ash::vk;

use super::formats::FormatTable;
use super::memory::MemoryTypes;
use super::msaa::Msaa;
use super::quirks::Quirks;
use crate::error::{Error, Result, check_limit};
use crate::extent::Extent;

/// The format of the depth-stencil attachment. Vulkan guarantees one of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepthFormat {
    /// 24-bit integer depth; used where the device has it.
    D24S8,
    /// 32-bit float depth, which keeps its precision far away.
    D32S8,
}

impl From<DepthFormat> for vk::Format {
    fn from(format: DepthFormat) -> Self {
        match format {
            DepthFormat::D24S8 => Self::D24_UNORM_S8_UINT,
            DepthFormat::D32S8 => Self::D32_SFLOAT_S8_UINT,
        }
    }
}

impl std::fmt::Display for DepthFormat {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if *self == Self::D24S8 { "d24s8" } else { "d32s8" })
    }
}

/// The Vulkan features that Embrasure can use. Only `synchronization2` is required; the default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceFeatures {
    /// Required.
    pub synchronization2: bool,
    /// Clips objects at a portal's exit exactly. Without it the oblique near plane is used.
    pub shader_clip_distance: bool,
    /// Keeps textures sharp at grazing angles.
    pub sampler_anisotropy: bool,
    /// Lets a custom shader run for each sample under MSAA.
    pub sample_rate_shading: bool,
    /// Needed to draw in a host's pass that has several colour attachments.
    pub independent_blend: bool,
    /// Needed to draw inside a host's dynamic rendering.
    pub dynamic_rendering: bool,
    /// Makes it harmless for a custom shader to read past the end of a buffer.
    pub robust_buffer_access: bool,
    /// The same for a texel outside an image.
    pub robust_image_access: bool,
}

impl DeviceFeatures {
    /// What is worth enabling on a device: each feature above that it supports.
    ///
    /// # Safety
    /// `physical_device` belongs to `instance`, which was made for Vulkan 1.3 or later.
    pub unsafe fn wanted(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut newer = vk::PhysicalDeviceVulkan13Features::default();
        let mut all = vk::PhysicalDeviceFeatures2::default();
        // SAFETY: the caller vouches for the handles; the 1.3 structure goes only to a device that knows it.
        unsafe {
            if instance.get_physical_device_properties(physical_device).api_version >= vk::API_VERSION_1_3 {
                all = all.push_next(&mut newer);
            }
            instance.get_physical_device_features2(physical_device, &mut all);
        }
        let core = all.features;
        Self::from_vk(&core, &newer)
    }

    /// Reads the structures that a device was created with.
    pub fn from_vk(core: &vk::PhysicalDeviceFeatures, vulkan_13: &vk::PhysicalDeviceVulkan13Features) -> Self {
        Self {
            synchronization2: vulkan_13.synchronization2 == vk::TRUE,
            shader_clip_distance: core.shader_clip_distance == vk::TRUE,
            sampler_anisotropy: core.sampler_anisotropy == vk::TRUE,
            sample_rate_shading: core.sample_rate_shading == vk::TRUE,
            independent_blend: core.independent_blend == vk::TRUE,
            dynamic_rendering: vulkan_13.dynamic_rendering == vk::TRUE,
            robust_buffer_access: core.robust_buffer_access == vk::TRUE,
            robust_image_access: vulkan_13.robust_image_access == vk::TRUE,
        }
    }

    /// Switches these features on in the structures that a device will be created with, leaving the rest alone.
    pub fn enable(self, core: &mut vk::PhysicalDeviceFeatures, vulkan_13: &mut vk::PhysicalDeviceVulkan13Features) {
        vulkan_13.synchronization2 |= u32::from(self.synchronization2);
        vulkan_13.dynamic_rendering |= u32::from(self.dynamic_rendering);
        vulkan_13.robust_image_access |= u32::from(self.robust_image_access);
        core.robust_buffer_access |= u32::from(self.robust_buffer_access);
        core.shader_clip_distance |= u32::from(self.shader_clip_distance);
        core.sampler_anisotropy |= u32::from(self.sampler_anisotropy);
        core.sample_rate_shading |= u32::from(self.sample_rate_shading);
        core.independent_blend |= u32::from(self.independent_blend);
    }
}

/// What Embrasure knows about its device.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub name: String,
    pub limits: vk::PhysicalDeviceLimits,
    pub enabled: DeviceFeatures,
    pub depth_format: DepthFormat,
    /// Whether shaders can read the depth attachment, as screen-space fog must.
    pub depth_is_sampled: bool,
    /// Zero on a queue with no timestamps.
    pub timestamp_bits: u32,
    pub max_buffer_bytes: u64,
    pub formats: FormatTable,
    pub memory_types: MemoryTypes,
    pub quirks: Quirks,
}

impl Facts {
    /// Gathers the facts, or says why the device is unfit.
    ///
    /// # Safety
    /// `physical` belongs to `instance`.
    pub unsafe fn gather(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        queue_family: u32,
        enabled: DeviceFeatures,
        depth_format: Option<DepthFormat>,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the handles.
        let (properties, families) = unsafe {
            (
                instance.get_physical_device_properties(physical),
                instance.get_physical_device_queue_family_properties(physical),
            )
        };
        // SAFETY: as above.
        let of_format = |format| unsafe { instance.get_physical_device_format_properties(physical, format) };
        let supports =
            |format: DepthFormat, features| of_format(format.into()).optimal_tiling_features.contains(features);
        if properties.api_version < vk::API_VERSION_1_3 {
            return Err(Error::MissingFeature { feature: "Vulkan 1.3", needed_for: "Embrasure" });
        }
        if !enabled.synchronization2 {
            return Err(Error::MissingFeature { feature: "synchronization2", needed_for: "Embrasure" });
        }
        let family = families
            .get(queue_family as usize)
            .filter(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE))
            .ok_or_else(|| {
                Error::invalid(
                    format_args!("queue family {queue_family}"),
                    "must exist, and support graphics and compute",
                )
            })?;
        let attaches = |format| supports(format, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
        let preferred = if attaches(DepthFormat::D24S8) { DepthFormat::D24S8 } else { DepthFormat::D32S8 };
        let depth_format = depth_format.unwrap_or(preferred);
        if !attaches(depth_format) {
            return Err(Error::UnsupportedFormat {
                format: depth_format.into(),
                role: "a depth attachment on this device; leave the depth format unset to get one that is",
            });
        }
        let mut newer = vk::PhysicalDeviceVulkan13Properties::default();
        // SAFETY: as above, and the device has Vulkan 1.3.
        let memory = unsafe {
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut newer);
            instance.get_physical_device_properties2(physical, &mut all);
            instance.get_physical_device_memory_properties(physical)
        };
        Ok(Self {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into(),
            limits: properties.limits,
            enabled,
            depth_format,
            depth_is_sampled: supports(depth_format, vk::FormatFeatureFlags::SAMPLED_IMAGE),
            timestamp_bits: family.timestamp_valid_bits,
            max_buffer_bytes: newer.max_buffer_size.min(isize::MAX as u64),
            formats: FormatTable::new(of_format),
            memory_types: MemoryTypes::of(memory.memory_types_as_slice()),
            quirks: Quirks::choose(&properties)?,
        })
    }

    /// The longest side of an image.
    pub fn max_side(&self) -> u32 {
        let limits = &self.limits;
        Extent::MAX_SIDE
            .min(limits.max_image_dimension2_d)
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height)
            .min(limits.max_viewport_dimensions[0])
            .min(limits.max_viewport_dimensions[1])
    }

    /// Fails unless its attachments can have this many samples.
    pub fn check_msaa(&self, msaa: Msaa) -> Result<()> {
        let limits = &self.limits;
        let counts = limits.framebuffer_color_sample_counts
            & limits.framebuffer_depth_sample_counts
            & limits.framebuffer_stencil_sample_counts;
        if counts.contains(msaa.into()) {
            return Ok(());
        }
        let offered = [Msaa::X1, Msaa::X2, Msaa::X4, Msaa::X8].into_iter().filter(|&msaa| counts.contains(msaa.into()));
        let offered = Vec::from_iter(offered.map(|msaa| msaa.samples().to_string())).join(", ");
        Err(Error::invalid(
            format_args!("MSAA {}x", msaa.samples()),
            format_args!("is not supported by {}, which has {offered}", self.name),
        ))
    }

    /// Whether shaders can read attachments of this many samples.
    pub fn samples_attachments(&self, msaa: Msaa) -> bool {
        let limits = &self.limits;
        let counts = limits.sampled_image_color_sample_counts
            & limits.sampled_image_depth_sample_counts
            & limits.sampled_image_stencil_sample_counts;
        counts.contains(msaa.into())
    }

    /// Fails unless a draw's indices can name this many vertices.
    pub fn check_indexable(&self, what: &'static str, vertices: usize) -> Result<()> {
        check_limit(what, vertices, (self.limits.max_draw_indexed_index_value as usize).saturating_add(1))
    }
}
