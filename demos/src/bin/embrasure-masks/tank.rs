//! A round glass tank whose wavy liquid fills to a percentage.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, LineCap, Mask, Path, Rect, Shape, Stroke};

use crate::pointer::{Pointer, Target};
use crate::theme::{self, centered_label, noise};

pub struct Tank {
    level: f32,
    wanted: f32,
}

impl Tank {
    pub fn new() -> Self {
        Self { level: 0.68, wanted: 0.68 }
    }

    pub fn show(&mut self, canvas: &mut Canvas, rect: Rect, pointer: &Pointer, time: f32, elapsed: f32) {
        let room = theme::card(canvas, rect, "Glass tank", "Drag to fill it");
        let (center, radius) = (room.center(), room.size().min_element() / 2.0 - 9.0);
        let inside = Rect::centered(center, Vec2::splat(2.0 * radius));
        if pointer.held && pointer.over(Target::Tank).is_some() {
            self.wanted = ((inside.max.y - pointer.position.y) / inside.size().y).clamp(0.0, 1.0);
        }
        self.level = self.wanted + (self.level - self.wanted) * (-5.0 * elapsed).exp();
        let percentage = format!("{:.0}%", self.level * 100.0);

        canvas.fill(Shape::circle(center, radius + 7.0), Target::Tank.paint(0, theme::HOVERED));
        canvas.masked(Mask::new(Shape::circle(center, radius + 4.0)).show(theme::WELL), |canvas| {
            canvas.push_mask(Shape::circle(center, radius));
            canvas.fill(self.liquid(inside, 2.0 - time * 1.4), theme::mix(theme::BLUE, theme::WELL, 0.45));
            centered_label(canvas, &percentage, 46.0, center, theme::INK);
            // The number changes colour exactly at the surface, because it is painted again under the liquid's mask.
            canvas.masked(self.liquid(inside, time * 2.0), |canvas| {
                canvas.fill(inside, theme::gradient(inside, theme::mix(theme::TEAL, Color::WHITE, 0.4), theme::BLUE));
                bubbles(canvas, inside, time);
                centered_label(canvas, &percentage, 46.0, center, theme::BACKGROUND);
            });
            canvas.pop();
            let rim = Mask::new(Shape::circle(center - 3.0, radius + 6.0)).feather(22.0).inverted();
            canvas.masked(rim, |canvas| canvas.fill(room, Color::WHITE.with_alpha(0.25)));
        });
        let glint = Path::arc(center, radius - 11.0, 3.55, 0.72);
        let pen = Stroke::new(5.0).cap(LineCap::Round);
        canvas.fill(Shape::stroke(&glint, pen), Color::WHITE.with_alpha(0.5));
    }

    fn liquid(&self, tank: Rect, phase: f32) -> Path {
        // Calm when empty or full, and rougher while it moves.
        let height = (4.0 * self.level * (1.0 - self.level)).min(1.0) * (6.0 + 30.0 * (self.wanted - self.level).abs());
        let surface = (0..=48).map(|step| {
            let along = step as f32 / 48.0;
            let wave = (along * 7.0 + phase).sin() + 0.3 * (along * 13.0 - phase * 1.3).sin();
            tank.min + tank.size() * Vec2::new(along, 1.0 - self.level) + Vec2::Y * wave * height
        });
        Path::polygon(surface.chain([tank.max + Vec2::Y * 40.0, Vec2::new(tank.min.x, tank.max.y + 40.0)]))
    }
}

fn bubbles(canvas: &mut Canvas, tank: Rect, time: f32) {
    for bubble in 0..16 {
        let rise = (noise(bubble, 0) + time * (0.08 + 0.12 * noise(bubble, 1))).fract();
        let place = Vec2::new(noise(bubble, 2) + 0.02 * (time * 2.0 + bubble as f32).sin(), 1.0 - rise);
        let shape = Shape::circle(tank.min + place * tank.size(), 1.5 + 3.0 * noise(bubble, 3));
        canvas.fill(shape, Color::WHITE.with_alpha(0.35));
    }
}
