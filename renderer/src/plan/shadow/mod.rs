//! Shadow maps: what each shows, where it lies in an atlas, and which parts of it must be drawn again.

pub(crate) mod course;
pub(crate) mod drawing;
mod pages;
pub(crate) mod sun;
pub(crate) mod tiles;

/// What the device allows.
#[derive(Clone, Copy)]
pub(crate) struct LightRoom {
    pub sun_map_side: u32,
    pub max_atlas_side: u32,
    pub max_texel_buffer: u32,
}
