//! Meshes on the device.

use std::sync::{Arc, OnceLock};

use ash::vk;
use glam::{Vec2, Vec3, Vec4};

use super::{Assets, MeshData, Occluder};
use crate::bounds::Bounds;
use crate::error::Result;
use crate::gpu::{Buffer, Context, MemoryLocation, Slice};
use crate::handle::{handle, unique_id};

handle!(
    /// Triangles on the device.
    Mesh,
    "mesh"
);

pub(crate) struct MeshEntry {
    /// Keeps the slices alive.
    _buffer: Arc<Buffer>,
    /// Position and normal: all that plain and shadow draws read.
    pub shape: Slice,
    /// Texture coordinates, tangent, colour and the extra attributes, each a `vec4`.
    pub detail: Slice,
    pub index_slice: Slice,
    pub bounds: Bounds,
    /// Whether each triangle has one normal.
    pub faceted: bool,
    /// Whether it is the whole surface of its bounds.
    pub is_box: bool,
    pub has_colors: bool,
    pub has_tangents: bool,
    pub extras: u32,
    /// Differs after every update.
    pub stamp: u64,
    /// The frame of its last update, if it has had one.
    updated_in: Option<u64>,
    occluder: OnceLock<Occluder>,
    /// Kept for picking and occlusion.
    pub positions: Vec<Vec3>,
    pub indices: Vec<u32>,
}

impl MeshEntry {
    pub const SHAPE_STRIDE: u32 = 24;

    pub fn detail_stride(extras: u32) -> u32 {
        16 * (3 + extras)
    }

    pub fn triangles(&self) -> u32 {
        self.indices.len() as u32 / 3
    }

    /// Chosen on first use. A large mesh that keeps changing has none, since choosing would cost more than it saves.
    pub fn occluder(&self, frame: u64) -> Option<&Occluder> {
        const ALWAYS_AFFORDABLE: u32 = 1024;
        let changing = self.updated_in.is_some_and(|updated| frame <= updated + 2);
        (!changing || self.triangles() <= ALWAYS_AFFORDABLE)
            .then(|| self.occluder.get_or_init(|| Occluder::new(&self.positions, &self.indices)))
    }

    fn new(context: &mut Context, data: &MeshData) -> Result<Self> {
        data.check()?;
        let flat = data.normals.is_empty().then(|| data.flat_shaded());
        let drawn = flat.as_ref().unwrap_or(data);
        let (count, extras) = (drawn.positions.len(), drawn.extras.len() as u32);
        context.gpu.facts.check_indexable("the number of vertices in a mesh on this device", count)?;
        let mut bytes = Vec::with_capacity(
            count * (Self::SHAPE_STRIDE + Self::detail_stride(extras)) as usize + 4 * drawn.indices.len(),
        );
        for (&position, normal) in drawn.positions.iter().zip(&drawn.normals) {
            bytes.extend(bytemuck::bytes_of(&[position, normal.normalize_or(Vec3::Y)]));
        }
        let detail_start = bytes.len();
        for vertex in 0..count {
            let [first, second] = drawn.uvs.each_ref().map(|uvs| uvs.get(vertex).copied().unwrap_or(Vec2::ZERO));
            let tangent = drawn.tangents.get(vertex).copied().unwrap_or(Vec4::ZERO);
            let color = drawn.colors.get(vertex).copied().unwrap_or(Vec4::ONE);
            for attribute in [Vec4::from((first, second)), tangent, color]
                .into_iter()
                .chain(drawn.extras.iter().map(|extra| extra[vertex]))
            {
                bytes.extend(bytemuck::bytes_of(&attribute));
            }
        }
        let index_start = bytes.len();
        bytes.extend(bytemuck::cast_slice::<u32, u8>(&drawn.indices));
        // A mesh with no triangles is allowed, but a copy of no bytes is not.
        bytes.extend([0; 4]);

        let usage = vk::BufferUsageFlags::VERTEX_BUFFER
            | vk::BufferUsageFlags::INDEX_BUFFER
            | vk::BufferUsageFlags::TRANSFER_DST;
        let name = if data.name.is_empty() { "mesh" } else { &data.name };
        let buffer = Arc::new(Buffer::new(&context.gpu, name, bytes.len() as u64, usage, MemoryLocation::Device)?);
        let slice =
            |start: usize, end: usize| Slice { buffer: buffer.raw(), offset: start as u64, size: (end - start) as u64 };
        let (shape, detail, index_slice) =
            (slice(0, detail_start), slice(detail_start, index_start), slice(index_start, bytes.len()));
        context.uploads.fill_buffer(&buffer, bytes);
        Ok(Self {
            _buffer: buffer,
            shape,
            detail,
            index_slice,
            bounds: data.bounds(),
            faceted: drawn.is_faceted(),
            is_box: data.is_box(),
            has_colors: !drawn.colors.is_empty(),
            has_tangents: !drawn.tangents.is_empty(),
            extras,
            stamp: unique_id(),
            updated_in: None,
            occluder: OnceLock::new(),
            positions: data.positions.clone(),
            indices: data.indices.clone(),
        })
    }
}

impl Assets {
    pub fn create_mesh(&mut self, context: &mut Context, data: &MeshData) -> Result<Mesh> {
        Ok(self.meshes.insert(MeshEntry::new(context, data)?))
    }

    pub fn update_mesh(&mut self, context: &mut Context, mesh: Mesh, data: &MeshData) -> Result<()> {
        let entry = self.meshes.get_mut(mesh)?;
        let old = std::mem::replace(entry, MeshEntry::new(context, data)?);
        entry.updated_in = Some(context.frame());
        self.revisions.bounds += u64::from(old.bounds != entry.bounds);
        self.revisions.looks += 1;
        Ok(())
    }

    pub fn destroy_mesh(&mut self, mesh: Mesh) -> Result<()> {
        self.revisions.bounds += 1;
        self.meshes.remove(mesh).map(drop)
    }
}
