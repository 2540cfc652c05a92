//! The stores of meshes, materials, textures, panoramas and shaders.

pub(crate) mod fog;
mod host_mesh;
mod loader;
mod material;
mod mesh;
mod mesh_data;
mod occluder;
mod panorama;
mod rig;
mod shader;
mod shapes;
mod sharing;
mod spirv;
mod texture;

pub use host_mesh::{HostAttribute, HostMesh};
pub use loader::Loader;
pub(crate) use material::MaterialEntry;
pub use material::{AlphaMode, Material, MaterialData, TextureMap};
pub use mesh::{LoadedMesh, Mesh};
pub(crate) use mesh::{MeshBuffers, MeshEntry, VertexLayout};
pub use mesh_data::{MeshData, MorphTarget};
pub(crate) use occluder::{Occluder, Patch};
pub(crate) use panorama::PanoramaEntry;
pub use panorama::{LoadedPanorama, Panorama, PanoramaData};
pub use rig::Deformation;
pub(crate) use rig::{Rig, RigChannels};
pub(crate) use shader::ShaderEntry;
pub use shader::{Shader, ShaderSource};
#[cfg(feature = "gltf")]
pub(crate) use sharing::FileId;
pub(crate) use texture::TextureEntry;
pub use texture::{ColorSpace, HostTexture, LoadedTexture, Texture, TextureData};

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
    pub panoramas: Store<Panorama, PanoramaEntry>,
    pub revisions: Revisions,
    shared_images: SharedImages,
    /// One opaque white pixel, for bindings that have nothing to show.
    pub white: TextureEntry,
}

impl Assets {
    pub fn new(context: &mut Context) -> Result<Self> {
        let loader = Loader { gpu: context.gpu.clone(), shared: SharedImages::default(), works_ahead: false };
        let white = loader.texture(&TextureData::new(Extent::new(1, 1), vec![255; 4]).name("white"))?;
        let white = white.adopt(context, &loader.shared)?;
        let (meshes, materials, textures, shaders, panoramas, revisions) = Default::default();
        Ok(Self { meshes, materials, textures, shaders, panoramas, revisions, shared_images: loader.shared, white })
    }

    pub fn loader(&self, context: &Context, works_ahead: bool) -> Loader {
        Loader { gpu: context.gpu.clone(), shared: self.shared_images.clone(), works_ahead }
    }
}
