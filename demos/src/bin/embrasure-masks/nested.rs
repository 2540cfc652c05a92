//! Twelve path masks, each inside the last.

use embrasure::Color;
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Path, Rect};

use crate::pointer::{Pointer, Target};
use crate::theme;

const DEPTH: usize = 12;

pub struct Nested {
    flower: Path,
}

impl Nested {
    pub fn new() -> Self {
        let petals = |corner| 1.0 + 0.14 * (corner as f32 / 20.0 * std::f32::consts::TAU).cos();
        Self { flower: theme::radial(Vec2::ZERO, 120, petals) }
    }

    pub fn show(&self, canvas: &mut Canvas, rect: Rect, pointer: &Pointer, time: f32) {
        let hovered = pointer.over(Target::Ring);
        let hint =
            hovered.map_or("Each is cut by all around it".into(), |level| format!("Pointing at level {}", level + 1));
        let room = theme::card(canvas, rect, "Twelve deep", &hint);
        for level in 0..DEPTH {
            let along = level as f32 / DEPTH as f32;
            let radius = room.size().min_element() * 0.43 * (1.0 - 0.97 * along);
            let sway = Vec2::from_angle(time * 0.7 + along * 5.0) * 9.0 * along;
            let twist = time * 0.1 + along * (1.3 + (time * 0.5).sin());
            let place = Affine2::from_scale_angle_translation(Vec2::splat(radius), twist, room.center() + sway);
            canvas.push_mask(embrasure::Shape::from(self.flower.clone()).transformed(place));
            let color = if hovered == Some(level) { Color::WHITE } else { theme::spectrum(along * 0.87) };
            let shade = if level % 2 == 0 { 0.0 } else { 0.22 };
            canvas.fill(room, Target::Ring.paint(level, theme::mix(color, theme::WELL, shade)));
        }
        (0..DEPTH).for_each(|_| canvas.pop());
    }
}
