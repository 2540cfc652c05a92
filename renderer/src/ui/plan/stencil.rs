//! Pushes and pops stencil masks, as late as possible.
//!
//! A mask is pushed when a draw first needs it, and popped only when another needs its level. So an empty mask costs
//! nothing, and escapes and layers need no code of their own.

use glam::Affine2;

use super::batch::{BatchState, Needs};
use super::planner::CanvasPlanner;
use super::shapes::Brush;
use super::stencil_stack::{StencilId, StencilMask};
use super::steps::StencilStep;
use super::term::Term;
use crate::error::{Error, Result};
use crate::ui::recording::MaskNode;
use crate::ui::rect::Rect;
use crate::ui::shape::ShapeKind;
use crate::ui::vector::style::PathStyle;

impl<'a> CanvasPlanner<'a> {
    /// Makes sure that `layer` and its ancestors are in the stencil, and returns its level.
    pub(super) fn enter(&mut self, layer: Option<StencilId>) -> Result<u8> {
        if let Some(id) = layer.filter(|&id| !self.stencil.is_pushed(id)) {
            self.push(id)?;
        }
        Ok(self.stencil.level(layer) as u8)
    }

    pub(super) fn pop_to(&mut self, level: u8) {
        let Some(&(outermost, first_piece)) = self.stencil.pushed.get(usize::from(level)) else { return };
        let raised = &self.stencil.raised[first_piece..];
        if self.target.in_world {
            // Under a projection only the very same triangles are sure to cover the same samples.
            let inner = self.stencil.pushed.get(usize::from(level) + 1);
            for piece in &raised[..inner.map_or(raised.len(), |(_, start)| start - first_piece)] {
                self.batcher.add(BatchState::stencil(StencilStep::Pop(level)), Needs::default(), piece.clone());
            }
        } else {
            let touched = raised.iter().fold(Rect::NOTHING, |bounds, piece| bounds.union(piece.bounds));
            self.cover(StencilStep::Pop(level), touched.intersection(self.stencil.layers[outermost.0].bounds));
        }
        self.stencil.raised.truncate(first_piece);
        self.stencil.pushed.truncate(level.into());
    }

    fn push(&mut self, id: StencilId) -> Result<()> {
        let StencilMask { node, bounds, interior, .. } = self.stencil.layers[id.0];
        if interior.is_some() {
            let raise = BatchState::stencil(StencilStep::Raise(self.make_way(id, 1)?));
            self.rect(bounds, &Brush { cells: interior, ..Brush::invisible(raise, Affine2::IDENTITY, bounds) });
            return Ok(());
        }
        let node = &self.canvas.masks[node];
        let term = Term::new(&node.mask.shape, node.transform, node.mask.inverted);
        let below = self.make_way(id, term.height())?;
        self.raise(&term, below, bounds, node.mask.alpha_cutoff);
        Ok(())
    }

    /// Readies the stencil for a layer that uses `height` levels, and returns the level that it must raise.
    pub(super) fn make_way(&mut self, id: StencilId, height: usize) -> Result<u8> {
        let StencilMask { parent, level, .. } = self.stencil.layers[id.0];
        let (needed, bits) = (level - 1 + height, self.target.bits);
        if needed > bits.mask().into() {
            let (count, most, cure) = (bits.count(), bits.mask(), "reserve fewer bits, or nest fewer masks");
            return Err(Error::Stencil(format!(
                "the canvas's masks need {needed} levels, but its {count} bits count to {most}; {cure}"
            )));
        }
        self.stencil.deepest = self.stencil.deepest.max(needed as u8);
        let below = self.enter(parent)?;
        self.pop_to(below);
        self.stencil.pushed.push((id, self.stencil.raised.len()));
        Ok(below)
    }

    /// The layer and its mask, if that is a filled path on the screen, is still to be pushed, and fills `cut`.
    pub(super) fn waiting_path(&self, layer: Option<StencilId>, cut: Rect) -> Option<(StencilId, &'a MaskNode)> {
        let id = layer.filter(|&id| !self.target.in_world && !self.stencil.is_pushed(id))?;
        let StencilMask { node, bounds, .. } = self.stencil.layers[id.0];
        let node = &self.canvas.masks[node];
        let filled = matches!(node.mask.shape.0, ShapeKind::Path(_, PathStyle::Fill(_))) && !node.mask.inverted;
        (filled && cut == bounds).then_some((id, node))
    }

    /// Raises the pixels of `level` that are in the term. No pixel may be in the levels that it uses above that.
    fn raise(&mut self, term: &Term, level: u8, bounds: Rect, cutoff: f32) {
        match term {
            Term::Leaf { inverted: false, .. } => self.stamp(term, StencilStep::Raise(level), bounds, cutoff),
            Term::Leaf { inverted: true, .. } => {
                self.cover(StencilStep::Raise(level), bounds);
                self.stamp(term, StencilStep::Lower(level + 1), bounds, cutoff);
            }
            Term::All(terms) => {
                let Some((first, rest)) = terms.split_first() else {
                    return self.cover(StencilStep::Raise(level), bounds);
                };
                self.raise(first, level, bounds, cutoff);
                for term in rest {
                    if term.is_hole() {
                        self.stamp(term, StencilStep::Lower(level + 1), bounds, cutoff);
                    } else {
                        self.raise(term, level + 1, bounds, cutoff);
                        (1..=2).for_each(|step| self.cover(StencilStep::Lower(level + step), bounds));
                    }
                }
            }
            Term::Any(terms) => {
                // A finished member waits above all the levels that the next ones use.
                let (compound, plain) = terms.split_at(terms.partition_point(|term| !term.is_plain()));
                let tallest = Term::tallest(terms) as u8;
                for (index, term) in compound.iter().enumerate() {
                    if index > 0 {
                        (1..=tallest).for_each(|step| self.cover(StencilStep::Raise(level + step), bounds));
                    }
                    self.raise(term, level, bounds, cutoff);
                }
                if compound.len() > 1 {
                    (1..=tallest).rev().for_each(|step| self.cover(StencilStep::Lower(level + step + 1), bounds));
                }
                plain.iter().for_each(|term| self.raise(term, level, bounds, cutoff));
            }
        }
    }

    /// Applies a step within a leaf's shape.
    fn stamp(&mut self, leaf: &Term, step: StencilStep, bounds: Rect, cutoff: f32) {
        if let Term::Leaf { shape, transform, .. } = leaf
            && shape.bounds().transformed(transform).overlaps(bounds)
        {
            let alpha_cutoff =
                if matches!(shape.0, ShapeKind::Rounded(_) | ShapeKind::Path(..)) { 0.0 } else { cutoff };
            self.shape(
                shape,
                &Brush::invisible(BatchState { alpha_cutoff, ..BatchState::stencil(step) }, *transform, bounds),
            );
        }
    }

    fn cover(&mut self, step: StencilStep, bounds: Rect) {
        self.rect(bounds, &Brush::invisible(BatchState::stencil(step), Affine2::IDENTITY, bounds));
    }
}
