//! The committed SPIR-V and the embedded includes follow the GLSL.

use embrasure_shaders::{INCLUDES, sources};

#[test]
fn no_spirv_is_stale() {
    let sources = sources::all().unwrap();
    assert!(!sources.is_empty());
    let stale: Vec<_> = sources.iter().filter(|source| source.is_stale().unwrap()).map(|source| &source.glsl).collect();
    assert!(stale.is_empty(), "run scripts/build-shaders for {stale:?}");
}

#[test]
fn custom_shaders_can_reach_every_include() {
    for file in std::fs::read_dir(sources::include_folder().join("embrasure/v1")).unwrap() {
        let name = format!("embrasure/v1/{}", file.unwrap().file_name().display());
        assert!(INCLUDES.iter().any(|(embedded, _)| *embedded == name), "{name} is missing from INCLUDES");
    }
}
