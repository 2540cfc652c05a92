//! How much of each pixel a path covers.
//!
//! The stencil says whether a pixel is in, but not how much of it. So the exact share is worked out on the CPU, only
//! where an edge runs, and kept for as long as the shape keeps its size and angle.

pub(in crate::ui) mod cells;
mod raster;
mod spans;
pub(in crate::ui) mod store;
#[cfg(test)]
mod tests;
