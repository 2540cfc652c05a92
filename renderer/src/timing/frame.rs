//! One frame's timings.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::FrameStats;
use super::clock::Clock;
use crate::gpu::{RawFrame, RawScope};
use crate::handle::PortalId;

/// A stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// When it began.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
}

impl Span {
    /// When it ended.
    pub fn end(self) -> Duration {
        self.start + self.duration
    }
}

/// One named stretch of a frame. Its times include those of the scopes inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// Its name, which is also its debug label.
    pub name: String,
    /// How many scopes it is inside.
    pub depth: u32,
    /// The time spent planning or recording it, counted from the renderer's creation.
    pub cpu: Span,
    /// The time spent running it, counted from the frame's first timestamp. There is none for work on the CPU alone,
    /// on a queue without timestamps, or inside a render pass on a tiled GPU.
    pub gpu: Option<Span>,
    /// Its two timestamps as the device wrote them, to set beside a host's own from the same queue.
    pub ticks: Option<[u64; 2]>,
    /// The portal, if it covers all that shows through one.
    pub portal: Option<PortalId>,
    /// Which of the frame's recording threads began it, counted from 0 in the order in which they first did.
    pub thread: u32,
}

/// All the scopes of a frame that have one name under one parent, such as every visit to a portal level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    /// Their name.
    pub name: String,
    /// How many scopes they are inside.
    pub depth: u32,
    /// Their total time on the CPU.
    pub cpu: Duration,
    /// Their total time on the GPU, if each of them was timed.
    pub gpu: Option<Duration>,
    /// The portal, if they cover all that shows through one.
    pub portal: Option<PortalId>,
}

/// What one frame cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameProfile {
    /// The frame's number.
    pub frame: u64,
    /// Its scopes in the order in which they began, but that each is followed at once by those inside it.
    pub scopes: Vec<Scope>,
    /// What it drew, over all its targets.
    pub stats: FrameStats,
}

impl FrameProfile {
    pub(super) fn new(stats: FrameStats, raw: RawFrame, clock: Clock, epoch: Instant) -> Self {
        let tick = |query: u32| raw.ticks.get(query as usize).copied();
        let gpu = |[start, end]: [u64; 2]| {
            Some(Span { start: clock.between(tick(0)?, start)?, duration: clock.between(start, end)? })
        };
        // Threads take turns in the list. The places of a scope's ancestors and its own sort as a tree.
        let mut scopes = Vec::<(Vec<usize>, Scope)>::with_capacity(raw.scopes.len());
        for RawScope { name, parent, thread, portal, cpu: [start, end], queries } in raw.scopes {
            let mut path = parent.map(|parent| scopes[parent].0.clone()).unwrap_or_default();
            let (depth, cpu) = (path.len() as u32, Span { start: start - epoch, duration: end - start });
            let ticks = queries.and_then(|[first, last]| Some([tick(first)?, tick(last)?]));
            path.push(scopes.len());
            scopes.push((path, Scope { name, depth, cpu, gpu: ticks.and_then(gpu), ticks, portal, thread }));
        }
        scopes.sort_by(|a, b| a.0.cmp(&b.0));
        Self { frame: raw.number, scopes: scopes.into_iter().map(|(_, scope)| scope).collect(), stats }
    }

    /// The time spent planning and recording: the sum of the outermost scopes.
    pub fn cpu_time(&self) -> Duration {
        self.scopes.iter().filter(|scope| scope.depth == 0).map(|scope| scope.cpu.duration).sum()
    }

    /// The time from the frame's first timestamp to its last, if it has any.
    pub fn gpu_time(&self) -> Option<Duration> {
        self.scopes.iter().filter_map(|scope| scope.gpu).map(Span::end).max()
    }

    /// The scopes with their repeats added up, each followed by those inside it.
    pub fn passes(&self) -> Vec<Pass> {
        // A pass's path is the rank, by first appearance, of each pass on the way to it; that sorts as a tree.
        let (mut passes, mut rank_of, mut path) = (Vec::<(Vec<usize>, Pass)>::new(), FxHashMap::default(), Vec::new());
        for Scope { name, depth, cpu, gpu, portal, .. } in &self.scopes {
            path.truncate(*depth as usize);
            let rank = *rank_of.entry((path.last().copied(), name)).or_insert(passes.len());
            path.push(rank);
            if rank == passes.len() {
                passes.push((
                    path.clone(),
                    Pass {
                        name: name.clone(),
                        depth: *depth,
                        cpu: Duration::ZERO,
                        gpu: Some(Duration::ZERO),
                        portal: *portal,
                    },
                ));
            }
            let pass = &mut passes[rank].1;
            pass.cpu += cpu.duration;
            pass.gpu = pass.gpu.zip(*gpu).map(|(sum, span)| sum + span.duration);
        }
        passes.sort_by(|a, b| a.0.cmp(&b.0));
        passes.into_iter().map(|(_, pass)| pass).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(scopes: &[(&str, u32, Option<[u32; 2]>)], ticks: &[u64], valid_bits: u32) -> FrameProfile {
        let epoch = Instant::now();
        let cpu = [epoch, epoch + Duration::from_micros(1)];
        let scope = |(place, &(name, depth, queries)): (usize, &(&str, u32, _))| {
            let parent = scopes[..place].iter().rposition(|other| other.1 < depth);
            RawScope { name: name.into(), parent, thread: 0, portal: None, cpu, queries }
        };
        let scopes = scopes.iter().enumerate().map(scope).collect();
        let raw = RawFrame { number: 1, scopes, ticks: ticks.to_vec() };
        FrameProfile::new(FrameStats::default(), raw, Clock { valid_bits, nanoseconds_per_tick: 2.0 }, epoch)
    }

    #[test]
    fn a_counter_that_wraps_inside_a_frame_gives_the_true_times() {
        for bits in [36, 48, 64] {
            let last = u64::MAX >> (64 - bits);
            let frame =
                profile(&[("outer", 0, Some([0, 1])), ("inner", 1, Some([2, 3]))], &[last - 9, 90, 5, 25], bits);
            assert_eq!(frame.gpu_time(), Some(Duration::from_nanos(200)));
            assert_eq!(
                frame.scopes[1].gpu,
                Some(Span { start: Duration::from_nanos(30), duration: Duration::from_nanos(40) })
            );
        }
    }

    #[test]
    fn a_queue_without_timestamps_reports_no_gpu_time_rather_than_zero() {
        for frame in [profile(&[("world", 0, None)], &[], 0), profile(&[("world", 0, Some([0, 1]))], &[0, 0], 0)] {
            assert_eq!((frame.gpu_time(), frame.passes()[0].gpu), (None, None));
            assert_eq!(frame.cpu_time(), Duration::from_micros(1));
        }
    }

    #[test]
    fn repeated_scopes_add_up_under_their_own_parent() {
        let scopes = [
            ("a", 0, Some([0, 1])),
            ("b", 0, Some([0, 1])),
            ("x", 1, None),
            ("a", 0, Some([0, 1])),
            ("x", 1, Some([0, 1])),
        ];
        let passes = profile(&scopes, &[0, 10], 64).passes();
        let summary: Vec<_> =
            passes.iter().map(|pass| (pass.name.as_str(), pass.gpu.map(|time| time.as_nanos()))).collect();
        assert_eq!(summary, [("a", Some(40)), ("x", Some(20)), ("b", Some(20)), ("x", None)]);
    }
}
