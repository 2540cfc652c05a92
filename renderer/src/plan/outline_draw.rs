//! One draw of a portal's outline, as plain data.

use std::ops::Range;

use glam::Vec3;

use crate::color::Color;
use crate::stencil::{Compare, StencilFace};

/// What an outline does to the colour under it. The colours have straight alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum OutlinePaint {
    /// Nothing: it changes only depth and stencil.
    None,
    /// Puts this in its place.
    Replace(Color),
    /// Lays this over it.
    Over(Color),
    /// Multiplies its red, green and blue by this, in linear light.
    Multiply(Color),
}

/// Triangles in screen space that open, repaint or close a portal. Neither face is culled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutlineDraw {
    /// The view whose scissor it is drawn under.
    pub view: usize,
    /// Its triangles among the plan's vertices.
    pub vertices: Range<u32>,
    /// The depth test, with the fragment on the left.
    pub depth_compare: Compare,
    /// Whether it writes depth.
    pub writes_depth: bool,
    /// The stencil state, for both faces.
    pub stencil: StencilFace,
    /// Its colour.
    pub paint: OutlinePaint,
    pub(crate) air: Option<OutlineAir>,
}

/// What lies between the eye and an outline's colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OutlineAir {
    /// The portal, and the view that it is in.
    pub aperture: usize,
    pub view: usize,
    pub fogged: bool,
    /// The linear colour that the frame's haze brings it to.
    pub haze: Option<Vec3>,
}
