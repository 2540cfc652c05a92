//! The scene file: reading it, checking it, and turning it into what the renderer draws.
//!
//! Every error starts with `file:line: key`.

mod air;
mod animation;
mod build;
mod check;
mod files;
pub mod fog;
mod format;
mod lights;
mod parse;
mod scan;
mod source;
pub mod ui;
mod values;

use std::path::Path;

pub(crate) use self::build::build;
pub(crate) use self::files::model_files;
pub use self::format::*;
pub use self::source::Source;
pub use self::values::HexColor;
pub(crate) use crate::input::read_bytes;

/// The version of the format that this release reads.
pub const VERSION: u32 = 1;
/// The most bytes in a scene file.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// How deep lists and objects may nest. A UI node inside another takes two levels.
pub const MAX_NESTING: usize = 2048;

/// Reads and checks a scene. The files that it names are not opened yet.
pub fn read(path: &Path) -> anyhow::Result<SceneFile> {
    let source = Source::read(path)?;
    let scene = SceneFile { source: source.clone(), ..parse::parse(&source)? };
    check::check(&scene)?;
    Ok(scene)
}

/// The format's JSON Schema.
pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(SceneFile).to_value())
}
