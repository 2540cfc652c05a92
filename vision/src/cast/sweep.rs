//! Albert Ford's symmetric shadowcasting, a run of cells at a time.
//!
//! A beam is an interval of slopes. On each line it lights the floor whose centres it covers and the walls that it
//! touches, then narrows or splits about those walls. Cells out of range or off the map are skipped: their shadows
//! fall only on cells that are too.

use super::patch::{Patch, bits_between};
use crate::grid::{Cell, Grid};

/// Slopes and columns are fixed-point, which is exact here. A beam's true edge is a multiple of 1 / (2 · depth), at
/// least 2⁻¹⁴, and the computed one is within 2⁻²¹ of it; so a bias between the two settles every tie as fractions do.
const FRACTION: u32 = 48;
const ONE: i64 = 1 << FRACTION;
const HALF: i64 = ONE / 2;
const BIAS: i64 = ONE >> 17;

/// 1 / (2 · depth), which spares a division for each shadow.
static HALF_RECIPROCALS: [i64; Grid::MAX_SIDE as usize] = {
    let mut table = [0; Grid::MAX_SIDE as usize];
    let mut depth = 1;
    while depth < table.len() {
        table[depth] = HALF / depth as i64;
        depth += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Beam {
    /// The line that it has passed.
    depth: usize,
    start_slope: i64,
    end_slope: i64,
    /// The open columns by which it passed that line.
    first: i64,
    last: i64,
}

/// The two quarters of one plane about a viewer.
pub(super) struct Sweep<'a> {
    pub blocked: &'a Patch,
    pub center: Cell,
    pub half_widths: &'a [i32],
    pub seals_diagonals: bool,
}

impl Sweep<'_> {
    /// Sets the lit cells in `seen`, which covers the same area as `blocked`.
    pub fn run(&self, seen: &mut Patch, beams: &mut Vec<Beam>) {
        for direction in [-1, 1] {
            // Up to a radius of 44 cells, a quarter's line is one word.
            match (self.blocked.width <= 64, self.seals_diagonals) {
                (true, false) => self.quarter::<true, false>(direction, &mut seen.words, beams),
                (true, true) => self.quarter::<true, true>(direction, &mut seen.words, beams),
                (false, false) => self.quarter::<false, false>(direction, &mut seen.words, beams),
                (false, true) => self.quarter::<false, true>(direction, &mut seen.words, beams),
            }
        }
    }

    fn quarter<const NARROW: bool, const SEAL: bool>(&self, direction: isize, seen: &mut [u64], beams: &mut Vec<Beam>) {
        let patch = self.blocked;
        let center = i64::from(self.center.column - patch.corner.column);
        let center_line = (self.center.row - patch.corner.row) as usize;
        let deepest = if direction < 0 { center_line } else { patch.lines - 1 - center_line };
        let half_widths = &self.half_widths[..=deepest];
        let last_column = patch.width as i64 - 1;
        let line_at = |depth: usize| Line::<NARROW> {
            words: &patch.words,
            stride: patch.lines,
            index: center_line.wrapping_add_signed(direction * depth as isize),
        };

        beams.push(Beam { depth: 0, start_slope: -ONE, end_slope: ONE, first: center, last: center });
        while let Some(mut beam) = beams.pop() {
            while let Some(&half_width) = half_widths.get(beam.depth + 1) {
                beam.depth += 1;
                let (depth, line) = (beam.depth, line_at(beam.depth));
                let start = (center << FRACTION) + beam.start_slope * depth as i64;
                let end = (center << FRACTION) + beam.end_slope * depth as i64;
                let mut min = ((start + HALF + BIAS) >> FRACTION).max((center - i64::from(half_width)).max(0));
                let mut max = ((end + HALF - BIAS) >> FRACTION).min((center + i64::from(half_width)).min(last_column));
                if SEAL && min <= max {
                    // A beam that steps sideways between two walls is passing through the corner where they touch.
                    let sealed = |to, from| line_at(depth - 1).is_wall(to) && line.is_wall(from) && !line.is_wall(to);
                    min += i64::from(min < beam.first && sealed(min, beam.first));
                    max -= i64::from(max > beam.last && sealed(max, beam.last));
                }
                if min > max {
                    break;
                }
                let first_center = ((start + ONE - BIAS) >> FRACTION).max(min);
                let last_center = ((end + BIAS) >> FRACTION).min(max);
                if line.next_wall(min, max) > max {
                    line.light(seen, first_center, last_center);
                    (beam.first, beam.last) = (min, max);
                    continue;
                }
                let first_lit = if line.is_wall(min) { min } else { first_center };
                line.light(seen, first_lit, if line.is_wall(max) { max } else { last_center });

                let slope_before = |column: i64| (2 * (column - center) - 1) * HALF_RECIPROCALS[depth];
                let mut first = line.next_floor(min, max);
                if first > max {
                    break;
                }
                beam = loop {
                    let wall = line.next_wall(first, max);
                    let part = Beam {
                        depth,
                        start_slope: if first > min { slope_before(first) } else { beam.start_slope },
                        end_slope: if wall <= max { slope_before(wall) } else { beam.end_slope },
                        first,
                        last: max.min(wall - 1),
                    };
                    first = line.next_floor(wall, max);
                    if first > max {
                        break part;
                    }
                    beams.push(part);
                };
            }
        }
    }
}

/// One line of a patch. With `NARROW` it is known to be a single word.
#[derive(Clone, Copy)]
struct Line<'a, const NARROW: bool> {
    words: &'a [u64],
    stride: usize,
    index: usize,
}

impl<const NARROW: bool> Line<'_, NARROW> {
    #[inline(always)]
    fn word_of(self, column: i64) -> usize {
        if NARROW { self.index } else { column as usize / 64 * self.stride + self.index }
    }

    #[inline(always)]
    fn is_wall(self, column: i64) -> bool {
        self.words[self.word_of(column)] >> (column & 63) & 1 == 1
    }

    #[inline(always)]
    fn next_wall(self, from: i64, max: i64) -> i64 {
        self.next_set(from, max, 0)
    }

    #[inline(always)]
    fn next_floor(self, from: i64, max: i64) -> i64 {
        self.next_set(from, max, !0)
    }

    /// The first column from `from` whose bit differs from `flip`'s, or any column past `max`.
    #[inline(always)]
    fn next_set(self, mut from: i64, max: i64, flip: u64) -> i64 {
        while NARROW || from <= max {
            let rest = (self.words[self.word_of(from)] ^ flip) >> (from & 63);
            if NARROW || rest != 0 {
                return from + i64::from(rest.trailing_zeros());
            }
            from = (from | 63) + 1;
        }
        from
    }

    /// Sets `first..=last` in a patch of the same shape. The range may be empty.
    #[inline(always)]
    fn light(self, seen: &mut [u64], first: i64, last: i64) {
        if NARROW {
            let bits = u64::MAX << (first & 63) & u64::MAX >> (!last & 63);
            seen[self.index] |= if first <= last { bits } else { 0 };
        } else {
            for strip in first >> 6..(last >> 6) + 1 {
                seen[self.word_of(strip * 64)] |= bits_between(first - strip * 64, last - strip * 64);
            }
        }
    }
}
