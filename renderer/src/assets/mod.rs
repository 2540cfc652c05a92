//! The stores of meshes, materials, textures and shaders.

pub(crate) mod fog;
mod material;
mod mesh;
mod mesh_data;
mod occluder;
mod shader;
mod shapes;
mod sharing;
mod spirv;
mod texture;

pub(crate) use material::MaterialEntry;
pub use material::{AlphaMode, Material, MaterialData, TextureMap};
pub use mesh::Mesh;
pub(crate) use mesh::MeshEntry;
pub use mesh_data::MeshData;
pub(crate) use occluder::{Occluder, Patch};
pub(crate) use shader::ShaderEntry;
pub use shader::{Shader, ShaderSource};
pub(crate) use texture::TextureEntry;
pub use texture::{ColorSpace, HostTexture, Texture, TextureData};

use self::sharing::SharedImages;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::Context;
use crate::handle::Store;

/// Counters by which whatever was derived from the resources knows that it is out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revisions {
    /// Rises when a mesh's bounds change, a mesh or a material is destroyed, or a custom shader comes, goes or changes.
    pub bounds: u64,
    /// Rises when anything is updated that could change a shadow.
    pub looks: u64,
    /// Rises when a texture is destroyed, or comes to show another image.
    pub images: u64,
}

pub(crate) struct Assets {
    pub meshes: Store<Mesh, MeshEntry>,
    pub materials: Store<Material, MaterialEntry>,
    pub textures: Store<Texture, TextureEntry>,
    pub shaders: Store<Shader, ShaderEntry>,
    pub revisions: Revisions,
    #[cfg_attr(not(feature = "gltf"), expect(dead_code))]
    shared_images: SharedImages,
    /// One opaque white pixel, for bindings that have nothing to show.
    pub white: TextureEntry,
}

impl Assets {
    pub fn new(context: &mut Context) -> Result<Self> {
        let white = TextureEntry::new(context, &TextureData::new(Extent::new(1, 1), vec![255; 4]).name("white"))?;
        let (meshes, materials, textures, shaders, revisions, shared_images) = Default::default();
        Ok(Self { meshes, materials, textures, shaders, revisions, shared_images, white })
    }
}
