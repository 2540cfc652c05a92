//! The sweep for any radius.

use super::cuts::Cuts;
use super::{Beam, Reach, Sweep, slope_before};
use crate::bits::bits_between;
use crate::cast::patch::Patch;

pub(super) fn sweep(
    sweep: &Sweep,
    center: i64,
    own_line: usize,
    half_widths: &[i32],
    seen: &mut [u64],
    cuts: &mut Cuts,
    beams: &mut Vec<Beam<[i64; 2]>>,
) {
    let patch = sweep.blocked;
    for ((direction, deepest), planned) in
        [(-1, own_line), (1, patch.lines - 1 - own_line)].into_iter().zip(&cuts.planned)
    {
        let line_at = |depth: usize| Line { patch, index: own_line.wrapping_add_signed(direction * depth as isize) };
        beams.push(Beam::whole_quarter([center, center + 1]));
        while let Some(mut beam) = beams.pop() {
            if let Some(cut) = beam.next_cut(planned, beam.depth).map(|place| &planned[place]) {
                cuts.pieces.extend(beam.split(cut, beams).map(|inside| inside.piece_of(cut)));
                continue;
            }
            if beam.depth == deepest {
                continue;
            }
            beam.depth += 1;
            let (depth, line, Reach { touched, centers }) = (beam.depth, line_at(beam.depth), beam.reach(center));
            let half_width = i64::from(half_widths[depth]);
            let mut first = touched[0].max(center - half_width).max(0);
            let mut end = touched[1].min(center + half_width + 1).min(patch.width as i64);
            if sweep.seals_diagonals && first < end {
                let sealed = |to, ahead| line_at(depth - 1).is_wall(to) && line.is_wall(ahead) && !line.is_wall(to);
                first += i64::from(first < beam.gap[0] && sealed(first, beam.gap[0]));
                end -= i64::from(end > beam.gap[1] && sealed(end - 1, beam.gap[1] - 1));
            }
            if first >= end {
                continue;
            }
            let first_lit = if line.is_wall(first) { first } else { centers[0].max(first) };
            line.light(seen, first_lit, if line.is_wall(end - 1) { end } else { centers[1].min(end) });

            let mut floor = line.next(false, first, end);
            while floor < end {
                let wall = line.next(true, floor, end);
                beams.push(Beam {
                    depth,
                    gap: [floor, wall],
                    start_slope: if floor > first { slope_before(floor - center, depth) } else { beam.start_slope },
                    end_slope: if wall < end { slope_before(wall - center, depth) } else { beam.end_slope },
                });
                floor = line.next(false, wall, end);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    patch: &'a Patch,
    index: usize,
}

impl Line<'_> {
    fn word_of(self, column: i64) -> usize {
        column as usize / 64 * self.patch.lines + self.index
    }

    fn is_wall(self, column: i64) -> bool {
        self.patch.words[self.word_of(column)] >> (column & 63) & 1 == 1
    }

    /// The first column from `from` that is a wall, or that is not; `end` if none comes before it.
    fn next(self, wall: bool, mut from: i64, end: i64) -> i64 {
        while from < end {
            let word = self.patch.words[self.word_of(from)];
            let rest = if wall { word } else { !word } >> (from & 63);
            if rest != 0 {
                return end.min(from + i64::from(rest.trailing_zeros()));
            }
            from = (from | 63) + 1;
        }
        end
    }

    /// Sets the columns `first..end` in a patch of the same shape.
    fn light(self, seen: &mut [u64], first: i64, end: i64) {
        for start in (first & !63..end).step_by(64) {
            seen[self.word_of(start)] |= bits_between(first - start, end - 1 - start);
        }
    }
}
