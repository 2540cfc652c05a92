//! The count of enemies, and the controls.

use embrasure::glam::Vec2;
use embrasure::ui::{Rect, Text};
use embrasure::{Canvas, Color, Shape};

use crate::game::UNITS;

const PANEL: Color = Color::rgba8(0x16, 0x1d, 0x2b, 0xe0);
const INK: Color = Color::hex(0xf2f5fa);
const FAINT_INK: Color = Color::hex(0x9fadc4);
const MARGIN: f32 = 16.0;
const PADDING: f32 = 12.0;
const LINE: f32 = 18.0;

pub fn draw(ui: &mut Canvas, size: Vec2, enemies_in_sight: usize, blur: f32, has_door: bool) {
    let count = Text::new(format!("{enemies_in_sight} of {} enemies in sight", UNITS / 2), 16.0);
    ui.fill(Shape::rounded_rect(Rect::new(MARGIN, MARGIN, 232.0, 38.0), 12.0), PANEL);
    ui.fill(count.anchor(Vec2::splat(0.5)).at(MARGIN + Vec2::new(116.0, 19.0)), INK);

    let blur = format!("blur: {blur}");
    let controls = [
        Some(("Click", "pick a squad, or move it")),
        Some(("WASD", "pan, or click the minimap")),
        Some(("Wheel", "zoom")),
        has_door.then_some(("E", "open or shut the door")),
        Some(("B", &blur)),
        Some(("F3", "profiler")),
    ];
    let height = 2.0 * PADDING + LINE * controls.iter().flatten().count() as f32;
    let panel = Rect::new(MARGIN, size.y - MARGIN - height, 232.0, height);
    ui.fill(Shape::rounded_rect(panel, 12.0), PANEL);
    for (line, (input, effect)) in controls.into_iter().flatten().enumerate() {
        let at = panel.min + PADDING + Vec2::Y * LINE * line as f32;
        ui.fill(Text::new(input, 13.0).at(at), INK);
        ui.fill(Text::new(effect, 13.0).at(at + Vec2::X * 52.0), FAINT_INK);
    }
}
