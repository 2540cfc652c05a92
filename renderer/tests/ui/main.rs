//! The canvas on a device.

mod images;
mod materials;
mod random;
mod raw_stencil;
mod reference;
mod screen;
mod smooth;
#[cfg(feature = "text")]
mod text;
mod trees;
