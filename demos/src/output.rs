//! Output files, which replace an older one only once they are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use embrasure::profile::Trace;
use embrasure::{Color, Extent, Picture};
use tempfile::TempPath;

use crate::interrupt;

const JPEG_QUALITY: u8 = 92;

/// Fails if an output would replace one of the `inputs`, or another output.
pub fn check_apart<'a>(inputs: &[PathBuf], outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let mut written = Vec::new();
    for output in outputs {
        // A device or a pipe loses nothing by being written, and a path that leads nowhere fails later.
        let Some(place) = real_path(output).ok().filter(|place| place.is_file() || !place.exists()) else { continue };
        if let Some(input) = inputs.iter().find(|input| fs::canonicalize(input).is_ok_and(|input| input == place)) {
            bail!(
                "cannot write {}: that would replace the input {}; choose another name",
                output.display(),
                input.display()
            );
        }
        if written.contains(&place) {
            bail!("cannot write {}: it is given for two outputs; choose a name for each", output.display());
        }
        written.push(place);
    }
    Ok(())
}

/// Where a file is or will be, with links followed.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let path = std::path::absolute(path)?;
        Ok(fs::canonicalize(path.parent().unwrap_or(&path))?.join(path.file_name().unwrap_or_default()))
    })
}

/// A file that is being written. Dropping it before [`Output::finish`] leaves the older one as it was.
pub struct Output {
    writer: BufWriter<File>,
    /// None for a device or a pipe, which is written directly.
    draft: Option<TempPath>,
    path: PathBuf,
    is_jpeg: bool,
}

impl Output {
    /// Starts a trace of frames drawn on `device`. From now on Ctrl-C waits for the frame under way, so that it is kept.
    pub fn trace(path: &Path, device: &str) -> Result<Trace<Self>> {
        let out = Self::create(path)?;
        crate::interrupt::defer();
        Ok(Trace::new(out, device)?)
    }

    /// Starts a file, so that a path that cannot be written fails before the work is done.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let is_jpeg =
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("jpg") || end.eq_ignore_ascii_case("jpeg"));
        let older = fs::metadata(path).ok();
        if older.as_ref().is_some_and(|older| !older.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), draft: None, path: path.into(), is_jpeg });
        }
        if let Some(older) = &older {
            // Renaming over a file asks only its folder's leave, so the file's own is asked here.
            if older.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            File::options().write(true).open(path)?;
        }
        // A link stays a link, and the file that it leads to is replaced.
        let (path, mut drafts) = (real_path(path)?, interrupt::drafts());
        let folder = path.parent().unwrap_or(&path);
        // The file is opened here because tempfile would make it private to its owner.
        let (file, draft) = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?.into_parts();
        drafts.push(draft.to_path_buf());
        // A file system that has no modes refuses them, and the older file had none to lose.
        older.into_iter().for_each(|older| _ = file.set_permissions(older.permissions()));
        Ok(Self { writer: BufWriter::new(file), draft: Some(draft), path, is_jpeg })
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        let failed = || format!("cannot write {}", self.path.display());
        self.writer.flush().with_context(failed)?;
        drop(self.writer);
        self.draft.map_or(Ok(()), |draft| draft.persist(&self.path)).with_context(failed)
    }

    /// Writes a byte a pixel as a PNG, or as a JPEG if the file is named like one.
    pub fn write_grey(&mut self, extent: Extent, pixels: &[u8]) -> Result<()> {
        self.encode(extent, pixels, (png::ColorType::Grayscale, jpeg_encoder::ColorType::Luma))
    }

    fn encode(
        &mut self,
        Extent { width, height }: Extent,
        pixels: &[u8],
        (as_png, as_jpeg): (png::ColorType, jpeg_encoder::ColorType),
    ) -> Result<()> {
        let mut write = || -> Result<()> {
            if self.is_jpeg {
                let encoder = jpeg_encoder::Encoder::new(&mut self.writer, JPEG_QUALITY);
                return Ok(encoder.encode(pixels, width.try_into()?, height.try_into()?, as_jpeg)?);
            }
            let mut encoder = png::Encoder::new(&mut self.writer, width, height);
            encoder.set_color(as_png);
            encoder.set_compression(png::Compression::Fast);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(pixels)?;
            Ok(writer.finish()?)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Writes a picture: a PNG with straight alpha, or a JPEG, which has none and shows it over black.
    pub fn write_picture(&mut self, mut picture: Picture) -> Result<()> {
        for pixel in picture.pixels.as_chunks_mut().0.iter_mut().filter(|_| !self.is_jpeg) {
            if let [red, green, blue, alpha @ ..=254] = *pixel {
                let premultiplied = Color::rgba8(red, green, blue, alpha).to_linear();
                // Light that adds has no alpha of its own, and straight alpha cannot say so.
                let brightest = premultiplied.truncate().max_element();
                let alpha = if brightest > premultiplied.w + 0.01 { brightest } else { premultiplied.w };
                if alpha > 0.0 {
                    let [red, green, blue] = (premultiplied.truncate() / alpha).to_array();
                    *pixel = Color::linear(red, green, blue, alpha).to_rgba8();
                }
            }
        }
        self.encode(picture.extent, &picture.pixels, (png::ColorType::Rgba, jpeg_encoder::ColorType::Rgba))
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
