//! Finds what each batch of a plan binds.

use std::collections::hash_map::Entry;

use ash::vk;
use rustc_hash::FxHashMap;

use super::draw::{DrawCall, Work};
use super::images::CoverageImage;
use super::pages::AtlasImages;
use super::target::{CanvasTarget, ReadablePicture};
use super::variant::{CanvasVariant, Texels};
use crate::assets::Assets;
use crate::error::Result;
use crate::gpu::{Binding, Context, Filter, Sampler, Wrap};
use crate::ui::plan::batch::{Look, Sampling, TexelSource};
use crate::ui::plan::compile::CanvasPlan;
use crate::ui::plan::planner::Solo;

/// All that a canvas's batches can sample.
#[derive(Clone, Copy)]
pub(super) struct Samplable<'a> {
    pub assets: &'a Assets,
    pub pages: &'a AtlasImages,
    pub coverage: Option<vk::ImageView>,
    pub sheets: &'a [vk::ImageView],
    pub picture: Option<&'a ReadablePicture>,
}

impl Samplable<'_> {
    pub fn calls(self, context: &mut Context, plan: &CanvasPlan, target: &CanvasTarget) -> Result<Vec<DrawCall>> {
        if plan.batches.is_empty() {
            return Ok(Vec::new());
        }
        context.gpu.facts.check_indexable("the number of vertices in a canvas on this device", plan.vertices.len())?;
        let records = Binding::Storage(context.stream(&plan.records)?);
        let shared = [context.stream(&plan.vertices)?, context.stream(&plan.indices)?];
        let (white, exact) = (self.assets.white.binding(), Sampler::exact());
        let coverage = self
            .coverage
            .map_or(Ok(white), |view| context.sampler(exact).map(|sampler| Binding::texture(view, sampler)))?;
        let fog = fog_set(context, white, target)?;
        let (mut sets, mut pipelines) = (FxHashMap::default(), FxHashMap::default());
        let mut calls = Vec::with_capacity(plan.batches.len());
        for batch in &plan.batches {
            let (look, extra) =
                (plan.looks[batch.state.look as usize], batch.state.material.and_then(|(_, texture)| texture));
            let (set, texels) = match sets.entry((batch.needs.source, extra, batch.state.look)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let (Look { shading, fade }, image) =
                        (look, Sampling { source: batch.needs.source, ..Sampling::default() });
                    let found = [self.find(context, image)?, self.find(context, shading)?, self.find(context, fade)?];
                    let extra = extra
                        .map_or(Ok(white), |texture| self.assets.textures.get(texture).map(|entry| entry.binding()))?;
                    let bindings = [records, found[0].0, extra, coverage, found[1].0, found[2].0];
                    *new.insert((context.descriptor_set("canvas", &bindings)?, found.map(|(_, texels)| texels)))
                }
            };
            let work = match batch.state.solo.map(|index| &plan.solos[index]) {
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
            let variant = CanvasVariant::of(batch, look, texels, CoverageImage::side(context), target);
            let pipeline = match pipelines.entry(variant) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(variant.pipeline(context, self.assets, target.layout)?),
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
        Ok(calls)
    }

    fn find(self, context: &mut Context, Sampling { source, tiled, .. }: Sampling) -> Result<(Binding, Texels)> {
        let mut sampler = |filter| {
            let wrap = if tiled { Wrap::Repeat } else { Wrap::Clamp };
            context.sampler(Sampler::default().filter(filter, filter).wrap(wrap, wrap))
        };
        Ok(match (source, self.picture) {
            (None, _) | (Some(TexelSource::Sheet(None)), None) => (self.assets.white.binding(), Texels::None),
            (Some(TexelSource::Sheet(None)), Some(picture)) => {
                let texels = if picture.is_linear { Texels::PremultipliedLinear } else { Texels::Atlas };
                (Binding::texture(picture.view, sampler(Filter::Linear)?), texels)
            }
            (Some(TexelSource::Sheet(Some(sheet))), _) => {
                (Binding::texture(self.sheets[sheet], sampler(Filter::Linear)?), Texels::Atlas)
            }
            (Some(TexelSource::Page { page, pixelated }), _) => {
                let filter = if pixelated { Filter::Nearest } else { Filter::Linear };
                (Binding::texture(self.pages.view(page), sampler(filter)?), Texels::Atlas)
            }
            (Some(TexelSource::Texture { texture, premultiplied }), _) => {
                let entry = self.assets.textures.get(texture)?;
                let view = entry.encoded_view.as_ref().map_or(entry.view, |view| view.raw());
                let texels = match (entry.encoded_view.is_some() || entry.view_is_encoded, premultiplied) {
                    (true, true) => Texels::PremultipliedSrgb,
                    (true, false) => Texels::StraightSrgb,
                    (false, true) => Texels::PremultipliedLinear,
                    (false, false) => Texels::StraightLinear,
                };
                (
                    Binding::Texture(view, if tiled { sampler(Filter::Linear)? } else { entry.sampler }, entry.layout),
                    texels,
                )
            }
        })
    }
}

/// With no fog nothing reads the set, but it must be bound all the same.
fn fog_set(context: &mut Context, white: Binding, target: &CanvasTarget) -> Result<vk::DescriptorSet> {
    let placed = target.fog.map(|fog| fog.world_from_canvas).unwrap_or_default();
    let placed = [placed.x_axis / target.density, placed.y_axis / target.density, placed.w_axis];
    let placed = Binding::Uniform(context.stream(&placed)?);
    let [bands, atlas] = target.fog.map_or([placed, white], |fog| fog.bindings);
    context.descriptor_set("canvas fog", &[bands, atlas, placed])
}
