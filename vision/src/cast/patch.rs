//! A small rectangle of bits, aligned to its own first column rather than to the map's words.

use crate::bits::BitGrid;
use crate::grid::{Area, Cell};

/// Stored as strips of 64 columns, like a [`BitGrid`], so that copying between the two is a shift of whole slices.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    pub corner: Cell,
    pub width: usize,
    pub lines: usize,
    pub words: Vec<u64>,
}

impl Patch {
    /// Makes the patch cover `area`, with no bit set.
    pub fn reset(&mut self, area: Area) {
        self.corner = area.min;
        self.width = (area.max.column - area.min.column + 1) as usize;
        self.lines = (area.max.row - area.min.row + 1) as usize;
        let length = self.width.div_ceil(64) * self.lines;
        self.words.clear();
        self.words.reserve_exact(length);
        self.words.resize(length, 0);
    }

    /// Sets the bits that are set in `grid`, and perhaps some beyond the patch's last column.
    pub fn add(&mut self, grid: &BitGrid) {
        let (first_strip, shift) = (self.corner.column as usize / 64, self.corner.column % 64);
        let source = |strip| &grid.strip(strip)[self.corner.row as usize..];
        for (strip, words) in (first_strip..).zip(self.words.chunks_mut(self.lines)) {
            // The last strip has no neighbour; whatever stands in for it lands beyond the map.
            let next = (strip + 1).min(grid.tiling().across - 1);
            for ((word, low), high) in words.iter_mut().zip(source(strip)).zip(source(next)) {
                *word |= low >> shift | high << 1 << (63 - shift);
            }
        }
    }

    /// Clears the bits that are set in a patch of the same area.
    pub fn remove(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= !other);
    }

    /// `None` outside the patch.
    pub fn get(&self, cell: Cell) -> Option<bool> {
        self.place_of(cell).map(|(word, bit)| self.words[word] >> bit & 1 == 1)
    }

    /// Returns whether the bit was set before. Ignores a cell outside the patch.
    pub fn set(&mut self, cell: Cell, value: bool) -> bool {
        let Some((word, bit)) = self.place_of(cell) else { return false };
        let word = &mut self.words[word];
        std::mem::replace(word, *word & !(1 << bit) | u64::from(value) << bit) >> bit & 1 == 1
    }

    fn place_of(&self, cell: Cell) -> Option<(usize, usize)> {
        let column = cell.column.wrapping_sub(self.corner.column) as usize;
        let line = cell.row.wrapping_sub(self.corner.row) as usize;
        (column < self.width && line < self.lines).then(|| (column / 64 * self.lines + line, column % 64))
    }

    /// Sets its bits in `grid`.
    pub fn paint(&self, grid: &mut BitGrid) {
        let (first_strip, shift) = (self.corner.column as usize / 64, self.corner.column % 64);
        let (top, last_strip) = (self.corner.row as usize, (self.corner.column as usize + self.width - 1) / 64);
        for (strip, words) in (first_strip..).zip(self.words.chunks(self.lines)) {
            grid.strip_mut(strip)[top..].iter_mut().zip(words).for_each(|(target, word)| *target |= word << shift);
            if shift > 0 && strip < last_strip {
                let next = &mut grid.strip_mut(strip + 1)[top..];
                next.iter_mut().zip(words).for_each(|(target, word)| *target |= word >> (64 - shift));
            }
        }
    }
}
