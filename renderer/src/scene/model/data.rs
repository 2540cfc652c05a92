//! A model as plain data.

use glam::{Affine2, Affine3A};

use super::clip::Clip;
use super::node::Node;
use crate::assets::{MaterialData, MeshData, Texture, TextureData, TextureMap};

/// A model that is on no device. Its lists refer to each other by place, which is checked when it is made into a
/// [`Model`](crate::Model).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelData {
    /// Parents come before their children. Lamps and cameras are on the nodes that carry them.
    pub nodes: Vec<Node>,
    /// What nodes show.
    pub meshes: Vec<ModelMesh>,
    /// What primitives look like.
    pub materials: Vec<ModelMaterial>,
    /// What materials read.
    pub textures: Vec<TextureData>,
    /// What bends meshes.
    pub skins: Vec<Skin>,
    /// What moves nodes.
    pub clips: Vec<Clip>,
    /// What its file holds that was left out, a sentence for each.
    pub warnings: Vec<String>,
}

/// All that one node shows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelMesh {
    /// Its name.
    pub name: String,
    /// Its triangles, by material.
    pub primitives: Vec<Primitive>,
}

impl ModelMesh {
    /// A mesh of those primitives.
    pub fn new(name: impl Into<String>, primitives: Vec<Primitive>) -> Self {
        Self { name: name.into(), primitives }
    }
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Primitive {
    /// The triangles. Their joints are places in the skin of the node that shows them.
    pub data: MeshData,
    /// A place in the model's materials. Without one it is white and matte.
    pub material: Option<usize>,
}

impl Primitive {
    /// Those triangles in that material.
    pub fn new(data: MeshData, material: impl Into<Option<usize>>) -> Self {
        Self { data, material: material.into() }
    }
}

/// A material whose maps may be the model's own textures. Each that is given replaces its namesake in `data`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelMaterial {
    /// Its name.
    pub name: String,
    /// All the rest.
    pub data: MaterialData,
    /// For [`MaterialData::base_map`].
    pub base_map: Option<ModelMap>,
    /// For [`MaterialData::metallic_roughness_map`].
    pub metallic_roughness_map: Option<ModelMap>,
    /// For [`MaterialData::normal_map`].
    pub normal_map: Option<ModelMap>,
    /// For [`MaterialData::occlusion_map`].
    pub occlusion_map: Option<ModelMap>,
    /// For [`MaterialData::emissive_map`].
    pub emissive_map: Option<ModelMap>,
}

impl ModelMaterial {
    /// One that reads none of the model's textures.
    pub fn new(name: impl Into<String>, data: MaterialData) -> Self {
        Self { name: name.into(), data, ..Self::default() }
    }

    pub(super) fn maps(&self) -> impl Iterator<Item = ModelMap> {
        [self.base_map, self.metallic_roughness_map, self.normal_map, self.occlusion_map, self.emissive_map]
            .into_iter()
            .flatten()
    }

    /// The material, once the model's textures are on the device.
    pub(crate) fn with_textures(&self, textures: &[Texture]) -> MaterialData {
        let real = |ModelMap { texture, second_uvs, transform }| TextureMap {
            texture: textures[texture],
            second_uvs,
            transform,
        };
        let data = self.data.clone();
        MaterialData {
            base_map: self.base_map.map(real).or(data.base_map),
            metallic_roughness_map: self.metallic_roughness_map.map(real).or(data.metallic_roughness_map),
            normal_map: self.normal_map.map(real).or(data.normal_map),
            occlusion_map: self.occlusion_map.map(real).or(data.occlusion_map),
            emissive_map: self.emissive_map.map(real).or(data.emissive_map),
            ..data
        }
    }
}

/// A [`TextureMap`] of one of the model's own textures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelMap {
    /// A place in the model's textures.
    pub texture: usize,
    /// Whether it uses the mesh's second set of coordinates.
    pub second_uvs: bool,
    /// Applied to the coordinates.
    pub transform: Affine2,
}

impl ModelMap {
    /// That texture, by the first coordinates as they are.
    pub fn new(texture: usize) -> Self {
        Self { texture, second_uvs: false, transform: Affine2::IDENTITY }
    }
}

/// The joints that bend a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// Its name.
    pub name: String,
    /// Each joint's node, and its inverse bind matrix: from the mesh's coordinates to that node's.
    pub joints: Vec<(usize, Affine3A)>,
}

impl Skin {
    /// A skin of those joints.
    pub fn new(name: impl Into<String>, joints: Vec<(usize, Affine3A)>) -> Self {
        Self { name: name.into(), joints }
    }
}
