//! Prepares a canvas: plans its passes, and keeps what they share between frames.

use std::rc::Rc;

use ash::vk;
use glam::{IVec2, UVec2};

use super::calls::Samplable;
use super::draw::{CanvasCounts, PreparedCanvas};
use super::filters::FilterDraw;
use super::images::{CoverageImage, SheetPool};
use super::pages::AtlasImages;
use super::target::{CanvasTarget, ReadablePicture};
use crate::assets::Assets;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Attached, Context, DeclaredPass, Encoder, Framebuffer, ImageUse, Initially, Msaa, PassList, Tracked};
use crate::ui::canvas::Canvas;
use crate::ui::plan::compile::CanvasPlan;
use crate::ui::plan::layers::graph::Layer;
use crate::ui::plan::layers::passes::{Backdrop, CanvasPass, LayerPlan, SheetPass};
use crate::ui::plan::planner::{PlanMemory, PlannedTarget};
use crate::ui::recording::CanvasRecording;

/// What the canvas keeps between frames.
#[derive(Default)]
pub(crate) struct CanvasStore {
    memory: PlanMemory,
    plan: CanvasPlan,
    pages: AtlasImages,
    coverage: CoverageImage,
    sheets: SheetPool,
}

/// One pass of a canvas.
pub(crate) enum CanvasStep {
    Layers(DeclaredPass<'static>),
    /// For the caller to draw in a pass on the target, which samples these images.
    Target(PreparedCanvas, Vec<Rc<Tracked>>),
}

/// What all the passes of one canvas are prepared with.
struct CanvasJob<'a> {
    assets: &'a Assets,
    picture: Option<&'a ReadablePicture>,
    layers: &'a [Layer],
    views: Vec<vk::ImageView>,
    batching: bool,
}

impl CanvasStore {
    pub fn begin_frame(&mut self, context: &Context) {
        self.memory.atlas.begin_frame(context.frame());
        self.pages.begin_frame(&mut self.memory.atlas);
        self.memory.coverage.begin_frame(context.frame(), CoverageImage::side(context).pow(2) as usize);
        self.coverage.begin_frame(context.frame());
        self.sheets.begin_frame();
    }

    /// Prepares a canvas for a pass that cannot be read or interrupted, and records its layers now.
    pub fn prepare_inside_pass(
        &mut self,
        context: &mut Context,
        assets: &Assets,
        encoder: &Encoder,
        canvas: &Canvas,
        target: &CanvasTarget,
    ) -> Result<PreparedCanvas> {
        let (mut layers, mut last) = (Vec::new(), (PreparedCanvas::empty(*target), Vec::new()));
        let (steps, counts) = self.prepare(context, assets, canvas, target, None)?;
        for step in steps {
            match step {
                CanvasStep::Layers(pass) => layers.push(pass),
                CanvasStep::Target(prepared, sampled) => last = (prepared, sampled),
            }
        }
        if !layers.is_empty() {
            let passes = PassList::new(context, layers)?;
            let passes = last.1.into_iter().fold(passes, |passes, image| passes.handing_over(image, ImageUse::SAMPLED));
            context.flush_uploads(encoder)?;
            passes.record(encoder);
        }
        Ok(PreparedCanvas { layer_counts: counts, ..last.0 })
    }

    /// Does all that can fail, outside any render pass, and returns the counts of the layers' passes too. The caller
    /// flushes the uploads afterwards. With no `picture` to read, there is one step on the target, which is the last.
    pub fn prepare(
        &mut self,
        context: &mut Context,
        assets: &Assets,
        canvas: &Canvas,
        target: &CanvasTarget,
        picture: Option<&ReadablePicture>,
    ) -> Result<(Vec<CanvasStep>, CanvasCounts)> {
        target.extent.check("a canvas", Extent::MAX_SIDE)?;
        canvas.check()?;
        let mask_view = target.show_masks.then(|| canvas.recording.mask_view());
        let backdrop = match picture {
            Some(picture) => Backdrop::Picture { origin: picture.origin.as_vec2(), size: picture.extent.as_vec2() },
            None if target.in_world => Backdrop::Isolated,
            None => Backdrop::Unavailable,
        };
        let recording = mask_view.as_ref().unwrap_or(&canvas.recording);
        let LayerPlan { layers, images, passes } =
            LayerPlan::new(recording, target.extent.as_vec2(), target.density, backdrop)?;
        let sheets = self.sheets.take_colors(context, &images)?;
        let views = sheets.iter().map(|sheet| sheet.view(&context.gpu, SheetPool::FORMAT, sheet.aspects));
        let job = CanvasJob {
            assets,
            picture,
            layers: &layers,
            views: views.collect::<Result<_>>()?,
            batching: canvas.batching,
        };

        let stencilled = passes.iter().filter(|pass| pass.recording.may_use_stencil()).filter_map(|pass| pass.sheet);
        let stencil_size = stencilled.map(|sheet| images[sheet.image]).reduce(UVec2::max);
        let (mut steps, mut counts, mut stencil) = (Vec::with_capacity(passes.len()), CanvasCounts::default(), None);
        for CanvasPass { sheet, recording, filters, reads } in passes {
            let image =
                |read: Option<usize>| read.map_or(picture.map(|picture| &picture.image), |sheet| sheets.get(sheet));
            let sampled = Vec::from_iter(reads.into_iter().filter_map(image).cloned());
            let Some(SheetPass { image, used, clears }) = sheet else {
                self.compile(&job, &recording, target, target.layout.has_stencil())?;
                steps.push(CanvasStep::Target(self.bind(context, &job, target)?, sampled));
                continue;
            };
            let extent = Extent::new(used.x, used.y);
            let mut on_sheet = CanvasTarget { extent, in_world: false, density: 1.0, fog: None, ..*target };
            self.compile(&job, &recording, &on_sheet, true)?;
            let format = context.gpu.facts.depth_format.into();
            let depth = match stencil_size.filter(|_| self.plan.uses_stencil()) {
                Some(size) if stencil.is_none() => Some(&*stencil.insert(self.sheets.take_stencil(context, size)?)),
                needed => needed.and(stencil.as_ref()),
            };
            let depth =
                depth.map(|image| Attached { image: image.clone(), format, initially: Initially::Cleared([0.0; 4]) });
            on_sheet.layout = context.pass_layout(SheetPool::FORMAT, depth.as_ref().map(|_| format), Msaa::X1)?;
            let prepared = self.bind(context, &job, &on_sheet)?.without_cleanup();
            let filters = FilterDraw::prepare(context, &filters, &layers, &job.views, on_sheet.layout)?;
            counts += prepared.counts();
            counts += CanvasCounts { draw_calls: filters.len() as u32, triangles: filters.len() as u64 };

            let initially = if clears { Initially::Cleared([0.0; 4]) } else { Initially::Kept };
            let color = Some(Attached { image: sheets[image].clone(), format: SheetPool::FORMAT, initially });
            steps.push(CanvasStep::Layers(DeclaredPass {
                name: "ui layers",
                framebuffer: Some(Framebuffer {
                    color,
                    depth,
                    resolve: None,
                    msaa: Msaa::X1,
                    extent,
                    area: extent.at(IVec2::ZERO),
                }),
                uses: sampled.into_iter().map(|image| (image, ImageUse::SAMPLED)).collect(),
                commands: Box::new(move |encoder| {
                    FilterDraw::record(&filters, encoder);
                    prepared.draw(encoder, IVec2::ZERO);
                }),
            }));
        }
        Ok((steps, counts))
    }

    fn compile(
        &mut self,
        job: &CanvasJob<'_>,
        recording: &CanvasRecording,
        target: &CanvasTarget,
        has_stencil: bool,
    ) -> Result<()> {
        let CanvasTarget { extent, bits, in_world, density, .. } = *target;
        let size = extent.as_vec2() * density;
        let planned =
            PlannedTarget { size, bits, has_stencil, in_world, density, smooth: true, batching: job.batching };
        self.plan.compile(recording, job.layers, planned, &mut self.memory)
    }

    /// Turns the plan that was compiled last into draw calls.
    fn bind(&mut self, context: &mut Context, job: &CanvasJob<'_>, target: &CanvasTarget) -> Result<PreparedCanvas> {
        let Self { memory, plan, pages, coverage, .. } = self;
        pages.update(context, &mut memory.atlas)?;
        let covered = plan.batches.iter().any(|batch| batch.needs.coverage);
        let coverage = covered.then(|| coverage.update(context, &mut memory.coverage)).transpose()?;
        let samplable = Samplable { assets: job.assets, pages, coverage, sheets: &job.views, picture: job.picture };
        let calls = samplable.calls(context, plan, target);
        // They hold the caller's meshes and callbacks.
        plan.solos.clear();
        Ok(PreparedCanvas { calls: calls?, levels: plan.levels, ..PreparedCanvas::empty(*target) })
    }
}
