//! Named stretches of commands: debug labels, and the profiler's timestamps.

use std::ffi::CString;
use std::fmt::Display;

use ash::vk;

use super::Encoder;
use crate::error::Result;
use crate::gpu::timestamps::{ProfileDetail, Query, ScopeMark, ScopeRequest};
use crate::handle::PortalId;

impl Encoder {
    /// Times and labels what is recorded, outside any render pass, until the result is dropped.
    pub fn scope(&self, name: &str) -> OpenScope<'_> {
        self.open(name, true)
    }

    /// Times work that records nothing. It has no label, which would be empty.
    pub fn cpu_scope(&self, name: &str) -> OpenScope<'_> {
        self.open(name, false)
    }

    fn open(&self, name: &str, on_gpu: bool) -> OpenScope<'_> {
        OpenScope {
            #[cfg(feature = "tracy")]
            _zone: tracy_client::Client::running().map(|client| client.span_alloc(Some(name), "", file!(), line!(), 0)),
            encoder: self,
            mark: self.begin(ScopeRequest { name: &name, on_gpu, detail: ProfileDetail::Coarse, portal: None }, on_gpu),
        }
    }

    pub fn begin_scope(&self, name: &str, inside_pass: bool) -> ScopeMark {
        let on_gpu = !inside_pass || self.gpu.facts.quirks.times_inside_passes;
        self.begin(ScopeRequest { name: &name, on_gpu, detail: ProfileDetail::Coarse, portal: None }, true)
    }

    /// A scope inside a pass, which is only a label unless the profiler goes into this `detail`.
    pub fn begin_detail(&self, detail: ProfileDetail, name: impl Display, portal: Option<PortalId>) -> ScopeMark {
        self.begin(
            ScopeRequest { name: &name, on_gpu: self.gpu.facts.quirks.times_inside_passes, detail, portal },
            true,
        )
    }

    fn begin(&self, request: ScopeRequest<'_>, labelled: bool) -> ScopeMark {
        if self.is_rehearsal() {
            return ScopeMark::default();
        }
        let debug = self.gpu.debug.as_ref().filter(|_| labelled);
        if let Some(debug) = debug {
            let name = CString::new(request.name.to_string()).unwrap_or_default();
            let label = vk::DebugUtilsLabelEXT::default().label_name(&name);
            // SAFETY: see the encoder's documentation.
            unsafe { debug.cmd_begin_debug_utils_label(self.commands, &label) };
        }
        let (place, query) = self.timeline.begin(request).unzip();
        self.timestamp(query.flatten());
        ScopeMark { place, labelled: debug.is_some() }
    }

    pub fn end_scope(&self, mark: ScopeMark) {
        self.timestamp(mark.place.and_then(|place| self.timeline.end(place)));
        if let Some(debug) = self.gpu.debug.as_ref().filter(|_| mark.labelled) {
            // SAFETY: see the encoder's documentation; the mark shows that a label was begun.
            unsafe { debug.cmd_end_debug_utils_label(self.commands) };
        }
    }

    pub(super) fn timestamp(&self, query: Option<Query>) {
        if let Some((pool, index)) = query {
            record!(self.cmd_write_timestamp2(vk::PipelineStageFlags2::ALL_COMMANDS, pool, index));
        }
    }

    /// Readies this frame's timestamps, outside any render pass. Only the first call in a frame does anything.
    pub fn arm_timeline(&self) -> Result<()> {
        if self.is_rehearsal() {
            return Ok(());
        }
        self.timeline.arm(&self.gpu, |pool, count| record!(self.cmd_reset_query_pool(pool, 0, count)))
    }
}

/// Ends its scope when dropped.
pub(crate) struct OpenScope<'a> {
    #[cfg(feature = "tracy")]
    _zone: Option<tracy_client::Span>,
    encoder: &'a Encoder,
    mark: ScopeMark,
}

impl Drop for OpenScope<'_> {
    fn drop(&mut self) {
        self.encoder.end_scope(self.mark);
    }
}
