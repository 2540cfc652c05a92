//! glTF textures and their samplers.

use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::files::File;
use super::json::{JsonMap, JsonSampler, find};
use crate::assets::{ColorSpace, FileId, TextureData};
use crate::extent::Extent;
use crate::gpu::{Filter, Sampler, Wrap};

/// Whether the device has a picture already, in that colour space, with mipmaps or not, whose alpha is coverage or not.
pub(super) type IsKnown<'a> = &'a dyn Fn(FileId, ColorSpace, bool, bool) -> bool;

/// What a material reads a texture as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum MapRole {
    /// Colours, whose alpha is not used.
    Color,
    /// Colours, whose alpha says where the surface is.
    Cutout,
    Data,
}

impl MapRole {
    fn color_space(self) -> ColorSpace {
        if self == Self::Data { ColorSpace::Linear } else { ColorSpace::Srgb }
    }
}

/// An image, and how it is sampled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SampledImage {
    image: usize,
    sampler: Sampler,
    mipmaps: bool,
}

impl SampledImage {
    fn new(image: usize, given: &JsonSampler) -> Self {
        const NEAREST: u32 = 9728;
        const LINEAR: u32 = 9729;
        const NEAREST_MIPMAP_NEAREST: u32 = 9984;
        const LINEAR_MIPMAP_NEAREST: u32 = 9985;
        const NEAREST_MIPMAP_LINEAR: u32 = 9986;
        const CLAMP_TO_EDGE: u32 = 33071;
        const MIRRORED_REPEAT: u32 = 33648;
        let filter = |nearest| if nearest { Filter::Nearest } else { Filter::Linear };
        let within_level = filter(matches!(given.min_filter, NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR));
        let between_levels =
            filter(matches!(given.min_filter, NEAREST | NEAREST_MIPMAP_NEAREST | LINEAR_MIPMAP_NEAREST));
        let [across, down] = [given.wrap_s, given.wrap_t].map(|mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let sampler = Sampler::default().filter(filter(given.mag_filter == NEAREST), within_level);
        let sampler = sampler.mipmap_filter(between_levels).wrap(across, down);
        Self { image, sampler, mipmaps: !matches!(given.min_filter, NEAREST | LINEAR) }
    }
}

/// Makes each texture once, on first use.
pub(super) struct TextureReader<'a> {
    file: &'a File,
    is_known: IsKnown<'a>,
    places: FxHashMap<(SampledImage, MapRole), usize>,
    pub textures: Vec<TextureData>,
}

impl<'a> TextureReader<'a> {
    pub fn new(file: &'a File, is_known: IsKnown<'a>) -> Self {
        Self { file, is_known, places: FxHashMap::default(), textures: Vec::new() }
    }

    /// None for a texture with no image that can be read.
    pub fn image_of(&self, map: &JsonMap) -> Result<Option<SampledImage>, String> {
        let root = &self.file.root;
        let texture = find(&root.textures, "texture", map.index)?;
        let Some(image) = texture.extensions.webp.source.or(texture.source) else {
            self.file.warn(format!("texture {}, which has no source, is left out", map.index.unwrap_or_default()));
            return Ok(None);
        };
        let sampler = texture.sampler.map(|index| find(&root.samplers, "sampler", index)).transpose()?;
        Ok(Some(SampledImage::new(image, sampler.unwrap_or(&JsonSampler::default()))))
    }

    pub fn pixels(&self, source: SampledImage) -> Result<RgbaImage, String> {
        self.file.decode_image(source.image, &self.file.image_file(source.image)?)
    }

    /// The place of the texture that shows an image as it is.
    pub fn texture(&mut self, source: SampledImage, role: MapRole) -> Result<usize, String> {
        if let Some(&place) = self.places.get(&(source, role)) {
            return Ok(place);
        }
        let bytes = self.file.image_file(source.image)?;
        let id = FileId::of(&bytes);
        let data = if (self.is_known)(id, role.color_space(), source.mipmaps, role == MapRole::Cutout) {
            TextureData::known(id)
        } else {
            texture_of(self.file.decode_image(source.image, &bytes)?).file(id)
        };
        let place = self.push(data, source, role);
        self.places.insert((source, role), place);
        Ok(place)
    }

    /// The place of a new texture that was worked out from an image, and is sampled as that is.
    pub fn derived(&mut self, pixels: RgbaImage, source: SampledImage, role: MapRole) -> usize {
        self.push(texture_of(pixels), source, role)
    }

    fn push(&mut self, data: TextureData, source: SampledImage, role: MapRole) -> usize {
        let name = Some(&*self.file.root.images[source.image].name).filter(|name| !name.is_empty());
        let data = data.name(name.unwrap_or("glTF texture")).color_space(role.color_space());
        self.textures
            .push(data.mipmaps(source.mipmaps).sampler(source.sampler).alpha_is_coverage(role == MapRole::Cutout));
        self.textures.len() - 1
    }
}

fn texture_of(pixels: RgbaImage) -> TextureData {
    TextureData::new(Extent::new(pixels.width(), pixels.height()), pixels.into_raw())
}
