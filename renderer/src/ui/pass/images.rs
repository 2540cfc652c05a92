//! The images behind coverage and layers.

use std::rc::Rc;
use std::sync::Arc;

use ash::vk;
use glam::{IVec2, UVec2};

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Context, DeviceImage, ImageInfo, Tracked};
use crate::ui::plan::coverage::store::CoverageStore;
use crate::ui::plan::layers::passes::check_layer_memory;

/// How many frames an unused image is kept.
const PATIENCE: u64 = 120;
/// The same while new images are being made. A group that grows would otherwise leave one behind at every step.
const PATIENCE_UNDER_CHANGE: u64 = 4;
const FEWEST_ROWS: u32 = 16;

/// The coverage store's bytes, row after row.
#[derive(Default)]
pub(super) struct CoverageImage {
    image: Option<Arc<DeviceImage>>,
    /// In this frame. An upload is dropped with its image, and an earlier pass may still need it.
    outgrown: Vec<Arc<DeviceImage>>,
    last_used: u64,
}

impl CoverageImage {
    /// The width and the greatest height: a power of two.
    pub fn side(context: &Context) -> u32 {
        if context.gpu.facts.max_side() >= 8192 { 8192 } else { 4096 }
    }

    pub fn begin_frame(&mut self, frame: u64) {
        self.image.take_if(|_| frame - self.last_used > PATIENCE);
        self.outgrown.clear();
    }

    /// Queues the upload of what the store has gained. Bytes that an earlier canvas of this frame reads do not change.
    pub fn update(&mut self, context: &mut Context, store: &mut CoverageStore) -> Result<vk::ImageView> {
        let (width, length) = (Self::side(context) as usize, store.bytes().len());
        let rows = length.div_ceil(width) as u32;
        self.outgrown.extend(self.image.take_if(|image| image.info.extent.height < rows));
        let image = match self.image.take() {
            Some(image) => image,
            None => {
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
                let extent = Extent::new(width as u32, rows.next_power_of_two().max(FEWEST_ROWS));
                let image = Arc::new(DeviceImage::new(
                    &context.gpu,
                    "canvas coverage",
                    ImageInfo::new(extent, vk::Format::R8_UNORM, usage),
                )?);
                context.uploads.initialize(&image, None);
                store.uploaded = 0;
                image
            }
        };
        if store.uploaded < length {
            let first_row = store.uploaded / width;
            let area = Extent::new(width as u32, rows - first_row as u32);
            let mut bytes = Vec::with_capacity(area.area());
            bytes.extend_from_slice(&store.bytes()[first_row * width..]);
            bytes.resize(area.area(), 0);
            context.uploads.write(&image, area.at(IVec2::new(0, first_row as i32)), bytes);
            store.uploaded = length;
        }
        self.last_used = context.frame();
        Ok(self.image.insert(image).view())
    }
}

/// Images that layers are drawn in. Each serves one canvas in a frame, since all are prepared before any is drawn.
#[derive(Default)]
pub(super) struct SheetPool {
    images: Vec<PooledImage>,
    texels_taken: u64,
}

struct PooledImage {
    image: Arc<DeviceImage>,
    /// 0 once it is taken in this frame.
    idle_frames: u64,
}

impl SheetPool {
    pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

    pub fn begin_frame(&mut self) {
        self.images.iter_mut().for_each(|pooled| pooled.idle_frames += 1);
        self.images.retain(|pooled| pooled.idle_frames <= PATIENCE);
        self.texels_taken = 0;
    }

    pub fn take_colors(&mut self, context: &Context, sizes: &[UVec2]) -> Result<Vec<Rc<Tracked>>> {
        let texels = self.texels_taken + sizes.iter().map(|size| size.as_u64vec2().element_product()).sum::<u64>();
        check_layer_memory(texels)?;
        self.texels_taken = texels;
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        sizes.iter().map(|&size| self.take(context, "canvas layers", size, Self::FORMAT, usage)).collect()
    }

    pub fn take_stencil(&mut self, context: &Context, size: UVec2) -> Result<Rc<Tracked>> {
        let format = context.gpu.facts.depth_format.into();
        self.take(context, "stencil of canvas layers", size, format, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
    }

    fn take(
        &mut self,
        context: &Context,
        name: &str,
        size: UVec2,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> Result<Rc<Tracked>> {
        let info = ImageInfo::new(Extent::new(size.x, size.y), format, usage);
        let image = match self.images.iter_mut().find(|pooled| pooled.idle_frames > 0 && pooled.image.info == info) {
            Some(pooled) => {
                pooled.idle_frames = 0;
                pooled.image.clone()
            }
            None => {
                self.images.retain(|pooled| pooled.idle_frames < PATIENCE_UNDER_CHANGE);
                let image = Arc::new(DeviceImage::new(&context.gpu, name, info)?);
                self.images.push(PooledImage { image: image.clone(), idle_frames: 0 });
                image
            }
        };
        Ok(Rc::new(Tracked::own(image)))
    }
}
