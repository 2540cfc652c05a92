//! Pipelines, made on first use or by a warm-up, and kept while they may be wanted again.

use std::sync::{Arc, PoisonError, Weak};

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pass_layout::PassName;
use super::pipeline::{AnyPipelineKey, ComputeKey};
use super::warm_up::{Delivery, PipelineOrder, WarmUp};
use super::{Code, Gpu, Owned, Pipeline, PipelineKey};
use crate::error::{Doing, Result};

/// Unused pipelines are looked for once in this many frames.
const SWEEP_FRAMES: u64 = 32;
/// A host's render pass that nothing is drawn in for this many frames may be gone, and loses its pipelines.
const IDLE_PASS_FRAMES: u64 = 128;
/// So many of a host's passes keep theirs however long they are idle, such as a menu's.
const KEPT_IDLE_PASSES: usize = 8;
/// Beyond so many pipelines, those that have been unused for that long go too, the longest unused first.
const KEPT_IDLE_PIPELINES: usize = 2048;

struct Kept {
    raw: Owned<vk::Pipeline>,
    layout: vk::PipelineLayout,
    used_in: u64,
}

pub(super) struct Pipelines {
    cache: Arc<Owned<vk::PipelineCache>>,
    graphics: FxHashMap<PipelineKey, Kept>,
    compute: FxHashMap<ComputeKey, Owned<vk::Pipeline>>,
    /// During a rehearsal, what it has found missing, in order and as a set.
    orders: Option<(Vec<PipelineOrder>, FxHashSet<AnyPipelineKey>)>,
    /// What each warm-up that is still alive was given, which a later one leaves to it.
    promised: Vec<Weak<FxHashSet<AnyPipelineKey>>>,
    /// None until there has been a rehearsal.
    delivery: Option<Delivery>,
    frames: u64,
    /// How many a frame has had to wait for.
    pub made: u64,
}

impl Pipelines {
    /// `saved` is what [`Self::save`] returned in an earlier run, or empty.
    pub fn new(gpu: &Gpu, saved: &[u8]) -> Result<Self> {
        let info = vk::PipelineCacheCreateInfo::default().initial_data(saved);
        // SAFETY: a driver checks the data's header and ignores what another driver saved.
        let cache = gpu.own("pipeline cache", unsafe { gpu.device.create_pipeline_cache(&info, None) })?;
        let (graphics, compute, orders, promised, delivery) = Default::default();
        Ok(Self { cache: Arc::new(cache), graphics, compute, orders, promised, delivery, frames: 0, made: 0 })
    }

    pub fn save(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        // SAFETY: the cache is alive.
        unsafe { gpu.device.get_pipeline_cache_data(self.cache.raw()) }.doing("reading the pipeline cache")
    }

    /// Retires the pipelines made from `code`.
    pub fn forget(&mut self, code: &Code) {
        self.take_delivery();
        self.graphics.retain(|key, _| key.vertex != *code && key.fragment.as_ref() != Some(code));
    }

    /// Retires the pipelines that are kept under a host's handle.
    pub fn forget_pass(&mut self, render_pass: vk::RenderPass) {
        self.take_delivery();
        self.graphics.retain(|key, _| key.pass.render_pass.name != PassName::Hosts(render_pass));
    }

    pub fn begin_frame(&mut self) {
        self.frames += 1;
        self.take_delivery();
        if !self.frames.is_multiple_of(SWEEP_FRAMES) {
            return;
        }
        let mut passes = FxHashMap::default();
        for (key, kept) in &self.graphics {
            if let name @ (PassName::Hosts(_) | PassName::HostsKey(_)) = key.pass.render_pass.name {
                let used_in = passes.entry(name).or_insert(0);
                *used_in = kept.used_in.max(*used_in);
            }
        }
        let oldest_pass = self.oldest_kept(passes.values().copied(), KEPT_IDLE_PASSES);
        let oldest = self.oldest_kept(self.graphics.values().map(|kept| kept.used_in), KEPT_IDLE_PIPELINES);
        self.graphics.retain(|key, kept| {
            kept.used_in >= oldest && passes.get(&key.pass.render_pass.name).is_none_or(|&used| used >= oldest_pass)
        });
    }

    /// The earliest last use that is kept: all that are not idle are, and the `count` latest that are.
    fn oldest_kept(&self, last_uses: impl Iterator<Item = u64>, count: usize) -> u64 {
        let mut idle: Vec<_> = last_uses.filter(|used_in| self.frames - used_in > IDLE_PASS_FRAMES).collect();
        idle.sort_unstable();
        idle.len().checked_sub(count + 1).map_or(0, |newest_dropped| idle[newest_dropped] + 1)
    }

    pub fn is_rehearsing(&self) -> bool {
        self.orders.is_some()
    }

    /// Whether a warm-up may have made a pipeline that stands in for others.
    pub fn has_stand_ins(&self) -> bool {
        self.delivery.is_some() && !self.is_rehearsing()
    }

    /// From now on a pipeline that is missing is only noted, and has a null handle.
    pub fn begin_rehearsal(&mut self) {
        self.orders = Some(Default::default());
    }

    pub fn end_rehearsal(&mut self, gpu: &Gpu) -> WarmUp {
        let (orders, keys) = self.orders.take().unwrap_or_default();
        let (promise, delivery) = (Arc::new(keys), self.delivery.get_or_insert_default().clone());
        self.promised.retain(|promise| promise.strong_count() > 0);
        self.promised.push(Arc::downgrade(&promise));
        WarmUp {
            gpu: gpu.clone(),
            cache: self.cache.clone(),
            delivery,
            _promise: promise,
            total: orders.len(),
            orders: orders.into_iter(),
        }
    }

    fn take_delivery(&mut self) {
        let Some(delivery) = self.delivery.clone() else { return };
        for (order, pipeline) in std::mem::take(&mut *delivery.lock().unwrap_or_else(PoisonError::into_inner)) {
            self.keep(order, pipeline);
        }
    }

    /// Returns the one that is kept, which is an earlier one if there is such.
    fn keep(&mut self, (key, layout): PipelineOrder, raw: Owned<vk::Pipeline>) -> vk::Pipeline {
        match key {
            AnyPipelineKey::Graphics(key) => {
                self.graphics.entry(*key).or_insert(Kept { raw, layout, used_in: self.frames }).raw.raw()
            }
            AnyPipelineKey::Compute(key) => self.compute.entry(key).or_insert(raw).raw(),
        }
    }

    pub fn find(&mut self, key: &PipelineKey) -> Option<Pipeline> {
        let Kept { raw, layout, used_in } = self.graphics.get_mut(key)?;
        *used_in = self.frames;
        Some(Pipeline { raw: raw.raw(), layout: *layout, bind_point: vk::PipelineBindPoint::GRAPHICS })
    }

    pub fn graphics(&mut self, gpu: &Gpu, key: &PipelineKey, layout: vk::PipelineLayout) -> Result<Pipeline> {
        self.take_delivery();
        let raw = match self.find(key) {
            Some(pipeline) => pipeline.raw,
            None => self.make(gpu, (AnyPipelineKey::Graphics(Box::new(key.clone())), layout))?,
        };
        Ok(Pipeline { raw, layout, bind_point: vk::PipelineBindPoint::GRAPHICS })
    }

    pub fn compute(&mut self, gpu: &Gpu, key: ComputeKey, layout: vk::PipelineLayout) -> Result<Pipeline> {
        let raw = match self.compute.get(&key) {
            Some(pipeline) => pipeline.raw(),
            None => self.make(gpu, (AnyPipelineKey::Compute(key), layout))?,
        };
        Ok(Pipeline { raw, layout, bind_point: vk::PipelineBindPoint::COMPUTE })
    }

    fn make(&mut self, gpu: &Gpu, order: PipelineOrder) -> Result<vk::Pipeline> {
        if let Some((orders, known)) = &mut self.orders {
            let is_promised = self.promised.iter().filter_map(Weak::upgrade).any(|keys| keys.contains(&order.0));
            orders.extend((!is_promised && known.insert(order.0.clone())).then_some(order));
            return Ok(vk::Pipeline::null());
        }
        let pipeline = order.0.compile(gpu, self.cache.raw(), order.1)?;
        self.made += 1;
        Ok(self.keep(order, pipeline))
    }
}
