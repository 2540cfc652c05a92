//! The patch of brush in which a viewer stands.

use super::patch::Patch;
use crate::grid::{Area, Cell};
use crate::map::Layer;

#[derive(Default)]
pub(super) struct Flood {
    cells: Vec<Cell>,
    unvisited: Patch,
}

impl Flood {
    /// Finds the brush joined side to side with `start`. It stays within `area`, so that a far edit cannot matter.
    pub fn fill(&mut self, brush: &Layer, start: Cell, area: Area) {
        self.cells.clear();
        if !brush.get(start) {
            return;
        }
        self.unvisited.reset(area);
        self.unvisited.add(&brush.planes[0]);
        self.visit(start);
        let mut done = 0;
        while let Some(&Cell { column, row }) = self.cells.get(done) {
            done += 1;
            self.visit(Cell::new(column.wrapping_sub(1), row));
            self.visit(Cell::new(column + 1, row));
            self.visit(Cell::new(column, row.wrapping_sub(1)));
            self.visit(Cell::new(column, row + 1));
        }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    fn visit(&mut self, cell: Cell) {
        if self.unvisited.set(cell, false) {
            self.cells.push(cell);
        }
    }
}
