//! Stand-ins for a host's own walls.

use std::ffi::c_void;

use embrasure::glam::Vec3;
use embrasure::{Mesh, MeshData, Object, ObjectId, ShownIn, Space};

use crate::device::EmbRenderer;
use crate::error::{EmbResult, Result, guard, invalid};
use crate::handles::{Exclusive, Handle, Shared, handle};
use crate::pointers::{Growing, or_default, put, read, slice};
use crate::values::EmbMat4;
use crate::world::EmbWorld;

/// An occluder's triangles.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbMesh {
    id: u64,
}
handle!(EmbMesh, (EmbRenderer, Mesh));

/// Stands in for something that you draw. It is not drawn, but it casts shadows and hides the portals behind it, so
/// it must not be larger than the real thing.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbOccluder {
    id: u64,
}
handle!(EmbOccluder, (EmbWorld, ObjectId));

/// Indexed triangles, counter-clockwise when seen from the front.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbMeshDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The first vertex's three floats.
    pub positions: *const c_void,
    /// The bytes from one position to the next (12).
    pub stride: usize,
    /// How many positions there are.
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    /// How many indices there are.
    pub index_count: usize,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbMeshDesc {}

impl EmbMeshDesc {
    unsafe fn positions(&self) -> Result<Vec<Vec3>> {
        let stride = or_default(self.stride, size_of::<Vec3>());
        if self.positions.is_null() || stride < size_of::<Vec3>() || self.vertex_count > MeshData::MAX_VERTICES {
            let most = MeshData::MAX_VERTICES;
            return Err(invalid(format!("a mesh needs positions, at most {most} and at least 12 bytes apart")));
        }
        // SAFETY: the caller's promise. The bytes between positions, which may be padding, are never read.
        let position = |index| unsafe { self.positions.byte_add(index * stride).cast::<Vec3>().read_unaligned() };
        Ok((0..self.vertex_count).map(position).collect())
    }
}

/// Where an occluder stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbOccluderDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Its shape, from the renderer that will draw the world.
    pub mesh: EmbMesh,
    /// From the mesh's coordinates to its space's.
    pub transform: EmbMat4,
    /// The space that it is in.
    pub space: u32,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbOccluderDesc {}

unsafe fn described(desc: *const EmbOccluderDesc) -> Result<Object> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(desc) }?;
    Ok(Object::new(desc.mesh.get()?.1).at(desc.transform).in_space(Space(desc.space)).shown_in(ShownIn::Occluder))
}

/// Makes a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_mesh(
    renderer: EmbRenderer,
    desc: *const EmbMeshDesc,
    mesh: *mut EmbMesh,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(mesh, || {
            let desc = read(desc)?;
            let data = MeshData::new(desc.positions()?, slice("indices", desc.indices, desc.index_count)?.to_vec());
            renderer.with(|adopted| {
                let made = adopted.renderer.resources().create_mesh(&data)?;
                Ok(EmbMesh::issue_under(renderer.id(), (renderer, made)))
            })
        })
    })
}

/// Frees a mesh once the frames that use it have finished. A world whose occluders still use it cannot be drawn.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_mesh(mesh: EmbMesh) -> EmbResult {
    guard(|| {
        let (renderer, mesh) = *mesh.revoke()?;
        renderer.with(|adopted| Ok(adopted.renderer.resources().destroy_mesh(mesh)?))
    })
}

/// Adds an occluder. Its numbers are checked when the world is drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_add_occluder(
    world: EmbWorld,
    desc: *const EmbOccluderDesc,
    occluder: *mut EmbOccluder,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(occluder, || {
            let object = described(desc)?;
            world.change(|named| Ok(EmbOccluder::issue_under(world.id(), (world, named.world.add(object)))))
        })
    })
}

/// Moves or changes an occluder. This is cheap enough for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_update_occluder(occluder: EmbOccluder, desc: *const EmbOccluderDesc) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let ((world, id), changed) = (*occluder.get()?, unsafe { described(desc) }?);
        world.change(|named| Ok(named.world.object_mut(id).map(|object| *object = changed)?))
    })
}

/// Takes an occluder out.
#[unsafe(no_mangle)]
pub extern "C" fn emb_remove_occluder(occluder: EmbOccluder) -> EmbResult {
    guard(|| {
        let (world, id) = *occluder.revoke()?;
        world.change(|named| Ok(named.world.remove(id).map(drop)?))
    })
}
