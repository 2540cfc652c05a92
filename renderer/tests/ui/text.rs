//! Shaped text, as paint and as a mask.

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Align, Canvas, Font, Paint, Shape, Text};
use embrasure::{Color, Extent, Msaa};

use crate::screen::{Picture, SCREEN, Screen};

fn draw(screen: &mut Screen, shape: impl Into<Shape>) -> Picture {
    let mut canvas = Canvas::new();
    canvas.fill(shape, Color::WHITE);
    screen.draw(&canvas)
}

/// The total of the ink, in pixels, and its centre.
fn ink(picture: &Picture) -> (f32, Vec2) {
    let weighted = picture.pixels().enumerate().map(|(index, pixel)| (f32::from(pixel[0]) / 255.0, index));
    let (total, moment) = weighted.fold((0.0, Vec2::ZERO), |(total, moment), (weight, index)| {
        (total + weight, moment + weight * Vec2::new((index % 160) as f32, (index / 160) as f32))
    });
    (total, moment / total)
}

#[test]
fn glyphs_from_the_atlas_lie_where_their_outlines_do_at_any_scale_and_angle() {
    let mut screen = Screen::new(Msaa::X4);
    let text = Text::new("Wafer", 40.0).font(&Font::monospace()).anchor(Vec2::splat(0.5));
    for (scale, angle) in [(1.0, 0.0), (0.6, 0.0), (0.9, 0.5)] {
        let place = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, SCREEN.center());
        let (glyphs, glyphs_at) = ink(&draw(&mut screen, Shape::from(text.clone()).transformed(place)));
        let (outlines, outlines_at) = ink(&draw(&mut screen, Shape::from(text.outline()).transformed(place)));
        assert!(outlines > 200.0 && (glyphs / outlines - 1.0).abs() < 0.1, "{glyphs} against {outlines}");
        assert!(glyphs_at.distance(outlines_at) < 1.2, "{glyphs_at} against {outlines_at}");
    }
}

#[test]
fn text_is_measured_wrapped_and_aligned() {
    // Hack's glyphs are all 1233/2048 of an em wide.
    let mono = |text: &str| Text::new(text, 20.0).font(&Font::monospace());
    let advance = 20.0 * 1233.0 / 2048.0;
    assert!(mono("abcde").measure().abs_diff_eq(Vec2::new(5.0 * advance, 25.0), 0.01));
    assert!(
        mono("abc defg hi")
            .wrap(5.5 * advance)
            .line_height(2.0)
            .measure()
            .abs_diff_eq(Vec2::new(4.0 * advance, 120.0), 0.01)
    );
    assert_eq!(mono("ab\r\ncd").measure(), mono("ab\ncd").measure());

    let mut screen = Screen::new(Msaa::X1);
    for (align, center) in [(Align::Start, advance / 2.0), (Align::Center, 80.0), (Align::Right, 160.0 - advance / 2.0)]
    {
        let (_, at) = ink(&draw(&mut screen, mono("H").wrap(160.0).align(align)));
        assert!((at.x + 0.5 - center).abs() < 0.5, "{align:?} put it at {at}");
    }
}

#[test]
fn text_masks_pixels_and_hits_by_the_same_ink() {
    let mut screen = Screen::new(Msaa::X1);
    let text = Text::new("O8", 100.0).font(&Font::monospace()).at(Vec2::new(10.0, 0.0));
    let mut canvas = Canvas::sized(Extent::new(160, 120), 1.0);
    canvas.masked(text.clone(), |canvas| canvas.fill(SCREEN, Paint::new(Color::WHITE).id(3)));
    let (masked, painted) = (screen.draw(&canvas), draw(&mut screen, text));
    assert!(ink(&masked).0 > 2000.0);
    for (index, (masked, painted)) in masked.pixels().zip(painted.pixels()).enumerate() {
        if painted[0].abs_diff(128) > 2 {
            assert_eq!(masked[0] == 255, painted[0] > 128);
            let point = Vec2::new((index % 160) as f32, (index / 160) as f32) + 0.5;
            assert_eq!(canvas.hit_test(point).is_some(), painted[0] > 128, "at {point}");
        }
    }
}

#[test]
fn fonts_come_from_bytes_and_bad_ones_are_refused() {
    let font = Font::from_bytes(epaint_default_fonts::HACK_REGULAR).unwrap();
    assert_eq!(Text::new("iii", 20.0).font(&font).measure(), Text::new("MMM", 20.0).font(&font).measure());
    assert!(Font::from_bytes(b"not a font".as_slice()).is_err());
    assert!(Font::from_bytes(&epaint_default_fonts::HACK_REGULAR[..300]).is_err());
    assert!(Font::system("No Such Family", 400).unwrap_err().to_string().contains("No Such Family"));

    for size in [0.0, f32::NAN, 1e9] {
        let mut canvas = Canvas::new();
        canvas.fill(Text::new("a", size), Color::WHITE);
        assert!(canvas.check().is_err());
    }
}
