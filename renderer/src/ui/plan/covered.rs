//! Gives draws smooth edges, by cutting them to the cells of their own coverage and of their masks'.

use super::batch::DRAW_CALL_IN_PIXELS;
use super::coverage::cells::{CellChoice, CellRun};
use super::coverage::store::{CoverageId, SetOperation};
use super::planner::CanvasPlanner;
use super::shapes::Brush;
use super::stencil_stack::StencilId;
use crate::ui::recording::{Draw, EDGE};
use crate::ui::rect::Rect;
use crate::ui::shape::ShapeKind;

impl CanvasPlanner<'_> {
    /// What a smooth mask lets through, with the smooth masks around it. It is worked out when a draw first needs it.
    fn mask_coverage(&mut self, mask: usize) -> CoverageId {
        if let Some(known) = self.smooth_masks[mask].coverage {
            return known;
        }
        let (node, parent) = (&self.canvas.masks[self.smooth_masks[mask].node], self.smooth_masks[mask].parent);
        let window = self.sampled(node.bounds.intersection(self.root_region().cut));
        let (outer, store) = (parent.map(|parent| self.mask_coverage(parent)), &mut self.memory.coverage);
        let own = store.shape(&node.mask.shape, &node.transform, window);
        let coverage = match (outer, node.mask.inverted) {
            (None, false) => own,
            (Some(outer), false) => store.combine(SetOperation::Intersect, own, outer),
            (outer, true) => {
                let outer = outer.unwrap_or_else(|| store.full(window));
                store.combine(SetOperation::Subtract, outer, own)
            }
        };
        *self.smooth_masks[mask].coverage.insert(coverage)
    }

    /// The pixels whose coverage a draw within `bounds` reads: in the world it is filtered.
    fn sampled(&self, bounds: Rect) -> Rect {
        if self.target.in_world && !bounds.is_empty() { bounds.inset(-EDGE) } else { bounds }
    }

    /// The cells that a draw is cut to; `None` if it needs none.
    pub(super) fn cells(&mut self, draw: &Draw, mask: Option<usize>, bounds: Rect) -> Option<CellRun> {
        let window = self.sampled(bounds);
        let masked = mask.map(|mask| self.mask_coverage(mask)).filter(|&id| !self.memory.coverage.is_solid(id, window));
        let store = &mut self.memory.coverage;
        let coverage = match &draw.shape.0 {
            ShapeKind::Path(path, style) if self.target.smooth && draw.has_smooth_edge() => {
                let own = store.path(path, *style, &draw.transform, window);
                masked.map_or(own, |masked| store.combine(SetOperation::Intersect, own, masked))
            }
            _ => masked?,
        };
        Some(store.cells(coverage, self.target.in_world))
    }

    /// Hands `each` a brush for the cells, or two where enough of them are solid to be worth a cheaper shader.
    pub(super) fn with_cells(&mut self, cells: CellRun, brush: &Brush, mut each: impl FnMut(&mut Self, &Brush)) {
        let cut = brush.pen.cut;
        let solid = || cells.only(CellChoice::Solid).within(self.memory.coverage.all_cells(), cut);
        let worth_it = cut.area() > DRAW_CALL_IN_PIXELS
            && solid().map(|cell| cell.rect.intersection(cut).area()).sum::<f32>() > DRAW_CALL_IN_PIXELS;
        if worth_it {
            each(self, &Brush { cells: Some(cells.only(CellChoice::Solid)), ..*brush });
        }
        each(self, &brush.covered(if worth_it { cells.only(CellChoice::Edges) } else { cells }));
    }

    /// A stencil level that holds the solid inside of a smooth mask, so that a mesh need be cut only along the edge.
    pub(super) fn interior(&mut self, mask: usize, outer: Option<StencilId>, bounds: Rect) -> Option<StencilId> {
        if !self.may_borrow_stencil || self.stencil.level(outer) >= self.target.bits.mask().into() {
            return None;
        }
        let coverage = self.mask_coverage(mask);
        if self.memory.coverage.is_solid(coverage, bounds) {
            return None;
        }
        let solid = self.memory.coverage.cells(coverage, false).only(CellChoice::Solid);
        solid.within(self.memory.coverage.all_cells(), bounds).next()?;
        let smooth = &mut self.smooth_masks[mask];
        let known = smooth.interior.filter(|&id| self.stencil.layers[id.0].parent == outer);
        Some(*smooth.interior.insert(known.unwrap_or_else(|| {
            let id = self.stencil.nest(smooth.node, outer, smooth.cut);
            self.stencil.layers[id.0].interior = Some(solid);
            id
        })))
    }
}
