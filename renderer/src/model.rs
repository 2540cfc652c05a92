//! Models as plain data, and the clips and postures that move them.
//!
//! A [`ModelData`] is read from a file or built by hand, on any thread. [`Resources`](crate::Resources) turns it into a
//! [`Model`](crate::Model), of which a [`World`](crate::World) holds any number, each in a [`Posture`] of its own.

pub use crate::resources::LoadedModel;
pub use crate::scene::model::{
    Channel, Clip, Interpolation, ModelData, ModelMap, ModelMaterial, ModelMesh, Node, NodePose, Posture, Primitive,
    Property, Skin,
};
