//! glTF materials.

use glam::{Affine2, Vec3};
use rustc_hash::FxHashMap;

use super::files::File;
use super::glossiness::Glossy;
use super::json::{JsonGlossy, JsonMap, JsonMaterial, find};
use super::textures::{IsKnown, MapRole, TextureReader};
use crate::assets::{AlphaMode, MaterialData, TextureData};
use crate::color::Color;
use crate::scene::model::entry;
use crate::scene::model::{ModelMap, ModelMaterial};

/// How much shows through glass that transmits everything. The rest keeps the pane visible.
const CLEAREST_GLASS: f32 = 0.75;

/// What a primitive needs to know of its material.
#[derive(Clone, Copy)]
pub(super) struct MaterialUse {
    pub place: usize,
    /// Which of the file's sets of coordinates become the mesh's two.
    pub uv_sets: [u32; 2],
    pub normal_map: Option<ModelMap>,
}

/// Makes each material once, on first use.
pub(super) struct MaterialReader<'a> {
    file: &'a File,
    textures: TextureReader<'a>,
    uses: FxHashMap<Option<usize>, MaterialUse>,
    materials: Vec<ModelMaterial>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(file: &'a File, is_known: IsKnown<'a>) -> Self {
        Self { file, textures: TextureReader::new(file, is_known), uses: FxHashMap::default(), materials: Vec::new() }
    }

    pub fn finish(self) -> (Vec<ModelMaterial>, Vec<TextureData>) {
        (self.materials, self.textures.textures)
    }

    /// With no index, glTF's default material.
    pub fn material(&mut self, index: Option<usize>) -> Result<MaterialUse, String> {
        if let Some(&known) = self.uses.get(&index) {
            return Ok(known);
        }
        let (file, default) = (self.file, JsonMaterial::default());
        let source = index.map_or(Ok(&default), |index| find(&file.root.materials, "material", index))?;
        let (name, (uv_sets, has_more_sets)) =
            (entry("material", index.unwrap_or_default(), &source.name), uv_sets(source));
        if has_more_sets {
            file.warn(format!("{name} reads more than two sets of texture coordinates, and gets two"));
        }
        let material = self.read(source, uv_sets).map_err(|why| format!("{name}: {why}"))?;
        let made = MaterialUse { place: self.materials.len(), uv_sets, normal_map: material.normal_map };
        self.materials.push(material);
        Ok(*self.uses.entry(index).or_insert(made))
    }

    fn read(&mut self, source: &JsonMaterial, sets: [u32; 2]) -> Result<ModelMaterial, String> {
        let JsonMaterial { pbr_metallic_roughness: pbr, normal_texture, occlusion_texture, extensions, .. } = source;
        let clearness = CLEAREST_GLASS * extensions.glass.transmission_factor.clamp(0.0, 1.0);
        if extensions.glass.transmission_texture.is_some() {
            self.file.warn("the transmissionTexture of glass is left out");
        }
        let mode = match source.alpha_mode.as_deref() {
            _ if clearness > 0.0 => AlphaMode::Blend,
            Some("OPAQUE") | None => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Cut(source.alpha_cutoff),
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => return Err(format!("{other:?} is not an alpha mode")),
        };
        let base_role = if mode == AlphaMode::Opaque { MapRole::Color } else { MapRole::Cutout };
        let ([red, green, blue, alpha], [glow_red, glow_green, glow_blue]) =
            (pbr.base_color_factor, source.emissive_factor);
        let data = MaterialData {
            normal_scale: normal_texture.as_ref().map_or(1.0, |map| map.scale),
            occlusion_strength: occlusion_texture.as_ref().map_or(1.0, |map| map.strength),
            ..MaterialData::new(Color::linear(red, green, blue, alpha))
        };
        let data = data
            .finish(pbr.metallic_factor, pbr.roughness_factor)
            .emissive(Color::linear(glow_red, glow_green, glow_blue, 1.0), extensions.glow.emissive_strength)
            .unlit(extensions.unlit.is_some())
            .alpha(mode)
            .double_sided(source.double_sided);
        let mut material = ModelMaterial {
            normal_map: self.map(normal_texture, sets, MapRole::Data)?,
            occlusion_map: self.map(occlusion_texture, sets, MapRole::Data)?,
            emissive_map: self.map(&source.emissive_texture, sets, MapRole::Color)?,
            ..ModelMaterial::new(&source.name, data)
        };
        if let Some(glossy) = &extensions.glossy {
            self.convert(glossy, sets, base_role, &mut material)?;
        } else {
            material.base_map = self.map(&pbr.base_color_texture, sets, base_role)?;
            material.metallic_roughness_map = self.map(&pbr.metallic_roughness_texture, sets, MapRole::Data)?;
        }
        let color = &mut material.data.base_color;
        *color = color.with_alpha(color.alpha() * (1.0 - clearness));
        Ok(material)
    }

    fn map(&mut self, map: &Option<JsonMap>, sets: [u32; 2], role: MapRole) -> Result<Option<ModelMap>, String> {
        let Some(map) = map else { return Ok(None) };
        let texture = self.textures.image_of(map)?.map(|image| self.textures.texture(image, role)).transpose()?;
        Ok(texture.map(|texture| mapped(texture, map, sets)))
    }

    /// Gives `material` the base colour and the finish that look like `source`.
    fn convert(
        &mut self,
        source: &JsonGlossy,
        sets: [u32; 2],
        base_role: MapRole,
        material: &mut ModelMaterial,
    ) -> Result<(), String> {
        let specular = Vec3::from(source.specular_factor).extend(source.glossiness_factor);
        let factors = Glossy { diffuse: source.diffuse_factor.into(), specular };
        let data = &mut material.data;
        (data.base_color, data.metallic, data.roughness) = factors.convert();
        let [diffuse, specular] = [&source.diffuse_texture, &source.specular_glossiness_texture].map(|map| {
            let map = map.as_ref()?;
            self.textures.image_of(map).transpose().map(|image| image.map(|image| (image, mapped(0, map, sets))))
        });
        let (diffuse, specular) = (diffuse.transpose()?, specular.transpose()?);
        // A diffuse map then only scales the base colour.
        let is_plain = specular.is_none() && factors.is_dielectric();
        let Some((image, mapping)) = specular.or(diffuse).filter(|_| !is_plain) else {
            material.base_map = self.map(&source.diffuse_texture, sets, base_role)?;
            return Ok(());
        };
        let aligned = diffuse.filter(|&(_, theirs)| theirs == mapping);
        let pixels = |map: Option<(_, ModelMap)>| map.map(|(image, _)| self.textures.pixels(image)).transpose();
        let [base, finish] = factors.bake(pixels(aligned)?.as_ref(), pixels(specular)?.as_ref());
        material.metallic_roughness_map =
            Some(ModelMap { texture: self.textures.derived(finish, image, MapRole::Data), ..mapping });
        (data.metallic, data.roughness) = (1.0, 1.0);
        if aligned.is_none() && diffuse.is_some() {
            self.file.warn("a specular map that is laid out unlike its diffuse map does not tint the reflections");
            let [red, green, blue, alpha] = source.diffuse_factor;
            data.base_color = Color::linear(red, green, blue, alpha);
            material.base_map = self.map(&source.diffuse_texture, sets, base_role)?;
        } else {
            let texture = self.textures.derived(base, aligned.map_or(image, |(image, _)| image), base_role);
            (data.base_color, material.base_map) = (Color::WHITE, Some(ModelMap { texture, ..mapping }));
        }
        Ok(())
    }
}

fn uv_set(map: &JsonMap) -> u32 {
    map.extensions.transform.tex_coord.unwrap_or(map.tex_coord)
}

/// The two sets that a material's maps read, and whether they read more. Sets 0 and 1 stay where they are.
fn uv_sets(material: &JsonMaterial) -> ([u32; 2], bool) {
    let pbr = &material.pbr_metallic_roughness;
    let [base, finish] = material
        .extensions
        .glossy
        .as_ref()
        .map_or([&pbr.base_color_texture, &pbr.metallic_roughness_texture], |glossy| {
            [&glossy.diffuse_texture, &glossy.specular_glossiness_texture]
        });
    let mut used = Vec::new();
    for map in [base, &material.normal_texture, finish, &material.emissive_texture, &material.occlusion_texture] {
        used.extend(map.as_ref().map(uv_set).filter(|set| !used.contains(set)));
    }
    let kept = &used[..used.len().min(2)];
    let mut others = kept.iter().copied().filter(|&set| set > 1);
    ([0, 1].map(|slot| if kept.contains(&slot) { slot } else { others.next().unwrap_or(slot) }), used.len() > 2)
}

fn mapped(texture: usize, map: &JsonMap, sets: [u32; 2]) -> ModelMap {
    let given = &map.extensions.transform;
    // glTF's angle is counter-clockwise on a picture whose v runs down.
    let transform = Affine2::from_scale_angle_translation(given.scale.into(), -given.rotation, given.offset.into());
    ModelMap { texture, second_uvs: uv_set(map) == sets[1], transform }
}
