//! Buffer views that meshoptimizer has compressed.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::json::JsonMeshopt;

/// Two bits of a stream stand for at most 64 bytes.
const BEST_RATIO: usize = 1024;

/// The decoders trust their caller with strides and counts, so those are checked here.
pub(super) fn unpack(packed: &JsonMeshopt, stream: &[u8]) -> Result<Vec<u8>, String> {
    let (count, stride, mode) = (packed.count, packed.byte_stride, packed.mode.as_str());
    let fits = match mode {
        "ATTRIBUTES" => (4..=256).contains(&stride) && stride.is_multiple_of(4),
        "TRIANGLES" => matches!(stride, 2 | 4) && count.is_multiple_of(3),
        "INDICES" => matches!(stride, 2 | 4),
        _ => return Err(format!("has the unknown mode {mode:?}")),
    };
    if !fits {
        return Err(format!("cannot hold {count} {mode} of {stride} bytes"));
    }
    let length = count.saturating_mul(stride);
    if length / BEST_RATIO > stream.len() {
        return Err(format!("is too short, at {} bytes, for its {count} elements", stream.len()));
    }
    // Words, so that the memory suits numbers of any size.
    let mut words = vec![0u32; length.div_ceil(4)];
    let bytes = &mut cast_slice_mut::<_, u8>(&mut words)[..length];
    let broken = |error: &dyn std::fmt::Debug| format!("is broken ({error:?})");
    match (mode, stride) {
        ("ATTRIBUTES", _) => vertexcodec::decode_vertex_buffer(bytes, count, stride, stream).map_err(|it| broken(&it)),
        ("TRIANGLES", 2) => {
            indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), stream).map_err(|it| broken(&it))
        }
        ("TRIANGLES", _) => {
            indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), stream).map_err(|it| broken(&it))
        }
        (_, 2) => indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), stream).map_err(|it| broken(&it)),
        _ => indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), stream).map_err(|it| broken(&it)),
    }?;
    match (packed.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", 4..) => vertexfilter::decode_filter_exp(&mut words),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(&mut words)),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(&mut words)),
        (filter, _) => return Err(format!("has the filter {filter:?}, which is not for elements of {stride} bytes")),
    }
    Ok(cast_slice(&words)[..length].to_vec())
}
