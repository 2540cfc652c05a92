//! Reads accessors. The gltf crate's readers trust the file, and panic on a wrong type or a short buffer.

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;

use super::files::File;
use crate::assets::MeshData;

/// Where an accessor's elements are.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    size: usize,
}

impl<'a> Elements<'a> {
    fn new(
        file: &'a File,
        view: &gltf::buffer::View<'_>,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<Self, String> {
        let stride = view.stride().unwrap_or(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = file.view(view)?.get(offset..).and_then(|rest| rest.get(..length));
        Ok(Self {
            bytes: bytes.ok_or_else(|| format!("an accessor is out of range for buffer view {}", view.index()))?,
            stride,
            size,
        })
    }

    fn iter(&self) -> impl Iterator<Item = &'a [u8]> {
        self.bytes.windows(self.size).step_by(self.stride.max(1))
    }
}

/// Each element through `decode`, with the sparse ones replaced.
fn read<T: Clone>(file: &File, accessor: &Accessor<'_>, decode: impl Fn(&[u8]) -> T) -> Result<Vec<T>, String> {
    let (count, size) = (accessor.count(), accessor.size());
    if count > 3 * MeshData::MAX_VERTICES {
        return Err(format!(
            "accessor {} has {count} elements, but a mesh has at most {} vertices",
            accessor.index(),
            MeshData::MAX_VERTICES
        ));
    }
    let mut values = match accessor.view() {
        Some(view) => Elements::new(file, &view, accessor.offset(), count, size)?.iter().map(&decode).collect(),
        None => vec![decode(&vec![0; size]); count],
    };
    if let Some(sparse) = accessor.sparse() {
        let (places, replacements) = (sparse.indices(), sparse.values());
        let place_size = match places.index_type() {
            IndexType::U8 => 1,
            IndexType::U16 => 2,
            IndexType::U32 => 4,
        };
        let places = Elements::new(file, &places.view(), places.offset(), sparse.count(), place_size)?;
        let replacements = Elements::new(file, &replacements.view(), replacements.offset(), sparse.count(), size)?;
        for (place, value) in places.iter().map(unsigned).zip(replacements.iter()) {
            *values.get_mut(place as usize).ok_or_else(|| format!("a sparse index, {place}, is out of range"))? =
                decode(value);
        }
    }
    Ok(values)
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

pub(super) fn indices(file: &File, accessor: &Accessor<'_>) -> Result<Vec<u32>, String> {
    if accessor.dimensions().multiplicity() != 1
        || !matches!(accessor.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
    {
        return Err(format!("accessor {} does not hold indices", accessor.index()));
    }
    read(file, accessor, unsigned)
}

/// Vectors of `N` numbers. With `N` at four, three will do, and the last is then 1, as for a colour.
pub(super) fn vectors<const N: usize, V: From<[f32; N]> + Clone>(
    file: &File,
    accessor: &Accessor<'_>,
) -> Result<Vec<V>, String> {
    let (kind, given) = (accessor.data_type(), accessor.dimensions().multiplicity());
    if given != N && (N, given) != (4, 3) {
        return Err(format!("accessor {} has {given} components where {N} are needed", accessor.index()));
    }
    let number = |bytes: &[u8]| {
        let bits = unsigned(bytes);
        let (value, largest) = match kind {
            DataType::F32 => return f32::from_bits(bits),
            DataType::I8 => (f32::from(bits as i8), 127.0),
            DataType::I16 => (f32::from(bits as i16), 32767.0),
            DataType::U8 => (bits as f32, 255.0),
            DataType::U16 => (bits as f32, 65535.0),
            DataType::U32 => (bits as f32, u32::MAX as f32),
        };
        if accessor.normalized() { (value / largest).max(-1.0) } else { value }
    };
    read(file, accessor, |bytes| {
        let mut numbers = bytes.chunks(kind.size()).map(number);
        V::from(std::array::from_fn(|_| numbers.next().unwrap_or(1.0)))
    })
}
