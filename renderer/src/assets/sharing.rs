//! One image on the device for all the model files that hold the same picture.
//!
//! Each still gets a texture of its own, so destroying or updating one leaves the others as they were.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::{Assets, Texture, TextureEntry};
use crate::error::Result;
use crate::gpu::{Context, DeviceImage, Sampler};

/// The images that textures still show, by a fingerprint of their files and of how they were read.
#[derive(Default)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code))]
pub(super) struct SharedImages {
    images: FxHashMap<[u64; 2], Weak<DeviceImage>>,
    /// Random, so that no file can be made to pass for another.
    hashers: [std::hash::RandomState; 2],
}

impl Assets {
    /// A texture of the picture in `file`. `decode` is called only if no other texture shows it.
    #[cfg(feature = "gltf")]
    pub fn share_texture<Fault: From<crate::error::Error>>(
        &mut self,
        context: &mut Context,
        (file, space, mipmaps): (&[u8], super::ColorSpace, bool),
        sampler: Sampler,
        decode: impl FnOnce() -> Result<super::TextureData, Fault>,
    ) -> Result<Texture, Fault> {
        use std::hash::BuildHasher;
        let SharedImages { images, hashers } = &mut self.shared_images;
        let fingerprint = hashers.each_ref().map(|hasher| hasher.hash_one((file, space, mipmaps)));
        let entry = match images.get(&fingerprint).and_then(Weak::upgrade) {
            Some(image) => {
                TextureEntry::of_image(context, "shared texture", &image, Sampler { anisotropic: mipmaps, ..sampler })?
            }
            None => {
                let entry =
                    TextureEntry::new(context, &decode()?.color_space(space).mipmaps(mipmaps).sampler(sampler))?;
                images.retain(|_, image| image.strong_count() > 0);
                images.extend(entry.image.as_ref().map(|image| (fingerprint, Arc::downgrade(image))));
                entry
            }
        };
        Ok(self.textures.insert(TextureEntry { shared: true, ..entry }))
    }

    /// Gives a texture a copy of the `shared` image, which is its own to change.
    pub(super) fn unshare(
        &mut self,
        context: &mut Context,
        texture: Texture,
        shared: &Arc<DeviceImage>,
    ) -> Result<Arc<DeviceImage>> {
        let (entry, copy) =
            (self.textures.get_mut(texture)?, Arc::new(DeviceImage::new(&context.gpu, "texture", shared.info)?));
        let sampler = entry.sampler;
        *entry = TextureEntry { sampler, ..TextureEntry::of_image(context, "texture", &copy, Sampler::default())? };
        self.revisions.images += 1;
        context.uploads.duplicate(shared, &copy);
        Ok(copy)
    }
}
