//! Sets of the squares into which a tile is divided.

use glam::IVec2;

use crate::plan::screen::PixelBox;

/// A page's side in texels. The widest tile is as many pages across as a row has bits.
const PAGE: i32 = 64;

#[derive(Clone)]
pub(super) struct TilePages {
    /// The tile's texels.
    area: PixelBox,
    rows: Vec<u128>,
}

impl TilePages {
    /// None of the pages of a tile.
    pub fn new(area: PixelBox) -> Self {
        Self { area, rows: vec![0; ((area.size().y + PAGE - 1) / PAGE) as usize] }
    }

    /// The rows that some texels touch, and their bits in each.
    fn locate(&self, texels: PixelBox) -> (std::ops::Range<usize>, u128) {
        let Some(texels) = texels.intersect(self.area) else { return (0..0, 0) };
        let [first, last] = [texels.min, texels.max - 1].map(|texel| (texel - self.area.min) / PAGE);
        (first.y as usize..last.y as usize + 1, u128::MAX << first.x & u128::MAX >> (127 - last.x))
    }

    pub fn add(&mut self, texels: PixelBox) {
        let (rows, bits) = self.locate(texels);
        self.rows[rows].iter_mut().for_each(|row| *row |= bits);
    }

    pub fn remove(&mut self, texels: PixelBox) {
        let (rows, bits) = self.locate(texels);
        self.rows[rows].iter_mut().for_each(|row| *row &= !bits);
    }

    pub fn touch(&self, texels: PixelBox) -> bool {
        let (rows, bits) = self.locate(texels);
        self.rows[rows].iter().any(|row| row & bits != 0)
    }

    #[must_use]
    pub fn without(mut self, other: &Self) -> Self {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row &= !other);
        self
    }

    /// Rectangles of texels that tile them.
    pub fn rectangles(&self) -> Vec<PixelBox> {
        let (mut rectangles, mut top) = (Vec::new(), 0);
        for alike in self.rows.chunk_by(|a, b| a == b) {
            let (mut bits, bottom) = (alike[0], top + alike.len() as i32);
            while bits != 0 {
                let first = bits.trailing_zeros();
                let end = first + (bits >> first).trailing_ones();
                let [min, max] =
                    [(first, top), (end, bottom)].map(|(x, y)| self.area.min + IVec2::new(x as i32, y) * PAGE);
                rectangles.push(PixelBox { min, max: max.min(self.area.max) });
                bits &= u128::MAX.checked_shl(end).unwrap_or(0);
            }
            top = bottom;
        }
        rectangles
    }
}
