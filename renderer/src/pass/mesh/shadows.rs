//! Draws the stale parts of a shadow atlas.

use std::ops::Range;

use ash::vk;
use embrasure_shaders::world::FLAT_VERT;
use glam::IVec2;

use super::calls::{Calls, DrawState, Linker};
use super::features::Features;
use super::programs::Setting;
use super::uniforms::ViewUniform;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{
    Attachment, BlendState, Code, Context, DepthTest, DeviceImage, Encoder, ImageInfo, ImageUse, Interface, Msaa,
    PassLayout, Pipeline, PipelineKey, RenderPass, RenderPassKey, Slice, VertexStream,
};
use crate::plan::PixelBox;
use crate::plan::shadow::drawing::AtlasDrawing;
use crate::stencil::ColorMask;

/// A sun's depth is linear, and needs no more. A lamp's falls with the distance, and needs floats.
pub(super) const SUN_FORMAT: vk::Format = vk::Format::D16_UNORM;
pub(super) const LAMP_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

#[derive(Default)]
pub(super) struct ShadowAtlas {
    pub image: Option<DeviceImage>,
    /// Whether it has left the undefined layout.
    drawn: bool,
}

/// Ready to be recorded.
pub(super) struct AtlasCalls<'a> {
    drawing: &'a AtlasDrawing,
    pass: RenderPass,
    flat: Pipeline,
    vertices: Slice,
    /// For each map.
    casters: Vec<Range<usize>>,
}

impl ShadowAtlas {
    /// The view to sample, if it will have been drawn by then.
    pub fn view(&self, drawing: &AtlasDrawing) -> Option<vk::ImageView> {
        self.image.as_ref().filter(|_| self.drawn || !drawing.maps.is_empty()).map(DeviceImage::view)
    }

    /// None if there is nothing to draw.
    pub fn link<'a>(
        &mut self,
        linker: &mut Linker<'_, '_>,
        drawing: &'a AtlasDrawing,
        format: vk::Format,
    ) -> Result<Option<AtlasCalls<'a>>> {
        let Some(area) = drawing.maps.iter().map(|map| map.scissor).reduce(PixelBox::union) else { return Ok(None) };
        let extent = Extent::new(drawing.side, drawing.side);
        let image = match self.image.take().filter(|image| image.info.extent == extent) {
            Some(image) => image,
            None => {
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
                self.drawn = false;
                DeviceImage::new(&linker.context.gpu, "a shadow atlas", ImageInfo::new(extent, format, usage))?
            }
        };
        let pass = linker.context.render_pass(
            pass_key(format),
            &[self.image.insert(image).view()],
            extent,
            area.at(IVec2::ZERO),
        )?;
        // Both faces cast, so that an open or sliced object leaves no hole in its shadow.
        let (cull, front) = (vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        let depth = DepthTest { compare: drawing.order.nearer(), write: true };
        let (state, mut casters) = (DrawState { cull, front, depth, bias: [0.0; 2], stencil: None }, Vec::new());
        for map in &drawing.maps {
            let start = linker.calls.len();
            for leg in map.legs.iter().filter(|leg| !leg.batches.is_empty()) {
                let uniform = linker.add_uniform(ViewUniform::bare(leg.clip_from_world, leg.origin));
                let setting = Setting { uniform, ..setting(pass.layout) };
                for batch in &linker.list.batches[leg.batches.clone()] {
                    let call = linker.call(batch, linker.stock.key(batch.key), &setting, state)?;
                    linker.calls.push(call);
                }
            }
            casters.push(start..linker.calls.len());
        }
        let (flat, vertices) = (flat_pipeline(linker.context, pass.layout)?, linker.context.stream(&drawing.vertices)?);
        Ok(Some(AtlasCalls { drawing, pass, flat, vertices, casters }))
    }

    pub fn record(&mut self, encoder: &Encoder, atlas: &AtlasCalls<'_>, calls: &Calls, frame_set: vk::DescriptorSet) {
        let Some(image) = &self.image else { return };
        let transition = |from, to| encoder.transition_part(image.raw(), vk::ImageAspectFlags::DEPTH, 0, 1, from, to);
        let resting =
            if std::mem::replace(&mut self.drawn, true) { ImageUse::SAMPLED } else { ImageUse::SAMPLED.discarded() };
        transition(resting, ImageUse::DEPTH);
        encoder.begin_pass(&atlas.pass);
        for (map, casters) in atlas.drawing.maps.iter().zip(&atlas.casters) {
            encoder.set_viewport(map.viewport.at(IVec2::ZERO));
            encoder.set_scissor(map.scissor.at(IVec2::ZERO));
            encoder.bind_pipeline(atlas.flat);
            encoder.bind_vertices(0, atlas.vertices);
            encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
            encoder.set_stencil(None);
            for (compare, vertices) in [(vk::CompareOp::ALWAYS, &map.fills), (atlas.drawing.order.nearer(), &map.stops)]
            {
                if !vertices.is_empty() {
                    encoder.set_depth(Some(DepthTest { compare, write: true }));
                    encoder.draw(vertices.clone());
                }
            }
            calls.record(encoder, frame_set, casters.clone());
        }
        encoder.end_pass();
        transition(ImageUse::DEPTH, ImageUse::SAMPLED);
    }
}

/// Makes the pipelines of outlines for both atlases, and returns what their casters are drawn with.
pub(super) fn anticipate(context: &mut Context) -> Result<[Setting; 2]> {
    let mut for_format = |format| {
        let layout = context.layout_of(pass_key(format))?;
        flat_pipeline(context, layout).map(|_| setting(layout))
    };
    Ok([for_format(SUN_FORMAT)?, for_format(LAMP_FORMAT)?])
}

fn pass_key(format: vk::Format) -> RenderPassKey {
    let depth = Some(Attachment { format, load: vk::AttachmentLoadOp::LOAD, store: vk::AttachmentStoreOp::STORE });
    RenderPassKey { name: "shadows", color: None, depth, msaa: Msaa::X1, resolve: false }
}

fn setting(layout: PassLayout) -> Setting {
    let pass = usize::from(layout.depth_stencil == LAMP_FORMAT);
    Setting { features: Features::DEPTH_ONLY, layout, pass, uniform: 0, relief: 0.0 }
}

fn flat_pipeline(context: &mut Context, pass: PassLayout) -> Result<Pipeline> {
    context.pipeline(&PipelineKey {
        name: "shadow outlines",
        interface: Interface { sets: &[], push_bytes: 0 },
        vertex: Code::Builtin(&FLAT_VERT),
        fragment: None,
        constants: Vec::new(),
        streams: vec![VertexStream {
            stride: 12,
            per_instance: false,
            attributes: vec![(0, vk::Format::R32G32B32_SFLOAT, 0)],
        }],
        blend: BlendState::Replace,
        color_mask: ColorMask::NONE,
        further_outputs: 0,
        pass,
    })
}
