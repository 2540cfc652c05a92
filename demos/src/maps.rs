//! Map files.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use embrasure_vision::{Error as SightError, Grid, Map};
use image::{ImageFormat, ImageReader};

use crate::input::{read_bytes, read_text};

/// The largest map, in UTF-16 and with two characters to end each line, fits in this.
const MAX_MAP_BYTES: u64 = 129 << 20;

/// Reads a MovingAI file or, going by its extension, an image whose dark pixels are walls.
pub fn read_map(path: &Path) -> Result<Map> {
    if ImageFormat::from_path(path).is_ok() {
        return map_from_image(&read_bytes(path, MAX_MAP_BYTES)?).with_context(|| path.display().to_string());
    }
    Map::from_movingai(&read_text(path, MAX_MAP_BYTES)?).map_err(|error| match error {
        SightError::MapFile { line, reason } => anyhow!("{}:{line}: {reason}", path.display()),
        other => anyhow!("{}: {other}", path.display()),
    })
}

fn map_from_image(bytes: &[u8]) -> Result<Map> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let (width, height) = reader()?.into_dimensions()?;
    Grid::new(width, height)?;
    // Walls are often painted on a transparent layer, whose empty pixels are black underneath.
    let pixels = reader()?.decode()?.into_luma_alpha8();
    let luma: Vec<u8> = pixels.pixels().map(|pixel| pixel[0].max(255 - pixel[1])).collect();
    Ok(Map::from_image(width, height, &luma)?)
}
