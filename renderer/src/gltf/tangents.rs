//! MikkTSpace tangents, for which normal maps are baked.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use crate::assets::MeshData;
use crate::scene::model::ModelMap;

/// A tangent for each corner of each triangle.
struct CornerTangents<'a> {
    mesh: &'a MeshData,
    uvs: Vec<Vec2>,
    tangents: Vec<Vec4>,
}

impl CornerTangents<'_> {
    fn vertex(&self, triangle: usize, corner: usize) -> usize {
        self.mesh.indices[3 * triangle + corner] as usize
    }
}

impl Geometry for CornerTangents<'_> {
    fn num_faces(&self) -> usize {
        self.tangents.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(triangle, corner)].into()
    }

    fn normal(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(triangle, corner)].normalize_or_zero().into()
    }

    /// MikkTSpace's v runs up, and glTF's down.
    fn tex_coord(&self, triangle: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.vertex(triangle, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, triangle: usize, corner: usize) {
        let found = space.map(|space| Vec4::from(space.tangent_encoded()));
        let normal = self.mesh.normals[self.vertex(triangle, corner)].normalize_or(glam::Vec3::Z);
        let usable = found.filter(|tangent| tangent.is_finite() && tangent.truncate() != glam::Vec3::ZERO);
        self.tangents[3 * triangle + corner] = usable.unwrap_or_else(|| normal.any_orthonormal_vector().extend(1.0));
    }
}

/// A checked `mesh` with tangents for the normal map `map`. A vertex whose corners disagree, as on the seam of a
/// mirrored texture, becomes several. Without normals or coordinates it stays as it is.
pub(super) fn with_tangents(mesh: MeshData, map: ModelMap) -> MeshData {
    let uvs: Vec<_> =
        mesh.uvs[usize::from(map.second_uvs)].iter().map(|&uv| map.transform.transform_point2(uv)).collect();
    if mesh.normals.is_empty() || mesh.indices.is_empty() || uvs.is_empty() || !uvs.iter().all(|uv| uv.is_finite()) {
        return mesh;
    }
    let mut corners = CornerTangents { mesh: &mesh, uvs, tangents: vec![Vec4::X + Vec4::W; mesh.indices.len()] };
    if bevy_mikktspace::generate_tangents(&mut corners).is_err() {
        return mesh;
    }
    let (mut known, mut vertices, mut tangents) = (FxHashMap::default(), Vec::new(), Vec::new());
    let indices = mesh.indices.iter().zip(&corners.tangents).map(|(&vertex, &tangent)| {
        *known.entry((vertex, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
            vertices.push(vertex);
            tangents.push(tangent);
            vertices.len() as u32 - 1
        })
    });
    let indices = indices.collect();
    MeshData { indices, tangents, ..mesh.gathered(&vertices) }
}
