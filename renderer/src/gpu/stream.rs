//! Memory that the CPU fills for one frame: vertices, instances and uniforms, or staged uploads.

use ash::vk::{self, BufferUsageFlags as Usage};

use super::recycler::Recycler;
use super::{Buffer, Gpu, MemoryLocation};
use crate::error::Result;

const SMALLEST_CHUNK: u64 = 1 << 20;
/// Larger chunks are one-offs, and are not kept.
const LARGEST_KEPT_CHUNK: u64 = 64 << 20;
/// No device asks more of a uniform or storage buffer's offset.
pub(super) const ALIGNMENT: u64 = 256;

/// A range of a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slice {
    pub buffer: vk::Buffer,
    pub offset: u64,
    pub size: u64,
}

struct Chunk {
    buffer: Buffer,
    used: u64,
}

pub(super) struct Stream {
    name: &'static str,
    usage: Usage,
    chunks: Recycler<Chunk>,
}

impl Stream {
    pub fn for_drawing() -> Self {
        let read = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC | read;
        Self { name: "a frame's vertices and uniforms", usage, chunks: Recycler::default() }
    }

    /// Its buffers are only copied from, so they keep out of the small heap that both sides can reach.
    pub fn for_staging() -> Self {
        Self { name: "staging a frame's uploads", usage: Usage::TRANSFER_SRC, chunks: Recycler::default() }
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
        chunk.used = (offset + size).next_multiple_of(ALIGNMENT);
        // SAFETY: the chunk's last frame is complete, and this range has not been handed out since.
        let mapped = unsafe { chunk.buffer.mapped() };
        write(&mut mapped[offset as usize..][..length]);
        Ok(Slice { buffer: chunk.buffer.raw(), offset, size })
    }

    fn new_chunk(&self, gpu: &Gpu, at_least: u64) -> Result<Chunk> {
        let size =
            if at_least > LARGEST_KEPT_CHUNK { at_least } else { at_least.next_power_of_two().max(SMALLEST_CHUNK) };
        Ok(Chunk { buffer: Buffer::new(gpu, self.name, size, self.usage, MemoryLocation::Upload)?, used: 0 })
    }
}
