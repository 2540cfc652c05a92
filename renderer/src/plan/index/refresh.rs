//! Brings one object's entry up to date.

use glam::{Affine3A, Vec3A, Vec4};

use super::item::{BatchKey, Instance, Item, NO_PLANE};
use super::{IndexEntry, WorldIndex, ties};
use crate::assets::Assets;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::plan::volume::Volume;
use crate::scene::{Billboard, Object, ObjectId, Shard, ShownIn, World};

/// How many of its neighbours an object is compared with for level faces, so that a heap of them costs linear time.
const NEIGHBOURS: usize = 128;

/// An object that can be drawn.
struct Checked<'a> {
    object: &'a Object,
    bounds: Bounds,
    never_hidden: bool,
}

/// None for an object with nothing to draw.
fn check<'a>(id: ObjectId, object: &'a Object, assets: &Assets) -> Result<Option<Checked<'a>>> {
    let shader = assets.material_or_default(object.material)?.data.shader;
    let bounds = assets.meshes.get(object.mesh)?.bounds_with(object.deformation.as_ref())?;
    object.check(id)?;
    let replaces_depth =
        shader.and_then(|shader| assets.shaders.get(shader).ok()).is_some_and(|it| it.replaces_depth());
    let never_hidden = replaces_depth || object.stencil.is_some() || object.shown_in == ShownIn::Held;
    Ok((!bounds.is_empty()).then_some(Checked { object, bounds, never_hidden }))
}

impl WorldIndex {
    /// The travellers that are in a portal or may have come to be, now that the portals have changed.
    pub(super) fn travellers_by_portals(&self, world: &World, assets: &Assets) -> Vec<ObjectId> {
        let is_near = |entry: &IndexEntry| {
            let object = world.object(entry.id).ok()?;
            let body = object.body(check(entry.id, object, assets).ok()??.bounds).transformed(object.transform);
            self.doorways
                .near(world, object.space, body.center().as_dvec3(), f64::from(body.size().length()) / 2.0)
                .next()
        };
        let entries = self.travellers.iter().map(|&entry| &self.entries[entry as usize]);
        entries.filter(|entry| entry.sliced.is_some() || is_near(entry).is_some()).map(|entry| entry.id).collect()
    }

    pub(super) fn refresh(&mut self, id: ObjectId, world: &World, assets: &Assets, frame: u64) {
        let Ok(object) = world.object(id) else {
            if let Some(entry) = self.entry_of.remove(&id) {
                self.faults.remove(&entry);
                self.travellers.remove(&entry);
                self.fill(entry, None, Vec::new(), frame);
            }
            return;
        };
        let entry = *self.entry_of.entry(id).or_insert_with(|| {
            let (whole, sliced, deformation, in_tree, listed_loose, moved_in, yields) = Default::default();
            self.entries.push(IndexEntry { id, whole, sliced, deformation, in_tree, listed_loose, moved_in, yields });
            self.entries.len() as u32 - 1
        });
        self.faults.remove(&entry);
        let checked = check(id, object, assets).map_err(|fault| self.faults.insert(entry, fault)).ok().flatten();
        let mut shards = Vec::new();
        if let Some(Checked { bounds, .. }) =
            checked.as_ref().filter(|_| object.travels && object.shown_in != ShownIn::Held)
        {
            self.travellers.insert(entry);
            let near = |space, center, radius| self.doorways.near(world, space, center, radius).collect();
            shards = world.shards((object.body(*bounds), object.pivot), object.transform, object.space, near);
        } else {
            self.travellers.remove(&entry);
        }
        self.fill(entry, checked, shards, frame);
        if self.entries[entry as usize].items().iter().any(Item::follows_fog) {
            self.follow_fog.entry(entry).or_default();
        }
    }

    fn intern(&mut self, key: BatchKey) -> u32 {
        *self.key_of.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }

    /// An item for an object or one of its shards, in place of an `old` one. Any difference that a shadow would show
    /// is noted.
    fn item(&mut self, entry: u32, checked: &Checked<'_>, shard: Option<(u8, &Shard)>, old: Option<Item>) -> Item {
        let Checked { object, bounds, never_hidden } = *checked;
        let (transform, space, slice): (Affine3A, _, Vec4) = match shard {
            Some((_, shard)) => (shard.transform.as_affine3a(), shard.space, shard.cuts[0].1.as_vec4()),
            None => (object.transform, object.space, NO_PLANE),
        };
        let (placed, instance) = (object.place_mesh(transform), Instance::new(object, transform, slice));
        let volume = match object.billboard {
            Some(_) => Volume::upright(placed.translation, Vec3A::splat(Billboard::reach(bounds, placed))),
            None => Volume::new(bounds, placed),
        };
        let still = old.filter(|old| (old.volume, old.space) == (volume, space));
        let yields = still.map_or(0, |old| self.keys[old.key as usize].yields);
        // Of a colour only the alpha can reach a shadow.
        let shape = |instance: &Instance| (instance.rows, instance.slice, instance.data, instance.color.w);
        let reshaped = old.is_some_and(|old| shape(&self.instances.all[old.place as usize]) != shape(&instance))
            || self.entries[entry as usize].deformation != object.deformation;
        let item = Item {
            volume,
            anchor: transform.translation.into(),
            key: self.intern(BatchKey { yields, ..BatchKey::of(object, transform, shard.is_some()) }),
            place: self.instances.put(old.map(|old| old.place), instance),
            entry,
            space,
            shard: shard.map_or(0, |(number, _)| number),
            shown_in: object.shown_in,
            fog: object.fog,
            casts_shadow: object.casts_shadow && object.shown_in != ShownIn::Held && object.billboard.is_none(),
            travels: object.travels,
            deformed: object.deformation.is_some(),
            never_hidden,
        };
        if reshaped || old.is_none_or(|old| Item { place: item.place, ..old } != item) {
            old.iter().chain([&item]).for_each(|item| self.changes.push_item(item));
        }
        item
    }

    fn fill(&mut self, place: u32, checked: Option<Checked<'_>>, shards: Vec<Shard>, frame: u64) {
        let entry = &mut self.entries[place as usize];
        let (was_whole, was_sliced) = (entry.whole.take(), entry.sliced.take());
        let (old_items, old_shards) = was_sliced.map(|sliced| *sliced).unwrap_or_default();
        if old_shards != shards {
            old_items.iter().for_each(|item| self.changes.push_item(item));
        }
        let (mut old, mut whole, mut items) = (was_whole.into_iter().chain(old_items), None, Vec::new());
        if let Some(checked) = &checked {
            whole = shards.is_empty().then(|| self.item(place, checked, None, old.next()));
            items.extend((0..).zip(&shards).map(|shard| self.item(place, checked, Some(shard), old.next())));
        }
        for gone in old {
            self.changes.push_item(&gone);
            self.instances.release(gone.place);
        }
        let entry = &mut self.entries[place as usize];
        entry.deformation = checked.and_then(|checked| checked.object.deformation.clone());
        let whereabouts = |item: Item| (item.volume, item.space, item.casts_shadow, item.never_hidden);
        let moved = was_whole.map(whereabouts) != whole.map(whereabouts) || !items.is_empty();
        if let (Some(member), Some(was)) = (entry.in_tree, was_whole) {
            self.spaces.entry(was.space).or_default().tree.members[member as usize] = whole.filter(|_| !moved);
        }
        if moved {
            let is_new = was_whole.is_none() && old_shards.is_empty();
            (entry.in_tree, entry.yields, entry.moved_in) = (None, None, (!is_new).then_some(frame));
            if !std::mem::replace(&mut entry.listed_loose, true) {
                self.loose.push(place);
            }
        }
        (entry.whole, entry.sliced) = (whole, (!items.is_empty()).then(|| Box::new((items, shards))));
    }

    /// Has an object that has just come to rest yield to those that lay level with it before.
    pub(super) fn break_ties(&mut self, place: usize) {
        let IndexEntry { whole: Some(item), in_tree: Some(member), yields: None, .. } = self.entries[place] else {
            return;
        };
        let (Bounds { min, max }, margin) = (item.volume.bounds(), ties::tolerance(&item.volume));
        let bounds = Bounds { min: min - margin, max: max + margin };
        let neighbours = self.spaces[&item.space].tree.near(bounds).take(NEIGHBOURS).flatten();
        let touching =
            neighbours.filter(|other| other.shown_in != ShownIn::Occluder && other.volume.bounds().touches(bounds));
        let earlier = touching.filter_map(|other| Some((self.entries[other.entry as usize].yields?, &other.volume)));
        let level = earlier.filter(|(_, other)| ties::are_level(&item.volume, other));
        let yields = level.map(|(yields, _)| yields + 1).max().unwrap_or(0).min(ties::MAX_YIELD);
        let item = Some(Item { key: self.intern(BatchKey { yields, ..self.keys[item.key as usize] }), ..item });
        (self.entries[place].whole, self.entries[place].yields) = (item, Some(yields));
        if let Some(space) = item.and_then(|item| self.spaces.get_mut(&item.space)) {
            space.tree.members[member as usize] = item;
        }
    }
}
