//! Fog of war: a grid of cells on the world's XZ plane, faded, blurred and laid over whatever is drawn.
//!
//! Make one with [`Resources::create_fog`](crate::Resources::create_fog), give it each cell's state with
//! [`update_fog`](crate::Resources::update_fog), and add a [`FogOverlay`] to a frame. What is seen is the game's
//! business; the `embrasure-vision` crate computes it, and its `Sight::to_bytes` is what `update_fog` takes.

#[cfg(feature = "vision")]
mod portals;

#[cfg(feature = "vision")]
pub use self::portals::link_portals;
pub use crate::assets::fog::{EXPLORED, Fog, FogSettings, UNEXPLORED, VISIBLE};
pub use crate::scene::fog::{FogBinding, FogMode, FogOverlay, FogResponse, FogUniform};
