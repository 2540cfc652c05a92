//! Bad input is an error that names it, and leaves the renderer usable.

use embrasure::glam::{Quat, Vec2, Vec3};
use embrasure::*;

use crate::support::*;

#[track_caller]
fn assert_names<T>(result: Result<T>, word: &str) {
    let Err(error) = result else { panic!("expected an error about {word}") };
    assert!(error.to_string().contains(word) && !error.is_fatal(), "\"{error}\" lacks \"{word}\"");
}

#[test]
fn a_degenerate_portal_is_refused_by_name() {
    let mut world = World::new();
    let polygon = |points: &[(f32, f32)]| {
        Portal::new(Vec3::ZERO, Outline::Polygon(points.iter().copied().map(Vec2::from).collect()))
    };
    let cases = [
        (polygon(&[]), "no area"),
        (polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)]), "no area"),
        (polygon(&[(0.0, 0.0), (2.0, 1.0), (2.0, 0.0), (0.0, 3.0)]), "crosses itself"),
        (polygon(&[(0.0, 0.0), (1.0, f32::NAN), (1.0, 0.0)]), "not finite"),
        (polygon(&[(0.0, 0.0); 1025]), "1024"),
        (Portal::rect(Vec3::ZERO, Vec2::X), "height"),
        (Portal::rect(Vec3::INFINITY, Vec2::ONE), "position"),
        (Portal::rect(Pose::IDENTITY.scaled(-1.0), Vec2::ONE), "scale"),
        (Portal::rect(Pose::IDENTITY.rotated(Quat::from_array([0.0; 4])), Vec2::ONE), "rotation"),
        (Portal::rect(Vec3::ZERO, Vec2::ONE).rim(-1.0, Color::WHITE), "rim"),
    ];
    for (portal, word) in cases {
        assert_names(world.link(Portal::rect(Vec3::ZERO, Vec2::ONE), portal), word);
    }
    assert_eq!(world.portals().count(), 0);
}

#[test]
fn stale_and_foreign_handles_are_told_apart() {
    let ((mut gpu, cube), (_other, foreign)) = (gpu(), gpu());
    let mut world = World::new();
    let portal = world.add_portal(Portal::rect(Vec3::ZERO, Vec2::ONE)).unwrap();
    assert!(matches!(World::new().portal(portal), Err(Error::ForeignHandle("portal"))));
    world.remove_portal(portal).unwrap();
    assert!(matches!(world.move_portal(portal, Pose::IDENTITY), Err(Error::StaleHandle("portal"))));
    assert_names(world.add_portal(Portal::rect(Vec3::ZERO, Vec2::ONE).link(Link::To(portal))), "stale portal");

    let draw = |gpu: &mut Standalone, world: &World| {
        gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(world))
    };
    let object = world.add(Object::new(foreign));
    assert!(matches!(draw(&mut gpu, &world), Err(Error::ForeignHandle("mesh"))));
    // It is behind the camera, and is reported all the same.
    *world.object_mut(object).unwrap() = block(cube, [0.0, 0.0, 9.0], [1.0; 3], 0);
    draw(&mut gpu, &world).unwrap();
    gpu.resources().destroy_mesh(cube).unwrap();
    assert!(matches!(draw(&mut gpu, &world), Err(Error::StaleHandle("mesh"))));
    world.remove(object).unwrap();
    draw(&mut gpu, &world).unwrap();
    gpu.close().unwrap();
}

#[test]
fn a_frame_that_fails_loses_no_upload() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (World::new(), Camera::perspective(1.0));
    let object = world.add(block(cube, [f32::NAN, 0.0, -3.0], [1.0; 3], 0x336699));
    assert_names(gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)), &format!("transform of {object:?}"));
    *world.object_mut(object).unwrap() = block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0x336699);
    let frame = Frame::new(camera).world(&world);
    assert_names(gpu.render_to_image(Extent::new(0, 9), &frame), "zero extent");
    assert_names(gpu.render_to_image(Extent::new(99_999, 99_999), &frame), "limit");
    assert_names(gpu.render_to_image(SIZE, &frame.portal_limits(PortalLimits::default().views(0))), "view budget");
    assert_names(gpu.render_to_image(SIZE, &Frame::new(camera.near(0.0))), "near");
    assert_names(gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(60.0))), "radians");
    assert_eq!(color_at(&gpu.render_to_image(SIZE, &frame).unwrap(), &camera, [0.0, 0.0, -3.0]), 0x336699);
}

#[test]
fn broken_meshes_and_textures_never_reach_the_device() {
    let (mut gpu, cube) = gpu();
    let (resources, triangle) = (gpu.resources(), || vec![Vec3::X, Vec3::Y, Vec3::Z]);
    assert_names(resources.create_mesh(&MeshData::new(triangle(), vec![0, 1, 3])), "index 3");
    assert_names(resources.create_mesh(&MeshData::new(triangle(), vec![0, 1])), "threes");
    let mut short = MeshData::cube();
    short.normals.pop();
    assert_names(resources.update_mesh(cube, &short), "normals");
    assert_eq!(resources.mesh_bounds(cube).unwrap().size(), Vec3::ONE);
    assert_names(resources.create_texture(&TextureData::new(Extent::new(2, 2), vec![0; 15])), "16 bytes");
    assert_names(resources.create_material(&MaterialData::default().finish(f32::NAN, 0.0)), "not finite");
    let mut world = World::new();
    world.add(Object::new(resources.create_mesh(&MeshData::default()).unwrap()));
    assert_eq!(
        gpu.render_to_image(SIZE, &Frame::new(Camera::orthographic(1.0)).world(&world)).unwrap().stats.triangles,
        0
    );
}

#[test]
fn an_unknown_device_is_refused_with_the_names_that_there_are() {
    let mut options = options();
    let name = Standalone::devices(&options).unwrap().remove(0).name;
    options.gpu = Some("no such card".into());
    assert_names(Standalone::headless(options.clone()), &name);
    options.gpu = Some(name.to_uppercase());
    assert_eq!(Standalone::headless(options).unwrap().renderer().device_name(), name);
}
