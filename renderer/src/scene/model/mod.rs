//! Models: their data, their clips and postures, and their place in a world.

mod check;
mod clip;
mod data;
mod layout;
mod made;
mod node;
mod placed;
mod posture;

pub(super) use check::MAX_PARTS;
#[cfg(feature = "gltf")]
pub(crate) use check::entry;
pub use clip::{Channel, Clip, Interpolation, Property};
pub use data::{ModelData, ModelMap, ModelMaterial, ModelMesh, Primitive, Skin};
pub(crate) use layout::{Blueprint, ModelLayout, PartMesh};
pub use made::Model;
pub use node::{Node, NodePose};
pub use placed::{ModelId, PlacedModel};
pub use posture::Posture;
