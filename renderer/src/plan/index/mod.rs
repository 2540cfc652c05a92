//! What a renderer remembers of a world from frame to frame.
//!
//! Objects that keep still sit in a tree for their space. One that moves leaves the tree for a loose list, which is
//! tested one by one, and goes back at the next rebuild after it has come to rest.

pub(crate) mod item;
mod ties;

use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::error::{Result, check_limit};
use crate::plan::bvh::Bvh;
use crate::plan::frustum::Frustum;
use crate::plan::index::item::{BatchKey, Item};
use crate::resources::Resources;
use crate::scene::{Object, ObjectId, Space, World};

/// How many worlds are remembered at once.
const REMEMBERED_WORLDS: usize = 8;
/// An object that has not moved for this many updates is at rest.
const RESTING: u64 = 2;
/// How many of its neighbours an object is compared with for level faces, so that a heap of them costs linear time.
const NEIGHBOURS: usize = 128;

struct IndexEntry {
    id: ObjectId,
    /// None once the object is gone or has nothing to draw.
    item: Option<Item>,
    in_tree: bool,
    listed_loose: bool,
    travels: bool,
    moved_in: u64,
    /// None until it has come to rest and been compared with its neighbours.
    yields: Option<u8>,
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
struct SpaceIndex {
    tree: Bvh,
    tree_extents: Extents,
    /// This frame's copies of the loose items, with travellers split.
    loose: Vec<Item>,
    /// Those of the tree and the loose items together.
    extents: Extents,
}

#[derive(Default)]
pub(crate) struct WorldIndex {
    world: u64,
    /// The journal's position and the resources' revision that the slots reflect.
    seen: Option<(u64, u64)>,
    updates: u64,
    slots: Vec<IndexEntry>,
    slot_of: FxHashMap<ObjectId, u32>,
    loose: Vec<u32>,
    spaces: FxHashMap<Space, SpaceIndex>,
    pub(crate) kinds: Vec<BatchKey>,
    kind_of: FxHashMap<BatchKey, u32>,
}

/// The indices of the worlds drawn lately, most recent first.
#[derive(Default)]
pub(crate) struct Indices(Vec<WorldIndex>);

impl Indices {
    pub fn update(&mut self, world: &World, resources: &Resources) -> Result<&WorldIndex> {
        check_limit("the number of objects", world.objects.len(), World::MAX_OBJECTS)?;
        let known = self.0.iter().position(|index| index.world == world.journal.id).map(|place| self.0.remove(place));
        // Slots and kinds are never reused, so an index that has outlived most of them starts afresh.
        let cluttered = |index: &WorldIndex| index.slots.len().max(index.kinds.len()) > 4 * world.objects.len() + 1024;
        let mut index = known
            .filter(|index| !cluttered(index))
            .unwrap_or_else(|| WorldIndex { world: world.journal.id, ..WorldIndex::default() });
        // An index that fails part way is dropped, and so finds the same fault again until it is mended.
        index.update(world, resources)?;
        self.0.truncate(REMEMBERED_WORLDS - 1);
        self.0.insert(0, index);
        Ok(&self.0[0])
    }
}

impl WorldIndex {
    fn update(&mut self, world: &World, resources: &Resources) -> Result<()> {
        self.updates += 1;
        let current = self.seen.filter(|&(_, revision)| revision == resources.assets.revisions.bounds);
        let touched: Vec<_> = match current.and_then(|(position, _)| world.journal.since(position)) {
            Some(touched) => touched.collect(),
            None => {
                let gone = self.slot_of.keys().copied().filter(|&id| world.object(id).is_err());
                gone.chain(world.objects().map(|(id, _)| id)).collect()
            }
        };
        touched.into_iter().try_for_each(|id| self.refresh(id, world.object(id).ok(), resources))?;
        self.seen = Some((world.journal.position, resources.assets.revisions.bounds));
        let settled = self.loose.iter().filter(|&&slot| self.has_settled(&self.slots[slot as usize])).count();
        if settled > self.slots.len() / 64 {
            self.rebuild();
        }
        self.gather_loose(world, resources)
    }

    fn has_settled(&self, slot: &IndexEntry) -> bool {
        !slot.travels && (slot.moved_in == 0 || slot.moved_in + RESTING <= self.updates)
    }

    fn intern(&mut self, kind: BatchKey) -> u32 {
        *self.kind_of.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            self.kinds.len() as u32 - 1
        })
    }

    fn refresh(&mut self, id: ObjectId, object: Option<&Object>, resources: &Resources) -> Result<()> {
        let Some(object) = object else {
            if let Some(slot) = self.slot_of.remove(&id) {
                self.slots[slot as usize].item = None;
            }
            return Ok(());
        };
        object.check()?;
        object.material.map(|material| resources.assets.materials.get(material)).transpose()?;
        let mesh = resources.assets.meshes.get(object.mesh)?;
        let kind = self.intern(BatchKey::of(object, object.transform, false));
        let item = (!mesh.bounds.is_empty()).then(|| Item::new(object, mesh.bounds, object.transform, kind));
        let place = *self.slot_of.entry(id).or_insert_with(|| {
            self.slots.push(IndexEntry {
                id,
                item: None,
                in_tree: false,
                listed_loose: false,
                travels: false,
                moved_in: 0,
                yields: None,
            });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[place as usize];
        let whereabouts = |item: &Option<Item>| item.as_ref().map(|item| (item.volume, item.space, item.casts_shadow));
        if whereabouts(&slot.item) != whereabouts(&item) || object.travels {
            // A new object counts as at rest, so that a world's first frame builds its tree.
            slot.moved_in = if slot.item.is_some() { self.updates } else { 0 };
            (slot.in_tree, slot.yields) = (false, None);
            if !std::mem::replace(&mut slot.listed_loose, true) {
                self.loose.push(place);
            }
        }
        (slot.item, slot.travels) = (item, object.travels);
        self.apply_yield(place as usize);
        Ok(())
    }

    fn rebuild(&mut self) {
        let mut boxes = FxHashMap::<Space, (Vec<(u32, Bounds)>, Extents)>::default();
        self.loose.clear();
        for place in 0..self.slots.len() {
            let settled = self.has_settled(&self.slots[place]);
            let slot = &mut self.slots[place];
            (slot.in_tree, slot.listed_loose) = (slot.item.is_some() && settled, slot.item.is_some() && !settled);
            match &slot.item {
                Some(item) if settled => {
                    let ((boxes, extents), bounds) = (boxes.entry(item.space).or_default(), item.volume.bounds());
                    boxes.push((place as u32, bounds));
                    extents.add(item, bounds);
                }
                Some(_) => self.loose.push(place as u32),
                None => {}
            }
        }
        let plant = |(space, (boxes, tree_extents))| {
            (space, SpaceIndex { tree: Bvh::new(boxes), tree_extents, ..SpaceIndex::default() })
        };
        self.spaces = boxes.into_iter().map(plant).collect();
        (0..self.slots.len()).for_each(|place| self.break_ties(place));
    }

    /// Has an object that has just come to rest yield to those that lay level with it before.
    fn break_ties(&mut self, place: usize) {
        let IndexEntry { item: Some(item), in_tree: true, yields: None, .. } = &self.slots[place] else { return };
        let (Bounds { min, max }, margin) = (item.volume.bounds(), ties::tolerance(&item.volume));
        let bounds = Bounds { min: min - margin, max: max + margin };
        let neighbours =
            self.spaces[&item.space].tree.near(bounds).take(NEIGHBOURS).map(|other| &self.slots[other as usize]);
        let earlier = neighbours.filter_map(|other| Some((other.yields?, &other.item.as_ref()?.volume)));
        let level = earlier.filter(|(_, other)| other.bounds().touches(bounds) && ties::are_level(&item.volume, other));
        self.slots[place].yields = Some(level.map(|(yields, _)| yields + 1).max().unwrap_or(0).min(ties::MAX_YIELD));
        self.apply_yield(place);
    }

    fn apply_yield(&mut self, place: usize) {
        if let IndexEntry { item: Some(item), yields: Some(yields @ 1..), .. } = self.slots[place] {
            let kind = self.intern(BatchKey { yields, ..self.kinds[item.kind as usize] });
            self.slots[place].item = Some(Item { kind, ..item });
        }
    }

    fn gather_loose(&mut self, world: &World, resources: &Resources) -> Result<()> {
        for space in self.spaces.values_mut() {
            space.loose.clear();
            space.extents = space.tree_extents;
        }
        for listed in 0..self.loose.len() {
            let IndexEntry { id, item: Some(item), travels, .. } = self.slots[self.loose[listed] as usize] else {
                continue;
            };
            if !travels {
                self.add_loose(item);
                continue;
            }
            let object = world.object(id)?;
            let bounds = resources.assets.meshes.get(object.mesh)?.bounds;
            let Some(split) = world.split(object.body(bounds), object.transform, object.space) else {
                self.add_loose(item);
                continue;
            };
            for piece in [split.near, split.far] {
                let mut item = Item::new(
                    object,
                    bounds,
                    piece.transform,
                    self.intern(BatchKey::of(object, piece.transform, true)),
                );
                (item.space, item.instance.slice) = (piece.space, piece.plane);
                self.add_loose(item);
            }
        }
        Ok(())
    }

    fn add_loose(&mut self, item: Item) {
        let space = self.spaces.entry(item.space).or_default();
        space.extents.add(&item, item.volume.bounds());
        space.loose.push(item);
    }

    /// Whether any object may have raw stencil state.
    pub fn has_raw_stencil(&self) -> bool {
        self.kinds.iter().any(|kind| kind.stencil.is_some())
    }

    pub fn extents(&self, space: Space) -> Extents {
        self.spaces.get(&space).map(|space| space.extents).unwrap_or_default()
    }

    /// Calls `found` with each item of `space` whose box is not wholly outside one of the frustum's planes.
    pub(crate) fn visit<'a>(&'a self, space: Space, frustum: &Frustum, mut found: impl FnMut(&'a Item)) {
        let Some(space) = self.spaces.get(&space) else { return };
        space.tree.visit(frustum, &mut |slot, inside| {
            if let IndexEntry { item: Some(item), in_tree: true, .. } = &self.slots[slot as usize]
                && (inside || frustum.touches(&item.volume))
            {
                found(item);
            }
        });
        space.loose.iter().filter(|item| frustum.touches(&item.volume)).for_each(found);
    }
}
