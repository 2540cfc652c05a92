//! Work that is done ahead or elsewhere, so that no frame waits for it.

use std::thread;

use embrasure::glam::{Vec2, Vec3};
use embrasure::*;

use crate::caster::Scene;
use crate::support::*;

#[test]
fn another_thread_makes_a_mesh_and_a_texture_whose_mipmaps_take_no_colour_from_clear_texels() {
    let (mut gpu, _) = gpu();
    let checks = (0..256 * 256)
        .flat_map(|index| if (index + index / 256) % 2 == 0 { [40, 200, 90, 255] } else { [255, 0, 255, 0] });
    let (checks, loader) =
        (TextureData::new(Extent::new(256, 256), checks.collect()).alpha_is_coverage(true), gpu.resources().loader());
    let (mesh, texture) = thread::scope(|scope| {
        let loading = scope.spawn(|| (loader.mesh(&MeshData::cube()).unwrap(), loader.texture(&checks).unwrap()));
        gpu.render_offscreen(SIZE, &Frame::default()).unwrap();
        loading.join().unwrap()
    });
    let resources = gpu.resources();
    let mesh = resources.add_mesh(mesh).unwrap();
    for texture in
        [resources.add_texture(texture).unwrap(), resources.create_texture(&checks.clone().name("inline")).unwrap()]
    {
        let (material, mut world) =
            (gpu.resources().create_material(&MaterialData::default().base_map(texture)).unwrap(), World::new());
        world.add(block(mesh, [0.0, 0.0, -9.0], [1.0; 3], 0xffffff).material(material));
        let picture = gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
        assert_close(u32::from_be_bytes(picture.pixel(160, 90)) >> 8, 0x28c85a);
    }

    let foreign = loader.mesh(&MeshData::cube()).unwrap();
    assert!(crate::support::gpu().0.resources().add_mesh(foreign).unwrap_err().to_string().contains("another"));
}

#[test]
fn after_a_warm_up_on_another_thread_a_walk_makes_no_pipeline_and_shows_the_same() {
    let [(mut warm, warm_cube), (mut cold, cold_cube)] = [gpu(), gpu()];
    let scene = Scene::random(2);
    let furnished = |cube| {
        let (mut world, blocks) = scene.world(cube);
        for (place, id) in blocks.into_iter().enumerate() {
            let object = world.object_mut(id).unwrap();
            *object = object.clone().unlit(false).travels(place > 20).color(Color::WHITE.with_alpha(if place == 15 {
                0.5
            } else {
                1.0
            }));
        }
        world.set_lighting(Space(1), Lighting::default().sun(Sun::default().shadows(true))).unwrap();
        world.add_lamp(Lamp::new(Vec3::new(4.0, 0.0, 4.0), Color::WHITE, 3.0, 2.5)).unwrap();
        world
            .add_lamp(Lamp::new(Vec3::splat(-4.0), Color::WHITE, 3.0, 3.0).spot(Vec3::NEG_Y, 0.3, 0.6).shadows(true))
            .unwrap();
        let mirror = Portal::rect(Vec3::new(-3.0, 0.0, -5.0), Vec2::ONE).link(Link::Mirror);
        world.add_portal(mirror.rim(0.1, Color::WHITE).tint(Color::hex(0x80ff80))).unwrap();
        world
    };
    let (warm_world, cold_world) = (furnished(warm_cube), furnished(cold_cube));

    // From here nothing shows.
    let outside = Frame::new(Camera::perspective(1.0).at(Vec3::NEG_Z * 900.0)).world(&warm_world);
    let warm_up = warm.rehearse(SIZE, &[outside]).unwrap();
    assert_eq!(warm.rehearse(SIZE, &[outside]).unwrap().len(), 0);
    let progress: Vec<_> = thread::spawn(|| warm_up.map(Result::unwrap).collect()).join().unwrap();
    assert!(
        progress.len() > 4
            && progress.iter().zip(1..).all(|(step, done)| (step.done, step.total) == (done, progress.len()))
    );

    let (made, rng) = (warm.render_offscreen(SIZE, &outside).unwrap().pipelines_made, &mut fastrand::Rng::with_seed(1));
    for step in 0..40 {
        let camera = camera(within(rng, [5.0; 3]), within(rng, [6.0; 3])).in_space(Space(step % 2));
        let picture = warm.render_to_image(SIZE, &Frame::new(camera).world(&warm_world)).unwrap();
        assert_eq!(picture.stats.pipelines_made, made, "step {step}");
        if step % 10 == 0 {
            let wanted = cold.render_to_image(SIZE, &Frame::new(camera).world(&cold_world)).unwrap();
            assert_matches(&picture, &wanted.pixels, "warmed up");
        }
    }
    assert_eq!(warm.rehearse(SIZE, &[outside]).unwrap().len(), 0);
}
