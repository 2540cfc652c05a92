//! Turns a canvas's plan into commands.

mod draw;
mod pages;
mod variant;

use std::collections::hash_map::Entry;

pub(crate) use draw::{CanvasView, PreparedCanvas};
use draw::{DrawCall, Work};
use pages::Pages;
use rustc_hash::FxHashMap;
use variant::{Texels, Variant};

use super::canvas::Canvas;
use super::plan::{Atlas, Batch, Plan, PlanTarget, Solo, Source};
use crate::gpu::{Binding, PassLayout};
use crate::stencil::StencilBits;
use crate::{Extent, Filter, Resources, Result, Sampler, Texture};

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
    let shared = [context.stream(&plan.vertices)?, context.stream(&plan.indices)?];
    let (batches, solos, levels) = (std::mem::take(&mut plan.batches), std::mem::take(&mut plan.solos), plan.levels);
    let (mut sets, mut pipelines) = (FxHashMap::default(), FxHashMap::default());
    let mut calls = Vec::with_capacity(batches.len());
    for batch in batches {
        let (image, texels) = image_binding(resources, &batch)?;
        let extra = batch.state.material.and_then(|(_, texture)| texture);
        let set = match sets.entry((batch.needs.source, extra)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let bindings = [records, image, material_binding(resources, extra)?];
                *new.insert(resources.context.descriptor_set("canvas", &bindings)?)
            }
        };
        let work = match batch.state.solo.map(|index| &solos[index]) {
            None => Work::Draw { buffers: shared, indices: batch.indices.clone(), placement: None },
            Some(Solo::Mesh { data, transform, visible }) => Work::Draw {
                buffers: [resources.context.stream(data.vertex_bytes())?, resources.context.stream(&data.indices)?],
                indices: 0..data.indices.len() as u32,
                placement: Some((*transform, *visible)),
            },
            Some(Solo::Callback { callback, rect, visible }) => {
                Work::Callback { callback: callback.clone(), rect: *rect, visible: *visible }
            }
        };
        let variant = Variant::of(&batch, texels, target);
        let pipeline = match pipelines.entry(variant) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(variant.pipeline(resources, target.layout)?),
        };
        calls.push(DrawCall { step: batch.state.step, alpha_cutoff: batch.state.alpha_cutoff, pipeline, set, work });
    }
    Ok(PreparedCanvas { target: *target, calls, levels })
}

fn image_binding(resources: &mut Resources, batch: &Batch) -> Result<(Binding, Texels)> {
    Ok(match batch.needs.source {
        None => (resources.assets.white.binding(), Texels::None),
        Some(Source::Page { page, pixelated }) => {
            let filter = if pixelated { Filter::Nearest } else { Filter::Linear };
            let sampler = resources.context.sampler(Sampler::clamped().filter(filter, filter))?;
            (Binding::texture(resources.ui.pages.view(page), sampler), Texels::Atlas)
        }
        Some(Source::Texture { texture, premultiplied }) => {
            let entry = resources.assets.textures.get(texture)?;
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
    Ok(texture.map_or(Ok(&resources.assets.white), |texture| resources.assets.textures.get(texture))?.binding())
}
