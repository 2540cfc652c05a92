//! What frames cost.

use std::collections::VecDeque;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::time::Duration;

use embrasure::profile::{FrameProfile, ProfileDetail};

use crate::device::{Adopted, EmbRenderer};
use crate::error::{EmbResult, guard};
use crate::handles::Exclusive;
use crate::pointers::{Choice, Growing, choice, fill, put};

/// All the scopes of a frame that have one name under one parent. Its times include those of the passes inside it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbPassTiming {
    /// Such as "shadows" or "portal level 2".
    pub name: *const c_char,
    /// How many passes it is inside.
    pub depth: u32,
    /// The time spent planning or recording it.
    pub cpu_ms: f64,
    /// The time spent running it, or negative where that cannot be measured.
    pub gpu_ms: f64,
}

/// What one frame cost.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbTimings {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The frame's number.
    pub frame: u64,
    /// The time spent planning and recording.
    pub cpu_ms: f64,
    /// The time from its first timestamp to its last, or negative if it has none.
    pub gpu_ms: f64,
    /// Each is followed by those inside it. They last until the renderer's next `emb_take_timings`.
    pub passes: *const EmbPassTiming,
    /// How many there are.
    pub pass_count: usize,
    /// The views drawn, the camera's own included.
    pub views: u32,
    /// The portals that faced a view, but were hidden.
    pub hidden_portals: u32,
    /// The lamps that reached something in view.
    pub lamps: u32,
    /// The beams that did.
    pub beams: u32,
    /// The lights that were dark for want of a place in the budgets.
    pub lights_dropped: u32,
    /// Embrasure's own draw calls.
    pub draw_calls: u32,
    /// The device memory that the renderer held.
    pub gpu_bytes: u64,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbTimings {}

/// The profiles that C has yet to take, and what the last one taken points to.
#[derive(Default)]
pub(crate) struct Timings {
    waiting: VecDeque<FrameProfile>,
    names: Vec<CString>,
    passes: Vec<EmbPassTiming>,
}

// SAFETY: the pointers in `passes` lead only to `names`, which it owns.
unsafe impl Send for Timings {}

fn milliseconds(time: Option<Duration>) -> f64 {
    time.map_or(-1.0, |time| time.as_secs_f64() * 1e3)
}

impl Timings {
    fn lend(&mut self, profile: &FrameProfile) -> EmbTimings {
        let (passes, stats) = (profile.passes(), profile.stats);
        self.names = passes.iter().map(|pass| CString::new(pass.name.as_str()).unwrap_or_default()).collect();
        self.passes.clear();
        self.passes.extend(passes.iter().zip(&self.names).map(|(pass, name)| EmbPassTiming {
            name: name.as_ptr(),
            depth: pass.depth,
            cpu_ms: milliseconds(Some(pass.cpu)),
            gpu_ms: milliseconds(pass.gpu),
        }));
        EmbTimings {
            struct_size: 0,
            frame: profile.frame,
            cpu_ms: milliseconds(Some(profile.cpu_time())),
            gpu_ms: milliseconds(profile.gpu_time()),
            passes: self.passes.as_ptr(),
            pass_count: self.passes.len(),
            views: stats.views,
            hidden_portals: stats.hidden_portals,
            lamps: stats.lamps,
            beams: stats.beams,
            lights_dropped: stats.lights_dropped,
            draw_calls: stats.draw_calls,
            gpu_bytes: stats.gpu_bytes,
        }
    }
}

/// How finely frames are timed.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum EmbProfiling {
    /// Not at all, as at first.
    Off = 0,
    /// By pass. This is cheap enough to leave on.
    Passes = 1,
    /// Within the world's passes, by portal level too.
    Levels = 2,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbProfiling {
    const COUNT: u32 = 3;
}

/// Sets how finely frames are timed, from the next frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_set_profiling(renderer: EmbRenderer, profiling: MaybeUninit<EmbProfiling>) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let profiling = unsafe { choice(profiling) }?;
        let detail = if profiling == EmbProfiling::Levels { ProfileDetail::Levels } else { ProfileDetail::Coarse };
        renderer.with(|adopted| {
            adopted.renderer.set_profiling(profiling != EmbProfiling::Off);
            adopted.renderer.set_profile_detail(detail);
            Ok(())
        })
    })
}

/// Gives the oldest frame that `emb_begin_frame` has heard is finished and that was not taken yet, and says whether
/// one was `found`. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_take_timings(
    renderer: EmbRenderer,
    timings: *mut EmbTimings,
    found: *mut bool,
) -> EmbResult {
    let take = |Adopted { renderer, timings: kept, .. }: &mut Adopted| {
        if kept.waiting.is_empty() {
            kept.waiting = renderer.take_profiles().into();
        }
        let Some(profile) = kept.waiting.front().cloned() else { return Ok(false) };
        // SAFETY: the caller's promise.
        unsafe { fill(timings, || Ok(kept.lend(&profile))) }?;
        Ok(kept.waiting.pop_front().is_some())
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(found, || renderer.with(take)) })
}
