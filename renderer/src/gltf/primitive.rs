//! A glTF primitive as triangles.

use glam::Vec4;

use super::draco::DracoMesh;
use super::files::File;
use super::json::{JsonMesh, JsonPrimitive, Semantics, find};
use super::materials::MaterialReader;
use super::{accessor, tangents};
use crate::assets::{MeshData, MorphTarget};
use crate::scene::model::Primitive;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// A primitive's attributes, whether they are in accessors or in a Draco stream.
struct VertexSource<'a> {
    file: &'a File,
    primitive: &'a JsonPrimitive,
    draco: Option<(DracoMesh, &'a Semantics)>,
}

impl VertexSource<'_> {
    /// Empty if there is no such attribute.
    fn read<const N: usize, V: From<[f32; N]>>(&self, name: &str) -> Result<Vec<V>, String> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let Some((mesh, &id)) = self.draco.as_ref().and_then(|(mesh, ids)| Some((mesh, ids.get(name)?))) else {
            return accessor::vectors(self.file, index).map_err(|why| format!("{name}: {why}"));
        };
        let normalized = find(&self.file.root.accessors, "accessor", index)?.normalized;
        mesh.attribute(self.file, id, normalized)?.vectors().map_err(|why| format!("{name} of the Draco stream {why}"))
    }

    fn triangles(&self, vertices: usize) -> Result<Vec<u32>, String> {
        let mut order = match (&self.draco, self.primitive.indices) {
            (Some((mesh, _)), _) => return Ok(mesh.indices()),
            (None, Some(indices)) => accessor::indices(self.file, indices)?,
            (None, None) => (0..vertices as u32).collect(),
        };
        Ok(match self.primitive.mode {
            // Every other triangle of a strip is turned over, to keep one winding.
            TRIANGLE_STRIP => order
                .windows(3)
                .zip([1, 2].into_iter().cycle())
                .flat_map(|(run, second)| [run[0], run[second], run[3 - second]])
                .collect(),
            TRIANGLE_FAN => order.windows(2).skip(1).flat_map(|run| [run[0], run[1], order[0]]).collect(),
            _ => {
                order.truncate(order.len() / 3 * 3);
                order
            }
        })
    }

    /// The four strongest joints of each vertex, from as many sets as there are.
    fn read_joints(&self, data: &mut MeshData) -> Result<(), String> {
        for set in 0.. {
            let (joints, weights) = (format!("JOINTS_{set}"), format!("WEIGHTS_{set}"));
            let (places, shares): (Vec<[f32; 4]>, Vec<Vec4>) = (self.read(&joints)?, self.read(&weights)?);
            if places.is_empty() && shares.is_empty() {
                break;
            }
            let vertices = data.positions.len();
            if [places.len(), shares.len()] != [vertices; 2] {
                let counts = format!("{} {joints} and {} {weights}", places.len(), shares.len());
                return Err(format!("its skin has {counts} for {vertices} vertices"));
            }
            if let Some(vertex) = shares.iter().position(|it| !it.is_finite() || it.min_element() < -1e-3) {
                return Err(format!("the skin's {weights} of vertex {vertex} are negative or not finite"));
            }
            // An exporter that makes weights add up to 1 can leave the last a hair below 0.
            let shares = shares.into_iter().map(|shares| shares.max(Vec4::ZERO));
            let places = places.into_iter().map(|places| places.map(|place| place as u16));
            if set == 0 {
                (data.joints, data.weights) = (places.collect(), shares.collect());
                continue;
            }
            let mut is_any_lost = false;
            for (vertex, (places, shares)) in places.zip(shares).enumerate() {
                for (place, share) in places.into_iter().zip(shares.to_array()) {
                    let weakest = data.weights[vertex].min_position();
                    is_any_lost |= share.min(data.weights[vertex][weakest]) > 0.0;
                    if share > data.weights[vertex][weakest] {
                        (data.joints[vertex][weakest], data.weights[vertex][weakest]) = (place, share);
                    }
                }
            }
            if is_any_lost {
                self.file.warn("a vertex with more than four joints follows the four strongest");
            }
        }
        // A joint with no weight may be any number, and is never read.
        for (joints, weights) in data.joints.iter_mut().zip(&data.weights) {
            *joints = std::array::from_fn(|slot| if weights[slot] > 0.0 { joints[slot] } else { 0 });
        }
        Ok(())
    }
}

fn morph_target(file: &File, target: &Semantics, base: &MeshData) -> Result<MorphTarget, String> {
    let offsets = |name: &str, wanted: bool| match target.get(name).filter(|_| wanted) {
        Some(&index) => accessor::vectors::<3, _>(file, index).map_err(|why| format!("a morph target's {name}: {why}")),
        None => Ok(Vec::new()),
    };
    if target.keys().any(|name| name.starts_with("TEXCOORD_") || name.starts_with("COLOR_")) {
        file.warn("morphed colours and texture coordinates are left out");
    }
    Ok(MorphTarget {
        positions: offsets("POSITION", true)?,
        normals: offsets("NORMAL", !base.normals.is_empty())?,
        tangents: offsets("TANGENT", !base.tangents.is_empty())?,
    })
}

/// None for one that has no triangles to draw.
pub(super) fn read(
    file: &File,
    mesh: &JsonMesh,
    primitive: &JsonPrimitive,
    materials: &mut MaterialReader<'_>,
) -> Result<Option<Primitive>, String> {
    let left_out = match primitive.mode {
        0..TRIANGLES => Some("points and lines are left out"),
        TRIANGLES..=TRIANGLE_FAN if primitive.attributes.contains_key("POSITION") => None,
        TRIANGLES..=TRIANGLE_FAN => Some("a primitive with no POSITION is left out"),
        mode => return Err(format!("{mode} is not a primitive's mode")),
    };
    if let Some(warning) = left_out {
        file.warn(warning);
        return Ok(None);
    }
    let decode = |packed| DracoMesh::decode(file, primitive, packed);
    let draco = primitive.extensions.draco.as_ref().map(|it| decode(it).map(|mesh| (mesh, &it.attributes)));
    let source = VertexSource { file, primitive, draco: draco.transpose()? };
    let material = materials.material(primitive.material)?;
    let uvs = |slot: usize| source.read(&format!("TEXCOORD_{}", material.uv_sets[slot]));
    let positions = source.read("POSITION")?;
    let indices = source.triangles(positions.len())?;
    let mut data = MeshData {
        name: if mesh.name.is_empty() { "glTF mesh".into() } else { mesh.name.clone() },
        normals: source.read("NORMAL")?,
        uvs: [uvs(0)?, uvs(1)?],
        tangents: source.read("TANGENT")?,
        colors: source.read("COLOR_0")?,
        ..MeshData::new(positions, indices)
    };
    source.read_joints(&mut data)?;
    data.morph_targets = primitive.targets.iter().map(|it| morph_target(file, it, &data)).collect::<Result<_, _>>()?;
    data.check().map_err(|error| error.to_string())?;
    if let Some(map) = material.normal_map.filter(|_| data.tangents.is_empty()) {
        data = tangents::with_tangents(data, map);
    }
    Ok(Some(Primitive::new(data, material.place)))
}
