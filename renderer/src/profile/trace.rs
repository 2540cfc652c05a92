//! Profiles in the Trace Event format.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::gpu_track::{GpuTrack, recorded};
use crate::timing::{FrameProfile, Span};

const GPU_TRACK: u32 = 2;

/// A trace that Perfetto and `chrome://tracing` open, with a track for the GPU and one for each recording thread. It is
/// written as frames arrive, so a long run needs no more memory.
#[derive(Debug)]
pub struct Trace<W> {
    out: W,
    gpu: GpuTrack,
    named_threads: u32,
}

impl<W: Write> Trace<W> {
    /// Starts a trace of frames drawn on `device`.
    pub fn new(mut out: W, device: &str) -> io::Result<Self> {
        let process = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "Embrasure"}});
        write!(out, "{{\"traceEvents\":[\n{process}")?;
        let mut trace = Self { out, gpu: GpuTrack::default(), named_threads: 1 };
        trace.name_track(cpu_track(0), "CPU")?;
        trace.name_track(GPU_TRACK, &format!("GPU: {device}"))?;
        Ok(trace)
    }

    /// Adds a frame. The two clocks are not calibrated, so its GPU work is shown from the earliest that it can have
    /// begun. Durations are exact.
    pub fn add(&mut self, profile: &FrameProfile) -> io::Result<()> {
        let gpu_start = self.gpu.place(profile);
        for scope in &profile.scopes {
            while self.named_threads <= scope.thread {
                self.named_threads += 1;
                self.name_track(cpu_track(self.named_threads - 1), &format!("CPU {}", self.named_threads))?;
            }
            let on_gpu = scope.gpu.map(|span| (GPU_TRACK, Span { start: gpu_start + span.start, ..span }));
            for (track, span) in on_gpu.into_iter().chain([(cpu_track(scope.thread), scope.cpu)]) {
                let (start, length, args) =
                    (microseconds(span.start), microseconds(span.duration), json!({"frame": profile.frame}));
                self.event(&json!({"ph": "X", "pid": 1, "tid": track, "name": scope.name, "ts": start, "dur": length, "args": args}))?;
            }
        }
        let stats = profile.stats;
        let counts = json!({"views": stats.views, "draws": stats.draw_calls, "triangles": stats.triangles, "bytes": stats.gpu_bytes});
        self.event(
            &json!({"ph": "C", "pid": 1, "name": "frame", "ts": microseconds(recorded(profile)), "args": counts}),
        )
    }

    /// Ends the trace's text, and hands back what it was written to.
    pub fn finish(mut self) -> io::Result<W> {
        writeln!(self.out, "\n]}}")?;
        self.out.flush().map(|()| self.out)
    }

    fn name_track(&mut self, track: u32, name: &str) -> io::Result<()> {
        self.event(&json!({"ph": "M", "pid": 1, "tid": track, "name": "thread_name", "args": {"name": name}}))
    }

    fn event(&mut self, event: &Value) -> io::Result<()> {
        write!(self.out, ",\n{event}")
    }
}

fn cpu_track(thread: u32) -> u32 {
    if thread == 0 { 1 } else { GPU_TRACK + thread }
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}
