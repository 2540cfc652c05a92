//! The patch of brush in which a viewer stands.

use rustc_hash::FxHashSet;

use super::eye::Eye;
use super::patch::Patch;
use super::terrain::Terrain;
use super::through::Trail;
use super::walker::Walker;
use crate::grid::{Area, Cell, LayerId};
use crate::plane::Vector;

/// The brush joined side to side with a viewer's cell. It stays within the rectangle about the viewer's range, so that
/// a far edit cannot matter.
#[derive(Default)]
pub(super) struct Flood {
    layer: LayerId,
    /// Those on the viewer's own layer.
    cells: Vec<Cell>,
    unvisited: Patch,
    /// All of them, where the patch touches a link; otherwise empty.
    linked: FxHashSet<(LayerId, Cell)>,
}

impl Flood {
    /// Returns whether the patch touches a link, and so has to be found by [`Self::fill_through_links`].
    #[inline]
    pub fn fill(&mut self, terrain: &Terrain, eye: &Eye) -> bool {
        let brush = &terrain.map(eye.layer).brush;
        self.cells.clear();
        !brush.is_empty() && brush.get(eye.stands_in) && self.fill_from_brush(terrain, eye)
    }

    fn fill_from_brush(&mut self, terrain: &Terrain, eye: &Eye) -> bool {
        let (brush, start) = (&terrain.map(eye.layer).brush, eye.stands_in);
        self.layer = eye.layer;
        self.linked.clear();
        self.unvisited.reset(eye.area);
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
        let bounds = || self.cells.iter().fold(Area::of(start), |area, cell| area.including(*cell));
        !terrain.faces.is_empty() && terrain.faces.first_in(eye.layer, bounds(), |_| true).is_some()
    }

    pub fn fill_through_links(&mut self, terrain: &Terrain, eye: &Eye, trail: &mut Trail) {
        const STEPS: [[f64; 2]; 4] = [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
        let reach = eye.ellipse.reach().map(f64::from);
        let mut found = vec![(Walker::new(eye.layer, eye.stands_in), Vector::default())];
        let mut read: Vec<(LayerId, Area)> = Vec::new();
        self.linked.insert((eye.layer, eye.stands_in));
        let mut done = 0;
        while let Some(&(walker, offset)) = found.get(done) {
            done += 1;
            let steps = STEPS.map(Vector).into_iter();
            for step in steps.filter(|step| (0..2).all(|axis| (offset + *step)[axis].abs() <= reach[axis])) {
                let Some(next) = walker.step(step, terrain) else { continue };
                let near = next.surroundings(terrain);
                match read.iter_mut().find(|(layer, area)| *layer == next.layer && area.overlaps(near)) {
                    Some((_, area)) => *area = area.including(near.min).including(near.max),
                    None => read.push((next.layer, near)),
                }
                if terrain.map(next.layer).is_brush(next.cell) && self.linked.insert((next.layer, next.cell)) {
                    found.push((next, offset + step));
                }
            }
        }
        read.into_iter().for_each(|(layer, area)| trail.watch(layer, area));
        self.cells.clear();
        self.cells.extend(found.iter().filter(|(walker, _)| walker.layer == eye.layer).map(|(walker, _)| walker.cell));
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether a cell of brush is part of the patch.
    pub fn contains(&self, layer: LayerId, cell: Cell) -> bool {
        let is_near = || layer == self.layer && self.unvisited.get(cell) == Some(false);
        !self.cells.is_empty() && if self.linked.is_empty() { is_near() } else { self.linked.contains(&(layer, cell)) }
    }

    fn visit(&mut self, cell: Cell) {
        if self.unvisited.set(cell, false) {
            self.cells.push(cell);
        }
    }
}
