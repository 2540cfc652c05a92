//! An SVG that is read once, and then drawn at any size or used as a mask.

use embrasure::Svg;
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Gradient, Rect, SoftMask};

use crate::theme;

pub struct Crest(Svg);

impl Crest {
    pub fn new() -> embrasure::Result<Self> {
        Svg::from_bytes(include_bytes!("crest.svg")).map(Self)
    }

    pub fn show(&self, canvas: &mut Canvas, rect: Rect, time: f32) {
        let room = theme::card(canvas, rect, "SVG", "At any transform, and as a mask");
        theme::well(canvas, room, theme::RAISED, |canvas| {
            let side = room.size().y / 4.5;
            let (center, zoom) = (room.center() - Vec2::Y * side / 2.0, 3.1 + 0.3 * (time * 0.7).sin());
            canvas.transformed(
                Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.15 * time.sin(), center),
                |canvas| {
                    self.0.draw(canvas, Rect::centered(Vec2::ZERO, Vec2::splat(side)));
                },
            );
            for column in [-1.0, 0.0, 1.0] {
                let place =
                    Rect::centered(Vec2::new(center.x + column * side, room.max.y - 0.65 * side), Vec2::splat(side));
                let stops = [0.0, 1.0].map(|along| (along, theme::spectrum(0.3 * (column + along) + 0.1 * time)));
                let paint = Gradient::linear(place.min, place.max, stops);
                canvas.soft_masked(
                    SoftMask::luminance(),
                    |source| self.0.draw(source, place),
                    |canvas| canvas.fill(place, &paint),
                );
            }
        });
    }
}
