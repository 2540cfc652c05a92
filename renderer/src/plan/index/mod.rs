//! What a renderer remembers of a world from frame to frame.
//!
//! Objects that keep still sit in a tree for their space. One that moves leaves the tree for a loose list, which is
//! tested one by one, and goes back at the next rebuild after it has come to rest.

pub(crate) mod changes;
pub(crate) mod doorways;
pub(crate) mod instances;
pub(crate) mod item;
mod refresh;
mod ties;

use std::collections::BTreeMap;

use glam::DVec4;
use rustc_hash::{FxHashMap, FxHashSet};

use self::changes::Changes;
use self::doorways::Doorways;
use self::instances::Instances;
use self::item::{BatchKey, Item};
use super::bvh::Bvh;
use super::frustum::Frustum;
use crate::assets::{Assets, Deformation};
use crate::bounds::Bounds;
use crate::error::{Error, Result, check_limit};
use crate::handle::unique_id;
use crate::scene::{ObjectId, PortalId, Shard, Space, World};

/// How many worlds are remembered at once.
pub(crate) const REMEMBERED_WORLDS: usize = 8;
/// An object that has not moved for this many frames is at rest.
const RESTING: u64 = 2;
/// The trees are rebuilt once one object in this many rests outside them.
const STRAGGLERS: usize = 64;

/// One object.
struct IndexEntry {
    id: ObjectId,
    /// None once the object is gone or has nothing to draw, and while it is in a portal.
    whole: Option<Item>,
    /// Its parts while it is in one.
    sliced: Option<Box<(Vec<Item>, Vec<Shard>)>>,
    deformation: Option<Deformation>,
    /// Its place among the members of its space's tree.
    in_tree: Option<u32>,
    listed_loose: bool,
    /// None for one that has never moved.
    moved_in: Option<u64>,
    /// None until it has come to rest and been compared with its neighbours.
    yields: Option<u8>,
}

impl IndexEntry {
    fn items(&self) -> &[Item] {
        self.sliced.as_ref().map_or(self.whole.as_slice(), |sliced| &sliced.0)
    }

    /// Its item, if that belongs in a tree. A new object does, so that a world's first frame builds them.
    fn settled(&self, frame: u64) -> Option<&Item> {
        self.whole
            .as_ref()
            .filter(|item| !item.never_hidden && self.moved_in.is_none_or(|moved| moved + RESTING <= frame))
    }
}

/// Boxes around some items, which may still include where some have moved from.
#[derive(Clone, Copy)]
pub(crate) struct Extents {
    pub all: Bounds,
    /// Leaves out a sky or a backdrop, over which a shadow map would be spread thin.
    pub casters: Bounds,
}

impl Default for Extents {
    fn default() -> Self {
        Self { all: Bounds::EMPTY, casters: Bounds::EMPTY }
    }
}

impl Extents {
    fn add(&mut self, item: &Item, bounds: Bounds) {
        self.all = self.all.union(bounds);
        if item.casts_shadow {
            self.casters = self.casters.union(bounds);
        }
    }
}

#[derive(Default)]
pub(crate) struct SpaceIndex {
    /// An item that has left is None.
    pub tree: Bvh<Option<Item>>,
    pub loose: Vec<Item>,
    tree_extents: Extents,
    /// Those of the tree and the loose items together.
    pub extents: Extents,
}

impl SpaceIndex {
    /// The items whose boxes are not wholly outside one of the frustum's planes.
    pub fn within<'a>(&'a self, frustum: &Frustum) -> impl Iterator<Item = &'a Item> {
        self.tree.within(frustum).flatten().chain(&self.loose).filter(|item| frustum.touches(&item.volume))
    }
}

#[derive(Default)]
pub(crate) struct WorldIndex {
    /// Differs between any two indices, even of one world.
    pub id: u64,
    pub world: u64,
    /// The journal's position and the assets' revision that the entries reflect.
    seen: Option<(u64, u64)>,
    entries: Vec<IndexEntry>,
    entry_of: FxHashMap<ObjectId, u32>,
    loose: Vec<u32>,
    travellers: FxHashSet<u32>,
    /// The objects that fog can hide, each with a bit for each of its items that was last seen revealed.
    follow_fog: FxHashMap<u32, Option<u32>>,
    /// Why objects cannot be drawn.
    faults: BTreeMap<u32, Error>,
    spaces: FxHashMap<Space, SpaceIndex>,
    nowhere: SpaceIndex,
    key_of: FxHashMap<BatchKey, u32>,
    pub keys: Vec<BatchKey>,
    pub instances: Instances,
    pub changes: Changes,
    pub doorways: Doorways,
}

/// The indices of the worlds used lately, most recent first.
#[derive(Default)]
pub(crate) struct Indices(Vec<WorldIndex>);

impl Indices {
    /// The index of `world` as it is now, in frame number `frame`.
    pub fn update(&mut self, world: &World, assets: &Assets, frame: u64) -> Result<&mut WorldIndex> {
        check_limit("the number of objects", world.objects.len(), World::MAX_OBJECTS)?;
        let known = self.0.iter().position(|index| index.world == world.journal.id).map(|place| self.0.remove(place));
        // Entries and keys are never reused, so an index that has outlived most of them starts afresh.
        let cluttered = |index: &WorldIndex| index.entries.len().max(index.keys.len()) > 4 * world.objects.len() + 1024;
        let fresh = || WorldIndex { id: unique_id(), world: world.journal.id, ..WorldIndex::default() };
        let mut index = known.filter(|index| !cluttered(index)).unwrap_or_else(fresh);
        index.update(world, assets, frame);
        self.0.truncate(REMEMBERED_WORLDS - 1);
        self.0.insert(0, index);
        Ok(&mut self.0[0])
    }
}

impl WorldIndex {
    fn update(&mut self, world: &World, assets: &Assets, frame: u64) {
        self.instances.begin_update(frame);
        let current = self.seen.filter(|&(_, revision)| revision == assets.revisions.bounds);
        let mut touched: Vec<_> = match current.and_then(|(position, _)| world.journal.since(position)) {
            Some(touched) => touched.collect(),
            None => {
                let gone = self.entry_of.keys().copied().filter(|&id| world.object(id).is_err());
                gone.chain(world.objects().map(|(id, _)| id)).collect()
            }
        };
        if self.doorways.update(world, &mut self.changes) {
            touched.extend(self.travellers_by_portals(world, assets));
        }
        touched.iter().for_each(|&id| self.refresh(id, world, assets, frame));
        self.seen = Some((world.journal.position, assets.revisions.bounds));
        let settled = self.loose.iter().filter(|&&entry| self.entries[entry as usize].settled(frame).is_some()).count();
        let rebuild = settled > self.entries.len() / STRAGGLERS;
        if rebuild {
            self.rebuild(frame);
        }
        if rebuild || !touched.is_empty() {
            self.gather_loose();
        }
    }

    fn rebuild(&mut self, frame: u64) {
        let mut boxes = FxHashMap::<Space, (Vec<(u32, Bounds)>, Extents)>::default();
        self.loose.clear();
        for (place, entry) in (0..).zip(&mut self.entries) {
            let settled = entry.settled(frame).copied();
            (entry.in_tree, entry.listed_loose) = (None, settled.is_none() && !entry.items().is_empty());
            self.loose.extend(entry.listed_loose.then_some(place));
            if let Some(item) = settled {
                let ((boxes, extents), bounds) = (boxes.entry(item.space).or_default(), item.volume.bounds());
                boxes.push((place, bounds));
                extents.add(&item, bounds);
            }
        }
        self.spaces.clear();
        for (space, (boxes, tree_extents)) in boxes {
            let mut members = 0..;
            let tree = Bvh::new(boxes, |place| {
                let entry = &mut self.entries[place as usize];
                entry.in_tree = members.next();
                entry.whole
            });
            self.spaces.insert(space, SpaceIndex { tree, tree_extents, ..SpaceIndex::default() });
        }
        (0..self.entries.len()).for_each(|place| self.break_ties(place));
    }

    fn gather_loose(&mut self) {
        for space in self.spaces.values_mut() {
            space.loose.clear();
            space.extents = space.tree_extents;
        }
        for item in self.loose.iter().flat_map(|&entry| self.entries[entry as usize].items()) {
            let space = self.spaces.entry(item.space).or_default();
            space.extents.add(item, item.volume.bounds());
            space.loose.push(*item);
        }
    }

    /// What is wrong with the objects that are left out, in the order in which they were added.
    pub fn faults(&self) -> impl Iterator<Item = &Error> {
        self.faults.values()
    }

    /// Whether any object may have raw stencil state.
    pub fn has_raw_stencil(&self) -> bool {
        self.keys.iter().any(|key| key.stencil.is_some())
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.entries.iter().flat_map(IndexEntry::items)
    }

    pub fn space(&self, space: Space) -> &SpaceIndex {
        self.spaces.get(&space).unwrap_or(&self.nowhere)
    }

    pub fn object_of(&self, item: &Item) -> ObjectId {
        self.entries[item.entry as usize].id
    }

    #[inline]
    pub fn deformation(&self, item: &Item) -> Option<&Deformation> {
        item.deformed.then(|| self.entries[item.entry as usize].deformation.as_ref())?
    }

    /// The portals that cut an item, and their planes. Its instance holds the first.
    pub fn cuts(&self, item: &Item) -> &[(PortalId, DVec4)] {
        self.entries[item.entry as usize].sliced.as_ref().map_or(&[], |sliced| &sliced.1[usize::from(item.shard)].cuts)
    }
}
