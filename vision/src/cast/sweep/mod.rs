//! Albert Ford's symmetric shadowcasting, a run of cells at a time.
//!
//! A beam is an interval of slopes. On each line it lights the floor whose centres it covers and the walls that it
//! touches, then narrows or splits about those walls. Cells out of range or off the map are skipped: their shadows
//! fall only on cells that are too.
//!
//! With sealed diagonals, a beam may not step sideways into floor when the cell ahead of it and the cell beside it
//! are both walls: it would be passing through the corner where they touch.

mod cuts;
mod narrow;
mod wide;

pub(super) use self::cuts::{Cut, Cuts, Piece, fixed_slopes};
pub(super) use self::narrow::{Beams, Lines, MAX_LINES};
use super::ellipse::Outline;
use super::patch::Patch;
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

/// The slope of the border between a cell and the one before it.
#[inline(always)]
fn slope_before(offset: i64, depth: usize) -> i64 {
    (2 * offset - 1) * HALF_RECIPROCALS[depth]
}

#[derive(Clone, Copy)]
struct Beam<Gap> {
    /// The line that it has passed, and the open cells by which it did.
    depth: usize,
    gap: Gap,
    start_slope: i64,
    end_slope: i64,
}

/// The columns that a beam meets on a line. Each pair is the first column, and the one after the last.
struct Reach {
    touched: [i64; 2],
    centers: [i64; 2],
}

impl<Gap> Beam<Gap> {
    fn whole_quarter(gap: Gap) -> Self {
        Self { depth: 0, gap, start_slope: -ONE, end_slope: ONE }
    }

    #[inline(always)]
    fn reach(&self, center: i64) -> Reach {
        let [start, end] = [self.start_slope, self.end_slope].map(|slope| center * ONE + slope * self.depth as i64);
        Reach {
            touched: [(start + HALF + BIAS) >> FRACTION, (end + ONE + HALF - BIAS) >> FRACTION],
            centers: [(start + ONE - BIAS) >> FRACTION, (end + ONE + BIAS) >> FRACTION],
        }
    }
}

/// Working memory, reused from one sweep to the next.
#[derive(Default)]
pub(super) struct Scratch {
    pub narrow: Beams,
    wide: Vec<Beam<[i64; 2]>>,
}

/// The two quarters of one plane about a viewer.
pub(super) struct Sweep<'a> {
    pub blocked: &'a Patch,
    pub center: Cell,
    pub plane: usize,
    pub seals_diagonals: bool,
}

impl Sweep<'_> {
    /// The viewer's column in `blocked`.
    #[inline]
    pub fn center_column(&self) -> i64 {
        (self.center.column - self.blocked.corner.column).into()
    }

    #[inline]
    pub fn is_narrow(&self, outline: &Outline) -> bool {
        self.blocked.width <= 64 && outline.half_widths[self.plane].len() <= MAX_LINES
    }

    /// Sets the lit cells in `seen`, which covers the same area as `blocked`.
    #[inline]
    pub fn run(&self, outline: &mut Outline, seen: &mut Patch, cuts: &mut Cuts, scratch: &mut Scratch) {
        let (center, line) = (self.center_column(), (self.center.row - self.blocked.corner.row) as usize);
        if self.is_narrow(outline) {
            let in_range = outline.words(self.plane, center, self.blocked.width);
            narrow::sweep(self, center, line, in_range, &mut seen.words, cuts, &mut scratch.narrow);
        } else {
            wide::sweep(self, center, line, &outline.half_widths[self.plane], &mut seen.words, cuts, &mut scratch.wide);
        }
    }
}
