//! The images that whole frames are drawn in. They hold nothing between frames, so all frames share them.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::{DeviceImage, Gpu, ImageInfo};

/// How many frames an unused image is kept, for a target that is drawn only now and then.
const PATIENCE: u64 = 120;

#[derive(Default)]
pub(super) struct Attachments {
    frame: u64,
    /// Each with the last frame that used it.
    images: Vec<(Arc<DeviceImage>, u64)>,
}

impl Attachments {
    pub fn begin_frame(&mut self, frame: u64) {
        self.frame = frame;
        self.images.retain(|&(_, used)| frame - used < PATIENCE);
    }

    pub fn get(&mut self, gpu: &Gpu, name: &str, info: ImageInfo) -> Result<Arc<DeviceImage>> {
        if let Some((image, used)) = self.images.iter_mut().find(|(image, _)| image.info == info) {
            *used = self.frame;
            return Ok(image.clone());
        }
        // A window that is being dragged to a new size would otherwise leave a set behind at every step.
        self.images.retain(|&(_, used)| self.frame - used < 2);
        let image = Arc::new(DeviceImage::new(gpu, name, info)?);
        self.images.push((image.clone(), self.frame));
        Ok(image)
    }

    pub fn bytes(&self) -> u64 {
        self.images.iter().map(|(image, _)| image.bytes()).sum()
    }
}
