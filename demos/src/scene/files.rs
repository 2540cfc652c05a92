//! The files that a scene is made of, which are watched for changes and never written over.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{MAX_FILE_BYTES, SceneFile, ui};
use crate::input::read_text;

impl SceneFile {
    /// Its own file, and those that it and its models name.
    pub fn files(&self) -> Vec<PathBuf> {
        let models: BTreeSet<_> = self.objects.iter().filter_map(|object| object.model.as_deref()).collect();
        let panoramas = self.skies().filter_map(|(_, sky)| sky.panorama.as_deref());
        let maps = self.fog.iter().flat_map(|fog| fog.files());
        let others: BTreeSet<_> = ui::files(&self.ui).into_iter().chain(maps).chain(panoramas).collect();
        let models = models.into_iter().flat_map(|path| model_files(&self.source.resolve(path)));
        let others = others.into_iter().map(|path| self.source.resolve(path));
        [self.source.path().into()].into_iter().chain(models).chain(others).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GltfFiles {
    buffers: Vec<GltfFile>,
    images: Vec<GltfFile>,
}

#[derive(Deserialize)]
struct GltfFile {
    uri: Option<String>,
}

/// A model's file, and the buffers and images beside a `.gltf`. Its faults are left for the loader to name.
pub(crate) fn model_files(path: &Path) -> Vec<PathBuf> {
    let is_text = path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf"));
    let text = is_text.then(|| read_text(path, MAX_FILE_BYTES).ok()).flatten().unwrap_or_default();
    let GltfFiles { buffers, images } = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let named = buffers.into_iter().chain(images).filter_map(|file| file.uri).filter(|uri| !uri.starts_with("data:"));
    let locate = |uri: String| {
        let name = percent_encoding::percent_decode_str(&uri).decode_utf8_lossy();
        embrasure::files::locate(path.parent().unwrap_or(path), Path::new(&*name))
    };
    named.map(locate).chain([path.into()]).collect()
}
