//! Ctrl-C. It ends the program at once and leaves no draft behind, unless a trace is being written: then the frame
//! under way ends, and the trace is kept. A second Ctrl-C does not wait for that.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a shell reports for a program that SIGINT ended.
pub(crate) const STATUS: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static DEFERRED: AtomicBool = AtomicBool::new(false);
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

// SAFETY: this is C's own signature, and it may be called at any time.
unsafe extern "C" {
    /// `exit` would run the driver's destructors while another thread is still drawing, and crash there.
    safe fn _exit(status: std::ffi::c_int) -> !;
}

pub(crate) fn listen() {
    let handled = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) || !DEFERRED.load(Ordering::Relaxed) {
            // The lock is kept, so that no other draft is begun.
            let drafts = drafts();
            drafts.iter().for_each(|draft| _ = std::fs::remove_file(draft));
            _exit(STATUS.into());
        }
    });
    if let Err(error) = handled {
        log::info!("Ctrl-C cannot be caught: {error}");
    }
}

/// Promises that the program asks [`requested`] after every frame from now on.
pub(crate) fn defer() {
    DEFERRED.store(true, Ordering::Relaxed);
}

/// Whether to stop drawing, finish the trace and write nothing else.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// The files to remove, of which some may be gone already.
pub(crate) fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
