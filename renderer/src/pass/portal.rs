//! Draws portal outlines: into the stencil to open and close them, and in colour when they stay closed.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use embrasure_shaders::world::{AIR_VERT, FLAT_FRAG, FLAT_VERT, FOGGED_FRAG, HAZY_FRAG};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::gpu::{
    BindingKind, BlendState, Code, Context, DepthTest, Encoder, Interface, PassLayout, Pipeline, PipelineKey, Slice,
    VertexStream,
};
use crate::plan::{OutlineDraw, OutlinePaint, ViewTree, covering_triangle};
use crate::scene::fog_bands::FrameFog;
use crate::scene::{Haze, Space};
use crate::stencil::{ColorMask, StencilBits, StencilFace, StencilOp};

/// `Paint` in `air.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct AirPaint {
    color: Vec4,
    relative_from_ndc: [Vec4; 3],
    origin: Vec4,
    eye: Vec4,
    haze: Vec4,
}

/// What an outline's colour is seen through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Medium {
    Clear,
    Haze,
    /// And any haze.
    Fog,
}

/// With no blending it writes no colour.
type OutlineVariant = (Option<BlendState>, Medium);

/// What the outlines of all of a frame's passes are drawn from.
pub(crate) struct Outlines {
    vertices: Slice,
    haze: Option<Haze>,
    fog_sets: FxHashMap<Space, vk::DescriptorSet>,
}

impl Outlines {
    pub fn new(context: &mut Context, tree: &ViewTree, haze: Option<Haze>, fog: &FrameFog) -> Result<Self> {
        let fogs = fog.iter().filter(|_| tree.apertures.iter().any(|aperture| aperture.placing.is_some()));
        let fog_sets = fogs.map(|(&space, fog)| Ok((space, context.descriptor_set("fog", &fog.bindings())?)));
        Ok(Self { fog_sets: fog_sets.collect::<Result<_>>()?, vertices: context.stream(&tree.vertices)?, haze })
    }

    fn variant(&self, tree: &ViewTree, draw: &OutlineDraw) -> OutlineVariant {
        let blend = match draw.paint {
            OutlinePaint::None => None,
            OutlinePaint::Replace(_) => Some(BlendState::Replace),
            OutlinePaint::Over(_) => Some(BlendState::Over),
            OutlinePaint::Multiply(_) => Some(BlendState::Multiply),
        };
        let medium = match draw.air {
            Some(air) if air.fogged && self.fog_sets.contains_key(&tree.views[air.view].space) => Medium::Fog,
            Some(air) if air.haze.is_some() => Medium::Haze,
            _ => Medium::Clear,
        };
        (blend, medium)
    }
}

/// The pipelines of one pass.
pub(crate) struct PortalPass {
    layout: PassLayout,
    pipelines: Vec<(OutlineVariant, Pipeline)>,
}

impl PortalPass {
    pub fn prepare<'a>(
        context: &mut Context,
        (outlines, tree): (&Outlines, &ViewTree),
        draws: impl Iterator<Item = &'a OutlineDraw>,
        layout: PassLayout,
    ) -> Result<Self> {
        let mut pass = Self { layout, pipelines: Vec::new() };
        pass.add(context, (None, Medium::Clear))?;
        draws.into_iter().try_for_each(|draw| pass.add(context, outlines.variant(tree, draw)))?;
        Ok(pass)
    }

    /// Makes the pipelines that a portal in view may come to need.
    pub fn anticipate(&mut self, context: &mut Context, [tints, haze, fog]: [bool; 3]) -> Result<()> {
        let mediums = [(true, Medium::Clear), (haze, Medium::Haze), (fog, Medium::Fog)];
        for (_, medium) in mediums.into_iter().filter(|&(possible, _)| possible) {
            [BlendState::Replace, BlendState::Over]
                .into_iter()
                .try_for_each(|blend| self.add(context, (Some(blend), medium)))?;
        }
        let mut media = [Medium::Clear, Medium::Haze].into_iter().filter(|_| tints);
        media.try_for_each(|medium| self.add(context, (Some(BlendState::Multiply), medium)))
    }

    fn find(&self, variant: OutlineVariant) -> Option<Pipeline> {
        self.pipelines.iter().find(|(known, _)| *known == variant).map(|&(_, pipeline)| pipeline)
    }

    fn add(&mut self, context: &mut Context, variant: OutlineVariant) -> Result<()> {
        if self.find(variant).is_none() {
            self.pipelines.push((variant, context.pipeline(&key(variant, self.layout))?));
        }
        Ok(())
    }

    /// Takes only the draws that it was prepared for.
    pub fn draw(&self, encoder: &Encoder, (outlines, tree): (&Outlines, &ViewTree), draw: &OutlineDraw) {
        let variant @ (_, medium) = outlines.variant(tree, draw);
        let Some(pipeline) = self.find(variant) else { return };
        let in_air = draw.air.filter(|_| medium != Medium::Clear);
        match (draw.paint, in_air.and_then(|air| Some((air, tree.apertures[air.aperture].placing.as_ref()?)))) {
            (OutlinePaint::None, _) => {}
            (OutlinePaint::Replace(color) | OutlinePaint::Over(color) | OutlinePaint::Multiply(color), None) => {
                encoder.push(pipeline, &self.layout.output(color))
            }
            (
                OutlinePaint::Replace(color) | OutlinePaint::Over(color) | OutlinePaint::Multiply(color),
                Some((air, placing)),
            ) => {
                let view = &tree.views[air.view];
                if medium == Medium::Fog {
                    encoder.bind_sets(pipeline, 0, &[outlines.fog_sets[&view.space]], &[]);
                }
                let haze = air.haze.zip(outlines.haze).map(|(color, haze)| color.extend(haze.at_scale(view.scale()).w));
                let paint = AirPaint {
                    color: color.to_linear().with_w(1.0) * color.alpha(),
                    relative_from_ndc: placing.relative_from_ndc(view.position()),
                    origin: view.position().as_vec3().extend(1.0),
                    eye: view.eye_from(view.position()),
                    haze: haze.unwrap_or_default(),
                };
                encoder.push(pipeline, &paint);
            }
        }
        let depth = DepthTest { compare: draw.depth_compare.to_vk(), write: draw.writes_depth };
        set_up(encoder, pipeline, outlines.vertices, Some(depth), draw.stencil);
        encoder.draw(draw.vertices.clone());
    }
}

/// Zeroes the stencil bits that Embrasure owns, in a host's pass that may have used them. Clearing the attachment
/// would take the host's bits too.
pub(crate) struct StencilReset {
    pipeline: Pipeline,
    vertices: Slice,
    bits: StencilBits,
}

impl StencilReset {
    /// None for a pass with no stencil.
    pub fn prepare(context: &mut Context, layout: PassLayout, bits: StencilBits) -> Result<Option<Self>> {
        if !layout.has_stencil() {
            return Ok(None);
        }
        let pipeline = context.pipeline(&key((None, Medium::Clear), layout))?;
        Ok(Some(Self { pipeline, vertices: context.stream(&covering_triangle(0.0))?, bits }))
    }

    pub fn draw(&self, encoder: &Encoder) {
        set_up(
            encoder,
            self.pipeline,
            self.vertices,
            None,
            StencilFace::default().then(StencilOp::Zero, self.bits.mask()),
        );
        encoder.draw(0..3);
    }
}

fn key((blend, medium): OutlineVariant, pass: PassLayout) -> PipelineKey {
    const IN_AIR: u32 = size_of::<AirPaint>() as u32;
    const FOG_SET: &[BindingKind] = &[BindingKind::Uniform, BindingKind::Texture];
    let (name, vertex, fragment, interface) = match medium {
        Medium::Clear => ("portal paint", &FLAT_VERT, &FLAT_FRAG, Interface { sets: &[], push_bytes: 16 }),
        Medium::Haze => ("portal in haze", &AIR_VERT, &HAZY_FRAG, Interface { sets: &[], push_bytes: IN_AIR }),
        Medium::Fog => {
            ("portal under fog", &AIR_VERT, &FOGGED_FRAG, Interface { sets: &[FOG_SET], push_bytes: IN_AIR })
        }
    };
    let attributes = vec![(0, vk::Format::R32G32B32_SFLOAT, 0)];
    PipelineKey {
        name: if blend.is_some() { name } else { "portal stencil" },
        interface,
        vertex: Code::Builtin(vertex),
        fragment: blend.map(|_| Code::Builtin(fragment)),
        constants: Vec::from_iter((medium != Medium::Clear).then(|| pass.wants_encoded_output().into())),
        streams: vec![VertexStream { stride: size_of::<Vec3>() as u32, per_instance: false, attributes }],
        blend: blend.unwrap_or(BlendState::Replace),
        color_mask: if blend.is_some() { ColorMask::ALL } else { ColorMask::NONE },
        further_outputs: 0,
        pass,
    }
}

fn set_up(encoder: &Encoder, pipeline: Pipeline, vertices: Slice, depth: Option<DepthTest>, stencil: StencilFace) {
    encoder.bind_pipeline(pipeline);
    encoder.bind_vertices(0, vertices);
    encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
    encoder.set_depth(depth);
    encoder.set_stencil(Some(stencil.into()));
}
