//! Draws portal outlines: into the stencil to open and close them, and in colour when they stay closed.

use std::ops::Range;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use embrasure_shaders::fog::{RIM_FRAG, RIM_VERT};
use embrasure_shaders::world::{FLAT_FRAG, FLAT_VERT};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::color::{Color, level_color};
use crate::error::Result;
use crate::gpu::{
    BindingKind, BlendState, Code, Context, DepthTest, Encoder, Interface, PassLayout, Pipeline, PipelineKey, Slice,
    VertexStream,
};
use crate::plan::{Aperture, ViewNode, ViewTree};
use crate::scene::fog_bands::FrameFog;
use crate::scene::{DepthOrder, Space};
use crate::stencil::{ColorMask, Compare, StencilBits, StencilFace, StencilOp};

/// The flat colours of a frame.
#[derive(Clone, Copy)]
pub(crate) struct Paints {
    pub background: Color,
    pub level_tint: f32,
    pub layout: PassLayout,
}

impl Paints {
    /// `color` as a view at `level` writes it.
    pub fn output(&self, color: Color, level: u8) -> Vec4 {
        self.layout.output(self.tinted(color, level))
    }

    fn tinted(&self, color: Color, level: u8) -> Color {
        let [red, green, blue, alpha] =
            color.to_linear().lerp(level_color(level).to_linear(), self.level_tint).to_array();
        if self.level_tint == 0.0 { color } else { Color::linear(red, green, blue, alpha) }
    }
}

/// `Paint` in `rim.frag`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FoggedPaint {
    color: Vec4,
    world_from_ndc: [Vec4; 3],
}

/// What paints rims and end colours under fog.
struct FoggedPainter {
    fill: Pipeline,
    blend: Pipeline,
    sets: FxHashMap<Space, vk::DescriptorSet>,
}

impl FoggedPainter {
    fn new(context: &mut Context, fog: &FrameFog, pass: PassLayout) -> Result<Self> {
        const SETS: &[&[BindingKind]] = &[&[BindingKind::Uniform, BindingKind::Texture]];
        let mut pipeline = |blend| {
            context.pipeline(&PipelineKey {
                interface: Interface { sets: SETS, push_bytes: size_of::<FoggedPaint>() as u32 },
                vertex: Code::Builtin(&RIM_VERT),
                fragment: Some(Code::Builtin(&RIM_FRAG)),
                constants: vec![pass.wants_encoded_output().into()],
                ..flat_key("portal under fog", Some(blend), pass)
            })
        };
        let (fill, blend) = (pipeline(BlendState::Replace)?, pipeline(BlendState::Over)?);
        let sets = fog.iter().map(|(&space, fog)| Ok((space, context.descriptor_set("fog", &fog.bindings())?)));
        Ok(Self { fill, blend, sets: sets.collect::<Result<_>>()? })
    }
}

pub(crate) struct PortalPass {
    /// Writes only depth and stencil.
    mark: Pipeline,
    fill: Pipeline,
    blend: Pipeline,
    fogged: Option<FoggedPainter>,
    vertices: Slice,
    /// A triangle over the whole viewport, at the far depth.
    far: Range<u32>,
    paints: Paints,
    nearer: vk::CompareOp,
    level_bits: u8,
    /// The reserved bits that objects write. Closing a view zeroes them, so that its parent never sees them.
    scratch_bits: u8,
}

impl PortalPass {
    pub fn prepare(
        context: &mut Context,
        plan: &mut ViewTree,
        (paints, fog): (Paints, &FrameFog),
        depth: DepthOrder,
        bits: StencilBits,
        scratch_bits: u8,
    ) -> Result<Self> {
        let start = plan.vertices.len() as u32;
        plan.vertices.extend(covering_triangle(depth.far()));
        let vertices = context.stream(&plan.vertices)?;
        let under_fog = paints.level_tint < 1.0
            && !fog.is_empty()
            && plan.apertures.iter().any(|aperture| aperture.in_fog.is_some());
        let fogged = under_fog.then(|| FoggedPainter::new(context, fog, paints.layout)).transpose()?;
        let mut pipeline = |name, blend| context.pipeline(&flat_key(name, blend, paints.layout));
        Ok(Self {
            fogged,
            mark: pipeline("portal stencil", None)?,
            fill: pipeline("portal fill", Some(BlendState::Replace))?,
            blend: pipeline("portal fade", Some(BlendState::Over))?,
            vertices,
            far: start..start + 3,
            paints,
            nearer: depth.nearer(),
            level_bits: bits.mask(),
            scratch_bits,
        })
    }

    fn draw(
        &self,
        encoder: &Encoder,
        pipeline: Pipeline,
        depth: Option<DepthTest>,
        stencil: StencilFace,
        vertices: &Range<u32>,
    ) {
        draw_flat(encoder, pipeline, self.vertices, depth, stencil, vertices.clone());
    }

    /// Readies the colour of a portal in `view`, laid over what is there by `opacity` or in its place, and returns the
    /// pipeline that paints it.
    fn paint(
        &self,
        encoder: &Encoder,
        (view, aperture): (&ViewNode, &Aperture),
        color: Color,
        opacity: Option<f32>,
    ) -> Pipeline {
        let (color, share) = (self.paints.tinted(color, view.level), opacity.unwrap_or(1.0));
        if let (Some(painter), Some(place)) = (&self.fogged, aperture.in_fog)
            && let Some(&set) = painter.sets.get(&view.space)
        {
            let pipeline = if opacity.is_some() { painter.blend } else { painter.fill };
            let color = color.to_linear().with_w(1.0) * color.alpha() * share;
            encoder.bind_sets(pipeline, 0, &[set], &[]);
            encoder.push(pipeline, &FoggedPaint { color, world_from_ndc: place.world_from_ndc });
            return pipeline;
        }
        let pipeline = if opacity.is_some() { self.blend } else { self.fill };
        encoder.push(pipeline, &(self.paints.layout.output(color) * share));
        pipeline
    }

    fn within(&self, level: u8) -> StencilFace {
        StencilFace::equal(level, self.level_bits)
    }

    /// Raises the stencil from `level` wherever nothing hides the portal.
    pub fn open(&self, encoder: &Encoder, plan: &ViewTree, level: u8, aperture: usize) {
        let raise = self.within(level).then(StencilOp::IncrementWrap, self.level_bits);
        self.draw(
            encoder,
            self.mark,
            Some(DepthTest { compare: self.nearer, write: false }),
            raise,
            &plan.apertures[aperture].vertices,
        );
    }

    /// Writes the sky and the far depth over the view at `level`. Clearing the attachments would ignore the stencil.
    pub fn repaint(&self, encoder: &Encoder, level: u8) {
        encoder.push(self.fill, &self.paints.output(self.paints.background, level));
        self.draw(encoder, self.fill, Some(OVERWRITE), self.within(level), &self.far);
    }

    /// Lowers the stencil to the level of `view` again, leaving the portal's own depth and any fade.
    pub fn close(&self, encoder: &Encoder, plan: &ViewTree, view: usize, aperture: usize) {
        let (view, aperture) = (&plan.views[view], &plan.apertures[aperture]);
        let deeper = StencilFace { compare: Compare::Less, ..self.within(view.level) };
        let lower = deeper.then(StencilOp::Replace, self.level_bits | self.scratch_bits);
        let fades = aperture.fade > 0.0 && self.paints.level_tint == 0.0;
        let end = aperture.end_color.unwrap_or(self.paints.background);
        let pipeline = if fades { self.paint(encoder, (view, aperture), end, Some(aperture.fade)) } else { self.mark };
        self.draw(encoder, pipeline, Some(OVERWRITE), lower, &aperture.closing);
    }

    /// Paints a view's closed portals and rims.
    pub fn surfaces(&self, encoder: &Encoder, plan: &ViewTree, view: usize) {
        let view = &plan.views[view];
        for aperture in &plan.apertures[view.apertures.clone()] {
            let closed = aperture.child.is_none() && !aperture.vertices.is_empty();
            let end = closed.then(|| (&aperture.vertices, aperture.end_color.unwrap_or(self.paints.background)));
            for (vertices, color) in
                end.into_iter().chain(aperture.rim.as_ref().map(|(vertices, color)| (vertices, *color)))
            {
                // The wall behind is drawn later, if at all, so there is nothing to blend with.
                let color = if color == self.paints.background { color } else { color.with_alpha(1.0) };
                self.draw(
                    encoder,
                    self.paint(encoder, (view, aperture), color, None),
                    Some(DepthTest { compare: self.nearer, write: true }),
                    self.within(view.level),
                    vertices,
                );
            }
        }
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
    pub fn prepare(context: &mut Context, layout: PassLayout, bits: StencilBits) -> Result<Self> {
        Ok(Self {
            pipeline: context.pipeline(&flat_key("portal stencil", None, layout))?,
            vertices: context.stream(&covering_triangle(0.0))?,
            bits,
        })
    }

    pub fn draw(&self, encoder: &Encoder) {
        draw_flat(
            encoder,
            self.pipeline,
            self.vertices,
            None,
            StencilFace::default().then(StencilOp::Zero, self.bits.mask()),
            0..3,
        );
    }
}

fn covering_triangle(depth: f32) -> [Vec3; 3] {
    [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|(x, y)| Vec3::new(x, y, depth))
}

/// With no `blend` it writes no colour.
fn flat_key(name: &'static str, blend: Option<BlendState>, pass: PassLayout) -> PipelineKey {
    PipelineKey {
        name,
        interface: Interface { sets: &[], push_bytes: 16 },
        vertex: Code::Builtin(&FLAT_VERT),
        fragment: blend.map(|_| Code::Builtin(&FLAT_FRAG)),
        constants: Vec::new(),
        streams: vec![VertexStream {
            stride: 12,
            per_instance: false,
            attributes: vec![(0, vk::Format::R32G32B32_SFLOAT, 0)],
        }],
        blend: blend.unwrap_or(BlendState::Replace),
        color_mask: if blend.is_some() { ColorMask::ALL } else { ColorMask::NONE },
        pass,
    }
}

fn draw_flat(
    encoder: &Encoder,
    pipeline: Pipeline,
    buffer: Slice,
    depth: Option<DepthTest>,
    stencil: StencilFace,
    vertices: Range<u32>,
) {
    encoder.bind_pipeline(pipeline);
    encoder.bind_vertices(0, buffer);
    encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
    encoder.set_depth(depth);
    encoder.set_stencil(Some(stencil.into()));
    encoder.draw(vertices);
}

const OVERWRITE: DepthTest = DepthTest { compare: vk::CompareOp::ALWAYS, write: true };
