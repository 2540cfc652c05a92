//! Taking some directions out of a sweep where they come near a link.

use super::{Beam, ONE};

/// An interval thinner than this is rounding.
const THINNEST: i64 = ONE >> 31;

#[derive(Clone, Copy)]
struct Cut {
    /// The last line that these directions are swept on.
    depth: usize,
    slopes: [i64; 2],
    name: usize,
}

/// Directions that were still unblocked when they were cut out.
pub(in crate::cast) struct Piece {
    pub cut: usize,
    pub depth: usize,
    pub slopes: [f64; 2],
}

#[derive(Default)]
pub(in crate::cast) struct Cuts {
    /// For the quarter towards the plane's earlier lines, and for the other; by ascending depth.
    planned: [Vec<Cut>; 2],
    /// Those of one cut are together.
    pub pieces: Vec<Piece>,
}

/// The beams that have yet to be swept, and those that have been as far as the next cut.
pub(super) struct Beams<Gap> {
    pub waiting: Vec<Beam<Gap>>,
    pub arrived: Vec<Beam<Gap>>,
}

impl<Gap> Default for Beams<Gap> {
    fn default() -> Self {
        Self { waiting: Vec::new(), arrived: Vec::new() }
    }
}

impl Cuts {
    pub fn clear(&mut self) {
        self.planned.iter_mut().for_each(Vec::clear);
        self.pieces.clear();
    }

    pub fn add(&mut self, half: usize, depth: usize, slopes: [f64; 2], name: usize) {
        let place = self.planned[half].partition_point(|cut| cut.depth <= depth);
        self.planned[half].insert(place, Cut { depth, slopes: slopes.map(|slope| (slope * ONE as f64) as i64), name });
    }

    /// Has `advance` take the waiting beams of a quarter to the depth of each cut in turn, and then to the `deepest`.
    #[inline(always)]
    pub(super) fn sweep<Gap: Copy>(
        &mut self,
        half: usize,
        whole: Beam<Gap>,
        deepest: usize,
        beams: &mut Beams<Gap>,
        mut advance: impl FnMut(&mut Beams<Gap>, usize),
    ) {
        beams.waiting.push(whole);
        for cut in self.planned[half].iter().take_while(|cut| cut.depth <= deepest) {
            advance(beams, cut.depth);
            for beam in beams.arrived.drain(..) {
                let [start, end] = [beam.start_slope.max(cut.slopes[0]), beam.end_slope.min(cut.slopes[1])];
                if end - start <= THINNEST {
                    beams.waiting.push(beam);
                    continue;
                }
                let slopes = [start, end].map(|slope| slope as f64 / ONE as f64);
                self.pieces.push(Piece { cut: cut.name, depth: cut.depth, slopes });
                let sides = [Beam { end_slope: start, ..beam }, Beam { start_slope: end, ..beam }];
                beams.waiting.extend(sides.into_iter().filter(|side| side.end_slope - side.start_slope > THINNEST));
            }
        }
        advance(beams, deepest);
        beams.arrived.clear();
    }
}
