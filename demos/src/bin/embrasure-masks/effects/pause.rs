//! A pause menu of frosted glass.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Group, Path, Rect, Shape};

use crate::lens::landscape;
use crate::pointer::{Pointer, Target};
use crate::theme;

const CORNER: f32 = 16.0;

pub struct Pause {
    paused: bool,
    opacity: f32,
}

impl Pause {
    pub fn new() -> Self {
        Self { paused: true, opacity: 1.0 }
    }

    pub fn show(&mut self, canvas: &mut Canvas, rect: Rect, pointer: &Pointer, time: f32, elapsed: f32) {
        let room = theme::card(canvas, rect, "Frosted glass", "A backdrop blur in a group. Click the picture to pause");
        self.paused |= pointer.clicked_on(Target::Game).is_some();
        self.opacity = (self.opacity + if self.paused { 4.0 } else { -4.0 } * elapsed).clamp(0.0, 1.0);
        theme::well(canvas, room, Target::Game.paint(0, theme::WELL), |canvas| {
            landscape(canvas, room, false);
            for balloon in 0..9 {
                let drift = (theme::noise(balloon, 0) + time * (0.02 + 0.03 * theme::noise(balloon, 1))).fract();
                let place = Vec2::new(drift * 1.1 - 0.05, 0.1 + 0.8 * theme::noise(balloon, 2));
                let color = theme::spectrum(0.35 + balloon as f32 / 18.0);
                canvas.fill(Shape::circle(room.min + place * room.size(), 15.0), color);
            }
        });
        if self.opacity > 0.0 {
            canvas.grouped(Group::new().opacity(self.opacity), |canvas| self.menu(canvas, room.center(), pointer));
        }
    }

    fn menu(&mut self, canvas: &mut Canvas, center: Vec2, pointer: &Pointer) {
        let frame = Rect::centered(center, Vec2::new(230.0, 170.0));
        let glass = Shape::rounded_rect(frame, CORNER);
        canvas.blur_backdrop(&glass, 9.0);
        canvas.fill(glass, Target::Resume.paint(1, theme::BACKGROUND.with_alpha(0.3)));
        let rim = Path::rounded_rect(frame, Vec2::splat(CORNER));
        canvas.fill(Shape::stroke(&rim, 1.0), Color::WHITE.with_alpha(0.6));
        theme::centered_label(canvas, "Paused", 34.0, center - Vec2::Y * 32.0, theme::INK);
        let button = Rect::centered(center + Vec2::Y * 36.0, Vec2::new(140.0, 36.0));
        self.paused &= !theme::button(canvas, pointer, (Target::Resume, 0), button, "Resume", true);
    }
}
