//! Profiles in the Trace Event format, which Perfetto and `chrome://tracing` open.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use embrasure::profile::{FrameProfile, Span};
use serde_json::{Value, json};

use crate::output::Output;

const CPU_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

/// A trace that is written as frames arrive, so that a long run needs no more memory.
pub struct Trace {
    out: Output,
    gpu_free_at: Duration,
}

impl Trace {
    /// Starts a trace of frames drawn on `device`.
    pub fn create(path: &Path, device: &str) -> Result<Self> {
        let mut trace = Self { out: Output::create(path)?, gpu_free_at: Duration::ZERO };
        crate::interrupt::defer();
        write!(
            trace.out,
            "{{\"traceEvents\":[\n{}",
            json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "Embrasure"}})
        )?;
        for (track, name) in [(CPU_TRACK, "CPU".to_owned()), (GPU_TRACK, format!("GPU: {device}"))] {
            trace.event(&json!({"ph": "M", "pid": 1, "tid": track, "name": "thread_name", "args": {"name": name}}))?;
        }
        Ok(trace)
    }

    /// Adds a frame. The two clocks are not calibrated, so its GPU work is shown from the earliest that it can have
    /// begun: when it had been recorded, and the frame before had ended.
    pub fn add(&mut self, profile: &FrameProfile) -> Result<()> {
        let recorded = profile.scopes.iter().map(|scope| scope.cpu.end()).max().unwrap_or_default();
        let gpu_start = recorded.max(self.gpu_free_at);
        self.gpu_free_at = gpu_start + profile.gpu_time().unwrap_or_default();
        for scope in &profile.scopes {
            let on_gpu = scope.gpu.map(|span| (GPU_TRACK, Span { start: gpu_start + span.start, ..span }));
            for (track, span) in on_gpu.into_iter().chain([(CPU_TRACK, scope.cpu)]) {
                let (start, length, frame) = (microseconds(span.start), microseconds(span.duration), profile.frame);
                self.event(&json!({"ph": "X", "pid": 1, "tid": track, "name": scope.name, "ts": start, "dur": length, "args": {"frame": frame}}))?;
            }
        }
        let stats = profile.stats;
        let counts = json!({"views": stats.views, "draws": stats.draw_calls, "triangles": stats.triangles, "bytes": stats.gpu_bytes});
        self.event(&json!({"ph": "C", "pid": 1, "name": "frame", "ts": microseconds(recorded), "args": counts}))
    }

    fn event(&mut self, event: &Value) -> Result<()> {
        Ok(write!(self.out, ",\n{event}")?)
    }

    /// Ends the trace's text, and hands over its file.
    pub fn close(mut self) -> Result<Output> {
        writeln!(self.out, "\n]}}")?;
        Ok(self.out)
    }
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}
