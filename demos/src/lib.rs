//! What the `embrasure` command and the demos share.
//!
//! This library serves those executables and the benchmarks. Their flags and the scene file are kept working; its Rust
//! items are not for other programs, and may change in any release.
#![doc(hidden)]

pub mod app;
pub mod cli;
pub mod output;
pub mod overlay;
pub mod scene;
pub mod stage;
pub mod trace;
