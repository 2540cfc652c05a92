//! What the level and the things in it look like. All of it is generated.

mod light;
pub mod models;
mod scenery;
mod signs;
mod sky;
mod textures;

pub use scenery::add_scenery;
pub use signs::add_signs;
pub use sky::add_sky;
