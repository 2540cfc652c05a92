//! The stores of meshes, materials, textures and shaders.

pub(crate) mod fog;
mod material;
mod mesh;
mod mesh_data;
mod shader;
mod shapes;
mod spirv;
mod texture;

pub use material::{AlphaMode, Material, MaterialData, TextureMap};
pub use mesh::Mesh;
pub(crate) use mesh::MeshEntry;
pub use mesh_data::MeshData;
pub(crate) use shader::ShaderEntry;
pub use shader::{Shader, ShaderSource};
pub(crate) use texture::TextureEntry;
pub use texture::{ColorSpace, HostTexture, Texture, TextureData};

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::Context;
use crate::handle::Store;

/// Counters by which whatever was derived from the resources knows that it is out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revisions {
    /// Rises when a mesh's bounds change, or a mesh or a material is destroyed.
    pub bounds: u64,
    /// Rises when anything is updated that could change a shadow.
    pub looks: u64,
}

pub(crate) struct Assets {
    pub meshes: Store<Mesh, MeshEntry>,
    pub materials: Store<Material, MaterialData>,
    pub textures: Store<Texture, TextureEntry>,
    pub shaders: Store<Shader, ShaderEntry>,
    pub revisions: Revisions,
    /// One opaque white pixel, for bindings that have nothing to show.
    pub white: TextureEntry,
}

impl Assets {
    pub fn new(context: &mut Context) -> Result<Self> {
        let white = TextureEntry::new(context, &TextureData::new(Extent::new(1, 1), vec![255; 4]).name("white"))?;
        let (meshes, materials, textures, shaders, revisions) = Default::default();
        Ok(Self { meshes, materials, textures, shaders, revisions, white })
    }
}
