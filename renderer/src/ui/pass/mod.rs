//! Turns a canvas's plan into commands.

mod calls;
mod draw;
mod filters;
mod images;
mod pages;
mod store;
mod target;
mod variant;

pub(crate) use draw::{CanvasCounts, CanvasHaze, CanvasView, PreparedCanvas};
pub(crate) use store::{CanvasStep, CanvasStore};
pub(crate) use target::{CanvasFog, CanvasTarget, ReadablePicture};
