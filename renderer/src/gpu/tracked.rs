//! Barriers for an image that several passes use in turn.

use std::cell::Cell;
use std::sync::Arc;

use ash::vk;

use super::{Access, DeviceImage, Encoder, Gpu, ImageUse};
use crate::error::Result;

/// An image, and what it was last used for.
pub(crate) struct Tracked {
    pub raw: vk::Image,
    pub aspects: vk::ImageAspectFlags,
    pub layer: u32,
    last: Cell<ImageUse>,
    /// Keeps one of Embrasure's own alive.
    own: Option<Arc<DeviceImage>>,
}

impl Tracked {
    /// One of Embrasure's images, whose contents may go.
    pub fn own(image: Arc<DeviceImage>) -> Self {
        use vk::ImageUsageFlags as Usage;
        let uses = [
            (Usage::COLOR_ATTACHMENT, Access::COLOR),
            (Usage::DEPTH_STENCIL_ATTACHMENT, Access::DEPTH),
            (Usage::SAMPLED, Access::SAMPLED),
            (Usage::STORAGE, Access::COMPUTE),
            (Usage::TRANSFER_SRC | Usage::TRANSFER_DST, Access::TRANSFER),
        ];
        // An earlier frame may have left it in any of the uses that it was made for.
        let possible = uses.into_iter().filter(|(usage, _)| image.info.usage.intersects(*usage));
        let none = Access(vk::PipelineStageFlags2::NONE, vk::AccessFlags2::NONE);
        let earlier = possible.fold(none, |all, (_, one)| Access(all.0 | one.0, all.1 | one.1));
        let last = Cell::new(ImageUse(earlier, vk::ImageLayout::UNDEFINED));
        Self { raw: image.raw(), aspects: image.info.aspects(), layer: 0, last, own: Some(image) }
    }

    /// A layer of a host's colour image, which anything may have used.
    pub fn host(raw: vk::Image, layer: u32, layout: vk::ImageLayout) -> Self {
        Self {
            raw,
            aspects: vk::ImageAspectFlags::COLOR,
            layer,
            last: Cell::new(ImageUse(Access::ANY, layout)),
            own: None,
        }
    }

    /// Records the barrier from its last use to the `next`.
    pub fn ready(&self, encoder: &Encoder, next: ImageUse) {
        let range = vk::ImageSubresourceRange::default().aspect_mask(self.aspects).level_count(1).layer_count(1);
        encoder.transition_range(self.raw, range.base_array_layer(self.layer), self.last.replace(next), next);
    }

    /// A view that is retired at once, and so lasts for this frame.
    pub fn view(&self, gpu: &Gpu, format: vk::Format, aspects: vk::ImageAspectFlags) -> Result<vk::ImageView> {
        match &self.own {
            Some(image) if (image.info.format, self.aspects) == (format, aspects) => Ok(image.view()),
            _ => Ok(gpu.view_of_part("attachment", self.raw, format, aspects, 0..1, self.layer)?.raw()),
        }
    }
}
