//! Keeps all of lavapipe's threads at work.
//!
//! That driver sorts a whole render pass's triangles into tiles on one thread, and only then do the others draw them.
//! A timestamp makes it hand over what it has without waiting. One after every few thousand triangles lets the two
//! overlap, in memory that is still in the cache. Nothing reads these timestamps.

use ash::vk;

use super::recycler::Recycler;
use super::{Gpu, Owned};
use crate::error::Result;

/// Any closer, and scenes whose time goes to their pixels lose more by waking the threads than others gain.
const TRIANGLES_APART: u64 = 6000;
/// A frame that has used them all goes on unpaced.
const QUERIES: u32 = 256;

#[derive(Default)]
pub(super) struct Pacer {
    pools: Recycler<Owned<vk::QueryPool>>,
    used: u32,
    /// Since the driver last handed over.
    triangles: u64,
}

impl Pacer {
    pub fn begin_frame(&mut self, current: u64, completed: Option<u64>) {
        self.pools.begin_frame(current, completed, |_| true);
        (self.used, self.triangles) = (0, 0);
    }

    /// Readies this frame's queries, outside any render pass. Only the first call in a frame does anything.
    pub fn arm(&mut self, gpu: &Gpu, reset: impl Fn(vk::QueryPool, u32)) -> Result<()> {
        if gpu.facts.quirks.paces_draws && gpu.facts.timestamp_bits > 0 && self.pools.active.is_empty() {
            let pool = self.pools.take_spare(|_| true).map_or_else(|| gpu.timestamp_pool("pacing", QUERIES), Ok)?;
            reset(pool.raw(), QUERIES);
            self.pools.active.push(pool);
        }
        Ok(())
    }

    /// Counts a draw's triangles, and says which query to write after it, if any.
    pub fn drew(&mut self, triangles: u64) -> Option<(vk::QueryPool, u32)> {
        let pool = self.pools.active.first()?.raw();
        self.triangles += triangles;
        (self.triangles >= TRIANGLES_APART && self.used < QUERIES).then(|| {
            (self.used, self.triangles) = (self.used + 1, 0);
            (pool, self.used - 1)
        })
    }
}
