//! Walls and height levels from a world's triangles.

use std::ops::Range;

use super::Map;
use crate::error::{Result, require};
use crate::grid::Cell;
use crate::plane::SLACK;

/// Column, height and row.
type Point = [f64; 3];
const COLUMN: usize = 0;
const HEIGHT: usize = 1;
const ROW: usize = 2;

impl Map {
    /// Makes a wall of every cell that a triangle crosses within the world heights `band`, such as those of a
    /// viewer's eyes. Triangles are `[x, y, z]` corners with Y up, counter-clockwise from outside: a face that lies
    /// on the border between two cells fills the one behind it. Only surfaces are baked, not the inside of a solid.
    pub fn bake_walls(&mut self, triangles: &[[[f32; 3]; 3]], band: Range<f32>) -> Result<()> {
        require(band.start < band.end, "the band of heights", "from a lower height to a higher one")?;
        for triangle in self.in_cells(triangles)? {
            let polygon = slice(&nudged_inward(triangle), HEIGHT, band.start.into(), band.end.into());
            for row in cells_under(&polygon, ROW, self.grid.height()) {
                let strip = slice(&polygon, ROW, row.into(), f64::from(row) + 1.0);
                for column in cells_under(&strip, COLUMN, self.grid.width()) {
                    self.walls.set(Cell::new(column, row), true);
                }
            }
        }
        Ok(())
    }

    /// Raises each cell to the level of the highest triangle over its centre. Level `n` starts at the world height
    /// `ground + (n - 0.5) * level_height`, so a ramp changes level half way up.
    pub fn bake_levels(&mut self, triangles: &[[[f32; 3]; 3]], ground: f32, level_height: f32) -> Result<()> {
        require(ground.is_finite(), "the ground's height", "finite")?;
        require(level_height.is_finite() && level_height > 0.0, "a level's height", "finite and above 0")?;
        for triangle in self.in_cells(triangles)? {
            for row in cells_under(&triangle, ROW, self.grid.height()) {
                let middle = f64::from(row) + 0.5;
                let line = slice(&triangle, ROW, middle, middle);
                for column in cells_under(&line, COLUMN, self.grid.width()) {
                    let middle = f64::from(column) + 0.5;
                    let top = extent(&slice(&line, COLUMN, middle, middle), HEIGHT).end;
                    let level = ((top - f64::from(ground)) / f64::from(level_height) + 0.5) as u8;
                    let cell = Cell::new(column, row);
                    self.set_level(cell, level.clamp(self.level(cell), Self::MAX_LEVEL))?;
                }
            }
        }
        Ok(())
    }

    fn in_cells<'a>(&self, triangles: &'a [[[f32; 3]; 3]]) -> Result<impl Iterator<Item = [Point; 3]> + use<'a>> {
        let finite = triangles.as_flattened().as_flattened().iter().all(|v| v.is_finite());
        require(finite, "a triangle's corners", "finite")?;
        let grid = self.grid;
        let convert = move |[x, y, z]: [f32; 3]| {
            let [column, row] = grid.in_cells([x, z]);
            [column, y.into(), row]
        };
        Ok(triangles.iter().map(move |triangle| triangle.map(convert)))
    }
}

/// Moves a triangle a little against its normal, far enough to count in the cell behind it.
fn nudged_inward([a, b, c]: [Point; 3]) -> [Point; 3] {
    let (u, v) = ([0, 1, 2].map(|i| b[i] - a[i]), [0, 1, 2].map(|i| c[i] - a[i]));
    let normal = [u[1] * v[2] - u[2] * v[1], u[0] * v[1] - u[1] * v[0]];
    let step = 2.0 * SLACK / normal[0].abs().max(normal[1].abs()).max(f64::MIN_POSITIVE);
    [a, b, c].map(|p| [p[COLUMN] - normal[0] * step, p[HEIGHT], p[ROW] - normal[1] * step])
}

/// The part of a convex polygon between two values of one coordinate.
fn slice(polygon: &[Point], axis: usize, least: f64, most: f64) -> Vec<Point> {
    cut(&cut(polygon, axis, least, 1.0), axis, most, -1.0)
}

fn cut(polygon: &[Point], axis: usize, at: f64, kept_side: f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for (a, b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (depth_a, depth_b) = ((a[axis] - at) * kept_side, (b[axis] - at) * kept_side);
        if depth_a >= 0.0 {
            kept.push(*a);
        }
        if (depth_a >= 0.0) != (depth_b >= 0.0) {
            let share = depth_a / (depth_a - depth_b);
            kept.push([0, 1, 2].map(|i| if i == axis { at } else { a[i] + (b[i] - a[i]) * share }));
        }
    }
    kept
}

fn extent(polygon: &[Point], axis: usize) -> Range<f64> {
    polygon.iter().fold(f64::INFINITY..f64::NEG_INFINITY, |all, p| all.start.min(p[axis])..all.end.max(p[axis]))
}

fn cells_under(polygon: &[Point], axis: usize, count: u32) -> Range<u32> {
    let Range { start, end } = extent(polygon, axis);
    let (first, last) = ((start + SLACK).floor(), (end - SLACK).floor());
    // A sliver along a border would otherwise be in neither cell, and leave a gap in a wall.
    let (first, last) =
        if last < first { (((start + end) / 2.0).floor(), ((start + end) / 2.0).floor()) } else { (first, last) };
    first as u32..((last + 1.0) as u32).min(count)
}
