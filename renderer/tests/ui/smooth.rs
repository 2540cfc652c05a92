//! Edges that are smooth without MSAA.

use std::f32::consts::FRAC_PI_3;

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Clip, Mask, Paint, Path, Rect, Shape};
use embrasure::{Color, Extent, Frame, Msaa};

use crate::screen::{SCREEN, Screen, pixel_centers, star};

/// The share of a pixel that lies inside.
fn coverage(x: u32, y: u32, inside: impl Fn(Vec2) -> bool) -> f32 {
    let samples = (0..256).map(|index| {
        Vec2::new(x as f32, y as f32) + (Vec2::new((index % 16) as f32, (index / 16) as f32) + 0.5) / 16.0
    });
    samples.filter(|&point| inside(point)).count() as f32 / 256.0
}

#[test]
fn round_masks_and_fills_cover_each_pixel_by_its_true_area_under_any_transform() {
    let mut screen = Screen::new(Msaa::X1);
    let frame = Rect::centered(Vec2::ZERO, Vec2::new(100.0, 50.0));
    let pill = |point: Vec2| (point.abs() - Vec2::new(25.0, 0.0)).max(Vec2::ZERO).length() < 25.0;
    let ellipse = |point: Vec2| (point / frame.max).length() < 1.0;
    let shapes: [(Shape, &dyn Fn(Vec2) -> bool); 2] =
        [(Shape::rounded_rect(frame, 99.0), &pill), (Shape::ellipse(frame), &ellipse)];
    for (shape, inside) in shapes {
        for (scale, angle) in [(Vec2::ONE, 0.0), (Vec2::new(-1.3, 1.3), 0.4), (Vec2::new(-0.7, 1.6), 0.6)] {
            let transform = Affine2::from_scale_angle_translation(scale, angle, SCREEN.center() + 0.3);
            let (mut masked, mut filled, to_local) = (Canvas::new(), Canvas::new(), transform.inverse());
            masked.transformed(transform, |canvas| {
                canvas.masked(&shape, |canvas| canvas.fill(frame.inset(-9.0), Color::WHITE))
            });
            filled.transformed(transform, |canvas| canvas.fill(&shape, Color::WHITE));
            let pictures = [screen.draw(&masked), screen.draw(&filled)];
            for (x, y) in (0..160).flat_map(|x| (0..120).map(move |y| (x, y))) {
                let expected = coverage(x, y, |point| inside(to_local.transform_point2(point)));
                for picture in &pictures {
                    let got = f32::from(picture.at(x as f32, y as f32)[0]) / 255.0;
                    assert!((got - expected).abs() < 0.08, "({x}, {y}) is {got}, not {expected}");
                }
            }
        }
    }
}

#[test]
fn a_large_translucent_panel_shows_no_seam_around_its_middle() {
    let (frame, extent) = (Rect::new(10.3, 20.6, 380.0, 260.0), Extent::new(400, 300));
    let mut canvas = Canvas::new();
    canvas.fill(Shape::ellipse(frame), Color::WHITE.with_alpha(0.6));
    let picture = Screen::new(Msaa::X4).gpu.render_to_image(extent, &Frame::default().ui(&canvas)).unwrap();
    assert_eq!(picture.stats.triangles, 10, "the middle must be drawn apart");
    for (x, y) in (0..400).flat_map(|x| (0..300).map(move |y| (x, y))) {
        let expected = coverage(x, y, |point| ((point - frame.center()) / frame.size()).length() < 0.5);
        assert!((f32::from(picture.pixel(x, y)[0]) / 153.0 - expected).abs() < 0.08, "({x}, {y})");
    }
}

#[test]
fn a_hexagonal_mask_has_a_smooth_edge_and_takes_no_draw() {
    let corners = (0..6).map(|corner| SCREEN.center() + Vec2::from_angle(corner as f32 * FRAC_PI_3) * 50.0);
    let mut canvas = Canvas::new();
    canvas.masked(Path::polygon(corners), |canvas| canvas.fill(SCREEN, Color::WHITE));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    let normal = |side: u8| Vec2::from_angle((f32::from(side) + 0.5) * FRAC_PI_3);
    let inside = |point: Vec2| (0..6).all(|side| normal(side).dot(point - SCREEN.center()) < 50.0 * FRAC_PI_3.sin());
    for (x, y) in (0..160).flat_map(|x| (0..120).map(move |y| (x, y))) {
        assert!(
            (f32::from(picture.at(x as f32, y as f32)[0]) / 255.0 - coverage(x, y, inside)).abs() < 0.15,
            "({x}, {y})"
        );
    }
    assert_eq!(picture.draw_calls, 1);
}

#[test]
fn softness_fades_each_axis_on_its_own_in_display_units() {
    let mut canvas = Canvas::sized(Extent::new(160, 120), 2.0);
    let clip = Clip::new(Rect::new(0.0, 0.0, 80.0, 60.0)).padding([10.0; 4]).softness(Vec2::new(0.0, 10.0));
    canvas.clipped(clip, |canvas| canvas.fill(Rect::EVERYTHING, Color::WHITE));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    assert_eq!([picture.at(19.0, 60.0)[0], picture.at(20.0, 60.0)[0]], [0, 255]);
    for step in 0..20 {
        let expected = 255.0 * (step as f32 + 1.0) / 20.0;
        for y in [20 + step, 99 - step] {
            assert!((f32::from(picture.at(80.0, y as f32)[0]) - expected).abs() <= 1.0, "row {y}");
        }
    }
}

#[test]
fn a_feathered_hole_is_the_complement_of_the_feathered_mask() {
    let mut canvas = Canvas::new();
    let mask = Mask::new(Shape::circle(SCREEN.center(), 50.0)).feather(20.0);
    let light = |color| Paint::new(Color::hex(color)).blend(embrasure::ui::Blend::Additive);
    canvas.masked(mask.clone(), |canvas| canvas.fill(SCREEN, light(0xff0000)));
    canvas.masked(mask.inverted(), |canvas| canvas.fill(SCREEN, light(0x00ff00)));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    for x in 80..140 {
        let [red, green, _] = picture.at(x as f32, 60.0).map(f32::from);
        assert!((red - 255.0 * ((130 - x) as f32 / 20.0).clamp(0.0, 1.0)).abs() <= 2.0, "column {x} is {red}");
        assert!((red + green - 255.0).abs() <= 1.0);
    }
}

#[test]
fn round_masks_nest_to_the_limit() {
    let mut canvas = Canvas::new();
    let hole = |index: usize| Vec2::new((index % 20) as f32, (index / 20) as f32) * 8.0 + 4.5;
    (0..255).for_each(|index| canvas.push_mask(Mask::new(Shape::circle(hole(index), 2.5)).inverted()));
    canvas.fill(SCREEN, Color::WHITE);
    (0..255).for_each(|_| canvas.pop());
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    for index in 0..300 {
        assert_eq!(picture.at(hole(index).x, hole(index).y)[0], if index < 255 { 0 } else { 255 }, "hole {index}");
    }
    assert_eq!(picture.draw_calls, 1);
}

#[test]
fn a_refused_canvas_leaves_nothing_behind() {
    let mut screen = Screen::new(Msaa::X1);
    let mut broken = Canvas::new();
    broken.push_mask(star(SCREEN));
    broken.fill(SCREEN, Color::WHITE);
    assert!(screen.try_draw(&broken, 0).is_err());

    let mut next = Canvas::new();
    next.masked(Rect::default(), |canvas| canvas.fill(SCREEN, Color::WHITE));
    next.masked(Shape::union([] as [Shape; 0]), |canvas| canvas.fill(SCREEN, Color::WHITE));
    next.masked(Mask::new(star(SCREEN)).inverted().show(Color::hex(0x0000ff)), |canvas| {
        canvas.fill(SCREEN, Color::hex(0xff0000))
    });
    let picture = screen.draw(&next);
    assert_eq!([picture.at(1.0, 1.0), picture.at(80.0, 60.0)], [[255, 0, 0], [0, 0, 255]]);
}

#[test]
fn paths_holes_and_unions_cover_each_pixel_by_its_true_area() {
    let mut screen = Screen::new(Msaa::X1);
    let (left, right) = (Vec2::new(60.3, 60.0), Vec2::new(100.0, 55.4));
    let disc = |center| Shape::from(Path::pie(center, 40.0, 0.0, 7.0));
    let within = |point: Vec2, center| point.distance(center) < 40.0;
    let ring = Shape::stroke(&Path::arc(left, 30.0, 0.0, 7.0), 5.0);
    let cases: [(Mask, &dyn Fn(Vec2) -> bool); 5] = [
        (disc(left).into(), &|point| within(point, left)),
        (ring.into(), &|point| (point.distance(left) - 30.0).abs() < 2.5),
        (Mask::new(disc(left)).inverted(), &|point| !within(point, left)),
        (Shape::union([disc(left), Shape::circle(right, 40.0)]).into(), &|point| {
            within(point, left) || within(point, right)
        }),
        (disc(left).intersection(disc(right)).into(), &|point| within(point, left) && within(point, right)),
    ];
    for (index, (mask, inside)) in cases.into_iter().enumerate() {
        let mut canvas = Canvas::new();
        canvas.masked(mask, |canvas| canvas.fill(SCREEN, Color::WHITE));
        let picture = screen.draw(&canvas);
        let error = |point: Vec2| {
            (f32::from(picture.at(point.x, point.y)[0]) / 255.0 - coverage(point.x as u32, point.y as u32, inside))
                .abs()
        };
        // A flattened curve strays by an eighth of a pixel, along at most the pixel's diagonal. Where two edges cross,
        // their shares are taken as independent.
        let wrong = pixel_centers().filter(|&point| error(point) > std::f32::consts::SQRT_2 / 8.0).count();
        assert!(wrong <= if index < 3 { 0 } else { 2 }, "case {index} has {wrong} wrong pixels");
    }
}

#[test]
fn a_stroke_thinner_than_a_pixel_is_faint_and_never_absent() {
    let mut screen = Screen::new(Msaa::X1);
    for width in [0.5, 0.1, 0.001] {
        let mut canvas = Canvas::new();
        canvas
            .fill(Shape::stroke(&Path::polyline([Vec2::new(-9.0, 30.2), Vec2::new(170.0, 47.0)]), width), Color::WHITE);
        let picture = screen.draw(&canvas);
        for x in 0..160 {
            let ink: f32 = (0..120).map(|y| f32::from(picture.at(x as f32, y as f32)[0])).sum();
            assert!(ink > 0.0 && (ink - 255.0 * width).abs() < 8.0, "column {x} of width {width} has {ink}");
        }
    }
}
