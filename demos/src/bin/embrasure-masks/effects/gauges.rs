//! The parts of a HUD, from gradients, arcs, pies and dashes.

use std::f32::consts::{FRAC_PI_2, TAU};

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Gradient, LineCap, Path, Rect, Shape, Stroke};

use crate::theme;

const RADIUS: f32 = 44.0;
/// Twelve o'clock.
const TOP: f32 = -FRAC_PI_2;

pub fn show(canvas: &mut Canvas, rect: Rect, time: f32) {
    let room = theme::card(canvas, rect, "Gauges", "Gradients, arcs, pies and dashes");
    let [ring, cooldown, radar] = [-125.0, 0.0, 125.0].map(|x| Vec2::new(room.center().x + x, room.min.y + 58.0));
    let charge = 0.65 + 0.3 * (time * 0.8).sin();

    let pen = Stroke::new(11.0).cap(LineCap::Round);
    canvas.fill(Shape::stroke(&Path::arc(ring, RADIUS, TOP, TAU), pen), theme::RAISED);
    let colors =
        Gradient::sweep(ring, TOP, [(0.0, theme::TEAL), (0.4, theme::BLUE), (0.85, theme::PINK), (0.97, theme::TEAL)]);
    canvas.fill(Shape::stroke(&Path::arc(ring, RADIUS, TOP, TAU * charge), pen), colors);
    theme::centered_label(canvas, &format!("{:.0}", charge * 100.0), 26.0, ring, theme::INK);

    let button = Rect::centered(cooldown, Vec2::splat(2.0 * RADIUS + 8.0));
    canvas.masked(Shape::rounded_rect(button, 18.0), |canvas| {
        canvas.fill(button, Gradient::radial(cooldown, 70.0, [(0.0, theme::AMBER), (1.0, theme::PINK)]));
        canvas.fill(theme::star(cooldown, 4, 32.0, 10.0), Color::WHITE);
        let left = 1.0 - (0.6 + time / 3.0).fract();
        canvas.fill(Path::pie(cooldown, 2.0 * RADIUS, TOP, -TAU * left), theme::BACKGROUND.with_alpha(0.65));
    });

    let trail = Gradient::sweep(radar, 2.0 * time, [(0.5, theme::TEAL.with_alpha(0.0)), (1.0, theme::TEAL)]);
    canvas.fill(Shape::circle(radar, RADIUS), trail);
    let dash = TAU * (RADIUS + 4.0) / 48.0;
    canvas.fill(Shape::stroke(&Path::arc(radar, RADIUS + 4.0, 0.0, TAU).dashed(&[dash], 8.0 * time), 2.0), theme::TEAL);
    for radius in [15.0, 30.0] {
        canvas.fill(Shape::stroke(&Path::arc(radar, radius, 0.0, TAU), 0.4), theme::TEAL);
    }

    let bar = Rect::new(room.min.x + 14.0, room.max.y - 22.0, room.size().x - 28.0, 14.0);
    let health = Gradient::linear(
        bar.min,
        bar.min.with_x(bar.max.x),
        [(0.0, theme::PINK), (0.4, theme::AMBER), (0.8, theme::TEAL)],
    );
    canvas.fill(Shape::rounded_rect(bar, 7.0), theme::RAISED);
    canvas
        .fill(Shape::rounded_rect(Rect { max: bar.max.with_x(bar.min.x + bar.size().x * charge), ..bar }, 7.0), health);
}
