//! Every team's sight, kept up to date as viewers and terrain change.

mod planes;
mod save;
mod teams;
mod units;
mod viewers;

use self::teams::Teams;
use self::units::Units;
use self::viewers::Viewers;
use crate::error::Result;
use crate::grid::Cell;
use crate::map::Map;
use crate::sight::{CellState, Sight};
use crate::viewer::{Team, UnitId, Viewer, ViewerId};

/// A map, the viewers on it, and what each team sees.
///
/// Changes to viewers, terrain and units take effect at the next [`update`](Self::update).
#[derive(Clone)]
pub struct Vision {
    map: Map,
    viewers: Viewers,
    teams: Teams,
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
    pub const MAX_VIEWERS: usize = 1_000_000;

    /// The most that all viewers' ranges may add up to, counting the square of cells about each, up to the map's size.
    /// That is two million ranges of 32 cells, or 8,000 of 512.
    pub const MAX_CELLS_IN_RANGE: u64 = 1 << 33;

    /// A map with no viewers, unexplored for every team.
    pub fn new(map: Map) -> Self {
        Self { viewers: Viewers::new(map.grid), teams: Teams::new(map.grid), units: Units::default(), map }
    }

    /// The terrain, with every edit so far.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Adds or removes a wall; see [`Map::set_wall`].
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<()> {
        self.edit(cell, |map| map.set_wall(cell, wall))
    }

    /// Adds or removes brush; see [`Map::set_brush`].
    pub fn set_brush(&mut self, cell: Cell, brush: bool) -> Result<()> {
        self.edit(cell, |map| map.set_brush(cell, brush))
    }

    /// Raises or lowers the ground; see [`Map::set_level`].
    pub fn set_level(&mut self, cell: Cell, level: u8) -> Result<()> {
        self.edit(cell, |map| map.set_level(cell, level))
    }

    fn edit(&mut self, cell: Cell, edit: impl FnOnce(&mut Map) -> Result<()>) -> Result<()> {
        let terrain = |map: &Map| (map.is_wall(cell), map.is_brush(cell), map.level(cell));
        let before = terrain(&self.map);
        edit(&mut self.map)?;
        if terrain(&self.map) != before {
            self.viewers.note_edit(cell);
        }
        Ok(())
    }

    /// Adds a viewer, or replaces the one with this id. Call it for every viewer on every tick if that is
    /// convenient: one that stays in its cell and is otherwise the same is not cast again.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<()> {
        self.viewers.set(id, viewer, &mut self.teams)
    }

    /// Removes a viewer and returns it. What it explored stays explored.
    pub fn remove_viewer(&mut self, id: ViewerId) -> Option<Viewer> {
        self.viewers.remove(id, &mut self.teams)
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
        self.teams.share(from, to, shared);
    }

    /// Whether `to` is shown what the viewers of `from` see.
    pub fn shares(&self, from: Team, to: Team) -> bool {
        from == to || self.teams.sources(to).contains(&from)
    }

    /// Marks the whole map explored for a team, or with `false` forgets all but what it sees now. It applies at once.
    pub fn set_all_explored(&mut self, team: Team, explored: bool) {
        self.teams.set_all_explored(team, explored);
    }

    /// Starts tracking a unit at a world position `[x, z]`, or moves it. See [`entered`](Self::entered).
    pub fn set_unit(&mut self, id: UnitId, position: impl Into<[f32; 2]>) -> Result<()> {
        self.units.set(id, position.into())
    }

    /// Stops tracking a unit, and returns whether it was tracked. It leaves the sight of the teams that saw it.
    pub fn remove_unit(&mut self, id: UnitId) -> bool {
        self.units.remove(id)
    }

    /// Casts again the viewers that moved or whose surroundings changed, and brings every team up to date.
    ///
    /// Runs on rayon's current thread pool. The result does not depend on the number of threads.
    pub fn update(&mut self) -> UpdateStats {
        let viewers_cast = self.viewers.find_stale(&mut self.teams);
        let jobs = self.viewers.take_jobs(&self.teams);
        self.teams.update(&self.map, jobs);
        self.units.update(&self.teams);
        UpdateStats { viewers_cast }
    }

    /// What a team sees and has explored, shared vision included.
    pub fn sight(&self, team: Team) -> &Sight {
        self.teams.sight(team)
    }

    /// The cells whose state for `team` differs between the last two updates, each with its present state.
    pub fn changed_cells(&self, team: Team) -> impl Iterator<Item = (Cell, CellState)> + '_ {
        let sight = self.sight(team);
        self.teams.changed_cells(team).map(|cell| (cell, sight.state(cell)))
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
        f.debug_struct("Vision").field("map", &self.map).field("viewers", &self.viewers().len()).finish_non_exhaustive()
    }
}
