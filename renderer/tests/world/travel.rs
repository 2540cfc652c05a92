//! Travel and ray casts, with no GPU.

use std::f32::consts::{FRAC_PI_2, PI};

use embrasure::glam::{Affine3A, Quat, Vec2, Vec3};
use embrasure::*;

use crate::support::{between, within};

const DOOR: Vec2 = Vec2::splat(4.0);

fn random_pose(rng: &mut fastrand::Rng) -> Pose {
    let turn = within(rng, [PI; 3]);
    Pose::at(within(rng, [50.0; 3])).turned(turn.x, turn.y, turn.z).scaled(between(rng, 0.5, 2.0))
}

#[test]
fn there_and_back_is_the_identity() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let (mut world, entry) = (World::new(), random_pose(rng));
        world.link(Portal::rect(entry, DOOR), Portal::rect(random_pose(rng), DOOR).in_space(Space(1))).unwrap();
        let [from, to] = [1.0, -1.0].map(|side| {
            Affine3A::from(entry).transform_point3(within(rng, [1.5, 1.5, 0.0]).with_z(side * between(rng, 0.001, 9.0)))
        });
        let start =
            Traveller::new(Pose { position: from, ..random_pose(rng) }).moving(to - from, within(rng, [5.0; 3]));
        let mut body = start;
        assert_eq!(world.travel(&mut body, start.velocity).unwrap().len(), 1);
        assert_eq!(body.space, Space(1));
        let back = -body.velocity;
        assert_eq!(world.travel(&mut body, back).unwrap().len(), 1);
        assert!(body.pose.position.distance(from) < 1e-4 && body.space == start.space, "{body:?} is not {start:?}");
        assert!(
            body.pose.rotation.dot(start.pose.rotation).abs() > 1.0 - 1e-6
                && (body.pose.scale / start.pose.scale - 1.0).abs() < 1e-6
        );
        assert!(
            body.velocity.distance(start.velocity) < 1e-4
                && body.angular_velocity.distance(start.angular_velocity) < 1e-4
        );
    }
}

#[test]
fn a_portal_turns_and_scales_velocity_but_only_turns_spin() {
    let mut world = World::new();
    let exit = Pose::at(Vec3::new(10.0, 0.0, 0.0)).turned(FRAC_PI_2, 0.0, 0.0).scaled(2.0);
    let (entry, exit) = world.link(Portal::rect(Vec3::ZERO, DOOR), Portal::rect(exit, DOOR)).unwrap();
    let mut body = Traveller::new(Vec3::new(0.0, 1.0, 1.0)).moving(Vec3::NEG_Z * 3.0, Vec3::NEG_Z);
    let [crossing] = world.travel(&mut body, Vec3::NEG_Z * 4.0).unwrap()[..] else { panic!("expected one crossing") };
    assert_eq!((crossing.entry, crossing.exit, crossing.fraction, body.pose.scale), (entry, exit, 0.25, 2.0));
    assert!(
        body.pose.position.abs_diff_eq(Vec3::new(16.0, 2.0, 0.0), 1e-5)
            && body.pose.rotation.angle_between(Quat::from_rotation_y(-FRAC_PI_2)) < 1e-3
    );
    assert!(body.velocity.abs_diff_eq(Vec3::X * 6.0, 1e-5) && body.angular_velocity.abs_diff_eq(Vec3::X, 1e-5));
}

fn endless_fall() -> World {
    let mut world = World::new();
    let [floor, ceiling] = [(0.0, 0.0, -FRAC_PI_2), (3.0, PI, FRAC_PI_2)]
        .map(|(y, yaw, pitch)| Portal::ellipse(Pose::at(Vec3::Y * y).turned(yaw, pitch, 0.0), DOOR));
    world.link(floor, ceiling).unwrap();
    world
}

#[test]
fn one_step_crosses_as_many_portals_as_it_reaches() {
    let (world, mut body) = (endless_fall(), Traveller::new(Vec3::new(0.5, 2.0, 0.5)));
    assert_eq!(world.travel(&mut body, Vec3::NEG_Y * 301.0).unwrap().len(), 100);
    assert!(body.pose.position.abs_diff_eq(Vec3::new(0.5, 1.0, 0.5), 0.01), "{body:?}");
}

#[test]
fn a_step_that_would_never_end_is_refused_and_moves_nothing() {
    let mut world = World::new();
    let gate = world.add_portal(Portal::rect(Vec3::Z, DOOR).link(Link::ExitOnly)).unwrap();
    world.move_portal(gate, Pose::at(Vec3::Z).rotated(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0))).unwrap();
    world.add_portal(Portal::rect(Vec3::ZERO, DOOR).link(Link::To(gate))).unwrap();
    let mut body = Traveller::new(Vec3::Z * 0.5);
    assert!(matches!(world.travel(&mut body, Vec3::NEG_Z * 1e30), Err(Error::Limit { .. })));
    assert_eq!(body, Traveller::new(Vec3::Z * 0.5));
}

#[test]
fn a_body_misses_a_portal_from_behind_beside_it_and_in_a_notch() {
    let notched = [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (0.0, 0.0), (-2.0, 2.0)].map(Vec2::from);
    let mut world = World::new();
    world.link(Portal::new(Vec3::ZERO, Outline::Polygon(notched.into())), Portal::rect(Vec3::X * 20.0, DOOR)).unwrap();
    let crossings =
        |x, y, z: f32| world.travel(&mut Traveller::new(Vec3::new(x, y, z)), Vec3::Z * -2.0 * z).unwrap().len();
    assert_eq!(
        [crossings(0.0, -1.0, 1.0), crossings(0.0, -1.0, -1.0), crossings(2.1, 0.0, 1.0), crossings(0.0, 1.0, 1.0)],
        [1, 0, 0, 0]
    );
}

#[test]
fn stopping_in_the_plane_and_backing_out_does_not_enter_the_portal_behind() {
    let mut world = World::new();
    for (yaw, x) in [(0.0, 20.0), (PI, 40.0)] {
        world
            .link(Portal::rect(Pose::at(Vec3::Z * 3.0).turned(yaw, 0.0, 0.0), DOOR), Portal::rect(Vec3::X * x, DOOR))
            .unwrap();
    }
    let mut body = Traveller::new(Vec3::Z * 4.0);
    for step in [-1.0, 1.0] {
        assert!(world.travel(&mut body, Vec3::Z * step).unwrap().is_empty());
    }
}

#[test]
fn a_ray_has_a_segment_for_each_portal_and_mirror() {
    let mut world = World::new();
    let exit = Pose::at(Vec3::X * 10.0).turned(FRAC_PI_2, 0.0, 0.0).scaled(2.0);
    let (entry, _) = world.link(Portal::rect(Vec3::ZERO, DOOR), Portal::rect(exit, DOOR)).unwrap();
    let mirror = world
        .add_portal(Portal::rect(Pose::at(Vec3::X * 14.0).turned(-FRAC_PI_2, 0.0, 0.0), DOOR).link(Link::Mirror))
        .unwrap();
    let ray = Ray::new(Vec3::Z * 3.0, Vec3::NEG_Z * 7.0);
    let segments = world.trace(ray, 6.0, 8).unwrap();
    let summary: Vec<_> = segments
        .iter()
        .map(|part| (part.ray.direction.round(), part.length.round(), part.scale, part.portal))
        .collect();
    assert_eq!(
        summary,
        [(Vec3::NEG_Z, 3.0, 1.0, Some(entry)), (Vec3::X, 4.0, 2.0, Some(mirror)), (Vec3::NEG_X, 2.0, 2.0, None)]
    );
    assert_eq!(world.trace(ray, f32::INFINITY, 0).unwrap().len(), 1);
}

#[test]
fn a_split_body_has_a_pose_and_a_plane_at_each_end() {
    let (world, body) = (endless_fall(), MeshData::cube().bounds());
    let at = |x, y| world.split(body, Affine3A::from_translation(Vec3::new(x, y, 0.0)), Space(0));
    let split = at(0.0, 0.25).unwrap();
    assert!(split.far.transform.abs_diff_eq(Affine3A::from_translation(Vec3::Y * 3.25), 1e-5));
    assert!(
        split.near.plane.abs_diff_eq([0.0, 1.0, 0.0, 0.0].into(), 1e-5)
            && split.far.plane.abs_diff_eq([0.0, -1.0, 0.0, 3.0].into(), 1e-5)
    );
    assert_eq!((at(0.0, 0.6), at(3.0, 0.25)), (None, None));
}
