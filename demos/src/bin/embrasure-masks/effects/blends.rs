//! One disc over the same stripes, in several blend modes.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{BlendMode, Canvas, Gradient, Group, Rect, Shape};

use crate::theme;

const MODES: [(BlendMode, &str); 8] = [
    (BlendMode::Multiply, "multiply"),
    (BlendMode::Screen, "screen"),
    (BlendMode::Overlay, "overlay"),
    (BlendMode::Darken, "darken"),
    (BlendMode::ColorDodge, "color-dodge"),
    (BlendMode::Difference, "difference"),
    (BlendMode::Hue, "hue"),
    (BlendMode::Luminosity, "luminosity"),
];
const COLUMNS: usize = 4;

pub fn show(canvas: &mut Canvas, rect: Rect, time: f32) {
    let room = theme::card(canvas, rect, "Blend modes", "Eight of CSS's seventeen");
    let pitch = room.size() / Vec2::new(COLUMNS as f32, 2.0);
    let swatch = |index: usize| {
        let corner = room.min + pitch * Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32);
        Rect::new(corner.x + 4.0, corner.y + 2.0, pitch.x - 8.0, pitch.y - 22.0)
    };
    for (index, (_, name)) in MODES.into_iter().enumerate() {
        let swatch = swatch(index);
        let stops = [(0.0, theme::SELECTED), (0.5, theme::VIOLET), (0.5, theme::TEAL), (1.0, theme::HOVERED)];
        canvas.fill(Shape::rounded_rect(swatch, 7.0), Gradient::linear(swatch.min, swatch.max, stops));
        theme::centered_label(canvas, name, 12.0, swatch.center().with_y(swatch.max.y + 9.0), theme::FAINT_INK);
    }
    // With nothing drawn between them, all the discs read one copy of the picture.
    for (index, (mode, _)) in MODES.into_iter().enumerate() {
        let disc = Shape::circle(swatch(index).center() + Vec2::X * 24.0 * time.sin(), 21.0);
        canvas.grouped(Group::new().blend(mode), |canvas| canvas.fill(disc, Color::hex(0xf08a3c)));
    }
}
