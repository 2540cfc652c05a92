//! Lamps and beams, against the ray caster, against a room that was never cut, and against the formula.

use std::f32::consts::PI;

use embrasure::glam::{Affine3A, Vec2, Vec3};
use embrasure::*;

use crate::caster::Scene;
use crate::light_caster::{Light, LitScene};
use crate::support::*;

fn random_lights(rng: &mut fastrand::Rng) -> Vec<Light> {
    let lamp = |count: u8| {
        let color = Color::hex(rng.u32(..1 << 24) | 0x606060);
        let lamp = Lamp::new(within(rng, [4.5; 3]), color, 14.0, between(rng, 12.0, 20.0))
            .in_space(Space(u32::from(count / 3)));
        let lamp = lamp.shadows(count != 1).through_portals([2, 2, 1, 1][usize::from(count)]);
        Light::Lamp(if count == 2 { lamp.spot(within(rng, [1.0; 3]) - lamp.position / 4.0, 0.4, 0.9) } else { lamp })
    };
    let mut lights: Vec<_> = (0..4).map(lamp).collect();
    let sun = Sun::new(within(rng, [0.6; 3]) - Vec3::Y).color(Color::WHITE, 0.3).shadows(true).through_portals(1);
    lights.push(Light::Sun(sun, 1));
    lights
}

/// The scene with its boxes lit by `lights` alone.
fn lit_world(scene: &Scene, cube: Mesh, lights: &[Light]) -> World {
    let (mut world, blocks) = scene.world(cube);
    blocks.into_iter().for_each(|block| world.object_mut(block).unwrap().unlit = false);
    [0, 1].into_iter().for_each(|space| world.set_lighting(Space(space), dark()).unwrap());
    for light in lights {
        match *light {
            Light::Lamp(lamp) => _ = world.add_lamp(lamp).unwrap(),
            Light::Sun(sun, space) => world.set_lighting(Space(space), dark().sun(sun)).unwrap(),
        }
    }
    world
}

/// How many judged pixels are not within 4/255 of a wanted pixel at most one pixel away.
fn wrong_pixels(picture: &Picture, wanted: &[Option<[u8; 4]>]) -> usize {
    let Extent { width, height } = picture.extent;
    let is_right = |x: u32, y: u32| {
        let around = |at: u32, limit: u32| at.saturating_sub(1)..(at + 2).min(limit);
        let close = |it: [u8; 4]| it.into_iter().zip(picture.pixel(x, y)).all(|(a, b)| a.abs_diff(b) <= 4);
        let mut near = around(y, height).flat_map(|row| around(x, width).map(move |column| row * width + column));
        wanted[(y * width + x) as usize].is_none() || near.any(|index| wanted[index as usize].is_some_and(close))
    };
    (0..width * height).filter(|index| !is_right(index % width, index / width)).count()
}

#[test]
fn random_lit_scenes_match_the_ray_caster() {
    let ((mut gpu, cube), size) = (gpu(), Extent::new(160, 90));
    let (mut judged, mut through_portals, seeds) = (0, 0, 0..8);
    for seed in seeds.clone() {
        let mut scene = Scene { ortho: None, depth: 2, ..Scene::random(seed) };
        // The first three doors are in walls. Light out of their backs would end in the plane where it starts.
        scene.doors.iter_mut().for_each(|door| door.two_sided &= door.to.is_none_or(|exit| exit >= 3));
        let lights = random_lights(&mut fastrand::Rng::with_seed(seed));
        let picture = gpu.render_to_image(size, &scene.frame(&lit_world(&scene, cube, &lights))).unwrap();
        let wanted = LitScene::new(&scene, &lights).cast(size);
        let wrong = wrong_pixels(&picture, &wanted.pixels);
        if wrong > wanted.pixels.len() / 1000 {
            let shown: Vec<_> = wanted.pixels.iter().flat_map(|pixel| pixel.unwrap_or_default()).collect();
            panic!("seed {seed}: {wrong} wrong pixels; {}", save_pair(size, &picture.pixels, &shown, "lit scene"));
        }
        assert_eq!(picture.stats.lights_dropped, 0);
        judged += wanted.pixels.iter().flatten().count();
        through_portals += wanted.lit_through_portals;
    }
    let all = seeds.count() * (size.width * size.height) as usize;
    assert!(judged > all / 2 && through_portals > all / 20, "of {all}, {judged} judged, {through_portals} by beams");
}

/// A room of 6 × 4 × 12, lit from its far half. `far` carries that half away, and a portal then joins the two.
fn long_room(cube: Mesh, far: Option<Pose>, shadows: bool) -> World {
    let (mut world, carry) = (World::new(), far.map_or(Affine3A::IDENTITY, Affine3A::from));
    world.set_lighting(Space(0), dark()).unwrap();
    for (side, half) in [(1.0, Affine3A::IDENTITY), (-1.0, carry)] {
        let mut add = |center: [f32; 3], size: [f32; 3], rgb| {
            let object = block(cube, Vec3::from(center) * Vec3::new(1.0, 1.0, side), size, rgb).unlit(false);
            world.add(object.clone().at(half * object.transform));
        };
        add([0.0, -0.1, 3.0], [6.0, 0.2, 6.0], 0xc0c0c0);
        add([0.0, 4.1, 3.0], [6.0, 0.2, 6.0], 0xc0c0c0);
        add([-3.1, 2.0, 3.0], [0.2, 4.4, 6.0], 0xc08060);
        add([3.1, 2.0, 3.0], [0.2, 4.4, 6.0], 0x6080c0);
        add([0.0, 2.0, 6.1], [6.4, 4.4, 0.2], 0x80c080);
        add([1.5 * side, 0.6, 1.5], [0.6, 1.2, 0.6], 0xffffff);
    }
    world.add(block(cube, [0.2, 0.4, 0.1], [0.8, 0.8, 1.4], 0xffe080).unlit(false).travels(true));
    let scale = far.map_or(1.0, |pose| pose.scale);
    let lamp =
        Lamp::new(carry.transform_point3(Vec3::new(-1.0, 3.0, -2.5)), Color::WHITE, 14.0 * scale * scale, 30.0 * scale);
    world.add_lamp(lamp.shadows(shadows).through_portals(1)).unwrap();
    if let Some(far) = far {
        let exit = Pose::at(far.transform_point(Vec3::Y * 2.0)).rotated(far.rotation * glam::Quat::from_rotation_y(PI));
        let size = Vec2::new(6.0, 4.0);
        world.link(Portal::rect(Vec3::Y * 2.0, size), Portal::rect(exit.scaled(scale), size)).unwrap();
    }
    world
}

#[test]
fn a_room_cut_in_two_and_joined_by_a_portal_is_lit_as_the_uncut_room_is() {
    let ((mut gpu, cube), camera) = (gpu(), camera([2.0, 2.6, 5.5], [0.0, 0.8, 0.0]));
    for shadows in [false, true] {
        let mut draw =
            |far| gpu.render_to_image(SIZE, &Frame::new(camera).world(&long_room(cube, far, shadows))).unwrap();
        let uncut = draw(None);
        assert_eq!(color_at(&uncut, &camera, [0.5, 0.0, 1.3]) == 0, shadows, "behind the crate that straddles the cut");
        // Each picture has shadow maps of its own, so pixels at the edge of a shadow are not judged.
        let is_even = |index: usize| {
            let near = [-2, 0, 2].map(|rows| [-2, 0, 2].map(|columns| rows * SIZE.width as isize + columns));
            let reds =
                near.as_flattened().iter().filter_map(|&step| uncut.pixels.get(4 * index.checked_add_signed(step)?));
            !shadows || reds.into_iter().all(|red| red.abs_diff(uncut.pixels[4 * index]) < 12)
        };
        let pixels = uncut.pixels.as_chunks::<4>().0.iter().enumerate();
        let wanted: Vec<_> = pixels.map(|(index, &pixel)| is_even(index).then_some(pixel)).collect();
        for far in [Pose::at(Vec3::X * 100.0), Pose::at(Vec3::Y * 80.0).turned(1.0, 0.4, -0.3).scaled(2.5)] {
            let cut = draw(Some(far));
            let wrong = wrong_pixels(&cut, &wanted);
            assert!(
                wrong <= wanted.len() / 1000,
                "{wrong}: {}",
                save_pair(SIZE, &cut.pixels, &uncut.pixels, "cut room")
            );
        }
    }
}

#[test]
fn each_of_thousands_of_lamps_lights_what_it_reaches() {
    let (mut gpu, cube) = gpu();
    let (mut world, rng) = (World::new(), &mut fastrand::Rng::with_seed(5));
    world.set_lighting(Space(0), dark()).unwrap();
    world.add(block(cube, [0.0, -0.5, 0.0], [200.0, 1.0, 200.0], 0xffffff).unlit(false));
    let lamp =
        |_| Lamp::new(within(rng, [40.0, 0.2, 22.0]) + Vec3::Y * 0.8, Color::WHITE, 0.04, between(rng, 1.0, 3.0));
    let lamps: Vec<_> = (0..5000).map(lamp).collect();
    let ids: Vec<_> = lamps.iter().map(|&lamp| world.add_lamp(lamp).unwrap()).collect();
    let camera = Camera::orthographic(45.0).look_at(Vec3::Y * 9.0, Vec3::ZERO, Vec3::NEG_Z);
    let mut check = |world: &World| {
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(world)).unwrap();
        for (x, y) in (0..SIZE.width).step_by(17).flat_map(|x| (0..SIZE.height).step_by(13).map(move |y| (x, y))) {
            let point = camera.ray(SIZE, Vec2::new(x as f32, y as f32) + 0.5).origin.with_y(0.0);
            let light = |(_, lamp): (_, &Lamp)| {
                let distance = lamp.position.distance(point);
                lamp.intensity * (1.0 - (distance / lamp.range).powi(4)).max(0.0).powi(2) * lamp.position.y
                    / distance.powi(3)
            };
            assert_close(u32::from_be_bytes(picture.pixel(x, y)) >> 8, grey(world.lamps().map(light).sum()));
        }
    };
    check(&world);
    ids[..500].iter().for_each(|&id| world.move_lamp(id, within(rng, [9.0, 0.0, 9.0]) + Vec3::Y).unwrap());
    ids[500..2000].iter().for_each(|&id| _ = world.remove_lamp(id).unwrap());
    check(&world);
}

#[test]
fn a_lamp_that_cannot_be_is_refused_by_name() {
    let (mut world, lamp) = (World::new(), Lamp::new(Vec3::ZERO, Color::WHITE, 1.0, 1.0));
    let cases = [
        (Lamp::new(Vec3::NAN, Color::WHITE, 1.0, 1.0), "position"),
        (Lamp::new(Vec3::ZERO, Color::WHITE, 1.0, -1.0), "range"),
        (lamp.spot(Vec3::ZERO, 0.1, 0.2), "direction"),
        (lamp.spot(Vec3::X, 10.0, 20.0), "radians"),
    ];
    for (lamp, word) in cases {
        let message = world.add_lamp(lamp).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}
