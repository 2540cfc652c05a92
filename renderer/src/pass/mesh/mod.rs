//! Draws the objects of every view, and their shadows.

mod calls;
mod deform;
mod dressing;
mod features;
mod instance_table;
mod lamps;
mod materials;
mod programs;
mod rehearsal;
mod shadows;
mod uniforms;
mod views;

use std::sync::Arc;

use ash::vk;
use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use self::calls::{Calls, Linker};
use self::deform::DeformedShapes;
use self::features::Features;
use self::instance_table::InstanceTables;
pub(crate) use self::lamps::Lamps;
pub use self::lamps::{LampBinding, LampUniform, LightInView};
use self::materials::MaterialSets;
use self::programs::Setting;
use self::shadows::{LAMP_FORMAT, SUN_FORMAT, ShadowAtlas};
use self::uniforms::{PointLightData, SkyUniform, ViewUniform};
use self::views::{MeshVisit, ViewCalls, ViewLinker};
use crate::assets::Assets;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Binding, Context, DeviceImage, Encoder, ImageInfo, PassLayout, Sampler};
use crate::plan::index::WorldIndex;
use crate::plan::{Part, Stock, Visit, WorldPlan};
use crate::scene::fog_bands::{FogBands, FrameFog, SpaceFog};
use crate::scene::{Sky, Space};
use crate::timing::FrameStats;

/// The two shadow atlases come first among a picture's passes.
const FIRST_VIEW_PASS: usize = 2;

/// The shadow maps of one picture.
#[derive(Default)]
pub(crate) struct ShadowAtlases {
    sun: ShadowAtlas,
    lamps: ShadowAtlas,
}

impl ShadowAtlases {
    pub fn bytes(&self) -> u64 {
        [&self.sun, &self.lamps].into_iter().flat_map(|atlas| &atlas.image).map(DeviceImage::bytes).sum()
    }
}

/// What the pass keeps on the device between frames.
pub(crate) struct MeshStore {
    tables: InstanceTables,
    materials: MaterialSets,
    deformed: DeformedShapes,
    /// For each world that was rehearsed, all its kinds of lamp.
    lamp_stand_ins: Vec<Features>,
    /// Bound where there are no shadows, and while an atlas is being drawn.
    blank: Arc<DeviceImage>,
}

impl MeshStore {
    pub fn new(context: &mut Context) -> Result<Self> {
        let info = ImageInfo::new(
            Extent::new(1, 1),
            SUN_FORMAT,
            vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST,
        );
        let blank = Arc::new(DeviceImage::new(&context.gpu, "a blank shadow map", info)?);
        context.uploads.initialize(&blank, None);
        let (tables, materials, deformed, lamp_stand_ins) = Default::default();
        Ok(Self { tables, materials, deformed, lamp_stand_ins, blank })
    }

    /// Queues the instances that have changed, and returns the world's table of them.
    pub fn update_instances(&mut self, context: &mut Context, index: &mut WorldIndex) -> Result<Binding> {
        self.tables.update(context, index)
    }
}

/// What the pass is prepared from.
pub(crate) struct MeshSetup<'a, 's> {
    pub assets: &'a Assets,
    pub stock: &'a Stock<'s>,
    pub plan: &'a WorldPlan,
    pub passes: &'a [(Visit, PassLayout)],
    pub instances: Binding,
    pub fog: &'a FrameFog,
    /// Those in view, or in a rehearsal all that could be.
    pub spaces: &'a [Space],
}

fn shining_sky(stock: &Stock<'_>, space: Space) -> Option<Sky> {
    stock.world.lighting(space).sky.filter(|sky| sky.light > 0.0)
}

/// What every view of a space adds to its objects.
fn features_of_space(stock: &Stock<'_>, space: Space) -> Features {
    Features::SKY_LIT.when(shining_sky(stock, space).is_some())
        | Features::HAZED.when(stock.frame.haze.is_some())
        | Features::TINTED.when(stock.frame.tint() != 0.0)
}

fn features_of_fog(fog: Option<&SpaceFog>) -> Features {
    fog.map_or(Features::NONE, |fog| Features::FOGGED | Features::FOG_IN_BANDS.when(fog.is_banded))
}

pub(crate) struct MeshPass {
    calls: Calls,
    /// By pass, then by view.
    views: Vec<Vec<ViewCalls>>,
    pub lamps: Lamps,
    /// The depth of empty space.
    far: f32,
    /// The draws of shadow maps that are no objects.
    outline_draws: u32,
}

impl MeshPass {
    /// Makes the calls of every view, and records the shadows that no longer hold.
    pub fn prepare(
        context: &mut Context,
        (store, atlases): (&mut MeshStore, &mut ShadowAtlases),
        encoder: &Encoder,
        setup: &MeshSetup<'_, '_>,
    ) -> Result<Self> {
        let MeshSetup { assets, stock, plan, .. } = *setup;
        let (lights, blank, linking) = (&plan.lights, store.blank.view(), encoder.cpu_scope("cull and batch"));
        if context.is_rehearsing() && !store.lamp_stand_ins.contains(&rehearsal::lamp_features(stock.world)) {
            store.lamp_stand_ins.push(rehearsal::lamp_features(stock.world));
        }
        let mut linker = Linker::new(context, assets, (&mut store.materials, &store.lamp_stand_ins), stock, &plan.list);
        let sun_calls = atlases.sun.link(&mut linker, &lights.sun_atlas, SUN_FORMAT)?;
        let lamp_calls = atlases.lamps.link(&mut linker, &lights.lamp_atlas, LAMP_FORMAT)?;
        let shadows = [atlases.sun.view(&lights.sun_atlas), atlases.lamps.view(&lights.lamp_atlas)]
            .map(|view| view.unwrap_or(blank));
        let lamps = Lamps::new(linker.context, lights, shadows[1], stock.frame.host_lighting)?;

        let (points, point_ranges) = PointLightData::of_views(plan, assets.shaders.len() > 0);
        let points = Binding::Storage(linker.context.stream(&points)?);
        let no_fog = [Binding::Uniform(linker.context.stream(&[FogBands::zeroed()])?), assets.white.binding()];
        let frame_set = |context: &mut Context,
                         fog: Option<&SpaceFog>,
                         sky: Option<(vk::ImageView, SkyUniform)>,
                         shadows: [vk::ImageView; 2]| {
            let LampBinding { records, links, sampler, .. } = lamps.binding;
            let [bands, fog_atlas] = fog.map_or(no_fog, SpaceFog::bindings);
            let bindings = [
                bands,
                fog.map_or(assets.white.binding(), |fog| Binding::texture(fog.first.view, fog.first.sampler)),
                Binding::texture(shadows[0], sampler),
                points,
                setup.instances,
                Binding::texture(shadows[1], sampler),
                Binding::Texels(records),
                Binding::Texels(links),
                fog_atlas,
                Binding::texture(sky.map_or(assets.white.view, |(view, _)| view), context.sampler(Sampler::clamped())?),
                Binding::Uniform(context.stream(&[sky.map(|(_, uniform)| uniform).unwrap_or_default()])?),
            ];
            context.descriptor_set("the frame", &bindings)
        };
        let mut spaces = FxHashMap::default();
        for &space in setup.spaces {
            let panorama = |sky: Sky| {
                assets.panoramas.get(sky.panorama).map(|it| (it.reflections.view(), SkyUniform::new(sky, it)))
            };
            let sky = shining_sky(stock, space).map(panorama).transpose()?;
            spaces.insert(space, (frame_set(linker.context, setup.fog.get(&space), sky, shadows)?, sky));
        }
        let mut most_attachments = 0;
        let passes = Vec::from_iter(setup.passes.iter().map(|&(visit, layout)| {
            let earlier_attachments = most_attachments;
            most_attachments = most_attachments.max(layout.colors().len());
            MeshVisit { visit, layout, earlier_attachments }
        }));
        let mut views = Vec::from_iter(passes.iter().map(|_| Vec::with_capacity(plan.views.len())));
        for (place, (view, points)) in plan.tree.views.iter().zip(point_ranges).enumerate() {
            let features = features_of_space(stock, view.space)
                | Features::SHADOWED.when(lights.sun_tiles[place].is_some())
                | Features::POINT_LIGHTS.when(!points.is_empty())
                | lamps.features(view.space).when(lights.has_lamps[place]);
            let ((set, sky), fog) = (&spaces[&view.space], features_of_fog(setup.fog.get(&view.space)));
            let uniform = ViewUniform::new(stock, plan, place, (&lamps, points), sky.as_ref().map(|(_, sky)| sky));
            let (uniform, relief) = (linker.add_uniform(uniform), view.exit.map_or(0.0, |exit| exit.relief));
            for ((number, &pass), views) in (FIRST_VIEW_PASS..).zip(&passes).zip(&mut views) {
                let setting = Setting { features, layout: pass.layout, pass: number, uniform, relief };
                let mut in_view = ViewLinker { linker: &mut linker, view, screen: &plan.screen, pass, setting, fog };
                let calls = in_view.link(&plan.views[place], *set)?;
                let dressings = if pass.visit.blends { in_view.link_dressings(&plan.tree)? } else { 0..0 };
                views.push(ViewCalls { dressings, ..calls });
            }
        }
        if linker.context.is_rehearsing() {
            rehearsal::anticipate(&mut linker, setup, &passes)?;
        }
        drop(linking);
        let calls = linker.finish(encoder, &mut store.deformed)?;

        if sun_calls.is_some() || lamp_calls.is_some() {
            let set = frame_set(context, None, None, [blank; 2])?;
            context.flush_uploads(encoder)?;
            let _scope = encoder.scope("shadows");
            for (atlas, atlas_calls) in [(&mut atlases.sun, sun_calls), (&mut atlases.lamps, lamp_calls)] {
                atlas_calls.iter().for_each(|atlas_calls| atlas.record(encoder, atlas_calls, &calls, set));
            }
        }
        let maps = lights.sun_atlas.maps.iter().chain(&lights.lamp_atlas.maps);
        let outline_draws = maps.map(|map| 1 + u32::from(!map.stops.is_empty())).sum();
        Ok(Self { calls, views, lamps, far: plan.screen.depth_order.far(), outline_draws })
    }

    pub fn draw_opaque(&self, encoder: &Encoder, (pass, view): (usize, usize), part: Part) {
        let view = &self.views[pass][view];
        self.calls.record(encoder, view.frame_set, view.calls.opaque[part as usize].clone());
    }

    pub fn draw_dressings(&self, encoder: &Encoder, (pass, view): (usize, usize)) {
        let view = &self.views[pass][view];
        self.calls.record(encoder, view.frame_set, view.dressings.clone());
    }

    /// Draws the blended objects that lie just behind the view's `run`th canvas, or in front of the last.
    pub fn draw_blended(&self, encoder: &Encoder, (pass, view): (usize, usize), run: usize) {
        let view = &self.views[pass][view];
        self.calls.record(encoder, view.frame_set, view.calls.blended[run].clone());
    }

    /// Draws what the camera holds in `area`. Every other pixel keeps its depth.
    pub fn draw_held(&self, encoder: &Encoder, pass: usize, area: vk::Rect2D) {
        let view = &self.views[pass][0];
        if !view.calls.held.is_empty() {
            encoder.set_viewport_and_depths(area, [self.far; 2]);
            self.calls.record(encoder, view.frame_set, view.clear_for_held.clone());
            encoder.set_viewport(area);
            self.calls.record(encoder, view.frame_set, view.calls.held.clone());
        }
    }

    /// The stencil bits that objects write.
    pub fn scratch_bits(stock: &Stock<'_>, plan: &WorldPlan) -> u8 {
        let raw = plan.list.batches.iter().filter_map(|batch| stock.key(batch.key).stencil);
        raw.fold(0, |bits, (_, raw)| bits | raw.front.bits_written() | raw.back.bits_written())
    }

    pub fn count(&self, stats: &mut FrameStats) {
        stats.draw_calls += self.calls.all.len() as u32 + self.outline_draws;
        stats.triangles += self.calls.triangles();
    }
}
