//! Reading files, within limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// A file of at most `limit` bytes. A JPEG that is cut short is warned of.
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
    embrasure::files::warn_if_cut_short(path.display(), &bytes);
    Ok(bytes)
}

/// A text file of at most `limit` bytes, in UTF-8 or whatever its byte-order mark says.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = read_bytes(path, limit)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(offset) = text.find(['\0', char::REPLACEMENT_CHARACTER]) {
        let place = format!("{}:{}", path.display(), text[..offset].matches('\n').count() + 1);
        bail!("{place}: this is not text in UTF-8, or in UTF-16 with a byte-order mark");
    }
    // Sound UTF-8 is kept where it is, since a copy would double what a large file needs.
    match text {
        Cow::Owned(text) => Ok(text),
        Cow::Borrowed(_) => Ok(String::from_utf8(bytes)?),
    }
}
