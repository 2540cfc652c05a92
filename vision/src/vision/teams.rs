//! Merging footprints into each team's sight of one layer, a tile at a time.

use crate::bits::{BitGrid, TILE, Tile, Tiling, cells_of, transposed};
use crate::grid::{Area, Cell, Grid};
use crate::sight::Sight;
use crate::viewer::Team;

/// What a team's viewers see in one plane.
#[derive(Clone)]
pub(super) struct TeamPlane {
    pub cells: BitGrid,
    /// Where sight through links has been painted in this update. Those tiles have only gained bits, so they are
    /// merged again without having been cleared.
    pub reached: Vec<Area>,
}

#[derive(Clone)]
struct TeamState {
    /// What the team's own viewers see.
    own: TeamPlane,
    /// The part of that which was cast east or west, as it was cast.
    own_transposed: TeamPlane,
    /// The tiles of `own` that must be merged again.
    disturbed: Vec<bool>,
    /// The other teams that share with this one, ascending.
    sources: Vec<Team>,
    sight: Sight,
    /// `sight` at the end of the last update, and the tiles that may have changed since.
    reported: Sight,
    unreported: Vec<bool>,
    /// The cells that the last update reported, by tile.
    changes: Vec<(usize, Tile)>,
}

#[derive(Clone)]
pub(super) struct Teams {
    tiling: Tiling,
    /// By team number; `None` for a team never used.
    states: Vec<Option<Box<TeamState>>>,
    blank: Sight,
}

impl Teams {
    pub fn new(grid: Grid) -> Self {
        Self { tiling: Tiling::of(&grid), states: Vec::new(), blank: Sight::blank(grid) }
    }

    /// The teams that have been used, ascending.
    pub fn in_use(&self) -> impl Iterator<Item = Team> + '_ {
        (0..=u8::MAX).zip(&self.states).filter(|(_, state)| state.is_some()).map(|(number, _)| Team(number))
    }

    pub fn sight(&self, team: Team) -> &Sight {
        self.get(team).map_or(&self.blank, |state| &state.sight)
    }

    pub fn sources(&self, team: Team) -> &[Team] {
        self.get(team).map_or(&[], |state| &state.sources)
    }

    pub fn changed_cells(&self, team: Team) -> impl Iterator<Item = Cell> + '_ {
        let changes = self.get(team).into_iter().flat_map(|state| &state.changes);
        changes.flat_map(|(index, tile)| cells_of(tile, self.tiling.first_cell(*index)))
    }

    pub fn disturb(&mut self, team: Team, area: Option<Area>) {
        let (tiling, state) = (self.tiling, self.get_or_add(team));
        if let Some(area) = area {
            tiling.under(area).for_each(|tile| state.disturbed[tile] = true);
        }
    }

    pub fn is_disturbed(&self, team: Team, area: Area) -> bool {
        self.get(team).is_some_and(|state| self.tiling.under(area).any(|tile| state.disturbed[tile]))
    }

    pub fn share(&mut self, from: Team, to: Team, shared: bool) {
        let sources = &mut self.get_or_add(to).sources;
        match (sources.binary_search(&from), shared) {
            (Err(place), true) if from != to => sources.insert(place, from),
            (Ok(place), false) => drop(sources.remove(place)),
            _ => return,
        }
        (0..self.tiling.count()).for_each(|tile| self.combine(to, tile));
    }

    pub fn set_all_explored(&mut self, team: Team, explored: bool) {
        let mut cells = BitGrid::over(&self.blank.grid);
        for strip in (0..self.tiling.across).filter(|_| explored) {
            let columns = cells.columns_of_strip(strip);
            cells.strip_mut(strip).fill(columns);
        }
        self.restore(team, self.sources(team).to_vec(), cells);
    }

    /// Replaces a team's sources, and what it has explored beyond what it sees now.
    pub fn restore(&mut self, team: Team, sources: Vec<Team>, mut explored: BitGrid) {
        let state = self.get_or_add(team);
        explored.merge(&state.sight.visible, |a, b| a | b);
        (state.sources, state.sight.explored) = (sources, explored);
        state.unreported.fill(true);
    }

    /// Clears the disturbed tiles, and returns each team's planes by its number. Each footprint that touches such a
    /// tile is then painted whole, which is faster than cutting it, and harmless: the other tiles have its bits already.
    pub fn begin_update(&mut self) -> impl Iterator<Item = Option<[&mut TeamPlane; 2]>> {
        self.states.iter_mut().map(|state| state.as_deref_mut().map(TeamState::clear_disturbed))
    }

    pub fn finish_update(&mut self) {
        self.states.iter_mut().flatten().for_each(|state| state.join_planes());

        let teams: Vec<Team> = self.in_use().collect();
        for &team in &teams {
            let mut tiles = self.get_or_add(team).disturbed.clone();
            for source in self.sources(team).iter().filter_map(|&source| self.get(source)) {
                tiles.iter_mut().zip(&source.disturbed).for_each(|(tile, disturbed)| *tile |= disturbed);
            }
            (0..tiles.len()).filter(|&tile| tiles[tile]).for_each(|tile| self.combine(team, tile));
        }
        for state in self.states.iter_mut().flatten() {
            state.disturbed.fill(false);
            state.report();
        }
    }

    /// Sets one tile of a team's sight from its own viewers and its sources'.
    fn combine(&mut self, team: Team, index: usize) {
        let mut visible = self.get_or_add(team).own.cells.tiles()[index];
        for source in self.sources(team).iter().filter_map(|&source| self.get(source)) {
            visible.iter_mut().zip(&source.own.cells.tiles()[index]).for_each(|(word, other)| *word |= other);
        }
        let state = self.get_or_add(team);
        if state.sight.visible.tiles()[index] != visible {
            state.sight.visible.tiles_mut()[index] = visible;
            state.sight.explored.tiles_mut()[index].iter_mut().zip(visible).for_each(|(word, seen)| *word |= seen);
            state.unreported[index] = true;
        }
    }

    fn get(&self, team: Team) -> Option<&TeamState> {
        self.states.get(usize::from(team.0))?.as_deref()
    }

    #[inline]
    fn get_or_add(&mut self, team: Team) -> &mut TeamState {
        let index = usize::from(team.0);
        if index >= self.states.len() {
            self.states.resize(index + 1, None);
        }
        self.states[index].get_or_insert_with(|| Box::new(TeamState::new(self.blank.grid)))
    }
}

impl TeamState {
    fn new(grid: Grid) -> Self {
        let tiles = Tiling::of(&grid).count();
        Self {
            own: TeamPlane { cells: BitGrid::over(&grid), reached: Vec::new() },
            own_transposed: TeamPlane { cells: BitGrid::new(grid.height(), grid.width()), reached: Vec::new() },
            disturbed: vec![false; tiles],
            sources: Vec::new(),
            sight: Sight::blank(grid),
            reported: Sight::blank(grid),
            unreported: vec![false; tiles],
            changes: Vec::new(),
        }
    }

    /// Returns both planes, to be painted.
    fn clear_disturbed(&mut self) -> [&mut TeamPlane; 2] {
        let tiling = self.own.cells.tiling();
        for index in (0..tiling.count()).filter(|&index| self.disturbed[index]) {
            self.own.cells.tiles_mut()[index] = [0; TILE];
            self.own_transposed.cells.tiles_mut()[tiling.mirrored(index)] = [0; TILE];
        }
        [&mut self.own, &mut self.own_transposed]
    }

    fn join_planes(&mut self) {
        let tiling = self.own.cells.tiling();
        for area in self.own.reached.drain(..).chain(self.own_transposed.reached.drain(..)) {
            tiling.under(area).for_each(|tile| self.disturbed[tile] = true);
        }
        for index in (0..tiling.count()).filter(|&index| self.disturbed[index]) {
            let others = transposed(self.own_transposed.cells.tiles()[tiling.mirrored(index)]);
            self.own.cells.tiles_mut()[index].iter_mut().zip(others).for_each(|(word, other)| *word |= other);
        }
    }

    fn report(&mut self) {
        self.changes.clear();
        for index in (0..self.unreported.len()).filter(|&index| std::mem::take(&mut self.unreported[index])) {
            let difference = |now: &BitGrid, before: &mut BitGrid| -> Tile {
                let now = &now.tiles()[index];
                let before = std::mem::replace(&mut before.tiles_mut()[index], *now);
                std::array::from_fn(|row| now[row] ^ before[row])
            };
            let visible = difference(&self.sight.visible, &mut self.reported.visible);
            let explored = difference(&self.sight.explored, &mut self.reported.explored);
            self.changes.push((index, std::array::from_fn(|row| visible[row] | explored[row])));
        }
    }
}
