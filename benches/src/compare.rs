//! Checking that two sides drew the same picture.

use embrasure::Extent;

/// The share of the RGBA pixels in `got` whose colour is not within `tolerance` of any pixel of `wanted` at most one
/// pixel away.
pub fn differing_share(extent: Extent, got: &[u8], wanted: &[u8], tolerance: u8) -> f64 {
    let (width, height) = (extent.width as usize, extent.height as usize);
    let (got, wanted) = (got.as_chunks::<4>().0, wanted.as_chunks::<4>().0);
    let around = |at: usize, limit: usize| at.saturating_sub(1)..(at + 2).min(limit);
    let is_right = |x: usize, y: usize| {
        let close =
            |other: &[u8; 4]| (0..3).all(|channel| got[y * width + x][channel].abs_diff(other[channel]) <= tolerance);
        around(y, height).any(|row| wanted[row * width..][around(x, width)].iter().any(close))
    };
    (0..width * height).filter(|pixel| !is_right(pixel % width, pixel / width)).count() as f64 / (width * height) as f64
}
