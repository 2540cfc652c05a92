//! Compiles a canvas into batches. Nothing here touches Vulkan.

pub(super) mod atlas;
pub(super) mod batch;
mod clips;
pub(super) mod compile;
pub(super) mod coverage;
mod covered;
mod draws;
pub(super) mod geometry;
pub(super) mod layers;
mod looks;
mod masks;
pub(super) mod planner;
mod polygon;
mod shapes;
mod stencil;
mod stencil_stack;
pub(super) mod steps;
mod term;
#[cfg(test)]
mod tests;
