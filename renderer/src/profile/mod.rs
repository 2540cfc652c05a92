//! What a frame cost: nested scopes with their CPU and GPU times, and counts of what was drawn.
//!
//! Switch it on with [`Renderer::set_profiling`](crate::host::Renderer::set_profiling). A frame's profile arrives
//! once that frame is complete, a few frames later, so profiling never makes the CPU wait.

#[cfg(any(feature = "trace", feature = "tracy"))]
mod gpu_track;
#[cfg(feature = "text")]
mod overlay;
#[cfg(feature = "trace")]
mod trace;
#[cfg(feature = "tracy")]
mod tracy;

#[cfg(feature = "text")]
pub use self::overlay::Overlay;
#[cfg(feature = "trace")]
pub use self::trace::Trace;
#[cfg(feature = "tracy")]
pub use self::tracy::Tracy;
pub use crate::gpu::ProfileDetail;
pub use crate::timing::{FrameProfile, FrameStats, Pass, Scope, Span};
