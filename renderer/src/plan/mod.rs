//! Turns a world and a camera into plain data that the passes record. Nothing here calls the device.

mod aperture;
pub(crate) mod batches;
mod bvh;
mod frustum;
pub(crate) mod index;
pub(crate) mod light;
pub(crate) mod near_plane;
mod outline_draw;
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

pub(crate) use aperture::Placing;
pub(crate) use index::Indices;
pub use outline_draw::{OutlineDraw, OutlinePaint};
pub(crate) use pick::pick;
pub use pick::{Pick, Picked};
pub use screen::PortalClip;
pub(crate) use screen::{PixelBox, Screen, clip_from_pixel};
pub use steps::Phase;
pub(crate) use steps::{Part, StepStyle, Traversal, Visit, WorldStep, tinted};
pub(crate) use stock::{DrawOrder, Stock, Traits};
pub(crate) use view::ViewNode;
pub(crate) use view_tree::{ViewTree, covering_triangle};
pub(crate) use world_plan::WorldPlan;
