//! Prepares and records the objects of every view.

mod programs;
mod shadows;
pub(crate) mod uniforms;

use std::ops::Range;

use ash::vk;
use glam::IVec2;
use rustc_hash::FxHashMap;

use self::programs::{Program, Programs, Usage, feature};
pub(crate) use self::shadows::Shadows;
use self::shadows::{Contents, ShadowAtlas};
use crate::error::Result;
use crate::gpu::{Binding, DepthTest, Encoder, ImageUse, PassLayout, Slice};
use crate::pass::mesh::uniforms::ViewUniform;
use crate::plan::batches::{Batch, DrawList, DrawOrder, ViewBatches};
use crate::plan::frustum::Frustum;
use crate::plan::index::WorldIndex;
use crate::plan::index::item::BatchKey;
use crate::plan::shadow_layout::ShadowLayout;
use crate::plan::{Part, Screen, ViewTree};
use crate::resources::Resources;
use crate::scene::fog::FogMode;
use crate::scene::{Camera, Frame, World};
use crate::stencil::{StencilFace, StencilState};

/// What the pass is prepared from.
pub(crate) struct MeshSetup<'a> {
    pub frame: &'a Frame<'a>,
    pub world: &'a World,
    pub camera: &'a Camera,
    pub index: &'a WorldIndex,
    pub plan: &'a ViewTree,
    pub screen: &'a Screen,
    pub layout: PassLayout,
    /// For each view, the depths of its world canvases, farthest first.
    pub canvas_depths: &'a [Vec<f32>],
}

struct Call {
    program: usize,
    instances: Range<u32>,
    cull: vk::CullModeFlags,
    front: vk::FrontFace,
    depth: DepthTest,
    bias: [f32; 2],
    stencil: Option<StencilState>,
}

pub(crate) struct MeshPass {
    programs: Vec<Program>,
    calls: Vec<Call>,
    /// Ranges of the calls.
    views: Vec<ViewBatches>,
    instances: Slice,
    /// Frame and view.
    sets: [vk::DescriptorSet; 2],
    /// The stencil bits that objects write.
    pub scratch_bits: u8,
}

/// Turns batches into calls.
struct Linker<'a> {
    setup: &'a MeshSetup<'a>,
    resources: &'a mut Resources,
    batches: &'a [Batch],
    finder: Programs,
    found: FxHashMap<(u32, u32), usize>,
    pass: MeshPass,
}

impl MeshPass {
    /// Culls and batches every view, and records the shadow pass if the last one no longer holds.
    pub fn prepare(
        resources: &mut Resources,
        shadows: &mut Shadows,
        encoder: &Encoder,
        setup: &MeshSetup<'_>,
    ) -> Result<Self> {
        let MeshSetup { frame, world, plan, .. } = *setup;
        let (shadow_layout, tiles) =
            ShadowLayout::new(plan, world, setup.index, shadows.tile_side, resources.context.gpu.facts.max_side());
        let blank = shadows.blank();
        let atlas =
            (!shadow_layout.tiles.is_empty()).then(|| shadows.take(&resources.context, &shadow_layout)).transpose()?;
        let (atlas_view, atlas_side) =
            atlas.as_ref().map_or((blank, 1), |atlas| (atlas.image.view(), atlas.image.info.extent.width));
        // Fog can hide a caster without the world's changing.
        let contents = frame.fog.is_none().then(|| Contents::new(&shadow_layout, world, resources));
        let stale = atlas.filter(|atlas| contents.is_none() || atlas.contents != contents);

        let planning = encoder.cpu_scope("cull and batch");
        let mut list = DrawList::new(setup.index, resources, frame);
        let (mut uniforms, mut lights, mut views, mut casters) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (place, view) in plan.views.iter().enumerate() {
            views.push(list.add_view(plan, place, setup.screen, &setup.canvas_depths[place])?);
            let mut uniform = ViewUniform::new(
                view,
                setup.camera,
                setup.screen.clip,
                world.lighting(view.space),
                frame.level_tint,
                &mut lights,
            );
            if let Some(pair) = tiles[place] {
                uniform.shadow = shadow_layout.uniform(pair, uniform.origin(), atlas_side);
            }
            uniforms.push(uniform);
        }
        for tile in shadow_layout.tiles.iter().filter(|_| stale.is_some()) {
            casters.push(list.add_casters(tile.space, &Frustum::new(tile.middle(), tile.sides()))?);
            uniforms.push(ViewUniform::bare(tile.clip_from_world(), tile.middle()));
        }
        let DrawList { instances, batches, .. } = list;

        let fog = frame.fog.as_ref().map(|overlay| overlay.binding(&resources.fogs)).transpose()?;
        let fog_texture =
            fog.as_ref().map_or(resources.assets.white.binding(), |fog| Binding::texture(fog.view, fog.sampler));
        let context = &mut resources.context;
        let fog_uniform = Binding::Uniform(context.stream(&[fog.map(|fog| fog.uniform).unwrap_or_default()])?);
        let mut frame_bindings = [
            fog_uniform,
            fog_texture,
            Shadows::binding(context, atlas_view)?,
            Binding::Storage(context.stream(&lights)?),
        ];
        let one_view = Slice { size: size_of::<ViewUniform>() as u64, ..context.stream(&uniforms)? };
        let sets = [
            context.descriptor_set("frame", &frame_bindings)?,
            context.descriptor_set("views", &[Binding::DynamicUniform(one_view)])?,
        ];
        let pass = Self {
            programs: Vec::new(),
            calls: Vec::new(),
            views: Vec::new(),
            instances: context.stream_each(&instances)?,
            sets,
            scratch_bits: 0,
        };
        let mut linker = Linker {
            setup,
            resources,
            batches: &batches,
            finder: Programs::default(),
            found: FxHashMap::default(),
            pass,
        };
        for (place, view) in views.into_iter().enumerate() {
            linker.link_view(place, view, tiles[place].is_some(), uniforms[place].has_point_lights())?;
        }
        drop(planning);
        if let Some(atlas) = stale {
            frame_bindings[2] = Shadows::binding(&mut linker.resources.context, blank)?;
            linker.record_shadows(encoder, atlas, &shadow_layout, &casters, &frame_bindings)?;
            atlas.contents = contents;
        }
        Ok(linker.pass)
    }

    pub fn draw_opaque(&self, encoder: &Encoder, view: usize, part: Part) {
        self.record(encoder, self.sets, view, self.views[view].opaque[part as usize].clone());
    }

    /// Draws the blended objects that lie just behind the view's `run`th canvas, or in front of the last.
    pub fn draw_blended(&self, encoder: &Encoder, view: usize, run: usize) {
        self.record(encoder, self.sets, view, self.views[view].blended[run].clone());
    }

    pub fn draw_calls(&self) -> u32 {
        self.calls.len() as u32
    }

    pub fn triangles(&self) -> u64 {
        self.calls
            .iter()
            .map(|call| call.instances.len() as u64 * u64::from(self.programs[call.program].index_count / 3))
            .sum()
    }

    fn record(&self, encoder: &Encoder, sets: [vk::DescriptorSet; 2], uniform: usize, calls: Range<usize>) {
        let mut last: Option<&Program> = None;
        for call in &self.calls[calls] {
            let program = &self.programs[call.program];
            if last.is_none_or(|last| last.pipeline != program.pipeline) {
                encoder.bind_pipeline(program.pipeline);
            }
            if last.is_none() {
                encoder.bind_sets(program.pipeline, 0, &sets, &[(uniform * size_of::<ViewUniform>()) as u32]);
                encoder.bind_vertices(1, self.instances);
            }
            if last.is_none_or(|last| last.sets != program.sets) {
                encoder.bind_sets(program.pipeline, 2, &program.sets, &[]);
            }
            if last.is_none_or(|last| last.shape != program.shape) {
                encoder.bind_vertices(0, program.shape);
                encoder.bind_vertices(2, program.detail);
                encoder.bind_indices(program.indices);
            }
            encoder.set_culling(call.cull, call.front);
            encoder.set_biased_depth(Some(call.depth), call.bias);
            encoder.set_stencil(call.stencil);
            encoder.draw_indexed(0..program.index_count, call.instances.clone());
            last = Some(program);
        }
    }
}

impl Linker<'_> {
    fn program(&mut self, kind: u32, usage: Usage) -> Result<usize> {
        if let Some(&place) = self.found.get(&(kind, usage.features)) {
            return Ok(place);
        }
        self.pass.programs.push(self.finder.find(self.resources, &self.setup.index.kinds[kind as usize], usage)?);
        Ok(*self.found.entry((kind, usage.features)).or_insert(self.pass.programs.len() - 1))
    }

    fn link_view(&mut self, place: usize, mut view: ViewBatches, shadowed: bool, point_lights: bool) -> Result<()> {
        let MeshSetup { frame, layout, .. } = *self.setup;
        let features = [
            (shadowed, feature::SHADOWED),
            (point_lights, feature::POINT_LIGHTS),
            (layout.wants_encoded_output(), feature::ENCODE_OUTPUT),
            (frame.level_tint != 0.0, feature::TINTED),
        ];
        let features = features.into_iter().filter(|&(on, _)| on).map(|(_, feature)| feature).sum();
        for range in view.opaque.iter_mut().chain(&mut view.blended) {
            let start = self.pass.calls.len();
            self.batches[range.clone()].iter().try_for_each(|batch| self.link_batch(batch, place, features))?;
            *range = start..self.pass.calls.len();
        }
        self.pass.views.push(view);
        Ok(())
    }

    fn link_batch(&mut self, batch: &Batch, view: usize, features: u32) -> Result<()> {
        let MeshSetup { frame, layout, .. } = *self.setup;
        let (view, kind) = (&self.setup.plan.views[view], &self.setup.index.kinds[batch.kind as usize]);
        let phase = DrawOrder::of(kind, self.resources, frame.fog.as_ref());
        // Screen-space fog covers only what was drawn before it.
        let fogged =
            !kind.fog_exempt && frame.fog.is_some_and(|fog| fog.mode == FogMode::Surface || phase != DrawOrder::Opaque);
        let program =
            self.program(batch.kind, Usage { features: features | if fogged { feature::FOGGED } else { 0 }, layout })?;
        let culls: &[_] = match (self.pass.programs[program].double_sided, phase) {
            (false, _) => &[vk::CullModeFlags::BACK],
            // The far side of a glass goes under its near side.
            (true, DrawOrder::Blended) => &[vk::CullModeFlags::FRONT, vk::CullModeFlags::BACK],
            (true, _) => &[vk::CullModeFlags::NONE],
        };
        let front = if view.reverses_winding() == kind.mirrored {
            vk::FrontFace::COUNTER_CLOCKWISE
        } else {
            vk::FrontFace::CLOCKWISE
        };
        let depth = DepthTest {
            compare: self.setup.screen.depth_order.nearer(),
            write: kind.writes_depth && phase != DrawOrder::Blended,
        };
        let bias = self.setup.screen.yield_bias().map(|step| step * f32::from(kind.yields));
        let stencils = self.stencils(kind, view.level)?;
        // Two-sided glass is drawn one object at a time, or every far side would go under every near one.
        let run = if culls.len() > 1 { 1 } else { batch.instances.len() };
        for first in batch.instances.clone().step_by(run) {
            for (&cull, &stencil) in culls.iter().flat_map(|cull| stencils.iter().map(move |stencil| (cull, stencil))) {
                self.pass.calls.push(Call {
                    program,
                    instances: first..first + run as u32,
                    cull,
                    front,
                    depth,
                    bias,
                    stencil,
                });
            }
        }
        Ok(())
    }

    /// The stencil state of each draw that a kind needs at `level`.
    fn stencils(&mut self, kind: &BatchKey, level: u8) -> Result<Vec<Option<StencilState>>> {
        let bits = self.setup.frame.stencil_bits();
        let Some((_, raw)) = kind.stencil else {
            // The camera's own objects are drawn while the stencil is zero everywhere.
            return Ok(vec![(level > 0).then(|| StencilFace::equal(level, bits.mask()).into())]);
        };
        self.pass.scratch_bits |= raw.front.bits_written() | raw.back.bits_written();
        Ok(if level == 0 { vec![Some(raw)] } else { raw.confined_to(level, bits)?.into_iter().map(Some).collect() })
    }

    fn record_shadows(
        &mut self,
        encoder: &Encoder,
        atlas: &mut ShadowAtlas,
        layout: &ShadowLayout,
        casters: &[Range<usize>],
        frame_bindings: &[Binding],
    ) -> Result<()> {
        let (context, image) = (&mut self.resources.context, &atlas.image);
        let sets = [context.descriptor_set("shadow frame", frame_bindings)?, self.pass.sets[1]];
        let mut pass =
            context.render_pass(shadows::PASS, &[image.view()], image.info.extent, layout.extent().at(IVec2::ZERO))?;
        pass.clear_depth = 1.0;
        let depth = DepthTest { compare: vk::CompareOp::LESS, write: true };
        let mut ranges = Vec::new();
        for batches in casters {
            let start = self.pass.calls.len();
            for batch in &self.batches[batches.clone()] {
                let program = self.program(batch.kind, Usage { features: feature::DEPTH_ONLY, layout: pass.layout })?;
                // Both faces cast, so that an open or sliced object leaves no hole in its shadow.
                let (cull, front) = (vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
                self.pass.calls.push(Call {
                    program,
                    instances: batch.instances.clone(),
                    cull,
                    front,
                    depth,
                    bias: [0.0; 2],
                    stencil: None,
                });
            }
            ranges.push(start..self.pass.calls.len());
        }
        let _scope = encoder.scope("shadows");
        let transition = |from, to| encoder.transition_part(image.raw(), vk::ImageAspectFlags::DEPTH, 0, 1, from, to);
        transition(ImageUse::SAMPLED.discarded(), ImageUse::DEPTH);
        encoder.begin_pass(&pass);
        for (tile, calls) in ranges.into_iter().enumerate() {
            encoder.set_viewport(layout.viewport(tile));
            encoder.set_scissor(layout.viewport(tile));
            self.pass.record(encoder, sets, self.pass.views.len() + tile, calls);
        }
        encoder.end_pass();
        transition(ImageUse::DEPTH, ImageUse::SAMPLED);
        Ok(())
    }
}
