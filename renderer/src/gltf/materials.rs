//! glTF materials and their textures.

use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use rustc_hash::FxHashMap;

use super::files::File;
use super::{Fault, Model};
use crate::assets::{AlphaMode, ColorSpace, Material, MaterialData, Texture, TextureData, TextureMap};
use crate::color::Color;
use crate::gpu::{Filter, Sampler, Wrap};
use crate::resources::Resources;

/// How much shows through glass that transmits everything. The rest keeps the pane visible.
const CLEAREST_GLASS: f32 = 0.75;

/// A material's reference to a texture.
struct Reference<'a> {
    texture: gltf::Texture<'a>,
    coordinates: u32,
    transform: Option<TextureTransform>,
}

impl<'a> Reference<'a> {
    /// `transform` is raw, since the gltf crate parses it for only some of the maps.
    fn new(texture: gltf::Texture<'a>, coordinates: u32, transform: Option<&gltf::json::Value>) -> Self {
        Self {
            texture,
            coordinates,
            transform: transform.and_then(|value| gltf::json::deserialize::from_value(value.clone()).ok()),
        }
    }

    fn of(info: gltf::texture::Info<'a>) -> Self {
        let transform = info.texture_transform().map(|given| TextureTransform {
            offset: gltf::json::extensions::texture::TextureTransformOffset(given.offset()),
            rotation: gltf::json::extensions::texture::TextureTransformRotation(given.rotation()),
            scale: gltf::json::extensions::texture::TextureTransformScale(given.scale()),
            tex_coord: given.tex_coord(),
            ..Default::default()
        });
        Self { texture: info.texture(), coordinates: info.tex_coord(), transform }
    }
}

/// Makes each material and texture once, on first use.
pub(super) struct Loader<'a> {
    file: &'a File,
    materials: FxHashMap<Option<usize>, Material>,
    textures: FxHashMap<(usize, Option<usize>, ColorSpace), Texture>,
}

impl<'a> Loader<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, materials: FxHashMap::default(), textures: FxHashMap::default() }
    }

    pub fn material(
        &mut self,
        resources: &mut Resources,
        model: &mut Model,
        source: &gltf::Material<'_>,
    ) -> Result<Material, Fault> {
        const TRANSFORM: &str = "KHR_texture_transform";
        if let Some(&material) = self.materials.get(&source.index()) {
            return Ok(material);
        }
        let (pbr, normal, occlusion) =
            (source.pbr_metallic_roughness(), source.normal_texture(), source.occlusion_texture());
        let mut map = |reference: Option<Reference<'_>>, space| {
            reference.map(|reference| self.map(resources, model, &reference, space)).transpose()
        };
        let ([red, green, blue, mut alpha], [glow_red, glow_green, glow_blue]) =
            (pbr.base_color_factor(), source.emissive_factor());
        let mut mode = match source.alpha_mode() {
            gltf::material::AlphaMode::Opaque => AlphaMode::Opaque,
            gltf::material::AlphaMode::Mask => AlphaMode::Cut(source.alpha_cutoff().unwrap_or(0.5)),
            gltf::material::AlphaMode::Blend => AlphaMode::Blend,
        };
        if let Some(transmission) =
            source.transmission().map(|glass| glass.transmission_factor()).filter(|&factor| factor > 0.0)
        {
            (mode, alpha) = (AlphaMode::Blend, alpha * (1.0 - CLEAREST_GLASS * transmission.min(1.0)));
        }
        let data = MaterialData {
            base_map: map(pbr.base_color_texture().map(Reference::of), ColorSpace::Srgb)?,
            metallic_roughness_map: map(pbr.metallic_roughness_texture().map(Reference::of), ColorSpace::Linear)?,
            normal_map: map(
                normal.as_ref().map(|it| Reference::new(it.texture(), it.tex_coord(), it.extension_value(TRANSFORM))),
                ColorSpace::Linear,
            )?,
            occlusion_map: map(
                occlusion
                    .as_ref()
                    .map(|it| Reference::new(it.texture(), it.tex_coord(), it.extension_value(TRANSFORM))),
                ColorSpace::Linear,
            )?,
            emissive_map: map(source.emissive_texture().map(Reference::of), ColorSpace::Srgb)?,
            normal_scale: normal.map_or(1.0, |normal| normal.scale()),
            occlusion_strength: occlusion.map_or(1.0, |occlusion| occlusion.strength()),
            ..MaterialData::new(Color::linear(red, green, blue, alpha))
        };
        let data = data
            .finish(pbr.metallic_factor(), pbr.roughness_factor())
            .unlit(source.unlit())
            .alpha(mode)
            .double_sided(source.double_sided());
        let data = data
            .emissive(Color::linear(glow_red, glow_green, glow_blue, 1.0), source.emissive_strength().unwrap_or(1.0));
        let material = resources.create_material(&data)?;
        model.materials.push(material);
        Ok(*self.materials.entry(source.index()).or_insert(material))
    }

    fn map(
        &mut self,
        resources: &mut Resources,
        model: &mut Model,
        reference: &Reference<'_>,
        space: ColorSpace,
    ) -> Result<TextureMap, Fault> {
        let (image, sampler) = (reference.texture.source(), reference.texture.sampler());
        let key = (image.index(), sampler.index(), space);
        if !self.textures.contains_key(&key) {
            let file = self.file.image_file(image.index())?;
            let mipmaps = !matches!(sampler.min_filter(), Some(MinFilter::Nearest | MinFilter::Linear));
            let decode = || -> Result<_, Fault> {
                let (extent, pixels) = self.file.decode_image(image.index(), &file)?;
                Ok(TextureData::new(extent, pixels).name(image.name().unwrap_or("glTF texture")))
            };
            let id = crate::assets::FileId::of(&file);
            let known = resources.inline_loader().knows(id, space, mipmaps, true);
            let data = if known { TextureData::known(id) } else { decode()?.file(id) };
            let texture =
                resources.create_texture(&data.color_space(space).mipmaps(mipmaps).sampler(sampling(&sampler)))?;
            model.textures.push(texture);
            self.textures.insert(key, texture);
        }
        let transform = reference.transform.as_ref();
        Ok(TextureMap {
            texture: self.textures[&key],
            second_uvs: transform.and_then(|transform| transform.tex_coord).unwrap_or(reference.coordinates) == 1,
            // glTF's angle is counter-clockwise on a picture whose v runs down.
            transform: transform.map_or(Affine2::IDENTITY, |it| {
                Affine2::from_scale_angle_translation(Vec2::from(it.scale.0), -it.rotation.0, Vec2::from(it.offset.0))
            }),
        })
    }
}

fn sampling(sampler: &gltf::texture::Sampler<'_>) -> Sampler {
    let filter = |nearest| if nearest { Filter::Nearest } else { Filter::Linear };
    let blocky = matches!(sampler.min_filter(), Some(MinFilter::Nearest | MinFilter::NearestMipmapNearest));
    let [across, down] = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::ClampToEdge => Wrap::Clamp,
    });
    Sampler::default()
        .filter(filter(sampler.mag_filter() == Some(MagFilter::Nearest)), filter(blocky))
        .wrap(across, down)
}
