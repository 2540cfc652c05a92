//! Signs: canvases that stand in the world, where their masks count on from the stencil level of each view.

use embrasure::glam::{Vec2, vec2};
use embrasure::ui::{FillRule, Mask, Path, Rect, Text};
use embrasure::{Canvas, Color, Extent, Shape, WorldCanvas};

use crate::level::{Level, Sign};

const SIZE: Extent = Extent::new(480, 96);
/// In world units.
const WIDTH: f32 = 2.5;

pub fn add_signs(level: &mut Level) {
    for sign in &level.signs {
        let pose = sign.pose.scaled(sign.pose.scale * WIDTH / SIZE.width as f32);
        level.world.add_canvas(WorldCanvas::new(draw(sign), SIZE, pose).in_space(sign.space));
    }
}

/// A plaque with pointed ends, and within that mask a second one that holds rings.
fn draw(sign: &Sign) -> Canvas {
    let (mut canvas, Vec2 { x: width, y: height }) = (Canvas::new(), SIZE.as_vec2());
    let (middle, point) = (height / 2.0, 26.0);
    let corners =
        [(0.0, middle), (point, 0.0), (width - point, 0.0), (width, middle), (width - point, height), (point, height)];
    let plaque = Shape::path(&Path::polygon(corners.map(Vec2::from)), FillRule::NonZero);
    canvas.masked(Mask::new(plaque).show(Color::hex(0x161d2b)), |canvas| {
        canvas.masked(Shape::circle(vec2(40.0, middle), 62.0), |canvas| {
            for ring in 0..5 {
                let color = if ring % 2 == 0 { sign.color } else { Color::hex(0x161d2b) };
                canvas.fill(Shape::circle(vec2(52.0, middle), 56.0 * 0.66f32.powi(ring)), color);
            }
        });
        canvas.fill(Rect::new(0.0, height - 7.0, width, 7.0), sign.color);
        canvas.fill(Text::new(sign.text, 44.0).anchor(Vec2::splat(0.5)).at(vec2(284.0, middle - 3.0)), Color::WHITE);
    });
    canvas
}
