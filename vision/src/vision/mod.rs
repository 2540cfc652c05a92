//! Every team's sight, kept up to date as viewers and terrain change.

mod changes;
mod layers;
mod links;
mod planes;
mod save;
mod teams;
mod units;
mod viewers;

use self::changes::Changes;
pub use self::layers::{LayerEditor, LayerView};
use self::links::Links;
use self::teams::Teams;
use self::units::Units;
use self::viewers::Viewers;
use crate::cast::Terrain;
use crate::error::Result;
use crate::grid::{Cell, LayerId};
use crate::limits;
use crate::map::Map;
use crate::sight::{CellState, Sight};
use crate::viewer::{Team, UnitId, Viewer, ViewerId};

/// A map or several, the viewers on them, and what each team sees.
///
/// Changes to viewers, terrain, links and units take effect at the next [`update`](Self::update). Calls that name no
/// [`layer`](Self::layer) are about the first.
#[derive(Clone)]
pub struct Vision {
    /// Both by layer.
    maps: Vec<Map>,
    teams: Vec<Teams>,
    links: Links,
    changes: Changes,
    viewers: Viewers,
    units: Units,
}

/// The work that an update did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpdateStats {
    /// Viewers whose sight was cast again.
    pub viewers_cast: usize,
}

impl Vision {
    /// The most viewers.
    pub const MAX_VIEWERS: usize = limits::MAX_VIEWERS;

    /// The most that all viewers' ranges may add up to, counting the square of cells about each, up to the map's size.
    /// That is two million ranges of 32 cells, or 8,000 of 512.
    pub const MAX_CELLS_IN_RANGE: u64 = limits::MAX_CELLS_IN_RANGE;

    /// A map with no viewers, unexplored for every team.
    pub fn new(map: Map) -> Self {
        Self {
            teams: vec![Teams::new(map.grid)],
            maps: vec![map],
            links: Links::default(),
            changes: Changes::default(),
            viewers: Viewers::default(),
            units: Units::default(),
        }
    }

    /// The terrain, with every edit so far.
    pub fn map(&self) -> &Map {
        self.first_layer().map()
    }

    /// Adds or removes a wall; see [`Map::set_wall`].
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<()> {
        self.first_layer_mut().set_wall(cell, wall)
    }

    /// Adds or removes brush; see [`Map::set_brush`].
    pub fn set_brush(&mut self, cell: Cell, brush: bool) -> Result<()> {
        self.first_layer_mut().set_brush(cell, brush)
    }

    /// Raises or lowers the ground; see [`Map::set_level`].
    pub fn set_level(&mut self, cell: Cell, level: u8) -> Result<()> {
        self.first_layer_mut().set_level(cell, level)
    }

    /// Adds a viewer, or replaces the one with this id. Call it for every viewer on every tick if that is
    /// convenient: one that stays in its cell and is otherwise the same is not cast again.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<()> {
        self.viewers.set(id, viewer, &self.maps, &mut self.teams)
    }

    /// Removes a viewer and returns it. What it explored stays explored.
    pub fn remove_viewer(&mut self, id: ViewerId) -> Option<Viewer> {
        self.viewers.remove(id, &self.maps, &mut self.teams)
    }

    /// The viewer with this id.
    pub fn viewer(&self, id: ViewerId) -> Option<&Viewer> {
        self.viewers.get(id)
    }

    /// Every viewer, in no particular order.
    pub fn viewers(&self) -> impl ExactSizeIterator<Item = (ViewerId, &Viewer)> {
        self.viewers.iter()
    }

    /// Starts or stops showing `to` what the viewers of `from` see. It applies at once, without an update. It goes
    /// one way, is not passed on to a third team, and does not reveal what `from` explored earlier.
    pub fn share(&mut self, from: Team, to: Team, shared: bool) {
        self.teams.iter_mut().for_each(|teams| teams.share(from, to, shared));
    }

    /// Whether `to` is shown what the viewers of `from` see.
    pub fn shares(&self, from: Team, to: Team) -> bool {
        from == to || self.teams[0].sources(to).contains(&from)
    }

    /// Marks the whole map explored for a team, or with `false` forgets all but what it sees now. It applies at once.
    pub fn set_all_explored(&mut self, team: Team, explored: bool) {
        self.first_layer_mut().set_all_explored(team, explored);
    }

    /// Starts tracking a unit at a world position `[x, z]`, or moves it. See [`entered`](Self::entered).
    pub fn set_unit(&mut self, id: UnitId, position: impl Into<[f32; 2]>) -> Result<()> {
        self.units.set(id, LayerId::FIRST, position.into())
    }

    /// Stops tracking a unit, and returns whether it was tracked. It leaves the sight of the teams that saw it.
    pub fn remove_unit(&mut self, id: UnitId) -> bool {
        self.units.remove(id)
    }

    /// Casts again the viewers that moved or whose surroundings changed, and brings every team up to date.
    ///
    /// Runs on rayon's current thread pool. The result does not depend on the number of threads.
    pub fn update(&mut self) -> UpdateStats {
        let changes = &mut self.changes;
        self.links.settle(&self.maps, changes);
        let terrain = Terrain { maps: &self.maps, faces: &self.links.faces, link_depth: self.links.depth };
        let viewers_cast = self.viewers.find_stale(&terrain, &std::mem::take(changes), &mut self.teams);
        planes::update(&terrain, self.viewers.take_jobs(&self.teams), &mut self.teams);
        self.units.update(&self.teams);
        UpdateStats { viewers_cast }
    }

    /// What a team sees and has explored, shared vision included.
    pub fn sight(&self, team: Team) -> &Sight {
        self.first_layer().sight(team)
    }

    /// The cells whose state for `team` differs between the last two updates, each with its present state.
    pub fn changed_cells(&self, team: Team) -> impl Iterator<Item = (Cell, CellState)> + '_ {
        self.first_layer().changed_cells(team)
    }

    /// The tracked units that `team` saw at the last update, by ascending id.
    pub fn units_in_sight(&self, team: Team) -> &[UnitId] {
        &self.units.of(team).in_sight
    }

    /// The tracked units that came into the sight of `team` at the last update, by ascending id.
    pub fn entered(&self, team: Team) -> &[UnitId] {
        &self.units.of(team).entered
    }

    /// The tracked units that left the sight of `team` at the last update, by ascending id.
    pub fn left(&self, team: Team) -> &[UnitId] {
        &self.units.of(team).left
    }
}

impl std::fmt::Debug for Vision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Vision")
            .field("maps", &self.maps)
            .field("links", &self.links().len())
            .field("viewers", &self.viewers().len())
            .finish_non_exhaustive()
    }
}
