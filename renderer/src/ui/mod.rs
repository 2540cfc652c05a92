//! The canvas: shapes, images and text under nested masks.
//!
//! A [`Canvas`] records draws and masks, needs no GPU, and answers hit tests. A frame draws it over the world, or
//! standing in it.

mod bitmap;
mod canvas;
#[cfg(feature = "egui-038")]
pub mod egui_038;
mod hit;
mod image;
mod mask;
mod mask_view;
mod material;
mod paint;
mod pass;
mod path;
mod plan;
mod rect;
mod shape;
mod stroke;
mod sweep;
mod tessellate;
#[cfg(feature = "text")]
mod text;
mod triangles;

pub use canvas::Canvas;
pub use hit::Hit;
pub use image::{Image, Sprite};
pub use mask::{Clip, Mask};
pub use material::{CallbackInfo, Material};
pub use paint::{Blend, Paint};
pub(crate) use pass::{CanvasTarget, CanvasView, PreparedCanvas, UiResources, prepare};
pub use path::{FillRule, LineCap, LineJoin, Path, PathBuilder, Stroke};
pub use rect::Rect;
pub use shape::Shape;
#[cfg(feature = "text")]
pub use text::{Align, Font, Text};
pub use triangles::{Triangles, Vertex};
