//! Turns a canvas's plan into commands.

mod draw;
mod pages;
mod store;
mod target;
mod variant;

pub(crate) use draw::{CanvasCounts, CanvasView, PreparedCanvas};
pub(crate) use store::CanvasStore;
pub(crate) use target::CanvasTarget;
