//! All that is tuned to a kind of driver. None of it decides what a frame shows.

use ash::vk;

use crate::error::{Error, Result};

/// Names a row of the table, so that tests can run another driver's branches.
const OVERRIDE: &str = "EMBRASURE_QUIRKS";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quirks {
    /// On a CPU rasteriser anisotropic filtering costs several times the rest of the frame.
    pub filters_anisotropically: bool,
    /// A CPU rasteriser pays more for a triangle than it costs to find that a small object colours no sample.
    pub culls_specks: bool,
    /// A CPU rasteriser runs the skinning shader many times slower than the same sums in plain code.
    pub deforms_on_cpu: bool,
    /// Lavapipe draws nothing of a pass until it has sorted all of it, unless timestamps come between; see `pacer`.
    pub paces_draws: bool,
    /// Older lavapipe resolves samples into an image's first layer, whichever the attachment names.
    pub resolves_to_any_layer: bool,
    /// A tiled GPU runs a render pass tile by tile, so a timestamp inside one means nothing.
    pub times_inside_passes: bool,
    /// Gives each large image its own memory, even where the driver does not ask for that.
    pub dedicates_images: bool,
}

impl Quirks {
    const HARDWARE: Self = Self {
        filters_anisotropically: true,
        culls_specks: false,
        deforms_on_cpu: false,
        paces_draws: false,
        resolves_to_any_layer: true,
        times_inside_passes: true,
        dedicates_images: false,
    };
    const TILED: Self = Self { times_inside_passes: false, dedicates_images: true, ..Self::HARDWARE };
    const SOFTWARE: Self =
        Self { filters_anisotropically: false, culls_specks: true, deforms_on_cpu: true, ..Self::HARDWARE };
    const LAVAPIPE: Self = Self { paces_draws: true, resolves_to_any_layer: false, ..Self::SOFTWARE };

    const TABLE: [(&str, Self); 4] = [
        ("hardware", Self::HARDWARE),
        ("tiled", Self::TILED),
        ("software", Self::SOFTWARE),
        ("lavapipe", Self::LAVAPIPE),
    ];

    /// Those of a device, unless the environment names others.
    pub(super) fn choose(device: &vk::PhysicalDeviceProperties) -> Result<Self> {
        let Some(wanted) = std::env::var_os(OVERRIDE).filter(|name| !name.is_empty()) else {
            return Ok(Self::of(device));
        };
        let row = Self::TABLE.into_iter().find(|(name, _)| wanted == *name);
        row.map(|(_, quirks)| quirks).ok_or_else(|| {
            let names = Self::TABLE.map(|(name, _)| name).join(", ");
            Error::invalid(OVERRIDE, format_args!("is {wanted:?}, but must be unset or one of {names}"))
        })
    }

    fn of(device: &vk::PhysicalDeviceProperties) -> Self {
        /// Arm, Qualcomm, Imagination, Apple and Broadcom.
        const TILED_VENDORS: [u32; 5] = [0x13b5, 0x5143, 0x1010, 0x106b, 0x14e4];
        match device.device_type {
            vk::PhysicalDeviceType::CPU if device.vendor_id == vk::VendorId::MESA.as_raw() as u32 => Self::LAVAPIPE,
            vk::PhysicalDeviceType::CPU => Self::SOFTWARE,
            _ if TILED_VENDORS.contains(&device.vendor_id) => Self::TILED,
            _ => Self::HARDWARE,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_device_gets_its_row() {
        use vk::PhysicalDeviceType as Type;
        let devices =
            [(Type::DISCRETE_GPU, 0x10de), (Type::INTEGRATED_GPU, 0x106b), (Type::CPU, 0x1ae0), (Type::CPU, 0x10005)];
        let describe = |(kind, vendor)| vk::PhysicalDeviceProperties::default().device_type(kind).vendor_id(vendor);
        assert_eq!(devices.map(|device| Quirks::of(&describe(device))), Quirks::TABLE.map(|(_, quirks)| quirks));
    }
}
