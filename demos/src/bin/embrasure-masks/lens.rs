//! One shape that is a window for some pictures and a hole for others.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Mask, Path, Rect, Shape};

use crate::pointer::{Pointer, Target};
use crate::theme::{self, noise};

pub fn show(canvas: &mut Canvas, rect: Rect, pointer: &Pointer, time: f32) {
    let room = theme::card(canvas, rect, "Window and hole", "It shows night and removes day");
    let wandering = land(room).center() + Vec2::new(34.0 * (time * 0.6).cos() - 8.0, 22.0 * (time * 0.9).sin() - 16.0);
    let center = if pointer.over(Target::Lens).is_some() { pointer.position } else { wandering };
    let wobble = |corner| 62.0 + 3.0 * (corner as f32 * std::f32::consts::TAU * 5.0 / 80.0 + time * 1.5).sin();
    let lens = theme::radial(center, 80, wobble);
    theme::well(canvas, room, Target::Lens.paint(0, theme::WELL), |canvas| {
        canvas.masked(Mask::new(lens.clone()).inverted(), |canvas| landscape(canvas, room, false));
        canvas.masked(lens.clone(), |canvas| landscape(canvas, room, true));
        canvas.fill(Shape::stroke(&lens, 2.5), Color::WHITE);
    });
}

/// The part of the room that the hills and the tower are laid out in. The rest is sky.
fn land(room: Rect) -> Rect {
    Rect { min: room.min.max(room.max - room.size().x * 1.15), ..room }
}

pub fn landscape(canvas: &mut Canvas, room: Rect, night: bool) {
    let pick = |by_day, by_night| Color::hex(if night { by_night } else { by_day });
    let at = |x, y| land(room).min + land(room).size() * Vec2::new(x, y);
    canvas.fill(room, theme::gradient(room, pick(0x4aa8ff, 0x0a0d2e), pick(0xfff0c9, 0x59309a)));
    if night {
        for star in 0..110 {
            let place = room.min + room.size() * Vec2::new(noise(star, 0), noise(star, 1) * 0.8);
            canvas.fill(Shape::circle(place, 0.5 + noise(star, 2)), Color::WHITE);
        }
        let shadow = Mask::new(Shape::circle(at(0.72, 0.27) + Vec2::new(8.0, -5.0), 16.0)).inverted();
        canvas.masked(shadow, |canvas| canvas.fill(Shape::circle(at(0.72, 0.27), 18.0), Color::hex(0xfff6d6)));
    } else {
        canvas.fill(Shape::circle(at(0.72, 0.27), 18.0), theme::AMBER);
        for (x, y, size) in [(0.24, 0.1, 1.0), (0.72, 0.17, 0.7)] {
            let base = room.min + room.size() * Vec2::new(x, y);
            let puff = |x: f32, y: f32, radius: f32| Shape::circle(base + Vec2::new(x, y) * size, radius * size);
            let cloud = Shape::union([puff(-20.0, 4.0, 11.0), puff(-4.0, -3.0, 17.0), puff(16.0, 2.0, 13.0)]);
            canvas.fill(cloud, Color::WHITE.with_alpha(0.7));
        }
    }
    for (top, phase, color) in [(0.66, 0.0, pick(0x7cc48a, 0x26205c)), (0.82, 2.4, pick(0x35915f, 0x14123a))] {
        let ridge = (0..=24).map(|step| step as f32 / 24.0).map(|x| at(x, top + 0.05 * (x * 6.0 + phase).sin()));
        canvas.fill(Path::polygon(ridge.chain([at(1.0, 1.0), at(0.0, 1.0)])), color);
    }
    // A tower, whose embrasures are lit at night.
    let block = |x, y, width, height| Rect { min: at(x, y), max: at(x + width, y + height) };
    let stone = pick(0x66718c, 0x0b0a22);
    canvas.fill(block(0.36, 0.42, 0.16, 0.42), stone);
    canvas.fill(block(0.33, 0.38, 0.22, 0.06), stone);
    [0.33, 0.415, 0.5].into_iter().for_each(|x| canvas.fill(block(x, 0.33, 0.05, 0.06), stone));
    for y in [0.49, 0.63] {
        canvas.fill(Shape::rounded_rect(block(0.425, y, 0.03, 0.08), 3.0), pick(0x2b3247, 0xffd36b));
    }
}
