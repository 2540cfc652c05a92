//! Casting and painting both planes, on any number of threads.
//!
//! A whole update takes about a millisecond, and waking a thread a twentieth of that. So threads are woken once, and
//! paint each batch as soon as they have cast it. They take batches from a queue, since with rayon's own halving a
//! thread that wakes late is left with a large share. Painting only sets bits, so its order cannot change the result.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::teams::{TeamPlane, Teams};
use crate::cast::{Caster, Eye, Footprint, Terrain};
use crate::grid::LayerId;
use crate::viewer::Team;

/// Fewer jobs than this take less time than waking another thread.
const JOBS_PER_THREAD: usize = 64;
const JOBS_PER_BATCH: usize = 16;

/// One plane of one viewer's footprint, to be painted for its team.
pub(super) struct Job<'a> {
    pub team: Team,
    pub eye: &'a Eye,
    /// Whether the footprint has to be cast again first.
    pub stale: bool,
    pub footprint: &'a mut Footprint,
}

/// One plane of one team on one layer.
type Target = (LayerId, Team, usize);

/// Brings the sight of every team on every layer up to date.
pub(super) fn update(terrain: &Terrain, mut jobs: [Vec<Job>; 2], layers: &mut [Teams]) {
    if layers.len() > 1 && !terrain.faces.is_empty() {
        // Any team's sight may turn out to reach any layer.
        let teams: BTreeSet<Team> = layers.iter().flat_map(Teams::in_use).collect();
        layers.iter_mut().for_each(|layer| teams.iter().for_each(|&team| layer.disturb(team, None)));
    }
    cast_and_paint(terrain, &mut jobs, layers);
    layers.iter_mut().for_each(Teams::finish_update);
}

fn cast_and_paint(terrain: &Terrain, jobs: &mut [Vec<Job>; 2], layers: &mut [Teams]) {
    let threads = jobs[0].len().div_ceil(JOBS_PER_THREAD).min(rayon::current_num_threads());
    let planes: Vec<Vec<_>> = (layers.iter_mut())
        .map(|teams| teams.begin_update().map(|pair| pair.map(|pair| pair.map(Mutex::new))).collect())
        .collect();
    // Two threads at one viewer would fight over the cache line that both its patches start in.
    jobs[1].reverse();
    let queues = jobs.each_mut().map(|jobs| Mutex::new(jobs.chunks_mut(JOBS_PER_BATCH)));
    (0..threads).into_par_iter().for_each(|_| {
        // A thread helps with the other plane only once its own is done, so two threads seldom want the same lock.
        let (mut caster, own) = (Caster::default(), rayon::current_thread_index().unwrap_or(0) % 2);
        for plane in [own, 1 - own] {
            for batch in std::iter::from_fn(|| lock(&queues[plane]).next()) {
                for job in batch.iter_mut().filter(|job| job.stale) {
                    caster.cast(terrain, job.eye, plane, job.footprint);
                }
                // A lock is kept for as long as the next thing to paint is under it too.
                let mut held: Option<(Target, MutexGuard<_>)> = None;
                let mut paint = |target @ (layer, team, plane): Target, paint: &mut dyn FnMut(&mut TeamPlane)| {
                    let Some(pair) = &planes[layer.index()][usize::from(team.0)] else { return };
                    held.take_if(|(other, _)| *other != target);
                    paint(&mut held.get_or_insert_with(|| (target, lock(&pair[plane]))).1);
                };
                for job in &*batch {
                    paint((job.eye.layer, job.team, plane), &mut |own| job.footprint.patch.paint(&mut own.cells));
                }
                for job in &*batch {
                    for visit in job.footprint.trail.visits().filter(|visit| visit.lit_any()) {
                        paint((visit.layer, job.team, visit.plane), &mut |own| {
                            visit.paint(&mut own.cells);
                            own.reached.push(visit.area);
                        });
                    }
                }
            }
        }
    });
}

/// A panic on another thread reaches the caller through rayon anyway.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
