//! Plane geometry in cells, where a cell's centre has whole coordinates.
//!
//! It uses only sums, products, quotients and square roots, which are the same bits on every machine, and which are
//! exact for the small whole and half numbers that links along cell edges are made of.

use std::ops::{Add, Index, Mul, Sub};

use crate::grid::{Area, Cell, Grid};

/// How far from a border between cells a thing may lie and count as on it, so that a wall built on borders stays its own size.
pub(crate) const SLACK: f64 = 1.0 / 256.0;

/// One instruction, where `f64::min` spends several on numbers that are not.
pub(crate) fn lesser(first: f64, second: f64) -> f64 {
    if first < second { first } else { second }
}

pub(crate) fn greater(first: f64, second: f64) -> f64 {
    if first > second { first } else { second }
}

/// Along columns, then along rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector(pub [f64; 2]);

impl Vector {
    pub fn of(cell: Cell) -> Self {
        Self([cell.column.into(), cell.row.into()])
    }

    /// Where a world position lies among a grid's cells.
    pub fn on(grid: &Grid, position: [f32; 2]) -> Self {
        Self(grid.in_cells(position).map(|part| part - 0.5))
    }

    pub fn dot(self, other: Self) -> f64 {
        self[0] * other[0] + self[1] * other[1]
    }

    #[must_use]
    pub fn perpendicular(self) -> Self {
        Self([-self[1], self[0]])
    }

    /// The one of the four steps to a neighbouring cell that is most like it.
    #[must_use]
    pub fn nearest_step(self) -> Self {
        Self(if self[0].abs() >= self[1].abs() { [self[0].signum(), 0.0] } else { [0.0, self[1].signum()] })
    }

    /// The cell that holds this point, or `None` off the map.
    pub fn cell(self, grid: &Grid) -> Option<Cell> {
        let [column, row] = self.0.map(|part| part + 0.5);
        Some(Cell::new(column as u32, row as u32)).filter(|cell| column >= 0.0 && row >= 0.0 && grid.contains(*cell))
    }

    /// The cells that the box between two points touches. What lies off the map counts as at its border.
    pub fn area_to(self, other: Self, grid: &Grid) -> Area {
        let last = [grid.width() - 1, grid.height() - 1];
        let least = |axis: usize| ((lesser(self[axis], other[axis]) + (0.5 - SLACK)) as u32).min(last[axis]);
        let most = |axis: usize| ((greater(self[axis], other[axis]) + (0.5 + SLACK)) as u32).min(last[axis]);
        Area { min: Cell::new(least(0), least(1)), max: Cell::new(most(0), most(1)) }
    }
}

impl Index<usize> for Vector {
    type Output = f64;

    fn index(&self, axis: usize) -> &f64 {
        &self.0[axis]
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([self[0] + other[0], self[1] + other[1]])
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self([self[0] - other[0], self[1] - other[1]])
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|part| part * factor))
    }
}

/// What becomes of a step along the columns, and of one along the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Matrix(pub [Vector; 2]);

impl Matrix {
    pub const IDENTITY: Self = Self::stretch([1.0; 2]);

    pub const fn stretch([x, y]: [f64; 2]) -> Self {
        Self([Vector([x, 0.0]), Vector([0.0, y])])
    }

    pub fn determinant(self) -> f64 {
        self.0[0].perpendicular().dot(self.0[1])
    }

    #[must_use]
    pub fn inverse(self) -> Self {
        let ([Vector([a, b]), Vector([c, d])], determinant) = (self.0, self.determinant());
        Self([[d, -b], [-c, a]].map(|column| Vector(column.map(|part| part / determinant))))
    }
}

impl Mul<Vector> for Matrix {
    type Output = Vector;

    fn mul(self, vector: Vector) -> Vector {
        self.0[0] * vector[0] + self.0[1] * vector[1]
    }
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(first.0.map(|column| self * column))
    }
}

/// An endless line with a front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Border {
    /// Out of the front. Its parts' sizes add up to 1, so a cell is wholly in front when its centre is by a half.
    pub normal: Vector,
    pub point: Vector,
}

impl Border {
    pub fn through([first, second]: [Vector; 2]) -> Self {
        let normal = (second - first).perpendicular();
        let length = normal[0].abs() + normal[1].abs();
        Self { normal: Vector(normal.0.map(|part| part / length)), point: first }
    }

    /// How far in front a point is.
    pub fn distance(&self, point: Vector) -> f64 {
        self.normal.dot(point - self.point)
    }
}
