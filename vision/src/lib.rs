//! Exact line of sight, teams and fog-of-war sync on a grid. It needs no GPU, so a game server can use it.
//!
//! A [`Map`] holds walls, brush and height levels. A [`Vision`] puts [`Viewer`]s on it and keeps a [`Sight`] for each
//! [`Team`]. A [`SightSender`] and a [`SightReceiver`] carry one team's sight to a client. A `Vision` can hold more
//! maps as layers, and a [`SightLink`] carries sight through a portal, a stair or a mirror.
//!
//! ```
//! use embrasure_vision::{Map, Team, Viewer, ViewerId, Vision};
//!
//! let mut vision = Vision::new(Map::from_rows(&["..@..", "..@..", "....."])?);
//! vision.set_viewer(ViewerId(7), Viewer::new(Team(0), [0.5, 0.5], 10.0))?;
//! vision.update();
//!
//! assert!(vision.sight(Team(0)).sees([1.5, 2.5]));
//! assert!(!vision.sight(Team(0)).sees([4.5, 0.5]));
//! # Ok::<(), embrasure_vision::Error>(())
//! ```
//!
//! Positions are the world's `[x, z]`; anything that converts to `[f32; 2]` will do, such as glam's `Vec2`. Sight is
//! the same on every machine and with any number of threads.

#![forbid(unsafe_code)]

mod bits;
mod cast;
mod codec;
mod error;
mod grid;
mod limits;
mod link;
mod map;
mod plane;
mod sight;
mod sync;
mod viewer;
mod vision;

pub use self::error::{Error, Result};
pub use self::grid::{Cell, Grid, LayerId};
pub use self::link::{CellSide, LinkId, Opening, SightLink};
pub use self::map::Map;
pub use self::sight::{CellState, Sight};
pub use self::sync::{Received, SightReceiver, SightSender};
pub use self::viewer::{Cone, Team, UnitId, Viewer, ViewerId};
pub use self::vision::{LayerEditor, LayerView, UpdateStats, Vision};
