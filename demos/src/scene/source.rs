//! A scene's text, and the way from a key back to its line.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};

use super::MAX_FILE_BYTES;
use super::scan::{KeyPart, parse_key, scan};
use crate::input::read_text;

/// Keys with more steps than this lose their middle in messages.
const SHOWN_STEPS: usize = 12;

/// The file that a scene came from. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Source {
    path: PathBuf,
    text: Arc<String>,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), text: Arc::new(read_text(path, MAX_FILE_BYTES)?) })
    }

    /// The scene file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// A path that the scene names, which is relative to the scene file.
    pub fn resolve(&self, named: &Path) -> PathBuf {
        embrasure::files::locate(self.path.parent().unwrap_or(Path::new("")), named)
    }

    /// An error that reads `file:line: key: message`, for a key such as `objects[3].model`. A key that the file
    /// leaves out is placed at the nearest one around it. This reads the whole text, so call it only on failure.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        let key = parse_key(key);
        self.error_at(self.line_of(self.offset_of(&key)), &key, message)
    }

    pub(super) fn error_at(&self, line: usize, key: &[KeyPart], message: impl Display) -> Error {
        let join = |steps: &[KeyPart]| steps.iter().map(KeyPart::to_string).collect::<String>();
        let key = match key.len() {
            0 => return anyhow!("{}:{line}: {message}", self.path.display()),
            1..=SHOWN_STEPS => join(key),
            length => format!("{} … {}", join(&key[..SHOWN_STEPS / 2]), join(&key[length - SHOWN_STEPS / 2..])),
        };
        anyhow!("{}:{line}: {}: {message}", self.path.display(), key.trim_start_matches('.'))
    }

    pub(super) fn offset_of(&self, key: &[KeyPart]) -> usize {
        let (mut offset, mut matched) = (0, 0);
        scan(&self.text, |value| {
            if value.key.len() == matched && key.starts_with(value.key) {
                (offset, matched) = (value.offset, matched + 1);
            }
            if matched > key.len() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        offset
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        json5::Position::from_offset(offset, &self.text).line + 1
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(out)
    }
}
