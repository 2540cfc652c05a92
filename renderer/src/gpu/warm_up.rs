//! Pipelines that are compiled ahead, on any thread.

use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use rustc_hash::FxHashSet;

use super::pipeline::AnyPipelineKey;
use super::{Gpu, Owned};
use crate::error::Result;

/// A pipeline that is wanted, and its layout.
pub(super) type PipelineOrder = (AnyPipelineKey, vk::PipelineLayout);

/// Where a warm-up leaves what it has compiled, for the renderer to take.
pub(super) type Delivery = Arc<Mutex<Vec<(PipelineOrder, Owned<vk::Pipeline>)>>>;

/// How far a [`WarmUp`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pipelines compiled so far.
    pub done: usize,
    /// How many there are in all.
    pub total: usize,
}

/// The pipelines that a rehearsal found missing. Each step of this iterator compiles one, on whichever thread takes it,
/// and the renderer uses that at once. Frames may be drawn meanwhile, and it may be dropped part way. It leaves out what an
/// earlier one that is still alive was given.
///
/// It uses the device, so a host drops it before that.
#[must_use = "nothing is compiled until it is iterated"]
pub struct WarmUp {
    pub(super) gpu: Gpu,
    pub(super) cache: Arc<Owned<vk::PipelineCache>>,
    pub(super) delivery: Delivery,
    pub(super) _promise: Arc<FxHashSet<AnyPipelineKey>>,
    pub(super) total: usize,
    /// In the order in which they were first wanted, so what is in view comes first.
    pub(super) orders: std::vec::IntoIter<PipelineOrder>,
}

impl Iterator for WarmUp {
    type Item = Result<Progress>;

    fn next(&mut self) -> Option<Self::Item> {
        let (key, layout) = self.orders.next()?;
        Some(key.compile(&self.gpu, self.cache.raw(), layout).map(|pipeline| {
            self.delivery.lock().unwrap_or_else(PoisonError::into_inner).push(((key, layout), pipeline));
            Progress { done: self.total - self.orders.len(), total: self.total }
        }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.orders.size_hint()
    }
}

impl ExactSizeIterator for WarmUp {}
