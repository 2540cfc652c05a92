//! The shaders of meshes, shadows and portals.

use crate::Spirv;

/// Portal outlines and fills, given in screen space.
pub static FLAT_VERT: Spirv = spirv!("portal/flat.vert");
/// Paints them in one colour.
pub static FLAT_FRAG: Spirv = spirv!("portal/flat.frag");
