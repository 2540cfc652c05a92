//! Turns a world and a camera into plain data that the passes record. Nothing here calls the device.

mod aperture;
pub(crate) mod batches;
mod bvh;
mod frustum;
pub(crate) mod index;
pub(crate) mod light;
pub(crate) mod near_plane;
mod pick;
mod receivers;
mod screen;
pub(crate) mod shadow;
mod steps;
mod stock;
mod view;
mod view_tree;
mod visibility;
mod volume;
mod walk;
mod world_plan;

pub(crate) use aperture::Aperture;
pub(crate) use index::Indices;
pub(crate) use pick::pick;
pub use pick::{Pick, Picked};
pub use screen::PortalClip;
pub(crate) use screen::{PixelBox, Screen};
pub(crate) use steps::{Part, WorldStep};
pub(crate) use stock::{DrawOrder, Stock};
pub(crate) use view::ViewNode;
pub(crate) use view_tree::ViewTree;
pub(crate) use world_plan::WorldPlan;
