//! Stepping from cell to cell, through any link between them.

use super::terrain::Terrain;
use crate::grid::{Area, Cell, LayerId};
use crate::link::Face;
use crate::plane::{Matrix, Vector};

#[derive(Clone, Copy, Debug)]
pub(super) struct Walker {
    pub layer: LayerId,
    pub cell: Cell,
    /// The sum of the rises of the links that it has passed.
    pub risen: i32,
    /// From a step where it set out to the same step here, in whole quarter turns.
    turn: Matrix,
}

impl Walker {
    pub fn new(layer: LayerId, cell: Cell) -> Self {
        Self { layer, cell, risen: 0, turn: Matrix::IDENTITY }
    }

    /// The cells that decide where its next step leads.
    pub fn surroundings(&self, terrain: &Terrain) -> Area {
        let (here, diagonal) = (Vector::of(self.cell), Vector([1.0; 2]));
        (here - diagonal).area_to(here + diagonal, &terrain.map(self.layer).grid)
    }

    /// `None` at the map's border and at the back of a link.
    pub fn step(&self, step: Vector, terrain: &Terrain) -> Option<Self> {
        let from = Vector::of(self.cell);
        let (to, grid) = (from + self.turn * step, &terrain.map(self.layer).grid);
        let crossed = |wanted: &dyn Fn(&Face) -> bool| {
            let is_crossed = |face: &Face| wanted(face) && face.crossing(from, to).is_some();
            terrain.faces.first_in(self.layer, from.area_to(to, grid), is_crossed)
        };
        let Some(face) = crossed(&|face| face.border.distance(from) > 0.0) else {
            let is_clear = crossed(&|face| !face.open_behind).is_none();
            return to.cell(grid).filter(|_| is_clear).map(|cell| Self { cell, ..*self });
        };
        let passage = &face.passage;
        let beyond = passage.carry(face.crossing(from, to)?) + passage.exit.normal.nearest_step() * 0.5;
        let turn = passage.far_from_near * self.turn;
        let first_step = turn.0[0].nearest_step();
        Some(Self {
            layer: passage.layer,
            cell: beyond.cell(&terrain.map(passage.layer).grid)?,
            risen: self.risen.saturating_add(passage.rise),
            turn: Matrix([first_step, first_step.perpendicular() * turn.determinant().signum()]),
        })
    }
}
