//! Output files, which replace an older one only once they are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use embrasure::{Color, Extent, Picture};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tempfile::TempPath;

/// A file that is being written. Dropping it before [`Output::finish`] leaves the older one as it was.
pub struct Output {
    writer: BufWriter<File>,
    /// None for a device or a pipe, which is written directly.
    draft: Option<TempPath>,
    path: PathBuf,
}

impl Output {
    /// Starts a file, so that a path that cannot be written fails before the work is done.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn open(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), draft: None, path: path.into() });
        }
        // A link stays a link, and the file that it leads to is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        // The file is opened here because tempfile would make it private to its owner.
        let (file, draft) = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?.into_parts();
        Ok(Self { writer: BufWriter::new(file), draft: Some(draft), path })
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        let failed = || format!("cannot write {}", self.path.display());
        self.writer.flush().with_context(failed)?;
        drop(self.writer);
        self.draft.map_or(Ok(()), |draft| draft.persist(&self.path)).with_context(failed)
    }

    /// Writes 8-bit pixels as a PNG.
    pub fn write_png(&mut self, extent: Extent, pixels: &[u8], kind: ExtendedColorType) -> Result<()> {
        let encoded = PngEncoder::new(&mut self.writer).write_image(pixels, extent.width, extent.height, kind);
        encoded.with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Writes a picture as a PNG, whose alpha is straight.
    pub fn write_picture(&mut self, mut picture: Picture) -> Result<()> {
        for pixel in picture.pixels.as_chunks_mut().0 {
            if let [red, green, blue, alpha @ 1..=254] = *pixel {
                let premultiplied = Color::rgba8(red, green, blue, alpha).to_linear();
                let [red, green, blue] = (premultiplied.truncate() / premultiplied.w).to_array();
                *pixel = Color::linear(red, green, blue, premultiplied.w).to_rgba8();
            }
        }
        self.write_png(picture.extent, &picture.pixels, ExtendedColorType::Rgba8)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
