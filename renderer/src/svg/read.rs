//! From a file's bytes to usvg's tree, with the images that it names.

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use image::ImageFormat;
use usvg::ImageKind;

use super::omissions::Omissions;
use super::{css, fonts, xml};

/// Of the images that one SVG embeds or names, in all.
const MAX_IMAGE_BYTES: usize = 256 << 20;
/// How many SVG images may be inside each other.
const MAX_NESTED_FILES: usize = 4;

/// Only a regular file, since a pipe or a device may never end.
pub(super) fn file(path: &Path, most_bytes: usize) -> Result<Vec<u8>, String> {
    let metadata = std::fs::metadata(path).map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    if metadata.len() > most_bytes as u64 {
        return Err(format!("it is larger than the limit of {} MiB", most_bytes >> 20));
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(most_bytes as u64).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| error.to_string())
}

/// Images are looked for in `folder`, if there is one.
pub(super) fn tree(bytes: &[u8], folder: Option<&Path>) -> Result<(usvg::Tree, Omissions), String> {
    let reader = SvgReader::default();
    let tree = reader.tree(bytes, folder, 0)?;
    Ok((tree, reader.omissions.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

/// What a file and the files in it share. usvg asks for images through callbacks that must be `Sync`.
#[derive(Default)]
struct SvgReader {
    omissions: Mutex<Omissions>,
    image_bytes: AtomicUsize,
    limits: Mutex<xml::XmlTotals>,
}

impl SvgReader {
    fn tree(&self, bytes: &[u8], folder: Option<&Path>, depth: usize) -> Result<usvg::Tree, String> {
        let styled = {
            let omissions = &mut *self.omissions.lock().unwrap_or_else(PoisonError::into_inner);
            let text = xml::decode(bytes, omissions)?;
            let document = xml::parse(&text)?;
            css::resolve(&document, &mut self.limits.lock().unwrap_or_else(PoisonError::into_inner), omissions)?
        };
        let embedded = |_: &str, bytes, _: &usvg::Options, _: &usvg::Resolvers| {
            self.or_note("an embedded <image>", self.image(bytes, depth))
        };
        let named = |link: &str, _: &usvg::Options, _: &usvg::Resolvers| {
            let name = percent_encoding::percent_decode_str(link).decode_utf8_lossy().replace('\\', "/");
            let bytes = match folder.filter(|_| !link.contains("://")) {
                Some(folder) => file(&folder.join(name), MAX_IMAGE_BYTES),
                None => Err("only files beside an SVG that was loaded from a file are read".into()),
            };
            self.or_note(&format!("the <image> {link:.80}"), bytes.and_then(|bytes| self.image(Arc::new(bytes), depth)))
        };
        let image_href = usvg::ImageHrefResolver { resolve_data: Box::new(embedded), resolve_string: Box::new(named) };
        let resolvers = usvg::Resolvers { image_href, font: &*fonts::FONTS };
        let document = xml::parse(&styled)?;
        xml::check_expansion(&document, &mut self.limits.lock().unwrap_or_else(PoisonError::into_inner))?;
        usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers).map_err(|error| error.to_string())
    }

    /// As in browsers, its content says what it is, and an SVG that is an image can name no file.
    fn image(&self, bytes: Arc<Vec<u8>>, depth: usize) -> Result<ImageKind, String> {
        if self.image_bytes.fetch_add(bytes.len(), Ordering::Relaxed) + bytes.len() > MAX_IMAGE_BYTES {
            return Err(format!("the images are past the limit of {} MiB in all", MAX_IMAGE_BYTES >> 20));
        }
        match image::guess_format(&bytes) {
            Ok(ImageFormat::Png) => Ok(ImageKind::PNG(bytes)),
            Ok(ImageFormat::Jpeg) => Ok(ImageKind::JPEG(bytes)),
            Ok(ImageFormat::Gif) => Ok(ImageKind::GIF(bytes)),
            Ok(ImageFormat::WebP) => Ok(ImageKind::WEBP(bytes)),
            Ok(other) => Err(format!("it is {other:?}, and not PNG, JPEG, GIF, WebP or SVG")),
            Err(_) if depth == MAX_NESTED_FILES => {
                Err(format!("SVG images nest deeper than the limit of {MAX_NESTED_FILES}"))
            }
            Err(_) => self.tree(&bytes, None, depth + 1).map(ImageKind::SVG),
        }
    }

    fn or_note(&self, what: &str, image: Result<ImageKind, String>) -> Option<ImageKind> {
        let mut omissions = self.omissions.lock().unwrap_or_else(PoisonError::into_inner);
        image.map_err(|why| omissions.note(format!("{what}, which is left out: {why}"))).ok()
    }
}
