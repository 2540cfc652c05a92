//! Turns a world and a camera into plain data that the passes record. Nothing here calls the device.

mod aperture;
pub(crate) mod batches;
mod bvh;
pub(crate) mod frustum;
pub(crate) mod index;
mod pick;
pub(crate) mod shadow_layout;
mod steps;
mod view;
mod view_tree;
mod visibility;

pub(crate) use index::Indices;
pub use pick::{Pick, Picked};
pub(crate) use steps::{Part, WorldStep};
pub(crate) use view::ViewNode;
pub use view_tree::PortalClip;
pub(crate) use view_tree::{Screen, ViewTree};
