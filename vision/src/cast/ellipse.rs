//! A viewer's range, which is an ellipse of cells where the cells are oblong.

use crate::bits::bits_between;
use crate::grid::{Area, Cell, Grid};

/// Radii are rounded to this fraction of a cell, so that 1.0 over cells of 0.1 is ten cells exactly.
const STEPS_PER_CELL: u64 = 4096;

/// Keeps the products in `contains` within 128 bits, and is far larger than any map.
const MAX_SEMI_AXIS: u64 = (1 << 31) - 1;

/// The viewer's column in a word that is not cut off by the map's border.
pub(super) const CENTER: i64 = 31;

/// Semi-axes along columns and rows, in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ellipse([u64; 2]);

impl Ellipse {
    pub fn new(radius: f32, cell_size: [f32; 2]) -> Self {
        let steps = |cell: f32| (f64::from(radius) / f64::from(cell) * STEPS_PER_CELL as f64 + 0.5) as u64;
        Self(cell_size.map(|cell| steps(cell).min(MAX_SEMI_AXIS)))
    }

    /// The most whole cells from the centre along each axis.
    pub fn reach(self) -> [u32; 2] {
        self.0.map(|steps| (steps / STEPS_PER_CELL) as u32)
    }

    /// In cells, and never zero.
    pub fn semi_axes(self) -> [f64; 2] {
        self.0.map(|steps| steps.max(1) as f64 / STEPS_PER_CELL as f64)
    }

    /// The part of the grid that it spans when centred on `cell`.
    pub fn area_about(self, cell: Cell, grid: &Grid) -> Area {
        let [across, down] = self.reach();
        Area {
            min: Cell::new(cell.column.saturating_sub(across), cell.row.saturating_sub(down)),
            max: Cell::new((cell.column + across).min(grid.width() - 1), (cell.row + down).min(grid.height() - 1)),
        }
    }

    fn contains(self, offset: [u32; 2]) -> bool {
        let square = |a: u64, b: u64| u128::from(a * b).pow(2);
        let ([x, y], [a, b]) = (offset.map(|cells| u64::from(cells) * STEPS_PER_CELL), self.0);
        square(x, b) + square(y, a) <= square(a, b)
    }
}

/// An ellipse line by line, in each plane.
#[derive(Default)]
pub(super) struct Outline {
    traced: Option<(Ellipse, [u32; 2])>,
    /// For each distance from the centre line, how many cells to either side are in range.
    pub half_widths: [Vec<i32>; 2],
    /// The most cells to either side that are both in range and in the plane's two quarters.
    pub widest: [u32; 2],
    /// For each line, the cells in range about [`CENTER`]; empty unless both planes fit in words.
    pub centered_words: [Vec<u64>; 2],
    /// The same for the plane, centre and width that were last asked for.
    words: (Option<(usize, i64, usize)>, Vec<u64>),
}

impl Outline {
    /// Traces up to the `farthest` column and row from the centre, unless that was done last, as it mostly was.
    #[inline]
    pub fn trace(&mut self, ellipse: Ellipse, farthest: [u32; 2]) {
        if self.traced != Some((ellipse, farthest)) {
            self.retrace(ellipse, farthest);
        }
    }

    /// For each line of a plane, the cells in range about `center` among a word's first `width`.
    pub fn words(&mut self, plane: usize, center: i64, width: usize) -> &[u64] {
        let (made_for, words) = &mut self.words;
        if made_for.replace((plane, center, width)) != Some((plane, center, width)) {
            let on_map = bits_between(0, width as i64 - 1);
            words.clear();
            if center <= CENTER && !self.centered_words[plane].is_empty() {
                words.extend(self.centered_words[plane].iter().map(|word| word >> (CENTER - center) & on_map));
            } else {
                words.extend(self.half_widths[plane].iter().map(|half_width| about(center, *half_width) & on_map));
            }
        }
        words
    }

    fn retrace(&mut self, ellipse: Ellipse, farthest: [u32; 2]) {
        (self.traced, self.words.0) = (Some((ellipse, farthest)), None);
        let reach = [0, 1].map(|axis| ellipse.reach()[axis].min(farthest[axis]));
        for (plane, half_widths) in self.half_widths.iter_mut().enumerate() {
            let (mut across, mut widest) = (reach[plane], 0);
            half_widths.clear();
            for depth in 0..=reach[1 - plane] {
                while !ellipse.contains(if plane == 0 { [across, depth] } else { [depth, across] }) {
                    across -= 1;
                }
                half_widths.push(across as i32);
                widest = widest.max(across.min(depth));
            }
            self.widest[plane] = widest;
        }
        let fits = (0..2).all(|plane| i64::from(self.widest[plane]) <= CENTER && self.half_widths[plane].len() <= 64);
        for (words, half_widths) in self.centered_words.iter_mut().zip(&self.half_widths) {
            words.clear();
            words.extend(half_widths.iter().take_while(|_| fits).map(|half_width| about(CENTER, *half_width)));
        }
    }
}

fn about(center: i64, half_width: i32) -> u64 {
    bits_between(center - i64::from(half_width), center + i64::from(half_width))
}
