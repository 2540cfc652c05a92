//! A shade with a hole in it, which clicks pass through.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Mask, Rect, Shape};

use crate::pointer::{Pointer, Target};
use crate::theme;

const GEMS: usize = 13;

pub struct Spotlight {
    lit: usize,
    /// `None` until the first frame has placed it.
    center: Option<Vec2>,
    passed: u32,
    stopped: u32,
}

impl Spotlight {
    pub fn new() -> Self {
        Self { lit: 3, center: None, passed: 0, stopped: 0 }
    }

    pub fn show(&mut self, canvas: &mut Canvas, rect: Rect, pointer: &Pointer, time: f32, elapsed: f32) {
        if pointer.clicked_on(Target::Gem).is_some() {
            (self.passed, self.lit) = (self.passed + 1, (self.lit + 5) % GEMS);
        }
        self.stopped += u32::from(pointer.clicked_on(Target::Shade).is_some());
        let hint = format!("Clicks reach only what the hole shows: {} passed, {} stopped", self.passed, self.stopped);
        let room = theme::card(canvas, rect, "Spotlight", &hint);
        let gem = |index: usize| room.min + room.size() * Vec2::new((index as f32 + 0.5) / GEMS as f32, 0.5);
        let center = self.center.map_or(gem(self.lit), |center| gem(self.lit).lerp(center, (-7.0 * elapsed).exp()));
        self.center = Some(center);

        theme::well(canvas, room, Color::hex(0x4a5f90), |canvas| {
            for index in 0..GEMS {
                let radius = if pointer.over(Target::Gem) == Some(index) { 31.0 } else { 28.0 };
                let tile = Shape::rounded_rect(Rect::centered(gem(index), Vec2::splat(2.0 * radius)), 14.0);
                canvas.fill(tile, Target::Gem.paint(index, theme::spectrum(index as f32 * 0.23)));
                canvas.fill(theme::star(gem(index), 3 + index % 6, 19.0, 9.0), Color::WHITE);
            }
            let hole = Mask::new(Shape::circle(center, 54.0 + 2.0 * (time * 3.0).sin())).feather(14.0).inverted();
            canvas.masked(hole, |canvas| {
                canvas.fill(room, Target::Shade.paint(0, Color::hex(0x03050a).with_alpha(0.84)))
            });
        });
    }
}
