//! The terrain that decides what can be seen.

mod bake;
mod text;

use crate::bits::{BitGrid, mirrored};
use crate::error::{Error, Result, require, within_limit};
use crate::grid::{Cell, Grid};

/// Walls, brush and height levels on a [`Grid`].
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub(crate) grid: Grid,
    pub(crate) walls: CellSet,
    pub(crate) brush: CellSet,
    /// Element `n` holds the cells above level `n`. The last one is never empty.
    pub(crate) above: Vec<CellSet>,
    pub(crate) seals_diagonals: bool,
}

impl Map {
    /// The highest height level.
    pub const MAX_LEVEL: u8 = 15;

    /// Open ground at level 0.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            walls: CellSet::empty(&grid),
            brush: CellSet::empty(&grid),
            above: Vec::new(),
            seals_diagonals: false,
        }
    }

    /// A map from a grey image, a byte a pixel and row by row. Pixels under 128 are walls.
    pub fn from_image(width: u32, height: u32, luma: &[u8]) -> Result<Self> {
        let mut map = Self::new(Grid::new(width, height)?);
        require(luma.len() == width as usize * height as usize, "the image's length", "its width times its height")?;
        for (cell, _) in map.grid.cells().zip(luma).filter(|(_, luma)| **luma < 128) {
            map.walls.set(cell, true);
        }
        Ok(map)
    }

    /// The same map elsewhere in the world; see [`Grid::placed`].
    pub fn placed(self, origin: impl Into<[f32; 2]>, cell_size: impl Into<[f32; 2]>) -> Result<Self> {
        Ok(Self { grid: self.grid.placed(origin, cell_size)?, ..self })
    }

    /// Whether two walls that touch only at a corner stop sight between them. By default they do not.
    #[must_use]
    pub fn sealing_diagonals(self, seals_diagonals: bool) -> Self {
        Self { seals_diagonals, ..self }
    }

    /// The map's cells and their place in the world.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether a cell blocks sight. Cells outside the map do.
    pub fn is_wall(&self, cell: Cell) -> bool {
        !self.grid.contains(cell) || self.walls.get(cell)
    }

    /// Whether a cell is brush.
    pub fn is_brush(&self, cell: Cell) -> bool {
        self.brush.get(cell)
    }

    /// A cell's height level; 0 outside the map.
    pub fn level(&self, cell: Cell) -> u8 {
        self.above.iter().take_while(|cells| cells.get(cell)).count() as u8
    }

    /// A wall is seen, and hides what lies behind it.
    pub fn set_wall(&mut self, cell: Cell, wall: bool) -> Result<()> {
        self.check(cell)?;
        self.walls.set(cell, wall);
        Ok(())
    }

    /// Brush is seen only by viewers that stand in the same patch of it, and hides nothing behind it.
    pub fn set_brush(&mut self, cell: Cell, brush: bool) -> Result<()> {
        self.check(cell)?;
        self.brush.set(cell, brush);
        Ok(())
    }

    /// Ground above a viewer's level is hidden from it, and hides what lies behind.
    pub fn set_level(&mut self, cell: Cell, level: u8) -> Result<()> {
        self.check(cell)?;
        within_limit("the height level", level.into(), Self::MAX_LEVEL.into())?;
        while self.above.len() < level.into() {
            self.above.push(CellSet::empty(&self.grid));
        }
        for (below, cells) in (0..).zip(&mut self.above) {
            cells.set(cell, level > below);
        }
        while self.above.pop_if(|cells| cells.is_empty()).is_some() {}
        Ok(())
    }

    /// The ground that eyes at a level do not see, if there is any.
    pub(crate) fn higher_than(&self, level: i32) -> Option<&CellSet> {
        self.above.get(level.max(0) as usize)
    }

    fn check(&self, cell: Cell) -> Result<()> {
        if self.grid.contains(cell) { Ok(()) } else { Err(Error::OffMap(cell)) }
    }
}

/// A set of cells, kept both ways round so that sight reads whole words in every direction.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellSet {
    /// By rows, then transposed.
    pub planes: [BitGrid; 2],
    count: usize,
}

impl CellSet {
    pub fn new(cells: BitGrid) -> Self {
        let (count, transposed) = (cells.count(), cells.transposed());
        Self { planes: [cells, transposed], count }
    }

    fn empty(grid: &Grid) -> Self {
        Self { planes: [BitGrid::over(grid), BitGrid::new(grid.height(), grid.width())], count: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.planes[0].get(cell)
    }

    fn set(&mut self, cell: Cell, value: bool) {
        self.count = self.count + usize::from(value) - usize::from(self.get(cell));
        self.planes[0].set(cell, value);
        self.planes[1].set(mirrored(cell), value);
    }
}
