//! What is wrong with a shape. A shape is made without a `Result`, so the canvas that it is given to reports this.

use crate::error::Error;

/// The two halves of a sentence: what, and why.
#[derive(Debug)]
pub(super) struct CanvasFault(pub &'static str, pub &'static str);

impl CanvasFault {
    /// For a coordinate of the named thing.
    pub const fn not_finite(what: &'static str) -> Self {
        Self(what, "is not finite, or is beyond 1e15")
    }
}

impl From<&CanvasFault> for Error {
    fn from(CanvasFault(what, why): &CanvasFault) -> Self {
        Self::invalid(what, why)
    }
}
