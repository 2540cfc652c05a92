//! Puts the GPU's work on the CPU's clock.

use std::time::Duration;

use crate::timing::FrameProfile;

/// The two clocks are not calibrated, so a frame's GPU work is shown from the earliest that it can have begun: when it
/// had been recorded, and the frame before had ended.
#[derive(Debug, Default)]
pub(super) struct GpuTrack {
    free_at: Duration,
}

impl GpuTrack {
    /// When the next frame's work began, counted as its CPU times are.
    pub fn place(&mut self, profile: &FrameProfile) -> Duration {
        let start = recorded(profile).max(self.free_at);
        self.free_at = start + profile.gpu_time().unwrap_or_default();
        start
    }
}

/// When the last of a frame's scopes ended on the CPU.
pub(super) fn recorded(profile: &FrameProfile) -> Duration {
    profile.scopes.iter().map(|scope| scope.cpu.end()).max().unwrap_or_default()
}
