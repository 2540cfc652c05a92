//! The sweep where a line is one word, as it is up to a radius of 45 cells. Most games' viewers take this path.

use std::hint::select_unpredictable;

use super::cuts::{Beams, Cuts};
use super::{Beam, Sweep, slope_before};

/// The most lines in a quarter, counting the viewer's own.
pub(super) const MAX_LINES: usize = 64;

/// The bits from a column on, by that column as a byte: a beam's edges stay within -63 to 127. Looking them up is
/// faster than clamping and shifting.
static FROM: [u64; 256] = {
    let mut table = [u64::MAX; 256];
    let mut column = 0;
    while column < 192 {
        table[column] = u64::MAX.unbounded_shl(column as u32);
        column += 1;
    }
    table
};

#[inline(always)]
fn bits([first, end]: [i64; 2]) -> u64 {
    FROM[usize::from(first as u8)] & !FROM[usize::from(end as u8)]
}

#[derive(Default)]
pub(super) struct Scratch {
    beams: Beams<u64>,
    /// The cells in range at each depth.
    in_range: Vec<u64>,
}

pub(super) fn sweep(sweep: &Sweep, center: i64, line: usize, seen: &mut [u64], cuts: &mut Cuts, scratch: &mut Scratch) {
    let (blocked, on_map) = (&sweep.blocked.words, bits([0, sweep.blocked.width as i64]));
    let in_range = |half_width: &i32| {
        let half_width = i64::from(*half_width).min(63);
        bits([center - half_width, center + half_width + 1]) & on_map
    };
    scratch.in_range.clear();
    scratch.in_range.extend(sweep.half_widths.iter().map(in_range));
    let (Scratch { beams, in_range }, whole) = (scratch, Beam::whole_quarter(1 << center));
    let [north, south] = if sweep.seals_diagonals {
        [advance::<true, true>, advance::<false, true>]
    } else {
        [advance::<true, false>, advance::<false, false>]
    };
    cuts.sweep(0, whole, line, beams, |beams, until| {
        north(&blocked[line - until..=line], &mut seen[line - until..=line], center, in_range, beams);
    });
    cuts.sweep(1, whole, blocked.len() - 1 - line, beams, |beams, until| {
        south(&blocked[line..=line + until], &mut seen[line..=line + until], center, in_range, beams);
    });
}

/// Takes the waiting beams to the end of `blocked`. The viewer's line is its first, or with `BACKWARDS` its last.
#[inline(never)]
fn advance<const BACKWARDS: bool, const SEAL: bool>(
    blocked: &[u64],
    seen: &mut [u64],
    center: i64,
    in_range: &[u64],
    beams: &mut Beams<u64>,
) {
    let lines = blocked.len();
    let (seen, in_range) = (&mut seen[..lines], &in_range[..lines]);
    let index = |depth: usize| if BACKWARDS { lines - 1 - depth } else { depth };
    'beams: while let Some(mut beam) = beams.waiting.pop() {
        while beam.depth + 1 < lines {
            beam.depth += 1;
            let (depth, reach) = (beam.depth, beam.reach(center));
            let line = blocked[index(depth)];
            let mut touched = bits(reach.touched) & in_range[depth];
            if SEAL {
                let ahead = line & beam.gap;
                touched &= !((ahead << 1 | ahead >> 1) & blocked[index(depth - 1)] & !line);
            }
            let (walls, mut open) = (touched & line, touched & !line);
            seen[index(depth)] |= walls | touched & bits(reach.centers);
            if open == 0 {
                continue 'beams;
            }
            if walls == 0 {
                beam.gap = open;
                continue;
            }
            beam = loop {
                // Adding its lowest bit clears the first run of open cells, and sets the bit after it.
                let first = open & open.wrapping_neg();
                let carried = open.wrapping_add(first);
                let slope = |bit: u64| slope_before(i64::from(bit.trailing_zeros()) - center, depth);
                let part = Beam {
                    depth,
                    gap: open & !carried,
                    start_slope: select_unpredictable(walls & first >> 1 != 0, slope(open), beam.start_slope),
                    end_slope: select_unpredictable(walls & carried != 0, slope(carried), beam.end_slope),
                };
                open &= carried;
                if open == 0 {
                    break part;
                }
                beams.waiting.push(part);
            };
        }
        beams.arrived.push(beam);
    }
}
