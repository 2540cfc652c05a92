//! The public face of all that lives on the device between frames. It only delegates.

mod assets;
mod fog;
mod model;
mod pick;

use std::sync::Mutex;

pub use self::model::LoadedModel;
use crate::assets::Assets;
use crate::assets::fog::Fogs;
use crate::error::Result;
use crate::gpu::Context;
use crate::plan::Indices;
use crate::ui::pass::CanvasStore;

/// A renderer's meshes, materials, textures, shaders and fogs.
///
/// Creating or updating one only queues its upload, which the next prepared frame records. Any of them may be updated
/// or destroyed while frames that use it are in flight.
pub struct Resources {
    pub(crate) context: Context,
    pub(crate) assets: Assets,
    pub(crate) fogs: Fogs,
    /// Locked, because picking brings an index up to date through a shared reference.
    pub(crate) indices: Mutex<Indices>,
    pub(crate) ui: CanvasStore,
}

impl Resources {
    pub(crate) fn new(mut context: Context) -> Result<Self> {
        let (assets, (fogs, indices, ui)) = (Assets::new(&mut context)?, Default::default());
        Ok(Self { context, assets, fogs, indices, ui })
    }
}
