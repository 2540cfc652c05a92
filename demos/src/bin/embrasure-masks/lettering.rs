//! Text as a mask.

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, LineJoin, Rect, Shape, Stroke, Text};

use crate::theme;

pub struct Lettering {
    /// About the origin.
    word: Shape,
}

impl Lettering {
    pub fn new() -> Self {
        // The built-in font is light, so a stroke around its outline gives it weight.
        let letters = Text::new("E M B R A S U R E", 74.0).anchor(Vec2::splat(0.5)).outline();
        let weight = Shape::stroke(&letters, Stroke::new(8.0).join(LineJoin::Round));
        Self { word: Shape::union([letters.into(), weight]) }
    }

    pub fn show(&self, canvas: &mut Canvas, rect: Rect, time: f32) {
        let room =
            theme::card(canvas, rect, "Text as a mask", "A union of the glyphs and a stroke along their outlines");
        canvas.push_transform(Affine2::from_translation(room.center() - Vec2::Y * 4.0));
        canvas.push_mask(&self.word);
        canvas.push_transform(Affine2::from_angle(0.5));
        let (width, travelled) = (14.0, time * 2.5);
        for stripe in -25..25 {
            let number = stripe - travelled as i32;
            let color =
                theme::mix(theme::spectrum(number as f32 / 46.0 + 0.45), theme::INK, 0.25 * (number & 1) as f32);
            // Each reaches under the next, so that no seam shows between them.
            canvas.fill(Rect::new((stripe as f32 + travelled.fract()) * width, -250.0, width + 2.0, 500.0), color);
        }
        (0..3).for_each(|_| canvas.pop());
    }
}
