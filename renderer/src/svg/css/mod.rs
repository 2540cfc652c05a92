//! Runs CSS's cascade, and hands usvg a document whose elements each carry their own result.
//!
//! usvg's own cascade tries every rule on every element, and takes a value that it does not understand for black.

mod cascade;
mod properties;
mod sheet;
mod syntax;

pub(super) use cascade::resolve;
