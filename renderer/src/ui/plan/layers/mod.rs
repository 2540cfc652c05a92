//! Turns a canvas with groups into passes that have none.
//!
//! Each group that was not dissolved is drawn to a layer no larger than what can show of it. Layers that are ready at the
//! same stage share a sheet and its render pass, and so their draw calls too.

mod effects;
pub(in crate::ui) mod graph;
mod pack;
pub(in crate::ui) mod passes;
mod schedule;
