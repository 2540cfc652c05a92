//! The shaders of meshes, shadows and portals.

use crate::Spirv;

/// Portal outlines and fills, given in screen space.
pub static FLAT_VERT: Spirv = spirv!("portal/flat.vert");
/// Paints them in one colour.
pub static FLAT_FRAG: Spirv = spirv!("portal/flat.frag");
/// The same outlines, which hand on where on the screen they are.
pub static AIR_VERT: Spirv = spirv!("portal/air.vert");
/// Paints them in haze.
pub static HAZY_FRAG: Spirv = spirv!("portal/hazy.frag");
/// Paints them under fog of war as well.
pub static FOGGED_FRAG: Spirv = spirv!("portal/fogged.frag");
/// Hands an outline to a material.
pub static DRESSING_VERT: Spirv = spirv!("portal/dressing.vert");

/// Covers a view at the far depth.
pub static SKY_VERT: Spirv = spirv!("sky/sky.vert");
/// Shows a panorama there.
pub static SKY_FRAG: Spirv = spirv!("sky/sky.frag");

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
/// Tone maps the scene colour.
pub static TONE_FRAG: Spirv = spirv!("target/tone.frag");
/// The same for each of several samples.
pub static TONE_MSAA_FRAG: Spirv = spirv!("target/tone_msaa.frag");
/// Makes a mip level, weighted by alpha.
pub static HALVE_FRAG: Spirv = spirv!("target/halve.frag");

/// Skins and morphs.
pub static DEFORM_COMP: Spirv = spirv!("mesh/deform.comp");
