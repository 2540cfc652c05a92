//! The pipeline cache on disk. It only saves time, so a file that cannot be read or written is passed over.

use std::hash::BuildHasher;
use std::path::Path;
use std::{fs, io};

/// Drivers trust a cache whose header is theirs, so a damaged one must never reach them.
fn checksum(data: &[u8]) -> [u8; 8] {
    rustc_hash::FxBuildHasher.hash_one(data).to_le_bytes()
}

pub(super) fn load(path: &Path) -> Vec<u8> {
    let file = fs::read(path).unwrap_or_default();
    file.split_first_chunk()
        .filter(|(sum, data)| **sum == checksum(data))
        .map(|(_, data)| data.to_vec())
        .unwrap_or_default()
}

pub(super) fn save(path: &Path, data: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, [&checksum(data), data].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_cache_is_ignored() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/pipelines");
        save(&path, b"compiled pipelines").unwrap();
        assert_eq!(load(&path), b"compiled pipelines");
        fs::write(&path, &fs::read(&path).unwrap()[..20]).unwrap();
        assert!(load(&path).is_empty());
    }
}
