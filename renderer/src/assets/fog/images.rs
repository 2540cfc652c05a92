//! A fog on the device.

use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Context, DeviceImage, ImageInfo, Owned};

/// Each rests ready to be sampled and keeps its contents, so that only tiles near a change are redone.
pub(crate) struct FogImages {
    /// The cells' shades, two to a texel.
    pub cells: DeviceImage,
    /// The same, blurred and upscaled along the columns.
    pub half_blurred: DeviceImage,
    pub blurred: Arc<DeviceImage>,
    /// The count of abandoned frames when the images were last written; `None` while they hold nothing.
    pub written_at: Option<u64>,
    /// Rises each time that they are written.
    pub revision: u64,
}

impl FogImages {
    pub fn new(context: &Context, cells: Extent, upscale: u32) -> Result<Self> {
        // The only 8-bit format that every device can both store to and filter.
        let image = |name, width, height, usage| {
            let usage = usage | vk::ImageUsageFlags::SAMPLED;
            let info = ImageInfo::new(Extent::new(width, height), vk::Format::R8G8B8A8_UNORM, usage);
            DeviceImage::new(&context.gpu, name, info)
        };
        let (pairs, rows, storage) = (cells.width.div_ceil(2), cells.height * upscale, vk::ImageUsageFlags::STORAGE);
        Ok(Self {
            blurred: Arc::new(image("fog", cells.width * upscale, rows, storage | vk::ImageUsageFlags::TRANSFER_SRC)?),
            half_blurred: image("fog half blurred", pairs, rows, storage)?,
            cells: image("fog cells", pairs, cells.height, vk::ImageUsageFlags::TRANSFER_DST)?,
            written_at: None,
            revision: 0,
        })
    }

    /// A view of the blurred image that keeps its alpha and makes its colour black.
    pub fn alpha_view(&self, context: &Context) -> Result<Owned<vk::ImageView>> {
        let (image, zero) = (&self.blurred, vk::ComponentSwizzle::ZERO);
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(image.info.aspects()).level_count(1).layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(image.raw())
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(image.info.format)
            .components(vk::ComponentMapping::default().r(zero).g(zero).b(zero))
            .subresource_range(range);
        // SAFETY: the image is alive, and the view has its own format and its one level.
        context.gpu.own("fog for a minimap", unsafe { context.gpu.device.create_image_view(&info, None) })
    }
}
