//! Haze, tints, the materials of portals, light that adds, and billboards.

use std::f32::consts::FRAC_PI_2;

use embrasure::glam::{Vec2, Vec3, Vec4};
use embrasure::ui::Rect;
use embrasure::*;

use crate::support::*;

const HAZE: Color = Color::hex(0x90a8c0);

fn rgb(light: Vec4) -> u32 {
    u32::from_be_bytes(Color::linear(light.x, light.y, light.z, 1.0).to_rgba8()) >> 8
}

fn linear(rgb: u32) -> Vec4 {
    Color::hex(rgb).to_linear()
}

fn hazed(color: Vec4, way: f32) -> Vec4 {
    HAZE.to_linear().lerp(color, (-0.1 * way).exp())
}

fn ahead() -> Camera {
    Camera::perspective(1.0)
}

fn draw(gpu: &mut Standalone, camera: Camera, frame: Frame<'_>) -> impl Fn([f32; 3]) -> u32 + use<> {
    let picture = gpu.render_to_image(SIZE, &frame).unwrap();
    move |point| color_at(&picture, &camera, point)
}

#[test]
fn haze_counts_the_whole_way_in_the_eyes_units_through_a_portal_that_scales_and_a_tinted_mirror() {
    let ((mut gpu, cube), mut world) = (gpu(), World::new());
    let exit = Portal::rect(Pose::at(Vec3::Y * 500.0).scaled(4.0), Vec2::splat(2.0));
    world
        .link(Portal::rect(Vec3::new(-2.0, 0.0, -4.0), Vec2::splat(2.0)).rim(0.3, Color::hex(0x00ff00)), exit)
        .unwrap();
    // Its face is 16 from the exit, which is 4 on the eye's side.
    world.add(block(cube, [0.0, 500.0, 16.5], [90.0, 90.0, 1.0], 0xff8000));
    let mirror = Portal::rect(Vec3::new(2.0, 0.0, -4.0), Vec2::splat(2.0)).link(Link::Mirror);
    world.add_portal(mirror.tint(Color::hex(0x80ffc0))).unwrap();
    world.add(block(cube, [0.0, 0.0, 2.5], [90.0, 90.0, 1.0], 0xffffff));
    let mut sign = Canvas::new();
    sign.fill(Shape::rect(Rect::new(0.0, 0.0, 10.0, 10.0)), Color::hex(0xff0000));
    let sign = world.add_canvas(WorldCanvas::new(sign, Extent::new(10, 10), Pose::at(Vec3::NEG_Z * 9.0).scaled(0.1)));

    let frame = Frame::new(ahead()).world(&world).background(Color::hex(0x000040));
    let shown = draw(&mut gpu, ahead(), frame.haze(Haze::new(HAZE, 0.1)));
    let to_portal = 20f32.sqrt();
    assert_close(shown([-2.0, 0.0, -4.0]), rgb(hazed(linear(0xff8000), to_portal * 2.0)));
    assert_close(shown([-2.0, 1.15, -4.0]), rgb(hazed(linear(0x00ff00), Vec3::new(2.0, 1.15, 4.0).length())));
    // The haze before the mirror weakens its tint.
    let tint = Vec4::ONE.lerp(linear(0x80ffc0), (-0.1 * to_portal).exp());
    assert_close(shown([2.0, 0.0, -4.0]), rgb(hazed(Vec4::ONE, to_portal * 2.5) * tint));
    assert_close(shown([0.0, 0.0, -9.0]), rgb(hazed(linear(0xff0000), 9.0)));
    assert_eq!(shown([0.0, 2.0, -4.0]), 0x000040);

    world.canvas_mut(sign).unwrap().pose.position.z = -5.0;
    let on_sign = |gpu: &mut _, world: &_| {
        draw(gpu, ahead(), Frame::new(ahead()).world(world).haze(Haze::new(HAZE, 0.1)))([0.0, 0.0, -1.0])
    };
    assert_close(on_sign(&mut gpu, &world), rgb(hazed(linear(0xff0000), 5.0)));
    world.remove_canvas(sign).unwrap();
    assert_eq!(on_sign(&mut gpu, &world), 0);
}

#[test]
fn tints_multiply_down_a_hall_of_mirrors() {
    let ((mut gpu, _), mut world) = (gpu(), World::new());
    for (z, turn) in [(-2.0, 0.0), (2.0, 2.0 * FRAC_PI_2)] {
        let mirror = Portal::rect(Pose::at(Vec3::Z * z).turned(turn, 0.0, 0.0), Vec2::splat(2.0)).link(Link::Mirror);
        world.add_portal(mirror.tint(Color::linear(0.5, 1.0, 0.8, 1.0))).unwrap();
    }
    let shown = draw(&mut gpu, ahead(), Frame::new(ahead()).world(&world).background(Color::WHITE));
    for (slope, bounces) in [(0.7, 0), (0.3, 1), (0.13, 2), (0.085, 3)] {
        assert_close(shown([slope, 0.0, -1.0]), rgb(Vec4::new(0.5, 1.0, 0.8, 1.0).powf(bounces as f32)));
    }
}

#[test]
fn a_rim_and_a_closed_face_take_their_materials_and_an_open_face_does_not() {
    let ((mut gpu, _), mut world) = (gpu(), World::new());
    let halves =
        TextureData::new(Extent::new(64, 1), [[255, 0, 0, 255].repeat(32), [0, 0, 255, 255].repeat(32)].concat());
    let halves = gpu.resources().create_texture(&halves).unwrap();
    let [face, rim] = [MaterialData::default().base_map(halves).unlit(true), MaterialData::default()]
        .map(|data| gpu.resources().create_material(&data).unwrap());
    world
        .set_lighting(Space(0), dark().ambient(Color::WHITE, 0.0).sun(Sun::new(Vec3::NEG_Z).color(Color::WHITE, 0.5)))
        .unwrap();
    for (x, link) in [(-2.0, Link::Closed), (2.0, Link::Mirror)] {
        let portal = Portal::rect(Vec3::new(x, 0.0, -4.0), Vec2::splat(2.0)).link(link).rim(0.3, Color::hex(0x00ff00));
        world.add_portal(portal.rim_material(rim).closed_material(face)).unwrap();
    }
    let shown = draw(&mut gpu, ahead(), Frame::new(ahead()).world(&world));
    assert_eq!([-2.5, -1.5, 2.0].map(|x| shown([x, 0.0, -4.0])), [0xff0000, 0x0000ff, 0]);
    [-2.0, 2.0].into_iter().for_each(|x| assert_close(shown([x, 1.15, -4.0]), grey(0.5) & 0x00ff00));
}

#[test]
fn light_that_adds_hides_nothing_and_fades_in_haze_without_taking_its_colour() {
    let ((mut gpu, cube), mut world) = (gpu(), World::new());
    let glow = gpu.resources().create_material(&MaterialData::default().alpha(AlphaMode::Add)).unwrap();
    for (z, color) in [(-3.0, Color::linear(0.3, 0.0, 0.0, 1.0)), (-5.0, Color::linear(0.2, 0.4, 0.0, 0.5))] {
        world.add(block(cube, [0.0, 0.0, z - 0.5], [1.0; 3], 0).color(color).material(glow));
    }
    let frame = Frame::new(ahead()).world(&world).background(Color::linear(0.1, 0.1, 0.1, 1.0));
    assert_close(draw(&mut gpu, ahead(), frame)([0.0, 0.0, -3.0]), rgb(Vec4::new(0.5, 0.3, 0.1, 1.0)));
    let [near, far] = [-0.3f32, -0.5].map(f32::exp);
    let in_haze = Vec4::new(0.3 * near + 0.1 * far, 0.2 * far, 0.0, 0.0) + 0.1;
    assert_close(draw(&mut gpu, ahead(), frame.haze(Haze::new(HAZE, 0.1)))([0.0, 0.0, -3.0]), rgb(in_haze));
}

#[test]
fn a_billboard_faces_the_eye_of_each_view_and_is_picked_as_it_shows() {
    let (mut gpu, _) = gpu();
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| Vec3::new(x, y, 0.0));
    let card = gpu.resources().create_mesh(&MeshData::new(corners.into(), vec![0, 1, 2, 0, 2, 3])).unwrap();
    let (eye, place) = (Vec3::new(0.0, 3.0, 4.0), Vec3::new(1.0, 0.0, -1.0));
    let camera = camera(eye, [0.0, 0.0, -2.0]);
    for billboard in [Billboard::Facing, Billboard::Upright] {
        let mut world = World::new();
        // It starts edge on.
        world.add(Object::new(card).unlit(true).billboard(billboard).at(Pose::at(place).turned(FRAC_PI_2, 0.0, 0.0)));
        let mirror = Portal::rect(Pose::at(Vec3::NEG_X).turned(FRAC_PI_2, 0.0, 0.0), Vec2::splat(40.0));
        world.add_portal(mirror.link(Link::Mirror)).unwrap();
        let shown = draw(&mut gpu, camera, Frame::new(camera).world(&world));
        for center in [place, place.with_x(-3.0)] {
            let right = Vec3::Y.cross(eye - center).normalize();
            let up = if billboard == Billboard::Facing { (eye - center).normalize().cross(right) } else { Vec3::Y };
            for (x, y) in [(0.43, 0.43), (-0.43, -0.43), (-0.43, 0.43), (0.57, 0.0), (0.0, 0.57), (0.0, -0.57)] {
                let (point, is_inside) = (center + right * x + up * y, f32::max(x, f32::abs(y)) < 0.5);
                let picked = gpu.resources().pick(&world, Ray::new(eye, point - eye), 2).unwrap();
                assert_eq!(
                    (shown(point.into()) != 0, picked.is_some()),
                    (is_inside, is_inside),
                    "{billboard:?} {center} {x} {y}"
                );
            }
        }
    }
}

#[test]
fn a_tint_in_haze_adds_no_light_of_its_own() {
    let ((mut gpu, _), mut world) = (gpu(), World::new());
    world
        .add_portal(Portal::rect(Vec3::NEG_Z * 6.0, Vec2::splat(4.0)).link(Link::Mirror).tint(Color::hex(0xff4040)))
        .unwrap();
    assert_eq!(
        draw(&mut gpu, ahead(), Frame::new(ahead()).world(&world).haze(Haze::new(HAZE, 0.1)))([0.0, 0.0, -6.0]),
        0
    );
}

#[test]
fn a_travelling_billboard_that_turns_into_a_portal_goes_on_beyond_it() {
    let ((mut gpu, cube), mut world) = (gpu(), World::new());
    let door = |x| Portal::rect(Vec3::X * x, Vec2::splat(9.0));
    world.link(door(0.0), door(100.0)).unwrap();
    world.add(block(cube, [0.0, 0.0, 0.15], [2.0, 2.0, 0.01], 0xffffff).billboard(Billboard::Facing).travels(true));
    let camera = camera([4.0, 0.0, 4.15], [0.0, 0.0, 0.15]);
    let shown = draw(&mut gpu, camera, Frame::new(camera).world(&world));
    assert_eq!([-0.6, 0.6, 0.8].map(|x| shown([x, 0.0, 0.15 - x])), [0xffffff, 0xffffff, 0]);
}
