//! All that decides what a viewer sees.

use crate::grid::LayerId;
use crate::link::FaceIndex;
use crate::map::Map;

#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    /// By layer.
    pub maps: &'a [Map],
    pub faces: &'a FaceIndex,
    /// The most links that one line of sight passes.
    pub link_depth: u8,
}

impl<'a> Terrain<'a> {
    pub fn map(&self, layer: LayerId) -> &'a Map {
        &self.maps[layer.index()]
    }
}
