//! Turns a canvas's plan into commands.

mod draw;
mod pages;

use ash::vk;
use embrasure_shaders::ui::{CANVAS_FRAG, CANVAS_VERT};
use rustc_hash::FxHashMap;

use draw::DrawCall;
pub(crate) use draw::{CanvasView, PreparedCanvas};
use pages::Pages;

use super::canvas::Canvas;
use super::paint::Blend;
use super::plan::{Atlas, Batch, GpuVertex, Plan, PlanTarget, Source};
use crate::gpu::{self, Binding, Code, Interface, PassLayout, PipelineKey, Slot, VertexStream};
use crate::stencil::StencilBits;
use crate::{Extent, Filter, Resources, Result, Sampler, Texture};

/// The records, the shape's image and the material's texture.
const INTERFACE: Interface =
    Interface { sets: &[&[Slot::Storage, Slot::Texture, Slot::Texture]], push_bytes: size_of::<draw::Push>() as u32 };

/// What the canvas keeps between frames.
#[derive(Default)]
pub(crate) struct UiResources {
    atlas: Atlas,
    pages: Pages,
    plan: Plan,
}

/// Where a canvas will be drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CanvasTarget {
    /// Of the viewport, or in the world of the canvas itself. Content outside it is cut.
    pub extent: Extent,
    pub layout: PassLayout,
    pub bits: StencilBits,
    pub in_world: bool,
    /// Tints the masks in place of painting the content.
    pub show_masks: bool,
}

/// What the texels of a batch's image hold: `EMB_TEXELS` in `canvas.glsl`.
#[derive(Clone, Copy)]
enum Texels {
    None,
    Atlas,
    StraightSrgb,
    StraightLinear,
    PremultipliedSrgb,
    PremultipliedLinear,
}

/// Does all that can fail, outside any render pass. The caller flushes the uploads afterwards.
pub(crate) fn prepare(resources: &mut Resources, canvas: &Canvas, target: &CanvasTarget) -> Result<PreparedCanvas> {
    target.extent.check("a canvas", Extent::MAX_SIDE)?;
    let Resources { context, ui: UiResources { atlas, pages, plan }, .. } = resources;
    let mask_view = target.show_masks.then(|| canvas.mask_view());
    let CanvasTarget { extent, layout, bits, in_world, .. } = *target;
    let planned = PlanTarget { size: extent.as_vec2(), bits, has_stencil: layout.has_stencil(), in_world };
    atlas.begin_frame(context.frame());
    plan.compile(mask_view.as_ref().unwrap_or(canvas), planned, atlas)?;
    pages.update(context, atlas)?;

    let records = Binding::Storage(context.stream(&plan.records)?);
    let mut prepared = PreparedCanvas {
        target: *target,
        vertices: context.stream(&plan.vertices)?,
        indices: context.stream(&plan.indices)?,
        calls: Vec::with_capacity(plan.batches.len()),
        callbacks: std::mem::take(&mut plan.callbacks),
        levels: plan.levels,
    };
    let mut sets = FxHashMap::default();
    for batch in std::mem::take(&mut plan.batches) {
        let (image, texels) = image_binding(resources, &batch)?;
        let extra = batch.state.material.and_then(|(_, texture)| texture);
        let key = (batch.needs.source, extra);
        if !sets.contains_key(&key) {
            let bindings = [records, image, material_binding(resources, extra)?];
            sets.insert(key, resources.context.descriptor_set("canvas", &bindings)?);
        }
        let pipeline = resources.context.pipeline(&pipeline_key(resources, &batch, texels, target)?)?;
        prepared.calls.push(DrawCall { pipeline, set: sets[&key], batch });
    }
    Ok(prepared)
}

fn image_binding(resources: &mut Resources, batch: &Batch) -> Result<(Binding, Texels)> {
    Ok(match batch.needs.source {
        None => (resources.white.binding(), Texels::None),
        Some(Source::Page { page, pixelated }) => {
            let filter = if pixelated { Filter::Nearest } else { Filter::Linear };
            let sampler = resources.context.sampler(Sampler::clamped().filter(filter, filter))?;
            (Binding::texture(resources.ui.pages.view(page), sampler), Texels::Atlas)
        }
        Some(Source::Texture { texture, premultiplied }) => {
            let entry = resources.textures.get(texture)?;
            let view = entry.encoded_view.as_ref().map_or(entry.view, |view| view.raw());
            let texels = match (entry.encoded_view.is_some() || entry.view_is_encoded, premultiplied) {
                (true, true) => Texels::PremultipliedSrgb,
                (true, false) => Texels::StraightSrgb,
                (false, true) => Texels::PremultipliedLinear,
                (false, false) => Texels::StraightLinear,
            };
            (Binding::Texture(view, entry.sampler, entry.layout), texels)
        }
    })
}

fn material_binding(resources: &Resources, texture: Option<Texture>) -> Result<Binding> {
    Ok(texture.map_or(Ok(&resources.white), |texture| resources.textures.get(texture))?.binding())
}

fn pipeline_key(resources: &Resources, batch: &Batch, texels: Texels, target: &CanvasTarget) -> Result<PipelineKey> {
    let Batch { state, needs, .. } = batch;
    let (mut vertex, mut fragment) = (Code::Builtin(&CANVAS_VERT), Code::Builtin(&CANVAS_FRAG));
    if let Some((shader, _)) = state.material {
        let shader = resources.shaders.get(shader)?;
        shader.check_fits(INTERFACE, "the canvas")?;
        vertex = shader.vertex.as_ref().map_or(vertex, |stage| stage.code.clone());
        fragment = shader.fragment.as_ref().map_or(fragment, |stage| stage.code.clone());
    }
    let replaces = state.blend == Blend::Replace;
    let discards =
        state.alpha_cutoff > 0.0 || ((replaces || state.step.writes_raw()) && (needs.clips > 0 || needs.polygon));
    let paints = state.step.paints();
    // By `constant_id` in `canvas.glsl`.
    let constants = vec![
        needs.clips.into(),
        texels as u32,
        state.blend as u32,
        discards.into(),
        (paints && !target.layout.wants_encoded_output()).into(),
        (paints && target.in_world).into(),
        state.material.is_some().into(),
        needs.polygon.into(),
    ];
    let attributes = vec![
        (0, vk::Format::R32G32_SFLOAT, std::mem::offset_of!(GpuVertex, position) as u32),
        (1, vk::Format::R32G32_SFLOAT, std::mem::offset_of!(GpuVertex, uv) as u32),
        (2, vk::Format::R8G8B8A8_UNORM, std::mem::offset_of!(GpuVertex, color) as u32),
        (3, vk::Format::R32_UINT, std::mem::offset_of!(GpuVertex, record) as u32),
    ];
    Ok(PipelineKey {
        name: if paints { "canvas" } else { "canvas mask" },
        interface: INTERFACE,
        vertex,
        fragment: (paints || discards).then_some(fragment),
        constants,
        streams: vec![VertexStream { stride: size_of::<GpuVertex>() as u32, per_instance: false, attributes }],
        blend: if paints && needs.blending && !replaces { gpu::Blend::Over } else { gpu::Blend::Replace },
        color_mask: state.color_mask,
        pass: target.layout,
    })
}
