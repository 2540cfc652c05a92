//! Textures.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::Assets;
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Binding, Context, DeviceImage, ImageInfo, Owned, Sampler, color_views};
use crate::handle::{handle, unique_id};

handle!(
    /// An image on the device.
    Texture,
    "texture"
);

/// What a texture's bytes mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Colours, as image files store them.
    #[default]
    Srgb,
    /// Data, such as normals or roughness.
    Linear,
}

/// The pixels of a texture and how they are sampled.
#[derive(Clone, Debug)]
pub struct TextureData {
    name: String,
    extent: Extent,
    pixels: Vec<u8>,
    color_space: ColorSpace,
    mipmaps: bool,
    sampler: Sampler,
}

impl TextureData {
    /// RGBA bytes with straight alpha, row by row from the top left: sRGB, mipmapped, smooth and tiling.
    pub fn new(extent: Extent, pixels: Vec<u8>) -> Self {
        Self {
            name: "texture".into(),
            extent,
            pixels,
            color_space: ColorSpace::Srgb,
            mipmaps: true,
            sampler: Sampler::default(),
        }
    }

    /// Sets the name that debuggers show.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Says what the bytes mean.
    #[must_use]
    pub fn color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }

    /// Says whether smaller copies are made, which keep it from shimmering far away.
    #[must_use]
    pub fn mipmaps(self, mipmaps: bool) -> Self {
        Self { mipmaps, ..self }
    }

    /// Sets the filters and what lies past the edges.
    #[must_use]
    pub fn sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }
}

/// An image of the host's, to be used as a texture. It holds colours with straight alpha: sRGB-encoded in an 8-bit
/// RGBA or BGRA format, whether UNORM or sRGB, and linear in any other.
#[derive(Clone, Copy, Debug)]
pub struct HostTexture {
    view: vk::ImageView,
    format: vk::Format,
    extent: Extent,
    layout: vk::ImageLayout,
    sampler: Sampler,
}

impl HostTexture {
    /// A single-sampled 2D view of that format, in `SHADER_READ_ONLY_OPTIMAL` whenever a frame uses it.
    pub fn new(view: vk::ImageView, format: vk::Format, extent: Extent) -> Self {
        Self { view, format, extent, layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL, sampler: Sampler::default() }
    }

    /// States another layout.
    #[must_use]
    pub fn layout(self, layout: vk::ImageLayout) -> Self {
        Self { layout, ..self }
    }

    /// Sets the filters and what lies past the edges.
    #[must_use]
    pub fn sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }
}

pub(crate) struct TextureEntry {
    pub extent: Extent,
    pub view: vk::ImageView,
    /// Whether `view` yields sRGB-encoded colours, as a host's UNORM view does, rather than linear values.
    pub view_is_encoded: bool,
    /// For Embrasure's own sRGB textures, a UNORM view that yields the bytes as they are.
    pub encoded_view: Option<Owned<vk::ImageView>>,
    pub layout: vk::ImageLayout,
    pub sampler: vk::Sampler,
    /// None for a host's image.
    pub image: Option<Arc<DeviceImage>>,
    /// Differs after every change to its pixels. None where they may change unannounced, as a host's and a fog's do.
    pub stamp: Option<u64>,
    /// Set while other textures may show the same image, which an update must then leave alone.
    pub shared: bool,
}

impl TextureEntry {
    pub(super) fn new(context: &mut Context, data: &TextureData) -> Result<Self> {
        data.extent.check("a texture", context.gpu.facts.max_side())?;
        check_length(data.extent, &data.pixels)?;
        let srgb = data.color_space == ColorSpace::Srgb;
        let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let longest_side = data.extent.width.max(data.extent.height);
        let mip_levels = if data.mipmaps { longest_side.ilog2() + 1 } else { 1 };
        let info = ImageInfo { mip_levels, mutable: srgb, ..ImageInfo::new(data.extent, format, USAGE) };
        let image = Arc::new(DeviceImage::new(&context.gpu, &data.name, info)?);
        let entry = Self::of_image(context, &data.name, &image, Sampler { anisotropic: data.mipmaps, ..data.sampler })?;
        context.uploads.initialize(&image, Some(data.pixels.clone()));
        Ok(entry)
    }

    /// A texture that shows one of Embrasure's images, which rests in the sampled layout.
    pub fn of_image(context: &mut Context, name: &str, image: &Arc<DeviceImage>, sampling: Sampler) -> Result<Self> {
        let ImageInfo { extent, format, mip_levels, mutable, .. } = image.info;
        let unorm = color_views(format).filter(|_| mutable).map(|[_, unorm]| unorm);
        let view = |unorm| context.gpu.view(name, image.raw(), unorm, vk::ImageAspectFlags::COLOR, mip_levels);
        Ok(Self {
            extent,
            view: image.view(),
            view_is_encoded: false,
            encoded_view: unorm.map(view).transpose()?,
            layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            sampler: context.sampler(sampling)?,
            image: Some(image.clone()),
            stamp: (image.info.usage.contains(USAGE) && color_views(format).is_some()).then(unique_id),
            shared: false,
        })
    }

    pub fn binding(&self) -> Binding {
        Binding::Texture(self.view, self.sampler, self.layout)
    }
}

const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::SAMPLED.as_raw()
        | vk::ImageUsageFlags::TRANSFER_SRC.as_raw()
        | vk::ImageUsageFlags::TRANSFER_DST.as_raw(),
);

fn check_length(extent: Extent, pixels: &[u8]) -> Result<()> {
    let (Extent { width, height }, got, wanted) = (extent, pixels.len(), extent.area() * 4);
    if got == wanted {
        return Ok(());
    }
    Err(Error::invalid(
        format_args!("a texture's {width}x{height} pixels"),
        format_args!("need {wanted} bytes of RGBA, not {got}"),
    ))
}

impl Assets {
    pub fn create_texture(&mut self, context: &mut Context, data: &TextureData) -> Result<Texture> {
        Ok(self.textures.insert(TextureEntry::new(context, data)?))
    }

    pub fn create_render_texture(&mut self, context: &mut Context, extent: Extent) -> Result<Texture> {
        let usage = USAGE | vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let info = ImageInfo { mutable: true, ..ImageInfo::new(extent, vk::Format::R8G8B8A8_SRGB, usage) };
        let image = Arc::new(DeviceImage::new(&context.gpu, "render texture", info)?);
        let entry = TextureEntry::of_image(context, "render texture", &image, Sampler::clamped())?;
        context.uploads.initialize(&image, None);
        Ok(self.textures.insert(entry))
    }

    /// # Safety
    /// The view is as described, and outlives every frame that uses the texture.
    pub unsafe fn import_texture(&mut self, context: &mut Context, host: HostTexture) -> Result<Texture> {
        host.extent.check("a texture", context.gpu.facts.max_side())?;
        Ok(self.textures.insert(TextureEntry {
            extent: host.extent,
            view: host.view,
            view_is_encoded: color_views(host.format).is_some_and(|[_, unorm]| unorm == host.format),
            encoded_view: None,
            layout: host.layout,
            sampler: context.sampler(host.sampler)?,
            image: None,
            stamp: None,
            shared: false,
        }))
    }

    pub fn update_texture(
        &mut self,
        context: &mut Context,
        texture: Texture,
        origin: UVec2,
        extent: Extent,
        pixels: &[u8],
    ) -> Result<()> {
        let entry = self.textures.get(texture)?;
        let image = entry
            .image
            .as_ref()
            .filter(|image| image.info.usage.contains(USAGE) && color_views(image.info.format).is_some());
        let image = image
            .ok_or_else(|| Error::invalid("this texture", "shows a host's image or a fog, so update that instead"))?;
        extent.check("a texture update", Extent::MAX_SIDE)?;
        check_length(extent, pixels)?;
        extent.check_inside(["a texture update", "the texture"], origin.into(), entry.extent)?;
        let image = if entry.shared { self.unshare(context, texture, &image.clone())? } else { image.clone() };
        context.uploads.write(&image, extent.at(origin.as_ivec2()), pixels.to_vec());
        self.note_new_pixels(texture)
    }

    pub fn destroy_texture(&mut self, texture: Texture) -> Result<()> {
        self.revisions.images += 1;
        self.textures.remove(texture).map(drop)
    }

    /// Says that a texture shows something else from now on.
    pub fn note_new_pixels(&mut self, texture: Texture) -> Result<()> {
        self.textures.get_mut(texture)?.stamp = Some(unique_id());
        self.revisions.looks += 1;
        Ok(())
    }
}
