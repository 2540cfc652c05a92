//! Images and their views.

use ash::vk;

use super::device::Memory;
use super::{Gpu, MemoryLocation, MemoryRequest, Msaa, Owned};
use crate::error::{Doing, Result};
use crate::extent::Extent;

/// For an 8-bit colour format, the formats of its sRGB and its UNORM view.
pub(crate) fn color_views(format: vk::Format) -> Option<[vk::Format; 2]> {
    use vk::Format as F;
    [[F::R8G8B8A8_SRGB, F::R8G8B8A8_UNORM], [F::B8G8R8A8_SRGB, F::B8G8R8A8_UNORM]]
        .into_iter()
        .find(|pair| pair.contains(&format))
}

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
pub(crate) struct Image {
    view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    memory: Memory,
    pub info: ImageInfo,
}

impl Image {
    pub fn new(gpu: &Gpu, name: &str, info: ImageInfo) -> Result<Self> {
        info.extent.check("an image", gpu.facts.max_side())?;
        let mut create = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(info.format)
            .extent(vk::Extent2D::from(info.extent).into())
            .mip_levels(info.mip_levels)
            .array_layers(1)
            .samples(info.msaa.into())
            .usage(info.usage);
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
            let requirements = gpu.device.get_image_memory_requirements(raw.raw());
            let memory =
                gpu.allocate(&MemoryRequest { name, requirements, location: MemoryLocation::Device, linear: false })?;
            gpu.device.bind_image_memory(raw.raw(), memory.block.memory, memory.block.offset).doing(name)?;
            let view = gpu.view(name, raw.raw(), info.format, info.aspects(), info.mip_levels)?;
            Ok(Self { view, raw, memory, info })
        }
    }

    pub fn raw(&self) -> vk::Image {
        self.raw.raw()
    }

    pub fn view(&self) -> vk::ImageView {
        self.view.raw()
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
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(mip_levels).layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        // SAFETY: the image is Embrasure's own, or a host's that it vouched for.
        self.own(name, unsafe { self.device.create_image_view(&info, None) })
    }
}
