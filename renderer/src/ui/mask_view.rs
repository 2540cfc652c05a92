//! The debug view of a canvas: its masks in place of its content.

use glam::Vec3;

use super::paint::Paint;
use super::recording::{CanvasRecording, Draw, DrawContent};
use super::rect::Rect;
use crate::color::Color;
use crate::stencil::{ColorMask, StencilFace};

impl CanvasRecording {
    /// Tints what each mask lets through by its depth, then each raw stencil bit that is left set.
    pub(super) fn mask_view(&self) -> Self {
        let tint = |mask, bounds: Rect, paint, layer| Draw { layer, ..Draw::over(bounds, paint, mask) };
        let mut view = Self { masks: self.masks.clone(), ..Self::default() };
        view.draws
            .extend(self.draws.iter().filter(|draw| draw.paint.stencil.is_some() && draw.group.is_none()).cloned());
        // A soft mask shows as its shape, and the masks in a group as if they were not in one.
        let mut around = vec![None; self.groups.len()];
        for draw in &self.draws {
            if let DrawContent::Group(group) = draw.content {
                around[group] = draw.mask.or(draw.group.and_then(|outer| around[outer as usize]));
            }
        }
        for node in &mut view.masks {
            (node.fade, node.parent) =
                (None, node.parent.or(node.group.take().and_then(|group| around[group as usize])));
        }
        let mut written = 0;
        for Draw { paint, .. } in &mut view.draws {
            (paint.color_mask, paint.shading) = (ColorMask::NONE, None);
            written |= paint.stencil.map_or(0, |state| state.front.bits_written() | state.back.bits_written());
        }
        for (index, node) in self.masks.iter().enumerate() {
            view.draws.push(tint(Some(index), node.bounds, Paint::new(distinct_color(node.depth, 0.75)), i32::MIN));
        }
        for bit in (0..8).filter(|bit| written >> bit & 1 == 1) {
            let paint = Paint::new(distinct_color(8 + bit, 0.5)).stencil(StencilFace::equal(1 << bit, 1 << bit).into());
            view.draws.push(tint(None, Rect::EVERYTHING, paint, i32::MAX));
        }
        view
    }
}

fn distinct_color(index: usize, alpha: f32) -> Color {
    /// Steps of it keep the hues of neighbouring indices far apart.
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let hue = index as f32 * GOLDEN_ANGLE;
    let [red, green, blue] = (Vec3::new(0.0, 1.0, 2.0) * std::f32::consts::TAU / 3.0)
        .map(|phase| 0.6 + 0.4 * (hue + phase).cos())
        .to_array();
    Color::srgb(red, green, blue, alpha)
}
