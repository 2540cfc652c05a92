//! The sweep where a line is one word, as it is up to a radius of 45 cells. Most games' viewers take this path.

use std::hint::select_unpredictable;

use super::cuts::{Cut, Cuts, Piece, fixed_slopes};
use super::{Beam, Sweep, slope_before};

/// The most lines in a quarter, counting the viewer's own.
pub(in crate::cast) const MAX_LINES: usize = 64;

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
        while beam.depth + 1 < end {
            beam.depth += 1;
            let (depth, reach) = (beam.depth, beam.reach(center));
            let line = blocked[index(depth)] & columns;
            let mut touched = bits(reach.touched) & in_range[depth];
            if SEAL {
                let ahead = line & beam.gap;
                touched &= !((ahead << 1 | ahead >> 1) & blocked[index(depth - 1)] & columns & !line);
            }
            let (walls, mut open) = (touched & line, touched & !line);
            seen[index(depth)] |= walls | touched & bits(reach.centers) & columns;
            if open == 0 {
                // A beam that has left the word beyond the columns heeded was not stopped.
                let has_left = columns != !0 && bits(reach.touched) & in_range[depth] & columns == 0;
                return has_left.then_some(beam);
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
                hand_on(part);
            };
        }
        Some(beam)
    }
}
