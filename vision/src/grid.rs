//! Where cells lie in the world.

use crate::error::{Result, require, within_limit};

/// A cell of the grid. Columns run along the world's X and rows along its Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// Counted from the least X.
    pub column: u32,
    /// Counted from the least Z.
    pub row: u32,
}

impl Cell {
    /// The cell at `column` and `row`.
    pub const fn new(column: u32, row: u32) -> Self {
        Self { column, row }
    }
}

/// One of a [`Vision`](crate::Vision)'s maps, such as a floor of a house. They are numbered as they are added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LayerId(pub u8);

impl LayerId {
    /// The map that a `Vision` was made with. Calls that name no layer mean this one.
    pub const FIRST: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// The number of cells in a map, and the rectangle of the world's XZ plane that they cover.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    width: u32,
    height: u32,
    origin: [f32; 2],
    cell_size: [f32; 2],
}

impl Grid {
    /// The most cells along either side.
    pub const MAX_SIDE: u32 = 8192;

    /// Cells of one unit, with the corner of the first at the world's origin.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        require(width > 0 && height > 0, "a map's width and height", "at least 1")?;
        within_limit("the map's width", width.into(), Self::MAX_SIDE.into())?;
        within_limit("the map's height", height.into(), Self::MAX_SIDE.into())?;
        Ok(Self { width, height, origin: [0.0; 2], cell_size: [1.0; 2] })
    }

    /// The same cells, each `cell_size` large, with their corner of least X and Z at `origin`.
    pub fn placed(self, origin: impl Into<[f32; 2]>, cell_size: impl Into<[f32; 2]>) -> Result<Self> {
        let (origin, cell_size) = (origin.into(), cell_size.into());
        require(origin.iter().all(|v| v.is_finite()), "a map's origin", "finite")?;
        require(cell_size.iter().all(|v| v.is_finite() && *v > 0.0), "a cell's size", "finite and above 0")?;
        Ok(Self { origin, cell_size, ..self })
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The corner of least X and Z.
    pub fn origin(&self) -> [f32; 2] {
        self.origin
    }

    /// A cell's size along X and Z.
    pub fn cell_size(&self) -> [f32; 2] {
        self.cell_size
    }

    /// The whole grid's size along X and Z.
    pub fn size(&self) -> [f32; 2] {
        [self.width as f32 * self.cell_size[0], self.height as f32 * self.cell_size[1]]
    }

    /// Whether the grid has this cell.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.column < self.width && cell.row < self.height
    }

    /// The cell under a world position `[x, z]`, or `None` off the map.
    pub fn cell_at(&self, position: impl Into<[f32; 2]>) -> Option<Cell> {
        let [x, y] = self.in_cells(position.into());
        let cell = Cell::new(x as u32, y as u32);
        (x >= 0.0 && y >= 0.0 && self.contains(cell)).then_some(cell)
    }

    /// The world position `[x, z]` of a cell's centre.
    pub fn center_of(&self, cell: Cell) -> [f32; 2] {
        [
            self.origin[0] + (cell.column as f32 + 0.5) * self.cell_size[0],
            self.origin[1] + (cell.row as f32 + 0.5) * self.cell_size[1],
        ]
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Cell::new(column, row)))
    }

    pub(crate) fn cell_count(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub(crate) fn in_cells(&self, position: [f32; 2]) -> [f64; 2] {
        let along =
            |axis: usize| (f64::from(position[axis]) - f64::from(self.origin[axis])) / f64::from(self.cell_size[axis]);
        [along(0), along(1)]
    }
}

/// A rectangle of cells that includes both its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: Cell,
    pub max: Cell,
}

impl Area {
    pub fn of(cell: Cell) -> Self {
        Self { min: cell, max: cell }
    }

    #[must_use]
    pub fn including(self, cell: Cell) -> Self {
        Self {
            min: Cell::new(self.min.column.min(cell.column), self.min.row.min(cell.row)),
            max: Cell::new(self.max.column.max(cell.column), self.max.row.max(cell.row)),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.column <= other.max.column)
            & (other.min.column <= self.max.column)
            & (self.min.row <= other.max.row)
            & (other.min.row <= self.max.row)
    }
}
