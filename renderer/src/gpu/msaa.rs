//! Multisampling.

use ash::vk;

/// Samples for each pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Msaa {
    /// No multisampling.
    X1,
    /// Four samples, which every device has.
    #[default]
    X4,
    /// Two samples, where the device has them.
    X2,
    /// Eight, where it has them.
    X8,
}

impl Msaa {
    pub(crate) fn samples(self) -> u32 {
        match self {
            Self::X1 => 1,
            Self::X2 => 2,
            Self::X4 => 4,
            Self::X8 => 8,
        }
    }
}

impl From<Msaa> for vk::SampleCountFlags {
    fn from(msaa: Msaa) -> Self {
        Self::from_raw(msaa.samples())
    }
}
