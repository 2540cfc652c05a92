//! Fog as a pass of its own, which rebuilds each position from depth and blends over the colour already there.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use embrasure_shaders::fog as shaders;
use glam::{DMat4, DVec3, IVec2, Vec2, Vec4, Vec4Swizzles};

use crate::error::{Result, check_finite};
use crate::extent::Extent;
use crate::gpu::{
    Binding, BindingKind, BlendState, Code, Context, Encoder, Filter, Interface, Msaa, PassLayout, Pipeline,
    PipelineKey, Sampler,
};
use crate::scene::fog_bands::SpaceFog;
use crate::stencil::ColorMask;

const INTERFACE: Interface = Interface {
    sets: &[&[BindingKind::Uniform, BindingKind::Texture, BindingKind::Texture]],
    push_bytes: size_of::<Push>() as u32,
};

pub(crate) struct ScreenFogInput {
    /// A depth-only view with the pass's sample count, whose pixels are the colour attachment's.
    pub depth: vk::ImageView,
    pub depth_layout: vk::ImageLayout,
    /// From Vulkan's clip space, with any projection.
    pub world_from_clip: DMat4,
    /// Pixels with this depth are left alone.
    pub cleared_depth: f32,
    /// The viewport.
    pub origin: IVec2,
    pub extent: Extent,
    pub layout: PassLayout,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Push {
    /// World X, Y, Z and W from pixel x, pixel y, depth less `cleared_depth`, and 1.
    rows: [Vec4; 4],
    cleared_depth: Vec4,
}

pub(crate) struct PreparedScreenFog {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    push: Push,
    samples: u32,
}

pub(crate) fn prepare(context: &mut Context, fog: &SpaceFog, input: &ScreenFogInput) -> Result<PreparedScreenFog> {
    // Positions count from the first map's corner, so that floats need not hold how far that is from the origin.
    let (corner, mut bands) = (fog.first.uniform.placement.xy(), fog.bands);
    bands.bands.iter_mut().for_each(|band| band.fog.placement -= Vec4::from((corner, 0.0, 0.0)));
    let push = push_constants(corner, input);
    check_finite("the fog's view and projection", push.rows.iter().all(|row| row.is_finite()))?;
    let (samples, fragment) = match input.layout.msaa {
        Msaa::X1 => (1, &shaders::SCREEN_FRAG),
        Msaa::X4 => (4, &shaders::SCREEN_MSAA_FRAG),
    };
    let pipeline = context.pipeline(&PipelineKey {
        name: "screen fog",
        interface: INTERFACE,
        vertex: Code::Builtin(&shaders::SCREEN_VERT),
        fragment: Some(Code::Builtin(fragment)),
        constants: vec![input.layout.wants_encoded_output().into(), fog.is_banded.into()],
        streams: Vec::new(),
        blend: BlendState::Over,
        // Fog changes the colour of what is there, not how much of the pixel that covers.
        color_mask: ColorMask::RED | ColorMask::GREEN | ColorMask::BLUE,
        pass: input.layout,
    })?;
    // Depth formats need not allow linear filtering.
    let nearest = context.sampler(Sampler::clamped().filter(Filter::Nearest, Filter::Nearest))?;
    let bindings = [
        Binding::Uniform(context.stream(&[bands])?),
        Binding::texture(fog.atlas, fog.first.sampler),
        Binding::Texture(input.depth, nearest, input.depth_layout),
    ];
    Ok(PreparedScreenFog { pipeline, set: context.descriptor_set("screen fog", &bindings)?, push, samples })
}

/// Folds the viewport, the far depth and the map's corner into the matrix while it is in double precision: in floats
/// they would cancel, far from the world's origin or from the eye.
fn push_constants(corner: Vec2, input: &ScreenFogInput) -> Push {
    let half = input.extent.as_vec2().as_dvec2() / 2.0;
    let clip_from_screen = DMat4::from_scale(half.recip().extend(1.0))
        * DMat4::from_translation((-input.origin.as_dvec2() - half).extend(input.cleared_depth.into()));
    let corner = DVec3::new(corner.x.into(), 0.0, corner.y.into());
    let matrix = DMat4::from_translation(-corner) * input.world_from_clip * clip_from_screen;
    Push { rows: [0, 1, 2, 3].map(|row| matrix.row(row).as_vec4()), cleared_depth: Vec4::splat(input.cleared_depth) }
}

impl PreparedScreenFog {
    /// Draws inside a pass whose viewport and scissor are set.
    pub fn draw(&self, encoder: &Encoder) {
        encoder.bind_pipeline(self.pipeline);
        encoder.bind_sets(self.pipeline, 0, &[self.set], &[]);
        encoder.push(self.pipeline, &self.push);
        encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        encoder.set_depth(None);
        encoder.set_stencil(None);
        encoder.draw(0..3 * self.samples);
    }
}
