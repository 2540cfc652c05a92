//! A queue's timestamp counter.

use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// Zero on a queue with no timestamps. The counter wraps at this many bits.
    pub valid_bits: u32,
    pub nanoseconds_per_tick: f64,
}

impl Clock {
    /// The time from one timestamp to a later one, across a wrap too.
    pub fn between(self, start: u64, end: u64) -> Option<Duration> {
        let mask = u64::MAX.checked_shr(64 - self.valid_bits.min(64))?;
        let ticks = end.wrapping_sub(start) & mask;
        // Half the counter's range is minutes at the least, so this is a timestamp that came a little out of order.
        let ticks = if ticks > mask / 2 { 0 } else { ticks };
        Some(Duration::from_nanos((ticks as f64 * self.nanoseconds_per_tick).round() as u64))
    }
}
