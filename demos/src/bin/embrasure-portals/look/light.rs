//! Light that never changes, worked out once for each vertex.
//!
//! In most rooms that is all the light there is, which leaves a CPU rasteriser one texture to read for each pixel.

use embrasure::Space;
use embrasure::glam::Vec3;

use crate::level::{Level, is_baked};

const INDOOR_AMBIENT: Vec3 = Vec3::new(0.13, 0.13, 0.17);

/// What multiplies the colour of a surface, in linear light.
pub fn baked(level: &Level, space: Space, point: Vec3, normal: Vec3) -> Vec3 {
    if !is_baked(space) {
        // The light is the renderer's. Walls only darken towards the ground.
        return Vec3::splat(1.0 - 0.3 * (1.0 - normal.y.abs()) * (1.0 - point.y / 1.5).clamp(0.0, 1.0));
    }
    let lamps = level.lamps.iter().filter(|lamp| lamp.space == space).map(|lamp| {
        let to_lamp = lamp.position - point;
        // Some light reaches a face that is turned away, as it would from the walls.
        let facing = 0.6 + 0.4 * normal.dot(to_lamp.normalize_or_zero());
        lamp.color.to_linear().truncate() * facing / (1.0 + to_lamp.length_squared() / lamp.reach.powi(2))
    });
    INDOOR_AMBIENT * (1.0 + 0.3 * normal.y) + lamps.sum::<Vec3>()
}
