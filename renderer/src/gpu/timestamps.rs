//! Timestamp queries for nested scopes. A frame's queries are read only once it is complete, so nothing ever waits.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::ThreadId;
use std::time::Instant;

use ash::vk;

use super::pacer::Pacer;
use super::recycler::Recycler;
use super::{Gpu, Owned};
use crate::error::Result;
use crate::handle::PortalId;

const FIRST_CAPACITY: u32 = 256;
/// Finished frames that nobody has taken are dropped beyond this many.
const BACKLOG: usize = 256;

/// How finely the profiler divides the world's passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ProfileDetail {
    /// Not at all. This is cheap enough to leave on.
    Coarse,
    /// By portal level.
    #[default]
    Levels,
    /// By level, and within each by portal.
    Portals,
}

/// A pool, and a place in it.
pub(super) type Query = (vk::QueryPool, u32);

pub(super) struct ScopeRequest<'a> {
    pub name: &'a dyn Display,
    pub on_gpu: bool,
    /// The least at which it is timed.
    pub detail: ProfileDetail,
    pub portal: Option<PortalId>,
}

/// What the end of a scope must know of its beginning.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScopeMark {
    /// Among the frame's scopes, if it is timed.
    pub(super) place: Option<usize>,
    pub(super) labelled: bool,
}

/// One scope as it was recorded. Scopes are listed in the order in which they began.
#[derive(Clone, Debug)]
pub(crate) struct RawScope {
    pub name: String,
    /// The place of the scope that it is in.
    pub parent: Option<usize>,
    pub thread: u32,
    pub portal: Option<PortalId>,
    pub cpu: [Instant; 2],
    /// Where its two timestamps are in the frame's ticks, unless it could not be timed.
    pub queries: Option<[u32; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RawFrame {
    pub number: u64,
    pub scopes: Vec<RawScope>,
    pub ticks: Vec<u64>,
}

struct Recording {
    frame: RawFrame,
    /// None on a queue with no timestamps.
    pool: Option<Owned<vk::QueryPool>>,
    capacity: u32,
    used: u32,
    submitted: bool,
}

#[derive(Default)]
struct State {
    enabled: bool,
    frame: u64,
    recordings: Recycler<Recording>,
    detail: ProfileDetail,
    /// For each thread that has begun a scope in this frame, the places of those that have not ended.
    open: Vec<(ThreadId, Vec<usize>)>,
    /// The most queries that any frame has wanted.
    wanted: u32,
    finished: VecDeque<RawFrame>,
    pacer: Pacer,
}

/// Shared, because scopes are recorded by prepared things that hold no borrow of the renderer.
#[derive(Clone, Default)]
pub(crate) struct Timeline(Arc<Mutex<State>>);

impl Timeline {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_enabled(&self, enabled: bool) {
        self.state().enabled = enabled;
    }

    pub fn set_detail(&self, detail: ProfileDetail) {
        self.state().detail = detail;
    }

    pub fn take_finished(&self) -> Vec<RawFrame> {
        self.state().finished.drain(..).collect()
    }

    pub(super) fn begin_frame(&self, gpu: &Gpu, current: u64, completed: Option<u64>) {
        let state = &mut *self.state();
        state.frame = current;
        state.open.clear();
        state.pacer.begin_frame(current, completed);
        state.recordings.begin_frame(current, completed, |recording| {
            let mut frame = std::mem::take(&mut recording.frame);
            if recording.submitted {
                frame.ticks = recording.read(gpu).unwrap_or_default();
                state.finished.push_back(frame);
            }
            recording.capacity >= state.wanted
        });
        let excess = state.finished.len().saturating_sub(BACKLOG);
        state.finished.drain(..excess);
    }

    pub(super) fn frame_submitted(&self) {
        let mut state = self.state();
        // An unended scope has a query that will never be written.
        let whole = state.open.iter().all(|(_, open)| open.is_empty());
        state.recordings.active.iter_mut().for_each(|recording| recording.submitted = whole);
    }

    /// Readies this frame's queries, which `reset` takes by pool and count. Only the first call in a frame does anything.
    pub(super) fn arm(&self, gpu: &Gpu, reset: impl Fn(vk::QueryPool, u32)) -> Result<()> {
        let state = &mut *self.state();
        state.pacer.arm(gpu, &reset)?;
        if !state.enabled || !state.recordings.active.is_empty() {
            return Ok(());
        }
        state.wanted = state.wanted.max(FIRST_CAPACITY);
        let wanted = state.wanted;
        let spare = state.recordings.take_spare(|recording| recording.capacity >= wanted);
        let mut recording = spare.map_or_else(|| Recording::new(gpu, wanted.next_power_of_two()), Ok)?;
        (recording.frame.number, recording.used, recording.submitted) = (state.frame, 0, false);
        if let Some(pool) = &recording.pool {
            reset(pool.raw(), recording.capacity);
        }
        state.recordings.active.push(recording);
        Ok(())
    }

    /// Opens a scope if it is to be timed, and gives its place and the query to write, if any.
    pub(super) fn begin(
        &self,
        ScopeRequest { name, on_gpu, detail, portal }: ScopeRequest<'_>,
    ) -> Option<(usize, Option<Query>)> {
        let state = &mut *self.state();
        let recording = state.recordings.active.first_mut().filter(|_| detail <= state.detail)?;
        let first = recording.used;
        let pool = recording.pool.as_ref().filter(|_| on_gpu).map(Owned::raw);
        if pool.is_some() {
            recording.used += 2;
            state.wanted = state.wanted.max(recording.used);
        }
        // A frame that outgrows its pool leaves the rest untimed, and the next one gets a larger pool.
        let pool = pool.filter(|_| recording.used <= recording.capacity);
        let (id, place) = (std::thread::current().id(), recording.frame.scopes.len());
        let thread = state.open.iter().position(|(other, _)| *other == id).unwrap_or_else(|| {
            state.open.push((id, Vec::new()));
            state.open.len() - 1
        });
        let (open, queries) = (&mut state.open[thread].1, pool.map(|_| [first, first + 1]));
        let (name, parent, cpu) = (name.to_string(), open.last().copied(), [Instant::now(); 2]);
        recording.frame.scopes.push(RawScope { name, parent, thread: thread as u32, portal, cpu, queries });
        open.push(place);
        Some((place, pool.map(|pool| (pool, first))))
    }

    /// See [`Pacer::drew`].
    pub(super) fn drew(&self, triangles: u64) -> Option<Query> {
        self.state().pacer.drew(triangles)
    }

    /// Closes a scope, on any thread, and says which query to write, if any.
    pub(super) fn end(&self, place: usize) -> Option<Query> {
        let state = &mut *self.state();
        let recording = state.recordings.active.first_mut()?;
        let scope = recording.frame.scopes.get_mut(place)?;
        state.open[scope.thread as usize].1.retain(|&other| other != place);
        scope.cpu[1] = Instant::now();
        Some((recording.pool.as_ref()?.raw(), scope.queries?[1]))
    }
}

impl Gpu {
    pub(super) fn timestamp_pool(&self, name: &str, count: u32) -> Result<Owned<vk::QueryPool>> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count.max(1));
        // SAFETY: the count is above zero.
        self.own(name, unsafe { self.device.create_query_pool(&info, None) })
    }
}

impl Recording {
    fn new(gpu: &Gpu, capacity: u32) -> Result<Self> {
        let pool = (gpu.facts.timestamp_bits > 0).then(|| gpu.timestamp_pool("timestamps", capacity)).transpose()?;
        Ok(Self { frame: RawFrame::default(), pool, capacity, used: 0, submitted: false })
    }

    fn read(&self, gpu: &Gpu) -> Option<Vec<u64>> {
        let pool = self.pool.as_ref().filter(|_| self.used > 0)?;
        let mut ticks = vec![0; self.used.min(self.capacity) as usize];
        // SAFETY: the queries were reset and written by a frame that is complete. Without `WAIT` this cannot block.
        unsafe { gpu.device.get_query_pool_results(pool.raw(), 0, &mut ticks, vk::QueryResultFlags::TYPE_64) }.ok()?;
        Some(ticks)
    }
}
