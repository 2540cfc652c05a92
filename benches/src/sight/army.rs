//! The workload: a map, and viewers that walk about on it.

use anyhow::{Context, Result, ensure};
use embrasure_vision::{Cell, CellSide, Grid, LinkId, Map, Opening, Sight, SightLink, Team, Viewer, ViewerId, Vision};
use fastrand::Rng;

pub const TEAM: Team = Team(0);
const HEADINGS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// Round lakes of rock and square buildings over about a third of the ground, as in a strategy game.
pub fn generated_map(side: u32) -> Result<Map> {
    let (mut map, mut rng) = (Map::new(Grid::new(side, side)?), Rng::with_seed(1));
    for _ in 0..side * side / 1500 {
        let (x, y, round) = (rng.u32(..side), rng.u32(..side), rng.bool());
        let reach = if round { rng.u32(4..30) } else { rng.u32(1..10) };
        let span = |middle: u32| middle.saturating_sub(reach)..(middle + reach + 1).min(side);
        for cell in span(y).flat_map(|row| span(x).map(move |column| Cell::new(column, row))) {
            if !round || cell.column.abs_diff(x).pow(2) + cell.row.abs_diff(y).pow(2) <= reach * reach {
                map.set_wall(cell, true)?;
            }
        }
    }
    Ok(map)
}

/// What is behind a gate.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    OnWalls,
    InTheOpen,
}

/// A gate four cells wide at a random place, if that has open ground before it and the right thing behind.
fn try_gate(map: &Map, standing: Standing, rng: &mut Rng) -> Option<Opening> {
    const WIDTH: u32 = 4;
    let first = Cell::new(rng.u32(..map.grid().width()), rng.u32(..map.grid().height()));
    let (side, [x, y]) = rng.choice([
        (CellSide::North, [0, -1]),
        (CellSide::East, [1, 0]),
        (CellSide::South, [0, 1]),
        (CellSide::West, [-1, 0]),
    ])?;
    let fits = |step: u32| {
        let front =
            if x == 0 { Cell::new(first.column + step, first.row) } else { Cell::new(first.column, first.row + step) };
        let behind = Cell::new(front.column.wrapping_add_signed(x), front.row.wrapping_add_signed(y));
        !map.is_wall(front) && map.grid().contains(behind) && map.is_wall(behind) == (standing == Standing::OnWalls)
    };
    (0..WIDTH).all(fits).then_some(Opening::edges(first, side, WIDTH))
}

/// Viewers of one team on open ground.
#[derive(Clone)]
pub struct Army {
    pub vision: Vision,
    pub cells: Vec<Cell>,
    radius: u32,
    headings: Vec<(i32, i32)>,
    next_to_move: usize,
    rng: Rng,
}

impl Army {
    pub fn new(map: Map, count: usize, radius: u32) -> Result<Self> {
        let (grid, mut rng) = (*map.grid(), Rng::with_seed(2));
        let anywhere = std::iter::repeat_with(|| Cell::new(rng.u32(..grid.width()), rng.u32(..grid.height())));
        let cells: Vec<Cell> = anywhere.take(count * 1000).filter(|cell| !map.is_wall(*cell)).take(count).collect();
        ensure!(cells.len() == count, "the map has too little open ground");
        let headings = cells.iter().map(|_| HEADINGS[rng.usize(..8)]).collect();
        let mut army = Self { vision: Vision::new(map), cells, radius, headings, next_to_move: 0, rng };
        army.update(&Vec::from_iter(0..count))?;
        Ok(army)
    }

    /// The same army, with pairs of gates that each face any way.
    pub fn with_gates(&self, pairs: u64, depth: u8, standing: Standing) -> Result<Self> {
        let (map, mut rng, mut army) = (self.vision.map(), Rng::with_seed(3), self.clone());
        let mut gate =
            || (0..1_000_000).find_map(|_| try_gate(map, standing, &mut rng)).context("the map has no room for a gate");
        for id in 0..pairs {
            army.vision.set_link(LinkId(id), SightLink::between(gate()?, gate()?))?;
        }
        army.vision.set_link_depth(depth);
        army.vision.update();
        Ok(army)
    }

    /// Walks the next `count` viewers a cell each. One that meets a wall turns until it can go on.
    pub fn walk(&mut self, count: usize) -> Vec<usize> {
        let movers: Vec<usize> = (0..count).map(|step| (self.next_to_move + step) % self.cells.len()).collect();
        self.next_to_move += count;
        for &index in &movers {
            for _ in 0..64 {
                let (Cell { column, row }, (x, y)) = (self.cells[index], self.headings[index]);
                let ahead = Cell::new(column.wrapping_add_signed(x), row.wrapping_add_signed(y));
                if !self.vision.map().is_wall(ahead) {
                    self.cells[index] = ahead;
                    break;
                }
                self.headings[index] = HEADINGS[self.rng.usize(..8)];
            }
        }
        movers
    }

    /// What a game pays on each tick: it hands over the viewers that moved, and updates.
    pub fn update(&mut self, movers: &[usize]) -> Result<()> {
        movers.iter().try_for_each(|&index| self.place(index))?;
        self.vision.update();
        Ok(())
    }

    /// The same viewers, cast from nothing.
    pub fn rebuilt(&self) -> Result<Self> {
        let mut army = Self { vision: Vision::new(self.vision.map().clone()), ..self.clone() };
        army.vision.set_link_depth(self.vision.link_depth());
        self.vision.links().try_for_each(|(id, link)| army.vision.set_link(id, *link))?;
        army.update(&Vec::from_iter(0..self.cells.len()))?;
        Ok(army)
    }

    pub fn sight(&self) -> &Sight {
        self.vision.sight(TEAM)
    }

    fn place(&mut self, index: usize) -> Result<()> {
        let viewer = Viewer::new(TEAM, self.vision.map().grid().center_of(self.cells[index]), self.radius as f32);
        Ok(self.vision.set_viewer(ViewerId(index as u64), viewer)?)
    }
}
