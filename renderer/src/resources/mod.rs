//! What lives on the device between frames.

mod shader;
mod spirv;
mod texture;

pub(crate) use shader::ShaderEntry;
pub use shader::{Shader, ShaderSource};
pub(crate) use texture::TextureEntry;
pub use texture::{ColorSpace, HostTexture, Texture, TextureData};

use crate::error::Result;
use crate::fog::Fogs;
use crate::gpu::Context;
use crate::handle::Store;
use crate::ui::UiResources;

/// A renderer's meshes, materials, textures, shaders and fogs.
///
/// Creating or updating one only queues its upload, which the next prepared frame records. Any of them may be updated
/// or destroyed while frames that use it are in flight.
pub struct Resources {
    pub(crate) context: Context,
    pub(crate) textures: Store<Texture, TextureEntry>,
    pub(crate) shaders: Store<Shader, ShaderEntry>,
    pub(crate) fogs: Fogs,
    pub(crate) ui: UiResources,
    /// One opaque white pixel, for bindings that have nothing to show.
    pub(crate) white: TextureEntry,
}

impl Resources {
    pub(crate) fn new(mut context: Context) -> Result<Self> {
        let white =
            TextureEntry::new(&mut context, &TextureData::new(crate::Extent::new(1, 1), vec![255; 4]).name("white"))?;
        Ok(Self {
            context,
            textures: Store::default(),
            shaders: Store::default(),
            fogs: Fogs::default(),
            ui: UiResources::default(),
            white,
        })
    }
}
