//! The calls that are about one layer.

use super::Vision;
use super::teams::Teams;
use crate::error::{Error, Result, within_limit};
use crate::grid::{Cell, LayerId};
use crate::limits;
use crate::map::Map;
use crate::sight::{CellState, Sight};
use crate::viewer::{Team, UnitId};

/// One layer of a [`Vision`], to be read. Each call is as the `Vision`'s own of the same name.
#[derive(Clone, Copy, Debug)]
pub struct LayerView<'a> {
    vision: &'a Vision,
    id: LayerId,
}

/// One layer of a [`Vision`], to be changed. Each call is as the `Vision`'s own of the same name.
#[derive(Debug)]
pub struct LayerEditor<'a> {
    vision: &'a mut Vision,
    id: LayerId,
}

impl Vision {
    /// The most layers.
    pub const MAX_LAYERS: usize = limits::MAX_LAYERS;

    /// The most cells in all layers together, which is two of the largest maps.
    pub const MAX_CELLS: u64 = limits::MAX_CELLS;

    /// Adds a map for another floor or space, unexplored for every team. Only links join it to the others, wherever
    /// in the world its grid lies.
    pub fn add_layer(&mut self, map: Map) -> Result<LayerId> {
        within_limit("the number of layers", self.maps.len() as u64 + 1, Self::MAX_LAYERS as u64)?;
        let cells = self.maps.iter().chain([&map]).map(|map| map.grid.cell_count()).sum();
        within_limit("the number of cells in all layers", cells, Self::MAX_CELLS)?;
        let (first, mut teams) = (&self.teams[0], Teams::new(map.grid));
        for to in first.in_use() {
            first.sources(to).iter().for_each(|&from| teams.share(from, to, true));
        }
        self.maps.push(map);
        self.teams.push(teams);
        Ok(LayerId((self.maps.len() - 1) as u8))
    }

    /// A layer's map, and what each team sees of it.
    pub fn layer(&self, id: LayerId) -> Result<LayerView<'_>> {
        if id.index() < self.maps.len() { Ok(LayerView { vision: self, id }) } else { Err(Error::UnknownLayer(id)) }
    }

    /// A layer, to edit its terrain or to put units on it.
    pub fn layer_mut(&mut self, id: LayerId) -> Result<LayerEditor<'_>> {
        self.layer(id)?;
        Ok(LayerEditor { vision: self, id })
    }

    /// Every layer, from the first.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = LayerView<'_>> {
        (0..self.maps.len()).map(|index| LayerView { vision: self, id: LayerId(index as u8) })
    }

    pub(super) fn first_layer(&self) -> LayerView<'_> {
        LayerView { vision: self, id: LayerId::FIRST }
    }

    pub(super) fn first_layer_mut(&mut self) -> LayerEditor<'_> {
        LayerEditor { vision: self, id: LayerId::FIRST }
    }
}

impl<'a> LayerView<'a> {
    /// Which layer this is.
    pub fn id(self) -> LayerId {
        self.id
    }

    /// The terrain, with every edit so far.
    pub fn map(self) -> &'a Map {
        &self.vision.maps[self.id.index()]
    }

    /// What a team sees and has explored here, shared vision included.
    pub fn sight(self, team: Team) -> &'a Sight {
        self.vision.teams[self.id.index()].sight(team)
    }

    /// The cells whose state for `team` differs between the last two updates, each with its present state.
    pub fn changed_cells(self, team: Team) -> impl Iterator<Item = (Cell, CellState)> + 'a {
        let sight = self.sight(team);
        self.vision.teams[self.id.index()].changed_cells(team).map(|cell| (cell, sight.state(cell)))
    }
}

impl LayerEditor<'_> {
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

    /// Marks this layer explored for a team, or with `false` forgets all of it that the team does not see now.
    pub fn set_all_explored(&mut self, team: Team, explored: bool) {
        self.vision.teams[self.id.index()].set_all_explored(team, explored);
    }

    /// Starts tracking a unit at a world position `[x, z]` of this layer, or moves it here from any layer.
    pub fn set_unit(&mut self, id: UnitId, position: impl Into<[f32; 2]>) -> Result<()> {
        self.vision.units.set(id, self.id, position.into())
    }

    fn edit(&mut self, cell: Cell, edit: impl FnOnce(&mut Map) -> Result<()>) -> Result<()> {
        let map = &mut self.vision.maps[self.id.index()];
        let terrain = |map: &Map| (map.is_wall(cell), map.is_brush(cell), map.level(cell));
        let before = terrain(map);
        edit(map)?;
        if terrain(map) != before {
            self.vision.changes.note_edit(self.id, &map.grid, cell);
        }
        Ok(())
    }
}
