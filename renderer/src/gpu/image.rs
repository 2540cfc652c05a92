//! Images and their views.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::vk;

use super::device::Memory;
use super::memory::prefer_types;
use super::{Gpu, MemoryLocation, MemoryRequest, Msaa, Owned, color_views};
use crate::error::{Doing, Result};
use crate::extent::Extent;

/// A device allows only a few thousand allocations, so smaller images share theirs whatever the driver prefers.
const DEDICATED_FROM_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageInfo {
    pub extent: Extent,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub mip_levels: u32,
    pub msaa: Msaa,
    /// Whether an 8-bit colour image may be viewed both as sRGB and as UNORM.
    pub mutable: bool,
}

impl ImageInfo {
    pub fn new(extent: Extent, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { extent, format, usage, mip_levels: 1, msaa: Msaa::X1, mutable: false }
    }

    pub fn aspects(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            vk::Format::D24_UNORM_S8_UINT | vk::Format::D32_SFLOAT_S8_UINT => {
                vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL
            }
            _ => vk::ImageAspectFlags::COLOR,
        }
    }
}

/// A 2D image in device memory, with a view of all of it.
pub(crate) struct DeviceImage {
    view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    memory: Memory,
    pub info: ImageInfo,
    has_transparency: AtomicBool,
}

impl DeviceImage {
    pub fn new(gpu: &Gpu, name: &str, info: ImageInfo) -> Result<Self> {
        info.extent.check("an image", gpu.facts.max_side())?;
        let attachment = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        let only_attached = attachment.contains(info.usage);
        let transient = if only_attached { vk::ImageUsageFlags::TRANSIENT_ATTACHMENT } else { Default::default() };
        let mut create = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(info.format)
            .extent(vk::Extent2D::from(info.extent).into())
            .mip_levels(info.mip_levels)
            .array_layers(1)
            .samples(info.msaa.into())
            .usage(info.usage | transient);
        // Listing the view formats lets drivers keep the image compressed.
        let views = color_views(info.format).filter(|_| info.mutable);
        let mut list = vk::ImageFormatListCreateInfo::default();
        if let Some(views) = &views {
            list = list.view_formats(views);
            create = create.flags(vk::ImageCreateFlags::MUTABLE_FORMAT).push_next(&mut list);
        }
        // SAFETY: the extent was checked, and the memory is allocated to the image's own requirements.
        unsafe {
            let raw = gpu.own(name, gpu.device.create_image(&create, None))?;
            let mut dedicated = vk::MemoryDedicatedRequirements::default();
            let mut answer = vk::MemoryRequirements2::default().push_next(&mut dedicated);
            let question = vk::ImageMemoryRequirementsInfo2::default().image(raw.raw());
            gpu.device.get_image_memory_requirements2(&question, &mut answer);
            let mut requirements = answer.memory_requirements;
            // Only a transient image is offered these types. A tiled GPU may then never back it at all.
            let lazy = prefer_types(&mut requirements, gpu.facts.memory_types.lazy);
            let large = requirements.size >= DEDICATED_FROM_BYTES;
            let preferred =
                large && (dedicated.prefers_dedicated_allocation == vk::TRUE || gpu.facts.quirks.dedicates_images);
            let dedicated_to = (lazy || preferred).then(|| raw.raw());
            let location = MemoryLocation::Device;
            let memory = gpu.allocate(&MemoryRequest { name, requirements, location, linear: false, dedicated_to })?;
            gpu.device.bind_image_memory(raw.raw(), memory.block.memory, memory.block.offset).doing(name)?;
            let view = gpu.view(name, raw.raw(), info.format, info.aspects(), info.mip_levels)?;
            Ok(Self { view, raw, memory, info, has_transparency: false.into() })
        }
    }

    pub fn raw(&self) -> vk::Image {
        self.raw.raw()
    }

    pub fn view(&self) -> vk::ImageView {
        self.view.raw()
    }

    /// Says that some of its texels are not opaque, or are about to be.
    pub fn note_transparency(&self) {
        self.has_transparency.store(true, Ordering::Relaxed);
    }

    /// Whether its mipmaps may have to be weighted by alpha, which is done by drawing to them.
    pub fn may_weigh_by_alpha(&self) -> bool {
        self.info.mip_levels > 1 && self.info.usage.contains(vk::ImageUsageFlags::COLOR_ATTACHMENT)
    }

    pub fn weighs_by_alpha(&self) -> bool {
        self.may_weigh_by_alpha() && self.has_transparency.load(Ordering::Relaxed)
    }

    pub fn bytes(&self) -> u64 {
        self.memory.size
    }
}

impl Gpu {
    /// A view of the first `mip_levels` of a live 2D image.
    pub fn view(
        &self,
        name: &str,
        image: vk::Image,
        format: vk::Format,
        aspects: vk::ImageAspectFlags,
        mip_levels: u32,
    ) -> Result<Owned<vk::ImageView>> {
        self.view_of_part(name, image, format, aspects, 0..mip_levels, 0)
    }

    /// A view of some `levels` of one `layer`.
    pub fn view_of_part(
        &self,
        name: &str,
        image: vk::Image,
        format: vk::Format,
        aspects: vk::ImageAspectFlags,
        levels: Range<u32>,
        layer: u32,
    ) -> Result<Owned<vk::ImageView>> {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects).base_array_layer(layer).layer_count(1);
        let range = range.base_mip_level(levels.start).level_count(levels.len() as u32);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        // SAFETY: the image is Embrasure's own, or a host's that it vouched for.
        self.own(name, unsafe { self.device.create_image_view(&info, None) })
    }
}
