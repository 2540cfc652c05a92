//! What a viewer sees at links and beyond them.

use crate::bits::BitGrid;
use crate::grid::{Area, LayerId};

/// Up to 64 cells of one line of a plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub line: u32,
    pub column: u32,
    pub bits: u64,
}

impl Stroke {
    /// `bits` has a cell of the map, and none off it.
    #[inline]
    pub fn new(line: i64, column: i64, bits: u64) -> Self {
        let skipped = bits.trailing_zeros();
        Self { line: line as u32, column: (column + i64::from(skipped)) as u32, bits: bits >> skipped }
    }

    #[inline]
    pub fn paint(&self, grid: &mut BitGrid) {
        let (strip, shift, line) = (self.column as usize / 64, self.column % 64, self.line as usize);
        grid.strip_mut(strip)[line] |= self.bits << shift;
        let spilled = self.bits >> 1 >> (63 - shift);
        if spilled != 0 {
            grid.strip_mut(strip + 1)[line] |= spilled;
        }
    }
}

/// A place where a viewer's sight goes, and where an edit can change it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub layer: LayerId,
    pub area: Area,
    pub plane: usize,
    /// Its strokes are those from the end of the visit before to this.
    strokes_end: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    pub visits: Vec<Visit>,
    pub(super) strokes: Vec<Stroke>,
}

impl Trail {
    pub fn clear(&mut self) {
        self.visits.clear();
        self.strokes.clear();
    }

    /// Each visit with what it lit.
    pub fn iter(&self) -> impl Iterator<Item = (&Visit, &[Stroke])> {
        let mut start = 0;
        self.visits
            .iter()
            .map(move |visit| (visit, &self.strokes[std::mem::replace(&mut start, visit.strokes_end)..start]))
    }

    /// Gives the strokes since the last visit to a new one.
    pub(super) fn end_visit(&mut self, layer: LayerId, area: Area, plane: usize) {
        self.visits.push(Visit { layer, area, plane, strokes_end: self.strokes.len() });
    }

    /// Notes cells that were read and not lit. Those near the last such are noted with them.
    pub(in crate::cast) fn watch(&mut self, layer: LayerId, area: Area) {
        match self.visits.last_mut().filter(|last| last.layer == layer && last.area.overlaps(area)) {
            Some(last) => last.area = last.area.including(area.min).including(area.max),
            None => self.end_visit(layer, area, 0),
        }
    }
}
