//! When shadows are drawn again, and what happens when the budgets run out.

use std::f32::consts::PI;

use embrasure::fog::{FogOverlay, FogSettings, VISIBLE};
use embrasure::glam::{Affine3A, UVec2, Vec2, Vec3};
use embrasure::*;

use crate::support::*;

const ONE: Extent = Extent::new(1, 1);

fn floor(cube: Mesh) -> World {
    let mut world = World::new();
    world.set_lighting(Space(0), dark()).unwrap();
    world.add(block(cube, [0.0, -0.5, 0.0], [400.0, 1.0, 400.0], 0xffffff).unlit(false));
    world
}

#[test]
fn a_shadow_is_drawn_again_only_when_something_that_it_shows_has_changed() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera, resources) = (floor(cube), camera([0.0, 1.5, 6.0], [0.0; 3]), gpu.resources());
    let [leaves, other] = [(); 2].map(|()| resources.create_texture(&TextureData::new(ONE, vec![255; 4])).unwrap());
    let screen = resources.create_render_texture(ONE).unwrap();
    let [leafy, screened] = [leaves, screen].map(|map| {
        resources.create_material(&MaterialData::default().base_map(map).alpha(AlphaMode::Cut(0.5))).unwrap()
    });
    let fog = resources.create_fog(FogSettings::new(ONE).placed([-99.0; 2], [200.0; 2])).unwrap();
    resources.update_fog(fog, &[VISIBLE]).unwrap();
    resources.settle_fog(fog).unwrap();
    let lamp = world.add_lamp(Lamp::new(Vec3::Y * 4.0, Color::WHITE, 16.0, 12.0).shadows(true)).unwrap();
    let slab = |x: f32| block(cube, [x, 2.0, 0.0], [0.5, 0.1, 0.5], 0xffffff);
    let [near, far] = [slab(0.0), slab(150.0)].map(|object| world.add(object));
    world.add(slab(-1.0).material(leafy));
    world.add(slab(1.0).material(screened));
    gpu.render_to_texture(screen, &Frame::default().background(Color::WHITE)).unwrap();

    // Says whether any shadow was drawn, and whether the floor is dark under each of the three slabs.
    let draw = |gpu: &mut Standalone, world: &World| {
        let frame = Frame::new(camera).world(world).fog(FogOverlay::new(fog));
        let [kept, fresh] =
            [false, true].map(|redraw| gpu.render_to_image(SIZE, &frame.redraw_shadows(redraw)).unwrap());
        assert!(kept.pixels == fresh.pixels && fresh.stats.shadow_maps_drawn > 0);
        (kept.stats.shadow_maps_drawn > 0, [-2.0, 0.0, 2.0].map(|x| color_at(&kept, &camera, [x, 0.0, 0.0]) == 0))
    };
    assert_eq!(draw(&mut gpu, &world), (true, [true; 3]));
    gpu.resources().update_texture(other, UVec2::ZERO, ONE, &[0; 4]).unwrap();
    gpu.render_offscreen(SIZE, &Frame::new(camera).world(&floor(cube))).unwrap();
    world.object_mut(far).unwrap().transform.translation.x += 1.0;
    world.object_mut(near).unwrap().color = Color::hex(0xff0000);
    world.replace_lamp(lamp, Lamp::new(Vec3::Y * 4.0, Color::hex(0xffc080), 12.0, 12.0).shadows(true)).unwrap();
    assert_eq!(draw(&mut gpu, &world), (false, [true; 3]));
    world.object_mut(near).unwrap().transform.translation.z -= 1.0;
    assert_eq!(draw(&mut gpu, &world), (true, [true, false, true]));
    gpu.resources().update_texture(leaves, UVec2::ZERO, ONE, &[0; 4]).unwrap();
    assert_eq!(draw(&mut gpu, &world), (true, [false, false, true]));
    gpu.render_to_texture(screen, &Frame::default().background(Color::WHITE.with_alpha(0.0))).unwrap();
    assert_eq!(draw(&mut gpu, &world), (true, [false; 3]));
    world.move_lamp(lamp, Vec3::new(0.0, 4.0, -2.0)).unwrap();
    assert_eq!(draw(&mut gpu, &world), (true, [false, true, false]));
}

#[test]
fn a_beam_that_loses_its_place_fades_and_never_lights_its_shadow() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (floor(cube), camera([0.0, 6.0, 7.0], [0.0; 3]));
    // A spot shines up at a mirror, so all the light on the floor is a beam's.
    let spot = Lamp::new(Vec3::Y * 7.0, Color::WHITE, 60.0, 40.0).spot(Vec3::Y, 0.7, 0.8);
    world.add_lamp(spot.shadows(true).through_portals(1)).unwrap();
    let above = Pose::at(Vec3::Y * 8.0).turned(0.0, PI / 2.0, 0.0);
    world.add_portal(Portal::rect(above, Vec2::splat(4.0)).link(Link::Mirror)).unwrap();
    world.add(block(cube, [-1.5, 2.0, 0.0], [1.5, 0.1, 1.5], 0xffffff));
    let mut draw = |limits| {
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world).light_limits(limits)).unwrap();
        assert_eq!(color_at(&picture, &camera, [-2.0, 0.0, 0.0]), 0);
        (Color::hex(color_at(&picture, &camera, [2.0, 0.0, 0.0])).to_linear().x, picture.stats)
    };
    let (full, stats) = draw(LightLimits::default());
    assert!(full > 0.5 && (stats.beams, stats.lights_dropped) == (1, 0), "{full}, {stats:?}");
    let (coarse, stats) = draw(LightLimits::default().shadow_texels(400 * 400));
    assert!(coarse == full && (1..=400 * 400).contains(&stats.shadow_texels), "{coarse}, {stats:?}");
    let (_, stats) = draw(LightLimits::default().shadow_texels(16 * 16));
    assert_eq!((stats.beams, stats.lights_dropped), (0, 2));

    // A brighter rival in another mirror takes the only place.
    let rival = Lamp::new(Vec3::new(0.0, 5.0, 6.0), Color::BLACK, 1.0, 900.0).through_portals(1);
    let (limits, mut world, mut levels) = (LightLimits::default().beams(1), world.clone(), Vec::new());
    for frame in 0..12 {
        if frame == 1 {
            world.add_lamp(rival).unwrap();
        }
        let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world).light_limits(limits)).unwrap();
        assert_eq!(color_at(&picture, &camera, [-2.0, 0.0, 0.0]), 0);
        assert_eq!((picture.stats.beams, picture.stats.lights_dropped), (1, u32::from(frame > 0)));
        levels.push(Color::hex(color_at(&picture, &camera, [2.0, 0.0, 0.0])).to_linear().x);
    }
    let gentle = levels.windows(2).all(|pair| (0.0..full / 6.0).contains(&(pair[0] - pair[1])));
    assert!(gentle && (levels[0], levels[11]) == (full, 0.0), "{levels:?}");
}

#[test]
fn every_exit_in_view_keeps_the_suns_shadows() {
    let (mut gpu, cube) = gpu();
    let (mut world, camera) = (floor(cube), camera([0.0, 3.0, 14.0], [0.0, 1.0, 0.0]));
    let exits = (0..12).map(|door| (door as f32 * 2.0 - 11.0, Vec3::new(door as f32 * 30.0 - 170.0, 0.0, -100.0)));
    world.set_lighting(Space(0), dark().sun(Sun::new(Vec3::NEG_Y).shadows(true))).unwrap();
    for (x, far) in exits.clone() {
        let size = Vec2::new(1.8, 3.0);
        let exit = Pose::at(far + Vec3::Y * 1.5).turned(PI, 0.0, 0.0);
        world.link(Portal::rect(Vec3::new(x, 1.5, 0.0), size), Portal::rect(exit, size)).unwrap();
        world.add(
            Object::new(cube)
                .at(Affine3A::from_translation(far + Vec3::new(0.0, 9.0, -2.0)))
                .stretched(Vec3::new(9.0, 1.0, 3.0)),
        );
    }
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    for (x, _) in exits {
        let shaded =
            [2.0, 6.0].map(|beyond| color_at(&picture, &camera, [x * (1.0 + beyond / 14.0), 0.0, -beyond]) == 0);
        assert_eq!(shaded, [true, false], "through the portal at {x}");
    }
}
