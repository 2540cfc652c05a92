//! Objects: finding those that each view shows, batching them, and drawing them and their shadows.

mod draws;
mod frustum;
mod index;
mod item;
mod occlusion;
mod pass;
mod pick;
mod programs;
mod samples;
mod shadow_layout;
mod shadows;
mod ties;
mod tree;
mod uniforms;

pub(crate) use index::Indices;
pub(crate) use pass::{MeshPass, MeshSetup};
pub use pick::{Pick, Picked};
pub(crate) use shadows::Shadows;
