//! Fog as a pass of its own, which rebuilds each position from depth and blends over the colour already there.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use embrasure_shaders::fog as shaders;
use glam::{DMat4, DVec3, Vec4, Vec4Swizzles};

use crate::error::{Result, check_finite};
use crate::gpu::BindingKind::{Texture, Uniform};
use crate::gpu::{
    Binding, BlendState, Code, Context, Encoder, Interface, Msaa, PassLayout, Pipeline, PipelineKey, Sampler,
};
use crate::plan::clip_from_pixel;
use crate::scene::fog_bands::SpaceFog;
use crate::stencil::{ColorMask, StencilBits};

/// The bands, their atlas, the depth and the stencil.
const INTERFACE: Interface =
    Interface { sets: &[&[Uniform, Texture, Texture, Texture]], push_bytes: size_of::<Push>() as u32 };

pub(crate) struct ScreenFogInput {
    /// A depth-only view with the pass's sample count, whose pixels are the colour attachment's.
    pub depth: vk::ImageView,
    /// Where there are several views, a stencil-only view of the same image, and the bits that hold their ids.
    pub owners: Option<(vk::ImageView, StencilBits)>,
    pub depth_layout: vk::ImageLayout,
    /// Pixels with this depth are left alone.
    pub cleared_depth: f32,
    /// The viewport.
    pub area: vk::Rect2D,
    pub layout: PassLayout,
}

/// A view whose space has fog.
pub(crate) struct FoggedView<'a> {
    pub fog: &'a SpaceFog,
    /// From Vulkan's clip space, with any projection.
    pub world_from_clip: DMat4,
    pub id: u8,
    pub scissor: vk::Rect2D,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Push {
    /// World X, Y, Z and W from pixel x, pixel y, depth less `cleared_depth`, and 1.
    rows: [Vec4; 4],
    cleared_depth: f32,
    /// The view's id, the bits that hold ids, and padding.
    owner: [u32; 3],
}

pub(crate) struct PreparedScreenFog {
    draws: Vec<(Pipeline, vk::DescriptorSet, Push, vk::Rect2D)>,
    samples: u32,
}

pub(crate) fn prepare<'a>(
    context: &mut Context,
    views: impl Iterator<Item = FoggedView<'a>>,
    input: &ScreenFogInput,
) -> Result<PreparedScreenFog> {
    let (mut draws, mut last) = (Vec::new(), None);
    for FoggedView { fog, world_from_clip, id, scissor } in views {
        let same_fog = last.filter(|&(other, _)| std::ptr::eq(other, fog)).map(|(_, bound)| bound);
        let (pipeline, set) = same_fog.map_or_else(|| bind(context, fog, input), Ok)?;
        last = Some((fog, (pipeline, set)));
        // The map's corner is folded in while the matrix is in double precision, since in floats they would cancel.
        let corner = fog.first.uniform.placement.as_dvec4();
        let matrix = DMat4::from_translation(-DVec3::new(corner.x, 0.0, corner.y))
            * world_from_clip
            * clip_from_pixel(input.area, input.cleared_depth);
        let rows = [0, 1, 2, 3].map(|row| matrix.row(row).as_vec4());
        check_finite("the fog's view and projection", rows.iter().all(|row| row.is_finite()))?;
        let owner = [id, input.owners.map_or(0, |(_, bits)| bits.mask()), 0].map(u32::from);
        draws.push((pipeline, set, Push { rows, cleared_depth: input.cleared_depth, owner }, scissor));
    }
    Ok(PreparedScreenFog { draws, samples: input.layout.msaa.samples() })
}

pub(crate) fn bind(
    context: &mut Context,
    fog: &SpaceFog,
    input: &ScreenFogInput,
) -> Result<(Pipeline, vk::DescriptorSet)> {
    let fragment = match (input.owners, input.layout.msaa) {
        (None, Msaa::X1) => &shaders::SCREEN_FRAG,
        (None, _) => &shaders::SCREEN_MSAA_FRAG,
        (Some(_), Msaa::X1) => &shaders::SCREEN_OWNED_FRAG,
        (Some(_), _) => &shaders::SCREEN_OWNED_MSAA_FRAG,
    };
    let pipeline = context.pipeline(&PipelineKey {
        constants: vec![input.layout.wants_encoded_output().into(), fog.is_banded.into(), input.layout.msaa.samples()],
        blend: BlendState::Over,
        // Fog changes the colour of what is there, not how much of the pixel that covers.
        color_mask: ColorMask::RED | ColorMask::GREEN | ColorMask::BLUE,
        ..PipelineKey::covering(
            "screen fog",
            INTERFACE,
            [&shaders::SCREEN_VERT, fragment].map(Code::Builtin),
            input.layout,
        )
    })?;
    // Positions count from the first map's corner, so that floats need not hold how far that is from the origin.
    let (corner, mut bands) = (fog.first.uniform.placement.xy(), fog.bands);
    bands.bands.iter_mut().for_each(|band| band.fog.placement -= Vec4::from((corner, 0.0, 0.0)));
    let exact = context.sampler(Sampler::exact())?;
    let bindings = [
        Binding::Uniform(context.stream(&[bands])?),
        Binding::texture(fog.atlas, fog.first.sampler),
        Binding::Texture(input.depth, exact, input.depth_layout),
        Binding::Texture(input.owners.map_or(input.depth, |(view, _)| view), exact, input.depth_layout),
    ];
    Ok((pipeline, context.descriptor_set("screen fog", &bindings)?))
}

impl PreparedScreenFog {
    pub fn draw_calls(&self) -> u32 {
        self.draws.len() as u32
    }

    /// Draws inside a pass whose viewport is set.
    pub fn draw(&self, encoder: &Encoder) {
        for &(pipeline, set, push, scissor) in &self.draws {
            encoder.set_scissor(scissor);
            encoder.push(pipeline, &push);
            encoder.cover(pipeline, set, self.samples);
        }
    }
}
