//! The shaders of meshes, shadows and portals.

use crate::Spirv;

/// Portal outlines and fills, given in screen space.
pub static FLAT_VERT: Spirv = spirv!("portal/flat.vert");
/// Paints them in one colour.
pub static FLAT_FRAG: Spirv = spirv!("portal/flat.frag");

/// Meshes with vertex colours or tangents.
pub static FULL_VERT: Spirv = spirv!("mesh/full.vert");
/// The same with no clip distances.
pub static FULL_UNCLIPPED_VERT: Spirv = spirv!("mesh/full_unclipped.vert");
/// Their fragment stage.
pub static FULL_FRAG: Spirv = spirv!("mesh/full.frag");
/// Meshes with only textures.
pub static MAPPED_VERT: Spirv = spirv!("mesh/mapped.vert");
/// The same with no clip distances.
pub static MAPPED_UNCLIPPED_VERT: Spirv = spirv!("mesh/mapped_unclipped.vert");
/// Their fragment stage.
pub static MAPPED_FRAG: Spirv = spirv!("mesh/mapped.frag");
/// Meshes of one colour.
pub static PLAIN_VERT: Spirv = spirv!("mesh/plain.vert");
/// The same with no clip distances.
pub static PLAIN_UNCLIPPED_VERT: Spirv = spirv!("mesh/plain_unclipped.vert");
/// Their fragment stage.
pub static PLAIN_FRAG: Spirv = spirv!("mesh/plain.frag");
/// Meshes whose triangles each have one colour.
pub static FACET_VERT: Spirv = spirv!("mesh/facet.vert");
/// The same with no clip distance.
pub static FACET_UNCLIPPED_VERT: Spirv = spirv!("mesh/facet_unclipped.vert");
/// Their fragment stage.
pub static FACET_FRAG: Spirv = spirv!("mesh/facet.frag");

/// Covers the viewport.
pub static COPY_VERT: Spirv = spirv!("target/copy.vert");
/// Copies an image pixel for pixel.
pub static COPY_FRAG: Spirv = spirv!("target/copy.frag");
/// Makes a mip level, weighted by alpha.
pub static HALVE_FRAG: Spirv = spirv!("target/halve.frag");

/// Skins and morphs.
pub static DEFORM_COMP: Spirv = spirv!("mesh/deform.comp");
