//! Picks the cheapest exact means for each mask.

use glam::Vec2;

use super::batch::DRAW_CALL_IN_PIXELS;
use super::clips::{ClipId, Edge};
use super::planner::{CanvasPlanner, SmoothMask};
use super::polygon::ConvexMask;
use super::stencil_stack::StencilId;
use crate::ui::recording::MaskNode;
use crate::ui::rect::{self, Rect};
use crate::ui::shape::ShapeKind;

/// In pixels. Content this near to a mask's bounds is taken to reach them.
const TOUCHING: f32 = 0.01;

/// How the content of a mask is kept within it and its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// Triangles are cut to this.
    pub cut: Rect,
    pub clip: Option<ClipId>,
    /// An index among the planner's polygons.
    pub polygon: Option<usize>,
    pub stencil: Option<StencilId>,
    /// An index among the planner's smooth masks.
    pub smooth: Option<usize>,
    /// The soft mask, among the canvas's masks.
    pub fade: Option<usize>,
    /// The cut and the stencil for a draw that is all or nothing, which take in the smooth masks too.
    hard: (Rect, Option<StencilId>),
}

impl Region {
    #[must_use]
    pub fn unsmoothed(self) -> Self {
        Self { smooth: None, ..self }
    }

    #[must_use]
    pub fn hardened(self) -> Self {
        Self { cut: self.hard.0, stencil: self.hard.1, smooth: None, ..self }
    }
}

/// What is drawn under a mask, at any depth.
#[derive(Clone, Copy)]
struct Content {
    bounds: Rect,
    has_callback: bool,
    /// Whether some draw is all or nothing.
    has_hard: bool,
    /// Whether some draw's record is taken, by a material or by a polygon further in.
    bars_polygon: bool,
}

impl Content {
    fn add(&mut self, other: Self) {
        self.bounds = self.bounds.union(other.bounds);
        self.has_callback |= other.has_callback;
        self.has_hard |= other.has_hard;
        self.bars_polygon |= other.bars_polygon;
    }
}

#[derive(Clone, Copy)]
enum Means {
    /// Cutting the content to the bounds is enough.
    Bounds,
    ConvexMask(usize),
    /// A shader clip if the shape is rounded, or else coverage or the stencil.
    Shape,
}

impl CanvasPlanner<'_> {
    pub(super) fn root_region(&self) -> Region {
        let cut = Rect { min: Vec2::ZERO, max: self.target.size };
        Region { cut, clip: None, polygon: None, stencil: None, smooth: None, fade: None, hard: (cut, None) }
    }

    /// A region for each of the canvas's masks.
    pub(super) fn regions(&mut self) -> Vec<Region> {
        let root = self.root_region();
        let mut regions: Vec<Region> = Vec::with_capacity(self.canvas.masks.len());
        for (index, (content, means)) in self.choose_means(root.cut).into_iter().enumerate() {
            let node = &self.canvas.masks[index];
            let mut region = node.parent.map_or(root, |parent| regions[parent]);
            region.cut = region.cut.intersection(content.bounds);
            region.hard.0 = region.hard.0.intersection(content.bounds);
            region.fade = node.fade.as_ref().map_or(region.fade, |_| Some(index));
            match (means, &node.mask.shape.0) {
                (Means::Bounds, _) => {}
                (Means::ConvexMask(polygon), _) => region.polygon = Some(polygon),
                (Means::Shape, &ShapeKind::Rounded(shape)) => {
                    let MaskNode { mask, transform, .. } = node;
                    let edge = Edge { shape, transform: *transform, softness: mask.softness, inverted: mask.inverted };
                    region.clip = self.clips.nest(&edge, region.clip, region.cut);
                    if content.has_callback && self.target.has_stencil {
                        region.hard.1 = Some(self.stencil.nest(index, region.hard.1, region.hard.0));
                    }
                }
                (Means::Shape, _) => self.nest_shape(index, content.has_hard, &mut region),
            }
            regions.push(region);
        }
        regions
    }

    fn nest_shape(&mut self, index: usize, has_hard: bool, region: &mut Region) {
        let node = &self.canvas.masks[index];
        // Without the margin for a smooth edge, masks that touch do not overlap, and so share draws.
        let tight =
            if node.mask.inverted { Rect::EVERYTHING } else { node.mask.shape.bounds().transformed(&node.transform) };
        region.hard.0 = region.hard.0.intersection(tight);
        if node.smooth && self.target.smooth {
            let parent = region.smooth.replace(self.smooth_masks.len());
            self.smooth_masks.push(SmoothMask { node: index, parent, cut: region.cut, coverage: None, interior: None });
        } else {
            let alike = region.stencil == region.hard.1;
            region.cut = region.cut.intersection(tight);
            region.stencil = Some(self.stencil.nest(index, region.stencil, region.cut));
            if alike {
                return region.hard.1 = region.stencil;
            }
        }
        if has_hard {
            region.hard.1 = Some(self.stencil.nest(index, region.hard.1, region.hard.0));
        }
    }

    /// Goes from the inside out, since the choice depends on the content.
    fn choose_means(&mut self, screen: Rect) -> Vec<(Content, Means)> {
        let masks = &self.canvas.masks;
        let empty =
            Content { bounds: Rect::NOTHING, has_callback: false, has_hard: false, bars_polygon: self.target.in_world };
        let mut chosen = vec![(empty, Means::Bounds); masks.len()];
        for draw in self.canvas.draws.iter().filter(|draw| draw.bounds.overlaps(screen)) {
            let (has_callback, has_hard) = (draw.is_callback(), draw.is_all_or_nothing());
            let bars_polygon = has_callback || draw.paint.material.is_some();
            if let Some(mask) = draw.mask {
                chosen[mask].0.add(Content {
                    bounds: draw.bounds.intersection(screen),
                    has_callback,
                    has_hard,
                    bars_polygon,
                });
            }
        }
        for (index, node) in masks.iter().enumerate().rev() {
            let (content, means) = &mut chosen[index];
            if !content.bounds.is_empty() && !lets_through(node, content.bounds) {
                *means = Means::Shape;
                // Coverage spares the inside of a large polygon the shader.
                let small = content.has_hard || content.bounds.area() < DRAW_CALL_IN_PIXELS;
                if !content.bars_polygon
                    && node.smooth
                    && small
                    && let Some(polygon) = ConvexMask::of(node)
                {
                    (*means, content.bars_polygon) = (Means::ConvexMask(self.polygons.len()), true);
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
        // Most content reaches the bounds, and then only a rectangle could hold it, so the search is skipped.
        ShapeKind::Path(path, style) if path.bounds().transformed(transform).inset(TOUCHING).holds(content) => {
            let (flat, to_local) = (path.flattened(*style, transform), rect::inverse(transform).unwrap_or_default());
            let holds = |corner| flat.contours.contains(to_local.transform_point2(corner), style.rule());
            flat.contours.convex().is_some() && content.corners().into_iter().all(holds)
        }
        _ => false,
    }
}
