//! One image on the device for all the model files that hold the same picture.
//!
//! Each still gets a texture of its own, so destroying or updating one leaves the others as they were.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;

use crate::gpu::DeviceImage;

/// A fingerprint of an image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId([u64; 2]);

impl FileId {
    #[cfg_attr(not(feature = "gltf"), expect(dead_code))]
    pub fn of(file: &[u8]) -> Self {
        // Random, so that no file can be made to pass for another.
        static HASHERS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);
        Self(HASHERS.each_ref().map(|hasher| hasher.hash_one(file)))
    }
}

/// A file, and all that decides which image is made of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SharingKey {
    pub file: FileId,
    pub srgb: bool,
    pub mipmaps: bool,
    pub alpha_is_coverage: bool,
}

/// The images that textures still show, and whose uploads have been queued.
#[derive(Clone, Default)]
pub(super) struct SharedImages(Arc<Mutex<FxHashMap<SharingKey, Weak<DeviceImage>>>>);

impl SharedImages {
    pub fn find(&self, key: SharingKey) -> Option<Arc<DeviceImage>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key)?.upgrade()
    }

    pub fn add(&self, key: SharingKey, image: &Arc<DeviceImage>) {
        let mut images = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        images.retain(|_, image| image.strong_count() > 0);
        images.insert(key, Arc::downgrade(image));
    }
}
