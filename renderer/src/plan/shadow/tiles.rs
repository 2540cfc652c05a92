//! The tiles of one atlas, each holding part of a map, and which of their pages are still true.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::course::{MapShape, texels_of};
use super::pages::TilePages;
use crate::plan::frustum::Frustum;
use crate::plan::index::changes::Changes;
use crate::plan::screen::PixelBox;

/// A map that a frame reads.
#[derive(Clone)]
pub(crate) struct Wanted {
    /// The same for the same map in the next frame.
    pub key: u64,
    pub shape: MapShape,
    /// The texels that are read.
    pub needs: Vec<PixelBox>,
    /// What a new tile should hold: those, and perhaps more for the frames to come.
    pub room: PixelBox,
}

/// Where a tile is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    /// The map's texels that it holds, and where in the atlas the first of them is.
    pub area: PixelBox,
    pub corner: IVec2,
}

struct ShadowTile {
    shape: MapShape,
    placement: Placement,
    allocation: AllocId,
    valid: TilePages,
    /// The position in the world's changes that `valid` reflects.
    seen: u64,
}

/// A tile stays until its room is needed, so a light that leaves the view and comes back is not drawn again.
#[derive(Default)]
pub(crate) struct Tiles {
    /// None until a tile is first wanted.
    allocator: Option<AtlasAllocator>,
    tiles: FxHashMap<u64, ShadowTile>,
}

impl Tiles {
    /// The side of the square atlas. When it changes, no tile is left.
    pub fn side(&self) -> u32 {
        self.allocator.as_ref().map_or(0, |allocator| allocator.size().width as u32)
    }

    /// Finds a tile for each map, or says that they do not fit.
    pub fn place(&mut self, wanted: &[Wanted], max_side: u32) -> bool {
        if self.side() > max_side {
            *self = Self::default();
        }
        for map in wanted {
            let holds =
                |tile: &ShadowTile| map.needs.iter().all(|need| tile.placement.area.intersect(*need) == Some(*need));
            if self.tiles.get(&map.key).is_some_and(|tile| tile.shape != map.shape || !holds(tile)) {
                self.evict(map.key);
            }
        }
        if self.allocate(wanted) {
            return true;
        }
        let keys: FxHashSet<_> = wanted.iter().map(|map| map.key).collect();
        let unused: Vec<_> = self.tiles.keys().copied().filter(|key| !keys.contains(key)).collect();
        unused.into_iter().for_each(|key| self.evict(key));
        // A larger atlas is tried before the same one is packed afresh, which would soon have to be done again.
        let mut fits = self.allocate(wanted);
        let mut side = self.side();
        while !fits {
            side = (2 * side).max(256).min(max_side).max(1);
            *self = Self { allocator: Some(AtlasAllocator::new(size2(side as i32, side as i32))), ..Self::default() };
            fits = self.allocate(wanted);
            if side >= max_side {
                break;
            }
        }
        fits
    }

    fn evict(&mut self, key: u64) {
        if let (Some(tile), Some(allocator)) = (self.tiles.remove(&key), &mut self.allocator) {
            allocator.deallocate(tile.allocation);
        }
    }

    fn allocate(&mut self, wanted: &[Wanted]) -> bool {
        let mut missing: Vec<_> = wanted.iter().filter(|map| !self.tiles.contains_key(&map.key)).collect();
        missing.sort_by_key(|map| -map.room.size().y);
        missing.into_iter().all(|map| {
            let size = size2(map.room.size().x, map.room.size().y);
            let Some(found) = self.allocator.as_mut().and_then(|allocator| allocator.allocate(size)) else {
                return false;
            };
            let placement = Placement { area: map.room, corner: found.rectangle.min.to_array().into() };
            let tile = ShadowTile {
                shape: map.shape.clone(),
                placement,
                allocation: found.id,
                valid: TilePages::new(map.room),
                seen: 0,
            };
            self.tiles.insert(map.key, tile);
            true
        })
    }

    /// That of a map which has been placed.
    pub fn placement(&self, key: u64) -> Placement {
        self.tiles[&key].placement
    }

    /// The pages of a placed map that must be drawn, which then count as true. With `whole`, none is trusted.
    pub(super) fn take_stale(&mut self, map: &Wanted, changes: &Changes, whole: bool) -> Option<TilePages> {
        let tile = self.tiles.get_mut(&map.key)?;
        let (area, course) = (tile.placement.area, &map.shape.course);
        let missed = changes.since(std::mem::replace(&mut tile.seen, changes.position)).filter(|_| !whole);
        match missed.map(Vec::from_iter) {
            None => tile.valid = TilePages::new(area),
            Some(missed) if missed.is_empty() => {}
            Some(missed) => {
                for leg in map.shape.legs() {
                    let frustum = Frustum::new(leg.origin, leg.planes(area));
                    let blocking = missed.iter().filter(|it| {
                        it.space == leg.leg.space && if it.is_portal { course.stops } else { course.casts }
                    });
                    for change in blocking.filter(|it| frustum.touches(&it.volume) && leg.reaches(&it.volume)) {
                        tile.valid.remove(texels_of(leg.texel_from_leg, &change.volume));
                    }
                }
            }
        }
        let mut stale = TilePages::new(area);
        map.needs.iter().for_each(|&need| stale.add(need));
        let mut stale = stale.without(&tile.valid);
        let around = stale.rectangles().into_iter().reduce(PixelBox::union)?;
        // A beam's outline is painted over all of the scissor.
        if !course.sides.is_empty() {
            stale.add(around);
        }
        stale.rectangles().into_iter().for_each(|drawn| tile.valid.add(drawn));
        Some(stale)
    }
}
