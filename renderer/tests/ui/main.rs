//! The canvas on a device.

#[cfg(feature = "egui-038")]
mod egui_038;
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
mod world;
