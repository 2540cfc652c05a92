//! The sunlit courtyard, and the outsides of the places that it leads to.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use embrasure::glam::{Vec2, Vec3, vec3};
use embrasure::{Color, Lighting, MeshData, Portal, Pose, Result, Sun};

use super::Pattern::{Bricks, Panels, Paving, Plain, Planks};
use super::parts::{Site, spectrum};
use super::{COURTYARD, Finish, Level};

/// The foot of the face of the slab that the player starts before.
pub const SLAB: Vec3 = vec3(0.0, 0.0, 3.0);
pub const PAVILION: Vec3 = vec3(-9.0, 0.0, -6.5);
pub const COTTAGE: Vec3 = vec3(9.2, 0.0, -6.5);
pub const TUNNEL_MOUTH: Vec3 = vec3(9.5, 0.0, 8.0);

pub const SIDE: f32 = 30.0;
const WALL_HEIGHT: f32 = 5.0;
const PAVILION_FLOOR: f32 = 0.1;
const PAVILION_CEILING: f32 = 4.6;
/// How large things come out of the tunnel's narrow end.
const SHRINKAGE: f32 = 0.4;

const SANDSTONE: Finish = Bricks.tinted(0xe6b583);
const LIMESTONE: Finish = Plain.tinted(0xf1e6d0);
const TERRACOTTA: Finish = Bricks.tinted(0xc8553a);
const WHITE_PANELS: Finish = Panels.tinted(0xeef0f2);

/// The portals that lead away.
pub struct Doorways {
    pub corridor: Portal,
    pub mirrors: Portal,
    pub vault: Portal,
    pub wide_mouth: Portal,
    pub narrow_mouth: Portal,
    pub front_door: Portal,
    pub back_door: Portal,
}

pub fn build(level: &mut Level) -> Result<Doorways> {
    let sun = Sun::new(vec3(-0.38, -0.72, -0.58)).color(Color::hex(0xffeccc), 0.9);
    let sun = sun.shadows(true).through_portals(2);
    level.world.set_lighting(COURTYARD, Lighting::default().ambient(Color::hex(0xc4d4fa), 0.64).sun(sun))?;
    let site = &mut level.site(COURTYARD, Vec3::ZERO);
    site.block(Vec3::NEG_Y, vec3(SIDE, 1.0, SIDE), Paving.tinted(0xdccbb0));
    site.each_wall(Vec2::splat(SIDE), |wall, _, length| rampart(wall, length));
    slabs(site);
    pavilion(&mut site.at(PAVILION, 0.0));
    let trees = [(-13.0, -13.0), (-5.0, -13.0), (1.5, -13.0), (13.0, -13.0), (-13.0, 3.0), (-13.0, 13.0), (3.0, 13.0)];
    for (index, (x, z)) in trees.into_iter().enumerate() {
        cypress(&mut site.at(vec3(x, 0.0, z), index as f32), 5.2 + (index % 3) as f32 * 0.8);
    }
    let corridor = gate(&mut site.at(vec3(-SIDE / 2.0, 0.0, 8.0), FRAC_PI_2), "Endless corridor", 0x2fd6c0);
    let mirrors = gate(&mut site.at(vec3(7.0, 0.0, -SIDE / 2.0), 0.0), "Hall of mirrors", 0xffb43d);
    // It faces away from the sun, which therefore needs the player's help to get in.
    let vault = gate(&mut site.at(vec3(-6.0, 0.0, SIDE / 2.0), PI), "Dark vault", 0x9cc4ff);
    let [wide_mouth, narrow_mouth] = tunnel(&mut site.at(TUNNEL_MOUTH, 0.0));
    let [front_door, back_door] = cottage(&mut site.at(COTTAGE, 0.0));
    Ok(Doorways { corridor, mirrors, vault, wide_mouth, narrow_mouth, front_door, back_door })
}

/// The feet of the two slabs' faces. They are not quite parallel, so the view through them curves away, and the
/// player's own back does not hide it.
fn slab_feet() -> [Pose; 2] {
    let (gap, bend) = (4.0, 0.055);
    [Pose::at(SLAB + vec3(-gap * bend / 2.0, 0.0, gap)).turned(PI - bend, 0.0, 0.0), Pose::at(SLAB)]
}

pub fn slab_portals() -> [Pose; 2] {
    slab_feet().map(|foot| Pose { position: foot.position.with_y(1.45), ..foot })
}

/// The foot of a slab that leans back, so that the sun goes through it at a shallow slope.
fn sun_trap() -> Pose {
    Pose::at(vec3(-8.0, 0.0, 3.0)).turned(0.0, -0.5, 0.0)
}

pub fn sunny_portal() -> Pose {
    sun_trap() * Pose::at(Vec3::Y * 1.55)
}

pub fn pavilion_portals() -> [Pose; 2] {
    [
        Pose::at(PAVILION + Vec3::Y * PAVILION_FLOOR).turned(0.0, -FRAC_PI_2, 0.0),
        Pose::at(PAVILION + Vec3::Y * PAVILION_CEILING).turned(PI, FRAC_PI_2, 0.0),
    ]
}

fn slabs(site: &mut Site<'_>) {
    for foot in slab_feet().into_iter().chain([sun_trap()]) {
        let slab = &mut site.within(foot);
        slab.block(Vec3::NEG_Z * 0.2, vec3(2.4, 3.2, 0.4), Panels.tinted(0x3c4a66));
        slab.block(vec3(0.0, 3.2, -0.2), vec3(2.6, 0.14, 0.6), LIMESTONE);
    }
}

/// A wall with battlements, and the tower at its end.
fn rampart(wall: &mut Site<'_>, length: f32) {
    wall.block(Vec3::NEG_Z * 0.5, vec3(length, WALL_HEIGHT, 1.0), SANDSTONE);
    wall.block(vec3(0.0, WALL_HEIGHT, -0.5), vec3(length - 0.4, 0.25, 1.4), LIMESTONE);
    for merlon in -6..=6 {
        wall.block(vec3(merlon as f32 * 2.0, WALL_HEIGHT + 0.25, -0.2), vec3(1.2, 0.9, 0.6), SANDSTONE);
    }
    let tower = &mut wall.at(vec3(length / 2.0 + 1.0, 0.0, -1.0), 0.0);
    tower.block(Vec3::ZERO, vec3(4.0, 9.0, 4.0), SANDSTONE);
    tower.block(Vec3::Y * 9.0, vec3(4.6, 0.35, 4.6), LIMESTONE);
    tower.ornament(pyramid(), Vec3::Y * 9.35, vec3(4.4, 2.6, 4.4), Plain.tinted(0xc8553a));
}

fn gate(site: &mut Site<'_>, name: &'static str, color: u32) -> Portal {
    site.sign(vec3(0.0, 3.75, 0.04), name, color);
    site.doorway(LIMESTONE)
}

fn pavilion(site: &mut Site<'_>) {
    site.block(Vec3::ZERO, vec3(6.0, PAVILION_FLOOR, 6.0), WHITE_PANELS);
    site.block(Vec3::Y * PAVILION_CEILING, vec3(6.0, 0.7, 6.0), WHITE_PANELS);
    site.ornament(pyramid(), Vec3::Y * (PAVILION_CEILING + 0.7), vec3(6.8, 1.8, 6.8), Plain.tinted(0x2a9d94));
    site.each_wall(Vec2::splat(5.0), |side, _, length| {
        let foot = vec3(length / 2.0, PAVILION_FLOOR, 0.0);
        side.column(foot, 0.5, PAVILION_CEILING - PAVILION_FLOOR, Plain.tinted(0xc8553a), LIMESTONE);
    });
    site.sign(vec3(0.0, PAVILION_CEILING + 0.35, 3.04), "Fall for ever", 0x3d8bff);
}

fn cypress(site: &mut Site<'_>, height: f32) {
    site.block(Vec3::ZERO, vec3(1.3, 0.5, 1.3), TERRACOTTA);
    site.column(Vec3::Y * 0.3, 0.25, 1.4, Plain.tinted(0x6b4a2f), Plain.tinted(0x4a3626));
    site.barrier(Vec3::Y * 1.3, vec3(1.1, height * 0.6, 1.1));
    for (tier, green) in [0x2f6b3a, 0x3a7d40, 0x4a9148].into_iter().enumerate() {
        let (rise, width) = (tier as f32 * 0.21, 1.6 - tier as f32 * 0.38);
        let ball = MeshData::sphere(7);
        let size = vec3(width, height * 0.5, width);
        site.ornament(ball.flat_shaded(), Vec3::Y * (1.0 + rise * height), size, Plain.tinted(green));
    }
}

/// A telescope of ever smaller boxes, with a doorway in each end.
fn tunnel(site: &mut Site<'_>) -> [Portal; 2] {
    const RINGS: u32 = 9;
    let mut end = 0.0;
    for ring in 0..RINGS {
        let along = ring as f32 / (RINGS - 1) as f32;
        let size = vec3(3.0, 3.9, 1.1) * SHRINKAGE.powf(along);
        site.block(Vec3::Z * (end - size.z / 2.0), size, Panels.tinted(spectrum(along)));
        end -= size.z;
    }
    site.sign(vec3(0.0, 3.55, 0.04), "Shrinking tunnel", 0xff5c9d);
    let narrow_end = Pose::at(Vec3::Z * end).turned(PI, 0.0, 0.0).scaled(SHRINKAGE);
    [site.doorway(LIMESTONE), site.within(narrow_end).doorway(LIMESTONE)]
}

fn cottage(site: &mut Site<'_>) -> [Portal; 2] {
    let (side, height, timber) = (3.6, 3.3, Planks.tinted(0x6b4630));
    site.block(Vec3::ZERO, vec3(side, height, side), Bricks.tinted(0xfaf3e6));
    // The gable is a square stood on its corner, half of it inside the walls.
    let gable = side / SQRT_2;
    let roof = &mut site.within(Pose::at(Vec3::Y * height).turned(0.0, 0.0, FRAC_PI_4));
    roof.block(Vec3::NEG_Y * gable / 2.0, vec3(gable, gable, side - 0.1), Planks.tinted(0xb98552));
    roof.block(vec3(-0.15, gable / 2.0, 0.0), vec3(gable + 0.7, 0.2, side + 0.7), TERRACOTTA);
    roof.block(vec3(gable / 2.0 + 0.1, -gable / 2.0 - 0.5, 0.0), vec3(0.2, gable + 0.5, side + 0.7), TERRACOTTA);
    site.block(vec3(1.0, height + 0.6, -0.7), vec3(0.55, 1.7, 0.55), SANDSTONE);
    site.each_wall(Vec2::splat(side), |wall, _, length| {
        wall.block(Vec3::X * length / 2.0, vec3(0.24, height - 0.1, 0.24), timber);
    });
    site.sign(vec3(0.0, 3.62, side / 2.0 + 0.02), "Bigger inside", 0x9b6bff);
    [0.0, PI].map(|yaw| site.at(Vec3::ZERO, yaw).at(Vec3::Z * side / 2.0, 0.0).doorway(timber))
}

/// Flat-shaded, and one unit each way.
fn pyramid() -> MeshData {
    let base = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)].map(|(x, z)| vec3(x, -0.5, z));
    MeshData::new([&base[..], &[Vec3::Y / 2.0]].concat(), vec![0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 2, 1, 0, 3, 2])
        .flat_shaded()
}
