//! The sights, the controls, and a line on what is being drawn.

use embrasure::glam::{Vec2, vec2};
use embrasure::ui::{Mask, Rect, Text};
use embrasure::{Canvas, Color, Shape};

use crate::gun::{End, Gun};

const PANEL: Color = Color::rgba8(0x10, 0x16, 0x24, 0xd8);
const INK: Color = Color::hex(0xffffff);
const FAINT_INK: Color = Color::hex(0xb4c0d4);
const MARGIN: f32 = 16.0;
const PADDING: f32 = 12.0;
const LINE: f32 = 17.0;

const CONTROLS: [(&str, &str); 10] = [
    ("WASD  Space", "walk (Shift runs), jump"),
    ("Mouse  Arrows", "look; Esc frees the mouse"),
    ("Clicks  Q  E", "blue and orange portal"),
    ("F  R", "throw a cube, close portals"),
    ("T", "flashlight"),
    ("1 to 7", "visit each place"),
    ("L", "show stencil levels"),
    ("-  +", "change the depth"),
    ("G", "fog of war"),
    ("H  F3", "this help, profiler"),
];

pub fn controls(ui: &mut Canvas, size: Vec2) {
    let height = 2.0 * PADDING + LINE * CONTROLS.len() as f32;
    let panel = Rect::new(MARGIN, size.y - MARGIN - height, 280.0, height);
    ui.fill(Shape::rounded_rect(panel, 12.0), PANEL);
    for (line, (input, effect)) in CONTROLS.into_iter().enumerate() {
        let at = panel.min + PADDING + Vec2::Y * LINE * line as f32;
        ui.fill(Text::new(input, 13.0).at(at), INK);
        ui.fill(Text::new(effect, 13.0).at(at + Vec2::X * 98.0), FAINT_INK);
    }
}

pub fn status(ui: &mut Canvas, title: &str, detail: &str) {
    let (title, detail) = (Text::new(title, 18.0), Text::new(detail, 13.0));
    let width = title.measure().x.max(detail.measure().x) + 2.0 * PADDING;
    ui.fill(Shape::rounded_rect(Rect::new(MARGIN, MARGIN, width, 58.0), 12.0), PANEL);
    ui.fill(title.at(MARGIN + vec2(PADDING, 8.0)), INK);
    ui.fill(detail.at(MARGIN + vec2(PADDING, 33.0)), FAINT_INK);
}

/// Half a ring for each portal, which is bolder once that is placed.
pub fn sights(ui: &mut Canvas, center: Vec2, gun: &Gun) {
    for (end, left) in End::BOTH.into_iter().zip([-12.0, 2.0]) {
        let hole = if gun.portal(end).is_some() { 6.0 } else { 7.5 };
        ui.masked(Rect::new(center.x + left, center.y - 10.0, 10.0, 20.0), |ui| {
            ui.masked(Mask::new(Shape::circle(center, hole)).inverted(), |ui| {
                ui.fill(Shape::circle(center, 9.0), end.color())
            });
        });
    }
}

/// A few words under the sights.
pub fn notice(ui: &mut Canvas, center: Vec2, words: &str) {
    let (text, at) = (Text::new(words, 14.0), center + Vec2::Y * 44.0);
    ui.fill(Shape::rounded_rect(Rect::centered(at, text.measure() + vec2(24.0, 12.0)), 10.0), PANEL);
    ui.fill(text.anchor(Vec2::splat(0.5)).at(at), INK);
}
