//! The shaders of the fog passes.

use crate::Spirv;

/// The blur's first pass, along the columns.
pub static BLUR_DOWN: Spirv = spirv!("fog/blur_down.comp");
/// Its second, along the rows.
pub static BLUR_ACROSS: Spirv = spirv!("fog/blur_across.comp");
/// A triangle over the viewport for each sample.
pub static SCREEN_VERT: Spirv = spirv!("fog/screen.vert");
/// Fog from depth, with one sample a pixel.
pub static SCREEN_FRAG: Spirv = spirv!("fog/screen.frag");
/// Fog from depth, with four.
pub static SCREEN_MSAA_FRAG: Spirv = spirv!("fog/screen_msaa.frag");
/// A portal's rim, which hands on where on the screen it is.
pub static RIM_VERT: Spirv = spirv!("fog/rim.vert");
/// A portal's rim under fog.
pub static RIM_FRAG: Spirv = spirv!("fog/rim.frag");
