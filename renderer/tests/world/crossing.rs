//! A room that is split by a pair of portals which changes nothing must look like the room that was never split.

use std::f32::consts::{FRAC_PI_2, PI};

use embrasure::glam::{Affine3A, Vec2, Vec3};
use embrasure::*;

use crate::support::{assert_matches, block, gpu_with, options};

const SIZE: Extent = Extent::new(192, 108);
const NEAR: f32 = 0.05;
const STOPS: [f32; 9] = [0.6, NEAR, 1e-3, 1e-6, 0.0, -1e-6, -1e-3, -NEAR, -0.6];

#[derive(Clone, Copy, Debug)]
enum Cut {
    /// Both portals stand in the one room.
    InPlace,
    /// The far half is elsewhere, and the portals' edges lie exactly in the floor, the walls and the ceiling.
    Flush,
    /// The far half is elsewhere, and the portals reach through those.
    Oversize,
}

fn shell(cube: Mesh) -> Vec<Object> {
    let walls = [
        ([0.0, -0.1, 0.0], [6.0, 0.2, 12.0], 0x55606e),
        ([0.0, 3.1, 0.0], [6.0, 0.2, 12.0], 0xc9ced6),
        ([-3.1, 1.5, 0.0], [0.2, 3.0, 12.0], 0x4f9d69),
        ([3.1, 1.5, 0.0], [0.2, 3.0, 12.0], 0xd1a33a),
    ];
    walls.map(|(center, size, rgb)| block(cube, center, size, rgb).unlit(false)).into()
}

/// What stands on the side of z = 0 that has this `sign`, with a pane of glass close to the cut.
fn furniture(cube: Mesh, sign: f32) -> Vec<Object> {
    let [wall, table, pane] = if sign > 0.0 { [0xb5533c, 0x20c0ff, 0xff2020] } else { [0x3c78b5, 0xf0dc3f, 0x20ff20] };
    vec![
        block(cube, [0.0, 1.5, 6.1 * sign], [6.0, 3.0, 0.2], wall).unlit(false),
        block(cube, [1.4 * sign, 0.5, 2.0 * sign], [1.0, 1.0, 1.5], table).unlit(false),
        block(cube, [-2.2 * sign, 1.5, 0.4 * sign], [0.4, 3.0, 0.4], table).unlit(false),
        block(cube, [0.9 * sign, 1.2, 1.0 * sign], [2.0, 1.6, 0.04], pane).color(Color::hex(pane).with_alpha(0.35)),
    ]
}

fn whole_room(cube: Mesh) -> World {
    let mut world = World::new();
    [shell(cube), furniture(cube, 1.0), furniture(cube, -1.0)]
        .into_iter()
        .flatten()
        .for_each(|object| _ = world.add(object));
    world
}

fn split_room(cube: Mesh, cut: Cut) -> World {
    let size = if let Cut::Flush = cut { Vec2::new(6.0, 3.0) } else { Vec2::new(7.0, 4.0) };
    let near = Portal::rect(Vec3::Y * 1.5, size);
    if let Cut::InPlace = cut {
        let mut world = whole_room(cube);
        world.link(near, Portal::rect(Pose::at(Vec3::Y * 1.5).turned(PI, 0.0, 0.0), size)).unwrap();
        return world;
    }
    let (mut world, elsewhere) = (World::new(), Pose::at(Vec3::new(7.0, -2.0, 3.0)).turned(0.7, 0.0, 0.0));
    for (sign, space, placed) in [(1.0, Space(0), Pose::IDENTITY), (-1.0, Space(1), elsewhere)] {
        // Each half has magenta where the other half would be, so any frame that leaks shows it.
        let leak = block(cube, [0.0, 1.5, -0.5 * sign], [5.9, 2.9, 0.4], 0xff00ff);
        for object in [shell(cube), furniture(cube, sign), vec![leak]].into_iter().flatten() {
            let transform = Affine3A::from(placed) * object.transform;
            world.add(object.at(transform).in_space(space));
        }
        world
            .set_lighting(space, Lighting::default().sun(Sun::new(placed.rotation * Sun::default().direction)))
            .unwrap();
    }
    let far =
        Portal::rect(Pose::at(elsewhere.position + Vec3::Y * 1.5).turned(0.7 + PI, 0.0, 0.0), size).in_space(Space(1));
    world.link(near, far).unwrap();
    world
}

/// Runs `test` on each split room, at each sample count, on each depth format that the device has.
fn in_every_setting(test: impl Fn(&mut Standalone, Mesh, World, &str)) {
    for msaa in [Msaa::X1, Msaa::X4] {
        let settings = [DepthFormat::D24S8, DepthFormat::D32S8].map(|format| options().msaa(msaa).depth_format(format));
        let mut offered =
            settings.into_iter().filter(|options| Standalone::devices(options).unwrap()[0].fit.is_ok()).peekable();
        assert!(offered.peek().is_some());
        for options in offered {
            let name = format!("{msaa:?} {}", options.depth_format.unwrap());
            let (mut gpu, cube) = gpu_with(options);
            for cut in [Cut::InPlace, Cut::Flush, Cut::Oversize] {
                test(&mut gpu, cube, split_room(cube, cut), &format!("{name} {cut:?}"));
            }
        }
    }
}

/// A body that has walked from `start` to `stop` in the whole room's coordinates.
fn walk(world: &World, start: Pose, stop: Vec3) -> Traveller {
    let mut body = Traveller::new(start);
    // Two steps, so that the last digits of a stop are not lost against the length of the way.
    for step in [stop.with_z(0.0) - start.position, Vec3::Z * stop.z] {
        let turned = body.pose.rotation * start.rotation.inverse();
        let step = if body.space == Space(0) { step } else { turned * step };
        world.travel(&mut body, step).unwrap();
    }
    body
}

fn draw(gpu: &mut Standalone, world: &World, body: Traveller) -> Picture {
    let camera = Camera::perspective(1.2).near(NEAR).at(body.pose).in_space(body.space);
    let limits = PortalLimits::default().min_pixels(0.0);
    gpu.render_to_image(SIZE, &Frame::new(camera).world(world).background(Color::hex(0xff00ff)).portal_limits(limits))
        .unwrap()
}

#[test]
fn walking_through_in_any_direction_never_shows_a_wrong_frame() {
    in_every_setting(|gpu, cube, split, setting| {
        let whole = whole_room(cube);
        for (heading, yaw, sidestep) in
            [("forwards", 0.0, 0.0), ("sideways", FRAC_PI_2, 0.0), ("backwards", PI, 0.0), ("diagonally", 0.8, 0.9)]
        {
            for z in STOPS {
                let start = Pose::at(Vec3::new(sidestep - 0.13, 1.62, 0.875)).turned(yaw, -0.2, 0.0);
                let stop = Vec3::new(-0.13, 1.62, z);
                let wanted = draw(gpu, &whole, Traveller::new(Pose { position: stop, ..start }));
                assert_matches(
                    &draw(gpu, &split, walk(&split, start, stop)),
                    &wanted.pixels,
                    &format!("{setting} {heading} at {z}"),
                );
            }
        }
    });
}

#[test]
fn a_cube_passing_through_loses_no_half_and_gains_none() {
    in_every_setting(|gpu, cube, mut split, setting| {
        let mut whole = whole_room(cube);
        let traveller = |body: Traveller| {
            Object::new(cube).at(body.pose).in_space(body.space).color(Color::hex(0xff8020)).travels(true)
        };
        let start = Pose::at(Vec3::new(-0.3, 2.2, 0.875)).turned(0.5, 0.3, 0.1).scaled(0.7);
        for z in [0.3].into_iter().chain(STOPS) {
            let stop = start.position.with_z(z);
            let ids = [
                whole.add(traveller(Traveller::new(Pose { position: stop, ..start }))),
                split.add(traveller(walk(&split, start, stop))),
            ];
            for (side, eye_z, yaw) in [("front", 2.3, 0.6), ("back", -2.3, PI - 0.6)] {
                let (eye, place) =
                    (Pose::at(Vec3::new(1.3, 2.5, 0.875)).turned(yaw, -0.3, 0.0), Vec3::new(1.3, 2.5, eye_z));
                let wanted = draw(gpu, &whole, Traveller::new(Pose { position: place, ..eye }));
                assert_matches(
                    &draw(gpu, &split, walk(&split, eye, place)),
                    &wanted.pixels,
                    &format!("{setting} cube at {z} from the {side}"),
                );
            }
            whole.remove(ids[0]).unwrap();
            split.remove(ids[1]).unwrap();
        }
    });
}

#[test]
fn a_traveller_is_whole_in_nested_views() {
    use crate::caster::{Block, Door, Scene};
    let (mut gpu, cube) = gpu_with(options());
    let door = |z: f32, yaw, to| Door {
        pose: Pose::at(Vec3::Z * z).turned(yaw, 0.0, 0.0),
        outline: Outline::Rect(Vec2::splat(7.0)),
        space: 0,
        two_sided: false,
        to: Some(to),
    };
    let mut scene = Scene { doors: vec![door(1.0, 0.0, 1), door(6.0, PI, 0)], ..Scene::room() };
    let placed = |z: f32| Affine3A::from(Pose::at(Vec3::new(-1.6, -0.8, z)).turned(0.6, 0.4, 0.0).scaled(1.3));
    let mut world = scene.world(cube).0;
    world.add(Object::new(cube).at(placed(1.2)).color(Color::WHITE).unlit(true).travels(true));
    // To the ray caster it is two whole cubes, whose surplus halves are behind the portals.
    scene.blocks.extend([1.2, 6.2].map(|z| Block { transform: placed(z), color: Color::WHITE, space: 0 }));
    let size = crate::support::SIZE;
    assert_matches(&gpu.render_to_image(size, &scene.frame(&world)).unwrap(), &scene.cast(size), "nested traveller");
}
