//! Uploads that wait for a command buffer, and are kept until it was really submitted.

mod patches;

use std::sync::{Arc, Weak};

use ash::vk;
use rustc_hash::FxHashMap;

use self::patches::PixelPatch;
use super::stream::Stream;
use super::{Access, Buffer, DeviceImage, Encoder, Gpu, ImageUse, MemoryLocation, Slice};
use crate::error::Result;

/// Writes to one image are checked against each other for overlap in runs of this many.
const WRITES_PER_RUN: usize = 256;
/// A shorter queue is never searched for what it need not hold.
const UNTIDY_BYTES: usize = 4 << 20;

/// The first contents of a buffer or an image.
pub(crate) enum Payload {
    Bytes(Vec<u8>),
    /// Already where the device can copy from.
    Staged(Buffer),
}

impl Payload {
    pub fn staged(gpu: &Gpu, bytes: &[u8]) -> Result<Self> {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC;
        let mut buffer = Buffer::new(gpu, "staging an upload", bytes.len() as u64, usage, MemoryLocation::Upload)?;
        // SAFETY: the buffer is new.
        unsafe { buffer.mapped() }.copy_from_slice(bytes);
        Ok(Self::Staged(buffer))
    }
}

/// It does not keep its target alive: there is nothing to upload to what has been destroyed.
enum Upload {
    Buffer { to: Weak<Buffer>, payload: Payload },
    Image { to: Weak<DeviceImage>, write: ImageWrite },
}

enum ImageWrite {
    /// Takes a new image out of the undefined layout; these pixels fill it, or else zeroes do.
    Initialize(Option<Payload>),
    /// Fills a new image from another of the same kind.
    Duplicate(Arc<DeviceImage>),
    Patch(PixelPatch),
}

impl Upload {
    /// Its bytes, or else where they are staged.
    fn source(&self) -> Result<&[u8], Slice> {
        match self {
            Self::Buffer { payload, .. } | Self::Image { write: ImageWrite::Initialize(Some(payload)), .. } => {
                match payload {
                    Payload::Bytes(bytes) => Ok(bytes),
                    Payload::Staged(buffer) => Err(buffer.slice(0, buffer.size())),
                }
            }
            Self::Image { write: ImageWrite::Patch(PixelPatch { pixels, .. }), .. } => Ok(pixels),
            Self::Image { .. } => Ok(&[]),
        }
    }

    /// The memory that it takes while it waits.
    fn weight(&self) -> usize {
        size_of::<Self>() + self.source().map_or_else(|staged| staged.size as usize, <[u8]>::len)
    }

    fn stage(&self, gpu: &Gpu, stream: &mut Stream) -> Result<Slice> {
        self.source().map_or_else(Ok, |bytes| Ok(Slice { size: bytes.len() as u64, ..stream.push(gpu, bytes)? }))
    }

    fn is_wanted(&self) -> bool {
        match self {
            Self::Buffer { to, .. } => to.strong_count() > 0,
            Self::Image { to, .. } => to.strong_count() > 0,
        }
    }
}

/// Every image rests in [`ImageUse::SAMPLED`] between flushes, and needs the `TRANSFER_DST` usage; one with mipmaps,
/// which are rebuilt after each write, needs `TRANSFER_SRC` too.
///
/// However long nothing is drawn, the queue holds no more than a few times the size of what it will fill.
#[derive(Default)]
pub(crate) struct Uploads {
    waiting: Vec<Upload>,
    recorded: Vec<Upload>,
    /// The weight of all that is not yet submitted, now and when it was last tidied.
    weight: usize,
    tidy_weight: usize,
}

impl Uploads {
    /// Fills a new buffer.
    pub fn fill_buffer(&mut self, to: &Arc<Buffer>, payload: Payload) {
        self.push(Upload::Buffer { to: Arc::downgrade(to), payload });
    }

    /// Gives a new image its first contents: `pixels`, or zeroes.
    pub fn initialize(&mut self, to: &Arc<DeviceImage>, pixels: Option<Payload>) {
        self.push(Upload::Image { to: Arc::downgrade(to), write: ImageWrite::Initialize(pixels) });
    }

    /// Gives a new image the contents of another, which has the `TRANSFER_SRC` usage and is never written again.
    pub fn duplicate(&mut self, from: &Arc<DeviceImage>, to: &Arc<DeviceImage>) {
        self.push(Upload::Image { to: Arc::downgrade(to), write: ImageWrite::Duplicate(from.clone()) });
    }

    /// Overwrites part of an initialised image. Frames in flight still see the old pixels.
    pub fn write(&mut self, to: &Arc<DeviceImage>, area: vk::Rect2D, pixels: Vec<u8>) {
        self.push(Upload::Image { to: Arc::downgrade(to), write: ImageWrite::Patch(PixelPatch { area, pixels }) });
    }

    fn push(&mut self, upload: Upload) {
        self.weight += upload.weight();
        self.waiting.push(upload);
        // Waiting for the weight to double keeps the cost of each upload constant.
        if self.weight > UNTIDY_BYTES.max(2 * self.tidy_weight) {
            self.tidy();
        }
    }

    /// Drops what nothing will show: uploads to what is gone, and pixels that later ones overwrite.
    fn tidy(&mut self) {
        let mut patched: FxHashMap<_, (Weak<DeviceImage>, Vec<PixelPatch>)> = FxHashMap::default();
        for upload in std::mem::take(&mut self.waiting).into_iter().filter(Upload::is_wanted) {
            match upload {
                Upload::Image { to, write: ImageWrite::Patch(patch) } => {
                    patched.entry(to.as_ptr()).or_insert((to, Vec::new())).1.push(patch)
                }
                first_contents => self.waiting.push(first_contents),
            }
        }
        for (to, patches) in patched.into_values() {
            let upload = |patch| Upload::Image { to: to.clone(), write: ImageWrite::Patch(patch) };
            self.waiting.extend(patches::flatten(patches).into_iter().map(upload));
        }
        self.weight = self.waiting.iter().chain(&self.recorded).map(Upload::weight).sum();
        self.tidy_weight = self.weight;
    }

    pub(super) fn frame_submitted(&mut self) {
        self.weight -= self.recorded.drain(..).map(|upload| upload.weight()).sum::<usize>();
        self.tidy_weight = self.tidy_weight.min(self.weight);
    }

    /// Puts whatever was recorded but never submitted back at the head of the queue.
    pub(super) fn requeue(&mut self) {
        self.recorded.append(&mut self.waiting);
        std::mem::swap(&mut self.recorded, &mut self.waiting);
    }

    /// Returns the images that it wrote.
    pub(super) fn flush(&mut self, gpu: &Gpu, stream: &mut Stream, encoder: &Encoder) -> Result<Vec<Arc<DeviceImage>>> {
        self.weight -= self.waiting.extract_if(.., |upload| !upload.is_wanted()).map(|it| it.weight()).sum::<usize>();
        if self.waiting.is_empty() {
            return Ok(Vec::new());
        }
        // All staging comes first, so that running out of memory leaves nothing half recorded.
        let staged = self.waiting.iter().map(|upload| upload.stage(gpu, stream)).collect::<Result<Vec<_>>>()?;
        let _scope = encoder.scope("uploads");
        let mut open = OpenImages::default();
        for (upload, from) in self.waiting.iter().zip(staged) {
            match upload {
                Upload::Buffer { to, .. } => to.upgrade().iter().for_each(|to| encoder.copy_buffer(from, to.raw(), 0)),
                Upload::Image { to, write } => to.upgrade().iter().for_each(|to| open.write(encoder, from, to, write)),
            }
        }
        open.open.values().for_each(|(image, _)| finish(encoder, image));
        encoder.barrier(Access::TRANSFER, Access::BUFFER_READ);
        self.recorded.append(&mut self.waiting);
        Ok(open.open.into_values().map(|(image, _)| image).chain(open.finished).collect())
    }
}

#[derive(Default)]
struct OpenImages {
    /// The images being written, each with the areas written since the last barrier.
    open: FxHashMap<vk::Image, (Arc<DeviceImage>, Vec<vk::Rect2D>)>,
    finished: Vec<Arc<DeviceImage>>,
}

impl OpenImages {
    fn write(&mut self, encoder: &Encoder, staged: Slice, to: &Arc<DeviceImage>, write: &ImageWrite) {
        let whole = to.info.extent.at(glam::IVec2::ZERO);
        match write {
            ImageWrite::Initialize(pixels) => {
                self.before_write(encoder, to, whole, ImageUse::SAMPLED.discarded());
                match pixels {
                    Some(_) => encoder.copy_to_image(staged, to.raw(), whole),
                    None => encoder.clear_image(to.raw(), to.info.aspects()),
                }
            }
            ImageWrite::Duplicate(from) => {
                if let Some((image, _)) = self.open.remove(&from.raw()) {
                    finish(encoder, &image);
                    self.finished.push(image);
                }
                self.before_write(encoder, to, whole, ImageUse::SAMPLED.discarded());
                encoder.transition(from.raw(), ImageUse::SAMPLED, ImageUse::COPY_FROM);
                encoder.copy_image(from.raw(), to.raw(), whole);
                encoder.transition(from.raw(), ImageUse::COPY_FROM, ImageUse::SAMPLED);
            }
            ImageWrite::Patch(PixelPatch { area, .. }) => {
                self.before_write(encoder, to, *area, ImageUse::SAMPLED);
                encoder.copy_to_image(staged, to.raw(), *area);
            }
        }
    }

    fn before_write(&mut self, encoder: &Encoder, image: &Arc<DeviceImage>, area: vk::Rect2D, resting: ImageUse) {
        let (_, written) = self.open.entry(image.raw()).or_insert_with(|| {
            encoder.transition_part(
                image.raw(),
                image.info.aspects(),
                0,
                image.info.mip_levels,
                resting,
                ImageUse::COPY_TO,
            );
            (image.clone(), Vec::new())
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
fn finish(encoder: &Encoder, image: &DeviceImage) {
    let transition = |level, from, to| encoder.transition_part(image.raw(), image.info.aspects(), level, 1, from, to);
    for level in 1..image.info.mip_levels {
        transition(level - 1, ImageUse::COPY_TO, ImageUse::COPY_FROM);
        encoder.halve(image.raw(), image.info.extent.into(), level);
        transition(level - 1, ImageUse::COPY_FROM, ImageUse::SAMPLED);
    }
    transition(image.info.mip_levels - 1, ImageUse::COPY_TO, ImageUse::SAMPLED);
}
