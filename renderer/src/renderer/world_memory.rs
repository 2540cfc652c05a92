//! What drawing worlds keeps on the device and in the plans between frames.

use crate::error::Result;
use crate::gpu::Context;
use crate::pass::fog::atlas::FogAtlases;
use crate::pass::mesh::{MeshStore, ShadowAtlases};
use crate::plan::index::{REMEMBERED_WORLDS, WorldIndex};
use crate::plan::light::LightMemory;

/// The shadows of a world are freed once it has not been drawn for this many frames.
const IDLE_FRAMES: u64 = 120;

/// The shadows of one picture of a world. Pictures in one frame cannot share them, since all may be prepared before
/// any is drawn.
#[derive(Default)]
pub(super) struct PictureMemory {
    pub lights: LightMemory,
    pub atlases: ShadowAtlases,
    /// The ids of its world, and of the index that its shadows follow.
    world: u64,
    index: u64,
    /// The frame that last used it, and the count of abandoned frames then. What such a frame drew is not there.
    frame: u64,
    abandoned_frames: u64,
}

pub(super) struct WorldMemory {
    pub meshes: MeshStore,
    pub fog_atlases: FogAtlases,
    pub sun_map_side: u32,
    /// Those that earlier frames left, least recent first, and those that this frame has used.
    idle: Vec<PictureMemory>,
    in_use: Vec<PictureMemory>,
}

impl WorldMemory {
    pub fn new(context: &mut Context, sun_map_side: u32) -> Result<Self> {
        Ok(Self {
            meshes: MeshStore::new(context)?,
            fog_atlases: FogAtlases::default(),
            sun_map_side,
            idle: Vec::new(),
            in_use: Vec::new(),
        })
    }

    pub fn begin_frame(&mut self, frame: u64) {
        self.fog_atlases.begin_frame(frame);
        self.idle.retain(|picture| picture.frame + IDLE_FRAMES > frame);
        self.idle.drain(..self.idle.len().saturating_sub(REMEMBERED_WORLDS - 1));
        // The next frame's first picture of a world gets what this one's first had.
        self.idle.extend(self.in_use.drain(..).rev());
    }

    pub fn shadow_bytes(&self) -> u64 {
        self.idle.iter().chain(&self.in_use).map(|picture| picture.atlases.bytes()).sum()
    }

    /// For the next picture of the world that has this `index`. It is put back only on success, since a plan takes
    /// its shadows for drawn.
    pub fn take(&mut self, context: &Context, index: &WorldIndex) -> PictureMemory {
        let (frame, abandoned_frames) = (context.frame(), context.abandoned_frames());
        let known =
            self.idle.iter().rposition(|picture| picture.world == index.world).map(|place| self.idle.remove(place));
        let intact = known.filter(|picture| picture.index == index.id && picture.abandoned_frames == abandoned_frames);
        PictureMemory { world: index.world, index: index.id, frame, abandoned_frames, ..intact.unwrap_or_default() }
    }

    pub fn put_back(&mut self, picture: PictureMemory) {
        self.in_use.push(picture);
    }
}
