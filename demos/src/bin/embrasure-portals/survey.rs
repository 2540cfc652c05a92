//! Fog of war over all the places. What the player could see by turning round is explored, and what is in the field
//! of view is visible. Both go on through portals.

use std::f32::consts::PI;

use anyhow::Result;
use embrasure::fog::{EXPLORED, Fog, FogSettings, VISIBLE};
use embrasure::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use embrasure::{Extent, Link, Resources, World};
use embrasure_vision::{Grid, Map, Team, Viewer, ViewerId, Vision};

use crate::level::Level;
use crate::physics::{Player, Solid};

/// The corner of least X and Z, and the cells from there.
pub const ORIGIN: Vec2 = vec2(-32.0, -50.0);
pub const CELLS: Extent = Extent::new(128, 144);
pub const CELL: f32 = 0.5;

const SIGHT: f32 = 36.0;
const FIELD_OF_VIEW: f32 = 1.7;
/// Only what is longer than this keeps ground unexplored. The rest stands too low, and its top would be in the dark.
const SHORTEST_WALL: f32 = 5.0;
const ALL_ROUND: Team = Team(0);
const AHEAD: Team = Team(1);

pub struct Survey {
    vision: Vision,
    pub fog: Fog,
}

impl Survey {
    pub fn new(level: &Level, resources: &mut Resources) -> Result<Self> {
        let grid = Grid::new(CELLS.width, CELLS.height)?.placed(ORIGIN, Vec2::splat(CELL))?;
        let mut map = Map::new(grid);
        for cell in grid.cells() {
            let [x, z] = grid.center_of(cell);
            let near = |height, gap| {
                let point = vec3(x, height, z);
                level.solids.iter().filter(move |solid| solid.is_near(point, gap) && solid.distance(point) < gap)
            };
            let is_wall = |solid: &Solid| solid.half_size.xz().max_element() * 2.0 > SHORTEST_WALL;
            // Sight enters a wall by a cell, so that the blur does not darken its face.
            let by_a_floor = near(-0.5, CELL).any(|solid| solid.center.y < 0.0);
            map.set_wall(cell, !by_a_floor && near(1.5, 0.0).any(is_wall))?;
            map.set_level(cell, near(1.5, CELL / 5.0).any(|solid| !is_wall(solid)).into())?;
        }
        let settings = FogSettings::new(CELLS).placed(ORIGIN, Vec2::splat(CELL)).blur(1.0).upscale(1).fade(0.25);
        Ok(Self { vision: Vision::new(map), fog: resources.create_fog(settings)? })
    }

    pub fn look(&mut self, player: &Player, world: &World, resources: &mut Resources) -> Result<()> {
        let (viewers, before) = (viewers(player, world)?, self.vision.viewers().len());
        for stale in viewers.len()..before {
            self.vision.remove_viewer(ViewerId(stale as u64));
        }
        for (id, viewer) in (0..).zip(viewers) {
            self.vision.set_viewer(ViewerId(id), viewer)?;
        }
        self.vision.update();
        let [all_round, ahead] = [ALL_ROUND, AHEAD].map(|team| self.vision.sight(team).to_bytes());
        let state = |(all_round, ahead): (u8, u8)| if ahead == VISIBLE { VISIBLE } else { all_round.min(EXPLORED) };
        Ok(resources.update_fog(self.fog, &all_round.into_iter().zip(ahead).map(state).collect::<Vec<_>>())?)
    }
}

/// Sight that enters a portal goes on from its exit, with the range that is left.
fn viewers(player: &Player, world: &World) -> Result<Vec<Viewer>> {
    let (eye, heading) = (player.eye.pose.position, player.heading().xz());
    let mut viewers = vec![
        Viewer::new(ALL_ROUND, eye.xz(), SIGHT).elevated(1),
        Viewer::new(AHEAD, eye.xz(), SIGHT).with_cone(heading, FIELD_OF_VIEW),
    ];
    for (_, entry) in world.portals().filter(|(_, portal)| portal.space == player.eye.space) {
        let (way, Link::To(exit)) = (entry.pose.position - eye, entry.link) else { continue };
        if way.dot(entry.pose.rotation * Vec3::Z) > 0.0 || way.length() >= SIGHT {
            continue;
        }
        let (exit, range) = (world.portal(exit)?.pose, SIGHT - way.length());
        let threshold = (exit.position + exit.rotation * Vec3::Z * CELL).xz();
        viewers.push(Viewer::new(ALL_ROUND, threshold, range).elevated(1));
        let onward = exit.rotation * Quat::from_rotation_y(PI) * entry.pose.rotation.inverse() * way;
        let in_view = heading.angle_to(way.xz()).abs() < FIELD_OF_VIEW / 2.0;
        if let Some(onward) = onward.xz().try_normalize().filter(|_| in_view) {
            let width = 2.0 * entry.pose.scale.atan2(way.length());
            viewers.push(Viewer::new(AHEAD, threshold, range).with_cone(onward, width.min(FIELD_OF_VIEW)));
        }
    }
    Ok(viewers)
}
