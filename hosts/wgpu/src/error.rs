//! What can go wrong.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The renderer stays usable, unless the device was lost.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// wgpu runs on another backend.
    #[error("wgpu is on its {0:?} backend, but Embrasure draws only on Vulkan; ask for wgpu::Backends::VULKAN")]
    NotVulkan(wgpu::Backend),
    /// The adapter, the device or the queue cannot serve, for this reason.
    #[error("the wgpu device is unfit: {0}")]
    Device(String),
    /// A texture cannot serve in a role.
    #[error("{role} {why}")]
    #[non_exhaustive]
    Texture {
        /// What it was given for.
        role: &'static str,
        /// What is wrong with it.
        why: String,
    },
    /// wgpu refused something, in these words.
    #[error("wgpu: {0}")]
    Wgpu(String),
    /// Embrasure did.
    #[error(transparent)]
    Embrasure(#[from] embrasure::Error),
}

pub(crate) fn destroyed(role: &'static str) -> Error {
    Error::Texture { role, why: "was destroyed, or is not on Vulkan".into() }
}

/// Fails if wgpu refuses any of `calls`, which it would otherwise report only to the device's handler.
pub(crate) fn checked<T>(device: &wgpu::Device, calls: impl FnOnce() -> T) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, OutOfMemory, Internal].map(|filter| device.push_error_scope(filter));
    let made = calls();
    let mut result = Ok(made);
    for scope in scopes.into_iter().rev() {
        // Only on the web does the answer come later.
        if let Poll::Ready(Some(error)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            result = Err(Error::Wgpu(error.to_string()));
        }
    }
    result
}
