//! Finding the faces in an area.

use super::Face;
use crate::bits::{Tiling, bits_of};
use crate::grid::{Area, Cell, Grid, LayerId};
use crate::map::Map;

/// A face is listed under every tile within this many cells, so that most viewers need only the list where they stand.
const MARGIN: u32 = 46;

/// A face near more tiles than this is listed once, not under each.
const MOST_TILES: usize = 25;

/// Where a face is, and its place in the list.
type Listing = (PackedArea, usize);

/// An area's four sides in 16 bits each, so that one subtraction compares them all.
#[derive(Clone, Copy)]
struct PackedArea(u64);

impl PackedArea {
    const TOP_BITS: u64 = 0x8000_8000_8000_8000;

    /// The far sides are counted backwards, so that each number must be at most the query's.
    fn listing(Area { min, max }: Area) -> Self {
        Self::pack([min.column, min.row, Grid::MAX_SIDE - max.column, Grid::MAX_SIDE - max.row])
    }

    fn query(Area { min, max }: Area) -> Self {
        Self(Self::listing(Area { min: max, max: min }).0 | Self::TOP_BITS)
    }

    fn pack(sides: [u32; 4]) -> Self {
        Self(sides.iter().fold(0, |packed, side| packed << 16 | u64::from(*side)))
    }

    fn overlaps(self, query: Self) -> bool {
        (query.0 - self.0) & Self::TOP_BITS == Self::TOP_BITS
    }
}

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
    /// The listings of each tile in turn and then the long ones, each by ascending place.
    listings: Vec<Listing>,
    /// Where each of those lists starts, and where the last one ends.
    starts: Vec<usize>,
}

impl FaceIndex {
    pub fn new(faces: Vec<Face>, maps: &[Map]) -> Self {
        let on_layer = |(layer, map): (usize, &Map)| {
            let own = faces.iter().enumerate().filter(|(_, face)| face.layer.index() == layer);
            LayerIndex::new(&map.grid, own.map(|(place, face)| (face.area, place)))
        };
        let layers = maps.iter().enumerate().take_while(|_| !faces.is_empty()).map(on_layer).collect();
        Self { cuts_cells: faces.iter().any(|face| !face.on_edges), faces, layers }
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    /// Replaces `found` by the places of the faces that touch an area, ascending.
    pub fn find(&self, layer: LayerId, area: Area, found: &mut Vec<usize>) {
        found.clear();
        let (query, mut lists) = (PackedArea::query(area), 0);
        self.for_each_list(layer, area, |listings| {
            for listings in listings.chunks(64) {
                // Which overlap cannot be predicted, so they are gathered as bits, with no branch.
                let overlapping =
                    listings.iter().rev().fold(0, |bits, (own, _)| bits << 1 | u64::from(own.overlaps(query)));
                bits_of(overlapping).for_each(|index| found.push(listings[index as usize].1));
            }
            lists += 1;
        });
        if lists > 1 {
            found.sort_unstable();
            found.dedup();
        }
    }

    /// The first in the list that touches an area and is `wanted`.
    pub fn first_in(&self, layer: LayerId, area: Area, wanted: impl Fn(&Face) -> bool) -> Option<&Face> {
        let (query, mut first) = (PackedArea::query(area), usize::MAX);
        self.for_each_list(layer, area, |listings| {
            let found = listings.iter().find(|(own, place)| own.overlaps(query) && wanted(&self.faces[*place]));
            first = found.map_or(first, |(_, place)| first.min(*place));
        });
        self.faces.get(first)
    }

    /// Every face that touches an area is in one of these lists or more.
    #[inline]
    fn for_each_list(&self, layer: LayerId, Area { min, max }: Area, mut visit: impl FnMut(&[Listing])) {
        let Some(Some(layer)) = self.layers.get(layer.index()) else { return };
        let inset = |min: u32, max: u32| {
            [(min + MARGIN).min(min.midpoint(max)), max.saturating_sub(MARGIN).max(min.midpoint(max))]
        };
        let ([left, right], [top, bottom]) = (inset(min.column, max.column), inset(min.row, max.row));
        let mut visit = |list: usize| {
            let listings = &layer.listings[layer.starts[list]..layer.starts[list + 1]];
            if !listings.is_empty() {
                visit(listings);
            }
        };
        layer.tiling.under(Area { min: Cell::new(left, top), max: Cell::new(right, bottom) }).for_each(&mut visit);
        visit(layer.tiling.count());
    }
}

impl LayerIndex {
    fn new(grid: &Grid, faces: impl Iterator<Item = (Area, usize)>) -> Option<Self> {
        let (tiling, mut filed) = (Tiling::of(grid), Vec::new());
        for (area @ Area { min, max }, place) in faces {
            let listing = (PackedArea::listing(area), place);
            let near = Area {
                min: Cell::new(min.column.saturating_sub(MARGIN), min.row.saturating_sub(MARGIN)),
                max: Cell::new((max.column + MARGIN).min(grid.width() - 1), (max.row + MARGIN).min(grid.height() - 1)),
            };
            match tiling.under(near).nth(MOST_TILES) {
                Some(_) => filed.push((tiling.count(), listing)),
                None => filed.extend(tiling.under(near).map(|tile| (tile, listing))),
            }
        }
        filed.first()?;
        filed.sort_by_key(|(list, _)| *list);
        let starts = (0..tiling.count() + 2).map(|list| filed.partition_point(|(own, _)| *own < list)).collect();
        Some(Self { tiling, listings: filed.into_iter().map(|(_, listing)| listing).collect(), starts })
    }
}
