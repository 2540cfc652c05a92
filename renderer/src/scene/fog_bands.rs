//! The fogs of each space in view, as shaders read them.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::fog::{FogBinding, FogOverlay, FogUniform};
use super::space::Space;
use crate::gpu::{Binding, Slice};

/// `EmbFogBand` in `fog_bands.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FogBand {
    pub fog: FogUniform,
    tile: Vec4,
    texels: Vec4,
}

impl FogBand {
    /// Its picture has `size` texels from `corner`, in a texture of `whole`.
    pub fn new(fog: FogUniform, heights: [f32; 2], corner: Vec2, size: Vec2, whole: Vec2) -> Self {
        let [low, high] = heights.map(|height| height.clamp(f32::MIN, f32::MAX));
        Self {
            fog: FogUniform { rim: fog.rim.with_z(low).with_w(high), ..fog },
            tile: (corner / whole, size / whole).into(),
            texels: ((corner + 0.5) / whole, (corner + size - 0.5) / whole).into(),
        }
    }
}

/// `EMB_FOG_BANDS` in `fog_bands.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FogBands {
    first: FogUniform,
    /// The rest is padding.
    count: [u32; 4],
    pub bands: [FogBand; FogOverlay::MAX_IN_A_SPACE],
}

impl FogBands {
    pub fn new(first: FogUniform, bands: &[FogBand]) -> Self {
        let mut all = Self { first, count: [bands.len() as u32; 4], ..Self::zeroed() };
        all.bands[..bands.len()].copy_from_slice(bands);
        all
    }
}

pub(crate) struct SpaceFog {
    /// The first band's, which is all that a shader of the first release knows.
    pub first: FogBinding,
    pub bands: FogBands,
    /// The same, for this frame's shaders.
    pub uniform: Slice,
    pub atlas: vk::ImageView,
    /// False for one fog over all heights, which `first` is enough for.
    pub is_banded: bool,
}

impl SpaceFog {
    /// The block and the atlas that `EMB_DEFINE_FOG_COVER` takes.
    pub fn bindings(&self) -> [Binding; 2] {
        [Binding::Uniform(self.uniform), Binding::texture(self.atlas, self.first.sampler)]
    }
}

/// The fogs of one picture. A space with none is not listed.
pub(crate) type FrameFog = FxHashMap<Space, SpaceFog>;
