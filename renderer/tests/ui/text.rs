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

    for size in [f32::NAN, 1e9] {
        let mut canvas = Canvas::new();
        canvas.fill(Text::new("a", size), Color::WHITE);
        assert!(canvas.check().is_err());
    }
}

#[test]
fn a_text_of_size_zero_shows_nothing_and_fails_nothing() {
    let mut screen = Screen::new(Msaa::X1);
    for size in [0.0, 1e-9, -0.5] {
        let text = Text::new("Pop", size).at(SCREEN.center());
        assert_eq!(text.measure(), Vec2::ZERO);
        assert!(draw(&mut screen, text).pixels().all(|pixel| pixel == [0; 3]));
    }
}

#[test]
fn every_paragraph_separator_starts_a_line() {
    let lines = Text::new("Hi\n\u{5e9}\u{5dc}", 20.0).measure();
    for separator in ['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2029}'] {
        assert_eq!(Text::new(format!("Hi{separator}\u{5e9}\u{5dc}"), 20.0).measure(), lines, "{separator:?}");
    }
}

#[test]
fn any_string_can_be_measured_outlined_and_hit() {
    // Controls, Latin, marks, Hebrew and Arabic, Indic, direction controls, East Asian, selectors, emoji, and anything.
    let blocks = [
        0..0x21,
        0x20..0xb0,
        0x300..0x370,
        0x590..0x700,
        0x900..0x980,
        0x2000..0x2070,
        0x3000..0x3100,
        0x4e00..0x4f00,
        0xfe00..0x1_0000,
        0x1_f1e6..0x1_f650,
        0..0x11_0000,
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let chosen = [(); 3].map(|()| blocks[rng.usize(..blocks.len())].clone());
        let codes = Vec::from_iter((0..rng.usize(..10)).map(|index| rng.u32(chosen[index % 3].clone())));
        let string = String::from_iter(codes.into_iter().filter_map(char::from_u32));
        let align = [Align::Start, Align::Center, Align::Right, Align::Justify][rng.usize(..4)];
        let text = Text::new(&string, 12.0).align(align);
        let text = if rng.bool() { text.wrap(40.0 * rng.f32()) } else { text };
        let mut canvas = Canvas::new();
        canvas.fill(text.outline(), Color::WHITE);
        canvas.fill(text.clone(), Paint::new(Color::WHITE).id(0).alpha_cutoff(0.5));
        canvas.hit_test(Vec2::splat(6.0));
        assert!(text.measure().is_finite() && canvas.check().is_ok(), "{string:?}");
    }
}
