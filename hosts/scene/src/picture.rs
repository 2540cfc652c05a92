//! Reading and writing the pictures, all of which are RGBA and of one size.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::{Result, SIZE};

/// Writes a PNG.
pub fn save(path: &Path, rgba: &[u8]) -> Result {
    let file = File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut encoder = png::Encoder::new(file, SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    Ok(writer.finish()?)
}

/// Reads one.
pub fn load(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info()?;
    let mut rgba = vec![0; (SIZE.width * SIZE.height * 4) as usize];
    if reader.info().size() != (SIZE.width, SIZE.height) || reader.output_buffer_size() != Some(rgba.len()) {
        return Err(format!("{} is not RGBA of {} by {}", path.display(), SIZE.width, SIZE.height).into());
    }
    reader.next_frame(&mut rgba)?;
    Ok(rgba)
}
