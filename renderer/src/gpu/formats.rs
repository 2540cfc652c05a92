//! What formats hold, and what the device can do with each.

use ash::vk;

use crate::error::{Error, Result};

/// The last of the uncompressed colour formats in core Vulkan.
const LAST_COLOR: vk::Format = vk::Format::E5B9G9R9_UFLOAT_PACK32;

/// How the channels of a colour format are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numeric {
    Unorm,
    /// No shader reads or writes them as floats.
    Integer,
    Other,
}

impl Numeric {
    /// Vulkan numbers the formats of one size in runs, each of which lists its kinds in the same order.
    pub fn of(format: vk::Format) -> Self {
        let (first, run) = match format.as_raw() {
            1..=8 => return Self::Unorm,
            9..=57 => (9, 7),
            58..=69 => (58, 6),
            70..=97 => (70, 7),
            raw @ 98..=121 => return if (raw - 98) % 3 < 2 || raw >= 110 { Self::Integer } else { Self::Other },
            _ => return Self::Other,
        };
        match (format.as_raw() - first) % run {
            0 => Self::Unorm,
            4 | 5 => Self::Integer,
            _ => Self::Other,
        }
    }
}

/// For an 8-bit colour format of four channels, the formats of its sRGB and its UNORM view.
pub(crate) fn color_views(format: vk::Format) -> Option<[vk::Format; 2]> {
    use vk::Format as F;
    let pairs = [
        [F::R8G8B8A8_SRGB, F::R8G8B8A8_UNORM],
        [F::B8G8R8A8_SRGB, F::B8G8R8A8_UNORM],
        [F::A8B8G8R8_SRGB_PACK32, F::A8B8G8R8_UNORM_PACK32],
    ];
    pairs.into_iter().find(|pair| pair.contains(&format))
}

/// Whether shaders must write sRGB-encoded values, because an attachment of this format stores them as they come.
pub(crate) fn holds_encoded(format: vk::Format) -> bool {
    Numeric::of(format) == Numeric::Unorm
}

/// The features of each colour format, by its number.
#[derive(Clone, Debug)]
pub(crate) struct FormatTable(Vec<vk::FormatProperties>);

impl FormatTable {
    pub(super) fn new(properties: impl Fn(vk::Format) -> vk::FormatProperties) -> Self {
        Self((0..=LAST_COLOR.as_raw()).map(vk::Format::from_raw).map(properties).collect())
    }

    fn of_floats(&self, format: vk::Format) -> vk::FormatProperties {
        let listed = self.0.get(format.as_raw() as usize).filter(|_| Numeric::of(format) != Numeric::Integer);
        listed.copied().unwrap_or_default()
    }

    /// Fails unless Embrasure can draw colours in `format`.
    pub fn check_color(&self, format: vk::Format) -> Result<()> {
        let needed = vk::FormatFeatureFlags::COLOR_ATTACHMENT | vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND;
        let role = match format {
            vk::Format::UNDEFINED => "a colour target: state the format that its image or attachment was made with",
            _ if self.of_floats(format).optimal_tiling_features.contains(needed) => return Ok(()),
            _ => "a colour target; use one that this device can blend in, such as 8-bit RGBA or BGRA, or RGBA16F",
        };
        Err(Error::UnsupportedFormat { format, role })
    }

    pub fn check_vertex(&self, format: vk::Format) -> Result<()> {
        if self.of_floats(format).buffer_features.contains(vk::FormatFeatureFlags::VERTEX_BUFFER) {
            return Ok(());
        }
        Err(Error::UnsupportedFormat { format, role: "a vertex attribute; use one that this device reads as floats" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_is_of_the_kind_that_its_name_says() {
        for format in (1..=LAST_COLOR.as_raw()).map(vk::Format::from_raw) {
            let name = format!("{format:?}");
            assert_eq!(Numeric::of(format) == Numeric::Unorm, name.contains("UNORM"), "{name}");
            assert_eq!(Numeric::of(format) == Numeric::Integer, name.contains("INT") || name.contains("64"), "{name}");
        }
    }
}
