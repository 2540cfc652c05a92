//! Soft masks inside each other, with a hard one between them.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Gradient, Group, Mask, Rect, Shape, SoftMask, Text};

use crate::lens::landscape;
use crate::pointer::{Pointer, Target};
use crate::theme;

pub fn show(canvas: &mut Canvas, rect: Rect, pointer: &Pointer, time: f32) {
    let room =
        theme::card(canvas, rect, "Soft masks, nested", "A gradient, then a star-shaped hole, then blurred letters");
    let wandering = room.center() + Vec2::new(50.0 * (time * 0.5).sin(), 20.0 * (time * 0.8).sin());
    let center = if pointer.over(Target::Torch).is_some() { pointer.position } else { wandering };
    let beam = Gradient::radial(center, 175.0, [(0.45, Color::WHITE), (1.0, Color::BLACK)]);
    let letters = |source: &mut Canvas| {
        let word = Text::new("NIGHT", 64.0).anchor(Vec2::splat(0.5)).at(room.center() - Vec2::Y * 72.0);
        let weight = Shape::stroke(&word.outline(), 6.0);
        source.grouped(Group::new().blur(2.0 + (time * 1.3).sin()), |source| source.fill(weight, Color::WHITE));
    };
    theme::well(canvas, room, Target::Torch.paint(0, theme::WELL), |canvas| {
        landscape(canvas, room, true);
        canvas.push_soft_mask(SoftMask::luminance(), |source| source.fill(room, &beam));
        canvas.push_mask(Mask::new(theme::star(room.center() + Vec2::new(60.0, 20.0), 5, 34.0, 15.0)).inverted());
        canvas.soft_masked(SoftMask::alpha().inverted(), letters, |canvas| landscape(canvas, room, false));
        canvas.pop();
        canvas.pop();
    });
}
