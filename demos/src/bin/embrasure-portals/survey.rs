//! Fog of war over all the places: what the player sees now, through portals too, and has seen before.

use anyhow::Result;
use embrasure::fog::{Fog, FogSettings};
use embrasure::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use embrasure::{Extent, Link, Resources, Traveller, World};
use embrasure_vision::{Grid, Map, Team, Viewer, ViewerId, Vision};

use crate::level::Level;

/// The corner of least X and Z, and the cells from there.
pub const ORIGIN: Vec2 = vec2(-32.0, -50.0);
pub const CELLS: Extent = Extent::new(128, 144);
pub const CELL: f32 = 0.5;

const SIGHT: f32 = 32.0;
/// Anything narrower is seen around too easily for its shadow in the fog to look right.
const NARROWEST_SCREEN: f32 = 5.0;
const PLAYER: Team = Team(0);

pub struct Survey {
    vision: Vision,
    pub fog: Fog,
}

impl Survey {
    pub fn new(level: &Level, resources: &mut Resources) -> Result<Self> {
        let grid = Grid::new(CELLS.width, CELLS.height)?.placed(ORIGIN, Vec2::splat(CELL))?;
        let screens = level.solids.iter().filter(|solid| solid.half_size.xz().max_element() * 2.0 > NARROWEST_SCREEN);
        let screens: Vec<_> = screens.collect();
        let mut map = Map::new(grid);
        for cell in grid.cells() {
            let [x, z] = grid.center_of(cell);
            // Sight enters a wall by a cell, so that the blur does not darken its face.
            map.set_wall(
                cell,
                screens.iter().any(|solid| solid.distance(vec3(x, 1.5, z)) < 0.0 && !is_open(level, x, z)),
            )?;
        }
        let settings = FogSettings::new(CELLS).placed(ORIGIN, Vec2::splat(CELL)).blur(1.0).upscale(1).fade(0.4);
        Ok(Self { vision: Vision::new(map), fog: resources.create_fog(settings)? })
    }

    /// Sight that enters a portal goes on from its exit, with the range that is left.
    pub fn look(&mut self, eye: &Traveller, world: &World, resources: &mut Resources) -> Result<()> {
        let from = eye.pose.position;
        let mut viewers = vec![Viewer::new(PLAYER, from.xz(), SIGHT)];
        for (_, portal) in world.portals().filter(|(_, portal)| portal.space == eye.space) {
            let (to_eye, Link::To(exit)) = (from - portal.pose.position, portal.link) else { continue };
            if to_eye.dot(portal.pose.rotation * Vec3::Z) >= 0.0 && to_eye.length() < SIGHT {
                let exit = world.portal(exit)?.pose;
                let threshold = exit.position + exit.rotation * Vec3::Z * CELL;
                viewers.push(Viewer::new(PLAYER, threshold.xz(), SIGHT - to_eye.length()));
            }
        }
        let before = self.vision.viewers().len();
        for stale in viewers.len()..before {
            self.vision.remove_viewer(ViewerId(stale as u64));
        }
        for (id, viewer) in (0..).zip(viewers) {
            self.vision.set_viewer(ViewerId(id), viewer)?;
        }
        self.vision.update();
        Ok(resources.update_fog(self.fog, &self.vision.sight(PLAYER).to_bytes())?)
    }
}

/// Whether a point is within a cell of some floor.
fn is_open(level: &Level, x: f32, z: f32) -> bool {
    level.solids.iter().any(|solid| solid.center.y < 0.0 && solid.distance(vec3(x, -0.5, z)) < CELL)
}
