//! Fog of war over all the places. What the player could see by turning round is explored, and what is in the field
//! of view is visible. Both go on through portals.

use anyhow::Result;
use embrasure::fog::{EXPLORED, Fog, FogSettings, VISIBLE, link_portals};
use embrasure::glam::{Vec2, Vec3Swizzles, vec2, vec3};
use embrasure::{Extent, Resources, World};
use embrasure_vision::{Grid, LayerId, Map, Team, Viewer, ViewerId, Vision};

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

pub struct Exploration {
    vision: Vision,
    pub fog: Fog,
}

impl Exploration {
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
        let (eye, heading) = (player.eye.pose.position.xz(), player.heading().xz());
        link_portals(world, &mut self.vision, |_, _| Some(LayerId::FIRST))?;
        self.vision.set_viewer(ViewerId(0), Viewer::new(ALL_ROUND, eye, SIGHT).elevated(1))?;
        self.vision.set_viewer(ViewerId(1), Viewer::new(AHEAD, eye, SIGHT).with_cone(heading, FIELD_OF_VIEW))?;
        self.vision.update();
        let [all_round, ahead] = [ALL_ROUND, AHEAD].map(|team| self.vision.sight(team).to_bytes());
        let state = |(all_round, ahead): (u8, u8)| if ahead == VISIBLE { VISIBLE } else { all_round.min(EXPLORED) };
        Ok(resources.update_fog(self.fog, &all_round.into_iter().zip(ahead).map(state).collect::<Vec<_>>())?)
    }
}
