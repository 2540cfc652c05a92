//! The viewers, each with the footprint that it last cast.

use rustc_hash::FxHashMap;

use super::Vision;
use super::planes::Job;
use super::teams::Teams;
use crate::bits::Tiling;
use crate::cast::{Eye, Footprint};
use crate::error::{Result, within_limit};
use crate::grid::{Area, Cell, Grid};
use crate::viewer::{Viewer, ViewerId};

#[derive(Clone)]
struct Slot {
    id: ViewerId,
    viewer: Viewer,
    eye: Option<Eye>,
    footprint: Footprint,
    stale: bool,
}

impl Slot {
    /// The usual change, done cheaply: a viewer that has only moved on the map. Returns false for any other.
    fn step_to(&mut self, viewer: &Viewer, grid: &Grid, teams: &mut Teams) -> bool {
        let (Some(eye), Some(cell)) = (&mut self.eye, grid.cell_at(viewer.position)) else { return false };
        if self.viewer.at(viewer.position) != *viewer {
            return false;
        }
        self.viewer.position = viewer.position;
        if eye.cell() != cell {
            teams.disturb(viewer.team, Some(eye.area));
            eye.move_to(cell, grid);
            self.stale = true;
        }
        true
    }

    /// Has its team merge again every tile that the viewer can reach.
    fn disturb(&self, teams: &mut Teams) {
        teams.disturb(self.viewer.team, self.eye.map(|eye| eye.area));
    }
}

#[derive(Clone)]
pub(super) struct Viewers {
    grid: Grid,
    slots: Vec<Slot>,
    slot_of: FxHashMap<ViewerId, usize>,
    cells_in_range: u64,
    /// For each tile, the bounds of the terrain edits since the last update. Empty when there are none.
    edits: Vec<Option<Area>>,
}

impl Viewers {
    pub fn new(grid: Grid) -> Self {
        Self { grid, slots: Vec::new(), slot_of: FxHashMap::default(), cells_in_range: 0, edits: Vec::new() }
    }

    pub fn get(&self, id: ViewerId) -> Option<&Viewer> {
        self.slot_of.get(&id).map(|&index| &self.slots[index].viewer)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ViewerId, &Viewer)> {
        self.slots.iter().map(|slot| (slot.id, &slot.viewer))
    }

    pub fn set(&mut self, id: ViewerId, viewer: Viewer, teams: &mut Teams) -> Result<()> {
        viewer.check()?;
        let index = self.slot_of.get(&id).copied();
        if index.is_some_and(|index| self.slots[index].step_to(&viewer, &self.grid, teams)) {
            return Ok(());
        }
        let old = index.map(|index| &self.slots[index].viewer);
        let resized = old.is_none_or(|old| old.radius != viewer.radius);
        if resized {
            let count = self.slots.len() + usize::from(old.is_none());
            within_limit("the number of viewers", count as u64, Vision::MAX_VIEWERS as u64)?;
            let freed = old.map_or(0, |old| Eye::cells_in_range(old, &self.grid));
            let total = self.cells_in_range - freed + Eye::cells_in_range(&viewer, &self.grid);
            within_limit("the sum of the cells in each viewer's range", total, Vision::MAX_CELLS_IN_RANGE)?;
            self.cells_in_range = total;
        }
        let eye = Eye::new(&viewer, &self.grid);
        let Some(slot) = index.map(|index| &mut self.slots[index]) else {
            self.slot_of.insert(id, self.slots.len());
            self.slots.push(Slot { id, viewer, eye, footprint: Footprint::default(), stale: true });
            return Ok(());
        };
        if slot.eye != eye || slot.viewer.team != viewer.team {
            slot.disturb(teams);
            slot.stale = true;
            if resized {
                slot.footprint = Footprint::default();
            }
        }
        (slot.viewer, slot.eye) = (viewer, eye);
        Ok(())
    }

    pub fn remove(&mut self, id: ViewerId, teams: &mut Teams) -> Option<Viewer> {
        let index = self.slot_of.remove(&id)?;
        let slot = self.slots.swap_remove(index);
        if let Some(moved) = self.slots.get(index) {
            self.slot_of.insert(moved.id, index);
        }
        self.cells_in_range -= Eye::cells_in_range(&slot.viewer, &self.grid);
        slot.disturb(teams);
        Some(slot.viewer)
    }

    pub fn note_edit(&mut self, cell: Cell) {
        let tiling = Tiling::of(&self.grid);
        self.edits.resize(tiling.count(), None);
        let bounds = &mut self.edits[tiling.index_of(cell)];
        *bounds = Some(bounds.map_or(Area::of(cell), |bounds| bounds.including(cell)));
    }

    /// Disturbs the tiles about each viewer that must be cast again, and returns how many those are.
    pub fn find_stale(&mut self, teams: &mut Teams) -> usize {
        let (tiling, mut count) = (Tiling::of(&self.grid), 0);
        for slot in &mut self.slots {
            if let Some(eye) = slot.eye.as_ref().filter(|_| !self.edits.is_empty()) {
                slot.stale |=
                    tiling.under(eye.area).any(|tile| self.edits[tile].is_some_and(|edit| edit.overlaps(eye.area)));
            }
            if slot.stale {
                slot.disturb(teams);
                count += usize::from(slot.eye.is_some());
            }
        }
        self.edits.clear();
        count
    }

    /// For each plane, the footprints that touch a disturbed tile. It counts the stale ones as cast.
    pub fn take_jobs(&mut self, teams: &Teams) -> [Vec<Job<'_>>; 2] {
        let mut jobs = [Vec::new(), Vec::new()];
        for Slot { viewer: Viewer { team, .. }, eye, footprint, stale, .. } in &mut self.slots {
            let (stale, Some(eye)) = (std::mem::take(stale), &*eye) else { continue };
            if stale || teams.is_disturbed(*team, eye.area) {
                for (jobs, seen) in jobs.iter_mut().zip(footprint) {
                    jobs.push(Job { team: *team, cast_from: stale.then_some(eye), seen });
                }
            }
        }
        jobs
    }
}
