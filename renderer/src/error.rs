//! What can go wrong.

use std::fmt::Display;
use std::path::PathBuf;

use ash::vk;

/// A result whose error is Embrasure's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The renderer stays usable after every error for which [`Error::is_fatal`] is false.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan loader is missing, or finds no driver.
    #[error("no Vulkan driver: {0}. Install your GPU's driver, or Mesa's lavapipe to draw on the CPU")]
    NoDriver(String),
    /// No device fits, or none has the name asked for.
    #[error("no usable Vulkan device: {0}")]
    NoDevice(String),
    /// Validation was asked for, and its layer is missing.
    #[error("the validation layer is not installed; it is in the Vulkan SDK, and in Debian's vulkan-validationlayers")]
    NoValidationLayer,
    /// Something optional in Vulkan is needed, and was not enabled.
    #[error("{needed_for} needs {feature}, which is not enabled")]
    #[non_exhaustive]
    MissingFeature {
        /// Vulkan's name for it.
        feature: &'static str,
        /// What asked for it.
        needed_for: &'static str,
    },
    /// Embrasure or the device cannot use a format in this role.
    #[error("{format:?} is not supported as {role}")]
    #[non_exhaustive]
    UnsupportedFormat {
        /// The format given.
        format: vk::Format,
        /// What it was given for.
        role: &'static str,
    },
    /// The named thing has no width or no height.
    #[error("{0} has a zero extent; its width and its height must each be at least 1")]
    ZeroExtent(&'static str),
    /// A handle of the named kind outlived what it stood for.
    #[error("stale {0} handle: the {0} was destroyed or removed, but something still uses it")]
    StaleHandle(&'static str),
    /// A handle of the named kind came from another renderer or world.
    #[error("foreign {0} handle: it belongs to another renderer or world")]
    ForeignHandle(&'static str),
    /// A value makes no sense, such as a number that is not finite.
    #[error("{what} {why}")]
    #[non_exhaustive]
    Invalid {
        /// The value's name.
        what: String,
        /// What is wrong with it.
        why: String,
    },
    /// A stated limit was passed.
    #[error("{what} is {got}, but the limit is {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The count.
        got: u64,
        /// The most allowed.
        limit: u64,
    },
    /// The stencil attachment is missing, or its bits do not suffice or are claimed twice.
    #[error("stencil: {0}")]
    Stencil(String),
    /// A custom shader does not compile or does not fit. A compiler's message names file and line.
    #[error("shader: {0}")]
    Shader(String),
    /// A file is missing, broken or of the wrong kind.
    #[error("{}: {why}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// Host or device memory ran out while making the named thing.
    #[error("out of memory for {0}")]
    OutOfMemory(String),
    /// The device was lost. Drop the renderer and make another.
    #[error("the Vulkan device was lost; this renderer cannot be used again")]
    DeviceLost,
    /// The validation layer reported errors.
    #[error("Vulkan validation failed:\n{0}")]
    Validation(String),
    /// Another Vulkan call failed.
    #[error("{what} failed: {result}")]
    #[non_exhaustive]
    Vulkan {
        /// What was being done.
        what: String,
        /// What Vulkan returned.
        result: vk::Result,
    },
}

impl Error {
    /// Whether the renderer must be dropped.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::DeviceLost)
    }

    /// Reads as one sentence: `invalid("a portal's scale", "must be above zero")`.
    pub(crate) fn invalid(what: impl Display, why: impl Display) -> Self {
        Self::Invalid { what: what.to_string(), why: why.to_string() }
    }
}

/// Fails when `got` is past `limit`.
pub(crate) fn check_limit(what: &'static str, got: usize, limit: usize) -> Result<()> {
    if got <= limit { Ok(()) } else { Err(Error::Limit { what, got: got as u64, limit: limit as u64 }) }
}

/// Fails, saying that `what` is not finite, unless it is.
pub(crate) fn check_finite(what: impl Display, finite: bool) -> Result<()> {
    if finite { Ok(()) } else { Err(Error::invalid(what, "is not finite")) }
}

/// Fails unless `value` is finite and above zero.
pub(crate) fn check_positive(what: impl Display, value: f32) -> Result<()> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(what, format_args!("must be finite and above zero, not {value}")))
}

/// Fails unless `value` is finite and zero or more.
pub(crate) fn check_not_negative(what: impl Display, value: f32) -> Result<()> {
    if value >= 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(what, format_args!("must be finite and not negative, not {value}")))
}

/// Gives a Vulkan result the name of what was being done.
pub(crate) trait Doing<T> {
    fn doing(self, what: &str) -> Result<T>;
}

impl<T> Doing<T> for Result<T, vk::Result> {
    fn doing(self, what: &str) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                Error::OutOfMemory(what.into())
            }
            _ => Error::Vulkan { what: what.into(), result },
        })
    }
}
