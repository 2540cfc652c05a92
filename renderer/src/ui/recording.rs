//! What a canvas holds: draws, the masks that they are under, and the groups that they are in.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use super::group::{BlendMode, GroupEffect};
use super::mask::{Mask, SoftMask};
use super::material::Callback;
use super::paint::Paint;
use super::rect::{self, Rect};
use super::shading::Shading;
use super::shape::{Shape, ShapeKind};

/// How far a smooth edge may reach past its shape, in pixels.
pub(super) const EDGE: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct CanvasRecording {
    pub(super) draws: Vec<Draw>,
    /// A parent comes before its children. The masks in a group have no parents outside it.
    pub(super) masks: Vec<MaskNode>,
    pub(super) groups: Vec<GroupNode>,
}

#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub shape: Shape,
    pub paint: Paint,
    pub content: DrawContent,
    pub transform: Affine2,
    pub mask: Option<usize>,
    pub group: Option<u32>,
    pub layer: i32,
    /// Whether a path may have a smooth edge.
    pub smooth: bool,
    /// In pixels: holds all that it may touch within its masks.
    pub bounds: Rect,
}

/// What fills a draw's shape.
#[derive(Clone, Debug)]
pub(super) enum DrawContent {
    Paint,
    Callback(Callback),
    /// The picture of one of the groups. The paint's alpha is its opacity.
    Group(usize),
    /// All that was drawn before, blurred by these sigmas in pixels.
    Backdrop(Vec2),
}

#[derive(Clone, Debug)]
pub(super) struct MaskNode {
    pub mask: Mask,
    /// Lets through only a share of what the shape does. No draw is under more than one.
    pub fade: Option<Arc<Fade>>,
    pub transform: Affine2,
    pub parent: Option<usize>,
    pub group: Option<u32>,
    /// Whether its shape has an outline, and may have a smooth edge.
    pub smooth: bool,
    /// In pixels: holds all that it and its ancestors let through.
    pub bounds: Rect,
    /// How many masks and clips apply under it.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Fade {
    pub mode: SoftMask,
    pub source: FadeSource,
}

#[derive(Clone, Debug)]
pub(super) enum FadeSource {
    /// In the units of its mask, and multiplied by a premultiplied colour.
    Shading(Arc<Shading>, Vec4),
    /// A group that is drawn nowhere else.
    Group(usize),
}

#[derive(Clone, Debug)]
pub(super) struct GroupNode {
    /// In pixels.
    pub effect: GroupEffect,
    pub blend: BlendMode,
    /// In pixels: holds its content, before the effect.
    pub bounds: Rect,
    /// Whether something in it, at any depth, blurs what was drawn before the group.
    pub sees_backdrop: bool,
}

impl Draw {
    /// Paints a rectangle of pixels.
    pub fn over(bounds: Rect, paint: Paint, mask: Option<usize>) -> Self {
        let (shape, content, transform) = (bounds.into(), DrawContent::Paint, Affine2::IDENTITY);
        Self { shape, paint, content, transform, mask, group: None, layer: 0, smooth: true, bounds }
    }

    pub fn is_callback(&self) -> bool {
        matches!(self.content, DrawContent::Callback(_))
    }

    /// Whether it cannot take a share of a pixel from a path, so that paths mask it through the stencil.
    pub fn is_all_or_nothing(&self) -> bool {
        self.paint.is_all_or_nothing() || self.is_callback()
    }

    /// Whether its edge fades out over the pixels around it.
    pub fn has_smooth_edge(&self) -> bool {
        match self.shape.0 {
            ShapeKind::Rounded(rounded) => !rounded.is_crisp(&self.transform),
            ShapeKind::Path(..) => self.smooth && !self.is_all_or_nothing(),
            _ => false,
        }
    }
}

impl MaskNode {
    pub fn is_crisp(&self) -> bool {
        matches!(self.mask.shape.0, ShapeKind::Rounded(rounded) if rounded.is_crisp(&self.transform))
    }
}

impl CanvasRecording {
    /// The draws from the bottom up: first those of no group, then those of each group.
    pub(super) fn painting_orders(&self) -> Vec<Vec<&Draw>> {
        let mut orders = vec![Vec::new(); self.groups.len() + 1];
        if self.groups.is_empty() {
            orders[0].extend(&self.draws);
        } else {
            self.draws.iter().for_each(|draw| orders[draw.group.map_or(0, |group| group as usize + 1)].push(draw));
        }
        orders.iter_mut().for_each(|order: &mut Vec<&Draw>| order.sort_by_key(|draw| draw.layer));
        orders
    }

    /// A mask and its ancestors, innermost first.
    pub(super) fn outward(&self, mask: Option<usize>) -> impl Iterator<Item = (usize, &MaskNode)> {
        std::iter::successors(mask, |&mask| self.masks[mask].parent).map(|mask| (mask, &self.masks[mask]))
    }

    /// Whether the draw needs to read what is under it in its own group.
    pub(super) fn looks_down(&self, draw: &Draw) -> bool {
        match draw.content {
            DrawContent::Paint | DrawContent::Callback(_) => false,
            DrawContent::Backdrop(_) => true,
            DrawContent::Group(group) => self.groups[group].sees_backdrop || self.groups[group].blend.reads_backdrop(),
        }
    }

    pub(super) fn needs_layers(&self) -> bool {
        !self.groups.is_empty() || self.reads_picture()
    }

    /// Whether it needs to read the picture that it is drawn on.
    pub fn reads_picture(&self) -> bool {
        self.draws.iter().any(|draw| draw.group.is_none() && self.looks_down(draw))
    }

    /// Whether it has what cannot be drawn without a stencil, or what cannot be drawn in the world at all.
    pub fn needs_stencil(&self) -> bool {
        self.masks.iter().any(|node| !node.smooth && !node.mask.is_rounded())
            || self.draws.iter().any(Draw::is_all_or_nothing)
    }

    /// Whether some mask, or some draw, could need the stencil.
    pub fn may_use_stencil(&self) -> bool {
        self.masks.iter().any(|node| !node.mask.is_rounded()) || self.draws.iter().any(Draw::is_all_or_nothing)
    }

    /// Whether part of it is made of texels, so that in the world it must be planned for how large it is seen.
    pub fn depends_on_density(&self) -> bool {
        let paths = self.draws.iter().any(|draw| matches!(draw.shape.0, ShapeKind::Path(..)) && draw.smooth);
        paths || self.masks.iter().any(|node| node.smooth && !node.mask.is_rounded()) || self.needs_layers()
    }

    /// Whether multisampling would change how it looks on a screen of this size.
    pub fn gains_from_samples(&self, screen: Rect) -> bool {
        let splits_pixels = |rect: Rect| {
            let Rect { min, max } = rect.intersection(screen);
            !rect.is_empty() && (min.as_ivec2().as_vec2(), max.as_ivec2().as_vec2()) != (min, max)
        };
        let mut draws = self.draws.iter().filter(|draw| draw.group.is_none() && !draw.bounds.is_empty());
        let mut masks = self.masks.iter().filter(|node| node.group.is_none());
        let edge = |shape: &Shape, transform| shape.bounds().transformed(transform);
        draws.any(|draw| match &draw.shape.0 {
            _ if draw.is_all_or_nothing() => true,
            ShapeKind::Rounded(_) | ShapeKind::Path(..) if draw.has_smooth_edge() => false,
            ShapeKind::Rounded(_) | ShapeKind::Sprite(_) => {
                !rect::keeps_axes(&draw.transform) || splits_pixels(edge(&draw.shape, &draw.transform))
            }
            #[cfg(feature = "text")]
            ShapeKind::Text(_) => false,
            _ => true,
        }) || masks.any(|node| match node.is_crisp() {
            true => splits_pixels(edge(&node.mask.shape, &node.transform)),
            false => !node.smooth && !node.mask.is_rounded(),
        })
    }
}
