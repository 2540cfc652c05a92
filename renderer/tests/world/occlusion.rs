//! Occlusion, against the same frames drawn without it.

use std::f32::consts::PI;

use embrasure::glam::{Affine3A, Vec2, Vec3};
use embrasure::*;

use crate::caster::Scene;
use crate::support::*;

/// A ball with dents and bulges.
fn boulder(rng: &mut fastrand::Rng) -> MeshData {
    let (mut mesh, waves) = (MeshData::sphere(rng.u32(4..12)), [(); 3].map(|()| within(rng, [9.0; 3])));
    for position in &mut mesh.positions {
        *position *= 1.0 + waves.iter().map(|wave| wave.dot(*position).sin() / 5.0).sum::<f32>();
    }
    mesh
}

/// Leaning planks, with gaps from none at all to a few pixels.
fn fence(rng: &mut fastrand::Rng) -> MeshData {
    let mut mesh = MeshData::default();
    for plank in -3..=3 {
        let pose = Pose::at(Vec3::X * plank as f32 / 7.0).turned(0.0, 0.0, between(rng, -0.02, 0.02));
        let size = Vec3::new(1.0 / 7.0 - between(rng, -0.01, 0.02).max(0.0), 1.0, 0.05);
        mesh.append(&MeshData::cube(), Affine3A::from(pose) * Affine3A::from_scale(size));
    }
    mesh
}

/// The caster's rooms and portals, with things in them that hide all, some or nothing of what is behind.
fn cluttered(gpu: &mut Standalone, cube: Mesh, scene: &Scene, rng: &mut fastrand::Rng) -> World {
    let resources = gpu.resources();
    let mut torn = boulder(rng);
    torn.indices.truncate(torn.indices.len() / 6 * 3);
    let meshes = [boulder(rng), boulder(rng), fence(rng), fence(rng), torn, MeshData::plane(), MeshData::cube()];
    let meshes = meshes.map(|mesh| resources.create_mesh(&mesh).unwrap());
    let holes = (0..16).flat_map(|texel| [255, 255, 255, if texel % 3 == 0 { 0 } else { 255 }]).collect();
    let holes = resources.create_texture(&TextureData::new(Extent::new(4, 4), holes)).unwrap();
    let [cut_out, two_sided] = [
        MaterialData::default().base_map(holes).alpha(AlphaMode::Cut(0.5)),
        MaterialData::default().double_sided(true),
    ]
    .map(|material| resources.create_material(&material).unwrap());
    let mut world = scene.world(cube).0;
    for count in 0..90 {
        let (turn, largest) = (within(rng, [PI; 3]), if count < 24 { 3.5 } else { 0.8 });
        let pose = Pose::at(within(rng, [5.5, 4.0, 4.5]) - Vec3::Z).turned(turn.x, turn.y, turn.z);
        let size = Vec3::from_array([(); 3].map(|()| between(rng, 0.3, 1.0) * largest));
        let object = Object::new(meshes[rng.usize(..meshes.len())]).at(pose).stretched(size);
        let object = object.color(Color::hex(rng.u32(..1 << 24))).in_space(Space(rng.u32(..3) / 2));
        world.add(match rng.u8(..14) {
            0 => object.material(cut_out),
            1 => object.material(two_sided),
            2 => object.color(Color::WHITE.with_alpha(0.5)),
            3 => object.travels(true),
            4 => object.stretched(Vec3::new(-1.0, 1.0, 1.0)),
            5 => object.shown_in(ShownIn::Nested),
            6 => object.writes(ColorMask::NONE, false),
            _ => object,
        });
    }
    for _ in 0..4 {
        world.add_lamp(Lamp::new(within(rng, [5.0; 3]), Color::WHITE, 3.0, 5.0)).unwrap();
    }
    world
}

#[test]
fn occlusion_changes_no_pixel_of_irregular_meshes_among_portals_and_mirrors() {
    for (msaa, seeds) in [(Msaa::X1, 0..16), (Msaa::X4, 16..24)] {
        let (mut gpu, cube) = gpu_with(options().msaa(msaa));
        let (mut hidden, mut triangles) = ([0; 2], [0; 2]);
        for seed in seeds {
            let scene = Scene { depth: 3, ..Scene::random(seed) };
            let world = cluttered(&mut gpu, cube, &scene, &mut fastrand::Rng::with_seed(seed));
            let [off, on] =
                [false, true].map(|on| gpu.render_to_image(SIZE, &scene.frame(&world).occlusion(on)).unwrap());
            let differing = on.pixels.chunks(4).zip(off.pixels.chunks(4)).filter(|(a, b)| a != b).count();
            assert!(differing <= usize::from(pokes_through(&mut gpu, msaa)), "seed {seed}: {differing} pixels");
            assert_eq!((off.stats.hidden_portals, off.stats.hidden_objects), (0, 0));
            hidden = [hidden[0] + u64::from(on.stats.hidden_portals), hidden[1] + on.stats.hidden_objects];
            triangles = [triangles[0] + on.stats.triangles, triangles[1] + off.stats.triangles];
        }
        assert!(hidden[0] > 0 && hidden[1] > 100, "hid only {hidden:?} portals and objects");
        assert!(triangles[0] < triangles[1] * 9 / 10, "{triangles:?}");
    }
}

/// A wall at z = -2 that covers the left of the view, with large mirrors behind it and a small one beside it.
fn mirrors_and_a_wall(cube: Mesh, wall: ShownIn) -> World {
    let mut world = World::new();
    world.add(block(cube, [-10.0, 0.0, -2.0], [20.0, 20.0, 0.2], 0x808080).shown_in(wall));
    world.add(block(cube, [3.0, 0.0, 2.0], [9.0, 9.0, 0.2], 0x00ff00));
    let mirror = |x, z, side| Portal::rect(Vec3::new(x, 0.0, z), Vec2::splat(side)).link(Link::Mirror);
    for place in 0..20 {
        world.add_portal(mirror(-3.0, -4.0 - place as f32 / 10.0, 3.0)).unwrap();
    }
    world.add_portal(mirror(2.0, -6.0, 0.5)).unwrap();
    world
}

#[test]
fn a_hidden_portal_spends_none_of_the_view_budget() {
    let ((mut gpu, cube), camera) = (gpu(), Camera::perspective(1.0));
    let world = mirrors_and_a_wall(cube, ShownIn::All);
    let frame = Frame::new(camera).world(&world).portal_limits(PortalLimits::default().views(2));
    let picture = gpu.render_to_image(SIZE, &frame).unwrap();
    assert_eq!(color_at(&picture, &camera, [2.0, 0.0, -6.0]), 0x00ff00);
    assert_eq!(picture.stats.hidden_portals, 20);
}

#[test]
fn an_occluder_prunes_the_views_but_is_not_drawn() {
    let ((mut gpu, cube), camera) = (gpu(), Camera::perspective(1.0));
    let world = mirrors_and_a_wall(cube, ShownIn::Occluder);
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    assert_eq!((picture.stats.views, picture.stats.hidden_portals), (2, 20));
    assert_eq!(color_at(&picture, &camera, [-1.0, 0.0, -2.0]), 0x000000);
}

#[test]
fn what_shows_through_a_slit_of_one_pixel_is_drawn() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (World::new(), Camera::orthographic(SIZE.height as f32));
    // The slit holds the centres of the column of pixels right of the middle, and little else.
    world.add(block(cube, [0.4 - 200.0, 0.0, -2.0], [400.0, 400.0, 1.0], 0x808080));
    world.add(block(cube, [0.6 + 200.0, 0.0, -2.0], [400.0, 400.0, 1.0], 0x808080));
    world.add(block(cube, [0.0, 0.0, -50.0], [30.0; 3], 0xff0000));
    world.add(block(cube, [60.0, 0.0, -50.0], [30.0; 3], 0x00ff00));
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    assert_eq!((picture.pixel(160, 90), picture.stats.hidden_objects), ([255, 0, 0, 255], 1));
}
