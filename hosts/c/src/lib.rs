//! Embrasure's C interface. `include/embrasure.h` is generated from these files, and `docs/c.md` is its guide.
//!
//! # Safety
//! Every function has the contract at the head of the header, which the comments here call *the caller's promise*: a
//! pointer is null or points to what its type and count say, and Vulkan objects are what they are described as.
#![allow(clippy::missing_safety_doc, reason = "the one contract above serves all of them")]

mod handles;
mod pointers;
mod vulkan;

// The header follows the order of these groups.
pub mod error;
pub mod values;

pub mod device;

pub mod world;

pub mod lamps;
pub mod occluders;
pub mod portals;
pub mod travel;

pub mod frame;
pub mod passes;
pub mod prepared;
pub mod views;

pub mod canvas;
pub mod images;
pub mod paths;
pub mod shapes;
pub mod text;

pub mod fog;
pub mod sight;
pub mod timings;
