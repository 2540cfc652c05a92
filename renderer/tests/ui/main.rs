//! The canvas on a device.

mod callbacks;
mod compositor;
#[cfg(feature = "egui-038")]
mod egui_038;
mod groups;
mod images;
mod materials;
mod paints;
mod random;
mod raw_stencil;
mod reference;
mod screen;
mod smooth;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "text")]
mod text;
mod trees;
mod world;
