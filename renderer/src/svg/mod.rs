//! Reads SVG files, and draws them on a canvas.

mod convert;
mod css;
mod document;
mod filters;
mod fonts;
mod omissions;
mod path_data;
mod pictures;
mod program;
mod read;
mod values;
mod xml;

pub use document::Svg;
