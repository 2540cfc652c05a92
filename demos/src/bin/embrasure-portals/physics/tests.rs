//! Play in the real level, with no GPU.

use embrasure::glam::{Quat, Vec3, vec3};
use embrasure::{Link, Pose, Traveller};

use super::*;
use crate::gun::{self, End, Gun};
use crate::level::{CORRIDOR, COURTYARD, Level, MIRRORS, Place};

const FORWARD: Wish = Wish { heading: Vec3::NEG_Z, jump: false };

fn level_with(portals: [Pose; 2]) -> Level {
    let (mut level, mut gun) = (Level::new().unwrap(), Gun::default());
    for (end, pose) in End::BOTH.into_iter().zip(portals) {
        gun.place(end, COURTYARD, pose, &mut level.world).unwrap();
    }
    level
}

fn around(level: &Level) -> Surroundings<'_> {
    Surroundings::new(&level.world, &level.solids)
}

/// Returns how often the eye jumped, as it does through a portal.
fn play(level: &Level, player: &mut Player, wish: Wish, seconds: f32) -> usize {
    let (around, mut jumps) = (around(level), 0);
    for step in steps(seconds) {
        let before = player.eye.pose.position;
        player.step(&around, wish, step).unwrap();
        jumps += usize::from(player.eye.pose.position.distance(before) > 1.0);
        assert_in_the_open(level, &player.eye);
    }
    jumps
}

#[track_caller]
fn assert_in_the_open(level: &Level, body: &Traveller) {
    let position = body.pose.position;
    let solids = || level.solids.iter().filter(|solid| solid.space == body.space);
    assert!(solids().all(|solid| solid.distance(position) > -1e-3), "{body:?} is in a wall");
    assert!(
        position.y > 0.0 && solids().any(|solid| solid.distance(position.with_y(-0.5)) < 1e-3),
        "{body:?} is outside"
    );
}

#[test]
fn a_fall_from_ceiling_to_floor_goes_on_for_ever_at_top_speed() {
    let [floor, ceiling] = Place::Fall.portals().unwrap().map(|(_, pose)| pose);
    let askew =
        Pose::at(ceiling.position + vec3(0.3, 0.0, -0.2)).rotated(Quat::from_rotation_y(0.7) * ceiling.rotation);
    for ceiling in [ceiling, askew] {
        let (level, mut player) = (level_with([floor, ceiling]), Place::Fall.player());
        play(&level, &mut player, Wish::default(), 3.0);
        let passes = play(&level, &mut player, Wish::default(), 20.0) as f32;
        let expected = 20.0 * TOP_SPEED / (ceiling.position.y - floor.position.y);
        assert!((0.95..1.02).contains(&(passes / expected)), "{passes} passes, not {expected}");

        play(&level, &mut player, FORWARD, 2.0);
        assert_eq!(play(&level, &mut player, Wish::default(), 2.0), 0, "steering ends the fall");
    }
}

#[test]
fn every_doorway_can_be_walked_through_and_changes_size_by_its_ratio() {
    let level = Level::new().unwrap();
    let mut doorways = 0;
    for (_, entry) in level.world.portals() {
        let Link::To(exit) = entry.link else { continue };
        let (exit, scale) = (level.world.portal(exit).unwrap(), entry.pose.scale);
        let feet = (entry.pose.position + entry.pose.rotation * vec3(0.3, 0.0, 1.5) * scale).with_y(0.0);
        let mut player = Player::new(entry.space, feet, entry.pose.position);
        player.eye.pose = Pose { position: feet + Vec3::Y * Player::EYE_HEIGHT * scale, scale, ..player.eye.pose };
        assert_eq!(play(&level, &mut player, FORWARD, 0.8), 1, "{:?}", entry.pose);
        assert_eq!(player.eye.space, exit.space);
        assert!((player.eye.pose.scale - exit.pose.scale).abs() < 1e-4);
        assert!(
            (player.eye.pose.position.y / exit.pose.scale - Player::EYE_HEIGHT).abs() < 0.01,
            "it stays on its feet"
        );
        doorways += 1;
    }
    assert_eq!(doorways, 16);
}

#[test]
fn the_corridor_never_ends_and_a_mirror_is_a_wall() {
    let level = Level::new().unwrap();
    let mut player = Place::Corridor.player();
    player.turn(embrasure::glam::Vec2::X * -player.heading().x.asin());
    assert_eq!((play(&level, &mut player, FORWARD, 30.0), player.eye.space), (10, CORRIDOR));
    let mut player = Place::Mirrors.player();
    assert_eq!((play(&level, &mut player, FORWARD, 5.0), player.eye.space), (0, MIRRORS));
}

#[test]
fn out_of_a_floor_the_player_lands_upright_beside_the_hole() {
    let ([_, (_, wall)], [(_, floor), _]) = (Place::Courtyard.portals().unwrap(), Place::Fall.portals().unwrap());
    let level = level_with([wall, floor]);
    let mut player = Player::new(COURTYARD, wall.position.with_y(0.0) + Vec3::Z * 2.0, wall.position);
    assert_eq!(play(&level, &mut player, FORWARD, 1.6), 1);
    assert_eq!(play(&level, &mut player, Wish::default(), 2.0), 0);
    assert!((player.eye.pose.position.y - Player::EYE_HEIGHT).abs() < 0.11);
    assert!((player.eye.pose.rotation * Vec3::X).y.abs() < 1e-3, "the horizon is level again");
}

#[test]
fn nothing_tunnels_at_any_speed() {
    let ([_, (_, wall)], [(_, floor), _]) = (Place::Courtyard.portals().unwrap(), Place::Fall.portals().unwrap());
    let (level, mut random) = (level_with([wall, floor]), fastrand::Rng::with_seed(3));
    let around = around(&level);
    for place in [Place::Courtyard, Place::Corridor, Place::Mirrors, Place::Tunnel, Place::House, Place::Fall].repeat(8)
    {
        let mut any = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
        let mut player = place.player();
        // Not upwards, since the courtyard has no roof.
        player.eye.velocity = (player.forward() + any()).with_y(-0.1) * 1000.0;
        let mut cube = Cube::new(player.eye.moving(player.eye.velocity, any() * 20.0));
        play(&level, &mut player, Wish { heading: any().with_y(0.0), jump: true }, 2.0);
        for step in steps(2.0) {
            cube.step(&around, step).unwrap();
            assert_in_the_open(&level, &cube.body);
        }
    }
}

#[test]
fn a_thrown_cube_passes_a_portal_and_comes_to_rest_on_a_face() {
    let level = Level::new().unwrap();
    let (around, player) = (around(&level), Place::House.player());
    let mut cube = Cube::thrown(&player, &around, vec3(3.0, 1.0, -2.0)).unwrap();
    steps(8.0).for_each(|step| cube.step(&around, step).unwrap());
    let Pose { position, rotation, .. } = cube.body.pose;
    assert!(cube.is_asleep() && cube.body.space == crate::level::HOUSE, "{:?}", cube.body);
    assert!((position.y - Cube::SIDE / 2.0).abs() < 0.01 && (rotation.inverse() * Vec3::Y).abs().max_element() > 0.999);
}

#[test]
fn a_portal_slides_to_where_it_fits_and_can_be_walked_into() {
    let level = Level::new().unwrap();
    let fit = |aim, normal| around(&level).fit(COURTYARD, aim, normal, Vec3::NEG_Z, gun::SIZE + 0.14, None);
    let from_a_corner = fit(vec3(1.1, 3.1, 3.0), Vec3::Z).unwrap();
    assert!(from_a_corner.position.x + gun::SIZE.x / 2.0 < 1.2 && from_a_corner.position.y < 1.5);
    assert!(fit(vec3(1.2, 1.5, 2.8), Vec3::X).is_none(), "the slab's edge is too narrow");
    assert!(fit(vec3(0.0, 20.0, 0.0), Vec3::Z).is_none(), "there is nothing there");
    let beside_a_door = fit(vec3(5.5, 1.5, -15.0), Vec3::Z).unwrap();
    assert!(beside_a_door.position.x + gun::SIZE.x / 2.0 < 5.75);

    let level = level_with([from_a_corner, beside_a_door]);
    let feet = from_a_corner.position.with_y(0.0) + vec3(0.3, 0.0, 2.0);
    let mut player = Player::new(COURTYARD, feet, feet + vec3(0.0, 1.6, -5.0));
    assert_eq!(play(&level, &mut player, FORWARD, 1.5), 1);
}

#[test]
fn portals_placed_anywhere_never_let_anything_into_a_wall() {
    let (mut level, mut gun, mut random) = (Level::new().unwrap(), Gun::default(), fastrand::Rng::with_seed(5));
    let mut any = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    // With no roof, a good fling would clear the walls.
    let half_size = vec3(16.0, 0.5, 16.0);
    level.solids.push(Solid { space: COURTYARD, center: Vec3::Y * 5.5, rotation: Quat::IDENTITY, half_size });
    let mut crossings = 0;
    for place in [Place::Fall, Place::Corridor, Place::Mirrors, Place::House].repeat(10) {
        let mut player = place.player();
        let Traveller { pose: Pose { position: eye, .. }, space, .. } = player.eye;
        let depth = |point| {
            let solids = level.solids.iter().filter(|solid| solid.space == space);
            solids.map(|solid| solid.distance(point)).fold(50.0, f32::min)
        };
        for end in End::BOTH {
            let pose = std::iter::repeat_with(&mut any).find_map(|direction| {
                let aim = (0..60).fold(eye, |point, _| point + direction.normalize() * depth(point));
                let normal =
                    Vec3::from_array(Vec3::AXES.map(|axis| depth(aim + axis * 0.01) - depth(aim - axis * 0.01)));
                let around = Surroundings::new(&level.world, &level.solids);
                around.fit(space, aim, normal.try_normalize()?, direction, gun::SIZE + 0.14, gun.portal(end))
            });
            gun.place(end, space, pose.unwrap(), &mut level.world).unwrap();
        }
        let entry = level.world.portal(gun.portal(End::Blue).unwrap()).unwrap().pose;
        player = Player::new(space, eye.with_y(0.2), entry.position + any() * 0.5);
        let (around, mut cube) = (around(&level), Cube::new(player.eye.moving(player.forward() * 12.0, any() * 5.0)));
        crossings += play(&level, &mut player, Wish { jump: any().x > 0.0, ..FORWARD }, 4.0).min(1);
        for step in steps(2.0) {
            cube.step(&around, step).unwrap();
            assert_in_the_open(&level, &cube.body);
        }
    }
    assert!(crossings > 3, "{crossings}");
}
