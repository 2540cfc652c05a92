//! Primitives that Draco has compressed.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};

use super::accessor::{Component, Numbers};
use super::files::File;
use super::json::{JsonDraco, JsonPrimitive, find};
use crate::assets::MeshData;

/// More than all the attributes of any vertex take.
const MAX_VERTEX_BYTES: u64 = 1024;

pub(super) struct DracoMesh(draco_core::Mesh);

impl DracoMesh {
    pub fn decode(file: &File, primitive: &JsonPrimitive, packed: &JsonDraco) -> Result<Self, String> {
        // A stream may claim any size, so it is held to what its accessors say. Those of some exporters count the
        // vertices before Draco has split them at seams, so only the triangles can be trusted.
        let count = |index: Option<usize>| find(&file.root.accessors, "accessor", index).map(|it| it.count as u64);
        let vertices = count(primitive.attributes.get("POSITION").copied())?;
        let corners = primitive.indices.map_or(Ok(vertices), |indices| count(Some(indices)))?;
        let most = corners.max(vertices).min(MeshData::MAX_VERTICES as u64);
        let limits = DecodeLimits::default()
            .with_max_points(most)
            .with_max_faces(most)
            .with_max_decoded_bytes(most * MAX_VERTEX_BYTES);
        let (mut stream, mut mesh) =
            (DecoderBuffer::new(file.view(packed.buffer_view)?.0).with_limits(limits), draco_core::Mesh::new());
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|error| {
            format!("the Draco stream of buffer view {} is broken: {error}", packed.buffer_view.unwrap_or_default())
        })?;
        file.spend(mesh.num_faces(), size_of::<[u32; 3]>())?;
        Ok(Self(mesh))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    pub fn attribute(&self, file: &File, id: usize, normalized: bool) -> Result<Numbers, String> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| format!("the Draco stream has no attribute {id}"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => return Err(format!("attribute {id} of the Draco stream is of the type {other:?}")),
        };
        let (width, points) = (usize::from(attribute.num_components()), self.0.num_points());
        file.spend(points, width * size_of::<f32>())?;
        let mut values = Vec::with_capacity(points * width);
        for point in 0..points as u32 {
            let start =
                (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(attribute.byte_stride() as usize);
            let element = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..width * component.size()));
            let element = element.ok_or_else(|| format!("attribute {id} of the Draco stream lacks vertex {point}"))?;
            values.extend(element.chunks_exact(component.size()).map(|bytes| component.number(bytes, normalized)));
        }
        Ok(Numbers { values, width })
    }
}
