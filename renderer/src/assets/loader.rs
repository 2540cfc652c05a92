//! Makes meshes, textures, panoramas and models on any thread.

use std::borrow::Cow;

use super::sharing::SharedImages;
use crate::error::Result;
use crate::gpu::{Gpu, Payload};

/// Does all the work of making a mesh, a texture, a panorama or a model on the thread that calls it: checks,
/// conversion, allocation and staging. What is left for the renderer's thread does not grow with their bytes.
///
/// It comes from [`Resources::loader`](crate::Resources::loader). It and what it has made use the device, so a host
/// drops them before that.
#[derive(Clone)]
pub struct Loader {
    pub(super) gpu: Gpu,
    pub(super) shared: SharedImages,
    /// False on the renderer's own thread, where staging memory is better taken from the frame's.
    pub(super) works_ahead: bool,
}

impl Loader {
    pub(super) fn payload(&self, bytes: Cow<'_, [u8]>) -> Result<Payload> {
        /// A buffer of its own costs more than copying this many bytes later.
        const WORTH_STAGING: usize = 64 << 10;
        match self.works_ahead && bytes.len() >= WORTH_STAGING {
            true => Payload::staged(&self.gpu, &bytes),
            false => Ok(Payload::Bytes(bytes.into_owned())),
        }
    }
}
