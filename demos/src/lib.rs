//! What the `embrasure` command and the demos share.
//!
//! This library serves those executables and the benchmarks. Their flags and the scene file are kept working; its Rust
//! items are not for other programs, and may change in any release.
#![doc(hidden)]

pub mod app;
pub mod cli;
pub mod figure;
#[cfg(any(feature = "command", feature = "fog"))]
mod input;
pub mod interrupt;
#[cfg(any(feature = "command", feature = "fog"))]
pub mod maps;
pub mod output;
#[cfg(feature = "command")]
pub mod scene;
#[cfg(feature = "command")]
pub mod stage;
