//! Writes to parts of one image, and how many of them become few.

use ash::vk;
use glam::{IVec2, UVec2};

use crate::extent::Extent;

/// The tightly packed pixels of an area that is not empty.
#[derive(Clone)]
pub(super) struct PixelPatch {
    pub area: vk::Rect2D,
    pub pixels: Vec<u8>,
}

impl PixelPatch {
    fn corners(&self) -> [UVec2; 2] {
        let vk::Rect2D { offset, extent } = self.area;
        let first = IVec2::new(offset.x, offset.y).as_uvec2();
        [first, first + UVec2::new(extent.width, extent.height)]
    }
}

/// Patches that leave an image as these do in order. If they hold more than twice the pixels of the box around them,
/// the result holds each pixel once.
pub(super) fn flatten(patches: Vec<PixelPatch>) -> Vec<PixelPatch> {
    let around = patches.iter().map(PixelPatch::corners).reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]);
    let Some([corner, end]) = around else { return patches };
    let [width, height] = (end - corner).to_array().map(|side| side as usize);
    let texel = patches[0].pixels.len() / Extent::from(patches[0].area.extent).area();
    if patches.iter().map(|patch| patch.pixels.len()).sum::<usize>() <= 2 * width * height * texel {
        return patches;
    }

    let (mut pixels, mut written) = (vec![0; width * height * texel], vec![false; width * height]);
    for patch in patches {
        let (first, length) = (patch.corners()[0] - corner, patch.area.extent.width as usize);
        for (y, row) in (first.y as usize..).zip(patch.pixels.chunks_exact(length * texel)) {
            let start = y * width + first.x as usize;
            pixels[start * texel..][..row.len()].copy_from_slice(row);
            written[start..][..length].fill(true);
        }
    }

    // Rows that were written alike make one patch for each of their runs.
    let (rows, mut flat, mut y) = (Vec::from_iter(written.chunks_exact(width)), Vec::new(), 0);
    for alike in rows.chunk_by(|above, below| above == below) {
        let mut x = 0;
        for run in alike[0].chunk_by(bool::eq) {
            if run[0] {
                let row = |y: usize| &pixels[(y * width + x) * texel..][..run.len() * texel];
                let first = (corner + UVec2::new(x as u32, y as u32)).as_ivec2();
                let area = Extent::new(run.len() as u32, alike.len() as u32).at(first);
                flat.push(PixelPatch { area, pixels: Vec::from_iter((y..y + alike.len()).map(row)).concat() });
            }
            x += run.len();
        }
        y += alike.len();
    }
    flat
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: u32 = 24;

    fn painted(patches: &[PixelPatch]) -> Vec<Option<[u8; 2]>> {
        let mut image = vec![None; (SIDE * SIDE) as usize];
        for patch in patches {
            let [first, end] = patch.corners();
            let places = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (y * SIDE + x) as usize));
            places.zip(patch.pixels.as_chunks().0).for_each(|(place, texel)| image[place] = Some(*texel));
        }
        image
    }

    #[test]
    fn flattened_patches_write_the_same_pixels_once_and_no_others() {
        for seed in 0..50 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let mut area = || Extent::new(rng.u32(1..9), rng.u32(1..9)).at(IVec2::new(rng.i32(3..16), rng.i32(2..16)));
            let areas = [(); 6].map(|()| area());
            let patch = |turn: usize| {
                let area = areas[turn % areas.len()];
                PixelPatch { area, pixels: (0..Extent::from(area.extent).area() * 2).map(|_| rng.u8(..)).collect() }
            };
            let patches: Vec<_> = (0..1000).map(patch).collect();
            let (wanted, flat) = (painted(&patches), flatten(patches));
            assert_eq!(painted(&flat), wanted);
            assert_eq!(flat.iter().map(|patch| patch.pixels.len() / 2).sum::<usize>(), wanted.iter().flatten().count());
        }
    }
}
