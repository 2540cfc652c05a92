//! The courtyard's sky, which also lights it.

use std::f32::consts::{PI, TAU};

use embrasure::glam::{IVec2, Vec3, Vec3Swizzles, vec2, vec3};
use embrasure::{Color, Extent, PanoramaData, Resources, Result, Sky, World};

use super::textures::mottle;
use crate::level::COURTYARD;

const SIZE: Extent = Extent::new(768, 384);

/// The light from a direction, given the one that the sun is in.
fn radiance(direction: Vec3, sun: Vec3) -> Vec3 {
    let [zenith, horizon, ground] = [0x4f88d6, 0xdcecf8, 0xc8ac84].map(|rgb| Color::hex(rgb).to_linear().truncate());
    if direction.y < 0.0 {
        return horizon.lerp(ground, (-direction.y * 12.0).min(1.0));
    }
    let nearness = direction.dot(sun).max(0.0);
    let glow = vec3(1.0, 0.9, 0.72) * (0.35 * nearness.powi(16) + 1.2 * nearness.powi(400) + 6.0 * nearness.powi(4000));
    // The clouds lie on a ceiling, so that they crowd together towards the horizon.
    let overhead = (direction.xz() / (direction.y + 0.22) / 12.0 + 0.5).clamp(vec2(0.0, 0.0), vec2(1.0, 1.0));
    let thickness = ((mottle(overhead, IVec2::splat(14)) - 0.04) * 6.0).clamp(0.0, 1.0);
    let cloud = vec3(1.05, 1.02, 1.0) * (1.0 - 0.22 * thickness);
    let cover = thickness * thickness * (3.0 - 2.0 * thickness) * (direction.y * 8.0).min(0.9);
    horizon.lerp(zenith, 1.0 - (1.0 - direction.y).powi(4)).lerp(cloud, cover) + glow
}

pub fn add_sky(world: &mut World, resources: &mut Resources) -> Result<()> {
    let lighting = world.lighting(COURTYARD).clone();
    let sun = lighting.sun.map_or(Vec3::Y, |sun| -sun.direction.normalize());
    let pixels =
        (0..SIZE.height).flat_map(|y| (0..SIZE.width).map(move |x| (vec2(x as f32, y as f32) + 0.5) / SIZE.as_vec2()));
    let light = pixels.flat_map(|uv| {
        let ((z, x), (level, y)) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
        radiance(vec3(x * level, y, z * level), sun).to_array()
    });
    let panorama = resources.create_panorama(&PanoramaData::linear(SIZE, light.collect()))?;
    world.set_lighting(COURTYARD, lighting.sky(Sky::new(panorama).light(0.75)))
}
