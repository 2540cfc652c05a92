//! Uniforms and descriptor sets that are written once and used for many frames.

use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;

use super::descriptors::{Descriptors, SETS_PER_POOL, new_pool};
use super::{Binding, Buffer, Gpu, MemoryLocation, Owned, Slice};
use crate::error::Result;

/// Enough for a small block to each set of the pool.
const SMALLEST_BUFFER: u64 = SETS_PER_POOL as u64 * 2 * Slice::ALIGNMENT;

/// Memory and sets, handed out in order and never one by one taken back. It is retired with the last of its users.
pub(crate) struct Shelf {
    pool: Owned<vk::DescriptorPool>,
    buffer: Mutex<Buffer>,
}

/// The shelf that is being filled.
pub(super) struct OpenShelf {
    pub shelf: Arc<Shelf>,
    sets_left: u32,
    bytes: std::ops::Range<u64>,
}

/// How much of a shelf a block takes. A descriptor may not cover zero bytes.
fn room_for(block: &[u8]) -> u64 {
    (block.len() as u64).max(1).next_multiple_of(Slice::ALIGNMENT)
}

impl OpenShelf {
    /// `open` if it has room for a set with each of the `blocks`, or else a new shelf.
    pub fn with_room(open: Option<Self>, gpu: &Gpu, blocks: &[&[u8]]) -> Result<Self> {
        let size: u64 = blocks.iter().map(|block| room_for(block)).sum();
        let fits = |open: &Self| open.sets_left as usize >= blocks.len() && open.bytes.start + size <= open.bytes.end;
        if let Some(open) = open.filter(fits) {
            return Ok(open);
        }
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
        let buffer = Buffer::new(gpu, "materials", size.max(SMALLEST_BUFFER), usage, MemoryLocation::Upload)?;
        let bytes = 0..buffer.size();
        let shelf = Arc::new(Shelf { pool: new_pool(gpu)?, buffer: Mutex::new(buffer) });
        Ok(Self { shelf, sets_left: SETS_PER_POOL, bytes })
    }

    pub fn store(&mut self, block: &[u8]) -> Slice {
        let (offset, size) = (self.bytes.start, room_for(block));
        self.bytes.start += size;
        let mut buffer = self.shelf.buffer.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: this range has never been handed out, so the device is not reading it.
        let mapped = unsafe { &mut buffer.mapped()[offset as usize..][..size as usize] };
        mapped.fill(0);
        mapped[..block.len()].copy_from_slice(block);
        Slice { buffer: buffer.raw(), offset, size: (block.len() as u64).max(16) }
    }

    pub fn set(&mut self, gpu: &Gpu, descriptors: &mut Descriptors, bindings: &[Binding]) -> Result<vk::DescriptorSet> {
        self.sets_left -= 1;
        descriptors.set_in(gpu, self.shelf.pool.raw(), "a material's descriptors", bindings)
    }
}
