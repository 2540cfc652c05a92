//! Outlines for the canvas.

use std::ffi::c_char;

use embrasure::glam::Vec2;
use embrasure::ui::Path;

use crate::error::{EmbResult, Result, guard, invalid};
use crate::handles::{Handle, handle};
use crate::pointers::{put, slice, text};
use crate::values::EmbVec2;

/// An outline to fill or stroke. Keep one that does not change, since it keeps its flattened curves.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbPath {
    id: u64,
}
handle!(EmbPath, Path);

fn build(verbs: &str, points: &[EmbVec2]) -> Result<Path> {
    let (mut path, mut left) = (Path::builder(), points.iter());
    let mismatch = |how| invalid(format!("{} points are too {how} for the path's verbs", points.len()));
    let mut next = || left.next().map(|&point| Vec2::from(point)).ok_or_else(|| mismatch("few"));
    for verb in verbs.chars() {
        match verb {
            'M' => path.move_to(next()?),
            'L' => path.line_to(next()?),
            'Q' => path.quadratic_to(next()?, next()?),
            'C' => path.cubic_to(next()?, next()?, next()?),
            'Z' => path.close(),
            _ => return Err(invalid(format!("{verb:?} is not a path's verb; use M, L, Q, C and Z"))),
        };
    }
    if left.len() == 0 { Ok(path.build()) } else { Err(mismatch("many")) }
}

/// Makes a path from SVG's `verbs`, such as "MLLZ", which take the `points` in turn: one each for M and L, two for Q,
/// three for C, and none for Z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_path(
    verbs: *const c_char,
    points: *const EmbVec2,
    point_count: usize,
    path: *mut EmbPath,
) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(path, || build(text("verbs", verbs)?, slice("points", points, point_count)?).map(EmbPath::issue))
    })
}

/// Destroys a path. A canvas keeps what it has recorded.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_path(path: EmbPath) -> EmbResult {
    guard(|| path.revoke().map(drop))
}
