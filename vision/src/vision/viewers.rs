//! The viewers, each with the footprint that it last cast.

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::planes::Job;
use super::teams::Teams;
use crate::cast::{Eye, Footprint, Terrain};
use crate::error::{Error, Result, within_limit};
use crate::grid::{Area, Grid, LayerId};
use crate::limits::{MAX_CELLS_IN_RANGE, MAX_VIEWERS};
use crate::map::Map;
use crate::viewer::{Viewer, ViewerId};

#[derive(Clone)]
struct ViewerEntry {
    id: ViewerId,
    viewer: Viewer,
    eye: Option<Eye>,
    /// For each plane.
    footprints: [Footprint; 2],
    stale: bool,
}

impl ViewerEntry {
    /// The usual change, done cheaply: a viewer that has only moved on the map. Returns false for any other.
    fn step_to(&mut self, viewer: &Viewer, grid: &Grid, layers: &mut [Teams]) -> bool {
        let (Some(eye), Some(cell)) = (&mut self.eye, grid.cell_at(viewer.position)) else { return false };
        if self.viewer.at(viewer.position) != *viewer {
            return false;
        }
        self.viewer.position = viewer.position;
        if eye.stands_in != cell {
            layers[eye.layer.index()].disturb(viewer.team, Some(eye.area));
            eye.move_to(cell, grid);
            self.stale = true;
        }
        true
    }

    /// Keeps the eye on the viewer's side of any link that cuts through its cell.
    fn find_vantage(&mut self, terrain: &Terrain, layers: &mut [Teams]) {
        let Some(eye) = self.eye.as_mut().filter(|eye| terrain.faces.cuts_cells || eye.cell != eye.stands_in) else {
            return;
        };
        let grid = &terrain.map(eye.layer).grid;
        let cell = eye.vantage(self.viewer.position, grid, terrain.faces);
        if cell != eye.cell {
            layers[eye.layer.index()].disturb(self.viewer.team, Some(eye.area));
            eye.look_from(cell, grid);
            self.stale = true;
        }
    }

    /// Has its team merge again every tile that the viewer can reach.
    fn disturb(&self, layers: &mut [Teams]) {
        layers[self.viewer.layer.index()].disturb(self.viewer.team, self.eye.map(|eye| eye.area));
        self.beyond_links().for_each(|(layer, area)| layers[layer.index()].disturb(self.viewer.team, Some(area)));
    }

    /// Where its sight went through links when it was last cast.
    fn beyond_links(&self) -> impl Iterator<Item = (LayerId, Area)> {
        self.footprints.iter().flat_map(|footprint| footprint.trail.visits()).map(|visit| (visit.layer, visit.area))
    }
}

#[derive(Clone, Default)]
pub(super) struct Viewers {
    slots: Vec<ViewerEntry>,
    slot_of: FxHashMap<ViewerId, usize>,
    cells_in_range: u64,
}

impl Viewers {
    pub fn get(&self, id: ViewerId) -> Option<&Viewer> {
        self.slot_of.get(&id).map(|&index| &self.slots[index].viewer)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ViewerId, &Viewer)> {
        self.slots.iter().map(|slot| (slot.id, &slot.viewer))
    }

    pub fn set(&mut self, id: ViewerId, viewer: Viewer, maps: &[Map], layers: &mut [Teams]) -> Result<()> {
        viewer.check()?;
        let Some(Map { grid, .. }) = maps.get(viewer.layer.index()) else {
            return Err(Error::UnknownLayer(viewer.layer));
        };
        let index = self.slot_of.get(&id).copied();
        if index.is_some_and(|index| self.slots[index].step_to(&viewer, grid, layers)) {
            return Ok(());
        }
        let old = index.map(|index| &self.slots[index].viewer);
        let range_of = |viewer: &Viewer| (viewer.radius, viewer.measures_in_cells, viewer.layer);
        let resized = old.is_none_or(|old| range_of(old) != range_of(&viewer));
        if resized {
            let count = self.slots.len() + usize::from(old.is_none());
            within_limit("the number of viewers", count as u64, MAX_VIEWERS as u64)?;
            let freed = old.map_or(0, |old| Eye::cells_in_range(old, &maps[old.layer.index()].grid));
            let total = self.cells_in_range - freed + Eye::cells_in_range(&viewer, grid);
            within_limit("the sum of the cells in each viewer's range", total, MAX_CELLS_IN_RANGE)?;
            self.cells_in_range = total;
        }
        let eye = Eye::new(&viewer, grid);
        let Some(slot) = index.map(|index| &mut self.slots[index]) else {
            self.slot_of.insert(id, self.slots.len());
            self.slots.push(ViewerEntry { id, viewer, eye, footprints: Default::default(), stale: true });
            return Ok(());
        };
        if slot.eye != eye || slot.viewer.team != viewer.team {
            slot.disturb(layers);
            slot.stale = true;
            if resized || eye.is_none() {
                slot.footprints = Default::default();
            }
        }
        (slot.viewer, slot.eye) = (viewer, eye);
        Ok(())
    }

    pub fn remove(&mut self, id: ViewerId, maps: &[Map], layers: &mut [Teams]) -> Option<Viewer> {
        let index = self.slot_of.remove(&id)?;
        let slot = self.slots.swap_remove(index);
        if let Some(moved) = self.slots.get(index) {
            self.slot_of.insert(moved.id, index);
        }
        self.cells_in_range -= Eye::cells_in_range(&slot.viewer, &maps[slot.viewer.layer.index()].grid);
        slot.disturb(layers);
        Some(slot.viewer)
    }

    /// Disturbs the tiles about each viewer that must be cast again, and returns how many those are.
    pub fn find_stale(&mut self, terrain: &Terrain, changes: &Changes, layers: &mut [Teams]) -> usize {
        let (mut count, any_changes) = (0, !changes.is_empty());
        for slot in &mut self.slots {
            slot.find_vantage(terrain, layers);
            if any_changes && !slot.stale {
                slot.stale = slot.eye.as_ref().is_some_and(|eye| changes.are_about(eye, terrain.map(eye.layer)))
                    || slot.beyond_links().any(|(layer, area)| changes.are_in(layer, area));
            }
            if slot.stale {
                slot.disturb(layers);
                count += usize::from(slot.eye.is_some());
            }
        }
        count
    }

    /// For each plane, the footprints that touch a disturbed tile. It counts the stale ones as cast.
    pub fn take_jobs(&mut self, layers: &[Teams]) -> [Vec<Job<'_>>; 2] {
        let mut jobs = [Vec::new(), Vec::new()];
        for slot in &mut self.slots {
            let (stale, team) = (std::mem::take(&mut slot.stale), slot.viewer.team);
            let is_disturbed = |(layer, area): (LayerId, Area)| layers[layer.index()].is_disturbed(team, area);
            let Some(home) = slot.eye.as_ref().map(|eye| (eye.layer, eye.area)) else { continue };
            if (stale || is_disturbed(home) || slot.beyond_links().any(is_disturbed))
                && let Some(eye) = &slot.eye
            {
                for (jobs, footprint) in jobs.iter_mut().zip(&mut slot.footprints) {
                    jobs.push(Job { team, eye, stale, footprint });
                }
            }
        }
        jobs
    }
}
