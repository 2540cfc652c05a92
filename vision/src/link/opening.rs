//! One end of a link.

use crate::error::{Error, Result, require, within_limit};
use crate::grid::{Cell, Grid, LayerId};
use crate::plane::{SLACK, Vector};

/// One of a cell's four sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellSide {
    /// Towards the row before, at less Z.
    North,
    /// Towards the next column, at more X.
    East,
    /// Towards the next row, at more Z.
    South,
    /// Towards the column before, at less X.
    West,
}

impl CellSide {
    pub(super) const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    fn outwards(self) -> Vector {
        Vector([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]][self as usize])
    }
}

/// A straight line on a layer, with a front from which sight goes in and comes out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub(super) layer: LayerId,
    pub(super) course: Course,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Course {
    Edges { first: Cell, side: CellSide, length: u32 },
    Line([[f32; 2]; 2]),
}

impl Opening {
    /// The most cells that an opening may span, along the columns or the rows.
    pub const MAX_LENGTH: u32 = 2 * Grid::MAX_SIDE;

    /// One `side` of `length` cells, from `first` towards higher columns or rows. Those cells are its front.
    pub fn edges(first: Cell, side: CellSide, length: u32) -> Self {
        Self { layer: LayerId::FIRST, course: Course::Edges { first, side, length } }
    }

    /// The line between two world positions `[x, z]`, at any angle. They are its left and right end to a viewer in
    /// front of it, with Y up: one that faces +Z has its left end at the lesser X.
    ///
    /// It may hang on a wall: the cells that it crosses do not hide it, and the wall just behind it is seen.
    pub fn line(left: impl Into<[f32; 2]>, right: impl Into<[f32; 2]>) -> Self {
        Self { layer: LayerId::FIRST, course: Course::Line([left.into(), right.into()]) }
    }

    /// The same opening on another layer.
    #[must_use]
    pub fn on(self, layer: LayerId) -> Self {
        Self { layer, ..self }
    }

    /// The layer that it is on.
    pub fn layer(&self) -> LayerId {
        self.layer
    }

    /// Its left and right end as world positions `[x, z]`, given its layer's grid.
    pub fn ends(&self, grid: &Grid) -> [[f32; 2]; 2] {
        let in_world =
            |end: Vector| [0, 1].map(|axis| grid.origin()[axis] + (end[axis] + 0.5) as f32 * grid.cell_size()[axis]);
        if let Course::Line(ends) = self.course { ends } else { self.ends_in_cells(grid).map(in_world) }
    }

    /// An end that is all but on a border between cells is put on it, so that rounding cannot spoil an exact link.
    pub(crate) fn ends_in_cells(&self, grid: &Grid) -> [Vector; 2] {
        match self.course {
            Course::Edges { first, side, length } => {
                let outwards = side.outwards();
                let along = Vector([outwards[1].abs(), outwards[0].abs()]);
                let start = Vector::of(first) + (outwards - along) * 0.5;
                let end = start + along * f64::from(length);
                if along.perpendicular().dot(outwards) < 0.0 { [start, end] } else { [end, start] }
            }
            Course::Line(ends) => ends.map(|end| {
                let snapped = |part: f64| Some(part.floor() + 0.5).filter(|border| (border - part).abs() < SLACK);
                Vector(Vector::on(grid, end).0.map(|part| snapped(part).unwrap_or(part)))
            }),
        }
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        match self.course {
            Course::Edges { first, side, length } => {
                require(length > 0, "an opening's length", "at least 1")?;
                let last = match side {
                    CellSide::North | CellSide::South => Cell::new(first.column.saturating_add(length - 1), first.row),
                    CellSide::East | CellSide::West => Cell::new(first.column, first.row.saturating_add(length - 1)),
                };
                [first, last]
                    .into_iter()
                    .find(|cell| !grid.contains(*cell))
                    .map_or(Ok(()), |cell| Err(Error::OffMap(cell)))
            }
            Course::Line(ends) => {
                require(ends.as_flattened().iter().all(|part| part.is_finite()), "an opening's ends", "finite")?;
                require(ends[0] != ends[1], "an opening's ends", "apart")?;
                let [left, right] = self.ends_in_cells(grid);
                let length = (right[0] - left[0]).abs().max((right[1] - left[1]).abs());
                within_limit("an opening's length in cells", length.ceil() as u64, Self::MAX_LENGTH.into())
            }
        }
    }

    /// The cells in front of it, some more than once.
    pub(crate) fn threshold(&self, grid: &Grid) -> impl Iterator<Item = Cell> {
        let [left, right] = self.ends_in_cells(grid);
        let (along, grid) = (right - left, *grid);
        let steps = (along[0].abs() + along[1].abs()).ceil().max(1.0);
        let start = left + along.perpendicular().nearest_step() * 0.5;
        (0..steps as u32).filter_map(move |step| (start + along * ((f64::from(step) + 0.5) / steps)).cell(&grid))
    }
}
