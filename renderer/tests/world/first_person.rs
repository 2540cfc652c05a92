//! What a first-person game needs: a weapon, a body, portals on rough walls, and a pick that minds them.

use std::f32::consts::PI;

use embrasure::fog::{FogOverlay, FogResponse, FogSettings};
use embrasure::glam::{Affine3A, Vec2, Vec3};
use embrasure::*;

use crate::support::*;

/// A door at the origin that leads to the same place a hundred units to the right.
fn doors(world: &mut World, entry: impl Fn(Pose) -> Portal) {
    let middle = Vec3::Y * 1.2;
    world.link(entry(Pose::at(middle)), entry(Pose::at(middle + Vec3::X * 100.0).turned(PI, 0.0, 0.0))).unwrap();
}

fn door(pose: Pose) -> Portal {
    Portal::rect(pose, Vec2::new(2.0, 2.4))
}

fn count(picture: &Picture, rgb: u32) -> usize {
    picture.pixels.as_chunks().0.iter().filter(|&&pixel| u32::from_be_bytes(pixel) >> 8 == rgb).count()
}

#[test]
fn no_wall_or_portal_cuts_what_is_held() {
    let (mut gpu, cube) = gpu();
    let mut shown_at = |x: f32, z: f32| {
        let (mut world, eye) = (World::new(), Vec3::new(x, 1.6, z));
        doors(&mut world, door);
        world.add(block(cube, [0.0, 0.0, -0.1], [20.0, 20.0, 0.2], 0x808080));
        world.add(block(cube, eye + Vec3::new(0.2, -0.2, -0.6), [0.1, 0.1, 0.8], 0xff0000).shown_in(ShownIn::Held));
        // Its parts still hide each other.
        world.add(block(cube, eye + Vec3::new(0.2, -0.2, -0.6), [0.05; 3], 0x00ff00).shown_in(ShownIn::Held));
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera(eye, eye - Vec3::Z)).world(&world)).unwrap();
        [0xff0000, 0x00ff00].map(|rgb| count(&picture, rgb))
    };
    let in_the_open = shown_at(0.0, 5.0);
    assert!(in_the_open[0] > 1000 && in_the_open[1] == 0, "{in_the_open:?}");
    for (x, z) in [(0.0, 0.5), (0.0, 0.02), (4.0, 0.15)] {
        let [red, green] = shown_at(x, z);
        assert!(red.abs_diff(in_the_open[0]) <= 2 && green == 0, "{red} and {green} pixels at {x}, {z}");
    }
}

#[test]
fn what_is_held_casts_no_shadow_and_shows_in_no_mirror() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (World::new(), camera([0.0, 3.0, 3.0], [0.0; 3]));
    world.set_lighting(Space(0), Lighting::default().sun(Sun::new(Vec3::NEG_Y).shadows(true))).unwrap();
    world.add(block(cube, [0.0, -0.5, 0.0], [20.0, 1.0, 20.0], 0xffffff).unlit(false));
    world.add_portal(Portal::rect(Vec3::NEG_Z, Vec2::splat(20.0)).link(Link::Mirror)).unwrap();
    let without = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    world.add(block(cube, [0.0, 6.0, 0.5], [3.0, 0.1, 1.0], 0xff0000).shown_in(ShownIn::Held));
    assert_eq!(gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap().pixels, without.pixels);
}

#[test]
fn the_players_body_does_not_show_where_it_reaches_through_the_portal_at_the_eye() {
    let (mut gpu, cube) = gpu();
    let mut world = World::new();
    doors(&mut world, door);
    world.add(block(cube, [0.0, 0.7, 0.05], [0.5, 1.4, 0.5], 0xff0000).shown_in(ShownIn::Nested).travels(true));
    let mut draw = |world: &World, target: [f32; 3]| {
        count(&gpu.render_to_image(SIZE, &Frame::new(camera([0.0, 1.6, 0.05], target)).world(world)).unwrap(), 0xff0000)
    };
    assert_eq!(draw(&world, [0.0, 0.0, -0.3]), 0);
    world.add_portal(Portal::rect(Vec3::new(100.0, 1.0, -3.0), Vec2::splat(3.0)).link(Link::Mirror)).unwrap();
    assert!(draw(&world, [0.0, 1.0, -3.0]) > 100, "it still shows in a mirror beyond");
}

#[test]
fn a_portal_clears_the_relief_of_its_wall_at_both_ends() {
    let (mut gpu, cube) = gpu();
    let camera = camera([0.3, 1.3, 2.0], [0.0, 1.2, 0.0]);
    let mut draw = |relief: f32| {
        let mut world = World::new();
        doors(&mut world, |pose| door(pose).relief(relief));
        world.add(block(cube, [100.0, 0.0, -5.0], [20.0, 20.0, 0.2], 0x0000ff));
        world.add(block(cube, [-0.5, 1.2, 0.0], [0.3, 0.2, 0.16], 0xff0000));
        world.add(block(cube, [100.5, 1.2, 0.0], [0.3, 0.2, 0.16], 0xff0000));
        world.add(block(cube, [0.0, 1.7, 0.3], [0.2; 3], 0x00ff00));
        world.add(block(cube, [0.0, 0.7, 0.04], [0.2, 0.2, 0.04], 0xffff00).travels(true));
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
        let pixel = camera.project(SIZE, Vec3::new(-0.5, 1.2, 0.08)).unwrap();
        let pick = gpu.resources().pick(&world, camera.ray(SIZE, pixel), 8).unwrap().unwrap();
        let points = [[-0.5, 1.2, 0.08], [0.5, 1.2, -0.02], [0.0, 1.7, 0.4], [0.0, 0.7, 0.06]];
        (points.map(|point| color_at(&picture, &camera, point)), pick.level)
    };
    assert_eq!(draw(0.0).0[0], 0xff0000);
    assert_eq!(draw(0.1), ([0x0000ff, 0x0000ff, 0x00ff00, 0xffff00], 1));
}

#[test]
fn a_walker_passes_an_oval_by_the_point_that_it_names() {
    let mut world = World::new();
    doors(&mut world, |pose| Portal::ellipse(pose, Vec2::new(1.4, 2.4)));
    let walk = |mut walker: Traveller| {
        world.travel(&mut walker, Vec3::NEG_Z * 2.0).unwrap();
        walker.pose.position
    };
    let feet = Traveller::new(Vec3::new(0.3, 0.0, 1.0));
    assert_eq!(walk(feet), Vec3::new(0.3, 0.0, -1.0));
    assert!(walk(feet.pivot(Vec3::Y)).abs_diff_eq(Vec3::new(100.3, 0.0, -1.0), 1e-4));
}

#[test]
fn an_object_that_reaches_into_two_portals_is_cut_by_both() {
    let (mut gpu, cube) = gpu();
    let mut world = World::new();
    for (z, yaw, height) in [(-1.0, 0.0, 3.0), (1.0, PI, -3.0)] {
        let [entry, exit] = [(0.0, yaw), (height, yaw + PI)]
            .map(|(y, yaw)| Portal::rect(Pose::at(Vec3::new(0.0, y, z)).turned(yaw, 0.0, 0.0), Vec2::splat(2.0)));
        world.link(entry, exit).unwrap();
    }
    world.add(block(cube, [0.0; 3], [0.5, 0.5, 5.0], 0xffffff).travels(true));
    let camera = Camera::orthographic(8.0).look_at(Vec3::X * 9.0, Vec3::ZERO, Vec3::Y);
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    let shown = [3.0, 0.0, -3.0].map(|y| [-2.0, 0.0, 2.0].map(|z| color_at(&picture, &camera, [0.0, y, z]) != 0));
    assert_eq!(shown, [[true, false, false], [false, true, false], [false, false, true]]);
}

#[test]
fn a_pick_passes_what_its_filter_refuses_and_what_fog_hides() {
    let (mut gpu, cube) = gpu();
    let (mut world, resources) = (World::new(), gpu.resources());
    let at = |z: f32| block(cube, [0.0, 0.0, z], [0.5; 3], 0);
    let [weapon, guard, wall] =
        [at(-1.0), at(-3.0).fog(FogResponse::HiddenUnlessVisible), at(-5.0)].map(|it| Picked::Object(world.add(it)));
    let unexplored =
        FogOverlay::new(resources.create_fog(FogSettings::new(Extent::new(2, 2)).placed([-9.0; 2], [9.0; 2])).unwrap());
    let ray = Ray::new(Vec3::ZERO, Vec3::NEG_Z);
    let pick = |fog: &[_]| resources.pick_where(&world, ray, 8, fog, |what| what != weapon).unwrap().unwrap().what;
    assert_eq!((pick(&[]), pick(&[unexplored])), (guard, wall));
    assert_eq!(resources.pick(&world, ray, 8).unwrap().unwrap().what, weapon);
}

#[test]
fn a_far_mirror_does_not_cover_a_box_just_before_it() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (World::new(), Camera::perspective(0.05));
    world.add_portal(Portal::rect(Vec3::NEG_Z * 1000.0, Vec2::splat(40.0)).link(Link::Mirror)).unwrap();
    world.add(block(cube, [0.0, 0.0, -998.6], [8.0, 8.0, 0.2], 0xff0000));
    // Its back is another colour, which the mirror would show.
    world.add(block(cube, [0.0, 0.0, -998.9], [7.0, 7.0, 0.2], 0x00ff00));
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    assert_eq!(color_at(&picture, &camera, [0.0, 0.0, -998.5]), 0xff0000);
}

#[test]
fn a_portal_of_no_scale_and_a_lamp_of_no_range_show_nothing() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (World::new(), camera([0.0, 1.0, 4.0], [0.0; 3]));
    world.add(Object::new(cube).at(Affine3A::from_translation(Vec3::NEG_Z)));
    let without = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    doors(&mut world, |pose| door(pose.scaled(0.0)).rim(0.1, Color::WHITE));
    world.add_lamp(Lamp::new(Vec3::ZERO, Color::WHITE, 9.0, 0.0).shadows(true).through_portals(1)).unwrap();
    world
        .set_lighting(Space(0), Lighting::default().point(PointLight::new(Vec3::ZERO, Color::WHITE, 9.0, 0.0)))
        .unwrap();
    assert_eq!(gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap().pixels, without.pixels);
    assert!(world.travel(&mut Traveller::new(Vec3::new(0.0, 1.2, 1.0)), Vec3::NEG_Z * 2.0).unwrap().is_empty());
}

#[test]
fn switching_the_stencil_view_off_leaves_the_tint_of_levels() {
    let (mut gpu, cube) = gpu();
    let mut world = World::new();
    world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0x808080));
    let frame = Frame::new(Camera::perspective(1.0)).world(&world);
    let [plain, tinted, after] = [frame, frame.tint_levels(0.5), frame.tint_levels(0.5).show_stencil(false)]
        .map(|frame| gpu.render_to_image(SIZE, &frame).unwrap().pixels);
    assert!(after == tinted && tinted != plain);
}

#[test]
fn a_clone_of_a_world_refuses_the_ids_that_the_other_gives_later() {
    let (_gpu, cube) = gpu();
    let mut world = World::new();
    let shared = world.add(Object::new(cube));
    let mut clone = world.clone();
    let [ours, theirs] = [&mut world, &mut clone].map(|world| world.add(Object::new(cube)));
    assert!(world.object(theirs).is_err() && clone.object(ours).is_err());
    assert!(
        [world.object(shared), clone.object(shared), world.object(ours), clone.object(theirs)]
            .iter()
            .all(Result::is_ok)
    );
}
