//! The pipeline for each batch, specialised to do no more than the batch needs.

use std::mem::offset_of;

use ash::vk;
use embrasure_shaders::ui::{CANVAS_FRAG, CANVAS_VERT, PAINT_FRAG, PAINT_VERT};

use super::draw::CanvasPush;
use super::target::CanvasTarget;
use crate::assets::Assets;
use crate::assets::{Shader, ShaderEntry};
use crate::error::{Error, Result};
use crate::gpu::{self, BindingKind, Code, Context, Interface, PassLayout, Pipeline, PipelineKey, VertexStream};
use crate::stencil::ColorMask;
use crate::ui::paint::Blend;
use crate::ui::plan::batch::{CanvasBatch, Look};
use crate::ui::plan::geometry::GpuVertex;
use crate::ui::triangles::Vertex;

const FOG_SET: &[BindingKind] = &[BindingKind::Uniform, BindingKind::Texture, BindingKind::Uniform];
/// What a material may use: the records, the shape's image and its own texture; then the fog.
const MATERIAL_INTERFACE: Interface = Interface {
    sets: &[&[BindingKind::Storage, BindingKind::Texture, BindingKind::Texture], FOG_SET],
    push_bytes: size_of::<CanvasPush>() as u32,
};
/// Set 0 goes on with the coverage, the paint's shading and the soft mask's.
const INTERFACE: Interface = {
    use BindingKind::{Storage, Texture};
    Interface { sets: &[&[Storage, Texture, Texture, Texture, Texture, Texture], FOG_SET], ..MATERIAL_INTERFACE }
};

/// What the texels of a batch's image hold: `EMB_TEXELS` in `canvas.glsl`.
#[derive(Clone, Copy)]
pub(super) enum Texels {
    None,
    Atlas,
    StraightSrgb,
    StraightLinear,
    PremultipliedSrgb,
    PremultipliedLinear,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CanvasVariant {
    /// By `constant_id` in `interface.glsl`. The first ten and the last are frozen, by `embrasure/v1/canvas.glsl` and its fog.
    constants: [u32; 16],
    shader: Option<Shader>,
    shades: bool,
    blend: gpu::BlendState,
    color_mask: ColorMask,
    /// Whether its vertices are a user's, which have no record.
    bare_vertices: bool,
    /// Whether it could blend, and the constant that would have it read coverage.
    may_blend: bool,
    coverage_shift: u32,
}

impl CanvasVariant {
    /// `texels` are those of the image, the shading and the soft mask.
    pub fn of(
        CanvasBatch { state, needs, .. }: &CanvasBatch,
        look: Look,
        texels: [Texels; 3],
        coverage_width: u32,
        target: &CanvasTarget,
    ) -> Self {
        let (paints, replaces) = (state.step.paints(), state.blend == Blend::Replace);
        // What cannot be blended by its coverage is cut where that falls to a half.
        let hard_clips = (replaces || state.step.writes_raw()) && (needs.clips > 0 || needs.polygon);
        let discards = state.alpha_cutoff > 0.0 || hard_clips;
        Self {
            constants: [
                needs.clips.into(),
                texels[0] as u32,
                state.blend as u32,
                discards.into(),
                (paints && !target.layout.wants_encoded_output()).into(),
                (paints && target.in_world).into(),
                state.material.is_some().into(),
                needs.polygon.into(),
                (needs.intricate_clips || target.in_world).into(),
                (paints && target.fog.is_some()).into(),
                if needs.coverage { coverage_width.ilog2() } else { 0 },
                look.shading.code,
                texels[1] as u32,
                look.fade.code,
                texels[2] as u32,
                (paints && target.hazed).into(),
            ],
            shader: state.material.map(|(shader, _)| shader),
            shades: paints || discards,
            blend: if paints && needs.blending && !replaces { gpu::BlendState::Over } else { gpu::BlendState::Replace },
            color_mask: state.color_mask,
            bare_vertices: state.solo.is_some(),
            may_blend: paints && !replaces,
            coverage_shift: coverage_width.ilog2(),
        }
    }

    pub fn pipeline(self, context: &mut Context, assets: &Assets, pass: PassLayout) -> Result<Pipeline> {
        let (mut vertex, mut fragment) = (Code::Builtin(&PAINT_VERT), Code::Builtin(&PAINT_FRAG));
        if let Some(shader) = self.shader {
            let shader = assets.shaders.get(shader)?;
            check_material(shader)?;
            vertex = shader.vertex.as_ref().map_or(Code::Builtin(&CANVAS_VERT), |stage| stage.code.clone());
            fragment = shader.fragment.as_ref().map_or(Code::Builtin(&CANVAS_FRAG), |stage| stage.code.clone());
        }
        // Both kinds of vertex start alike. The shader never looks at what a bare one lacks, so any bytes will do.
        let (stride, [record, cell, look]) = if self.bare_vertices {
            (size_of::<Vertex>(), [0; 3])
        } else {
            (
                size_of::<GpuVertex>(),
                [offset_of!(GpuVertex, record), offset_of!(GpuVertex, cell), offset_of!(GpuVertex, look)],
            )
        };
        let mut attributes = vec![
            (0, vk::Format::R32G32_SFLOAT, offset_of!(GpuVertex, position) as u32),
            (1, vk::Format::R32G32_SFLOAT, offset_of!(GpuVertex, uv) as u32),
            (2, vk::Format::R8G8B8A8_UNORM, offset_of!(GpuVertex, color) as u32),
            (3, vk::Format::R32_UINT, record as u32),
        ];
        if self.shader.is_none() {
            attributes.extend([(4, vk::Format::R32_SINT, cell as u32), (5, vk::Format::R32_UINT, look as u32)]);
        }
        let key = PipelineKey {
            name: if self.shades { "canvas" } else { "canvas mask" },
            interface: INTERFACE,
            vertex,
            fragment: self.shades.then_some(fragment),
            constants: self.constants.to_vec(),
            streams: vec![VertexStream { stride: stride as u32, per_instance: false, attributes }],
            blend: self.blend,
            color_mask: self.color_mask,
            further_outputs: 0,
            pass,
        };
        // A user's vertices have no record of clips, and a user's stages cannot read coverage.
        let stand_in =
            (!self.bare_vertices && self.shader.is_none()).then_some(&key).into_iter().map(|key| self.stand_in(key));
        if context.is_rehearsing() {
            stand_in.clone().try_for_each(|key| context.pipeline(&key).map(drop))?;
        }
        context.pipeline_or(&key, stand_in)
    }

    /// The pipeline of the neediest batch that this one could have been merged into.
    fn stand_in(&self, key: &PipelineKey) -> PipelineKey {
        let mut constants = self.constants;
        let texels = if constants[1] == Texels::None as u32 { Texels::Atlas as u32 } else { constants[1] };
        [constants[0], constants[1], constants[7], constants[8], constants[10]] =
            [3, texels, 1, 1, self.coverage_shift];
        let blend = if self.may_blend { gpu::BlendState::Over } else { self.blend };
        PipelineKey { constants: constants.to_vec(), blend, ..key.clone() }
    }
}

/// Fails unless the canvas, or the other stage, supplies all that each stage reads.
fn check_material(shader: &ShaderEntry) -> Result<()> {
    /// A bit for each location of `canvas_vertex.glsl` at which a variable starts.
    const ATTRIBUTES: u32 = 0b1111;
    const VARYINGS: u32 = 1 << 0 | 1 << 1 | 1 << 2 | 1 << 5 | 1 << 8 | 1 << 9 | 1 << 10;
    shader.check_fits(MATERIAL_INTERFACE, "the canvas")?;
    let [vertex, fragment] =
        [&shader.vertex, &shader.fragment].map(|stage| stage.as_ref().map(|stage| &stage.reflection));
    let unfed = vertex.map_or(0, |stage| stage.inputs & !ATTRIBUTES);
    let unwritten = fragment.map_or(VARYINGS, |stage| stage.inputs) & !vertex.map_or(VARYINGS, |stage| stage.outputs);
    let (stage, missing, why) = match (unfed, unwritten) {
        (0, 0) => return Ok(()),
        (0, _) => ("fragment", unwritten, "its vertex stage does not write"),
        _ => ("vertex", unfed, "a canvas's vertices do not have; use emb_data(emb_vertex_index())"),
    };
    let location = missing.trailing_zeros();
    Err(Error::Shader(format!("a canvas material's {stage} stage reads location {location}, which {why}")))
}
