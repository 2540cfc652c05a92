//! What shows through portals.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use embrasure::glam::{Affine3A, Vec2, Vec3};
use embrasure::ui::{Mask, Paint, Path, Rect};
use embrasure::*;

use crate::caster::{Block, Door, END, Scene};
use crate::support::*;

#[track_caller]
fn check(gpu: &mut Standalone, cube: Mesh, scene: &Scene, what: &str) -> Picture {
    let picture = gpu.render_to_image(SIZE, &scene.frame(&scene.world(cube).0)).unwrap();
    assert_matches(&picture, &scene.cast(SIZE), what);
    picture
}

fn door(position: [f32; 3], yaw: f32, to: usize) -> Door {
    Door {
        pose: Pose::at(position.into()).turned(yaw, 0.0, 0.0),
        outline: Outline::Rect(Vec2::splat(4.0)),
        space: 0,
        two_sided: false,
        to: Some(to),
    }
}

fn corridor(depth: u8) -> Scene {
    Scene { doors: vec![door([0.0, 0.0, -6.0], 0.0, 1), door([0.0, 0.0, 6.0], PI, 0)], depth, ..Scene::room() }
}

fn pane(center: [f32; 3], rgb: u32) -> Block {
    let transform = Affine3A::from_translation(center.into()) * Affine3A::from_scale(Vec3::new(3.0, 2.0, 0.05));
    Block { transform, color: Color::hex(rgb).with_alpha(0.4), space: 0 }
}

#[test]
fn random_scenes_match_the_ray_caster() {
    let (mut gpu, cube) = gpu();
    let views: u32 =
        (0..24).map(|seed| check(&mut gpu, cube, &Scene::random(seed), &format!("random {seed}")).stats.views).sum();
    assert!(views > 100, "the scenes are too dull to test anything: {views} views");
}

#[test]
fn random_scenes_match_it_with_an_oblique_near_plane_and_float_depth() {
    let (mut gpu, cube) = gpu_with(options().portal_clip(PortalClip::Oblique).depth_format(DepthFormat::D32S8));
    (24..32).for_each(|seed| _ = check(&mut gpu, cube, &Scene::random(seed), &format!("oblique {seed}")));
}

#[test]
fn glass_is_right_in_front_of_behind_and_inside_portals_at_every_level() {
    let (mut gpu, cube) = gpu();
    let mut scene =
        Scene { doors: vec![door([0.0, 0.0, -3.0], 0.0, 1), door([0.0, 0.0, 5.0], PI, 0)], ..Scene::room() };
    scene.blocks.extend([
        pane([1.0, 0.5, -1.0], 0xff4040),
        pane([-1.5, -0.5, -5.0], 0x40ff40),
        pane([-1.0, -0.8, -2.5], 0x4040ff),
    ]);
    assert_eq!(check(&mut gpu, cube, &scene, "glass").stats.deepest_level, 4);
}

#[test]
fn of_two_faces_in_one_plane_the_earlier_object_shows() {
    let (mut gpu, cube) = gpu();
    let (rng, mut scene) = (&mut fastrand::Rng::with_seed(3), corridor(1));
    scene.eye = Pose::at(Vec3::new(0.0, 2.0, 4.0)).turned(0.0, -0.7, 0.0);
    let mut added = Vec::new();
    for place in (0..24).map(|count| count / 3) {
        let middle = Vec3::new((place % 4) as f32 * 2.6 - 3.9, -3.0, (place / 4) as f32 * -3.0);
        let transform = Pose::at(middle + within(rng, [0.4, 0.0, 0.4])).turned(rng.f32() * PI, 0.0, 0.0).into();
        added.push(Block { transform, color: Color::hex(rng.u32(..1 << 24)), space: 0 });
    }
    let mut world = scene.world(cube).0;
    for (order, block) in added.into_iter().enumerate() {
        world.add(Object::new(cube).at(block.transform).color(block.color).unlit(true));
        // The ray caster has no rule for ties, so it sees each box a hair lower than the one before.
        scene.blocks.push(Block {
            transform: Affine3A::from_translation(Vec3::NEG_Y * 1e-5 * order as f32) * block.transform,
            ..block
        });
    }
    assert_matches(&gpu.render_to_image(SIZE, &scene.frame(&world)).unwrap(), &scene.cast(SIZE), "level faces");
}

#[test]
fn back_to_back_portals_in_one_wall_do_not_see_each_other() {
    let (mut gpu, cube) = gpu();
    let doors = vec![
        door([0.0, 0.0, -2.0], 0.0, 1),
        door([2.0, 0.0, 0.0], -0.9, 0),
        door([2.0, 0.0, 0.0], PI - 0.9, 3),
        door([-6.0, 0.0, 0.0], FRAC_PI_2, 2),
    ];
    check(&mut gpu, cube, &Scene { doors, ..Scene::room() }, "back to back");
}

#[test]
fn a_portal_far_from_the_origin_and_from_the_eye_still_wins_against_its_wall() {
    let (mut gpu, cube) = gpu();
    let mut scene = corridor(2);
    scene.blocks.remove(4);
    scene.eye.position.z = 40.0;
    let shift = Vec3::new(2048.0, -512.0, 1024.0);
    scene.eye.position += shift;
    scene.blocks.iter_mut().for_each(|block| block.transform = Affine3A::from_translation(shift) * block.transform);
    scene.doors.iter_mut().for_each(|door| door.pose.position += shift);
    check(&mut gpu, cube, &scene, "far away");
}

#[test]
fn the_stencil_counts_to_255_in_the_same_attachments() {
    let (mut gpu, cube) = gpu();
    let mut scene =
        Scene { doors: vec![door([0.0, 0.0, 3.9], 0.0, 1), door([0.0, 0.0, 4.01], PI, 0)], depth: 1, ..Scene::room() };
    let shallow = check(&mut gpu, cube, &scene, "one level").stats;
    scene.depth = 255;
    let deep = check(&mut gpu, cube, &scene, "255 levels").stats;
    assert_eq!((deep.deepest_level, deep.views, deep.attachment_bytes), (255, 256, shallow.attachment_bytes));
}

#[test]
fn the_view_budget_goes_to_the_largest_portals_and_the_minimum_size_closes_the_rest() {
    let (mut gpu, cube) = gpu();
    let scene = Scene { doors: vec![door([-4.0, 0.0, -6.0], 0.0, 0), door([2.0, 0.0, -1.0], 0.0, 1)], ..Scene::room() };
    let (world, camera) = (scene.world(cube).0, scene.camera());
    for limits in [PortalLimits::default().views(2), PortalLimits::default().min_pixels(6000.0)] {
        let picture = gpu.render_to_image(SIZE, &scene.frame(&world).portal_limits(limits)).unwrap();
        assert_eq!(picture.stats.views, 2);
        assert_eq!(
            [[-4.0, 0.0, -6.0], [1.0, 0.0, -1.0]].map(|point| color_at(&picture, &camera, point)),
            [0xff00ff, 0x4f9d69]
        );
    }
}

#[test]
fn twelve_portals_that_all_see_each_other_keep_to_the_budget() {
    let (mut gpu, cube) = gpu();
    let ring = |place: usize| {
        let angle = place as f32 * TAU / 12.0;
        Door {
            outline: Outline::Rect(Vec2::new(2.6, 8.0)),
            ..door([-5.0 * angle.sin(), 0.0, -5.0 * angle.cos()], angle, (place + 5) % 12)
        }
    };
    let scene = Scene { doors: (0..12).map(ring).collect(), depth: 255, ..Scene::room() };
    let limits = PortalLimits::default().depth(255).min_pixels(0.0).views(500);
    let stats = gpu.render_to_image(SIZE, &scene.frame(&scene.world(cube).0).portal_limits(limits)).unwrap().stats;
    assert_eq!(stats.views, 500);
    assert!(stats.draw_calls < 500 * 20 && stats.gpu_bytes < 16 << 20, "{stats:?}");
}

#[test]
fn the_last_levels_fade_evenly_into_the_end_colour() {
    let (mut gpu, cube) = gpu();
    let scene = corridor(3);
    let limits = PortalLimits::default().depth(3).fade(3).min_pixels(0.0);
    let picture = gpu.render_to_image(SIZE, &scene.frame(&scene.world(cube).0).portal_limits(limits)).unwrap();
    for level in 0..4 {
        let [red, green, blue, _] =
            Color::hex(0xd1a33a).to_linear().lerp(END.to_linear(), level as f32 / 4.0).to_array();
        let beside_the_portal = [2.3, 0.0, -6.0 - 12.0 * level as f32];
        assert_close(
            color_at(&picture, &scene.camera(), beside_the_portal),
            u32::from_be_bytes(Color::linear(red, green, blue, 1.0).to_rgba8()) >> 8,
        );
    }
}

#[test]
fn a_portal_can_be_placed_alone_then_linked_moved_and_removed() {
    let (mut gpu, cube) = gpu();
    let scene = Scene::room();
    let (mut world, camera) = (scene.world(cube).0, scene.camera());
    let mut colors = |world: &World| {
        let picture = gpu.render_to_image(SIZE, &scene.frame(world)).unwrap();
        [[0.0, 0.0, -6.0], [2.2, 0.0, -6.0], [2.8, 0.0, -6.0]].map(|point| color_at(&picture, &camera, point))
    };
    let entry =
        Portal::ellipse(Vec3::new(0.0, 0.0, -6.0), Vec2::splat(4.0)).end_color(END).rim(0.4, Color::hex(0x00ffff));
    let entry = world.add_portal(entry).unwrap();
    assert_eq!(colors(&world), [0xff00ff, 0x00ffff, 0xd1a33a]);
    let exit = world
        .add_portal(Portal::rect(Pose::IDENTITY.turned(FRAC_PI_2, 0.0, 0.0), Vec2::ONE).link(Link::ExitOnly))
        .unwrap();
    world.set_link(entry, Link::To(exit)).unwrap();
    assert_eq!(colors(&world), [0xb5533c, 0x00ffff, 0xd1a33a]);
    world.move_portal(exit, Pose::IDENTITY.turned(-FRAC_PI_2, 0.0, 0.0)).unwrap();
    assert_eq!(colors(&world)[0], 0x3c78b5);
    world.remove_portal(exit).unwrap();
    assert_eq!(colors(&world)[0], 0xff00ff);
}

#[test]
fn a_body_shows_only_in_the_mirror_and_a_weapon_only_outside_it() {
    let (mut gpu, cube) = gpu();
    let scene = Scene {
        doors: vec![Door { outline: Outline::Rect(Vec2::splat(9.0)), ..door([0.0, 0.0, -2.0], 0.0, 0) }],
        ..Scene::room()
    };
    let mut world = scene.world(cube).0;
    world.add(block(cube, [-2.0, 0.0, 0.0], [0.5; 3], 0xff0000).shown_in(ShownIn::Nested));
    world.add(block(cube, [2.0, 0.0, 0.0], [0.5; 3], 0x0000ff).shown_in(ShownIn::Main));
    let picture = gpu.render_to_image(SIZE, &scene.frame(&world)).unwrap();
    let places = [[-2.0, 0.0, 0.0], [-2.0, 0.0, -4.0], [2.0, 0.0, 0.0], [2.0, 0.0, -4.0]];
    let [body, body_mirrored, weapon, weapon_mirrored] = places.map(|point| color_at(&picture, &scene.camera(), point));
    assert_eq!((body_mirrored, weapon), (0xff0000, 0x0000ff));
    assert!(body != 0xff0000 && weapon_mirrored != 0x0000ff);
}

#[test]
fn a_world_that_is_edited_looks_like_one_built_afresh() {
    let (mut gpu, cube) = gpu();
    let (rng, mut scene) = (&mut fastrand::Rng::with_seed(7), corridor(2));
    let small = |rng: &mut fastrand::Rng| Block {
        transform: Pose::at(within(rng, [5.0, 5.0, 4.0]) - Vec3::Z).scaled(0.4).into(),
        color: Color::hex(rng.u32(..1 << 24)),
        space: u32::from(rng.u8(..8) == 0),
    };
    scene.blocks.extend((0..150).map(|_| small(rng)));
    let (mut world, mut ids) = scene.world(cube);
    for round in 0..12 {
        // The busy rounds overrun the world's journal; the quiet ones let objects settle back into the tree.
        for _ in 0..[3, 40, 0, 0, 600, 0][round % 6] {
            let (place, block) = (rng.usize(6..ids.len()), small(rng));
            let object =
                Object::new(cube).at(block.transform).color(block.color).unlit(true).in_space(Space(block.space));
            if rng.bool() {
                *world.object_mut(ids[place]).unwrap() = object;
            } else {
                world.remove(ids[place]).unwrap();
                ids[place] = world.add(object);
            }
            scene.blocks[place] = block;
        }
        let edited = gpu.render_to_image(SIZE, &scene.frame(&world)).unwrap();
        let fresh = gpu.render_to_image(SIZE, &scene.frame(&scene.world(cube).0)).unwrap();
        assert_matches(&edited, &fresh.pixels, &format!("edited {round}"));
    }
    assert_matches(&gpu.render_to_image(SIZE, &scene.frame(&world)).unwrap(), &scene.cast(SIZE), "edited");
}

#[test]
fn a_ray_finds_the_object_that_the_picture_shows() {
    let (mut gpu, cube) = gpu();
    let mut nested = 0;
    for seed in 40..48 {
        let (rng, scene) = (&mut fastrand::Rng::with_seed(seed), Scene::random(seed));
        let (world, ids) = scene.world(cube);
        let picture = gpu.render_to_image(SIZE, &scene.frame(&world)).unwrap();
        for _ in 0..300 {
            let (x, y) = (rng.u32(1..SIZE.width - 1), rng.u32(1..SIZE.height - 1));
            if (0..9).any(|near| picture.pixel(x - 1 + near % 3, y - 1 + near / 3) != picture.pixel(x, y)) {
                continue;
            }
            let ray = scene.camera().ray(SIZE, Vec2::new(x as f32, y as f32) + 0.5);
            let pick = gpu.resources().pick(&world, ray, scene.depth).unwrap();
            // A ray has no near plane.
            if pick.is_some_and(|pick| pick.position.distance(ray.origin) < 0.06) {
                continue;
            }
            let colors = match pick.map(|pick| pick.what) {
                Some(Picked::Object(id)) => {
                    vec![scene.blocks[ids.iter().position(|&other| other == id).unwrap()].color]
                }
                _ => vec![END, crate::caster::BACKGROUND],
            };
            let shows =
                |color: &Color| color.to_rgba8().into_iter().zip(picture.pixel(x, y)).all(|(a, b)| a.abs_diff(b) <= 1);
            assert!(colors.iter().any(shows), "seed {seed}, pixel {x}, {y}: {pick:?}");
            nested += u32::from(pick.is_some_and(|pick| pick.level > 0));
        }
    }
    assert!(nested > 100, "only {nested} rays went through a portal");
}

/// A blue sign with a yellow triangle, which is a stencil mask, two deep.
/// Its two masks each take a stencil level, unless they are `smooth`.
fn sign(smooth: bool) -> WorldCanvas {
    let mut canvas = Canvas::new();
    canvas.set_smoothing(smooth);
    let all = Shape::rect(Rect::new(0.0, 0.0, 100.0, 100.0));
    canvas.fill(all.clone(), Color::hex(0x0000ff));
    let triangle =
        |points: [(f32, f32); 3]| Mask::new(Shape::path(&Path::polygon(points.map(Vec2::from)), ui::FillRule::NonZero));
    canvas.masked(triangle([(0.0, 0.0), (100.0, 0.0), (0.0, 100.0)]), |canvas| {
        canvas.masked(triangle([(100.0, 0.0), (100.0, 100.0), (0.0, 0.0)]).inverted(), |canvas| {
            canvas.fill(all, Paint::new(Color::hex(0xffff00)).id(7))
        });
    });
    WorldCanvas::new(canvas, Extent::new(100, 100), Pose::at(Vec3::new(-1.7, 0.0, -5.0)).scaled(0.024))
}

#[test]
fn a_masked_canvas_in_the_world_is_right_and_can_be_hit_through_portals() {
    let (mut gpu, cube) = gpu();
    let scene = Scene { eye: Pose::at(Vec3::X * 1.9), ..corridor(3) };
    let (mut world, camera, size) = (scene.world(cube).0, scene.camera(), Extent::new(960, 540));
    let id = world.add_canvas(sign(false));
    let picture = gpu.render_to_image(size, &scene.frame(&world)).unwrap();
    for level in 0..3 {
        let [inside, outside] = [[-2.0, 0.0], [-1.0, -0.2]].map(|[x, y]| Vec3::new(x, y, -5.0 - 12.0 * level as f32));
        assert_eq!(
            [inside, outside].map(|point| color_at(&picture, &camera, point)),
            [0xffff00, 0x0000ff],
            "level {level}"
        );
        let pick =
            gpu.resources().pick(&world, camera.ray(size, camera.project(size, inside).unwrap()), 3).unwrap().unwrap();
        assert!(
            matches!(pick.what, Picked::Canvas(hit_id, hit) if hit_id == id && hit.id == 7) && pick.level == level,
            "{pick:?}"
        );
    }
}

#[test]
fn a_view_whose_masks_would_count_past_the_stencil_stays_closed() {
    let (mut gpu, cube) = gpu();
    let scene = corridor(16);
    let mut world = scene.world(cube).0;
    let mut deepest = |world: &World| {
        gpu.render_to_image(SIZE, &scene.frame(world).reserve_stencil_bits(5)).unwrap().stats.deepest_level
    };
    assert_eq!(deepest(&world), 7);
    world.add_canvas(sign(true));
    assert_eq!(deepest(&world), 7);
    world.add_canvas(sign(false));
    assert_eq!(deepest(&world), 5);
}
