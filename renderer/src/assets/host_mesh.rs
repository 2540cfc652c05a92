//! Meshes whose buffers are a host's.

use std::sync::{Arc, OnceLock};

use ash::vk;
use glam::Vec4;

use super::mesh::{MeshBuffers, MeshEntry, VertexLayout};
use super::{Assets, Mesh, MeshData};
use crate::bounds::Bounds;
use crate::error::{Error, Result, check_finite, check_limit};
use crate::gpu::{Buffer, Context, MemoryLocation, Payload, Slice};
use crate::handle::unique_id;

/// One attribute of a host's vertices. Several may share a buffer, interleaved or not.
#[derive(Clone, Copy, Debug)]
pub struct HostAttribute {
    buffer: vk::Buffer,
    offset: u64,
    stride: u32,
    format: vk::Format,
}

impl HostAttribute {
    /// The first vertex's value is at `offset` bytes, and each next one `stride` further. The format is any that the
    /// device reads as floats.
    pub fn new(buffer: vk::Buffer, offset: u64, stride: u32, format: vk::Format) -> Self {
        Self { buffer, offset, stride, format }
    }
}

/// Indexed triangles in a host's own buffers.
///
/// Embrasure never reads them on the CPU, so such a mesh hides nothing from occlusion culling, and no ray picks it.
#[derive(Clone, Copy, Debug)]
pub struct HostMesh {
    attributes: [Option<HostAttribute>; 5],
    indices: (vk::Buffer, u64, vk::IndexType),
    index_count: u32,
    bounds: Bounds,
}

impl HostMesh {
    /// `indices` are their buffer, offset and type: `UINT16` or `UINT32`. `bounds` hold every vertex.
    pub fn new(
        positions: HostAttribute,
        normals: HostAttribute,
        indices: (vk::Buffer, u64, vk::IndexType),
        index_count: u32,
        bounds: Bounds,
    ) -> Self {
        Self { attributes: [Some(positions), Some(normals), None, None, None], indices, index_count, bounds }
    }

    fn with(mut self, location: usize, attribute: HostAttribute) -> Self {
        self.attributes[location] = Some(attribute);
        self
    }

    /// Adds texture coordinates: two components for one set, or four for both.
    #[must_use]
    pub fn uvs(self, uvs: HostAttribute) -> Self {
        self.with(2, uvs)
    }

    /// Adds tangents, with the handedness in the fourth component.
    #[must_use]
    pub fn tangents(self, tangents: HostAttribute) -> Self {
        self.with(3, tangents)
    }

    /// Adds linear colours.
    #[must_use]
    pub fn colors(self, colors: HostAttribute) -> Self {
        self.with(4, colors)
    }

    fn check(&self, context: &Context) -> Result<()> {
        let facts = &context.gpu.facts;
        for &HostAttribute { format, stride, .. } in self.attributes.iter().flatten() {
            facts.formats.check_vertex(format)?;
            let most = facts.limits.max_vertex_input_binding_stride as usize;
            check_limit("the stride of a host's vertices", stride as usize, most)?;
        }
        if ![vk::IndexType::UINT16, vk::IndexType::UINT32].contains(&self.indices.2) {
            return Err(Error::invalid("a host's indices", "must be UINT16 or UINT32"));
        }
        if !self.index_count.is_multiple_of(3) {
            return Err(Error::invalid("a host's indices", format_args!("number {}, not threes", self.index_count)));
        }
        check_limit("the number of triangles in a mesh", self.index_count as usize / 3, MeshData::MAX_VERTICES)?;
        check_finite("the box around a host's mesh", self.bounds.min.is_finite() && self.bounds.max.is_finite())
    }
}

impl Assets {
    /// # Safety
    /// The buffers are as described, and outlive every frame that uses the mesh.
    pub unsafe fn import_mesh(&mut self, context: &mut Context, host: HostMesh) -> Result<Mesh> {
        host.check(context)?;
        // With a stride of zero, every vertex reads the one value that stands in for a missing attribute.
        let stand_ins = [Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::ONE];
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
        let bytes = bytemuck::bytes_of(&stand_ins).to_vec();
        let buffer = Buffer::new(&context.gpu, "a host's mesh", bytes.len() as u64, usage, MemoryLocation::Device)?;
        let buffer = Arc::new(buffer);
        context.uploads.fill_buffer(&buffer, Payload::Bytes(bytes));
        let stand_in = |place| HostAttribute::new(buffer.raw(), 16 * place as u64, 0, vk::Format::R32G32B32A32_SFLOAT);
        let attributes: [_; 5] = std::array::from_fn(|place| host.attributes[place].unwrap_or_else(|| stand_in(place)));
        let (index_buffer, offset, index_type) = host.indices;
        Ok(self.meshes.insert(MeshEntry {
            buffers: Arc::new(MeshBuffers {
                vertices: attributes.map(|it| Slice { buffer: it.buffer, offset: it.offset, size: 0 }).into(),
                layout: VertexLayout::Lent(attributes.map(|it| (it.stride, it.format))),
                layout_id: MeshData::MAX_EXTRAS as u64 + unique_id(),
                indices: Slice { buffer: index_buffer, offset, size: 0 },
                index_type,
                index_count: host.index_count,
            }),
            _buffer: buffer,
            rig: None,
            rig_slice: Slice::default(),
            bounds: host.bounds,
            faceted: false,
            is_box: false,
            has_colors: host.attributes[4].is_some(),
            has_tangents: host.attributes[3].is_some(),
            stamp: unique_id(),
            updated_in: None,
            occluder: OnceLock::new(),
            positions: Vec::new(),
            indices: Vec::new(),
        }))
    }

    pub fn host_mesh_changed(&mut self, mesh: Mesh, bounds: Bounds) -> Result<()> {
        check_finite("the box around a host's mesh", bounds.min.is_finite() && bounds.max.is_finite())?;
        let entry = self.meshes.get_mut(mesh)?;
        if !matches!(entry.buffers.layout, VertexLayout::Lent(_)) {
            return Err(Error::invalid("this mesh", "is not a host's, so change it with update_mesh"));
        }
        self.revisions.bounds += u64::from(entry.bounds != bounds);
        self.revisions.looks += 1;
        (entry.bounds, entry.stamp) = (bounds, unique_id());
        Ok(())
    }
}
