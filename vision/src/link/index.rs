//! Finding the faces in an area.

use super::Face;
use crate::bits::Tiling;
use crate::grid::{Area, LayerId};
use crate::map::Map;

/// A face over more tiles than this is listed once, not under each.
const MOST_TILES: usize = 16;

/// Where a face is, and its place in the list.
type Listing = (Area, usize);

#[derive(Clone, Default)]
pub(crate) struct FaceIndex {
    pub faces: Vec<Face>,
    /// Whether any face cuts through cells.
    pub cuts_cells: bool,
    /// `None` for a layer with no faces.
    layers: Vec<Option<LayerIndex>>,
}

#[derive(Clone)]
struct LayerIndex {
    tiling: Tiling,
    tiles: Vec<Vec<Listing>>,
    long: Vec<Listing>,
}

impl FaceIndex {
    pub fn new(faces: Vec<Face>, maps: &[Map]) -> Self {
        let mut layers = vec![None; if faces.is_empty() { 0 } else { maps.len() }];
        for (place, face) in faces.iter().enumerate() {
            let tiling = Tiling::of(&maps[face.layer.index()].grid);
            let empty = || LayerIndex { tiling, tiles: vec![Vec::new(); tiling.count()], long: Vec::new() };
            let layer = layers[face.layer.index()].get_or_insert_with(empty);
            if tiling.under(face.area).nth(MOST_TILES).is_some() {
                layer.long.push((face.area, place));
            } else {
                tiling.under(face.area).for_each(|tile| layer.tiles[tile].push((face.area, place)));
            }
        }
        Self { cuts_cells: faces.iter().any(|face| !face.on_edges), faces, layers }
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    /// Calls `visit` with the place of each face that touches an area, perhaps more than once.
    #[inline]
    pub fn for_each_in(&self, layer: LayerId, area: Area, mut visit: impl FnMut(usize)) {
        let Some(Some(layer)) = self.layers.get(layer.index()) else { return };
        let mut search = |listings: &[Listing]| {
            listings.iter().filter(|listing| listing.0.overlaps(area)).for_each(|listing| visit(listing.1));
        };
        layer.tiling.under(area).for_each(|tile| search(&layer.tiles[tile]));
        search(&layer.long);
    }

    /// Replaces `found` by the places of the faces that touch an area, ascending.
    pub fn find(&self, layer: LayerId, area: Area, found: &mut Vec<usize>) {
        found.clear();
        self.for_each_in(layer, area, |place| found.push(place));
        found.sort_unstable();
        found.dedup();
    }

    /// The first in the list that touches an area and is `wanted`.
    pub fn first_in(&self, layer: LayerId, area: Area, wanted: impl Fn(&Face) -> bool) -> Option<&Face> {
        let mut first = usize::MAX;
        self.for_each_in(layer, area, |place| {
            if place < first && wanted(&self.faces[place]) {
                first = place;
            }
        });
        self.faces.get(first)
    }
}
