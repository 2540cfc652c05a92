//! A glTF document and the buffers and images that it names.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use image::RgbaImage;

use super::json::{JsonRoot, find};
use super::{container, meshopt};
use crate::extent::Extent;
use crate::files::{locate, warn_if_cut_short};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The extensions that a file may require.
const UNDERSTOOD: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// Those that change no picture, or whose omissions are named one by one.
const NOT_MISSED: [&str; 3] = ["KHR_animation_pointer", "KHR_xmp", "KHR_xmp_json_ld"];

/// The most bytes of vertices, keys and instances that a file may unpack to. A small one can ask for any amount.
const MAX_UNPACKED: u64 = 4 << 30;

/// Past this many, warnings are not worth reading.
const MAX_WARNINGS: usize = 64;

pub(super) struct File {
    pub root: JsonRoot,
    buffers: Vec<Vec<u8>>,
    /// For each buffer view that is compressed, once it has been read.
    unpacked: Vec<OnceCell<Vec<u8>>>,
    spent: Cell<u64>,
    warnings: RefCell<BTreeSet<String>>,
    path: PathBuf,
}

impl File {
    pub fn open(path: &Path) -> Result<Self, String> {
        let bytes = read_file(path).map_err(|error| error.to_string())?;
        let (root, mut binary) = container::parse(&bytes)?;
        if let Some(unknown) = root.extensions_required.iter().find(|name| !UNDERSTOOD.contains(&name.as_str())) {
            return Err(format!("requires the extension {unknown}, which is not supported"));
        }
        let (unpacked, (buffers, spent, warnings)) =
            (vec![OnceCell::new(); root.buffer_views.len()], Default::default());
        let mut file = Self { root, buffers, unpacked, spent, warnings, path: path.into() };
        for name in &file.root.extensions_used {
            if !UNDERSTOOD.contains(&name.as_str()) && !NOT_MISSED.contains(&name.as_str()) {
                file.warn(format!("the extension {name} is ignored"));
            }
        }
        for (index, buffer) in file.root.buffers.iter().enumerate() {
            // Such a buffer is for readers that cannot unpack, and is usually not there at all.
            if buffer.extensions.meshopt().is_some_and(|meshopt| meshopt.fallback) {
                file.buffers.push(Vec::new());
                continue;
            }
            let bytes = match &buffer.uri {
                Some(uri) => file.fetch(uri)?,
                None if index > 0 && file.root.extensions_used.iter().any(|name| name.contains("meshopt")) => {
                    file.buffers.push(Vec::new());
                    continue;
                }
                None => binary.take().ok_or_else(|| format!("has no binary chunk for buffer {index}"))?.to_vec(),
            };
            if bytes.len() < buffer.byte_length {
                let (got, wanted) = (bytes.len(), buffer.byte_length);
                return Err(format!("buffer {index} is truncated: it has {got} of its {wanted} bytes"));
            }
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    /// Notes something that is left out, once however often it is met.
    pub fn warn(&self, warning: impl Into<String>) {
        let mut warnings = self.warnings.borrow_mut();
        let is_full = warnings.len() >= MAX_WARNINGS;
        warnings.insert(if is_full { "yet more is left out".into() } else { warning.into() });
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take().into_iter().collect()
    }

    /// To be called before `count` things of `size` bytes are made.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), String> {
        self.spent.set(self.spent.get().saturating_add((count as u64).saturating_mul(size as u64)));
        if self.spent.get() <= MAX_UNPACKED {
            return Ok(());
        }
        Err(format!("the file unpacks to more than the limit of {} GiB", MAX_UNPACKED >> 30))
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

    /// A buffer view's bytes, unpacked, and its stride, which is 0 if it gives none.
    pub fn view(&self, index: Option<usize>) -> Result<(&[u8], usize), String> {
        let view = find(&self.root.buffer_views, "buffer view", index)?;
        let index = index.unwrap_or_default();
        let stored = |buffer, offset: usize, length: usize| {
            let bytes = find(&self.buffers, "buffer", buffer)?.get(offset..).and_then(|rest| rest.get(..length));
            bytes.ok_or_else(|| format!("buffer view {index} is out of range for its buffer"))
        };
        let Some(packed) = view.extensions.meshopt() else {
            return Ok((stored(view.buffer, view.byte_offset, view.byte_length)?, view.byte_stride));
        };
        let mut bytes = Vec::new();
        if self.unpacked[index].get().is_none() {
            self.spend(packed.count, packed.byte_stride)?;
            bytes = meshopt::unpack(packed, stored(packed.buffer, packed.byte_offset, packed.byte_length)?)
                .map_err(|why| format!("the meshopt stream of buffer view {index} {why}"))?;
        }
        Ok((self.unpacked[index].get_or_init(|| bytes), view.byte_stride))
    }

    /// An image as it is stored.
    pub fn image_file(&self, index: usize) -> Result<Cow<'_, [u8]>, String> {
        let image = find(&self.root.images, "image", index)?;
        Ok(match (image.buffer_view, &image.uri) {
            (Some(_), _) => Cow::Borrowed(self.view(image.buffer_view)?.0),
            (None, Some(uri)) => Cow::Owned(self.fetch(uri)?),
            (None, None) => return Err(format!("image {index} has neither a URI nor a buffer view")),
        })
    }

    /// The pixels of that file.
    pub fn decode_image(&self, index: usize, bytes: &[u8]) -> Result<RgbaImage, String> {
        let uri = self.root.images[index].uri.as_deref().filter(|uri| !uri.starts_with("data:"));
        let name = uri.map_or_else(|| format!("image {index}"), str::to_owned);
        let mut reader = image::ImageReader::new(std::io::Cursor::new(bytes))
            .with_guessed_format()
            .map_err(|error| error.to_string())?;
        let mut limits = image::Limits::no_limits();
        (limits.max_image_width, limits.max_image_height) = (Some(Extent::MAX_SIDE), Some(Extent::MAX_SIDE));
        reader.limits(limits);
        let pixels = reader.decode().map_err(|error| {
            format!("{name} is not a whole PNG, JPEG or WebP of at most {} pixels a side: {error}", Extent::MAX_SIDE)
        })?;
        warn_if_cut_short(format_args!("{}: {name}", self.path.display()), bytes);
        Ok(pixels.into_rgba8())
    }
}

/// A device or a pipe could be read for ever.
fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    if std::fs::metadata(path)?.is_file() { std::fs::read(path) } else { Err(std::io::Error::other("is not a file")) }
}
