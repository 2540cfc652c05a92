//! What lives on the device between frames.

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
use crate::fog::Fogs;
use crate::gpu::Context;
use crate::handle::Store;
use crate::ui::UiResources;

/// Counters by which whatever was derived from the resources knows that it is out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revisions {
    /// Rises when a mesh's bounds change, or a mesh or a material is destroyed.
    pub bounds: u64,
    /// Rises when anything is updated that could change a shadow.
    pub looks: u64,
}

/// A renderer's meshes, materials, textures, shaders and fogs.
///
/// Creating or updating one only queues its upload, which the next prepared frame records. Any of them may be updated
/// or destroyed while frames that use it are in flight.
pub struct Resources {
    pub(crate) context: Context,
    pub(crate) meshes: Store<Mesh, MeshEntry>,
    pub(crate) materials: Store<Material, MaterialData>,
    pub(crate) textures: Store<Texture, TextureEntry>,
    pub(crate) shaders: Store<Shader, ShaderEntry>,
    pub(crate) fogs: Fogs,
    pub(crate) ui: UiResources,
    pub(crate) revisions: Revisions,
    /// One opaque white pixel, for bindings that have nothing to show.
    pub(crate) white: TextureEntry,
}

impl Resources {
    pub(crate) fn new(mut context: Context) -> Result<Self> {
        let white = TextureEntry::new(&mut context, &TextureData::new(Extent::new(1, 1), vec![255; 4]).name("white"))?;
        let (meshes, materials, textures, shaders, fogs, ui, revisions) = Default::default();
        Ok(Self { context, meshes, materials, textures, shaders, fogs, ui, revisions, white })
    }
}
