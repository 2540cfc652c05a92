//! How textures are filtered and repeated.

use ash::vk;

use super::{Gpu, Owned};
use crate::error::Result;

/// How a texture is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Blends neighbours.
    #[default]
    Linear,
    /// Takes the nearest pixel.
    Nearest,
}

/// How a texture is read past its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// It tiles.
    #[default]
    Repeat,
    /// It tiles, with every other tile flipped.
    Mirror,
    /// Its edge pixels go on.
    Clamp,
}

/// How a texture is sampled. The default is smooth and tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub(crate) magnify: Filter,
    pub(crate) minify: Filter,
    /// As `minify`, unless it is given.
    pub(crate) between_levels: Option<Filter>,
    pub(crate) wrap: [Wrap; 2],
    /// Asked for by mipmapped textures, and granted where the feature is enabled.
    pub(crate) anisotropic: bool,
    /// Makes it a shadow sampler, which gives 1 where the reference is at most the stored depth.
    pub(crate) compare: bool,
}

impl Sampler {
    /// Sets the filters for a texture drawn larger and smaller than it is.
    #[must_use]
    pub fn filter(self, magnify: Filter, minify: Filter) -> Self {
        Self { magnify, minify, ..self }
    }

    /// Sets the filter between mip levels, which is otherwise that for a texture drawn smaller.
    #[must_use]
    pub fn mipmap_filter(self, filter: Filter) -> Self {
        Self { between_levels: Some(filter), ..self }
    }

    /// Sets what lies past the edges, across and down.
    #[must_use]
    pub fn wrap(self, across: Wrap, down: Wrap) -> Self {
        Self { wrap: [across, down], ..self }
    }

    /// Smooth, and not tiling.
    pub(crate) fn clamped() -> Self {
        Self::default().wrap(Wrap::Clamp, Wrap::Clamp)
    }

    /// For texels that are fetched one by one, from a format that need not allow filtering.
    pub(crate) fn exact() -> Self {
        Self::clamped().filter(Filter::Nearest, Filter::Nearest)
    }

    pub(super) fn create(self, gpu: &Gpu) -> Result<Owned<vk::Sampler>> {
        let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let [across, down] = self.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let smooth = self.minify == Filter::Linear && self.magnify == Filter::Linear;
        let affordable = gpu.facts.enabled.sampler_anisotropy && gpu.facts.quirks.filters_anisotropically;
        let between_levels = self.between_levels.unwrap_or(self.minify) == Filter::Linear && !self.compare;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter(self.magnify))
            .min_filter(filter(self.minify))
            .mipmap_mode(if between_levels { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST })
            .address_mode_u(across)
            .address_mode_v(down)
            .anisotropy_enable(self.anisotropic && smooth && affordable)
            .max_anisotropy(gpu.facts.limits.max_sampler_anisotropy.min(8.0))
            .compare_enable(self.compare)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy is asked for only where it was enabled, and within the device's limit.
        gpu.own("sampler", unsafe { gpu.device.create_sampler(&info, None) })
    }
}
