//! The sky as it shows, and as it lights.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use embrasure::glam::{Vec2, Vec3};
use embrasure::*;

use crate::support::*;

/// A panorama whose light in each direction is `light` of that direction.
fn panorama(gpu: &mut Standalone, light: impl Fn(Vec3) -> Vec3) -> Panorama {
    let extent = Extent::new(256, 128);
    let texel = |index: u32| {
        let place = (Vec2::new((index % 256) as f32, (index / 256) as f32) + 0.5) / extent.as_vec2();
        let (right, down) = ((place.x - 0.5) * TAU, place.y * PI);
        light(Vec3::new(right.cos() * down.sin(), down.cos(), right.sin() * down.sin())).to_array()
    };
    gpu.resources().create_panorama(&PanoramaData::linear(extent, (0..256 * 128).flat_map(texel).collect())).unwrap()
}

fn by_direction(direction: Vec3) -> Vec3 {
    direction * 0.4 + 0.5
}

fn rgb(light: Vec3) -> u32 {
    u32::from_be_bytes(Color::linear(light.x, light.y, light.z, 1.0).to_rgba8()) >> 8
}

fn ball(gpu: &mut Standalone, metallic: f32, roughness: f32) -> Object {
    let mesh = gpu.resources().create_mesh(&MeshData::sphere(64)).unwrap();
    let material = gpu.resources().create_material(&MaterialData::default().finish(metallic, roughness)).unwrap();
    Object::new(mesh).material(material).at(Pose::IDENTITY.scaled(2.0))
}

#[test]
fn a_white_ball_of_any_finish_vanishes_in_a_furnace() {
    let (mut gpu, _) = gpu();
    let furnace = Sky::new(panorama(&mut gpu, |_| Vec3::splat(0.5)));
    for (metallic, roughness) in [0.0, 0.5, 1.0].into_iter().flat_map(|m| [0.0, 0.3, 0.6, 1.0].map(|r| (m, r))) {
        let mut world = World::new();
        world.add(ball(&mut gpu, metallic, roughness));
        world.set_lighting(Space(0), dark().sky(furnace)).unwrap();
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera([0.0, 1.0, 2.5], [0.0; 3])).world(&world)).unwrap();
        assert!(picture.stats.triangles > 1000);
        picture.pixels.as_chunks().0.iter().for_each(|&pixel| assert_close(u32::from_be_bytes(pixel) >> 8, grey(0.5)));
    }
}

#[test]
fn a_matte_ball_takes_the_cosine_weighted_sky_and_a_polished_one_mirrors_it() {
    let (mut gpu, _) = gpu();
    let sky = Sky::new(panorama(&mut gpu, by_direction)).turned(FRAC_PI_2).shown(false);
    let turned = |direction: Vec3| Vec3::new(-direction.z, direction.y, direction.x);
    let camera = Camera::orthographic(2.2).at(Vec3::Z * 5.0);
    let (mut matte, polished) = (ball(&mut gpu, 0.0, 1.0), ball(&mut gpu, 1.0, 0.0));
    matte.material = None;
    for (object, is_matte) in [(matte, true), (polished, false)] {
        let mut world = World::new();
        world.add(object);
        world.set_lighting(Space(0), dark().sky(sky)).unwrap();
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
        assert_eq!(picture.pixel(0, 0), [0, 0, 0, 255]);
        for across in [Vec2::ZERO, Vec2::new(0.6, 0.2), Vec2::new(-0.3, -0.6), Vec2::new(-0.5, 0.5)] {
            let normal = across.extend((1.0 - across.length_squared()).sqrt());
            // Light that is linear in the direction averages, by the cosine, to its value at two thirds of the normal.
            let seen = if is_matte { normal * (2.0 / 3.0) } else { Vec3::NEG_Z.reflect(normal) };
            assert_close(color_at(&picture, &camera, normal), rgb(by_direction(turned(seen))));
        }
    }
}

#[test]
fn each_view_shows_its_own_spaces_sky_turned_as_its_portal_turns_the_ray() {
    let (mut gpu, _) = gpu();
    let (sky, mut world) = (Sky::new(panorama(&mut gpu, by_direction)), World::new());
    world.set_lighting(Space(0), dark().sky(sky)).unwrap();
    world.set_lighting(Space(1), dark().sky(sky.intensity(0.5))).unwrap();
    let exit = Portal::rect(Pose::at(Vec3::X * 1e4).turned(1.0, 0.4, 0.7).scaled(3.0), Vec2::splat(2.0));
    world.link(Portal::rect(Vec3::new(-1.5, 0.0, -3.0), Vec2::splat(2.0)), exit.in_space(Space(1))).unwrap();
    let mirror = Portal::rect(Pose::at(Vec3::new(1.5, 0.0, -3.0)).turned(-0.5, 0.2, 0.0), Vec2::splat(2.0));
    world.add_portal(mirror.link(Link::Mirror)).unwrap();
    let camera = Camera::perspective(1.0);
    let wanted = (0..SIZE.width * SIZE.height).flat_map(|index| {
        let ray = camera.ray(SIZE, Vec2::new((index % SIZE.width) as f32, (index / SIZE.width) as f32) + 0.5);
        let Ray { direction, space, .. } = world.trace(ray, 100.0, 4).unwrap().last().unwrap().ray;
        (rgb(by_direction(direction.normalize()) / (1 + space.0) as f32) << 8 | 255).to_be_bytes()
    });
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    assert_eq!(picture.stats.views, 3);
    assert_matches(&picture, &wanted.collect::<Vec<_>>(), "skies");
}

#[test]
fn a_bad_panorama_or_a_destroyed_one_is_an_error() {
    let (mut gpu, _) = gpu();
    let mut refusal = |data| gpu.resources().create_panorama(&data).unwrap_err().to_string();
    assert!(refusal(PanoramaData::srgb(Extent::new(2, 1), vec![0; 7])).contains("panorama"));
    assert!(refusal(PanoramaData::linear(Extent::new(1, 1), vec![f32::NAN; 3])).contains("panorama"));
    let (gone, mut world) = (panorama(&mut gpu, by_direction), World::new());
    world.set_lighting(Space(0), dark().sky(Sky::new(gone))).unwrap();
    gpu.resources().destroy_panorama(gone).unwrap();
    let error = gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap_err();
    assert!(error.to_string().contains("panorama"), "{error}");
}
