//! Prepares a canvas: plans it, and finds what each batch binds.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::draw::{DrawCall, PreparedCanvas, Work};
use super::pages::Pages;
use super::target::CanvasTarget;
use super::variant::{CanvasVariant, Texels};
use crate::assets::Assets;
use crate::assets::Texture;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Binding, Context, Filter, Sampler};
use crate::ui::canvas::Canvas;
use crate::ui::plan::atlas::ImageAtlas;
use crate::ui::plan::batch::{CanvasBatch, TexelSource};
use crate::ui::plan::compile::CanvasPlan;
use crate::ui::plan::planner::{PlanTarget, Solo};

/// What the canvas keeps between frames.
#[derive(Default)]
pub(crate) struct CanvasStore {
    atlas: ImageAtlas,
    pages: Pages,
    plan: CanvasPlan,
}

impl CanvasStore {
    /// Does all that can fail, outside any render pass. The caller flushes the uploads afterwards.
    pub fn prepare(
        &mut self,
        context: &mut Context,
        assets: &Assets,
        canvas: &Canvas,
        target: &CanvasTarget,
    ) -> Result<PreparedCanvas> {
        target.extent.check("a canvas", Extent::MAX_SIDE)?;
        let Self { atlas, pages, plan } = self;
        let mask_view = target.show_masks.then(|| canvas.mask_view());
        let CanvasTarget { extent, layout, bits, in_world, .. } = *target;
        let planned = PlanTarget { size: extent.as_vec2(), bits, has_stencil: layout.has_stencil(), in_world };
        atlas.begin_frame(context.frame());
        plan.compile(mask_view.as_ref().unwrap_or(canvas), planned, atlas)?;
        pages.update(context, atlas)?;

        let records = Binding::Storage(context.stream(&plan.records)?);
        let shared = [context.stream(&plan.vertices)?, context.stream(&plan.indices)?];
        let (batches, solos, levels) =
            (std::mem::take(&mut plan.batches), std::mem::take(&mut plan.solos), plan.levels);
        let (mut sets, mut pipelines) = (FxHashMap::default(), FxHashMap::default());
        // With no fog nothing reads the set, but it must be bound all the same.
        let unread = Binding::Uniform(context.stream(&[0u32])?);
        let fog =
            context.descriptor_set("canvas fog", &target.fog.unwrap_or([unread, assets.white.binding(), unread]))?;
        let mut calls = Vec::with_capacity(batches.len());
        for batch in batches {
            let (image, texels) = image_binding(context, assets, pages, &batch)?;
            let extra = batch.state.material.and_then(|(_, texture)| texture);
            let set = match sets.entry((batch.needs.source, extra)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let bindings = [records, image, material_binding(assets, extra)?];
                    *new.insert(context.descriptor_set("canvas", &bindings)?)
                }
            };
            let work = match batch.state.solo.map(|index| &solos[index]) {
                None => Work::Draw { buffers: shared, indices: batch.indices.clone(), placement: None },
                Some(Solo::Mesh { data, transform, visible }) => Work::Draw {
                    buffers: [context.stream(data.vertex_bytes())?, context.stream(&data.indices)?],
                    indices: 0..data.indices.len() as u32,
                    placement: Some((*transform, *visible)),
                },
                Some(Solo::Callback { callback, rect, visible }) => {
                    Work::Callback { callback: callback.clone(), rect: *rect, visible: *visible }
                }
            };
            let variant = CanvasVariant::of(&batch, texels, target);
            let pipeline = match pipelines.entry(variant) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(variant.pipeline(context, assets, target.layout)?),
            };
            calls.push(DrawCall {
                step: batch.state.step,
                alpha_cutoff: batch.state.alpha_cutoff,
                pipeline,
                set,
                fog,
                work,
            });
        }
        Ok(PreparedCanvas { target: *target, calls, levels })
    }
}

fn image_binding(
    context: &mut Context,
    assets: &Assets,
    pages: &Pages,
    batch: &CanvasBatch,
) -> Result<(Binding, Texels)> {
    Ok(match batch.needs.source {
        None => (assets.white.binding(), Texels::None),
        Some(TexelSource::Page { page, pixelated }) => {
            let filter = if pixelated { Filter::Nearest } else { Filter::Linear };
            let sampler = context.sampler(Sampler::clamped().filter(filter, filter))?;
            (Binding::texture(pages.view(page), sampler), Texels::Atlas)
        }
        Some(TexelSource::Texture { texture, premultiplied }) => {
            let entry = assets.textures.get(texture)?;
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

fn material_binding(assets: &Assets, texture: Option<Texture>) -> Result<Binding> {
    Ok(texture.map_or(Ok(&assets.white), |texture| assets.textures.get(texture))?.binding())
}
