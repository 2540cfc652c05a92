//! The descriptor sets of materials. Those of a material at rest are written once.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use super::features::{Features, MAP_FEATURES};
use super::uniforms::MaterialUniform;
use crate::assets::{Assets, Material, MaterialEntry};
use crate::error::Result;
use crate::gpu::{Binding, Context, Shelf};

/// A material that has not changed for this many frames is at rest.
const RESTING: u64 = 2;

/// What a material adds to a draw.
#[derive(Clone, Copy)]
pub(super) struct BoundMaterial {
    /// Its own, and that of a custom shader's parameters.
    pub sets: [vk::DescriptorSet; 2],
    /// Which maps it has, and how they are read.
    pub features: Features,
}

struct KnownMaterial {
    bound: BoundMaterial,
    stamp: u64,
    /// The revision of the assets' images at which its maps were looked up.
    images: u64,
    changed_in: Option<u64>,
    /// Keeps its sets. Without one they last for the frame in which they were written.
    shelf: Option<Arc<Shelf>>,
    written_in: u64,
}

#[derive(Default)]
pub(super) struct MaterialSets {
    known: FxHashMap<Option<Material>, KnownMaterial>,
    /// The revision at which destroyed materials were last dropped.
    swept: u64,
}

impl MaterialSets {
    pub fn sweep(&mut self, assets: &Assets) {
        if std::mem::replace(&mut self.swept, assets.revisions.bounds) != assets.revisions.bounds {
            self.known.retain(|&material, _| assets.material_or_default(material).is_ok());
        }
    }

    pub fn bind(
        &mut self,
        context: &mut Context,
        assets: &Assets,
        id: Option<Material>,
        entry: &MaterialEntry,
    ) -> Result<BoundMaterial> {
        let (frame, images, known) = (context.frame(), assets.revisions.images, self.known.get(&id));
        let has_maps = |known: &KnownMaterial| {
            known.bound.features.intersects(Features::ALL_MAPS) || !entry.data.textures.is_empty()
        };
        let current = known.filter(|known| known.stamp == entry.stamp && (known.images == images || !has_maps(known)));
        if let Some(known) = current.filter(|known| known.shelf.is_some() || known.written_in == context.recording_id())
        {
            return Ok(known.bound);
        }
        let changed_in = known.and_then(|known| if current.is_some() { known.changed_in } else { Some(frame) });
        let (material, mut maps, mut features) = (&entry.data, [assets.white.binding(); 5], Features::NONE);
        for ((binding, map), (present, decode)) in maps.iter_mut().zip(material.maps()).zip(MAP_FEATURES) {
            let Some(map) = map else { continue };
            let texture = assets.textures.get(map.texture)?;
            features |= present | decode.when(texture.view_is_encoded);
            // Data is read as it was stored, even from a texture that was made as colour.
            let raw = texture.encoded_view.as_ref().filter(|_| decode == Features::NONE);
            *binding = raw.map_or(texture.binding(), |view| Binding::texture(view.raw(), texture.sampler));
        }
        let textures = material.textures.iter().map(|&texture| Ok(assets.textures.get(texture)?.binding()));
        let textures = textures.collect::<Result<Vec<_>>>()?;
        let uniform = MaterialUniform::new(material);
        let blocks = [bytemuck::bytes_of(&uniform), &material.parameters];
        let bindings = |[uniform, parameters]: [_; 2]| {
            [
                [Binding::Uniform(uniform)].into_iter().chain(maps).collect(),
                [&[Binding::Storage(parameters)], &textures[..]].concat(),
            ]
        };
        let (sets, shelf) = if changed_in.is_none_or(|changed| changed + RESTING <= frame) {
            context.lasting_sets(blocks, bindings).map(|(sets, shelf)| (sets, Some(shelf)))?
        } else {
            let [own, parameters] = bindings([context.stream(blocks[0])?, context.stream(blocks[1])?]);
            ([context.descriptor_set("a material", &own)?, context.descriptor_set("a material", &parameters)?], None)
        };
        let (bound, written_in) = (BoundMaterial { sets, features }, context.recording_id());
        self.known.insert(id, KnownMaterial { bound, stamp: entry.stamp, images, changed_in, shelf, written_in });
        Ok(bound)
    }
}
