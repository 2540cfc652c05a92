//! The masks that take a stencil level, and which of them are in the buffer.

use super::coverage::cells::CellRun;
use super::geometry::IndexRun;
use super::steps::StencilStep;
use crate::ui::rect::Rect;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct StencilId(pub usize);

/// A mask that takes a stencil level.
#[derive(Clone, Copy)]
pub(super) struct StencilMask {
    pub node: usize,
    pub parent: Option<StencilId>,
    pub level: usize,
    /// Holds all its content.
    pub bounds: Rect,
    /// The solid cells of a smooth mask, which it holds in place of the node's shape.
    pub interior: Option<CellRun>,
}

#[derive(Default)]
pub(super) struct StencilStack {
    pub layers: Vec<StencilMask>,
    /// What is in the buffer, outermost first, each with where its pieces start in `raised`.
    pub pushed: Vec<(StencilId, usize)>,
    pub raised: Vec<IndexRun>,
    pub deepest: u8,
}

impl StencilStack {
    pub fn nest(&mut self, node: usize, parent: Option<StencilId>, bounds: Rect) -> StencilId {
        self.layers.push(StencilMask { node, parent, level: self.level(parent) + 1, bounds, interior: None });
        StencilId(self.layers.len() - 1)
    }

    pub fn level(&self, layer: Option<StencilId>) -> usize {
        layer.map_or(0, |layer| self.layers[layer.0].level)
    }

    pub fn is_pushed(&self, id: StencilId) -> bool {
        self.pushed.get(self.layers[id.0].level - 1).is_some_and(|(there, _)| *there == id)
    }

    pub fn note(&mut self, step: StencilStep, piece: &IndexRun) {
        if matches!(step, StencilStep::Raise(_) | StencilStep::RaiseAndPaint(_)) && !piece.indices.is_empty() {
            self.raised.push(piece.clone());
        }
    }
}
