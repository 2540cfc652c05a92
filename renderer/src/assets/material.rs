//! Materials: glTF's metallic-roughness model, or a custom shader.

use std::sync::LazyLock;

use glam::Affine2;

use super::{Assets, Shader, Texture};
use crate::color::Color;
use crate::error::{Result, check_finite, check_limit};
use crate::handle::{handle, unique_id};

handle!(
    /// How a surface looks.
    Material,
    "material"
);

/// What a surface's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// Where it is under this cutoff there is no surface.
    Cut(f32),
    /// The surface is laid over what is behind it. Such objects are sorted by their centres.
    Blend,
    /// Its colour, times its alpha, is added to what is behind it, as a flame's is. Haze and fog only dim it.
    Add,
}

/// A texture, and how a mesh's coordinates reach it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureMap {
    /// The texture.
    pub texture: Texture,
    /// Whether it uses the mesh's second set of coordinates.
    pub second_uvs: bool,
    /// Applied to the coordinates.
    pub transform: Affine2,
}

impl TextureMap {
    /// Sets the transform.
    #[must_use]
    pub fn transform(self, transform: Affine2) -> Self {
        Self { transform, ..self }
    }
}

impl From<Texture> for TextureMap {
    fn from(texture: Texture) -> Self {
        Self { texture, second_uvs: false, transform: Affine2::IDENTITY }
    }
}

/// The description of a material. The default is white, lit, not metallic and fairly rough.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialData {
    /// The colour, and the alpha.
    pub base_color: Color,
    /// Multiplies it.
    pub base_map: Option<TextureMap>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0, a mirror finish, to 1. At 1, with no metal, no map for them and no custom shader, the surface is matte:
    /// it has no highlight, and is the cheapest to light.
    pub roughness: f32,
    /// Its blue multiplies `metallic`, and its green `roughness`.
    pub metallic_roughness_map: Option<TextureMap>,
    /// Normals in tangent space, with +Y up.
    pub normal_map: Option<TextureMap>,
    /// How strongly that map tilts them.
    pub normal_scale: f32,
    /// Its red dims the ambient light.
    pub occlusion_map: Option<TextureMap>,
    /// How strongly, from 0 to 1.
    pub occlusion_strength: f32,
    /// The light that the surface gives off.
    pub emissive: Color,
    /// Multiplies it.
    pub emissive_strength: f32,
    /// Multiplies it too.
    pub emissive_map: Option<TextureMap>,
    /// Shows the base colour as it is.
    pub unlit: bool,
    /// What the alpha does.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Replaces Embrasure's vertex stage, fragment stage or both.
    pub shader: Option<Shader>,
    /// That shader's storage buffer at set 3, binding 0; at most [`Self::MAX_PARAMETER_BYTES`].
    pub parameters: Vec<u8>,
    /// That shader's own textures, at set 3 from binding 1; at most [`Self::MAX_TEXTURES`].
    pub textures: Vec<Texture>,
}

impl Default for MaterialData {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl MaterialData {
    /// The most bytes of parameters. They are copied to the device whenever they change.
    pub const MAX_PARAMETER_BYTES: usize = 16 << 20;
    /// The most textures of a custom shader's own.
    pub const MAX_TEXTURES: usize = 4;

    /// A matte, opaque material of one colour.
    pub fn new(base_color: Color) -> Self {
        Self {
            base_color,
            base_map: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            emissive_map: None,
            unlit: false,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            shader: None,
            parameters: Vec::new(),
            textures: Vec::new(),
        }
    }

    /// Sets the base colour's texture.
    #[must_use]
    pub fn base_map(self, map: impl Into<TextureMap>) -> Self {
        Self { base_map: Some(map.into()), ..self }
    }

    /// Sets the normal map.
    #[must_use]
    pub fn normal_map(self, map: impl Into<TextureMap>) -> Self {
        Self { normal_map: Some(map.into()), ..self }
    }

    /// Sets how metallic and how rough it is.
    #[must_use]
    pub fn finish(self, metallic: f32, roughness: f32) -> Self {
        Self { metallic, roughness, ..self }
    }

    /// Sets the light that it gives off.
    #[must_use]
    pub fn emissive(self, emissive: Color, emissive_strength: f32) -> Self {
        Self { emissive, emissive_strength, ..self }
    }

    /// Says whether lights are ignored.
    #[must_use]
    pub fn unlit(self, unlit: bool) -> Self {
        Self { unlit, ..self }
    }

    /// Sets what the alpha does.
    #[must_use]
    pub fn alpha(self, alpha: AlphaMode) -> Self {
        Self { alpha, ..self }
    }

    /// Says whether back faces are drawn.
    #[must_use]
    pub fn double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Sets a custom shader and its parameters.
    #[must_use]
    pub fn shader(self, shader: Shader, parameters: &[u8]) -> Self {
        Self { shader: Some(shader), parameters: parameters.to_vec(), ..self }
    }

    /// Sets that shader's own textures.
    #[must_use]
    pub fn textures(self, textures: &[Texture]) -> Self {
        Self { textures: textures.to_vec(), ..self }
    }

    /// Whether it is drawn over what is behind it, and not in its place.
    pub(crate) fn blends(&self) -> bool {
        matches!(self.alpha, AlphaMode::Blend | AlphaMode::Add)
    }

    pub(crate) fn is_matte(&self) -> bool {
        self.roughness >= 1.0 && self.metallic <= 0.0 && self.metallic_roughness_map.is_none() && self.shader.is_none()
    }

    /// The maps in the order of their bindings.
    pub(crate) fn maps(&self) -> [Option<TextureMap>; 5] {
        [self.base_map, self.metallic_roughness_map, self.normal_map, self.occlusion_map, self.emissive_map]
    }

    fn check(&self, assets: &Assets) -> Result<()> {
        let cutoff = if let AlphaMode::Cut(cutoff) = self.alpha { cutoff } else { 0.0 };
        let numbers = [
            ("metallic", self.metallic.is_finite()),
            ("roughness", self.roughness.is_finite()),
            ("normal_scale", self.normal_scale.is_finite()),
            ("occlusion_strength", self.occlusion_strength.is_finite()),
            ("emissive_strength", self.emissive_strength.is_finite()),
            ("alpha cutoff", cutoff.is_finite()),
            ("base_color", self.base_color.is_finite()),
            ("emissive colour", self.emissive.is_finite()),
        ];
        numbers.into_iter().try_for_each(|(name, finite)| check_finite(format_args!("a material's {name}"), finite))?;
        check_limit("the size of a material's parameters in bytes", self.parameters.len(), Self::MAX_PARAMETER_BYTES)?;
        check_limit("the number of a material's own textures", self.textures.len(), Self::MAX_TEXTURES)?;
        self.textures.iter().try_for_each(|&texture| assets.textures.get(texture).map(drop))?;
        for map in self.maps().into_iter().flatten() {
            assets.textures.get(map.texture)?;
            check_finite("a texture map's transform", map.transform.is_finite())?;
        }
        self.shader.map_or(Ok(()), |shader| assets.shaders.get(shader).map(drop))
    }
}

pub(crate) struct MaterialEntry {
    pub data: MaterialData,
    /// Differs after every update.
    pub stamp: u64,
}

impl MaterialEntry {
    fn new(data: &MaterialData) -> Self {
        Self { data: data.clone(), stamp: unique_id() }
    }
}

impl Assets {
    /// An object's material, or the white one that stands in for none.
    pub fn material_or_default(&self, material: Option<Material>) -> Result<&MaterialEntry> {
        static DEFAULT: LazyLock<MaterialEntry> = LazyLock::new(|| MaterialEntry::new(&MaterialData::default()));
        material.map_or(Ok(&DEFAULT), |material| self.materials.get(material))
    }

    pub fn create_material(&mut self, data: &MaterialData) -> Result<Material> {
        data.check(self)?;
        Ok(self.materials.insert(MaterialEntry::new(data)))
    }

    pub fn update_material(&mut self, material: Material, data: &MaterialData) -> Result<()> {
        data.check(self)?;
        let entry = self.materials.get_mut(material)?;
        if entry.data == *data {
            return Ok(());
        }
        self.revisions.bounds += u64::from(entry.data.shader != data.shader);
        *entry = MaterialEntry::new(data);
        self.revisions.looks += 1;
        Ok(())
    }

    pub fn destroy_material(&mut self, material: Material) -> Result<()> {
        self.revisions.bounds += 1;
        self.materials.remove(material).map(drop)
    }
}
