//! Casting and painting both planes, on any number of threads.
//!
//! A whole update takes about a millisecond, and waking a thread a twentieth of that. So threads are woken once, and
//! paint each batch as soon as they have cast it. They take batches from a queue, since with rayon's own halving a
//! thread that wakes late is left with a large share. Painting only sets bits, so its order cannot change the result.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::bits::BitGrid;
use crate::cast::{Caster, Eye, Patch};
use crate::map::Map;
use crate::viewer::Team;

/// Fewer jobs than this take less time than waking another thread.
const JOBS_PER_THREAD: usize = 64;
const JOBS_PER_BATCH: usize = 16;

/// One plane of one viewer's footprint, to be painted for its team.
pub(super) struct Job<'a> {
    pub team: Team,
    /// `None` if `seen` is still right.
    pub cast_from: Option<&'a Eye>,
    pub seen: &'a mut Patch,
}

/// `planes` has each team's pair, by team number.
pub(super) fn cast_and_paint<'a>(
    map: &Map,
    mut jobs: [Vec<Job>; 2],
    planes: impl Iterator<Item = Option<[&'a mut BitGrid; 2]>>,
) {
    let threads = jobs[0].len().div_ceil(JOBS_PER_THREAD).min(rayon::current_num_threads());
    let planes: Vec<_> = planes.map(|pair| pair.map(|pair| pair.map(Mutex::new))).collect();
    // Two threads at one viewer would fight over the cache line that both its patches start in.
    jobs[1].reverse();
    let queues = jobs.each_mut().map(|jobs| Mutex::new(jobs.chunks_mut(JOBS_PER_BATCH)));
    (0..threads).into_par_iter().for_each(|_| {
        // A thread helps with the other plane only once its own is done, so two threads seldom want the same lock.
        let (mut caster, own) = (Caster::default(), rayon::current_thread_index().unwrap_or(0) % 2);
        for plane in [own, 1 - own] {
            for batch in std::iter::from_fn(|| lock(&queues[plane]).next()) {
                for job in batch.iter_mut() {
                    job.cast_from.inspect(|eye| caster.cast(map, eye, plane, job.seen));
                }
                for run in batch.chunk_by(|a, b| a.team == b.team) {
                    let Some(pair) = &planes[usize::from(run[0].team.0)] else { continue };
                    let mut grid = lock(&pair[plane]);
                    run.iter().for_each(|job| job.seen.paint(&mut grid));
                }
            }
        }
    });
}

/// A panic on another thread reaches the caller through rayon anyway.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
