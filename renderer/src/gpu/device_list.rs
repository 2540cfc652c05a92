//! The lock that the Vulkan loader lacks around its list of all the devices in a process.
//!
//! The loader searches that list to name an object, to find a device's functions and to make a swapchain. If another
//! thread destroys a device meanwhile, even one of another instance, it reads freed memory (seen in loader 1.3.239).
//! The lock is not reentrant, so give it Vulkan calls and nothing else.

use std::sync::{PoisonError, RwLock};

static LIST: RwLock<()> = RwLock::new(());

/// Makes calls that create or destroy an instance or a device.
pub(crate) fn changing<T>(calls: impl FnOnce() -> T) -> T {
    let _alone = LIST.write().unwrap_or_else(PoisonError::into_inner);
    calls()
}

/// Makes calls for which the loader searches the list.
pub(crate) fn searching<T>(calls: impl FnOnce() -> T) -> T {
    let _shared = LIST.read().unwrap_or_else(PoisonError::into_inner);
    calls()
}
