//! The passes of a canvas, in the order in which they run.

use std::borrow::Cow;

use glam::{Affine2, UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::graph::{FilterJob, Layer, PICTURE, TaskWork};
use super::pack::Packing;
pub(in crate::ui) use super::pack::check_layer_memory;
use super::schedule::Scheduler;
use crate::error::{Error, Result, check_limit};
use crate::ui::recording::{CanvasRecording, Draw, EDGE, MaskNode};
use crate::ui::rect::Rect;
use crate::ui::shape::ShapeKind;

/// Each blend or backdrop that overlaps the one before takes a few.
const MAX_PASSES: usize = 16_384;

/// What a backdrop blur or a blend mode outside any group can read.
#[derive(Clone, Copy)]
pub(in crate::ui) enum Backdrop {
    /// The target, which lies at `origin` in an image of this size.
    Picture {
        origin: Vec2,
        size: Vec2,
    },
    /// Only the canvas's own earlier draws.
    Isolated,
    Unavailable,
}

pub(in crate::ui) struct CanvasPass<'a> {
    /// `None` for a pass on the target.
    pub sheet: Option<SheetPass>,
    /// In the pixels of the sheet or the target, with no groups.
    pub recording: Cow<'a, CanvasRecording>,
    pub filters: Vec<FilterJob>,
    /// The images that it samples; `None` is the target.
    pub reads: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub(in crate::ui) struct SheetPass {
    pub image: usize,
    pub used: UVec2,
    pub clears: bool,
}

pub(in crate::ui) struct LayerPlan<'a> {
    pub layers: Vec<Layer>,
    pub images: Vec<UVec2>,
    /// The last is on the target.
    pub passes: Vec<CanvasPass<'a>>,
}

impl<'a> LayerPlan<'a> {
    /// For a canvas of `size` pixels, of which each becomes `density` of the target's.
    pub fn new(recording: &'a CanvasRecording, size: Vec2, density: f32, backdrop: Backdrop) -> Result<Self> {
        if density == 1.0 && !recording.needs_layers() {
            let only =
                CanvasPass { sheet: None, recording: Cow::Borrowed(recording), filters: Vec::new(), reads: Vec::new() };
            return Ok(Self { layers: Vec::new(), images: Vec::new(), passes: vec![only] });
        }
        let orders = recording.painting_orders();
        let mut scheduler = Scheduler::new(recording, &orders);
        scheduler.graph.add_layer(Rect { min: Vec2::ZERO, max: size }, Vec2::splat(density));
        match backdrop {
            Backdrop::Unavailable if recording.reads_picture() => {
                let why = "needs what is drawn under it, which a host's pass cannot offer; \
                           put a blended group inside another with what it should blend with, or use Renderer::render";
                return Err(Error::invalid("a backdrop blur, or a blend mode outside any group,", why));
            }
            Backdrop::Isolated if recording.reads_picture() => scheduler.paint_isolated(PICTURE),
            _ => _ = scheduler.paint(PICTURE, 0, 0, &[]),
        }
        let Scheduler { mut graph, fades, .. } = scheduler;
        if let Backdrop::Picture { origin, size } = backdrop {
            (graph.layers[PICTURE].origin, graph.layers[PICTURE].sheet_size) = (origin, size);
        }
        let Packing { sheets, sheet_of, images, .. } = Packing::new(&mut graph)?;

        graph.tasks.sort_by_key(|task| (task.stage, sheet_of[task.layer]));
        let (mut passes, mut current) = (Vec::<CanvasPass>::new(), None);
        for task in graph.tasks {
            let sheet = sheet_of[task.layer];
            if current.replace((task.stage, sheet)) != Some((task.stage, sheet)) {
                let sheet = sheet.map(|sheet| &sheets[sheet]);
                let sheet = sheet.map(|sheet| SheetPass {
                    image: sheet.image,
                    used: sheet.used,
                    clears: task.stage == sheet.first_stage,
                });
                passes.push(CanvasPass { sheet, recording: Cow::default(), filters: Vec::new(), reads: Vec::new() });
                check_limit("the number of passes for a canvas's blends, blurs and groups", passes.len(), MAX_PASSES)?;
            }
            let Some(pass) = passes.last_mut() else { continue };
            for image in task.reads.iter().map(|&layer| graph.layers[layer].sheet) {
                pass.reads.extend((!pass.reads.contains(&image)).then_some(image));
            }
            match task.work {
                TaskWork::Filter(job) => pass.filters.push(job),
                TaskWork::Paint(draws) => {
                    let mut mover = Mover::new(recording, &graph.layers[task.layer], pass.recording.to_mut());
                    draws.into_iter().for_each(|draw| {
                        mover.draw(draw, &|mask, node| {
                            node.fade =
                                fades.get(&(mask, task.layer)).map(|(fade, _)| fade.clone()).or(node.fade.take());
                        })
                    });
                }
            }
        }
        Ok(Self { layers: graph.layers, images, passes })
    }
}

/// Moves a layer's draws, and the masks that they are under, to its place in its sheet.
struct Mover<'a> {
    from: &'a CanvasRecording,
    to: &'a mut CanvasRecording,
    view: Affine2,
    area: Rect,
    moved_masks: FxHashMap<usize, usize>,
}

impl<'a> Mover<'a> {
    fn new(from: &'a CanvasRecording, layer: &Layer, to: &'a mut CanvasRecording) -> Self {
        // A pass on the target has its viewport where the canvas is.
        let shift = if layer.sheet.is_some() { layer.shift() } else { Vec2::ZERO };
        let view = Affine2::from_scale_angle_translation(layer.scale, 0.0, shift);
        Self { from, to, view, area: layer.area.moved(shift), moved_masks: FxHashMap::default() }
    }

    /// The margin for a smooth edge is in texels, so a layer that is drawn small needs it again.
    fn bounds(&self, bounds: Rect, smooth_edge: bool, mask: Option<usize>) -> Rect {
        let scale = Vec2::new(self.view.x_axis.x, self.view.y_axis.y);
        let margin = if smooth_edge { (EDGE - scale * EDGE).max(Vec2::ZERO) } else { Vec2::ZERO };
        let moved = bounds.scaled(scale).moved(self.view.translation);
        let within = mask.map_or(self.area, |mask| self.to.masks[mask].bounds);
        if moved.is_empty() { Rect::NOTHING } else { moved.grown(margin).intersection(within) }
    }

    fn draw(&mut self, draw: Draw, finish: &dyn Fn(usize, &mut MaskNode)) {
        let mask = draw.mask.map(|mask| self.mask(mask, finish));
        let bounds = self.bounds(draw.bounds, draw.has_smooth_edge(), mask);
        self.to.draws.push(Draw { transform: self.view * draw.transform, mask, group: None, layer: 0, bounds, ..draw });
    }

    fn mask(&mut self, index: usize, finish: &dyn Fn(usize, &mut MaskNode)) -> usize {
        if let Some(&moved) = self.moved_masks.get(&index) {
            return moved;
        }
        let node = &self.from.masks[index];
        let parent = node.parent.map(|parent| self.mask(parent, finish));
        let smooth_edge = !node.is_crisp() && (node.smooth || matches!(node.mask.shape.0, ShapeKind::Rounded(_)));
        let bounds = self.bounds(node.bounds, smooth_edge, parent);
        let mut moved = MaskNode { transform: self.view * node.transform, parent, group: None, bounds, ..node.clone() };
        finish(index, &mut moved);
        self.to.masks.push(moved);
        self.moved_masks.insert(index, self.to.masks.len() - 1);
        self.to.masks.len() - 1
    }
}
