//! The portals of a world by where they are, for travellers and for light.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::changes::{Change, Changes};
use crate::bounds::Bounds;
use crate::plan::bvh::Bvh;
use crate::plan::volume::Volume;
use crate::scene::{Face, PortalId, Space, World};

#[derive(Default)]
pub(crate) struct Doorways {
    /// The count of the world's portal edits that these reflect.
    pub seen: Option<u64>,
    /// Each face by its portal, and whether it is the back.
    trees: FxHashMap<Space, Bvh<(PortalId, bool)>>,
    /// Each portal's stamp and place.
    known: FxHashMap<PortalId, (u64, Change)>,
}

/// The flat box around a face's outline and a `margin` beyond it, in its own units.
pub(crate) fn volume_of(face: &Face<'_>, margin: f64) -> Volume {
    let corners = face.placed.figure.hull.iter().flat_map(|&corner| [corner - margin, corner + margin]);
    Volume::new(
        Bounds::around(corners.map(|corner| corner.as_vec2().extend(0.0))),
        face.placed.world_from_local.as_affine3a(),
    )
}

impl Doorways {
    /// Says whether any portal had been edited.
    pub(super) fn update(&mut self, world: &World, changes: &mut Changes) -> bool {
        if self.seen.replace(world.journal.portal_edits) == Some(world.journal.portal_edits) {
            return false;
        }
        let faces: Vec<_> = world.all_faces().collect();
        let (mut boxes, mut old) = (FxHashMap::<Space, Vec<_>>::default(), std::mem::take(&mut self.known));
        for (number, face) in (0..).zip(&faces) {
            let change = Change { volume: volume_of(face, 0.0), space: face.portal().space, is_portal: true };
            boxes.entry(change.space).or_default().push((number, change.volume.bounds()));
            if !face.back {
                self.known.insert(face.id, (face.placed.stamp, change));
                match old.get(&face.id) {
                    Some(&(stamp, _)) if stamp == face.placed.stamp => _ = old.remove(&face.id),
                    _ => changes.push(change),
                }
            }
        }
        old.into_values().for_each(|(_, change)| changes.push(change));
        let side = |number: u32| (faces[number as usize].id, faces[number as usize].back);
        self.trees = boxes.into_iter().map(|(space, boxes)| (space, Bvh::new(boxes, side))).collect();
        true
    }

    /// The faces in `space` that may touch a sphere, whose radius may be infinite.
    pub fn near<'a>(
        &self,
        world: &'a World,
        space: Space,
        center: DVec3,
        radius: f64,
    ) -> impl Iterator<Item = Face<'a>> {
        let sides =
            self.trees.get(&space).into_iter().flat_map(move |tree| tree.near(Bounds::of_sphere(center, radius)));
        let faces = sides.filter_map(|&(id, back)| world.face(id, back));
        faces.filter(move |face| face.center().distance(center) <= radius + face.radius())
    }
}
