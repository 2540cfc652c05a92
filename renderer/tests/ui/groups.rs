//! Groups, soft masks and backdrops.

use embrasure::glam::{Affine2, Vec2, Vec3, Vec4};
use embrasure::ui::{BlendMode, Canvas, Gradient, Group, Image, Mask, Paint, Rect, Shape, SoftMask, Sprite};
use embrasure::{Color, Extent, Frame, MeshData, Msaa, Object, Pose, World};

use crate::compositor::{FloatLayer, random_steps, record, topmost};
use crate::screen::{Picture, SCREEN, Screen, pixel_centers, star};
use crate::world::{camera, rooms, stand};

/// Each layer rounds to a byte, and a wide blur is done on a smaller copy.
const ALLOWED: f32 = 4.0;

#[track_caller]
fn assert_matches(picture: &Picture, expected: &FloatLayer, what: &str) {
    for (point, got) in pixel_centers().zip(picture.pixels()) {
        let wanted = expected.at(point).truncate() * 255.0;
        let error = (Vec3::from_array(got.map(f32::from)) - wanted).abs().max_element();
        assert!(error <= ALLOWED, "{what}, at {point}: {got:?}, not {wanted}");
    }
}

#[test]
fn random_groups_and_soft_masks_match_layers_of_floats() {
    let mut screens = [Screen::new(Msaa::X1), Screen::new(Msaa::X4)];
    for seed in crate::random::seeds(40) {
        let (steps, mut canvas) = (random_steps(seed, 3), Canvas::new());
        record(&mut canvas, &steps);
        assert_matches(&screens[seed as usize % 2].draw(&canvas), &FloatLayer::of(&steps), &format!("seed {seed}"));
    }
}

#[test]
fn random_groups_and_soft_masks_stay_right_through_nested_portals() {
    let mut screen = Screen::new(Msaa::X4);
    for seed in 100..112 {
        let (steps, mut canvas, mut world) = (random_steps(seed, 3), Canvas::new(), World::new());
        // Inside a group, colours blend as they do on the screen.
        canvas.grouped(Group::new(), |canvas| record(canvas, &steps));
        let room = rooms(&mut world, seed as u8 % 3);
        stand(&mut world, &canvas, room - Vec3::Z * 2.0);
        let picture = screen.render(&Frame::new(camera()).world(&world)).unwrap();
        assert_matches(&picture, &FloatLayer::of(&steps), &format!("seed {seed}"));
    }
}

#[test]
fn hits_follow_soft_masks_among_hard_ones_and_ignore_effects() {
    let (points, mut judged) = (Vec::from_iter(pixel_centers().step_by(37)), 0);
    for seed in 0..40 {
        let (steps, mut canvas) = (random_steps(seed, 3), Canvas::new());
        record(&mut canvas, &steps);
        for (&point, expected) in points.iter().zip(topmost(&steps, &points)) {
            let Ok(expected) = expected else { continue };
            assert_eq!(canvas.hit_test(point).map(|hit| hit.id), expected, "seed {seed} at {point}");
            judged += usize::from(expected != Some(0));
        }
    }
    assert!(judged > 3000, "only {judged} hits were judged");
}

#[test]
fn every_separable_blend_mode_matches_tiny_skia() {
    use tiny_skia::BlendMode as Skia;
    macro_rules! alike {
        ($($name:ident)*) => { [$((BlendMode::$name, Skia::$name),)* (BlendMode::PlusLighter, Skia::Plus)] };
    }
    let modes = alike!(Multiply Screen Overlay Darken Lighten ColorDodge ColorBurn HardLight SoftLight Difference
        Exclusion);
    let (mut screen, mut rng) = (Screen::new(Msaa::X1), fastrand::Rng::with_seed(3));
    for (mode, skia_mode) in modes {
        let (mut canvas, mut expected) = (Canvas::new(), tiny_skia::Pixmap::new(160, 120).unwrap());
        for tile in 0..48_u8 {
            let (x, y) = (f32::from(tile % 8) * 20.0, f32::from(tile / 8) * 20.0);
            for (alpha, mode, skia_mode) in
                [(255, BlendMode::Normal, Skia::SourceOver), ([255, 170][usize::from(tile % 2)], mode, skia_mode)]
            {
                // In steps of 15, two thirds of a channel is a whole byte.
                let [red, green, blue] = [(); 3].map(|()| 15 * rng.u8(..=17));
                canvas.grouped(Group::new().blend(mode), |canvas| {
                    canvas.fill(Rect::new(x, y, 20.0, 20.0), Color::rgba8(red, green, blue, alpha))
                });
                let mut paint =
                    tiny_skia::Paint { blend_mode: skia_mode, force_hq_pipeline: true, ..Default::default() };
                paint.set_color_rgba8(red, green, blue, alpha);
                expected.fill_rect(
                    tiny_skia::Rect::from_xywh(x, y, 20.0, 20.0).unwrap(),
                    &paint,
                    Default::default(),
                    None,
                );
            }
        }
        for (index, (got, wanted)) in screen.draw(&canvas).pixels().zip(expected.data().chunks(4)).enumerate() {
            assert!(
                got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(*wanted) <= 2),
                "{mode:?} at {index}: {got:?}, not {wanted:?}"
            );
        }
    }
}

/// tiny-skia does not bring a colour back into range as the W3C does, so these are judged by what they must keep.
#[test]
fn the_other_blend_modes_take_hue_saturation_and_luminosity_from_the_right_side() {
    let (mut screen, mut rng) = (Screen::new(Msaa::X1), fastrand::Rng::with_seed(4));
    let luminosity = |color: Vec3| color.dot(Vec3::new(0.3, 0.59, 0.11));
    let saturation = |color: Vec3| color.max_element() - color.min_element();
    // Which side, 0 for the lower, gives the hue, the saturation and the luminosity.
    let modes = [
        (BlendMode::Hue, [1, 0, 0]),
        (BlendMode::Saturation, [0, 1, 0]),
        (BlendMode::Color, [1, 1, 0]),
        (BlendMode::Luminosity, [0, 0, 1]),
    ];
    for (mode, sides) in modes.into_iter().cycle().take(60) {
        let (colors, mut canvas) = ([(); 2].map(|()| [(); 3].map(|()| rng.u8(..))), Canvas::new());
        for ([red, green, blue], mode) in colors.into_iter().zip([BlendMode::Normal, mode]) {
            canvas.grouped(Group::new().blend(mode), |canvas| canvas.fill(SCREEN, Color::rgba8(red, green, blue, 255)));
        }
        let [hue, vivid, light] = sides.map(|side: usize| Vec3::from_array(colors[side].map(f32::from)));
        let (grey, tint) = (luminosity(light), (hue - luminosity(hue)) / saturation(hue));
        let room = (-grey / tint.min_element()).min((255.0 - grey) / tint.max_element());
        let expected = grey + tint * saturation(vivid).min(room);
        screen.draw(&canvas).assert_near(80.0, 60.0, expected.round().to_array().map(|channel| channel as u8));
    }
}

#[test]
fn a_backdrop_blurs_the_world_and_earlier_draws_within_its_shape_and_masks() {
    let (mut screen, mut world) = (Screen::new(Msaa::X4), World::new());
    let cube = screen.gpu.resources().create_mesh(&MeshData::cube()).unwrap();
    let bar = Object::new(cube).at(Pose::from(Vec3::ZERO)).stretched(Vec3::new(20.0, 200.0, 1.0));
    world.add(bar.color(Color::WHITE).unlit(true));
    let (stripe, glass) = (Rect::new(0.0, 50.0, 160.0, 10.0), Rect::new(40.0, 30.0, 80.0, 60.0));
    let hole = Rect::new(60.0, 40.0, 20.0, 15.0);
    let sharp = FloatLayer::from_fn(|point| match point {
        _ if stripe.contains(point) => Vec4::new(1.0, 0.0, 0.0, 1.0),
        _ => Vec3::splat(f32::from((70.0..90.0).contains(&point.x))).extend(1.0),
    });
    for (sigma, opacity) in [(1.5, 1.0), (7.0, 1.0), (3.0, 0.5)] {
        let mut canvas = Canvas::new();
        canvas.fill(stripe, Color::hex(0xff0000));
        canvas.grouped(Group::new().opacity(opacity), |canvas| {
            canvas.masked(Mask::new(hole).inverted(), |canvas| canvas.blur_backdrop(glass, sigma));
        });
        let blurred = sharp.clone().blurred(sigma);
        let share = |point| opacity * f32::from(glass.contains(point) && !hole.contains(point));
        let expected = FloatLayer::from_fn(|point| sharp.at(point).lerp(blurred.at(point), share(point)));
        let picture = screen.render(&Frame::new(camera()).world(&world).ui(&canvas)).unwrap();
        assert_matches(&picture, &expected, &format!("sigma {sigma}"));
    }
}

#[test]
fn what_a_group_covers_up_does_not_show_along_its_masks_edge() {
    let mut screen = Screen::new(Msaa::X1);
    for mask in [Mask::new(star(SCREEN)), Mask::new(Shape::ellipse(SCREEN)).feather(30.0)] {
        let mut canvas = Canvas::new();
        canvas.masked(mask, |canvas| {
            canvas.grouped(Group::new(), |canvas| {
                [0xff0000, 0x0000ff].map(|color| canvas.fill(SCREEN, Color::hex(color)))
            })
        });
        let picture = screen.draw(&canvas);
        assert!(picture.pixels().all(|[red, ..]| red == 0));
        assert!(picture.pixels().filter(|[.., blue]| (1..255).contains(blue)).count() > 200);
    }
}

#[test]
fn soft_masks_nest_to_the_limit() {
    let hole = |index: usize| Rect::new((index % 20) as f32 * 8.0, (index / 20) as f32 * 8.0, 4.0, 4.0);
    let mut canvas = Canvas::new();
    for index in 0..Canvas::MAX_DEPTH {
        canvas.push_soft_mask(SoftMask::alpha().inverted(), |source| {
            source.fill(hole(index), Color::WHITE.with_alpha(0.6))
        });
    }
    canvas.fill(SCREEN, Color::WHITE);
    (0..Canvas::MAX_DEPTH).for_each(|_| canvas.pop());
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    for index in 0..300 {
        let Vec2 { x, y } = hole(index).center();
        picture.assert_near(x, y, [if index < Canvas::MAX_DEPTH { 102 } else { 255 }; 3]);
    }
}

#[test]
fn tiles_under_gradient_masks_share_one_draw_and_take_no_layer() {
    let mut canvas = Canvas::new();
    for index in 0..300_u16 {
        let tile = Rect::new(f32::from(index % 20) * 8.0, f32::from(index / 20) * 8.0, 8.0, 8.0);
        let fade = Gradient::radial(tile.center(), 4.0, [(0.0, Color::WHITE), (1.0, Color::WHITE.with_alpha(0.0))]);
        canvas.soft_masked(
            SoftMask::alpha(),
            |source| source.fill(tile, &fade),
            |canvas| canvas.fill(tile, Color::WHITE),
        );
    }
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    let share = |point: Vec2| (1.0 - (point % 8.0 - 4.0).length() / 4.0).max(0.0);
    assert_matches(&picture, &FloatLayer::from_fn(|point| Vec4::splat(share(point))), "tiles");
    assert_eq!(picture.draw_calls, 1);
}

#[cfg(feature = "text")]
#[test]
fn text_as_a_soft_mask_lets_through_what_it_would_paint() {
    let (mut screen, word) = (Screen::new(Msaa::X1), embrasure::ui::Text::new("Soft", 60.0).at(Vec2::splat(20.0)));
    let (mut painted, mut masked) = (Canvas::new(), Canvas::new());
    painted.fill(word.clone(), Color::WHITE);
    masked.soft_masked(
        SoftMask::luminance(),
        |source| source.fill(word, Color::WHITE),
        |canvas| canvas.fill(SCREEN, Color::WHITE),
    );
    let [painted, masked] = [painted, masked].map(|canvas| screen.draw(&canvas));
    assert!(painted.pixels().filter(|pixel| (1..255).contains(&pixel[0])).count() > 200);
    pixel_centers().zip(painted.pixels()).for_each(|(point, wanted)| masked.assert_near(point.x, point.y, wanted));
}

#[test]
fn a_layer_keeps_its_images_and_edges_when_later_draws_outgrow_the_atlas_and_the_coverage() {
    let green =
        |side: u32| Image::new(Extent::new(side, side), &[0, 255, 0, 255].repeat((side * side) as usize)).unwrap();
    let (mut canvas, corner) = (Canvas::new(), Rect::new(0.0, 0.0, 20.0, 20.0));
    canvas.grouped(Group::new().blur(0.01), |canvas| {
        canvas.masked(star(corner), |canvas| canvas.fill(Sprite::new(&green(20), corner), Color::WHITE));
    });
    for index in 0..200_u8 {
        let place = Rect::new(30.0 + f32::from(index) / 8.0, 20.0, 100.0, 100.0);
        canvas.masked(star(place), |canvas| canvas.fill(Sprite::new(&green(100), place), Color::WHITE));
    }
    assert_eq!(Screen::new(Msaa::X1).draw(&canvas).at(10.0, 10.0), [0, 255, 0]);
}

#[test]
fn layers_past_the_limit_are_refused_by_name_and_the_next_frame_is_drawn() {
    let (mut screen, extent) = (Screen::new(Msaa::X1), Extent::new(2000, 2000));
    let mut canvas = Canvas::sized(extent, 1.0);
    let crowd = |canvas: &mut Canvas| {
        canvas.grouped(Group::new().opacity(0.5), |canvas| {
            [0xff0000, 0x0000ff].map(|color| canvas.fill(Rect::EVERYTHING, Color::hex(color)))
        })
    };
    (0..2000).for_each(|_| _ = crowd(&mut canvas));
    let message = screen.gpu.render_offscreen(extent, &Frame::default().ui(&canvas)).unwrap_err().to_string();
    assert!(message.contains("layers") && message.contains("512"), "{message}");

    canvas.clear();
    crowd(&mut canvas);
    screen.draw(&canvas).assert_near(80.0, 60.0, [0, 0, 128]);
}

#[test]
fn extreme_effects_are_drawn_or_refused_and_never_panic() {
    let mut screen = Screen::new(Msaa::X1);
    let extremes = [0.0, -1.0, 1e-20, 0.3, 900.0, 1e9, 1e30, f32::INFINITY, f32::NAN];
    for (value, scale) in extremes.into_iter().flat_map(|value| [1.0, 0.0, 1e-6, 1e6].map(|scale| (value, scale))) {
        let (white, offset) = (Paint::new(Color::WHITE), Vec2::splat(value));
        let groups = [
            Group::new().blur(value),
            Group::new().drop_shadow(offset, value, Color::WHITE),
            Group::new().opacity(value),
        ];
        for group in groups {
            let mut canvas = Canvas::new();
            canvas.transformed(Affine2::from_scale(Vec2::splat(scale)), |canvas| {
                canvas.grouped(group, |canvas| {
                    [star(SCREEN), Rect::EVERYTHING.into()].map(|shape| canvas.fill(shape, white.clone()))
                });
                canvas.blur_backdrop(star(SCREEN), value);
            });
            let refused = screen.try_draw(&canvas, 0).is_err();
            assert!(!value.is_nan() || refused, "{group:?} must be refused");
            assert!(!(value.abs() <= 900.0 && scale <= 1.0 && refused), "{group:?} at {scale} must be drawn");
        }
    }
}
