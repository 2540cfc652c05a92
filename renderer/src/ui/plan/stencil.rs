//! Pushes and pops stencil masks, as late as possible.
//!
//! A mask is pushed when a draw first needs it, and popped only when another needs its level. So an empty mask costs
//! nothing, and escapes and layers need no code of their own.

use glam::Affine2;

use super::Planner;
use super::batch::{Needs, State};
use super::geometry::Piece;
use super::shapes::Brush;
use super::steps::Step;
use crate::ui::canvas::MaskNode;
use crate::ui::rect::Rect;
use crate::ui::shape::{Kind, Shape};
use crate::ui::tessellate::Style;
use crate::{Error, Result};

/// A mask's shape as a formula, with every inversion moved down to the leaves.
enum Term<'a> {
    Leaf {
        shape: &'a Shape,
        transform: Affine2,
        inverted: bool,
    },
    All(Vec<Self>),
    /// Those that are not plain leaves come first.
    Any(Vec<Self>),
}

impl<'a> Term<'a> {
    fn new(shape: &'a Shape, transform: Affine2, inverted: bool) -> Self {
        let Kind::Group(group) = &shape.0 else { return Self::Leaf { shape, transform, inverted } };
        let all = group.intersect != inverted;
        let mut terms = Vec::new();
        for member in &group.members {
            match (Self::new(member, transform * group.transform, inverted), all) {
                (Self::All(inner), true) | (Self::Any(inner), false) => terms.extend(inner),
                (term, _) => terms.push(term),
            }
        }
        if terms.len() == 1 {
            terms.remove(0)
        } else if all {
            Self::All(terms)
        } else {
            terms.sort_by_key(Self::is_plain);
            Self::Any(terms)
        }
    }

    /// Whether raising it leaves alone the pixels that are already raised.
    fn is_plain(&self) -> bool {
        matches!(self, Self::Leaf { inverted: false, .. })
    }

    fn is_hole(&self) -> bool {
        matches!(self, Self::Leaf { inverted: true, .. })
    }

    /// The levels that it uses while it is being raised.
    fn height(&self) -> usize {
        match self {
            Self::Leaf { .. } => 1,
            Self::All(terms) => {
                let each = terms.iter().enumerate().filter(|(_, term)| !term.is_hole());
                each.map(|(index, term)| term.height() + usize::from(index > 0)).fold(1, usize::max)
            }
            Self::Any(terms) => Self::tallest(terms) + usize::from(terms.get(1).is_some_and(|term| !term.is_plain())),
        }
    }

    fn tallest(terms: &[Self]) -> usize {
        terms.iter().map(Self::height).fold(1, usize::max)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct StencilId(usize);

/// A mask that takes a stencil level.
#[derive(Clone, Copy)]
struct Layer {
    node: usize,
    parent: Option<StencilId>,
    level: usize,
    /// Holds all its content.
    bounds: Rect,
}

#[derive(Default)]
pub(super) struct Stencil {
    layers: Vec<Layer>,
    /// What is in the buffer, outermost first, each with where its pieces start in `raised`.
    pushed: Vec<(StencilId, usize)>,
    raised: Vec<Piece>,
    pub deepest: u8,
}

impl Stencil {
    pub fn nest(&mut self, node: usize, parent: Option<StencilId>, bounds: Rect) -> StencilId {
        self.layers.push(Layer { node, parent, level: self.level(parent) + 1, bounds });
        StencilId(self.layers.len() - 1)
    }

    fn level(&self, layer: Option<StencilId>) -> usize {
        layer.map_or(0, |layer| self.layers[layer.0].level)
    }

    fn is_pushed(&self, id: StencilId) -> bool {
        self.pushed.get(self.layers[id.0].level - 1).is_some_and(|(there, _)| *there == id)
    }

    pub fn note(&mut self, step: Step, piece: &Piece) {
        if matches!(step, Step::Raise(_) | Step::RaiseAndPaint(_)) && !piece.indices.is_empty() {
            self.raised.push(piece.clone());
        }
    }
}

impl<'a> Planner<'a> {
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
                self.batcher.add(State::stencil(Step::Pop(level)), Needs::default(), piece.clone());
            }
        } else {
            let touched = raised.iter().fold(Rect::NOTHING, |bounds, piece| bounds.union(piece.bounds));
            self.cover(Step::Pop(level), touched.intersection(self.stencil.layers[outermost.0].bounds));
        }
        self.stencil.raised.truncate(first_piece);
        self.stencil.pushed.truncate(level.into());
    }

    fn push(&mut self, id: StencilId) -> Result<()> {
        let Layer { node, bounds, .. } = self.stencil.layers[id.0];
        let node = &self.canvas.masks[node];
        let term = Term::new(&node.mask.shape, node.transform, node.mask.inverted);
        let below = self.make_way(id, term.height())?;
        self.raise(&term, below, bounds, node.mask.alpha_cutoff);
        Ok(())
    }

    /// Readies the stencil for a layer that uses `height` levels, and returns the level that it must raise.
    pub(super) fn make_way(&mut self, id: StencilId, height: usize) -> Result<u8> {
        let Layer { parent, level, .. } = self.stencil.layers[id.0];
        let (needed, bits) = (level - 1 + height, self.target.bits);
        if needed > bits.mask().into() {
            let (count, most) = (bits.count(), bits.mask());
            return Err(Error::Stencil(format!("the masks need {needed} levels, but {count} bits count to {most}")));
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
        let Layer { node, bounds, .. } = self.stencil.layers[id.0];
        let node = &self.canvas.masks[node];
        let filled = matches!(node.mask.shape.0, Kind::Path(_, Style::Fill(_))) && !node.mask.inverted;
        (filled && cut == bounds).then_some((id, node))
    }

    /// Raises the pixels of `level` that are in the term. No pixel may be in the levels that it uses above that.
    fn raise(&mut self, term: &Term, level: u8, bounds: Rect, cutoff: f32) {
        match term {
            Term::Leaf { inverted: false, .. } => self.stamp(term, Step::Raise(level), bounds, cutoff),
            Term::Leaf { inverted: true, .. } => {
                self.cover(Step::Raise(level), bounds);
                self.stamp(term, Step::Lower(level + 1), bounds, cutoff);
            }
            Term::All(terms) => {
                let Some((first, rest)) = terms.split_first() else { return self.cover(Step::Raise(level), bounds) };
                self.raise(first, level, bounds, cutoff);
                for term in rest {
                    if term.is_hole() {
                        self.stamp(term, Step::Lower(level + 1), bounds, cutoff);
                    } else {
                        self.raise(term, level + 1, bounds, cutoff);
                        (1..=2).for_each(|step| self.cover(Step::Lower(level + step), bounds));
                    }
                }
            }
            Term::Any(terms) => {
                // A finished member waits above all the levels that the next ones use.
                let (compound, plain) = terms.split_at(terms.partition_point(|term| !term.is_plain()));
                let tallest = Term::tallest(terms) as u8;
                for (index, term) in compound.iter().enumerate() {
                    if index > 0 {
                        (1..=tallest).for_each(|step| self.cover(Step::Raise(level + step), bounds));
                    }
                    self.raise(term, level, bounds, cutoff);
                }
                if compound.len() > 1 {
                    (1..=tallest).rev().for_each(|step| self.cover(Step::Lower(level + step + 1), bounds));
                }
                plain.iter().for_each(|term| self.raise(term, level, bounds, cutoff));
            }
        }
    }

    /// Applies a step within a leaf's shape.
    fn stamp(&mut self, leaf: &Term, step: Step, bounds: Rect, cutoff: f32) {
        if let Term::Leaf { shape, transform, .. } = leaf
            && shape.bounds().transformed(transform).overlaps(bounds)
        {
            let alpha_cutoff = if matches!(shape.0, Kind::Rounded(_) | Kind::Path(..)) { 0.0 } else { cutoff };
            self.shape(shape, &Brush::invisible(State { alpha_cutoff, ..State::stencil(step) }, *transform, bounds));
        }
    }

    fn cover(&mut self, step: Step, bounds: Rect) {
        self.rect(bounds, &Brush::invisible(State::stencil(step), Affine2::IDENTITY, bounds));
    }
}
