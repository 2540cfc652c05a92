//! Finding room for a portal near where it was aimed.

use embrasure::glam::{Mat3, Quat, Vec2, Vec3};
use embrasure::{PortalId, Pose, Space};

use super::Surroundings;
use super::opening::{FLUSH, Opening, ellipse};

/// Places are tried on a grid this fine, and this many steps each way.
const STEP: f32 = 0.05;
const STEPS: i32 = 32;
/// A portal on a wall drops by up to this many steps to meet the floor, so that it can be walked into.
const DROP_STEPS: i32 = 18;

impl Surroundings<'_> {
    /// The nearest pose to `aim` at which an ellipse of `size` lies wholly on flat wall, with nothing standing on it
    /// and no portal but `moved` in its way. On a floor or a ceiling its top points along `heading`.
    pub fn fit(
        &self,
        space: Space,
        aim: Vec3,
        normal: Vec3,
        heading: Vec3,
        size: Vec2,
        moved: Option<PortalId>,
    ) -> Option<Pose> {
        let on_wall = normal.y.abs() < 0.7;
        let right = if on_wall { Vec3::Y } else { heading }.cross(normal).try_normalize()?;
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, normal.cross(right), normal));

        let reach = STEP * STEPS as f32 + size.max_element();
        let solids: Vec<_> =
            self.solids.iter().filter(|solid| solid.space == space && solid.distance(aim) < reach).collect();
        let others = self.world.portals().filter(|(id, portal)| portal.space == space && Some(*id) != moved);
        let others: Vec<_> = others.map(|(_, portal)| Opening::new(portal)).collect();
        let is_solid = |point: Vec3| solids.iter().any(|solid| solid.distance(point) <= 0.0);
        let is_bare_wall = |point: Vec3| {
            is_solid(point - normal * FLUSH)
                && !is_solid(point + normal * FLUSH)
                && !others.iter().any(|other| other.holds(point, FLUSH))
        };
        if !is_solid(aim - normal * FLUSH) {
            return None;
        }
        let probes: Vec<_> = [1.0, 0.75, 0.5, 0.25].into_iter().flat_map(|ring| ellipse(size * ring)).collect();
        let place = |offset: Vec2| aim + rotation * offset.extend(0.0);
        let fits = |offset: Vec2| probes.iter().all(|probe| is_bare_wall(place(offset + *probe)));

        let grid = (-STEPS..=STEPS).flat_map(|x| (-STEPS..=STEPS).map(move |y| Vec2::new(x as f32, y as f32) * STEP));
        let mut offsets: Vec<_> = grid.collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let nearest = offsets.into_iter().find(|&offset| fits(offset))?;
        let lowered = |steps: i32| nearest - Vec2::Y * STEP * steps as f32;
        let drop = (0..DROP_STEPS).find(|steps| on_wall && !fits(lowered(steps + 1))).unwrap_or(0);
        Some(Pose::at(place(lowered(drop))).rotated(rotation))
    }
}
