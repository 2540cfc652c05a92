//! Where something that blocks light has changed, so that only the shadows that show it are drawn again.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::WorldIndex;
use super::item::{BatchKey, Item};
use crate::assets::{AlphaMode, Assets, MaterialData};
use crate::handle::unique_id;
use crate::plan::volume::Volume;
use crate::scene::Space;

/// A shadow map that has missed more changes than this is drawn again sooner than they can be tested.
const REMEMBERED: usize = 2048;

/// A place where a caster or a portal has come or gone.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub volume: Volume,
    pub space: Space,
    pub is_portal: bool,
}

#[derive(Default)]
pub(crate) struct Changes {
    /// How many there have ever been.
    pub position: u64,
    recent: VecDeque<Change>,
    /// For each key, all that its shadow depended on when it was last looked at.
    looks: Vec<u64>,
    /// The assets' revision at that time, unless some texture may change unannounced.
    seen: Option<u64>,
}

impl Changes {
    pub(super) fn push(&mut self, change: Change) {
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(change);
        self.position += 1;
    }

    pub(super) fn push_item(&mut self, item: &Item) {
        if item.casts_shadow {
            self.push(Change { volume: item.volume, space: item.space, is_portal: false });
        }
    }

    /// Those after `position`, unless that was too long ago to remember.
    pub fn since(&self, position: u64) -> Option<impl Iterator<Item = &Change>> {
        Some(self.recent.range(self.recent.len().checked_sub((self.position - position) as usize)?..))
    }
}

/// The stamps of all that shapes a key's shadow. None if one of its textures has no stamp.
fn shadow_look(key: &BatchKey, assets: &Assets) -> Option<impl Hash> {
    let (mesh, material) = (assets.meshes.get(key.mesh).ok()?, assets.material_or_default(key.material).ok()?);
    let (data, mut maps) = (&material.data, [0; 5 + MaterialData::MAX_TEXTURES]);
    let shader = data.shader.and_then(|shader| Some(assets.shaders.get(shader).ok()?.stamp));
    let maps_read = if shader.is_some() { maps.len() } else { usize::from(matches!(data.alpha, AlphaMode::Cut(_))) };
    let textures = data.maps().into_iter().map(|map| Some(map?.texture)).chain(data.textures.iter().copied().map(Some));
    for (stamp, texture) in maps.iter_mut().zip(textures).take(maps_read) {
        *stamp = texture.map_or(Some(0), |texture| assets.textures.get(texture).ok()?.stamp)?;
    }
    Some((mesh.stamp, key.blends(data), (maps_read > 0).then_some(material.stamp), shader, maps))
}

impl WorldIndex {
    /// Notes the casters whose meshes, materials or textures have changed, and those that fog has hidden or revealed.
    pub fn note_other_changes(&mut self, assets: &Assets, revealed: impl Fn(&Item) -> bool) {
        let Self { changes, entries, keys, follow_fog, .. } = self;
        if changes.seen != Some(assets.revisions.looks) || changes.looks.len() < keys.len() {
            changes.seen = Some(assets.revisions.looks);
            let mut look = |key| match shadow_look(key, assets) {
                Some(look) => FxBuildHasher.hash_one(look),
                None => {
                    changes.seen = None;
                    unique_id()
                }
            };
            let looks: Vec<_> = keys.iter().map(&mut look).collect();
            let old = std::mem::replace(&mut changes.looks, looks.clone());
            if !looks.starts_with(&old) {
                let differs =
                    |item: &&Item| old.get(item.key as usize).is_some_and(|&old| old != looks[item.key as usize]);
                entries.iter().flat_map(|entry| entry.items()).filter(differs).for_each(|item| changes.push_item(item));
            }
        }
        follow_fog.retain(|&entry, was| {
            let items = entries[entry as usize].items();
            let now = items.iter().fold(0, |bits, item| bits << 1 | u32::from(revealed(item)));
            if was.replace(now).is_some_and(|was| was != now) {
                items.iter().for_each(|item| changes.push_item(item));
            }
            items.iter().any(Item::follows_fog)
        });
    }
}
