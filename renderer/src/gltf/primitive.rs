//! A glTF primitive as triangles.

use gltf::Semantic;
use gltf::mesh::Mode;

use super::accessor;
use super::files::File;
use crate::assets::MeshData;

/// None for points and lines.
pub(super) fn read(
    file: &File,
    mesh: &gltf::Mesh<'_>,
    primitive: &gltf::Primitive<'_>,
) -> Result<Option<MeshData>, String> {
    fn attribute<const N: usize, V: From<[f32; N]> + Clone>(
        file: &File,
        primitive: &gltf::Primitive<'_>,
        semantic: Semantic,
    ) -> Result<Vec<V>, String> {
        primitive.get(&semantic).map_or(Ok(Vec::new()), |accessor| accessor::vectors(file, &accessor))
    }
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(None);
    }
    let positions = attribute(file, primitive, Semantic::Positions)?;
    let mut order = match primitive.indices() {
        Some(indices) => accessor::indices(file, &indices)?,
        None => (0..positions.len() as u32).collect(),
    };
    let indices = match primitive.mode() {
        // Every other triangle of a strip is turned over, to keep one winding.
        Mode::TriangleStrip => order
            .windows(3)
            .zip([1, 2].into_iter().cycle())
            .flat_map(|(run, second)| [run[0], run[second], run[3 - second]])
            .collect(),
        Mode::TriangleFan => order.windows(2).skip(1).flat_map(|run| [run[0], run[1], order[0]]).collect(),
        _ => {
            order.truncate(order.len() / 3 * 3);
            order
        }
    };
    Ok(Some(MeshData {
        name: mesh.name().unwrap_or("glTF mesh").into(),
        normals: attribute(file, primitive, Semantic::Normals)?,
        uvs: [attribute(file, primitive, Semantic::TexCoords(0))?, attribute(file, primitive, Semantic::TexCoords(1))?],
        tangents: attribute(file, primitive, Semantic::Tangents)?,
        colors: attribute(file, primitive, Semantic::Colors(0))?,
        ..MeshData::new(positions, indices)
    }))
}
