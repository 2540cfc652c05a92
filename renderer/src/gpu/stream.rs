//! Memory for one frame: vertices, instances and uniforms, staged uploads, or what a shader writes.

use ash::vk::BufferUsageFlags as Usage;

use super::recycler::Recycler;
use super::{Buffer, Gpu, MemoryLocation, Slice};
use crate::error::Result;

const SMALLEST_CHUNK: u64 = 1 << 20;
/// Larger chunks are one-offs, and are not kept.
const LARGEST_KEPT_CHUNK: u64 = 64 << 20;

struct Chunk {
    buffer: Buffer,
    used: u64,
}

pub(super) struct Stream {
    name: &'static str,
    usage: Usage,
    location: MemoryLocation,
    chunks: Recycler<Chunk>,
}

impl Stream {
    pub fn for_drawing() -> Self {
        let read = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC | read;
        Self {
            name: "a frame's vertices and uniforms",
            usage,
            location: MemoryLocation::Upload,
            chunks: Recycler::default(),
        }
    }

    /// Its buffers are only copied from, so they keep out of the small heap that both sides can reach.
    pub fn for_staging() -> Self {
        Self { name: "staging a frame's uploads", usage: Usage::TRANSFER_SRC, ..Self::for_drawing() }
    }

    /// Only the device writes to it, so it has no mapping and takes only [`Self::reserve`].
    pub fn for_scratch() -> Self {
        let usage = Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER;
        Self { name: "a frame's deformed vertices", usage, location: MemoryLocation::Device, ..Self::for_drawing() }
    }

    pub fn begin_frame(&mut self, current: u64, completed: Option<u64>) {
        self.chunks.begin_frame(current, completed, |chunk| {
            chunk.used = 0;
            chunk.buffer.size() <= LARGEST_KEPT_CHUNK
        });
    }

    pub fn push(&mut self, gpu: &Gpu, bytes: &[u8]) -> Result<Slice> {
        self.push_with(gpu, bytes.len(), |mapped| mapped.copy_from_slice(bytes))
    }

    /// Has `write` fill `length` bytes in place.
    pub fn push_with(&mut self, gpu: &Gpu, length: usize, write: impl FnOnce(&mut [u8])) -> Result<Slice> {
        let (chunk, slice) = self.take(gpu, length)?;
        // SAFETY: the chunk's last frame is complete, and this range has not been handed out since.
        let mapped = unsafe { chunk.buffer.mapped() };
        write(&mut mapped[slice.offset as usize..][..length]);
        Ok(slice)
    }

    pub fn reserve(&mut self, gpu: &Gpu, length: usize) -> Result<Slice> {
        Ok(self.take(gpu, length)?.1)
    }

    fn take(&mut self, gpu: &Gpu, length: usize) -> Result<(&mut Chunk, Slice)> {
        // A descriptor may not cover zero bytes.
        let size = (length as u64).max(16);
        let fits = |chunk: &Chunk| chunk.used + size <= chunk.buffer.size();
        let index = match self.chunks.active.iter().rposition(fits) {
            Some(index) => index,
            None => {
                let chunk = self.chunks.take_spare(fits).map_or_else(|| self.new_chunk(gpu, size), Ok)?;
                self.chunks.active.push(chunk);
                self.chunks.active.len() - 1
            }
        };
        let chunk = &mut self.chunks.active[index];
        let offset = chunk.used;
        chunk.used = (offset + size).next_multiple_of(Slice::ALIGNMENT);
        let slice = chunk.buffer.slice(offset, size);
        Ok((chunk, slice))
    }

    fn new_chunk(&self, gpu: &Gpu, at_least: u64) -> Result<Chunk> {
        let size =
            if at_least > LARGEST_KEPT_CHUNK { at_least } else { at_least.next_power_of_two().max(SMALLEST_CHUNK) };
        Ok(Chunk { buffer: Buffer::new(gpu, self.name, size, self.usage, self.location)?, used: 0 })
    }
}
