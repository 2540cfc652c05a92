//! The images behind the atlas's pages.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Context, DeviceImage, ImageInfo};
use crate::ui::plan::atlas::{ImageAtlas, PageId};

#[derive(Default)]
pub(super) struct AtlasImages(FxHashMap<PageId, Arc<DeviceImage>>);

impl AtlasImages {
    /// Frees the pages that the atlas has dropped. Until now, an earlier pass of the frame may have waited for their uploads.
    pub fn begin_frame(&mut self, atlas: &mut ImageAtlas) {
        let alive: FxHashSet<_> = atlas.pages().map(|page| page.id).collect();
        self.0.retain(|id, _| alive.contains(id));
    }

    /// Makes the new pages, and queues their uploads.
    pub fn update(&mut self, context: &mut Context, atlas: &mut ImageAtlas) -> Result<()> {
        let extent = |size: glam::UVec2| Extent::new(size.x, size.y);
        for page in atlas.pages().filter(|page| page.is_in_use_in(context.frame())).collect::<Vec<_>>() {
            if let Entry::Vacant(slot) = self.0.entry(page.id) {
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
                let info = ImageInfo::new(extent(page.size), vk::Format::R8G8B8A8_UNORM, usage);
                let image = Arc::new(DeviceImage::new(&context.gpu, "canvas atlas", info)?);
                context.uploads.initialize(&image, None);
                slot.insert(image);
            }
            for arrival in page.arrivals.drain(..) {
                let area = extent(arrival.size()).at(arrival.origin.as_ivec2());
                context.uploads.write(&self.0[&page.id], area, arrival.bytes());
            }
        }
        Ok(())
    }

    pub fn view(&self, page: PageId) -> vk::ImageView {
        self.0[&page].view()
    }
}
