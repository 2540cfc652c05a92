//! The colours and small parts that the cards share.

use std::f32::consts::TAU;

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Gradient, Paint, Path, Rect, Shape, Text};

use crate::pointer::{Pointer, Target};

pub const BACKGROUND: Color = Color::hex(0x0b0f17);
pub const CARD: Color = Color::hex(0x161d2b);
pub const WELL: Color = Color::hex(0x0e131d);
pub const RAISED: Color = Color::hex(0x253047);
pub const HOVERED: Color = Color::hex(0x354565);
pub const SELECTED: Color = Color::hex(0x2f62c4);
pub const INK: Color = Color::hex(0xf2f5fa);
pub const FAINT_INK: Color = Color::hex(0x9fadc4);
pub const TEAL: Color = Color::hex(0x3fe0c5);
pub const BLUE: Color = Color::hex(0x4a8dff);
pub const VIOLET: Color = Color::hex(0x9b6bff);
pub const PINK: Color = Color::hex(0xff5c9d);
pub const AMBER: Color = Color::hex(0xffc14d);

pub fn mix(from: Color, to: Color, along: f32) -> Color {
    let [red, green, blue, alpha] = from.to_srgb().lerp(to.to_srgb(), along).to_array();
    Color::srgb(red, green, blue, alpha)
}

/// Runs through the accent colours, and round again from 1.
pub fn spectrum(along: f32) -> Color {
    let stops = [TEAL, BLUE, VIOLET, PINK, AMBER, TEAL];
    let position = along.rem_euclid(1.0) * 5.0;
    let index = (position as usize).min(4);
    mix(stops[index], stops[index + 1], position - index as f32)
}

/// A number from 0 to 1 that looks random, and is the same for the same arguments.
pub fn noise(index: usize, channel: u64) -> f32 {
    // Neighbouring seeds start alike, so the generator is forked first.
    fastrand::Rng::with_seed((index as u64 * 64 + channel).wrapping_mul(0x9e37_79b9_7f4a_7c15)).fork().f32()
}

/// Blends from the top to the bottom.
pub fn gradient(rect: Rect, top: Color, bottom: Color) -> Gradient {
    Gradient::linear(rect.min, rect.min.with_y(rect.max.y), [(0.0, top), (1.0, bottom)])
}

/// A closed outline whose distance from `center` is `radius(corner)`, with its first corner at the top.
pub fn radial(center: Vec2, corners: usize, radius: impl Fn(usize) -> f32) -> Path {
    let heading = |corner| Vec2::from_angle(TAU * (corner as f32 / corners as f32 - 0.25));
    Path::polygon((0..corners).map(|corner| center + heading(corner) * radius(corner)))
}

pub fn star(center: Vec2, points: usize, outer: f32, inner: f32) -> Path {
    radial(center, 2 * points, |corner| if corner % 2 == 0 { outer } else { inner })
}

/// One line, starting at `left` and centred on its height.
pub fn label(canvas: &mut Canvas, text: &str, size: f32, left: Vec2, color: Color) {
    canvas.fill(Text::new(text, size).anchor(Vec2::new(0.0, 0.5)).at(left), color);
}

pub fn centered_label(canvas: &mut Canvas, text: &str, size: f32, center: Vec2, color: Color) {
    canvas.fill(Text::new(text, size).anchor(Vec2::splat(0.5)).at(center), color);
}

/// Paints a card with its heading, and returns the room under the heading.
pub fn card(canvas: &mut Canvas, rect: Rect, title: &str, hint: &str) -> Rect {
    canvas.fill(Shape::rounded_rect(rect, 14.0), CARD);
    label(canvas, title, 16.0, rect.min + Vec2::new(14.0, 20.0), INK);
    label(canvas, hint, 12.0, rect.min + Vec2::new(14.0, 39.0), FAINT_INK);
    Rect { min: rect.min + Vec2::new(10.0, 54.0), max: rect.max - 10.0 }
}

/// Paints a dark well, and keeps `content` to it.
pub fn well(canvas: &mut Canvas, rect: Rect, paint: impl Into<Paint>, content: impl FnOnce(&mut Canvas)) {
    canvas.masked(embrasure::ui::Mask::new(Shape::rounded_rect(rect, 9.0)).show(paint), content);
}

/// Returns whether it was clicked.
pub fn button(
    canvas: &mut Canvas,
    pointer: &Pointer,
    (target, part): (Target, usize),
    rect: Rect,
    text: &str,
    lit: bool,
) -> bool {
    let color =
        mix(if lit { SELECTED } else { RAISED }, INK, if pointer.over(target) == Some(part) { 0.12 } else { 0.0 });
    canvas.fill(Shape::rounded_rect(rect, 7.0), target.paint(part, color));
    centered_label(canvas, text, 13.0, rect.center(), INK);
    pointer.clicked_on(target) == Some(part)
}
