//! The shaders of the canvas.

use crate::Spirv;

/// Places a canvas's vertices and hands on their clips.
pub static PAINT_VERT: Spirv = spirv!("ui/paint.vert");
/// Paints them under those clips.
pub static PAINT_FRAG: Spirv = spirv!("ui/paint.frag");
/// The vertex stage of a material that has none of its own.
pub static CANVAS_VERT: Spirv = spirv!("ui/canvas.vert");
/// The fragment stage of a material that has none of its own.
pub static CANVAS_FRAG: Spirv = spirv!("ui/canvas.frag");
/// Makes one of a canvas's layers from another.
pub static FILTER_FRAG: Spirv = spirv!("ui/filter.frag");
