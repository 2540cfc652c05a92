//! What one team knows of the map.

use crate::bits::{BitGrid, cells_of};
use crate::grid::{Cell, Grid};

/// What a team knows of a cell. The numbers are those that the renderer's fog takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum CellState {
    /// Never seen.
    #[default]
    Unexplored = 0,
    /// Seen before, but not now.
    Explored = 1,
    /// Seen now.
    Visible = 2,
}

/// The state of every cell for one team, on a server or on a client. Off the map all is unexplored.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    pub(crate) grid: Grid,
    pub(crate) visible: BitGrid,
    /// Includes the visible cells.
    pub(crate) explored: BitGrid,
}

impl Sight {
    pub(crate) fn blank(grid: Grid) -> Self {
        Self { grid, visible: BitGrid::over(&grid), explored: BitGrid::over(&grid) }
    }

    /// The cells and their place in the world.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// A cell's state.
    pub fn state(&self, cell: Cell) -> CellState {
        match (self.visible.get(cell), self.explored.get(cell)) {
            (true, _) => CellState::Visible,
            (false, true) => CellState::Explored,
            (false, false) => CellState::Unexplored,
        }
    }

    /// The state at a world position `[x, z]`.
    pub fn state_at(&self, position: impl Into<[f32; 2]>) -> CellState {
        self.grid.cell_at(position).map_or(CellState::Unexplored, |cell| self.state(cell))
    }

    /// Whether a world position `[x, z]` is visible.
    pub fn sees(&self, position: impl Into<[f32; 2]>) -> bool {
        self.grid.cell_at(position).is_some_and(|cell| self.visible.get(cell))
    }

    /// Whether any part of a round thing is visible: the cell under `position`, or one whose centre is within
    /// `radius` of it.
    pub fn sees_within(&self, position: impl Into<[f32; 2]>, radius: f32) -> bool {
        let [x, z] = position.into();
        let [first, last] = [-radius, radius].map(|side| self.grid.in_cells([x + side, z + side]).map(|v| v as u32));
        let near = |cell| {
            let [cell_x, cell_z] = self.grid.center_of(cell);
            (cell_x - x) * (cell_x - x) + (cell_z - z) * (cell_z - z) <= radius * radius
        };
        let columns = first[0]..=last[0].min(self.grid.width() - 1);
        self.sees([x, z])
            || (first[1]..=last[1].min(self.grid.height() - 1))
                .flat_map(|row| columns.clone().map(move |column| Cell::new(column, row)))
                .any(|cell| self.visible.get(cell) && near(cell))
    }

    /// The visible cells, in an order that depends only on the grid.
    pub fn visible_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let tiling = self.visible.tiling();
        self.visible.tiles().iter().enumerate().flat_map(move |(index, tile)| cells_of(tile, tiling.first_cell(index)))
    }

    /// How many cells are visible.
    pub fn visible_count(&self) -> usize {
        self.visible.count()
    }

    /// How many cells are explored or visible.
    pub fn explored_count(&self) -> usize {
        self.explored.count()
    }

    /// Every cell's [`CellState`] as a byte, row by row: what the renderer's `update_fog` takes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let width = self.grid.width() as usize;
        let mut bytes = vec![0; width * self.grid.height() as usize];
        for (row, bytes) in bytes.chunks_exact_mut(width).enumerate() {
            for (strip, bytes) in bytes.chunks_mut(64).enumerate() {
                let [visible, explored] =
                    [&self.visible, &self.explored].map(|bits| bits.strip(strip)[row].to_le_bytes());
                let states: [_; 8] = std::array::from_fn(|i| (spread(visible[i]) + spread(explored[i])).to_le_bytes());
                bytes.copy_from_slice(&states.as_flattened()[..bytes.len()]);
            }
        }
        bytes
    }
}

/// Moves each bit to the bottom of a byte of its own.
fn spread(bits: u8) -> u64 {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let in_place = (u64::from(bits) * EACH_BYTE) & 0x8040_2010_0804_0201;
    (in_place + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE
}
