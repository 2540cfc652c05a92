//! From curves to polygons, and from polygons to triangles.

pub(super) mod contours;
pub(super) mod dashes;
pub(super) mod flatten;
pub(super) mod stroker;
pub(super) mod style;
pub(super) mod sweep;
pub(super) mod tessellation;
