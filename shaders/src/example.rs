//! The shaders of the examples, built here so that those need no shaderc.

use crate::Spirv;

/// A host's own vertex stage.
pub static BOX_VERT: Spirv = spirv!("example/box.vert");
/// Its fragment stage.
pub static BOX_FRAG: Spirv = spirv!("example/box.frag");
/// A custom vertex stage that skins.
pub static SKIN_VERT: Spirv = spirv!("example/skin.vert");
/// A host's own fragment stage, lit by lamps and beams.
pub static LAMPLIGHT_FRAG: Spirv = spirv!("example/lamplight.frag");
/// A deferred host's vertex stage.
pub static SOLID_VERT: Spirv = spirv!("example/solid.vert");
/// Fills its G-buffer.
pub static SURFACE_FRAG: Spirv = spirv!("example/surface.frag");
/// Lights that.
pub static LIGHTING_FRAG: Spirv = spirv!("example/lighting.frag");
/// Lights its glass.
pub static FORWARD_FRAG: Spirv = spirv!("example/forward.frag");
