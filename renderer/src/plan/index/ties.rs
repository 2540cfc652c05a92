//! Boxes whose faces lie in one plane, such as a rug flush with a floor or two crates of one height that overlap.
//!
//! Left alone, rounding decides which shows, pixel by pixel and driver by driver. So an object that comes to rest
//! level with another yields to it, by a depth bias just above the rasteriser's error.

use glam::Vec3A;

use crate::plan::volume::Volume;

/// The most steps by which an object yields. Past a stack this deep, faces are left to fight.
pub(crate) const MAX_YIELD: u8 = 3;

/// The unit normals of a box's faces. A flat box has one, and a box with no area has none.
fn normals(volume: &Volume) -> impl Iterator<Item = Vec3A> + Clone + use<> {
    let [x, y, z] = [0, 1, 2].map(|axis| volume.half_axes.row(axis));
    [y.cross(z), z.cross(x), x.cross(y)].into_iter().filter_map(Vec3A::try_normalize)
}

/// How far apart two faces can be and still have been meant to lie in one plane.
pub(crate) fn tolerance(volume: &Volume) -> f32 {
    4.0 * f32::EPSILON * (volume.center.length() + volume.reach(Vec3A::ONE))
}

/// Whether two boxes have faces that look the same way, lie in one plane and overlap.
pub(crate) fn are_level(a: &Volume, b: &Volume) -> bool {
    let (apart, tolerance) = (b.center - a.center, tolerance(a) + tolerance(b));
    let level = |normal: &Vec3A| {
        let parallel = normals(b).any(|other| other.cross(*normal).length_squared() < 1e-10);
        parallel && (apart.dot(*normal).abs() - (a.reach(*normal) - b.reach(*normal)).abs()).abs() <= tolerance
    };
    let overlap_across = |normal: Vec3A| {
        let edges = [a, b].into_iter().flat_map(|volume| [0, 1, 2].map(|axis| volume.half_axes.row(axis)));
        let sideways = edges
            .filter_map(|edge| Some(edge.try_normalize()?.cross(normal)))
            .filter(|side| side.length_squared() > 1e-6);
        sideways.map(Vec3A::normalize).all(|side| apart.dot(side).abs() < a.reach(side) + b.reach(side) - tolerance)
    };
    normals(a).filter(level).any(overlap_across)
}
