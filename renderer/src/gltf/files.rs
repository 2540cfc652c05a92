//! A glTF document and the buffers and images that it names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::validation::{Checked, Validate};

use crate::extent::Extent;
use crate::files::{locate, warn_if_cut_short};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The extensions that a file may require.
const UNDERSTOOD: [&str; 5] = [
    "KHR_materials_unlit",
    "KHR_texture_transform",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_mesh_quantization",
];

pub(super) struct File {
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
    path: PathBuf,
}

impl File {
    pub fn open(path: &Path) -> Result<Self, String> {
        let bytes = read_file(path).map_err(|error| error.to_string())?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        // The gltf crate subtracts the header's size from this length unchecked.
        if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
            return Err("is not a whole GLB file: its header gives no length".into());
        }
        let parsed = gltf::Gltf::from_slice_without_validation(bytes)
            .map_err(|error| format!("is not a whole glTF or GLB file: {error}"))?;
        let (mut blob, document) = (parsed.blob, validate(parsed.document.into_json())?);
        let mut file = Self { document, buffers: Vec::new(), path: path.into() };
        for buffer in file.document.buffers() {
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => blob.take().ok_or("has no binary chunk for its buffer")?,
                gltf::buffer::Source::Uri(uri) => file.fetch(uri)?,
            };
            if bytes.len() < buffer.length() {
                return Err(format!(
                    "buffer {} is truncated: it has {} of its {} bytes",
                    buffer.index(),
                    bytes.len(),
                    buffer.length()
                ));
            }
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or("has a data URI that is not base64")?;
            return BASE64.decode(encoded).map_err(|error| format!("has a broken data URI: {error}"));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        read_file(&locate(self.path.parent().unwrap_or(&self.path), Path::new(&*name)))
            .map_err(|error| format!("needs {name}: {error}"))
    }

    pub fn view(&self, view: &gltf::buffer::View<'_>) -> Result<&[u8], String> {
        let bytes = self.buffers[view.buffer().index()].get(view.offset()..).and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| format!("buffer view {} is out of range for its buffer", view.index()))
    }

    /// An image as it is stored.
    pub fn image_file(&self, index: usize) -> Result<Cow<'_, [u8]>, String> {
        // `gltf::Image::source` panics on an image that lacks a field.
        let image = &self.document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        Ok(match (view, &image.uri) {
            (Some(view), _) => Cow::Borrowed(self.view(&view)?),
            (None, Some(uri)) => Cow::Owned(self.fetch(uri)?),
            (None, None) => return Err(format!("image {index} has neither a URI nor a buffer view")),
        })
    }

    /// The size and RGBA bytes of that file.
    pub fn decode_image(&self, index: usize, bytes: &[u8]) -> Result<(Extent, Vec<u8>), String> {
        let name = self.document.as_json().images[index]
            .uri
            .as_deref()
            .filter(|uri| !uri.starts_with("data:"))
            .map_or_else(|| format!("image {index}"), str::to_owned);
        let mut reader = image::ImageReader::new(std::io::Cursor::new(bytes))
            .with_guessed_format()
            .map_err(|error| error.to_string())?;
        let mut limits = image::Limits::no_limits();
        (limits.max_image_width, limits.max_image_height) = (Some(Extent::MAX_SIDE), Some(Extent::MAX_SIDE));
        reader.limits(limits);
        let pixels = reader.decode().map_err(|error| {
            format!("{name} is not a whole PNG or JPEG of at most {} pixels a side: {error}", Extent::MAX_SIDE)
        })?;
        warn_if_cut_short(format_args!("{}: {name}", self.path.display()), bytes);
        Ok((Extent::new(pixels.width(), pixels.height()), pixels.into_rgba8().into_raw()))
    }
}

/// A device or a pipe could be read for ever.
fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    if std::fs::metadata(path)?.is_file() { std::fs::read(path) } else { Err(std::io::Error::other("is not a file")) }
}

fn validate(mut root: gltf::json::Root) -> Result<gltf::Document, String> {
    if let Some(unknown) =
        std::mem::take(&mut root.extensions_required).into_iter().find(|name| !UNDERSTOOD.contains(&name.as_str()))
    {
        return Err(format!("requires the extension {unknown}, which is not supported"));
    }
    // None of these is drawn, so a fault in one is no reason to refuse the file.
    root.animations.clear();
    let primitives = root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
    primitives.for_each(|primitive| primitive.attributes.retain(|semantic, _| *semantic != Checked::Invalid));
    // The gltf crate's own check follows a primitive's position accessor before it has checked that index.
    let mut accessors =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = accessors.find(|index| index.value() >= root.accessors.len()) {
        return Err(format!("a primitive's accessor index {index} is out of range"));
    }
    let mut first = None;
    root.validate(&root, gltf::json::Path::new, &mut |path, error| {
        let why = if error == gltf::json::validation::Error::IndexOutOfBounds {
            "index out of range".into()
        } else {
            error.to_string()
        };
        first.get_or_insert_with(|| format!("{}: {why}", path()));
    });
    first.map_or_else(|| Ok(gltf::Document::from_json_without_validation(root)), Err)
}
