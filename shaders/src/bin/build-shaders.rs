//! Rebuilds the stale SPIR-V in the source tree. `scripts/build-shaders` runs it.

use std::error::Error;
use std::fs;
use std::process::ExitCode;

use embrasure_shaders::compile::{ShaderKind, compile};
use embrasure_shaders::sources::{self, Source};

fn build(source: &Source) -> Result<(), Box<dyn Error>> {
    let kind = match source.glsl.extension().and_then(|stage| stage.to_str()) {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    let name = source.glsl.display().to_string();
    let from_disk = |include: &str| fs::read_to_string(sources::include_folder().join(include)).ok();
    let words = compile(&fs::read_to_string(&source.glsl)?, &name, kind, &[], from_disk)?;
    if let Some(folder) = source.spirv.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(&source.spirv, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())?;
    fs::write(&source.stamp, source.hash()? + "\n")?;
    println!("built {name}");
    Ok(())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut status = ExitCode::SUCCESS;
    // A missing include fails the hash too, but the compiler's message names the line.
    for source in sources::all()?.iter().filter(|source| source.is_stale().unwrap_or(true)) {
        if let Err(error) = build(source) {
            eprintln!("{error}");
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
