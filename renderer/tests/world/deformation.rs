//! Skins and morph targets, judged by the same mesh deformed by the test itself.

use embrasure::glam::{Affine3A, Vec2, Vec3, Vec4};
use embrasure::*;

use crate::support::*;

/// A ball with three joints from top to bottom and two morph targets, its pose, and the ball as that leaves it.
fn rigged(seed: u64) -> (MeshData, Deformation, MeshData) {
    let (rng, mut mesh) = (&mut fastrand::Rng::with_seed(seed), MeshData::sphere(16));
    let mut joint = || Affine3A::from(Pose::at(within(rng, [0.8; 3])).turned(rng.f32(), rng.f32(), rng.f32()));
    let (joints, morph_weights) = (vec![joint(), joint(), joint()], vec![0.7, -0.4]);
    let offsets = |scale: Vec3| MorphTarget::new(mesh.positions.iter().map(|&position| position * scale).collect());
    mesh.morph_targets = vec![offsets(Vec3::X * 2.0), offsets(Vec3::new(0.0, 1.0, -1.0))];
    mesh.joints = vec![[2, 0, 1, 0]; mesh.positions.len()];
    mesh.weights = mesh.positions.iter().map(|at| Vec4::new(at.y.max(0.0), (-at.y).max(0.0), 0.1, 0.0)).collect();
    let mut posed = MeshData::sphere(16);
    for (place, (position, normal)) in posed.positions.iter_mut().zip(&mut posed.normals).enumerate() {
        let morphs = mesh.morph_targets.iter().zip(&morph_weights);
        let morphed = *position + morphs.map(|(target, weight)| target.positions[place] * weight).sum::<Vec3>();
        let weights = (mesh.weights[place] / mesh.weights[place].element_sum()).to_array();
        let moved = || mesh.joints[place].into_iter().map(|joint| joints[usize::from(joint)]).zip(weights);
        *position = moved().map(|(joint, weight)| joint.transform_point3(morphed) * weight).sum();
        *normal = moved().map(|(joint, weight)| joint.transform_vector3(*normal) * weight).sum::<Vec3>().normalize();
    }
    (mesh, Deformation::new(joints, morph_weights), posed)
}

/// Software drivers deform on the CPU. `EMBRASURE_QUIRKS=none` takes this through the compute shader.
#[test]
fn a_deformed_object_is_drawn_shadowed_mirrored_sliced_and_picked_as_its_pose_is() {
    let (mut gpu, cube) = gpu();
    let camera = camera([2.0, 2.5, 5.0], [0.0; 3]);
    for seed in 0..4 {
        let (mesh, deformation, posed) = rigged(seed);
        let [mesh, posed] = [mesh, posed].map(|data| Object::new(gpu.resources().create_mesh(&data).unwrap()));
        let [got, wanted] = [mesh.deformed(deformation), posed].map(|object| {
            let mut world = World::new();
            // The sun would fit its map to the boxes, which differ, and so move the edges of its shadows.
            world.set_lighting(Space(0), dark().ambient(Color::WHITE, 0.1)).unwrap();
            world.add_lamp(Lamp::new(Vec3::new(1.0, 4.0, 3.0), Color::WHITE, 15.0, 30.0).shadows(true)).unwrap();
            world.add(block(cube, [0.0, -2.0, 0.0], [12.0, 0.2, 12.0], 0xffffff).unlit(false));
            world.add_portal(Portal::rect(Vec3::NEG_Z * 3.0, Vec2::splat(6.0)).link(Link::Mirror)).unwrap();
            let door = |x| Portal::rect(Vec3::new(x, 0.0, 1.0), Vec2::splat(3.0));
            world.link(door(-3.0), door(3.0)).unwrap();
            world.add(object.clone().at(Pose::at(Vec3::new(-3.0, 0.0, 1.1))).travels(true).pivot(Vec3::ZERO));
            world.add(object);
            let ray = |x: u8| Ray::new(Vec3::new(f32::from(x) / 10.0 - 1.0, 0.0, 9.0), Vec3::NEG_Z);
            let picks: Vec<_> =
                (0..20).map(|x| Some(gpu.resources().pick(&world, ray(x), 0).unwrap()?.position.z)).collect();
            (gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap(), picks)
        });
        assert_matches(&got.0, &wanted.0.pixels, "deformed");
        assert!(
            got.1.iter().zip(wanted.1).all(|(got, wanted)| (got.unwrap_or(9.0) - wanted.unwrap_or(9.0)).abs() < 1e-4)
        );
    }
}

#[test]
fn its_bounds_follow_it_into_view_and_out_of_it() {
    let ((mut gpu, _), mut world) = (gpu(), World::new());
    let mesh = gpu.resources().create_mesh(&rigged(0).0).unwrap();
    let id = world.add(Object::new(mesh).unlit(true).at(Pose::at(Vec3::new(50.0, 0.0, -3.0))));
    for (x, shows) in [(-50.0, true), (-10.0, false), (-50.0, true)] {
        world.object_mut(id).unwrap().deformation =
            Some(Deformation::new(vec![Affine3A::from_translation(Vec3::X * x); 3], Vec::new()));
        let picture = gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
        assert_eq!((picture.pixel(160, 90)[0] == 255, picture.stats.draw_calls), (shows, shows.into()));
    }
}

#[test]
fn a_pose_that_does_not_fit_its_mesh_is_an_error() {
    let (mut gpu, _) = gpu();
    let mesh = gpu.resources().create_mesh(&rigged(0).0).unwrap();
    for (joints, weights, cause) in [
        (vec![Affine3A::IDENTITY], vec![], "joint"),
        (vec![Affine3A::NAN; 3], vec![], "joint"),
        (vec![], vec![f32::NAN], "weight"),
    ] {
        let mut world = World::new();
        world.add(Object::new(mesh).deformed(Deformation::new(joints, weights)));
        let error =
            gpu.render_to_image(SIZE, &Frame::new(camera([0.0, 0.0, 3.0], [0.0; 3])).world(&world)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
