//! Reads accessors.

use super::files::File;
use super::json::{JsonAccessor, find};
use crate::assets::MeshData;

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a component type")),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    pub fn number(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = unsigned(bytes);
        let (value, largest) = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::I16 => (f32::from(bits as i16), 32767.0),
            Self::U8 => (bits as f32, 255.0),
            Self::U16 => (bits as f32, 65535.0),
            Self::U32 => (bits as f32, u32::MAX as f32),
        };
        if normalized { (value / largest).max(-1.0) } else { value }
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// An accessor's elements, one after another.
pub(super) struct Numbers {
    pub values: Vec<f32>,
    /// How many make one element.
    pub width: usize,
}

impl Numbers {
    /// Vectors of `N` numbers. With `N` at four, three will do, and the last is then 1, as for a colour.
    pub fn vectors<const N: usize, V: From<[f32; N]>>(&self) -> Result<Vec<V>, String> {
        if self.width != N && (N, self.width) != (4, 3) {
            return Err(format!("has {} components where {N} are needed", self.width));
        }
        let vector = |given: &[f32]| V::from(std::array::from_fn(|at| given.get(at).copied().unwrap_or(1.0)));
        Ok(self.values.chunks_exact(self.width).map(vector).collect())
    }
}

/// `count` elements of `size` bytes in a buffer view.
fn elements(
    file: &File,
    view: Option<usize>,
    offset: usize,
    count: usize,
    size: usize,
) -> Result<impl Iterator<Item = &[u8]>, String> {
    let (bytes, stride) = file.view(view)?;
    let stride = if stride == 0 { size } else { stride };
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
    let bytes = bytes.ok_or_else(|| format!("is out of range for buffer view {}", view.unwrap_or_default()))?;
    Ok(bytes.windows(size).step_by(stride))
}

/// Each component through `decode`, with the sparse ones replaced, and the number of them in an element.
fn read<T: Clone + Default>(
    file: &File,
    accessor: &JsonAccessor,
    decode: impl Fn(Component, &[u8]) -> T,
) -> Result<(Vec<T>, usize), String> {
    let (count, component) = (accessor.count, Component::of(accessor.component_type)?);
    let width = match accessor.kind.as_str() {
        "SCALAR" => 1,
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        other => return Err(format!("is of the type {other:?}, which has no use here")),
    };
    if count > 3 * MeshData::MAX_VERTICES {
        return Err(format!("has {count} elements, but a mesh has at most {} vertices", MeshData::MAX_VERTICES));
    }
    file.spend(count, width * size_of::<T>())?;
    let (size, decode) = (width * component.size(), |bytes: &[u8]| decode(component, bytes));
    let mut values = Vec::new();
    if accessor.buffer_view.is_some() {
        let elements = elements(file, accessor.buffer_view, accessor.byte_offset, count, size)?;
        values.reserve_exact(count * width);
        elements.for_each(|element| values.extend(element.chunks_exact(component.size()).map(decode)));
    } else {
        values = vec![T::default(); count * width];
    }
    if let Some(sparse) = &accessor.sparse {
        file.spend(sparse.count, size)?;
        let (places, replacements) = (&sparse.indices, &sparse.values);
        let place_size = Component::of(places.component_type)?.size();
        let places = elements(file, places.buffer_view, places.byte_offset, sparse.count, place_size)?;
        let replacements = elements(file, replacements.buffer_view, replacements.byte_offset, sparse.count, size)?;
        for (place, element) in places.map(unsigned).zip(replacements) {
            let old = values.chunks_exact_mut(width).nth(place as usize);
            let old = old.ok_or_else(|| format!("has a sparse index, {place}, that is out of range"))?;
            old.iter_mut().zip(element.chunks_exact(component.size())).for_each(|(old, new)| *old = decode(new));
        }
    }
    Ok((values, width))
}

pub(super) fn numbers(file: &File, index: impl Into<Option<usize>>) -> Result<Numbers, String> {
    let index = index.into();
    let accessor = find(&file.root.accessors, "accessor", index)?;
    let read = read(file, accessor, |component, bytes| component.number(bytes, accessor.normalized));
    let (values, width) = read.map_err(|why| format!("accessor {}: {why}", index.unwrap_or_default()))?;
    Ok(Numbers { values, width })
}

pub(super) fn vectors<const N: usize, V: From<[f32; N]>>(file: &File, index: usize) -> Result<Vec<V>, String> {
    numbers(file, index)?.vectors().map_err(|why| format!("accessor {index} {why}"))
}

pub(super) fn indices(file: &File, index: usize) -> Result<Vec<u32>, String> {
    let accessor = find(&file.root.accessors, "accessor", index)?;
    let component = Component::of(accessor.component_type);
    if accessor.kind != "SCALAR" || !matches!(component, Ok(Component::U8 | Component::U16 | Component::U32)) {
        return Err(format!("accessor {index} does not hold indices"));
    }
    Ok(read(file, accessor, |_, bytes| unsigned(bytes)).map_err(|why| format!("accessor {index}: {why}"))?.0)
}
