//! Finds the exact area that polygons cover in each pixel.
//!
//! Each line adds, to the pixels that it crosses, the change in coverage from one pixel to the next. A sum along each
//! row then gives the coverage, as in FreeType. Only the columns that a line touched are visited.

use std::ops::Range;

use glam::{Affine2, DVec2, IVec2, Vec2};

use super::spans::{BAND, Column, EMPTY, PixelArea, SpanArena};
use crate::ui::vector::contours::Contours;
use crate::ui::vector::style::FillRule;

/// The columns that one word of marks stands for.
const WORD: usize = u64::BITS as usize;
/// The work done is checked after this many lines.
const LINES_PER_CHECK: usize = 4096;
/// In pixels. A line that rises less covers nothing.
const LEVEL: f32 = 1e-6;
const ROWS: usize = BAND as usize;
/// A larger area is done a slab of bands at a time, which keeps the sums to 16 MiB.
const MOST_COLUMNS: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Rasteriser {
    /// Band by band. All zero between shapes, as is `touched`.
    changes: Vec<[f32; ROWS]>,
    /// A bit for each column of `changes`.
    touched: Vec<u64>,
    /// The columns of a band, in whole words of `touched`.
    stride: usize,
    size: Vec2,
    /// How many pixels lines have crossed, for the caller to limit and to reset.
    pub work: f64,
}

impl Rasteriser {
    /// Past this much work it stops short.
    pub const MOST_WORK: f64 = 5e8;

    pub fn fill(
        &mut self,
        contours: &Contours,
        rule: FillRule,
        transform: &Affine2,
        area: PixelArea,
        arena: &mut SpanArena,
    ) -> Range<usize> {
        let width = (area.max.x - area.min.x) as usize;
        // A line on the right edge changes two columns beyond it.
        self.stride = (width + 2).next_multiple_of(WORD);
        let (bands, slab) = (area.bands(), (MOST_COLUMNS / self.stride).max(1));
        arena.collect(|arena| {
            for first in bands.clone().step_by(slab) {
                let count = slab.min((bands.end - first) as usize);
                if self.changes.len() < count * self.stride {
                    self.changes.resize(count * self.stride, [0.0; ROWS]);
                    self.touched.resize(count * self.stride / WORD, 0);
                }
                self.size = Vec2::new(width as f32, (count * ROWS) as f32);
                let translation = transform.translation - IVec2::new(area.min.x, first * BAND).as_vec2();
                contours.polygons().for_each(|corners| self.polygon(corners, &Affine2 { translation, ..*transform }));
                for band in 0..count {
                    self.sum_band(band, rule, IVec2::new(area.min.x, first + band as i32), arena);
                }
            }
        })
    }

    fn polygon(&mut self, corners: &[Vec2], transform: &Affine2) {
        let size = self.size;
        let place = |corner: Vec2| {
            let point = transform.transform_point2(corner);
            (point, point.x >= 0.0 && point.y >= 0.0 && point.x <= size.x && point.y <= size.y)
        };
        let (mut from, mut from_inside) = place(corners[corners.len() - 1]);
        for run in corners.chunks(LINES_PER_CHECK) {
            if self.work > Self::MOST_WORK {
                return;
            }
            for (to, to_inside) in run.iter().copied().map(place) {
                if from_inside && to_inside {
                    self.line(from, to)
                } else {
                    self.cut_line(from, to)
                }
                (from, from_inside) = (to, to_inside);
            }
        }
    }

    /// What lies to the left of the area is pressed onto its edge, where it still counts towards each row's winding.
    fn cut_line(&mut self, from: Vec2, to: Vec2) {
        let (low, high) = (from.min(to), from.max(to));
        if high.y <= 0.0 || low.y >= self.size.y || low.x >= self.size.x || from.y == to.y {
            return;
        }
        let (size, from, to) = (self.size.as_dvec2(), from.as_dvec2(), to.as_dvec2());
        let run = (to.x - from.x) / (to.y - from.y);
        let [first, last] = [from.y, to.y].map(|y| y.clamp(0.0, size.y));
        let at = |y: f64| DVec2::new((from.x + (y - from.y) * run).clamp(0.0, size.x), y).as_vec2();
        let mut start = at(first);
        for side in if to.x > from.x { [0.0, size.x] } else { [size.x, 0.0] } {
            if f64::from(low.x) < side && side < f64::from(high.x) {
                let y = from.y + (side - from.x) / run;
                let crossing = if (first.min(last)..=first.max(last)).contains(&y) {
                    DVec2::new(side, y).as_vec2()
                } else {
                    start
                };
                self.line(std::mem::replace(&mut start, crossing), crossing);
            }
        }
        self.line(start, at(last));
    }

    #[inline]
    fn line(&mut self, from: Vec2, to: Vec2) {
        let (sign, top, bottom) = if from.y < to.y { (1.0, from, to) } else { (-1.0, to, from) };
        let height = bottom.y - top.y;
        if height < LEVEL || !(bottom.x - top.x).is_finite() {
            return;
        }
        self.work += f64::from(height + (bottom.x - top.x).abs());
        let run = (bottom.x - top.x) / height;
        let (mut row, mut y, mut x) = (top.y as i32, top.y, top.x);
        loop {
            let floor = (row + 1) as f32;
            if bottom.y <= floor {
                return self.cross_row(row as usize, x, bottom.x, sign * (bottom.y - y));
            }
            let next = top.x + run * (floor - top.y);
            self.cross_row(row as usize, x, next, sign * (floor - y));
            (row, y, x) = (row + 1, floor, next);
        }
    }

    /// Adds the part of a line that lies in one row, and is `height` of that row high.
    #[inline(always)]
    fn cross_row(&mut self, row: usize, from: f32, to: f32, height: f32) {
        let (left, right) = if from < to { (from, to) } else { (to, from) };
        let (first, last) = (left as i32, right as i32);
        let (band, lane) = (row / ROWS * self.stride, row % ROWS);
        let mut add = |x: i32, part: f32, middle: f32| {
            let (column, beyond) = (band + x as usize, part * (middle - x as f32));
            self.touched[column / WORD] |= 1 << (column % WORD);
            let pair = &mut self.changes[column..column + 2];
            pair[0][lane] += part - beyond;
            pair[1][lane] += beyond;
        };
        if first == last {
            return add(first, height, (left + right) / 2.0);
        }
        let (rise, mut start) = (height / (right - left), left);
        for x in first..last {
            let end = (x + 1) as f32;
            add(x, rise * (end - start), (start + end) / 2.0);
            start = end;
        }
        add(last, rise * (right - start), (start + right) / 2.0);
    }

    /// `origin` holds the x of the band's first column, and the band's own number.
    fn sum_band(&mut self, band: usize, rule: FillRule, origin: IVec2, arena: &mut SpanArena) {
        let (width, words) = (self.size.x as usize, self.stride / WORD);
        let changes = &mut self.changes[band * self.stride..][..self.stride];
        let place = |range: Range<usize>| origin.x + range.start as i32..origin.x + range.end as i32;
        let (mut winding, mut column, mut done, mut carry) = ([0.0; ROWS], EMPTY, 0, 0);
        for (word, marks) in self.touched[band * words..][..words].iter_mut().enumerate() {
            // A mark stands for its column and the next.
            let mut bits = *marks | *marks << 1 | carry;
            carry = std::mem::take(marks) >> (WORD - 1);
            while bits != 0 {
                let skipped = bits.trailing_zeros();
                let length = (bits >> skipped).trailing_ones();
                bits &= u64::MAX.unbounded_shl(skipped + length);
                let start = word * WORD + skipped as usize;
                let run = start.min(width)..(start + length as usize).min(width);
                if !run.is_empty() {
                    arena.add_even(origin.y, place(done..run.start), column);
                    arena.open(origin.y, place(run.clone()));
                    arena.columns.extend(changes[run.clone()].iter_mut().map(|change| {
                        winding.iter_mut().zip(std::mem::take(change)).for_each(|(sum, change)| *sum += change);
                        coverage(winding, rule)
                    }));
                    (column, done) = (coverage(winding, rule), run.end);
                }
            }
        }
        arena.add_even(origin.y, place(done..width), column);
        changes[width..width + 2].fill([0.0; ROWS]);
    }
}

#[inline(always)]
fn coverage(winding: [f32; ROWS], rule: FillRule) -> Column {
    /// Adding this rounds a small number to a whole one, in the low bits. Unlike `round` and `as`, it vectorises.
    const ROUNDER: f32 = 12_582_912.0;
    let share = match rule {
        FillRule::NonZero => winding.map(f32::abs).map(|sum| if sum < 1.0 { sum } else { 1.0 }),
        FillRule::EvenOdd => winding.map(|sum| (sum - 2.0 * (sum / 2.0 + ROUNDER - ROUNDER)).abs()),
    };
    share.map(|share| (share * 255.0 + ROUNDER).to_bits() as u8)
}
