//! The usual case, which the narrow sweep can take: exact links along cell edges, and a radius of up to 45 cells.
//!
//! Such a link is either one line's end or one column's side, so "before it" is a depth or a constant mask.

use super::leg::Leg;
use super::quarter::Slopes;
use super::spans::Span;
use super::stretch::Bound;
use super::trail::Trail;
use crate::bits::bits_between;
use crate::cast::ellipse::CENTER;
use crate::cast::sweep::{Beams, Cut, Cuts, Lines, MAX_LINES, fixed_slopes};
use crate::link::Face;
use crate::map::{CellSet, Map};
use crate::plane::Border;

/// Where a leg's apex is in the words of a narrow sweep, and how many of their columns that sweep has.
#[derive(Clone, Copy)]
pub(in crate::cast) struct WordLayout {
    pub center: i64,
    pub width: i64,
}

impl WordLayout {
    pub(super) const BEYOND_A_LINK: Self = Self { center: CENTER, width: 64 };

    /// The columns on one side of a border along cell edges, or all if it runs across them. `None` if the words end
    /// at the border, so that a beam would be lost in crossing it.
    fn columns_in_front(self, border: &Border, side: f64, leg: &Leg) -> Option<u64> {
        let (facing, plane) = (border.normal[leg.quarter.plane] * side, leg.quarter.plane);
        let after = self.center + (border.point[plane] - leg.apex[plane] + 0.5) as i64;
        let later = bits_between(after, 63);
        (facing == 0.0).then_some(!0).or((0 < after && after < self.width).then_some(if facing > 0.0 {
            later
        } else {
            !later
        }))
    }
}

/// Where the sweep gives up a span's directions, and whether they have reached its face by then.
#[inline]
pub(super) fn cut_for(leg: &Leg, span: &Span, face: &Face, words: Option<WordLayout>, name: usize) -> (Cut, bool) {
    let ([nearest, farthest], slopes) = (span.nearness.depths(span.slopes), fixed_slopes(span.slopes.0));
    let words = words.filter(|_| face.on_edges && face.passage.exact && !face.shows_wall);
    match words.and_then(|words| words.columns_in_front(&face.border, if span.from_behind { -1.0 } else { 1.0 }, leg)) {
        Some(columns) => {
            (Cut { depth: nearest as u32 as usize, last_depth: farthest as u32 as usize, columns, slopes, name }, true)
        }
        None => {
            let depth = Bound::before(face, span, leg).clear_depth(nearest) as u32 as usize;
            (Cut { depth, last_depth: depth, columns: !0, slopes, name }, false)
        }
    }
}

/// An exact leg beyond a link along cell edges.
pub(super) struct SquareLeg<'a> {
    leg: &'a Leg,
    map: &'a Map,
    /// The map's column at a word's first bit, and its line at the apex.
    corner: [i64; 2],
    /// The lines before the first that it meets, and up to the last.
    depths: [usize; 2],
    /// The columns in front of the exit.
    columns: u64,
    in_range: &'a [u64],
}

/// A leg's lines by depth. Only those that it meets are meaningful.
pub(super) struct SquareWords {
    blocked: [u64; MAX_LINES],
    seen: [u64; MAX_LINES],
}

impl Default for SquareWords {
    fn default() -> Self {
        Self { blocked: [0; MAX_LINES], seen: [0; MAX_LINES] }
    }
}

impl<'a> SquareLeg<'a> {
    /// `nearest` is where the first direction comes out, and `in_range` has a word for each line in range.
    pub fn new(leg: &'a Leg, map: &'a Map, nearest: f64, in_range: &'a [u64]) -> Option<Self> {
        let (plane, start) = (leg.quarter.plane, leg.start.filter(|_| !map.seals_diagonals)?);
        let corner = [leg.apex[plane] as i64 - CENTER, leg.apex[1 - plane] as i64];
        let last_line = i64::from(map.walls.planes[plane].height()) - 1;
        let on_map = if leg.quarter.sign > 0.0 {
            [-corner[1], last_line - corner[1]]
        } else {
            [corner[1] - last_line, corner[1]]
        };
        let depths = [nearest as i64, on_map[1].min(in_range.len() as i64 - 1)];
        let columns = WordLayout::BEYOND_A_LINK.columns_in_front(&start, 1.0, leg)?;
        let depths = (on_map[0] <= depths[0] + 1 && depths[0] <= depths[1])
            .then_some([depths[0] as usize, depths[1] as usize])?;
        Some(Self { leg, map, corner, depths, columns, in_range })
    }

    /// Lights in `words` what the windows see, and adds what comes to a cut to its pieces.
    pub fn sweep(
        &self,
        windows: &[Slopes],
        walls_block: bool,
        words: &mut SquareWords,
        cuts: &mut Cuts,
        beams: &mut Beams,
    ) {
        let (plane, [passed, deepest], column) = (self.leg.quarter.plane, self.depths, self.corner[0]);
        let (blocked, seen) = (&mut words.blocked[passed + 1..=deepest], &mut words.seen[passed + 1..=deepest]);
        let off_map = !self.on_map() & self.columns;
        blocked.iter_mut().zip(seen).for_each(|(blocked, seen)| (*blocked, *seen) = (off_map, 0));
        let mut add = |cells: &CellSet| {
            cells.planes[plane].add_words(
                self.line_at(passed + 1),
                self.leg.quarter.sign as i64,
                column,
                self.columns,
                blocked,
            );
        };
        if walls_block {
            add(&self.map.walls);
        }
        self.map.higher_than(self.leg.eye_level).into_iter().for_each(add);

        let lines = Lines::<false> {
            blocked: &words.blocked[..=deepest],
            seen: &mut words.seen,
            in_range: self.in_range,
            center: CENTER,
        };
        let planned = &cuts.planned[self.leg.quarter.half()];
        lines.sweep_windows(windows.iter().map(|window| window.0), passed, planned, &mut cuts.pieces, beams);
    }

    pub fn add_strokes(&self, words: &SquareWords, trail: &mut Trail) {
        let ([passed, deepest], shown) = (self.depths, self.on_map() & self.columns);
        let lit = words.seen[passed + 1..=deepest].iter().map(|word| word & shown);
        if shown == 0 || passed == deepest {
            return;
        }
        if self.leg.quarter.sign > 0.0 {
            trail.stroke(self.line_at(passed + 1), self.corner[0], lit);
        } else {
            trail.stroke(self.line_at(deepest), self.corner[0], lit.rev());
        }
    }

    fn line_at(&self, depth: usize) -> i64 {
        self.corner[1] + self.leg.quarter.sign as i64 * depth as i64
    }

    /// The columns of its words that the map has.
    fn on_map(&self) -> u64 {
        let width = i64::from(self.map.walls.planes[self.leg.quarter.plane].width());
        bits_between(-self.corner[0], width - 1 - self.corner[0])
    }
}
