//! Textures.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::Assets;
use super::loader::Loader;
use super::sharing::{FileId, SharedImages, SharingKey};
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Binding, Context, DeviceImage, Gpu, ImageInfo, Owned, Payload, Sampler, color_views};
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
    alpha_is_coverage: bool,
    sampler: Sampler,
    /// What it was decoded from, if other textures may show the same.
    file: Option<FileId>,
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
            alpha_is_coverage: false,
            sampler: Sampler::default(),
            file: None,
        }
    }

    /// With no pixels, for a file that the loader [knows](Loader::knows).
    #[cfg(feature = "gltf")]
    pub(crate) fn known(file: FileId) -> Self {
        Self::new(Extent::new(1, 1), Vec::new()).file(file)
    }

    /// Says which file it was decoded from.
    #[cfg(feature = "gltf")]
    pub(crate) fn file(self, file: FileId) -> Self {
        Self { file: Some(file), ..self }
    }

    fn sharing_key(&self) -> Option<SharingKey> {
        let Self { mipmaps, alpha_is_coverage, .. } = *self;
        Some(SharingKey { file: self.file?, srgb: self.color_space == ColorSpace::Srgb, mipmaps, alpha_is_coverage })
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

    /// Says whether a colour texture's alpha is how much of it is there, rather than other data (no). Each texel
    /// then counts in the mipmaps by its alpha, so that a cut-out does not darken far away.
    #[must_use]
    pub fn alpha_is_coverage(self, alpha_is_coverage: bool) -> Self {
        Self { alpha_is_coverage, ..self }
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

/// A texture that a [`Loader`] has made, for [`Resources::add_texture`](crate::Resources::add_texture).
pub struct LoadedTexture {
    gpu: Gpu,
    name: String,
    image: Arc<DeviceImage>,
    /// None for an image that another texture already shows.
    pixels: Option<Payload>,
    sampler: Sampler,
    sharing: Option<SharingKey>,
}

impl Loader {
    /// Makes a texture.
    pub fn texture(&self, data: &TextureData) -> Result<LoadedTexture> {
        let (sharing, sampler) = (data.sharing_key(), Sampler { anisotropic: data.mipmaps, ..data.sampler });
        let (image, pixels) = match sharing.and_then(|key| self.shared.find(key)) {
            Some(image) => (image, None),
            None => (self.image(data)?, Some(self.payload(data.pixels.as_slice().into())?)),
        };
        Ok(LoadedTexture { gpu: self.gpu.clone(), name: data.name.clone(), image, pixels, sampler, sharing })
    }

    /// Whether the device has this file's picture already, so that it need not be decoded.
    #[cfg(feature = "gltf")]
    pub(crate) fn knows(&self, file: FileId, space: ColorSpace, mipmaps: bool, alpha_is_coverage: bool) -> bool {
        self.shared.find(SharingKey { file, srgb: space == ColorSpace::Srgb, mipmaps, alpha_is_coverage }).is_some()
    }

    fn image(&self, data: &TextureData) -> Result<Arc<DeviceImage>> {
        data.extent.check("a texture", self.gpu.facts.max_side())?;
        check_length(data.extent, &data.pixels)?;
        let srgb = data.color_space == ColorSpace::Srgb;
        let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let longest_side = data.extent.width.max(data.extent.height);
        let mip_levels = if data.mipmaps { longest_side.ilog2() + 1 } else { 1 };
        let weighs = srgb && data.alpha_is_coverage && mip_levels > 1;
        let usage = if weighs { USAGE | vk::ImageUsageFlags::COLOR_ATTACHMENT } else { USAGE };
        let info = ImageInfo { mip_levels, mutable: srgb, ..ImageInfo::new(data.extent, format, usage) };
        let image = DeviceImage::new(&self.gpu, &data.name, info)?;
        note_transparency(&image, &data.pixels);
        Ok(Arc::new(image))
    }
}

fn note_transparency(image: &DeviceImage, pixels: &[u8]) {
    let least_alpha = || pixels.as_chunks::<4>().0.iter().fold(u8::MAX, |least, pixel| least.min(pixel[3]));
    if image.may_weigh_by_alpha() && least_alpha() < u8::MAX {
        image.note_transparency();
    }
}

impl LoadedTexture {
    /// Queues its upload, unless another texture has come to show the same picture.
    pub(super) fn adopt(self, context: &mut Context, shared: &SharedImages) -> Result<TextureEntry> {
        if self.gpu != context.gpu {
            return Err(Error::ForeignHandle("loaded texture"));
        }
        let known = self.sharing.and_then(|key| shared.find(key));
        let entry = TextureEntry::of_image(context, &self.name, known.as_ref().unwrap_or(&self.image), self.sampler)?;
        if known.is_none() {
            context.uploads.initialize(&self.image, self.pixels);
            self.sharing.into_iter().for_each(|key| shared.add(key, &self.image));
        }
        Ok(TextureEntry { shared: self.sharing.is_some(), ..entry })
    }
}

impl TextureEntry {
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
    pub fn add_texture(&mut self, context: &mut Context, loaded: LoadedTexture) -> Result<Texture> {
        Ok(self.textures.insert(loaded.adopt(context, &self.shared_images)?))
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
        note_transparency(&image, pixels);
        context.uploads.write(&image, extent.at(origin.as_ivec2()), pixels.to_vec());
        self.note_new_pixels(texture)
    }

    /// Gives a texture a copy of the `shared` image, which is its own to change.
    fn unshare(
        &mut self,
        context: &mut Context,
        texture: Texture,
        shared: &Arc<DeviceImage>,
    ) -> Result<Arc<DeviceImage>> {
        let entry = self.textures.get_mut(texture)?;
        let copy = Arc::new(DeviceImage::new(&context.gpu, "texture", shared.info)?);
        if shared.weighs_by_alpha() {
            copy.note_transparency();
        }
        let sampler = entry.sampler;
        *entry = TextureEntry { sampler, ..TextureEntry::of_image(context, "texture", &copy, Sampler::default())? };
        self.revisions.images += 1;
        context.uploads.duplicate(shared, &copy);
        Ok(copy)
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
