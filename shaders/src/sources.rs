//! Finds the GLSL in the source tree, and tells whether its SPIR-V is stale.
//!
//! Compilers differ in their bytes, so staleness is judged by a hash of the sources, kept beside each module.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// One stage's GLSL file and what is built from it.
pub struct Source {
    /// The GLSL.
    pub glsl: PathBuf,
    /// Its SPIR-V.
    pub spirv: PathBuf,
    /// The hash of the sources that the SPIR-V was built from.
    pub stamp: PathBuf,
}

/// The folder that `#include <...>` searches in the source tree.
pub fn include_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("glsl/include")
}

/// Every stage under `glsl/`, and under `samples/glsl/` where that is there: it is not published.
pub fn all() -> io::Result<Vec<Source>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let samples = Some(root.join("samples")).filter(|samples| samples.exists());
    Ok(under(root)?.into_iter().chain(samples.map_or(Ok(Vec::new()), |samples| under(&samples))?).collect())
}

fn under(root: &Path) -> io::Result<Vec<Source>> {
    let mut sources = Vec::new();
    for folder in fs::read_dir(root.join("glsl"))? {
        let folder = folder?;
        for file in fs::read_dir(folder.path())? {
            let (glsl, name) = file.map(|file| (file.path(), file.file_name()))?;
            if glsl.extension().is_some_and(|stage| stage == "vert" || stage == "frag" || stage == "comp") {
                let built = root.join("spirv").join(folder.file_name()).join(name);
                let (spirv, stamp) = (built.with_added_extension("spv"), built.with_added_extension("hash"));
                sources.push(Source { glsl, spirv, stamp });
            }
        }
    }
    Ok(sources)
}

impl Source {
    /// A hash of the file and all that it includes, whatever their line ends.
    pub fn hash(&self) -> io::Result<String> {
        const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
        const FNV_PRIME: u64 = 0x0100_0000_01b3;
        let (mut hash, mut waiting, mut seen) = (FNV_OFFSET, vec![self.glsl.clone()], BTreeSet::new());
        while let Some(path) = waiting.pop() {
            if !seen.insert(path.canonicalize()?) {
                continue;
            }
            for line in fs::read_to_string(&path)?.lines() {
                hash = line.bytes().chain([b'\n']).fold(hash, |h, byte| (h ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
                if let Some(named) = line.trim().strip_prefix("#include").map(str::trim) {
                    let name = named.split(['<', '>', '"']).nth(1).unwrap_or_default();
                    let standard = named.starts_with('<');
                    waiting.push(if standard { include_folder().join(name) } else { path.with_file_name(name) });
                }
            }
        }
        Ok(format!("{hash:016x}"))
    }

    /// Whether the SPIR-V is missing or was built from other sources.
    pub fn is_stale(&self) -> io::Result<bool> {
        let hash = self.hash()?;
        Ok(!self.spirv.exists() || !fs::read_to_string(&self.stamp).is_ok_and(|stamp| stamp.trim() == hash))
    }
}
