//! Files that other files name. The `embrasure` command shares these; they are no part of the library's interface.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The file that is called `name` in `folder`. Backslashes, as typed on Windows, part folders on every system, unless a
/// file really has that name.
pub fn locate(folder: &Path, name: &Path) -> PathBuf {
    let typed = folder.join(name);
    match name.to_str() {
        Some(name) if name.contains('\\') && !typed.exists() => folder.join(name.replace('\\', "/")),
        _ => typed,
    }
}

/// Warns of a JPEG that ends early, since decoders fill in the rest with grey and say nothing.
pub fn warn_if_cut_short(name: impl Display, file: &[u8]) {
    if is_cut_jpeg(file) {
        log::warn!("{name} is a JPEG that is cut short, so part of it is grey or blurred");
    }
}

fn is_cut_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let Some(mut rest) = file.strip_prefix(&[0xff, 0xd8]) else { return false };
    // The headers are stepped over, since a thumbnail among them has an end of its own.
    loop {
        rest = match *rest {
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, marker, high, low, ..] if marker != START_OF_SCAN => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => return !rest.windows(2).any(|pair| pair == END_OF_IMAGE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jpeg_is_whole_only_with_its_own_end_whatever_follows_that() {
        let thumbnail = [0xff, 0xe1, 0, 6, 0xff, 0xd8, 0xff, 0xd9];
        let whole = [&[0xff, 0xd8][..], &thumbnail, &[0xff, 0xff, 0xda, 0, 2, 7, 0xff, 0, 7, 0xff, 0xd9]].concat();
        assert!((2..whole.len()).all(|length| is_cut_jpeg(&whole[..length])));
        assert!(!is_cut_jpeg(&whole) && !is_cut_jpeg(&[&whole[..], b"a video"].concat()) && !is_cut_jpeg(b"\x89PNG"));
    }
}
