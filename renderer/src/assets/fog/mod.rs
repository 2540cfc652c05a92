//! A renderer's fogs: each one's cells, their fade, and its images.

mod cells;
mod images;
mod kernel;
mod settings;
mod store;
mod tiles;

pub(crate) use cells::FogCells;
pub use cells::{EXPLORED, UNEXPLORED, VISIBLE};
pub use settings::FogSettings;
pub use store::Fog;
pub(crate) use store::{FogEntry, Fogs};
pub(crate) use tiles::TileSet;
