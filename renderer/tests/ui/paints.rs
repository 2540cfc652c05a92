//! Gradients and tiled images.

use std::f32::consts::TAU;

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Gradient, Image, Paint, Rect};
use embrasure::{Color, Extent, Msaa, Wrap};
use tiny_skia::{GradientStop, LinearGradient, Point, RadialGradient, SpreadMode, Transform};

use crate::screen::{SCREEN, Screen, pixel_centers};

#[test]
fn linear_radial_and_focal_gradients_match_tiny_skia_in_every_wrap() {
    let mut screen = Screen::new(Msaa::X1);
    let colors = [[255, 0, 0, 255], [0, 200, 90, 120], [20, 20, 255, 255], [255, 0, 0, 255]];
    let turned = Affine2::from_scale_angle_translation(Vec2::new(1.2, 0.8), 0.4, Vec2::new(20.0, -10.0));
    let [a, b, c, d, e, f] = turned.to_cols_array();
    let (from, to, point) = (Vec2::new(60.0, 50.0), Vec2::new(80.0, 65.0), |at: Vec2| Point::from_xy(at.x, at.y));
    let wraps = [
        (Wrap::Clamp, SpreadMode::Pad, 2),
        (Wrap::Mirror, SpreadMode::Reflect, 3),
        (Wrap::Repeat, SpreadMode::Repeat, 4),
    ];
    for (wrap, spread, count) in wraps {
        let stops = || (0..count).map(|index| (0.1 + 0.8 * index as f32 / (count - 1) as f32, colors[index]));
        let ours =
            || stops().map(|(offset, [red, green, blue, alpha])| (offset, Color::rgba8(red, green, blue, alpha)));
        let theirs = || {
            let stop = |(offset, [red, green, blue, alpha]): (f32, [u8; 4])| {
                GradientStop::new(offset, tiny_skia::Color::from_rgba8(red, green, blue, alpha))
            };
            Vec::from_iter(stops().map(stop))
        };
        let placed = Transform::from_row(a, b, c, d, e, f);
        let pairs = [
            (Gradient::linear(from, to, ours()), LinearGradient::new(point(from), point(to), theirs(), spread, placed)),
            (
                Gradient::radial(to, 50.0, ours()),
                RadialGradient::new(point(to), 0.0, point(to), 50.0, theirs(), spread, placed),
            ),
            (
                Gradient::radial(to, 70.0, ours()).focus(from, 8.0),
                RadialGradient::new(point(from), 8.0, point(to), 70.0, theirs(), spread, placed),
            ),
        ];
        for (form, (gradient, shader)) in pairs.into_iter().enumerate() {
            let (mut canvas, mut expected) = (Canvas::new(), tiny_skia::Pixmap::new(160, 120).unwrap());
            canvas.fill(SCREEN, gradient.wrap(wrap).transformed(turned));
            let paint = tiny_skia::Paint { shader: shader.unwrap(), force_hq_pipeline: true, ..Default::default() };
            expected.fill_rect(
                tiny_skia::Rect::from_xywh(0.0, 0.0, 160.0, 120.0).unwrap(),
                &paint,
                Transform::identity(),
                None,
            );
            for (index, (got, wanted)) in screen.draw(&canvas).pixels().zip(expected.data().chunks(4)).enumerate() {
                let near = got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(*wanted) <= 2);
                assert!(near, "form {form}, {wrap:?}, pixel {index}: {got:?}, not {wanted:?}");
            }
        }
    }
}

#[test]
fn a_sweep_goes_clockwise_from_its_start() {
    let (mut canvas, start) = (Canvas::new(), 1.0);
    canvas.fill(SCREEN, Gradient::sweep(SCREEN.center(), start, [(0.0, Color::BLACK), (1.0, Color::WHITE)]));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    for point in pixel_centers() {
        let turns = (((point - SCREEN.center()).to_angle() - start) / TAU).rem_euclid(1.0);
        if (0.001..0.999).contains(&turns) {
            picture.assert_near(point.x, point.y, [(turns * 255.0).round() as u8; 3]);
        }
    }
}

#[test]
fn tiles_repeat_both_ways_from_their_rectangle() {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let (image, mut canvas) =
        (Image::new(Extent::new(2, 2), colors.as_flattened()).unwrap().pixelated(), Canvas::new());
    canvas.fill(SCREEN, Paint::new(Color::WHITE).tiled(&image, Rect::new(33.0, 47.0, 20.0, 8.0)));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    for point in pixel_centers() {
        let texel = ((point - Vec2::new(33.0, 47.0)) / Vec2::new(10.0, 4.0)).rem_euclid(Vec2::splat(2.0)).as_uvec2();
        let [red, green, blue, _] = colors[(2 * texel.y + texel.x) as usize];
        picture.assert_near(point.x, point.y, [red, green, blue]);
    }
}
