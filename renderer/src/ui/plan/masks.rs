//! Picks the cheapest exact means for each mask.

use glam::Vec2;

use super::Planner;
use super::clips::{ClipId, Edge};
use super::stencil::StencilId;
use crate::ui::canvas::MaskNode;
use crate::ui::rect::{self, Rect};
use crate::ui::shape::Kind;

/// How the content of a mask is kept within it and its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// Triangles are cut to this.
    pub cut: Rect,
    pub clip: Option<ClipId>,
    pub stencil: Option<StencilId>,
}

/// What is drawn under a mask, at any depth.
#[derive(Clone, Copy)]
struct Content {
    bounds: Rect,
    has_callback: bool,
}

impl Content {
    fn add(&mut self, other: Self) {
        *self = Self { bounds: self.bounds.union(other.bounds), has_callback: self.has_callback || other.has_callback };
    }
}

impl Planner<'_> {
    pub(super) fn root_region(&self) -> Region {
        Region { cut: Rect { min: Vec2::ZERO, max: self.target.size }, clip: None, stencil: None }
    }

    /// A region for each of the canvas's masks.
    pub(super) fn regions(&mut self) -> Vec<Region> {
        let root = self.root_region();
        let mut regions: Vec<Region> = Vec::with_capacity(self.canvas.masks.len());
        for (index, (node, content)) in self.canvas.masks.iter().zip(self.contents(root.cut)).enumerate() {
            let mut region = Region { cut: content.bounds, ..node.parent.map_or(root, |parent| regions[parent]) };
            if !region.cut.is_empty() && !lets_through(node, region.cut) {
                if let Kind::Rounded(shape) = node.mask.shape.0 {
                    let edge = Edge {
                        softness: node.mask.softness,
                        inverted: node.mask.inverted,
                        ..Edge::hard(shape, node.transform)
                    };
                    region.clip = self.clips.nest(&edge, region.clip, region.cut);
                }
                if node.mask.needs_stencil() || (content.has_callback && self.target.has_stencil) {
                    region.stencil = Some(self.stencil.nest(index, region.stencil, region.cut));
                }
            }
            regions.push(region);
        }
        regions
    }

    fn contents(&self, screen: Rect) -> Vec<Content> {
        let masks = &self.canvas.masks;
        let mut contents = vec![Content { bounds: Rect::NOTHING, has_callback: false }; masks.len()];
        for draw in &self.canvas.draws {
            if let Some(mask) = draw.mask.filter(|_| draw.bounds.overlaps(screen)) {
                contents[mask]
                    .add(Content { bounds: draw.bounds.intersection(screen), has_callback: draw.callback.is_some() });
            }
        }
        for (index, node) in masks.iter().enumerate().rev() {
            let content = contents[index];
            node.parent.into_iter().for_each(|parent| contents[parent].add(content));
        }
        contents
    }
}

/// Whether the mask is sure to hide nothing within `content`, which is already within its bounds.
fn lets_through(MaskNode { mask, transform, .. }: &MaskNode, content: Rect) -> bool {
    if mask.inverted {
        return !mask.shape.bounds().transformed(transform).overlaps(content);
    }
    match &mask.shape.0 {
        Kind::Rounded(rounded) => rounded.is_crisp(transform) && mask.softness == Vec2::ZERO,
        // Content that reaches the bounds is the common case, and is all but never held.
        Kind::Path(path, style) if path.bounds().transformed(transform).inset(0.01).holds(content) => {
            let (triangles, to_local) =
                (path.tessellation(*style, transform), rect::inverse(transform).unwrap_or_default());
            triangles.convex
                && content.corners().iter().all(|&corner| triangles.contains(to_local.transform_point2(corner)))
        }
        _ => false,
    }
}
