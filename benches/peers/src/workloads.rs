//! Masked scenes, in a form that every renderer can draw.

use std::f32::consts::TAU;

use embrasure::Extent;
use embrasure::glam::Vec2;
use embrasure::ui::Rect;

pub const SIZE: Extent = Extent::new(1280, 720);

pub enum Outline {
    Circle(Rect),
    Polygon(Vec<Vec2>),
}

/// One step, with outlines in the form `O` that a renderer keeps between frames.
pub enum Op<O = Outline> {
    Push(O),
    Fill(Rect, [u8; 3]),
    Pop,
    /// The whole map, where its camera is in this frame.
    Map,
}

pub fn convert<O>(ops: &[Op], outline: impl Fn(&Outline) -> O) -> Vec<Op<O>> {
    let each = ops.iter().map(|op| match op {
        Op::Push(source) => Op::Push(outline(source)),
        Op::Fill(rect, color) => Op::Fill(*rect, *color),
        Op::Pop => Op::Pop,
        Op::Map => Op::Map,
    });
    each.collect()
}

fn color(index: usize) -> [u8; 3] {
    [index * 67 + 40, index * 101 + 90, index * 151 + 160].map(|channel| channel as u8)
}

fn radial(center: Vec2, corners: usize, radius: impl Fn(f32) -> f32) -> Outline {
    let angles = (0..corners).map(|corner| TAU * corner as f32 / corners as f32);
    Outline::Polygon(angles.map(|angle| center + Vec2::from_angle(angle).perp() * radius(angle)).collect())
}

pub fn hexagon(tile: Rect) -> Outline {
    radial(tile.center(), 6, |_| tile.size().x / 2.0)
}

pub fn star(tile: Rect) -> Outline {
    radial(tile.center(), 10, |angle| tile.size().x * (0.39 + 0.11 * (5.0 * angle).cos()))
}

/// Squares of colour, each under its own mask, all in view.
pub fn tiles(count: usize, mask: fn(Rect) -> Outline) -> Vec<Op> {
    let screen = SIZE.as_vec2();
    let pitch =
        (1..).map(|pitch| pitch as f32).take_while(|pitch| (screen / pitch).floor().element_product() >= count as f32);
    let pitch = pitch.last().unwrap_or(1.0);
    let (columns, side) = ((screen.x / pitch) as usize, (pitch * 0.85).round());
    let each = (0..count).flat_map(|index| {
        let tile = Rect::new((index % columns) as f32 * pitch, (index / columns) as f32 * pitch, side, side);
        [Op::Push(mask(tile)), Op::Fill(tile, color(index)), Op::Pop]
    });
    each.collect()
}

/// Concave flowers, each cut by all those around it, and each filled with a colour.
pub fn nested(depth: usize) -> Vec<Op> {
    let screen = Rect { min: Vec2::ZERO, max: SIZE.as_vec2() };
    let levels = (0..depth).flat_map(|level| {
        let (size, turn) = (300.0 * (1.0 - level as f32 / (depth + 2) as f32), level as f32);
        let flower = radial(screen.center(), 120, |angle| size * (1.0 + 0.18 * (6.0 * angle + turn).cos()));
        [Op::Push(flower), Op::Fill(screen, color(level))]
    });
    levels.chain((0..depth).map(|_| Op::Pop)).collect()
}
