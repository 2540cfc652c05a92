//! Taking some directions out of a sweep where they come to a link.

use super::{Beam, ONE};

/// An interval thinner than this is rounding.
const THINNEST: i64 = ONE >> 31;

/// Directions that leave the sweep. No two cuts of a quarter overlap.
#[derive(Clone, Copy)]
pub(in crate::cast) struct Cut {
    /// The last line on which they are swept with the rest.
    pub depth: usize,
    /// The last on which they are swept apart, and the columns that are still on their way there. A link that runs
    /// away from the viewer takes several lines to pass. Only the narrow sweep does this.
    pub last_depth: usize,
    pub columns: u64,
    pub slopes: [i64; 2],
    /// What the caller knows it by.
    pub name: usize,
}

/// Directions that were still unblocked when they left the sweep.
#[derive(Clone, Copy)]
pub(in crate::cast) struct Piece {
    pub name: usize,
    pub depth: usize,
    pub slopes: [f64; 2],
}

#[derive(Default)]
pub(in crate::cast) struct Cuts {
    /// For the quarter towards the plane's earlier lines, and for the other.
    pub planned: [Vec<Cut>; 2],
    pub pieces: Vec<Piece>,
}

impl Cuts {
    pub fn clear(&mut self) {
        self.planned.iter_mut().for_each(Vec::clear);
        self.pieces.clear();
    }
}

pub(in crate::cast) fn fixed_slopes(slopes: [f64; 2]) -> [i64; 2] {
    [(slopes[0] * ONE as f64) as i64, (slopes[1] * ONE as f64) as i64]
}

impl<Gap: Copy> Beam<Gap> {
    /// The place of the first cut that it comes to by the `deepest` line.
    #[inline(always)]
    pub(super) fn next_cut(&self, cuts: &[Cut], deepest: usize) -> Option<usize> {
        let (mut found, mut depth) = (usize::MAX, deepest + 1);
        for (place, cut) in cuts.iter().enumerate() {
            let [start, end] = self.overlap(cut);
            let is_sooner = (end - start > THINNEST) & (cut.depth < depth);
            (found, depth) = std::hint::select_unpredictable(is_sooner, (place, cut.depth), (found, depth));
        }
        (found != usize::MAX).then_some(found)
    }

    /// Returns its part inside a cut, and puts the rest back among the `waiting`.
    #[inline(always)]
    pub(super) fn split(self, cut: &Cut, waiting: &mut Vec<Self>) -> Option<Self> {
        let [start, end] = self.overlap(cut);
        if end - start <= THINNEST {
            waiting.push(self);
            return None;
        }
        if start - self.start_slope > THINNEST {
            waiting.push(Self { end_slope: start, ..self });
        }
        if self.end_slope - end > THINNEST {
            waiting.push(Self { start_slope: end, ..self });
        }
        Some(Self { start_slope: start, end_slope: end, ..self })
    }

    pub(super) fn piece_of(&self, cut: &Cut) -> Piece {
        let slopes = [self.start_slope as f64 / ONE as f64, self.end_slope as f64 / ONE as f64];
        Piece { name: cut.name, depth: self.depth, slopes }
    }

    #[inline(always)]
    fn overlap(&self, cut: &Cut) -> [i64; 2] {
        [self.start_slope.max(cut.slopes[0]), self.end_slope.min(cut.slopes[1])]
    }
}
