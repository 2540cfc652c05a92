//! A bit for each cell, stored so that both 64×64 tiles and strips of 64 columns are contiguous.

use crate::grid::{Area, Cell, Grid};

/// The side of a tile, in cells.
pub(crate) const TILE: usize = 64;

/// A word for each row; bit 0 is the first column.
pub(crate) type Tile = [u64; TILE];

/// How a grid divides into tiles. They are numbered down each strip, then across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tiling {
    pub across: usize,
    pub down: usize,
}

impl Tiling {
    pub fn new(width: u32, height: u32) -> Self {
        Self { across: (width as usize).div_ceil(TILE), down: (height as usize).div_ceil(TILE) }
    }

    pub fn of(grid: &Grid) -> Self {
        Self::new(grid.width(), grid.height())
    }

    pub fn count(self) -> usize {
        self.across * self.down
    }

    pub fn index_of(self, cell: Cell) -> usize {
        cell.column as usize / TILE * self.down + cell.row as usize / TILE
    }

    pub fn first_cell(self, index: usize) -> Cell {
        Cell::new((index / self.down * TILE) as u32, (index % self.down * TILE) as u32)
    }

    /// A tile's index in the transposed grid.
    pub fn mirrored(self, index: usize) -> usize {
        index % self.down * self.across + index / self.down
    }

    /// The tiles that hold any of `area`.
    #[inline]
    pub fn under(self, area: Area) -> impl Iterator<Item = usize> {
        let tiles = |first: u32, last: u32| first as usize / TILE..last as usize / TILE + 1;
        tiles(area.min.column, area.max.column)
            .flat_map(move |strip| tiles(area.min.row, area.max.row).map(move |row| strip * self.down + row))
    }
}

/// Bits in the padding beyond the last column and row are always zero.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct BitGrid {
    width: u32,
    height: u32,
    words: Vec<u64>,
}

impl BitGrid {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, words: vec![0; Tiling::new(width, height).count() * TILE] }
    }

    pub fn over(grid: &Grid) -> Self {
        Self::new(grid.width(), grid.height())
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn tiling(&self) -> Tiling {
        Tiling::new(self.width, self.height)
    }

    pub fn tiles(&self) -> &[Tile] {
        self.words.as_chunks().0
    }

    pub fn tiles_mut(&mut self) -> &mut [Tile] {
        self.words.as_chunks_mut().0
    }

    /// A word for each row of columns `64 * index..`.
    pub fn strip(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride()..][..self.height as usize]
    }

    pub fn strip_mut(&mut self, index: usize) -> &mut [u64] {
        let start = index * self.stride();
        &mut self.words[start..][..self.height as usize]
    }

    /// The bits of a strip's words that are columns of the grid.
    pub fn columns_of_strip(&self, index: usize) -> u64 {
        !0 >> ((index + 1) * TILE).saturating_sub(self.width as usize)
    }

    /// False outside the grid.
    pub fn get(&self, cell: Cell) -> bool {
        cell.column < self.width
            && cell.row < self.height
            && self.words[self.word_of(cell)] >> (cell.column % 64) & 1 == 1
    }

    /// The 64 cells of a row from any column on; zeroes outside the grid.
    #[inline(always)]
    pub fn word_at(&self, row: i64, column: i64) -> u64 {
        if row as u64 >= self.height.into() {
            return 0;
        }
        // A strip before the first wraps round to an index beyond the last.
        let (index, shift) = ((column >> 6) * self.stride() as i64 + row, column & 63);
        let word = |index: i64| self.words.get(index as usize).copied().unwrap_or(0);
        word(index) >> shift | word(index + self.stride() as i64) << 1 << (63 - shift)
    }

    /// As [`Self::word_at`] for each of `words`, from a row on in a `direction`; adds the bits that are in `mask`.
    pub fn add_words(&self, row: i64, direction: i64, column: i64, mask: u64, words: &mut [u64]) {
        let first = if direction > 0 { row } else { row + 1 - words.len() as i64 } as usize;
        let (strip, shift) = (column >> 6, column & 63);
        let last_strip = self.tiling().across as i64 - 1;
        let rows = |strip: i64| &self.strip(strip.clamp(0, last_strip) as usize)[first..][..words.len()];
        let mask = mask & bits_between(-column, i64::from(self.width) - 1 - column);
        let rows = rows(strip)
            .iter()
            .zip(rows(strip + 1))
            .map(|(low, high)| (low >> shift | high << 1 << (63 - shift)) & mask);
        if direction > 0 {
            words.iter_mut().zip(rows).for_each(|(word, row)| *word |= row);
        } else {
            words.iter_mut().rev().zip(rows).for_each(|(word, row)| *word |= row);
        }
    }

    /// Sets the bits of `words` in a row each, from a row and a column on. None may be outside the grid.
    #[inline]
    pub fn paint_words(&mut self, row: usize, column: usize, words: &[u64]) {
        let (strip, shift) = (column / 64, column % 64);
        self.strip_mut(strip)[row..].iter_mut().zip(words).for_each(|(target, word)| *target |= word << shift);
        if strip + 1 < self.tiling().across {
            let next = &mut self.strip_mut(strip + 1)[row..];
            next.iter_mut().zip(words).for_each(|(target, word)| *target |= word >> 1 >> (63 - shift));
        }
    }

    pub fn set(&mut self, cell: Cell, value: bool) {
        let (index, bit) = (self.word_of(cell), cell.column % 64);
        self.words[index] = self.words[index] & !(1 << bit) | u64::from(value) << bit;
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Replaces each word by `combine(word, other's word)`, which must keep zeroes zero.
    pub fn merge(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word = combine(*word, *other);
        }
    }

    pub fn xor(&self, other: &Self) -> Self {
        let mut result = self.clone();
        result.merge(other, |a, b| a ^ b);
        result
    }

    pub fn transposed(&self) -> Self {
        let mut result = Self::new(self.height, self.width);
        for (index, tile) in self.tiles().iter().enumerate() {
            result.tiles_mut()[self.tiling().mirrored(index)] = transposed(*tile);
        }
        result
    }

    fn stride(&self) -> usize {
        (self.height as usize).next_multiple_of(TILE)
    }

    fn word_of(&self, cell: Cell) -> usize {
        cell.column as usize / TILE * self.stride() + cell.row as usize
    }
}

impl std::fmt::Debug for BitGrid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}×{} cells", self.count(), self.width, self.height)
    }
}

/// Where a cell lies in the transposed grid.
pub(crate) fn mirrored(cell: Cell) -> Cell {
    Cell::new(cell.row, cell.column)
}

/// Where a cell lies in the grid's own plane, 0, or in the transposed one, 1.
pub(crate) fn in_plane(cell: Cell, plane: usize) -> Cell {
    if plane == 0 { cell } else { mirrored(cell) }
}

/// The places of a word's set bits.
pub(crate) fn bits_of(word: u64) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(u64::trailing_zeros)
}

/// The set bits of a tile whose first cell is `corner`.
pub(crate) fn cells_of(tile: &Tile, corner: Cell) -> impl Iterator<Item = Cell> + '_ {
    (corner.row..)
        .zip(tile)
        .flat_map(move |(row, &word)| bits_of(word).map(move |bit| Cell::new(corner.column + bit, row)))
}

/// The bits `first..=last` of a word, either of which may lie outside it.
#[inline(always)]
pub(crate) fn bits_between(first: i64, last: i64) -> u64 {
    let from = |bit: i64| u64::MAX.unbounded_shl(bit.clamp(0, 64) as u32);
    from(first) & !from(last.saturating_add(1))
}

/// The bits for which `factor * bit + constant` is not negative.
#[inline]
pub(crate) fn bits_where(factor: f64, constant: f64) -> u64 {
    if factor == 0.0 {
        return if constant >= 0.0 { !0 } else { 0 };
    }
    // Casts round towards zero, so they are made from the side where that is the way wanted.
    let root = (-constant / factor).clamp(-1.0, 64.0);
    if factor > 0.0 { bits_between(64 - (64.0 - root) as i64, 63) } else { bits_between(0, (root + 1.0) as i64 - 1) }
}

/// Swaps the off-diagonal quarters of ever smaller blocks.
pub(crate) fn transposed(mut tile: Tile) -> Tile {
    fn swap_quarters<const HALF: usize>(tile: &mut Tile) {
        let low_columns = u64::MAX / ((1 << HALF) + 1);
        for block in tile.chunks_exact_mut(2 * HALF) {
            let (top, bottom) = block.split_at_mut(HALF);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let differing = (*top >> HALF ^ *bottom) & low_columns;
                *top ^= differing << HALF;
                *bottom ^= differing;
            }
        }
    }
    swap_quarters::<32>(&mut tile);
    swap_quarters::<16>(&mut tile);
    swap_quarters::<8>(&mut tile);
    swap_quarters::<4>(&mut tile);
    swap_quarters::<2>(&mut tile);
    swap_quarters::<1>(&mut tile);
    tile
}
