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
/// Fog from depth, with more.
pub static SCREEN_MSAA_FRAG: Spirv = spirv!("fog/screen_msaa.frag");
/// The same for one view of several, with one sample a pixel.
pub static SCREEN_OWNED_FRAG: Spirv = spirv!("fog/screen_owned.frag");
/// And with more.
pub static SCREEN_OWNED_MSAA_FRAG: Spirv = spirv!("fog/screen_owned_msaa.frag");
