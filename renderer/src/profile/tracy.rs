//! Profiles for the Tracy profiler.

use std::time::{Duration, Instant};

use tracy_client::{Client, GpuContext, GpuContextType, GpuSpan, plot_name};

use super::gpu_track::GpuTrack;
use crate::error::{Error, Result};
use crate::renderer::Renderer;
use crate::timing::FrameProfile;

/// Sends each frame's GPU scopes and counts to Tracy, on a timeline named for the device. With this feature the
/// renderer's planning shows as CPU zones too, with no call.
pub struct Tracy {
    client: Client,
    context: GpuContext,
    track: GpuTrack,
}

impl Tracy {
    /// Starts Tracy's client, if the program has not, and adds a timeline for `renderer`.
    pub fn new(renderer: &Renderer) -> Result<Self> {
        let (client, now) = (Client::start(), nanoseconds(Instant::now() - renderer.profile_epoch()));
        let context = client.clone().new_gpu_context(Some(renderer.device_name()), GpuContextType::Vulkan, now, 1.0);
        let context =
            context.map_err(|error| Error::invalid("Tracy", format_args!("has no room for a timeline: {error}")))?;
        Ok(Self { client, context, track: GpuTrack::default() })
    }

    /// Adds a frame. Its GPU work is shown from the earliest that it can have begun, and durations are exact.
    pub fn add(&mut self, profile: &FrameProfile) {
        let start = self.track.place(profile);
        // Tracy nests spans as they are begun and ended, and wants their times in that order too.
        let mut open = Vec::<(u32, GpuSpan, Duration)>::new();
        let close_to = |open: &mut Vec<(u32, GpuSpan, Duration)>, depth: u32| {
            while let Some((_, mut span, end)) = open.pop_if(|(other, ..)| *other >= depth) {
                span.end_zone();
                span.upload_timestamp_end(nanoseconds(end));
            }
        };
        for scope in &profile.scopes {
            close_to(&mut open, scope.depth);
            let Some(gpu) = scope.gpu else { continue };
            // It refuses only while 32,768 are open.
            if let Ok(span) = self.context.span_alloc(&scope.name, "", file!(), line!()) {
                span.upload_timestamp_start(nanoseconds(start + gpu.start));
                open.push((scope.depth, span, start + gpu.end()));
            }
        }
        close_to(&mut open, 0);
        self.client.plot(plot_name!("views"), profile.stats.views.into());
        self.client.plot(plot_name!("draws"), profile.stats.draw_calls.into());
        self.client.plot(plot_name!("triangles"), profile.stats.triangles as f64);
    }
}

fn nanoseconds(time: Duration) -> i64 {
    time.as_nanos() as i64
}
