//! The canvas: shapes, images and text under nested masks.
//!
//! A [`Canvas`] records draws and masks, needs no GPU, and answers hit tests. A frame draws it over the world, or
//! standing in it.

mod bitmap;
pub(crate) mod canvas;
#[cfg(feature = "egui-038")]
pub mod egui_038;
mod fault;
#[cfg(feature = "svg")]
pub(crate) mod for_svg;
mod gradient;
pub(crate) mod group;
mod grouping;
pub(crate) mod hit;
mod image;
mod mask;
mod mask_view;
mod material;
mod paint;
pub(crate) mod pass;
mod path;
mod plan;
mod recent;
mod recording;
mod rect;
mod shading;
mod shape;
#[cfg(feature = "text")]
mod text;
mod triangles;
mod vector;

pub use canvas::Canvas;
pub use gradient::Gradient;
pub use group::{BlendMode, Group};
pub use hit::Hit;
pub use image::{Image, Sprite};
pub use mask::{Clip, Mask, SoftMask};
pub use material::{CallbackInfo, Material};
pub use paint::{Blend, Paint};
pub use path::{Path, PathBuilder};
pub use rect::Rect;
pub use shape::Shape;
#[cfg(feature = "text")]
pub use text::{Align, Font, Text};
pub use triangles::{Triangles, Vertex};
pub use vector::style::{FillRule, LineCap, LineJoin, Stroke};
