//! Culling by samples, and shading in the vertex stage, against the same frames drawn the plain way.

use std::f32::consts::PI;

use embrasure::ash::vk::PhysicalDeviceType;
use embrasure::glam::{Vec2, Vec3};
use embrasure::*;

use crate::support::*;

/// A floor of small things between a portal and a mirror. Not all of them hide what is behind them.
fn strewn(gpu: &mut Standalone, cube: Mesh, rng: &mut fastrand::Rng) -> World {
    let mut lidless = MeshData::cube();
    lidless.indices.copy_within(0..3, 3);
    let [ball, lidless] = [MeshData::sphere(6), lidless].map(|data| gpu.resources().create_mesh(&data).unwrap());
    let cut_away = MaterialData::new(Color::WHITE.with_alpha(0.1)).alpha(AlphaMode::Cut(0.5));
    let cut_away = gpu.resources().create_material(&cut_away).unwrap();
    let mut world = World::new();
    for _ in 0..2500 {
        let pose = Pose::at(within(rng, [2.0, 0.1, 3.1])).turned(between(rng, 0.0, PI), between(rng, 0.0, 1.0), 0.0);
        let object = Object::new(cube).at(pose).stretched(within(rng, [0.3; 3])).color(Color::hex(rng.u32(..1 << 24)));
        world.add(match rng.u8(..12) {
            0 => Object::new(ball).at(object.transform).color(object.color),
            1 => Object::new(lidless).at(object.transform).color(object.color),
            2 => object.material(cut_away),
            3 => object.color(Color::WHITE.with_alpha(0.5)),
            4 => object.travels(true),
            _ => object,
        });
    }
    let door = |z: f32, yaw| Portal::rect(Pose::at(Vec3::Z * z).turned(yaw, 0.0, 0.0), Vec2::new(4.0, 3.0));
    world.link(door(-3.0, 0.0), door(3.0, PI)).unwrap();
    world
        .add_portal(
            Portal::rect(Pose::at(Vec3::X * -2.0).turned(PI / 2.0, 0.0, 0.0), Vec2::splat(3.0)).link(Link::Mirror),
        )
        .unwrap();
    world
}

#[test]
fn culling_by_samples_spares_triangles_and_changes_no_pixel() {
    let device = Standalone::devices(&options()).unwrap().remove(0);
    let software = |quirks: String| ["software", "lavapipe"].contains(&quirks.as_str());
    let on_cpu = overridden_quirks().map_or(device.kind == PhysicalDeviceType::CPU, software);
    for (seed, msaa, clip) in
        [(1, Msaa::X1, PortalClip::Distance), (2, Msaa::X4, PortalClip::Distance), (3, Msaa::X1, PortalClip::Oblique)]
    {
        let ((mut gpu, cube), rng) =
            (gpu_with(options().msaa(msaa).portal_clip(clip)), &mut fastrand::Rng::with_seed(seed));
        let world = strewn(&mut gpu, cube, rng);
        let flat = Camera::orthographic(20.0).look_at(Vec3::new(0.3, 0.2, 2.5), Vec3::ZERO, Vec3::Y);
        for camera in
            [camera([0.4, 0.6, 2.0], [0.0, 0.5, -3.0]), camera([0.0, 0.05, 2.0], [-0.5, 0.0, -3.0]).near(3.0), flat]
        {
            let frame = Frame::new(camera).world(&world).portal_limits(PortalLimits::default().depth(10));
            let [culled, whole] =
                [false, true].map(|only| gpu.render_to_image(SIZE, &frame.cull_to_frustum_only(only)).unwrap());
            let pixels = |picture: &Picture| picture.pixels.as_chunks::<4>().0.to_vec();
            let differing = pixels(&culled).into_iter().zip(pixels(&whole)).filter(|(a, b)| a != b).count();
            assert!(
                differing <= if pokes_through(&mut gpu, msaa) { 30 } else { 0 },
                "seed {seed}, {camera:?}: {differing} pixels"
            );
            let kept = culled.stats.triangles as f64 / whole.stats.triangles as f64;
            assert!(kept < if on_cpu && msaa == Msaa::X1 { 0.6 } else { 1.0 }, "seed {seed}: kept {kept}");
        }
    }
}

#[test]
fn a_facet_lit_at_its_vertices_has_the_colour_that_its_fragments_would() {
    let (mut gpu, cube) = gpu();
    let glowing = MaterialData::new(Color::hex(0xc08040)).emissive(Color::hex(0x001020), 1.0);
    let material = gpu.resources().create_material(&glowing).unwrap();
    let mut world = World::new();
    let stretched = |x: f32, size| {
        Object::new(cube).material(material).at(Pose::at(Vec3::X * x).turned(0.5, 0.4, 0.0)).stretched(size)
    };
    world.add(stretched(-1.0, Vec3::new(0.5, 1.0, 2.0)));
    world.add(stretched(1.0, Vec3::new(-1.0, 1.0, 0.5)).color(Color::WHITE.with_alpha(0.5)));
    let mut draw =
        |world: &World| gpu.render_to_image(SIZE, &Frame::new(camera([0.0, 1.0, 4.0], [0.0; 3])).world(world)).unwrap();
    let at_vertices = draw(&world);
    // Any point light in reach, even a black one, moves shading to the fragments.
    world
        .set_lighting(Space(0), Lighting::default().point(PointLight::new(Vec3::ZERO, Color::BLACK, 1.0, 9.0)))
        .unwrap();
    let at_fragments = draw(&world);
    assert!(at_fragments.stats.pipelines_made > at_vertices.stats.pipelines_made);
    assert!(at_vertices.pixels.iter().zip(&at_fragments.pixels).all(|(a, b)| a.abs_diff(*b) <= 1));
}
