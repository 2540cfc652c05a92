//! Fog of war: a grid of cells on the world's XZ plane, faded, blurred and laid over whatever is drawn.
//!
//! Make one with [`Resources::create_fog`](crate::Resources::create_fog), give it each cell's state with
//! [`update_fog`](crate::Resources::update_fog), and add a [`FogOverlay`] to a frame. What is seen is the game's
//! business; the `embrasure-vision` crate computes it, and its `Sight::to_bytes` is what `update_fog` takes.

mod blur;
mod cells;
mod kernel;
mod overlay;
mod screen;
mod settings;
mod store;
mod tiles;

pub use overlay::{FogBinding, FogMode, FogOverlay, FogResponse, FogUniform};
pub(crate) use screen::{PreparedScreenFog, ScreenFogInput, prepare_screen};
pub use settings::FogSettings;
pub use store::Fog;
pub(crate) use store::{Fogs, binding, record_pending};

/// A cell that was never seen.
pub const UNEXPLORED: u8 = 0;
/// A cell that was seen before, but is not now.
pub const EXPLORED: u8 = 1;
/// A cell that is seen now.
pub const VISIBLE: u8 = 2;
