//! Portals: planning the views through them, drawing their outlines, and travelling through them.

mod aperture;
mod clip;
mod pass;
mod plan;
mod split;
mod steps;
mod trace;
mod travel;
mod view;

pub(crate) use pass::{Paints, PortalPass, StencilReset, level_color};
pub use plan::PortalClip;
pub(crate) use plan::{Plan, Surface};
pub use split::{Piece, Split};
pub(crate) use steps::{Part, Step};
pub use trace::Segment;
pub use travel::{Crossing, Traveller};
pub(crate) use view::ViewNode;
