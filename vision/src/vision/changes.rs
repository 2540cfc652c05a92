//! Where terrain and links have changed since the last update.

use crate::bits::Tiling;
use crate::cast::Eye;
use crate::grid::{Area, Cell, Grid, LayerId};
use crate::link::{Face, FaceIndex};
use crate::map::Map;
use crate::plane::Vector;

#[derive(Clone, Default)]
pub(super) struct Changes {
    /// By layer, as far as the last with an edit.
    edits: Vec<Option<Edits>>,
    /// The faces that came or went. One that moved did both.
    pub faces: FaceIndex,
}

#[derive(Clone)]
struct Edits {
    tiling: Tiling,
    /// For each tile, the bounds of the edits in it.
    bounds: Vec<Option<Area>>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.faces.is_empty()
    }

    pub fn note_edit(&mut self, layer: LayerId, grid: &Grid, cell: Cell) {
        self.edits.resize(self.edits.len().max(layer.index() + 1), None);
        let tiling = Tiling::of(grid);
        let edits =
            self.edits[layer.index()].get_or_insert_with(|| Edits { tiling, bounds: vec![None; tiling.count()] });
        let bounds = &mut edits.bounds[tiling.index_of(cell)];
        *bounds = Some(bounds.map_or(Area::of(cell), |bounds| bounds.including(cell)));
    }

    pub fn are_in(&self, layer: LayerId, area: Area) -> bool {
        self.edited(layer, area) || self.faces.first_in(layer, area, |_| true).is_some()
    }

    /// Whether any can affect what an eye sees before a link.
    pub fn are_about(&self, eye: &Eye, map: &Map) -> bool {
        // Brush is joined round corners, so that even a face which is turned away can divide it.
        let matters = |face: &Face| {
            !face.open_behind || face.border.distance(Vector::of(eye.cell)) > 0.0 || map.is_brush(eye.stands_in)
        };
        self.edited(eye.layer, eye.area) || self.faces.first_in(eye.layer, eye.area, matters).is_some()
    }

    fn edited(&self, layer: LayerId, area: Area) -> bool {
        let Some(Some(Edits { tiling, bounds })) = self.edits.get(layer.index()) else { return false };
        tiling.under(area).any(|tile| bounds[tile].is_some_and(|edit| edit.overlaps(area)))
    }
}
