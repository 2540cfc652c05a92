//! A scene's text, and the way from a key back to its line.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, bail};

use super::MAX_FILE_BYTES;
use super::scan::{Step, parse_key, scan};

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
        self.path.parent().unwrap_or(Path::new("")).join(named)
    }

    /// An error that reads `file:line: key: message`, for a key such as `objects[3].model`. A key that the file
    /// leaves out is placed at the nearest one around it. This reads the whole text, so call it only on failure.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        let key = parse_key(key);
        self.error_at(self.line_of(self.offset_of(&key)), &key, message)
    }

    pub(super) fn error_at(&self, line: usize, key: &[Step], message: impl Display) -> Error {
        let join = |steps: &[Step]| steps.iter().map(Step::to_string).collect::<String>();
        let key = match key.len() {
            0 => return anyhow!("{}:{line}: {message}", self.path.display()),
            1..=SHOWN_STEPS => join(key),
            length => format!("{} … {}", join(&key[..SHOWN_STEPS / 2]), join(&key[length - SHOWN_STEPS / 2..])),
        };
        anyhow!("{}:{line}: {}: {message}", self.path.display(), key.trim_start_matches('.'))
    }

    pub(super) fn offset_of(&self, key: &[Step]) -> usize {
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
        line_of(&self.text, offset)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(out)
    }
}

fn line_of(text: &str, offset: usize) -> usize {
    json5::Position::from_offset(offset, text).line + 1
}

/// A file of at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let (stated, mut bytes) = (file.metadata().with_context(cannot_read)?.len(), Vec::new());
    if stated <= limit {
        bytes.try_reserve_exact(stated as usize).with_context(cannot_read)?;
        // A pipe states no length.
        file.take(limit + 1).read_to_end(&mut bytes).with_context(cannot_read)?;
    }
    if stated.max(bytes.len() as u64) > limit {
        bail!("{}: the file is larger than the limit of {} MiB", path.display(), limit >> 20);
    }
    Ok(bytes)
}

/// A text file of at most `limit` bytes, in UTF-8 or whatever its byte-order mark says.
pub(super) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = read_bytes(path, limit)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(offset) = text.find(['\0', char::REPLACEMENT_CHARACTER]) {
        let place = format!("{}:{}", path.display(), line_of(&text, offset));
        bail!("{place}: this is not text in UTF-8, or in UTF-16 with a byte-order mark");
    }
    // Sound UTF-8 is kept where it is, since a copy would double what a large file needs.
    match text {
        Cow::Owned(text) => Ok(text),
        Cow::Borrowed(_) => Ok(String::from_utf8(bytes)?),
    }
}
