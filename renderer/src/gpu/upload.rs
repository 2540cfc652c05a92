//! Uploads that wait for a command buffer, and are kept until it was really submitted.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use super::stream::Stream;
use super::{Access, Buffer, Encoder, Gpu, Image, ImageUse, Slice};
use crate::error::Result;

/// Writes to one image are checked against each other for overlap in runs of this many.
const WRITES_PER_RUN: usize = 256;

enum Upload {
    Buffer {
        to: Arc<Buffer>,
        bytes: Vec<u8>,
    },
    /// Takes a new image out of the undefined layout; `pixels` fills it, or else zeroes do.
    Initialize {
        to: Arc<Image>,
        pixels: Option<Vec<u8>>,
    },
    /// Fills a new image from another of the same kind.
    Duplicate {
        from: Arc<Image>,
        to: Arc<Image>,
    },
    Region {
        to: Arc<Image>,
        area: vk::Rect2D,
        pixels: Vec<u8>,
    },
}

impl Upload {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Buffer { bytes, .. } | Self::Region { pixels: bytes, .. } => bytes,
            Self::Initialize { pixels, .. } => pixels.as_deref().unwrap_or_default(),
            Self::Duplicate { .. } => &[],
        }
    }
}

/// Every image rests in [`ImageUse::SAMPLED`] between flushes, and needs the `TRANSFER_DST` usage; one with mipmaps,
/// which are rebuilt after each write, needs `TRANSFER_SRC` too.
#[derive(Default)]
pub(crate) struct Uploads {
    waiting: Vec<Upload>,
    recorded: Vec<Upload>,
}

impl Uploads {
    /// Fills a new buffer.
    pub fn fill_buffer(&mut self, to: &Arc<Buffer>, bytes: Vec<u8>) {
        self.waiting.push(Upload::Buffer { to: to.clone(), bytes });
    }

    /// Gives a new image its first contents: `pixels`, or zeroes.
    pub fn initialize(&mut self, to: &Arc<Image>, pixels: Option<Vec<u8>>) {
        self.waiting.push(Upload::Initialize { to: to.clone(), pixels });
    }

    /// Gives a new image the contents of another, which has the `TRANSFER_SRC` usage.
    pub fn duplicate(&mut self, from: &Arc<Image>, to: &Arc<Image>) {
        self.waiting.push(Upload::Duplicate { from: from.clone(), to: to.clone() });
    }

    /// Overwrites part of an initialised image. Frames in flight still see the old pixels.
    pub fn write(&mut self, to: &Arc<Image>, area: vk::Rect2D, pixels: Vec<u8>) {
        self.waiting.push(Upload::Region { to: to.clone(), area, pixels });
    }

    pub(super) fn frame_submitted(&mut self) {
        self.recorded.clear();
    }

    /// Puts whatever was recorded but never submitted back at the head of the queue.
    pub(super) fn requeue(&mut self) {
        self.recorded.append(&mut self.waiting);
        std::mem::swap(&mut self.recorded, &mut self.waiting);
    }

    pub(super) fn flush(&mut self, gpu: &Gpu, stream: &mut Stream, encoder: &Encoder) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        // All staging comes first, so that running out of memory leaves nothing half recorded.
        let staged = self.waiting.iter().map(|upload| stream.push(gpu, upload.bytes())).collect::<Result<Vec<_>>>()?;
        let _scope = encoder.scope("uploads");
        let mut open = OpenImages::default();
        for (upload, from) in self.waiting.iter().zip(staged) {
            match upload {
                Upload::Buffer { to, bytes } => {
                    encoder.copy_buffer(Slice { size: bytes.len() as u64, ..from }, to.raw(), 0)
                }
                Upload::Initialize { to, pixels } => {
                    let whole = to.info.extent.at(glam::IVec2::ZERO);
                    open.before_write(encoder, to, whole, ImageUse::SAMPLED.discarded());
                    match pixels {
                        Some(_) => encoder.copy_to_image(from, to.raw(), whole),
                        None => encoder.clear_image(to.raw(), to.info.aspects()),
                    }
                }
                Upload::Duplicate { from, to } => {
                    let whole = to.info.extent.at(glam::IVec2::ZERO);
                    open.0.remove(&from.raw()).iter().for_each(|(image, _)| finish(encoder, image));
                    open.before_write(encoder, to, whole, ImageUse::SAMPLED.discarded());
                    encoder.transition(from.raw(), ImageUse::SAMPLED, ImageUse::COPY_FROM);
                    encoder.copy_image(from.raw(), to.raw(), whole);
                    encoder.transition(from.raw(), ImageUse::COPY_FROM, ImageUse::SAMPLED);
                }
                Upload::Region { to, area, .. } => {
                    open.before_write(encoder, to, *area, ImageUse::SAMPLED);
                    encoder.copy_to_image(from, to.raw(), *area);
                }
            }
        }
        open.0.values().for_each(|(image, _)| finish(encoder, image));
        encoder.barrier(Access::TRANSFER, Access::BUFFER_READ);
        self.recorded.append(&mut self.waiting);
        Ok(())
    }
}

/// The images being written, each with the areas written since the last barrier.
#[derive(Default)]
struct OpenImages<'a>(FxHashMap<vk::Image, (&'a Image, Vec<vk::Rect2D>)>);

impl<'a> OpenImages<'a> {
    fn before_write(&mut self, encoder: &Encoder, image: &'a Image, area: vk::Rect2D, resting: ImageUse) {
        let (_, written) = self.0.entry(image.raw()).or_insert_with(|| {
            encoder.transition_part(
                image.raw(),
                image.info.aspects(),
                0,
                image.info.mip_levels,
                resting,
                ImageUse::COPY_TO,
            );
            (image, Vec::new())
        });
        if written.len() == WRITES_PER_RUN || written.iter().any(|earlier| overlap(*earlier, area)) {
            encoder.barrier(Access::TRANSFER, Access::TRANSFER);
            written.clear();
        }
        written.push(area);
    }
}

fn overlap(a: vk::Rect2D, b: vk::Rect2D) -> bool {
    let reaches = |a: vk::Rect2D, b: vk::Rect2D| {
        a.offset.x + a.extent.width as i32 > b.offset.x && a.offset.y + a.extent.height as i32 > b.offset.y
    };
    reaches(a, b) && reaches(b, a)
}

/// Rebuilds the mipmaps and puts the image to rest.
fn finish(encoder: &Encoder, image: &Image) {
    let transition = |level, from, to| encoder.transition_part(image.raw(), image.info.aspects(), level, 1, from, to);
    for level in 1..image.info.mip_levels {
        transition(level - 1, ImageUse::COPY_TO, ImageUse::COPY_FROM);
        encoder.halve(image.raw(), image.info.extent.into(), level);
        transition(level - 1, ImageUse::COPY_FROM, ImageUse::SAMPLED);
    }
    transition(image.info.mip_levels - 1, ImageUse::COPY_TO, ImageUse::SAMPLED);
}
