//! Draws portal outlines: into the stencil to open and close them, and in colour when they stay closed.

use std::ops::Range;

use ash::vk;
use embrasure_shaders::world::{FLAT_FRAG, FLAT_VERT};
use glam::{Vec3, Vec4};

use crate::color::{Color, level_color};
use crate::error::Result;
use crate::gpu::{
    Blend, Code, Context, DepthTest, Encoder, Interface, PassLayout, Pipeline, PipelineKey, Slice, VertexStream,
};
use crate::plan::ViewTree;
use crate::scene::DepthOrder;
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
        let [red, green, blue, alpha] =
            color.to_linear().lerp(level_color(level).to_linear(), self.level_tint).to_array();
        self.layout.output(if self.level_tint == 0.0 { color } else { Color::linear(red, green, blue, alpha) })
    }
}

pub(crate) struct PortalPass {
    /// Writes only depth and stencil.
    mark: Pipeline,
    fill: Pipeline,
    blend: Pipeline,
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
        paints: Paints,
        depth: DepthOrder,
        bits: StencilBits,
        scratch_bits: u8,
    ) -> Result<Self> {
        let start = plan.vertices.len() as u32;
        plan.vertices.extend(covering_triangle(depth.far()));
        let vertices = context.stream(&plan.vertices)?;
        let mut pipeline = |name, blend| flat_pipeline(context, name, blend, paints.layout);
        Ok(Self {
            mark: pipeline("portal stencil", None)?,
            fill: pipeline("portal fill", Some(Blend::Replace))?,
            blend: pipeline("portal fade", Some(Blend::Over))?,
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

    /// Lowers the stencil to `level` again, leaving the portal's own depth and any fade.
    pub fn close(&self, encoder: &Encoder, plan: &ViewTree, level: u8, aperture: usize) {
        let aperture = &plan.apertures[aperture];
        let deeper = StencilFace { compare: Compare::Less, ..self.within(level) };
        let lower = deeper.then(StencilOp::Replace, self.level_bits | self.scratch_bits);
        let fades = aperture.fade > 0.0 && self.paints.level_tint == 0.0;
        if fades {
            let end = self.paints.output(aperture.end_color.unwrap_or(self.paints.background), level);
            encoder.push(self.blend, &(end * aperture.fade));
        }
        self.draw(encoder, if fades { self.blend } else { self.mark }, Some(OVERWRITE), lower, &aperture.closing);
    }

    /// Paints a view's closed portals and rims.
    pub fn surfaces(&self, encoder: &Encoder, plan: &ViewTree, view: usize) {
        let level = plan.views[view].level;
        for aperture in &plan.apertures[plan.views[view].apertures.clone()] {
            let closed = aperture.child.is_none() && !aperture.vertices.is_empty();
            let end = closed.then(|| (&aperture.vertices, aperture.end_color.unwrap_or(self.paints.background)));
            for (vertices, color) in
                end.into_iter().chain(aperture.rim.as_ref().map(|(vertices, color)| (vertices, *color)))
            {
                // The wall behind is drawn later, if at all, so there is nothing to blend with.
                let color = if color == self.paints.background { color } else { color.with_alpha(1.0) };
                encoder.push(self.fill, &self.paints.output(color, level));
                self.draw(
                    encoder,
                    self.fill,
                    Some(DepthTest { compare: self.nearer, write: true }),
                    self.within(level),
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
            pipeline: flat_pipeline(context, "portal stencil", None, layout)?,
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
fn flat_pipeline(
    context: &mut Context,
    name: &'static str,
    blend: Option<Blend>,
    pass: PassLayout,
) -> Result<Pipeline> {
    context.pipeline(&PipelineKey {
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
        blend: blend.unwrap_or(Blend::Replace),
        color_mask: if blend.is_some() { ColorMask::ALL } else { ColorMask::NONE },
        pass,
    })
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
