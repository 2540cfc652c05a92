//! A generated level: square rooms of models under an open sky, with two lamps and two portals in each.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use anyhow::Result;
use embrasure::glam::{Vec2, Vec3, vec3};
use embrasure::{Camera, Color, Lighting, PointLight, Portal, PortalLimits, Pose, Resources, Space, Sun, World};
use embrasure_demos::cli::DEFAULT_SIZE;

use super::models::{MODULE, Models, WALL_REACH};
use crate::rooms::Workload;

const MODULES_PER_ROOM: u32 = 3;
const ROOM: f32 = MODULE * MODULES_PER_ROOM as f32;

fn squares(across: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..across).flat_map(move |z| (0..across).map(move |x| (x, z)))
}

/// `across` rooms each way. The camera stands in the same room of each size, with the others before it.
pub fn castle(across: u32, seed: u64, resources: &mut Resources) -> Result<Workload> {
    let (random, mut world) = (&mut fastrand::Rng::with_seed(seed), World::new());
    let (models, modules) = (Models::new(resources, random)?, across * MODULES_PER_ROOM);
    for (x, z) in squares(modules + 1) {
        let corner = vec3(x as f32, 0.0, -(z as f32)) * MODULE;
        let parts = [
            (x < modules && z < modules, &models.floor, vec3(0.5, 0.0, -0.5), 0.0),
            (x < modules && z % MODULES_PER_ROOM == 0, &models.wall, Vec3::X / 2.0, 0.0),
            (z < modules && x % MODULES_PER_ROOM == 0, &models.wall, Vec3::NEG_Z / 2.0, FRAC_PI_2),
        ];
        for (_, model, offset, yaw) in parts.into_iter().filter(|part| part.0) {
            world.add(model.clone().at(Pose::at(corner + offset * MODULE).turned(yaw, 0.0, 0.0)));
        }
    }
    let sun = Sun::default().color(Color::WHITE, 0.35).shadows(true);
    let (mut lighting, mut doors) = (Lighting::default().ambient(Color::WHITE, 0.3).sun(sun), Vec::new());
    for (x, z) in squares(across) {
        let middle = vec3(x as f32 + 0.5, 0.0, -(z as f32) - 0.5) * ROOM;
        let random = &mut fastrand::Rng::with_seed(seed << 32 | u64::from(x << 16 | z));
        for (place, (x, z)) in [(-3.5, -3.5), (3.5, -3.0), (-3.5, 2.5), (3.8, 3.0)].into_iter().enumerate() {
            let model = if place == 0 { &models.pillar } else { &models.props[random.usize(..models.props.len())] };
            world.add(model.clone().at(Pose::at(middle + vec3(x, 0.0, z)).turned(TAU * random.f32(), 0.0, 0.0)));
        }
        for side in [-1.0, 1.0] {
            let color = Color::hex([0xffb060, 0xffd090, 0x80b0ff][random.usize(..3)]);
            lighting = lighting.point(PointLight::new(middle + vec3(2.5 * side, 3.0, 3.5 * side), color, 6.0, 7.0));
        }
        doors.push([(-1.0, 0.0), (1.0, PI)].map(|(side, yaw)| {
            let center = middle + vec3(0.0, 1.9, side * (ROOM / 2.0 - WALL_REACH - 0.02));
            Portal::ellipse(Pose::at(center).turned(yaw, 0.0, 0.0), Vec2::new(3.4, 3.5))
        }));
    }
    let mut order: Vec<_> = (0..doors.len()).collect();
    random.shuffle(&mut order);
    for (room, &next) in order.iter().zip(order.iter().cycle().skip(1)) {
        world.link(doors[*room][0].clone(), doors[next][1].clone())?;
    }
    world.set_lighting(Space::default(), lighting)?;
    Ok(Workload {
        name: format!("{} rooms", across * across),
        size: DEFAULT_SIZE,
        camera: Camera::perspective(60f32.to_radians()).look_at(vec3(18.5, 1.7, -5.0), vec3(17.6, 1.7, -12.0), Vec3::Y),
        world,
        limits: PortalLimits::default(),
        background: Color::hex(0x102030),
    })
}
