//! Finds what lies under a point.

use glam::Vec2;

use super::canvas::{Canvas, Draw};
use super::shape::ShapeKind;
use crate::stencil::{StencilFace, StencilOp};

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
    /// writes. An image or a text is hit anywhere in its box, unless its paint has an alpha cutoff.
    pub fn hit_test(&self, point: Vec2) -> Option<Hit> {
        let mut open = Vec::with_capacity(self.masks.len());
        for node in &self.masks {
            let inside = || node.mask.shape.covers(&node.transform, point, node.mask.alpha_cutoff);
            let reached = node.parent.is_none_or(|parent| open[parent]) && node.bounds.contains(point);
            open.push(reached && inside() != node.mask.inverted);
        }
        let mut stencil = 0;
        let mut topmost = None;
        for draw in self.painting_order() {
            let matters = draw.paint.id.is_some() || draw.paint.stencil.is_some();
            if !(matters && draw.mask.is_none_or(|mask| open[mask]) && draw.covers(point)) {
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
}

impl Draw {
    fn covers(&self, point: Vec2) -> bool {
        let cutoff = self.paint.alpha_cutoff / self.paint.color.alpha().max(f32::MIN_POSITIVE);
        self.bounds.contains(point) && cutoff <= 1.0 && self.shape.covers(&self.transform, point, cutoff)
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
