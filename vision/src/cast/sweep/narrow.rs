//! The sweep where a line is one word, as it is up to a radius of 45 cells. Most games' viewers take this path.

use std::hint::select_unpredictable;

use super::cuts::{Cut, Cuts, Piece, fixed_slopes};
use super::{Beam, FRACTION, Sweep, slope_before};

/// The most lines in a quarter, counting the viewer's own.
pub(in crate::cast) const MAX_LINES: usize = 64;

/// Lines are so few here that a beam's edges fit in 32 bits, whose top byte is a column from -63 to 127. True edges
/// are multiples of 1/254 at the finest and computed ones within 2⁻¹⁸ of them, so the bias settles ties as before.
const EDGE_FRACTION: u32 = 24;
const CELL: u32 = 1 << EDGE_FRACTION;
const EDGE_BIAS: u32 = CELL >> 16;

/// The bits from a column on, and those before it, by that column as a byte. Looking them up is faster than clamping
/// and shifting.
static MASKS: [[u64; 256]; 2] = {
    let mut table = [[u64::MAX; 256], [0; 256]];
    let mut column = 0;
    while column < 192 {
        table[0][column] = u64::MAX.unbounded_shl(column as u32);
        table[1][column] = !table[0][column];
        column += 1;
    }
    table
};

/// The columns from one edge to another, each of which is first moved by some part of a cell.
#[inline(always)]
fn bits([start, end]: [u32; 2], [to_first, to_end]: [u32; 2]) -> u64 {
    let column = |edge: u32, offset| (edge.wrapping_add(offset) >> EDGE_FRACTION) as usize;
    MASKS[0][column(start, to_first)] & MASKS[1][column(end, to_end)]
}

/// For the cells that a beam touches, and for those whose centres it covers.
const TOUCHED: [u32; 2] = [CELL / 2 + EDGE_BIAS, CELL + CELL / 2 - EDGE_BIAS];
const CENTERS: [u32; 2] = [CELL - EDGE_BIAS, CELL + EDGE_BIAS];

#[derive(Default)]
pub(in crate::cast) struct Beams {
    waiting: Vec<Beam<u64>>,
    /// Those that have been split off by the cut at some place, and have lines left to pass.
    apart: Vec<(usize, Beam<u64>)>,
}

/// One quarter's lines, from the viewer's. With `BACKWARDS`, that is the last of `blocked` and `seen`.
pub(in crate::cast) struct Lines<'a, const BACKWARDS: bool> {
    pub blocked: &'a [u64],
    pub seen: &'a mut [u64],
    pub in_range: &'a [u64],
    pub center: i64,
}

pub(super) fn sweep(
    sweep: &Sweep,
    center: i64,
    line: usize,
    in_range: &[u64],
    seen: &mut [u64],
    cuts: &mut Cuts,
    beams: &mut Beams,
) {
    let (blocked, Cuts { planned, pieces }) = (&sweep.blocked.words, cuts);
    let north = Lines::<true> { blocked: &blocked[..=line], seen: &mut seen[..=line], in_range, center };
    north.sweep_whole(sweep.seals_diagonals, &planned[0], pieces, beams);
    let south = Lines::<false> { blocked: &blocked[line..], seen: &mut seen[line..], in_range, center };
    south.sweep_whole(sweep.seals_diagonals, &planned[1], pieces, beams);
}

impl<const BACKWARDS: bool> Lines<'_, BACKWARDS> {
    #[inline(always)]
    fn sweep_whole(self, seals_diagonals: bool, cuts: &[Cut], pieces: &mut Vec<Piece>, beams: &mut Beams) {
        let whole = Beam::whole_quarter(1 << self.center);
        match (cuts.is_empty(), seals_diagonals) {
            (true, false) => self.sweep_plain::<false>(whole, &mut beams.waiting),
            (true, true) => self.sweep_plain::<true>(whole, &mut beams.waiting),
            (false, false) => self.sweep_cut::<false>(whole, cuts, pieces, beams),
            (false, true) => self.sweep_cut::<true>(whole, cuts, pieces, beams),
        }
    }

    /// Sweeps only some directions, from beyond a depth. It seals no diagonal.
    pub fn sweep_windows(
        self,
        windows: impl Iterator<Item = [f64; 2]>,
        depth: usize,
        cuts: &[Cut],
        pieces: &mut Vec<Piece>,
        beams: &mut Beams,
    ) {
        let beam = |[start_slope, end_slope]: [i64; 2]| Beam { depth, gap: 0, start_slope, end_slope };
        beams.waiting.extend(windows.map(fixed_slopes).map(beam));
        match beams.waiting.pop() {
            Some(first) if cuts.is_empty() => self.sweep_plain::<false>(first, &mut beams.waiting),
            Some(first) => self.sweep_cut::<false>(first, cuts, pieces, beams),
            None => {}
        }
    }

    #[inline(never)]
    fn sweep_plain<const SEAL: bool>(mut self, mut beam: Beam<u64>, waiting: &mut Vec<Beam<u64>>) {
        loop {
            self.advance::<SEAL>(beam, usize::MAX, !0, |part| waiting.push(part));
            let Some(next) = waiting.pop() else { return };
            beam = next;
        }
    }

    #[inline(never)]
    fn sweep_cut<const SEAL: bool>(
        mut self,
        mut beam: Beam<u64>,
        cuts: &[Cut],
        pieces: &mut Vec<Piece>,
        beams: &mut Beams,
    ) {
        let Beams { waiting, apart } = beams;
        loop {
            let place = beam.next_cut(cuts, self.blocked.len() - 1);
            let arrived = self.advance::<SEAL>(beam, place.map_or(usize::MAX, |place| cuts[place].depth), !0, |part| {
                waiting.push(part)
            });
            if let (Some(beam), Some(place)) = (arrived, place) {
                apart.extend(beam.split(&cuts[place], waiting).map(|inside| (place, inside)));
            }
            let Some(next) = waiting.pop() else { break };
            beam = next;
        }
        while let Some((place, beam)) = apart.pop() {
            let cut = &cuts[place];
            let arrived = self.advance::<SEAL>(beam, cut.last_depth, cut.columns, |part| apart.push((place, part)));
            pieces.extend(arrived.map(|beam| beam.piece_of(cut)));
        }
    }

    /// Takes a beam as far as a line, heeding only some columns, and hands on each part that splits off it. Returns
    /// what is left of it there.
    #[inline(always)]
    fn advance<const SEAL: bool>(
        &mut self,
        mut beam: Beam<u64>,
        until: usize,
        columns: u64,
        mut hand_on: impl FnMut(Beam<u64>),
    ) -> Option<Beam<u64>> {
        let (blocked, center, lines) = (self.blocked, self.center, self.blocked.len());
        let (seen, in_range) = (&mut self.seen[..lines], &self.in_range[..lines]);
        let index = |depth: usize| if BACKWARDS { lines - 1 - depth } else { depth };
        let end = until.saturating_add(1).min(lines);
        loop {
            let steps = [beam.start_slope, beam.end_slope].map(|slope| (slope >> (FRACTION - EDGE_FRACTION)) as u32);
            let mut edges = steps.map(|step| step.wrapping_mul(beam.depth as u32).wrapping_add(center as u32 * CELL));
            let (mut depth, mut gap) = (beam.depth, beam.gap);
            let (walls, mut open) = loop {
                if depth + 1 >= end {
                    return Some(Beam { depth, gap, ..beam });
                }
                depth += 1;
                edges = [edges[0].wrapping_add(steps[0]), edges[1].wrapping_add(steps[1])];
                let line = blocked[index(depth)] & columns;
                let mut touched = bits(edges, TOUCHED) & in_range[depth];
                if touched == 0 {
                    // A beam that has left the word beyond the columns heeded was not stopped.
                    return (columns != !0).then_some(beam);
                }
                if SEAL {
                    let ahead = line & gap;
                    touched &= !((ahead << 1 | ahead >> 1) & blocked[index(depth - 1)] & columns & !line);
                    gap = touched;
                }
                seen[index(depth)] |= touched & (line | bits(edges, CENTERS) & columns);
                if touched & line != 0 || touched == 0 {
                    break (touched & line, touched & !line);
                }
            };
            if open == 0 {
                return None;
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
                hand_on(part);
            };
        }
    }
}
