//! Picks the cheapest exact means for each mask.

use glam::Vec2;

use super::clips::{ClipId, Edge};
use super::planner::Planner;
use super::polygon::Polygon;
use super::stencil_stack::StencilId;
use crate::ui::canvas::MaskNode;
use crate::ui::rect::{self, Rect};
use crate::ui::shape::ShapeKind;

/// How the content of a mask is kept within it and its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// Triangles are cut to this.
    pub cut: Rect,
    pub clip: Option<ClipId>,
    /// An index among the planner's polygons.
    pub polygon: Option<usize>,
    pub stencil: Option<StencilId>,
}

/// What is drawn under a mask, at any depth.
#[derive(Clone, Copy)]
struct Content {
    bounds: Rect,
    has_callback: bool,
    /// Whether some draw's record is taken, by a material or by a polygon further in.
    bars_polygon: bool,
}

impl Content {
    fn add(&mut self, other: Self) {
        self.bounds = self.bounds.union(other.bounds);
        self.has_callback |= other.has_callback;
        self.bars_polygon |= other.bars_polygon;
    }
}

#[derive(Clone, Copy)]
enum Means {
    /// Cutting the content to the bounds is enough.
    Bounds,
    Polygon(usize),
    /// A shader clip if the shape is rounded, or else the stencil.
    Shape,
}

impl Planner<'_> {
    pub(super) fn root_region(&self) -> Region {
        Region { cut: Rect { min: Vec2::ZERO, max: self.target.size }, clip: None, polygon: None, stencil: None }
    }

    /// A region for each of the canvas's masks.
    pub(super) fn regions(&mut self) -> Vec<Region> {
        let root = self.root_region();
        let mut regions: Vec<Region> = Vec::with_capacity(self.canvas.masks.len());
        for (index, (content, means)) in self.choose_means(root.cut).into_iter().enumerate() {
            let node = &self.canvas.masks[index];
            let mut region = node.parent.map_or(root, |parent| regions[parent]);
            region.cut = region.cut.intersection(content.bounds);
            match (means, &node.mask.shape.0) {
                (Means::Bounds, _) => {}
                (Means::Polygon(polygon), _) => region.polygon = Some(polygon),
                (Means::Shape, &ShapeKind::Rounded(shape)) => {
                    let MaskNode { mask, transform, .. } = node;
                    let edge = Edge { shape, transform: *transform, softness: mask.softness, inverted: mask.inverted };
                    region.clip = self.clips.nest(&edge, region.clip, region.cut);
                    if content.has_callback && self.target.has_stencil {
                        region.stencil = Some(self.stencil.nest(index, region.stencil, region.cut));
                    }
                }
                (Means::Shape, _) => {
                    // Without the margin for a smooth edge, masks that touch do not overlap, and so share draws.
                    if !node.mask.inverted {
                        region.cut = region.cut.intersection(node.mask.shape.bounds().transformed(&node.transform));
                    }
                    region.stencil = Some(self.stencil.nest(index, region.stencil, region.cut));
                }
            }
            regions.push(region);
        }
        regions
    }

    /// Goes from the inside out, since the choice depends on the content.
    fn choose_means(&mut self, screen: Rect) -> Vec<(Content, Means)> {
        let masks = &self.canvas.masks;
        let empty = Content { bounds: Rect::NOTHING, has_callback: false, bars_polygon: self.target.in_world };
        let mut chosen = vec![(empty, Means::Bounds); masks.len()];
        for draw in self.canvas.draws.iter().filter(|draw| draw.bounds.overlaps(screen)) {
            let has_callback = draw.callback.is_some();
            let bars_polygon = has_callback || draw.paint.material.is_some();
            if let Some(mask) = draw.mask {
                chosen[mask].0.add(Content { bounds: draw.bounds.intersection(screen), has_callback, bars_polygon });
            }
        }
        for (index, node) in masks.iter().enumerate().rev() {
            let (content, means) = &mut chosen[index];
            if !content.bounds.is_empty() && !lets_through(node, content.bounds) {
                *means = Means::Shape;
                if !content.bars_polygon
                    && let Some(polygon) = Polygon::of(node)
                {
                    (*means, content.bars_polygon) = (Means::Polygon(self.polygons.len()), true);
                    self.polygons.push(polygon);
                }
            }
            let content = *content;
            if let Some(parent) = node.parent {
                chosen[parent].0.add(content);
            }
        }
        chosen
    }
}

/// Whether the mask is sure to hide nothing within `content`, which is already within its bounds.
fn lets_through(MaskNode { mask, transform, .. }: &MaskNode, content: Rect) -> bool {
    if mask.inverted {
        return !mask.shape.bounds().transformed(transform).overlaps(content);
    }
    match &mask.shape.0 {
        ShapeKind::Rounded(rounded) => rounded.is_crisp(transform) && mask.softness == Vec2::ZERO,
        // Content that reaches the bounds is the common case, and is all but never held.
        ShapeKind::Path(path, style) if path.bounds().transformed(transform).inset(0.01).holds(content) => {
            let (flat, to_local) = (path.flattened(*style, transform), rect::inverse(transform).unwrap_or_default());
            let holds = |corner| flat.contours.contains(to_local.transform_point2(corner), style.rule());
            flat.contours.convex().is_some() && content.corners().into_iter().all(holds)
        }
        _ => false,
    }
}
