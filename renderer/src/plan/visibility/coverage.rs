//! One bit for each sample of a view: whether anything farther away could still show there.
//!
//! Across, positions are in pixels from the first pixel's centre. Down, they are in rows of samples, of which a pixel
//! has one for each of its samples.

use std::ops::{ControlFlow, Range};

use glam::{IVec2, Vec2, Vec4};

use crate::plan::screen::PixelBox;

/// For one, two, four and eight samples a pixel, how far to the right the standard sample of each of eight rows is, in
/// pixels.
pub(super) const SAMPLE_COLUMNS: [[f32; 8]; 4] = [
    [0.0; 8],
    [0.0, 0.5, 0.0, 0.5, 0.0, 0.5, 0.0, 0.5],
    [0.25, 0.75, 0.0, 0.5, 0.25, 0.75, 0.0, 0.5],
    [0.875, 0.25, 0.5, 0.0, 0.75, 0.375, 0.125, 0.625],
];
/// A quadrilateral that has been cut by every plane of a view has fewer corners than this.
pub(super) const MAX_CORNERS: usize = 16;

/// A convex polygon, as the lines that bound each row on the left and on the right.
pub(super) struct Convex {
    /// For the left and the right: a line's x at `min.y`, and its slope.
    lines: [[Vec2; MAX_CORNERS]; 2],
    counts: [usize; 2],
    min: Vec2,
    max: Vec2,
}

impl Convex {
    /// The polygon with these `corners`, in either winding, with each side moved out by `growth` across and down.
    pub fn new(corners: &[Vec2], growth: Vec2) -> Self {
        let (min, max) = corners.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        let mut convex =
            Self { lines: [[Vec2::ZERO; MAX_CORNERS]; 2], counts: [0; 2], min: min - growth, max: max + growth };
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let clockwise = sides.clone().map(|(&a, &b)| (a - min).perp_dot(b - min)).sum::<f32>() > 0.0;
        // A level side is taken care of by the bounding box.
        for (&a, &b) in sides.filter(|(a, b)| (b.y - a.y).abs() > growth.y / 16.0).take(MAX_CORNERS) {
            let (right, slope) = ((b.y > a.y) == clockwise, (b.x - a.x) / (b.y - a.y));
            let (side, outwards) = (usize::from(right), growth.x + growth.y * slope.abs());
            let x = a.x + slope * (convex.min.y - a.y) + if right { outwards } else { -outwards };
            convex.lines[side][convex.counts[side]] = Vec2::new(x, slope);
            convex.counts[side] += 1;
        }
        convex
    }
}

#[derive(Clone, Default)]
pub(crate) struct Coverage {
    /// The pixels across.
    columns: Range<i32>,
    rows: Range<i32>,
    /// Rows for each pixel, as a power of two.
    shift: u32,
    /// Row by row, in words that begin at multiples of 64 pixels.
    open: Vec<u64>,
    words_per_row: usize,
}

impl Coverage {
    fn closed(columns: Range<i32>, rows: Range<i32>, shift: u32) -> Self {
        let words_per_row = ((columns.end + 63) / 64 - columns.start / 64) as usize;
        Self { open: vec![0; words_per_row * rows.len()], words_per_row, columns, rows, shift }
    }

    /// Every sample of `area` open.
    pub fn new(area: PixelBox, shift: u32) -> Self {
        let mut coverage = Self::closed(area.min.x..area.max.x, area.min.y << shift..area.max.y << shift, shift);
        let first: Vec<_> = words(coverage.columns.clone()).map(|(_, bits)| bits).collect();
        coverage.open.chunks_exact_mut(first.len()).for_each(|row| row.copy_from_slice(&first));
        coverage
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.open[..])
    }

    /// Where a pixel's sample in a row is.
    pub(super) fn position(&self, sample: IVec2) -> Vec2 {
        sample.as_vec2() + Vec2::X * SAMPLE_COLUMNS[self.shift as usize][sample.y as usize % 8]
    }

    fn place(&self, row: i32, word: i32) -> usize {
        (row - self.rows.start) as usize * self.words_per_row + (word - self.columns.start / 64) as usize
    }

    pub(super) fn is_open(&self, sample: IVec2) -> bool {
        self.open[self.place(sample.y, sample.x / 64)] >> (sample.x % 64) & 1 != 0
    }

    /// A sample within a pixel of a position, if that one is open.
    pub(super) fn open_near(&self, position: Vec2) -> Option<IVec2> {
        let sample = (position + Vec2::new(0.25, 0.5)).as_ivec2();
        let inside = position.min_element() >= 0.0 && self.columns.contains(&sample.x) && self.rows.contains(&sample.y);
        (inside && self.is_open(sample)).then_some(sample)
    }

    /// What is needed to find the samples in a polygon, apart from the bits, which the caller may be changing.
    fn scan(&self, first_row: i32) -> Scan {
        Scan {
            columns: self.columns.clone(),
            rows: self.rows.start.max(first_row)..self.rows.end,
            offsets: bytemuck::cast(SAMPLE_COLUMNS[self.shift as usize]),
        }
    }

    /// Closes the samples in a polygon, and says how many rows that took.
    pub(super) fn close(&mut self, shape: &Convex) -> usize {
        let mut rows = 0;
        _ = self.scan(0).spans(shape, |row, span| {
            let (first, last) = (self.place(row, span.start / 64), self.place(row, (span.end - 1) / 64));
            let (before, after) = (!(!0 << (span.start % 64)), !1 << ((span.end - 1) % 64));
            if first == last {
                self.open[first] &= before | after;
            } else {
                self.open[first] &= before;
                self.open[first + 1..last].iter_mut().for_each(|word| *word &= 0);
                self.open[last] &= after;
            }
            rows += 1;
            ControlFlow::<()>::Continue(())
        });
        rows
    }

    /// The first open sample in a polygon, from `first_row` down.
    pub(super) fn first_open(&self, shape: &Convex, first_row: i32) -> Option<IVec2> {
        let found = self.scan(first_row).spans(shape, |row, span| {
            words(span).try_for_each(|(word, bits)| match self.open[self.place(row, word)] & bits {
                0 => ControlFlow::Continue(()),
                open => ControlFlow::Break(IVec2::new(word * 64 + open.trailing_zeros() as i32, row)),
            })
        });
        found.break_value()
    }

    /// The samples of `area` that are open here and inside a polygon.
    pub(super) fn part(&self, area: PixelBox, shape: &Convex) -> Self {
        let overlap = |a: &Range<i32>, b: Range<i32>| a.start.max(b.start)..a.end.min(b.end).max(a.start.max(b.start));
        let rows = overlap(&self.rows, area.min.y << self.shift..area.max.y << self.shift);
        let mut part = Self::closed(overlap(&self.columns, area.min.x..area.max.x), rows, self.shift);
        _ = part.scan(0).spans(shape, |row, span| {
            for (word, bits) in words(span) {
                let place = part.place(row, word);
                part.open[place] = self.open[self.place(row, word)] & bits;
            }
            ControlFlow::<()>::Continue(())
        });
        part
    }

    /// The pixels around all the open samples, if there are any.
    pub fn bounds(&self) -> Option<PixelBox> {
        let (mut any, mut rows) = (vec![0; self.words_per_row], None::<Range<i32>>);
        for (row, words) in self.rows.clone().zip(self.open.chunks_exact(self.words_per_row.max(1))) {
            if words.iter().any(|&word| word != 0) {
                any.iter_mut().zip(words).for_each(|(any, word)| *any |= word);
                rows = Some(rows.map_or(row, |rows| rows.start)..row + 1);
            }
        }
        let (rows, start) = (rows?, self.columns.start / 64 * 64);
        let (first, last) = (any.iter().position(|&word| word != 0)?, any.iter().rposition(|&word| word != 0)?);
        let left = start + (first as u32 * 64 + any[first].trailing_zeros()) as i32;
        let right = start + ((last as u32 + 1) * 64 - any[last].leading_zeros()) as i32;
        let (top, bottom) = (rows.start >> self.shift, (rows.end - 1) >> self.shift);
        Some(PixelBox { min: IVec2::new(left, top), max: IVec2::new(right, bottom + 1) })
    }
}

/// Each word that a span of pixels touches, and its bits there.
fn words(span: Range<i32>) -> impl Iterator<Item = (i32, u64)> {
    let below = |pixels: i32| if pixels >= 64 { !0 } else { (1u64 << pixels.max(0)) - 1 };
    (span.start / 64..(span.end + 63) / 64)
        .map(move |word| (word, below(span.end - word * 64) & !below(span.start - word * 64)))
}

struct Scan {
    columns: Range<i32>,
    rows: Range<i32>,
    /// Of each four rows in turn.
    offsets: [Vec4; 2],
}

impl Scan {
    /// Visits each row in which a polygon has samples, with their pixels. Four rows are worked out at a time.
    #[inline]
    fn spans<B>(&self, shape: &Convex, mut visit: impl FnMut(i32, Range<i32>) -> ControlFlow<B>) -> ControlFlow<B> {
        // Whole numbers are found by truncation, which is floor once nothing is negative.
        let next_row =
            |y: f32| (y + 1.0).clamp(self.rows.start as f32, self.rows.end.max(self.rows.start) as f32) as i32;
        let rows = next_row(shape.min.y)..next_row(shape.max.y);
        let [start, end] = [self.columns.start, self.columns.end].map(|column| Vec4::splat(column as f32));
        for first in (rows.start & !3..rows.end).step_by(4) {
            let offsets = self.offsets[first as usize / 4 % 2];
            let next_pixel = |x: Vec4| (x - offsets + 1.0).max(start).min(end).as_ivec4().to_array();
            let down = Vec4::new(0.0, 1.0, 2.0, 3.0) + (first as f32 - shape.min.y);
            let crossings =
                |side: usize| shape.lines[side][..shape.counts[side]].iter().map(|line| down * line.y + line.x);
            let lefts = next_pixel(crossings(0).fold(Vec4::splat(shape.min.x), Vec4::max));
            let rights = next_pixel(crossings(1).fold(Vec4::splat(shape.max.x), Vec4::min));
            for ((row, left), right) in (first..).zip(lefts).zip(rights) {
                if left < right && rows.contains(&row) {
                    visit(row, left..right)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_closes_just_the_samples_inside_it() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for shift in [0, 1, 2, 3].repeat(10) {
            let area = PixelBox { min: IVec2::new(50, 3), max: IVec2::new(200, 20) };
            let corners = [(); 3].map(|()| Vec2::new(rng.f32() * 250.0, rng.f32() * (25 << shift) as f32));
            let mut coverage = Coverage::new(area, shift);
            coverage.close(&Convex::new(&corners, Vec2::ZERO));
            for sample in (3 << shift..20 << shift).flat_map(|y| (50..200).map(move |x| IVec2::new(x, y))) {
                let at = coverage.position(sample);
                let sides =
                    [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).normalize().perp_dot(at - corners[i]));
                if sides.iter().all(|side| side.abs() > 1e-3) {
                    assert_eq!(coverage.is_open(sample), sides.iter().any(|side| side * sides[0] < 0.0), "{sample}");
                }
            }
        }
    }
}
