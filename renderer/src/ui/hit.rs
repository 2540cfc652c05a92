//! Finds what lies under a point.

use glam::{Vec2, Vec4};

use super::canvas::Canvas;
use super::recording::{Draw, DrawContent, FadeSource};
use super::shape::ShapeKind;
use crate::stencil::{StencilFace, StencilOp};

/// Less than this share, through all of a draw's soft masks, shows nothing.
const FAINTEST: f32 = 0.5 / 255.0;

/// The draw under a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was given to [`Paint::id`](super::Paint::id).
    pub id: u64,
    /// The point in the units that the draw was recorded in.
    pub local: Vec2,
}

impl Canvas {
    /// The topmost draw with an id at `point`, in pixels of the canvas.
    ///
    /// It follows the true shape of the draw and of its masks, clips and holes, and the raw stencil that this canvas
    /// writes. A soft mask counts wherever it lets anything through; opacity, blur and shadows do not count. An image or
    /// a text is hit anywhere in its box, unless its paint has an alpha cutoff.
    pub fn hit_test(&self, point: Vec2) -> Option<Hit> {
        let recording = &self.recording;
        let mut probe = HitProbe { orders: recording.painting_orders(), shares: Vec::new(), point };
        for node in &recording.masks {
            let inside = || node.mask.shape.covers(&node.transform, point, node.mask.alpha_cutoff);
            let mut share = probe.share(node.parent);
            if !(share > 0.0 && node.bounds.contains(point) && inside() != node.mask.inverted) {
                share = 0.0;
            } else if let Some(fade) = &node.fade {
                let color = match &fade.source {
                    FadeSource::Shading(shading, tint) => {
                        shading.color_at(node.transform.inverse().transform_point2(point)) * tint
                    }
                    FadeSource::Group(group) => probe.color(*group),
                };
                let weight = fade.mode.weights().dot(color);
                share *= if fade.mode.inverted { 1.0 - weight } else { weight };
            }
            probe.shares.push(share);
        }
        probe.topmost(0, 1.0)
    }
}

struct HitProbe<'a> {
    orders: Vec<Vec<&'a Draw>>,
    /// How much each mask lets through at the point, with its ancestors.
    shares: Vec<f32>,
    point: Vec2,
}

impl HitProbe<'_> {
    fn share(&self, mask: Option<usize>) -> f32 {
        mask.map_or(1.0, |mask| self.shares.get(mask).copied().unwrap_or(0.0))
    }

    /// In one of the painting orders, of which `outer` shows.
    fn topmost(&self, order: usize, outer: f32) -> Option<Hit> {
        let (mut stencil, mut topmost, point) = (0, None, self.point);
        for draw in &self.orders[order] {
            let share = outer * self.share(draw.mask);
            if let DrawContent::Group(group) = draw.content {
                let reached = share >= FAINTEST && draw.bounds.contains(point);
                topmost = reached.then(|| self.topmost(group + 1, share)).flatten().or(topmost);
                continue;
            }
            let matters = draw.paint.id.is_some() || draw.paint.stencil.is_some();
            if !(matters && share >= FAINTEST && draw.covers(point)) {
                continue;
            }
            let face = draw.paint.stencil.map(|state| if draw.faces_front(point) { state.front } else { state.back });
            if face.is_none_or(|face| run_stencil(face, &mut stencil))
                && let Some(id) = draw.paint.id
            {
                topmost = Some(Hit { id, local: draw.transform.inverse().transform_point2(point) });
            }
        }
        topmost
    }

    /// A group's premultiplied colour at the point, without its effects.
    fn color(&self, group: usize) -> Vec4 {
        let under = self.orders[group + 1].iter().filter(|draw| draw.bounds.contains(self.point));
        under.fold(Vec4::ZERO, |below, draw| {
            let own = match draw.content {
                DrawContent::Paint => draw.shape.color_at(&draw.transform, self.point) * draw.shading_at(self.point),
                DrawContent::Group(inner) => self.color(inner),
                _ => Vec4::ZERO,
            };
            let color = own * draw.paint.premultiplied() * self.share(draw.mask);
            color + below * (1.0 - color.w)
        })
    }
}

impl Draw {
    fn shading_at(&self, point: Vec2) -> Vec4 {
        let local = || self.transform.inverse().transform_point2(point);
        self.paint.shading.as_ref().map_or(Vec4::ONE, |shading| shading.color_at(local()))
    }

    fn covers(&self, point: Vec2) -> bool {
        if !self.bounds.contains(point) {
            return false;
        }
        let cutoff =
            self.paint.alpha_cutoff / (self.paint.color.alpha() * self.shading_at(point).w).max(f32::MIN_POSITIVE);
        cutoff <= 1.0 && self.shape.covers(&self.transform, point, cutoff)
    }

    fn faces_front(&self, point: Vec2) -> bool {
        let as_recorded = match &self.shape.0 {
            ShapeKind::Triangles(mesh) => {
                mesh.under(self.transform.inverse().transform_point2(point)).all(|(_, front)| front)
            }
            _ => true,
        };
        as_recorded == (self.transform.matrix2.determinant() > 0.0)
    }
}

/// Does to one stencil value what the GPU would, and says whether the test passed.
fn run_stencil(face: StencilFace, stored: &mut u8) -> bool {
    let passed = face.passes(*stored);
    let written = match if passed { face.pass } else { face.fail } {
        StencilOp::Keep => *stored,
        StencilOp::Zero => 0,
        StencilOp::Replace => face.reference,
        StencilOp::IncrementClamp => stored.saturating_add(1),
        StencilOp::DecrementClamp => stored.saturating_sub(1),
        StencilOp::Invert => !*stored,
        StencilOp::IncrementWrap => stored.wrapping_add(1),
        StencilOp::DecrementWrap => stored.wrapping_sub(1),
    };
    *stored = (*stored & !face.write_mask) | (written & face.write_mask);
    passed
}
