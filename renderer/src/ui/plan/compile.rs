//! A compiled canvas.

use glam::Vec4;

use super::batch::{Batcher, CanvasBatch, Look};
use super::clips::Clips;
use super::geometry::{Geometry, GpuVertex};
use super::layers::graph::Layer;
use super::planner::{CanvasPlanner, PlanMemory, PlannedTarget, Solo};
use super::stencil_stack::StencilStack;
use super::steps::StencilStep;
use crate::error::{Error, Result, check_limit};
use crate::ui::recording::{CanvasRecording, Draw};
use crate::ui::rect::Rect;
use crate::ui::shape::ShapeKind;

/// A compiled canvas. Planning into the same one again reuses its memory.
#[derive(Default)]
pub(in crate::ui) struct CanvasPlan {
    pub vertices: Vec<GpuVertex>,
    pub indices: Vec<u32>,
    pub records: Vec<Vec4>,
    pub batches: Vec<CanvasBatch>,
    pub solos: Vec<Solo>,
    pub looks: Vec<Look>,
    /// The stencil levels that its masks use.
    pub levels: u8,
    unsorted_indices: Vec<u32>,
}

impl CanvasPlan {
    /// `canvas` has no groups: its shadings name `layers` instead.
    pub fn compile(
        &mut self,
        canvas: &CanvasRecording,
        layers: &[Layer],
        mut target: PlannedTarget,
        memory: &mut PlanMemory,
    ) -> Result<()> {
        check_rounded_count(canvas, target)?;
        loop {
            // Triangles take no memory for each pixel, so they can draw what is too intricate to be smooth.
            target.smooth &= !memory.coverage.is_exhausted();
            let generation = memory.atlas.generation();
            self.compile_once(canvas, layers, target, memory)?;
            if memory.atlas.generation() == generation && !(target.smooth && memory.coverage.is_exhausted()) {
                return Ok(());
            }
        }
    }

    pub fn uses_stencil(&self) -> bool {
        self.batches.iter().any(|batch| batch.state.step != StencilStep::Paint(0))
    }

    fn compile_once(
        &mut self,
        canvas: &CanvasRecording,
        layers: &[Layer],
        target: PlannedTarget,
        memory: &mut PlanMemory,
    ) -> Result<()> {
        let raw_bits = check_stencil_use(canvas, target)?;
        self.vertices.clear();
        self.unsorted_indices.clear();
        let mut planner = CanvasPlanner {
            canvas,
            target,
            layers,
            memory,
            smooth_masks: Vec::new(),
            looks: vec![Look::default()],
            may_borrow_stencil: target.has_stencil && !target.in_world && raw_bits & target.bits.mask() == 0,
            geometry: Geometry {
                vertices: std::mem::take(&mut self.vertices),
                indices: std::mem::take(&mut self.unsorted_indices),
            },
            clips: Clips::default(),
            polygons: Vec::new(),
            stencil: StencilStack::default(),
            batcher: Batcher::new(target.size, canvas.draws.len(), target.batching),
            solos: Vec::new(),
            fault: None,
        };
        let (root, regions) = (planner.root_region(), planner.regions());
        for draw in &canvas.painting_orders()[0] {
            planner.draw(draw, draw.mask.map_or(root, |mask| regions[mask]))?;
            let what = "the data of a canvas's round shapes, gradients and materials in view, in 16-byte units,";
            check_limit(what, planner.clips.records.len(), Clips::MAX_RECORDS)?;
        }
        planner.pop_to(0);

        let CanvasPlanner { geometry, clips, stencil, batcher, solos, looks, fault, .. } = planner;
        self.batches = batcher.finish(&geometry.indices, &mut self.indices);
        (self.vertices, self.unsorted_indices) = (geometry.vertices, geometry.indices);
        (self.records, self.solos, self.looks, self.levels) = (clips.records, solos, looks, stencil.deepest);
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }
}

/// Judges by what was recorded and not by what is in view, so that an error does not come and go with scrolling.
/// Returns the bits that raw stencil uses.
fn check_stencil_use(canvas: &CanvasRecording, target: PlannedTarget) -> Result<u8> {
    let has_callbacks = canvas.draws.iter().any(Draw::is_callback);
    if has_callbacks && target.in_world {
        return Err(Error::invalid(
            "a canvas in the world",
            "cannot have callbacks; draw it to a render texture instead",
        ));
    }
    let has_masks = canvas.masks.iter().any(|node| !(node.mask.is_rounded() || (node.smooth && target.smooth)))
        || (canvas.draws.iter().filter(|draw| draw.is_all_or_nothing()))
            .any(|draw| canvas.outward(draw.mask).any(|(_, node)| !node.mask.is_rounded()));
    let raw_bits =
        canvas.draws.iter().filter_map(|draw| draw.paint.stencil).map(|state| state.bits_used()).reduce(|a, b| a | b);
    if !target.has_stencil && (has_masks || raw_bits.is_some()) {
        let cure = "raw stencil needs one, as do masks of images, texts and meshes, and paths that mask a material";
        return Err(Error::Stencil(format!("the canvas needs a stencil attachment, and the pass has none; {cure}")));
    }
    let overlap = raw_bits.unwrap_or(0) & target.bits.mask();
    if overlap != 0 && (has_masks || has_callbacks || target.in_world) {
        let cure = "reserve high bits for it, and keep its read and write masks to them";
        return Err(Error::Stencil(format!(
            "raw stencil uses bits {overlap:#010b}, which masks and portals own; {cure}"
        )));
    }
    Ok(raw_bits.unwrap_or(0))
}

/// Each takes a record, so that too many can be refused before any is compiled.
fn check_rounded_count(canvas: &CanvasRecording, target: PlannedTarget) -> Result<()> {
    if canvas.draws.len() <= Clips::MAX_SHAPES {
        return Ok(());
    }
    let screen = Rect { min: glam::Vec2::ZERO, max: target.size };
    let shown = canvas.draws.iter().filter(|draw| draw.paint.color.alpha() > 0.0 && draw.paint.stencil.is_none());
    let in_view = shown.filter(|draw| draw.bounds.overlaps(screen));
    let rounded =
        in_view.filter(|draw| matches!(draw.shape.0, ShapeKind::Rounded(shape) if !shape.is_crisp(&draw.transform)));
    check_limit("the number of ellipses and rounded rectangles in view", rounded.count(), Clips::MAX_SHAPES)
}
