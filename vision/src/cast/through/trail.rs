//! What a viewer sees at links and beyond them.

use super::strokes::Strokes;
use crate::bits::BitGrid;
use crate::grid::{Area, LayerId};

/// A place where a viewer's sight goes, and where an edit can change it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub layer: LayerId,
    pub area: Area,
    pub plane: usize,
    /// Where its strokes start and end.
    strokes: [usize; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    pub visits: Vec<Visit>,
    pub(super) strokes: Strokes,
}

impl Trail {
    pub fn clear(&mut self) {
        self.visits.clear();
        self.strokes.clear();
    }

    /// The visits that lit anything.
    pub fn lit(&self) -> impl Iterator<Item = &Visit> {
        self.visits.iter().filter(|visit| visit.strokes[0] < visit.strokes[1])
    }

    pub fn paint(&self, visit: &Visit, plane: &mut BitGrid) {
        self.strokes.paint(visit.strokes, plane);
    }

    /// Gives the strokes since the last visit to a new one.
    pub(super) fn end_visit(&mut self, layer: LayerId, area: Area, plane: usize) {
        let strokes = [self.visits.last().map_or(0, |last| last.strokes[1]), self.strokes.end()];
        self.visits.push(Visit { layer, area, plane, strokes });
    }

    /// Notes cells that were read and not lit. Those near the last such are noted with them.
    pub(in crate::cast) fn watch(&mut self, layer: LayerId, area: Area) {
        match self.visits.last_mut().filter(|last| last.layer == layer && last.area.overlaps(area)) {
            Some(last) => last.area = last.area.including(area.min).including(area.max),
            None => self.end_visit(layer, area, 0),
        }
    }
}
