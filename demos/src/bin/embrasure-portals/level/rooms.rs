//! The insides. Each returns the portals that lead out of it.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use embrasure::glam::{Vec3, vec2, vec3};
use embrasure::{Color, Lighting, Link, MeshData, Outline, Portal, Pose, Result, Space, Sun};

use super::Pattern::{Bricks, Chequer, Glow, Panels, Paving, Plain, Planks};
use super::parts::{Site, spectrum};
use super::{CORRIDOR, Finish, HOUSE, Level, MIRRORS, TUNNEL, VAULT};

pub const CORRIDOR_AT: Vec3 = vec3(-26.0, 0.0, 6.0);
pub const MIRRORS_AT: Vec3 = vec3(17.0, 0.0, -27.0);
pub const VAULT_AT: Vec3 = vec3(-24.0, 0.0, -22.0);
const VAULT_SIZE: Vec3 = vec3(10.0, 4.2, 7.0);
const TUNNEL_AT: Vec3 = vec3(24.0, 0.0, 6.0);
const HOUSE_AT: Vec3 = vec3(-4.0, 0.0, -34.0);

const GOLD: Finish = Plain.tinted(0xf0b94e);
const PALE_STONE: Finish = Plain.tinted(0xf1e6d0);

/// The walls have their light baked in; this is for what moves.
fn indoors(level: &mut Level, space: Space, origin: Vec3, tone: u32) -> Result<Site<'_>> {
    let from_above = Sun::new(vec3(0.3, -0.9, -0.25)).color(Color::hex(tone), 0.55);
    level.world.set_lighting(space, Lighting::default().ambient(Color::hex(tone), 0.55).sun(from_above))?;
    Ok(level.site(space, origin))
}

pub fn corridor(level: &mut Level) -> Result<Portal> {
    let (size, bays) = (vec3(4.0, 3.8, 12.0), 3i32);
    let site = &mut indoors(level, CORRIDOR, CORRIDOR_AT, 0xe4ecff)?;
    site.room(size, [Chequer.tinted(0xd8dee8), Panels.tinted(0xc4ccda), Panels.tinted(0x59627a)]);
    // The lights go on past both ends, so that the walls match where those meet.
    for bay in -2 * bays..=2 * bays {
        let z = bay as f32 * size.z / bays as f32;
        let color = [0x35e0d0, 0xff6aa8, 0xffc04d][bay.rem_euclid(bays) as usize];
        site.light(vec3(0.0, 2.7, z), color, 1.9);
        if z.abs() < size.z / 2.0 {
            site.ornament(MeshData::cube(), vec3(0.0, size.y - 0.08, z), vec3(2.4, 0.08, 0.5), Glow.tinted(color));
            let rib = &mut site.at(Vec3::Z * (z + 1.7), 0.0);
            rib.block(Vec3::Y * (size.y - 0.3), vec3(size.x, 0.3, 0.3), Plain.tinted(0x39415a));
            for side in [-1.0, 1.0] {
                rib.block(Vec3::X * side * 1.87, vec3(0.26, size.y - 0.3, 0.3), Plain.tinted(0x39415a));
                rib.ornament(MeshData::cube(), vec3(side * 1.76, 0.5, 0.0), vec3(0.08, 2.5, 0.34), Glow.tinted(color));
            }
        }
    }
    let door = site.at(vec3(size.x / 2.0, 0.0, -0.3), -FRAC_PI_2).doorway(PALE_STONE);
    let [near, far] = [0.0, PI].map(|yaw| {
        let section = Outline::Rect(vec2(size.x, size.y));
        site.at(Vec3::ZERO, yaw).portal(vec3(0.0, size.y / 2.0, -size.z / 2.0), section)
    });
    level.world.link(near, far)?;
    Ok(door)
}

pub fn mirrors(level: &mut Level) -> Result<Portal> {
    let (size, glass) = (vec3(8.0, 4.6, 10.0), 3.5);
    let site = &mut indoors(level, MIRRORS, MIRRORS_AT, 0xffe9c8)?;
    site.room(size, [Chequer.tinted(0xf4e8d4), Panels.tinted(0x8c2438), Panels.tinted(0x27406e)]);
    let mut mirrors = Vec::new();
    site.each_wall(vec2(size.x, size.z), |wall, side, length| {
        wall.column(vec3(length / 2.0 - 0.35, 0.0, 0.35), 0.5, size.y, PALE_STONE, GOLD);
        // The third wall has the door.
        if side != 2 {
            let width = length - 1.8;
            mirrors.push(wall.portal(Vec3::Y * (0.3 + glass / 2.0), Outline::Rect(vec2(width, glass))));
            for sign in [-1.0, 1.0] {
                wall.block(vec3(sign * (width / 2.0 + 0.07), 0.3, 0.04), vec3(0.14, glass, 0.08), GOLD);
                wall.block(
                    vec3(0.0, 0.23 + glass / 2.0 + sign * (glass / 2.0 + 0.07), 0.05),
                    vec3(width + 0.4, 0.14, 0.1),
                    GOLD,
                );
            }
        }
    });
    for (x, z) in [(-2.0, -2.6), (2.0, -2.6), (-2.0, 2.6), (2.0, 2.6)] {
        site.ornament(MeshData::cube(), vec3(x, 3.4, z), vec3(0.03, 1.2, 0.03), GOLD);
        site.lantern(vec3(x, 3.25, z), 0.42, 0xffe2a8, 1.9);
    }
    site.column(Vec3::ZERO, 0.6, 1.0, Plain.tinted(0x27406e), GOLD);
    for bead in 0..10 {
        let along = bead as f32 / 9.0;
        let (sine, cosine) = (along * 1.5 * TAU).sin_cos();
        let foot = vec3(sine * 0.3, 1.05 + along * 1.3, cosine * 0.3);
        site.ornament(MeshData::sphere(8), foot, Vec3::splat(0.26 - along * 0.1), Glow.tinted(spectrum(along)));
    }
    let door = site.at(Vec3::Z * size.z / 2.0, PI).doorway(GOLD);
    for mirror in mirrors {
        level.world.add_portal(mirror.link(Link::Mirror))?;
    }
    Ok(door)
}

/// Straight, and the same size all along: the shrinking is in the portal at its end.
pub fn tunnel(level: &mut Level) -> Result<[Portal; 2]> {
    let size = vec3(3.0, 3.5, 6.0);
    let site = &mut indoors(level, TUNNEL, TUNNEL_AT, 0xf0e8ff)?;
    site.room(size, [Paving.tinted(0xb8b4c4), Plain.tinted(0x4a4a6a), Plain.tinted(0x4a4a6a)]);
    for ring in 0..5 {
        let (z, color) = (2.0 - ring as f32, spectrum(ring as f32 / 4.0));
        site.at(Vec3::Z * z, 0.0).arch(0.09, 0.09, Glow.tinted(color));
        site.light(vec3(0.0, 1.5, z), color, 1.2);
    }
    Ok([PI, 0.0].map(|yaw| site.at(Vec3::ZERO, yaw).at(Vec3::NEG_Z * size.z / 2.0, 0.0).doorway(PALE_STONE)))
}

/// A library, with fifty times the room of the cottage that holds it.
pub fn house(level: &mut Level) -> Result<[Portal; 2]> {
    let (size, timber) = (vec3(16.0, 8.0, 24.0), Planks.tinted(0x6b4630));
    let site = &mut indoors(level, HOUSE, HOUSE_AT, 0xffe6c4)?;
    site.room(size, [Planks.tinted(0xc89560), Bricks.tinted(0xe8dcc6), Planks.tinted(0x7a5638)]);
    site.ornament(MeshData::cube(), Vec3::ZERO, vec3(2.6, 0.012, 21.0), Plain.tinted(0xa8283a));
    let mut random = fastrand::Rng::with_seed(7);
    for z in [-8.0, -2.7, 2.7, 8.0] {
        site.block(vec3(0.0, size.y - 0.5, z), vec3(size.x, 0.5, 0.5), timber);
        site.ornament(MeshData::cube(), vec3(0.0, 4.7, z), vec3(0.04, 2.8, 0.04), GOLD);
        site.lantern(vec3(0.0, 4.4, z), 0.7, 0xffdfa0, 3.0);
        for side in [-1.0, 1.0] {
            site.column(vec3(side * 3.4, 0.0, z), 0.7, size.y - 0.5, PALE_STONE, GOLD);
            let wall = &mut site.at(vec3(side * size.x / 2.0, 0.0, z), -side * FRAC_PI_2);
            bookcase(wall, timber, &mut random);
            for pane in 0..6 {
                let foot = vec3((pane % 2) as f32 * 0.9 - 0.45, 4.0 + (pane / 2) as f32 * 1.0, 0.0);
                wall.ornament(MeshData::cube(), foot, vec3(0.8, 0.9, 0.06), Glow.tinted(0xbfe0ff));
            }
            wall.light(vec3(0.0, 4.6, 1.6), 0x9cc4ff, 1.9);
        }
    }
    Ok([PI, 0.0].map(|yaw| site.at(Vec3::ZERO, yaw).at(Vec3::NEG_Z * size.z / 2.0, 0.0).doorway(timber)))
}

/// It has no light of its own. A mirror stands where the sun falls through [`vault_portal`].
pub fn vault(level: &mut Level) -> Result<Portal> {
    level.world.set_lighting(VAULT, Lighting::default().ambient(Color::hex(0x8098d0), 0.09).sun(None))?;
    let site = &mut level.site(VAULT, VAULT_AT);
    site.room(VAULT_SIZE, [Paving.tinted(0xe8dcc6), Bricks.tinted(0xd8ccb8), Bricks.tinted(0xe8dcc6)]);
    for (x, z) in [(-3.6, 2.0), (3.6, -2.2), (3.6, 2.0)] {
        site.column(vec3(x, 0.0, z), 0.55, VAULT_SIZE.y, PALE_STONE, PALE_STONE);
    }
    let stand = &mut site.within(Pose::at(vec3(1.0, 0.0, -0.4)).turned(-2.53, -0.32, 0.0));
    stand.block(Vec3::NEG_Z * 0.04, vec3(0.9, 1.2, 0.08), GOLD);
    let mirror = stand.portal(Vec3::Y * 0.62, Outline::Ellipse(vec2(0.8, 1.05))).link(Link::Mirror);
    let door = site.at(Vec3::Z * VAULT_SIZE.z / 2.0, PI).doorway(PALE_STONE);
    level.world.add_portal(mirror)?;
    Ok(door)
}

pub fn vault_portal() -> Pose {
    Pose::at(VAULT_AT + vec3(-0.6, 1.45, -VAULT_SIZE.z / 2.0))
}

fn bookcase(wall: &mut Site<'_>, timber: Finish, random: &mut fastrand::Rng) {
    wall.block(Vec3::Z * 0.15, vec3(3.0, 3.2, 0.3), timber);
    for shelf in 0..4 {
        let height = 0.2 + shelf as f32 * 0.72;
        wall.block(vec3(0.0, height, 0.42), vec3(3.0, 0.07, 0.24), timber);
        for set in 0..6 {
            let color = [0x9c2f2f, 0x2f5c8c, 0x2f7a55, 0xc9983a, 0xe0d4b8][random.usize(..5)];
            let size = vec3(0.3 + random.f32() * 0.15, 0.36 + random.f32() * 0.2, 0.18);
            wall.ornament(
                MeshData::cube(),
                vec3(set as f32 * 0.47 - 1.175, height + 0.07, 0.39),
                size,
                Plain.tinted(color),
            );
        }
    }
}
