//! Timing. Only ratios from one run mean anything, so the sides take turns and share whatever else the machine does.

use std::time::{Duration, Instant};

use anyhow::Result;

/// Rounds that are run first and not counted, while pipelines compile and caches fill.
pub const WARM_UP: usize = 3;

/// One side of a comparison. Each call does the work once, and waits for it.
pub type Side<'a> = &'a mut dyn FnMut() -> Result<()>;

/// The quartiles of one side's times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The middle time.
    pub median: Duration,
    /// Half the distance between the quartiles, as a share of the median.
    pub spread: f64,
}

impl Timing {
    /// Sums up at least one sample.
    pub fn of(mut samples: Vec<Duration>) -> Self {
        samples.sort();
        let quartile = |which: usize| samples[(samples.len() - 1) * which / 4];
        Self { median: quartile(2), spread: (quartile(3) - quartile(1)).div_duration_f64(quartile(2)) / 2.0 }
    }

    /// How many times as long this took as `other`.
    pub fn over(self, other: Self) -> f64 {
        self.median.div_duration_f64(other.median)
    }
}

impl std::fmt::Display for Timing {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let milliseconds = self.median.as_secs_f64() * 1e3;
        let decimals = if milliseconds < 1.0 { 3 } else { 1 + usize::from(milliseconds < 10.0) };
        write!(out, "{milliseconds:.decimals$} ms ±{:.0}%", self.spread * 100.0)
    }
}

/// Runs each side once a round, starting each round with a different one.
pub fn interleave<const N: usize>(rounds: usize, sides: [Side<'_>; N]) -> Result<[Timing; N]> {
    let mut samples = [const { Vec::new() }; N];
    for round in 0..WARM_UP + rounds.max(1) {
        for side in (0..N).map(|turn| (turn + round) % N) {
            let start = Instant::now();
            sides[side]()?;
            samples[side].extend((round >= WARM_UP).then(|| start.elapsed()));
        }
    }
    Ok(samples.map(Timing::of))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_round_moves_neither_the_median_nor_the_spread() {
        let timing = Timing::of([900, 9, 10, 11, 10].map(Duration::from_millis).to_vec());
        assert_eq!(timing.median, Duration::from_millis(10));
        assert!((timing.spread - 0.05).abs() < 1e-9);
    }
}
