//! Turns a finished frame's timestamps and counts into its profile.

mod clock;
mod frame;
mod stats;

use std::collections::VecDeque;
use std::time::Instant;

use clock::Clock;
pub use frame::{FrameProfile, Pass, Scope, Span};
pub use stats::FrameStats;

use crate::gpu::{Facts, RawFrame};

/// Counts are kept for as many frames as a profile may lag.
const REMEMBERED_FRAMES: usize = 512;

/// Joins each finished frame's timestamps with its counts.
pub(crate) struct Profiler {
    pub epoch: Instant,
    stats: VecDeque<(u64, FrameStats)>,
}

impl Profiler {
    pub fn new() -> Self {
        Self { epoch: Instant::now(), stats: VecDeque::with_capacity(REMEMBERED_FRAMES) }
    }

    /// Adds the counts of one picture to those of its frame.
    pub fn note(&mut self, frame: u64, stats: FrameStats) {
        let earlier = self.stats.pop_back_if(|(number, _)| *number == frame);
        if self.stats.len() == REMEMBERED_FRAMES {
            self.stats.pop_front();
        }
        self.stats.push_back((frame, earlier.map_or(stats, |(_, earlier)| earlier.followed_by(stats))));
    }

    pub fn resolve(&self, frames: Vec<RawFrame>, facts: &Facts) -> Vec<FrameProfile> {
        let clock =
            Clock { valid_bits: facts.timestamp_bits, nanoseconds_per_tick: facts.limits.timestamp_period.into() };
        let stats = |number| {
            self.stats.iter().rfind(|(frame, _)| *frame == number).map(|&(_, stats)| stats).unwrap_or_default()
        };
        frames.into_iter().map(|raw| FrameProfile::new(stats(raw.number), raw, clock, self.epoch)).collect()
    }
}
