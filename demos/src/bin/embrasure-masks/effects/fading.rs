//! A window that fades as one picture, beside one whose parts each fade.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Group, Rect, Shape};

use crate::theme;

pub fn show(canvas: &mut Canvas, rect: Rect, time: f32) {
    let room = theme::card(canvas, rect, "A fading window", "Part by part, and as a group with a shadow");
    let opacity = 0.65 + 0.35 * time.sin();
    let [apart, joined] = [-82.0, 82.0].map(|x| Rect::centered(room.center() + Vec2::X * x, Vec2::new(136.0, 104.0)));
    theme::well(canvas, room, theme::HOVERED, |canvas| {
        window(canvas, apart, opacity);
        let group = Group::new().opacity(opacity).drop_shadow(Vec2::new(0.0, 6.0), 5.0, Color::BLACK);
        canvas.grouped(group, |canvas| window(canvas, joined, 1.0));
    });
}

fn window(canvas: &mut Canvas, frame: Rect, alpha: f32) {
    canvas.masked(Shape::rounded_rect(frame, 9.0), |canvas| {
        canvas.fill(frame, theme::INK.with_alpha(alpha));
        canvas.fill(Rect { max: frame.max.with_y(frame.min.y + 44.0), ..frame }, theme::SELECTED.with_alpha(alpha));
        canvas.fill(Shape::circle(frame.min + Vec2::new(34.0, 46.0), 22.0), theme::AMBER.with_alpha(alpha));
        theme::label(canvas, "Level up", 15.0, frame.min + Vec2::new(64.0, 66.0), theme::BACKGROUND.with_alpha(alpha));
    });
}
