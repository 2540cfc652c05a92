//! Meshes on the device.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use ash::vk;
use glam::{Vec2, Vec3, Vec4};

use super::loader::Loader;
use super::rig::{Deformation, Rig};
use super::{Assets, MeshData, Occluder};
use crate::bounds::Bounds;
use crate::error::{Error, Result, check_limit};
use crate::gpu::{Buffer, Context, Gpu, MemoryLocation, Payload, Slice};
use crate::handle::{handle, unique_id};

handle!(
    /// Triangles on the device.
    Mesh,
    "mesh"
);

/// How a mesh's attributes lie in its buffers.
#[derive(Clone, Copy)]
pub(crate) enum VertexLayout {
    /// Position and normal, which is all that plain and shadow draws read. Then, in a second buffer, texture
    /// coordinates, tangent, colour and this many extra attributes, each a `vec4`.
    Own { extras: u32 },
    /// A buffer for each of position, normal, coordinates, tangent and colour, with its stride and format.
    Lent([(u32, vk::Format); 5]),
}

/// What a draw of a mesh binds.
pub(crate) struct MeshBuffers {
    pub vertices: Vec<Slice>,
    pub layout: VertexLayout,
    /// Meshes with the same one have the same layout.
    pub layout_id: u64,
    pub indices: Slice,
    pub index_type: vk::IndexType,
    pub index_count: u32,
}

pub(crate) struct MeshEntry {
    /// Keeps the slices alive.
    pub(super) _buffer: Arc<Buffer>,
    pub buffers: Arc<MeshBuffers>,
    pub rig: Option<Arc<Rig>>,
    /// The rig's vertices, then its deltas.
    pub rig_slice: Slice,
    pub bounds: Bounds,
    /// Whether each triangle has one normal.
    pub faceted: bool,
    /// Whether it is the whole surface of its bounds.
    pub is_box: bool,
    pub has_colors: bool,
    pub has_tangents: bool,
    /// Differs after every update.
    pub stamp: u64,
    /// The frame of its last update, if it has had one.
    pub(super) updated_in: Option<u64>,
    pub(super) occluder: OnceLock<Occluder>,
    /// Kept for picking and occlusion. A host's mesh has none.
    pub positions: Vec<Vec3>,
    pub indices: Vec<u32>,
}

/// A mesh that a [`Loader`] has made, for [`Resources::add_mesh`](crate::Resources::add_mesh).
pub struct LoadedMesh {
    gpu: Gpu,
    entry: MeshEntry,
    payload: Payload,
}

impl MeshEntry {
    pub const SHAPE_STRIDE: u32 = 24;

    pub fn detail_stride(extras: u32) -> u32 {
        16 * (3 + extras)
    }

    pub fn triangles(&self) -> u32 {
        self.buffers.index_count / 3
    }

    pub fn extras(&self) -> u32 {
        if let VertexLayout::Own { extras } = self.buffers.layout { extras } else { 0 }
    }

    /// Chosen on first use. A large mesh that keeps changing has none, since choosing would cost more than it saves.
    pub fn occluder(&self, frame: u64) -> Option<&Occluder> {
        const ALWAYS_AFFORDABLE: u32 = 1024;
        let changing = self.updated_in.is_some_and(|updated| frame <= updated + 2);
        (!changing || self.triangles() <= ALWAYS_AFFORDABLE)
            .then(|| self.occluder.get_or_init(|| Occluder::new(&self.positions, &self.indices)))
    }

    /// The rig, if it can take the `deformation`.
    pub fn rig_for(&self, deformation: &Deformation) -> Result<&Rig> {
        let rig = self.rig.as_deref();
        let rig =
            rig.ok_or_else(|| Error::invalid("a deformation", "needs a mesh that has joints or morph targets"))?;
        rig.check(deformation).map(|()| rig)
    }

    pub fn bounds_with(&self, deformation: Option<&Deformation>) -> Result<Bounds> {
        deformation.map_or(Ok(self.bounds), |deformation| Ok(self.rig_for(deformation)?.bounds(deformation)))
    }

    pub fn positions_with(&self, deformation: Option<&Deformation>) -> Result<Cow<'_, [Vec3]>> {
        let Some(deformation) = deformation else { return Ok(Cow::Borrowed(&self.positions)) };
        Ok(Cow::Owned(self.rig_for(deformation)?.positions(deformation)))
    }
}

impl Loader {
    /// Makes a mesh.
    pub fn mesh(&self, data: &MeshData) -> Result<LoadedMesh> {
        self.mesh_at_rest(data, None)
    }

    /// `rest` is how the mesh stands in an object that has no deformation.
    pub(crate) fn mesh_at_rest(&self, data: &MeshData, rest: Option<&Deformation>) -> Result<LoadedMesh> {
        data.check()?;
        let (flat, facts) = (data.normals.is_empty(), &self.gpu.facts);
        let mut drawn = if flat { Cow::Owned(data.flat_shaded()) } else { Cow::Borrowed(data) };
        facts.check_indexable("the number of vertices in a mesh on this device", drawn.positions.len())?;
        let rig = Rig::new(&drawn, flat);
        if let Some((rig, rest)) = rig.as_ref().zip(rest) {
            rig.check(rest)?;
            bake(drawn.to_mut(), rig, rest);
        }
        let (bytes, [shape, detail, indices, rig_part]) = pack(&drawn, rig.as_ref());
        let most = facts.limits.max_storage_buffer_range as usize;
        check_limit("the size of a mesh's skin and morph targets in bytes on this device", rig_part.len(), most)?;

        use vk::BufferUsageFlags as Usage;
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_DST;
        let usage = if rig.is_some() { usage | Usage::STORAGE_BUFFER } else { usage };
        let name = if data.name.is_empty() { "mesh" } else { &data.name };
        let buffer = Arc::new(Buffer::new(&self.gpu, name, bytes.len() as u64, usage, MemoryLocation::Device)?);
        let slice = |part: std::ops::Range<usize>| buffer.slice(part.start as u64, part.len() as u64);
        let extras = drawn.extras.len() as u32;
        // A rig numbers its vertices as they are drawn.
        let kept = if rig.is_some() { &*drawn } else { data };
        let entry = MeshEntry {
            buffers: Arc::new(MeshBuffers {
                vertices: vec![slice(shape), slice(detail)],
                layout: VertexLayout::Own { extras },
                layout_id: extras.into(),
                indices: slice(indices),
                index_type: vk::IndexType::UINT32,
                index_count: drawn.indices.len() as u32,
            }),
            rig_slice: slice(rig_part),
            _buffer: buffer,
            bounds: kept.bounds(),
            faceted: drawn.is_faceted(),
            is_box: kept.is_box(),
            has_colors: !drawn.colors.is_empty(),
            has_tangents: !drawn.tangents.is_empty(),
            stamp: unique_id(),
            updated_in: None,
            occluder: OnceLock::new(),
            positions: kept.positions.clone(),
            indices: kept.indices.clone(),
            rig: rig.map(Arc::new),
        };
        if self.works_ahead {
            entry.occluder(0);
        }
        Ok(LoadedMesh { gpu: self.gpu.clone(), entry, payload: self.payload(bytes.into())? })
    }
}

fn bake(mesh: &mut MeshData, rig: &Rig, rest: &Deformation) {
    let mut index = 0;
    rig.deform(rest, |vertex| {
        (mesh.positions[index], mesh.normals[index]) = (vertex.position, vertex.normal);
        mesh.tangents.get_mut(index).into_iter().for_each(|tangent| *tangent = vertex.tangent);
        index += 1;
    });
}

/// All of a mesh's bytes, and where its shape, its detail, its indices and its rig are among them.
fn pack(mesh: &MeshData, rig: Option<&Rig>) -> (Vec<u8>, [std::ops::Range<usize>; 4]) {
    let stride = MeshEntry::SHAPE_STRIDE + MeshEntry::detail_stride(mesh.extras.len() as u32);
    let mut bytes = Vec::with_capacity(mesh.positions.len() * stride as usize + 4 * mesh.indices.len() + 4);
    for (&position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        bytes.extend(bytemuck::bytes_of(&[position, normal.normalize_or(Vec3::Y)]));
    }
    let detail_start = bytes.len();
    for vertex in 0..mesh.positions.len() {
        let [first, second] = mesh.uvs.each_ref().map(|uvs| uvs.get(vertex).copied().unwrap_or(Vec2::ZERO));
        let tangent = mesh.tangents.get(vertex).copied().unwrap_or(Vec4::ZERO);
        let color = mesh.colors.get(vertex).copied().unwrap_or(Vec4::ONE);
        let extras = mesh.extras.iter().map(|extra| extra[vertex]);
        for attribute in [Vec4::from((first, second)), tangent, color].into_iter().chain(extras) {
            bytes.extend(bytemuck::bytes_of(&attribute));
        }
    }
    let index_start = bytes.len();
    bytes.extend(bytemuck::cast_slice::<u32, u8>(&mesh.indices));
    // A mesh with no triangles is allowed, but a copy of no bytes is not.
    bytes.extend([0; 4]);
    let rig_start = rig.map_or(bytes.len(), |_| bytes.len().next_multiple_of(Slice::ALIGNMENT as usize));
    bytes.resize(rig_start, 0);
    if let Some(rig) = rig {
        bytes.extend(bytemuck::cast_slice::<_, u8>(&rig.vertices));
        bytes.extend(bytemuck::cast_slice::<_, u8>(&rig.deltas));
    }
    let parts = [0..detail_start, detail_start..index_start, index_start..rig_start, rig_start..bytes.len()];
    (bytes, parts)
}

impl LoadedMesh {
    /// Queues its upload.
    fn adopt(self, context: &mut Context) -> Result<MeshEntry> {
        if self.gpu != context.gpu {
            return Err(Error::ForeignHandle("loaded mesh"));
        }
        context.uploads.fill_buffer(&self.entry._buffer, self.payload);
        Ok(self.entry)
    }
}

impl Assets {
    pub fn add_mesh(&mut self, context: &mut Context, loaded: LoadedMesh) -> Result<Mesh> {
        Ok(self.meshes.insert(loaded.adopt(context)?))
    }

    pub fn update_mesh(&mut self, context: &mut Context, mesh: Mesh, data: &MeshData) -> Result<()> {
        self.meshes.get(mesh)?;
        let new = self.loader(context, false).mesh(data)?.adopt(context)?;
        let entry = self.meshes.get_mut(mesh)?;
        let old = std::mem::replace(entry, new);
        entry.updated_in = Some(context.frame());
        self.revisions.bounds += u64::from(old.bounds != entry.bounds || old.rig.is_some() || entry.rig.is_some());
        self.revisions.looks += 1;
        Ok(())
    }

    pub fn destroy_mesh(&mut self, mesh: Mesh) -> Result<()> {
        self.revisions.bounds += 1;
        self.meshes.remove(mesh).map(drop)
    }
}
