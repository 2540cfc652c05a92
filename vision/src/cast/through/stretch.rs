//! Shadowcasting between two borders, from an apex that may be anywhere.
//!
//! It follows the rules of [`sweep`](crate::cast::sweep), but reads the map in place, a word at a time from wherever a
//! beam starts. So a thin beam costs little however far it is from its apex.

use super::leg::{Leg, LegRange};
use super::quarter::{Nearness, Slopes};
use super::spans::Span;
use super::trail::Trail;
use crate::bits::{BitGrid, bits_between, bits_where};
use crate::link::Face;
use crate::map::Map;
use crate::plane::{Border, SLACK, Vector};

/// Columns are rounded in fixed point. As in the sweep, a bias settles every tie as fractions do.
const FRACTION: u32 = 24;
const ONE: i64 = 1 << FRACTION;
const HALF: i64 = ONE / 2;
const BIAS: i64 = ONE >> 17;

/// A word holds a beam's columns and one to either side.
const WIDEST_BEAM: i64 = 62;

/// How far in front of a border a cell's centre is when the border does not cross the cell.
const WHOLLY: f64 = 0.5 - SLACK / 2.0;
/// How far behind a face the centres of the wall that it hangs on can be.
const WALL_BEHIND: f64 = -1.0 + SLACK;

/// A border as seen from an apex: a cell is `across * columns + deeper * depth + at_apex` inside it.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    across: f64,
    deeper: f64,
    at_apex: f64,
}

impl Bound {
    fn in_front_of(border: &Border, leg: &Leg, side: f64) -> Self {
        let [across, deeper] = leg.quarter.parts(border.normal * side);
        Self { across, deeper, at_apex: border.distance(leg.apex) * side }
    }

    /// The side of a face from which a leg comes.
    pub fn before(face: &Face, span: &Span, leg: &Leg) -> Self {
        Self::in_front_of(&face.border, leg, if span.from_behind { -1.0 } else { 1.0 })
    }

    /// Given the depth at which a ray meets the border, the depth where the cells that it touches become wholly
    /// inside, or cease to be.
    pub fn clear_depth(self, met_at: f64) -> f64 {
        met_at * (1.0 - (WHOLLY + self.across.abs() / 2.0) / self.at_apex)
    }
}

/// Some directions on the line that they have yet to cross.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    line: i64,
    slopes: Slopes,
}

/// The part of a leg that one span covers.
pub(super) struct Stretch<'a> {
    range: &'a LegRange<'a>,
    /// Along the plane's lines, and across them.
    apex: [f64; 2],
    sign: f64,
    size: [i64; 2],
    walls: &'a BitGrid,
    walls_block: bool,
    higher: Option<&'a BitGrid>,
    seals_diagonals: bool,
    bounds: [Option<Bound>; 2],
    end: Nearness,
    shows_wall: bool,
    /// The depths that it spans, and those at which no beam touches a cell that is near a bound.
    depths: [f64; 2],
    clear: [f64; 2],
}

/// The cells of one line, from some column on.
struct Word {
    /// Those that are on the way, those that are walls or high ground, and those of them that stop sight.
    on_the_way: u64,
    solid: u64,
    blocking: u64,
}

impl<'a> Stretch<'a> {
    pub fn new(
        leg: &Leg,
        span: &Span,
        face: Option<&Face>,
        map: &'a Map,
        range: &'a LegRange,
        walls_block: bool,
    ) -> Self {
        let plane = leg.quarter.plane;
        let walls = &map.walls.planes[plane];
        let (mut depths, mut clear) = ([0.0, f64::INFINITY], [0.0, f64::INFINITY]);
        let start = leg.start.as_ref().map(|start| {
            let bound = Bound::in_front_of(start, leg, 1.0);
            let [nearest, farthest] = Nearness::of(start, leg.apex, leg.quarter).depths(span.slopes);
            (depths[0], clear[0]) = (nearest, bound.clear_depth(farthest));
            bound
        });
        let end = face.map(|face| {
            let (bound, [nearest, farthest]) = (Bound::before(face, span, leg), span.nearness.depths(span.slopes));
            (depths[1], clear[1]) = (farthest + f64::from(u8::from(face.shows_wall)), bound.clear_depth(nearest));
            bound
        });
        Self {
            range,
            apex: [leg.apex[plane], leg.apex[1 - plane]],
            sign: leg.quarter.sign,
            size: [walls.width().into(), walls.height().into()],
            walls,
            walls_block,
            higher: map.higher_than(leg.eye_level).map(|higher| &higher.planes[plane]),
            seals_diagonals: map.seals_diagonals,
            bounds: [start, end],
            end: span.nearness,
            shows_wall: face.is_some_and(|face| face.shows_wall),
            depths,
            clear,
        }
    }

    /// Some directions from its start, or from beyond the depth `done` if that is farther.
    pub fn ray(&self, slopes: Slopes, done: f64) -> Ray {
        // Lines are counted the way that the rays go, from at most one before the map.
        let first = (self.sign * self.apex[1] + self.depths[0].max(done) + 1e-9).floor() as i64 + 1;
        Ray { line: if self.sign > 0.0 { first.max(-1) } else { (-first).min(self.size[1]) }, slopes }
    }

    /// Casts the `rays`, adding what they light to `trail` and the directions that reach its end to `passed`.
    pub fn cast(&self, rays: &mut Vec<Ray>, trail: &mut Trail, passed: &mut Vec<Slopes>) {
        while let Some(Ray { mut line, mut slopes }) = rays.pop() {
            loop {
                let depth = self.sign * (line as f64 - self.apex[1]);
                if depth > self.depths[1] || depth > self.range.reach[1] || line < -1 || line > self.size[1] {
                    passed.extend(self.ended_by(slopes, depth));
                    break;
                }
                let Some(next) = self.cross(line, depth, slopes, rays, trail) else { break };
                (line, slopes) = (line + self.sign as i64, next);
            }
        }
    }

    /// The directions that meet the end before a depth.
    fn ended_by(&self, slopes: Slopes, depth: f64) -> Option<Slopes> {
        if depth > self.depths[1] {
            return Some(slopes);
        }
        slopes.meeting_first(self.end, Nearness(Vector([0.0, 1.0 / depth])))
    }

    /// Lights one line. Returns a part of the beam that goes on, and adds any others to `rays`.
    #[inline(always)]
    fn cross(
        &self,
        line: i64,
        depth: f64,
        mut slopes: Slopes,
        rays: &mut Vec<Ray>,
        trail: &mut Trail,
    ) -> Option<Slopes> {
        let [start, mut end] = self.edges(slopes, depth);
        let [first_touched, mut end_touched] = touched([start, end]);
        let column = first_touched - 1;
        let slope_before = |bit: i64| ((column + bit) as f64 - 0.5 - self.apex[0]) / depth;
        if end_touched - first_touched > WIDEST_BEAM {
            rays.push(Ray { line, slopes: Slopes([slope_before(WIDEST_BEAM + 1), slopes.0[1]]) });
            (slopes.0[1], end_touched) = (slope_before(WIDEST_BEAM + 1), first_touched + WIDEST_BEAM);
            end = end_touched * ONE - HALF;
        }
        let between = |[first, last]: [i64; 2]| bits_between(first - column, last - column);
        let touched = between([first_touched, end_touched - 1]);
        let centers = between([(start + ONE - BIAS) >> FRACTION, (end + BIAS) >> FRACTION]);
        let on_map = if (0..self.size[1]).contains(&line) { between([0, self.size[0] - 1]) } else { 0 };
        let in_range = between(self.range.columns(self.apex[0], depth));

        let word = self.read(line, column, depth);
        let mut closed = word.on_the_way & !on_map;
        if self.seals_diagonals {
            closed |= self.sealed(line, column, depth, slopes, word.blocking);
        }
        let mut lit = word.on_the_way & (word.solid | centers) & !closed;
        if self.shows_wall {
            lit |= self.walls.word_at(line, column) & self.inside(column, depth, [0.0, WALL_BEHIND]);
        }
        lit &= touched & in_range & on_map;
        if lit != 0 {
            trail.stroke(line, column, [lit].into_iter());
        }

        let stopped = touched & (word.blocking | closed);
        let mut open = touched & !stopped;
        if open & (in_range | !word.on_the_way) == 0 {
            return None;
        }
        if stopped == 0 {
            return Some(slopes);
        }
        loop {
            // Adding its lowest bit clears the first run of open cells, and sets the bit after it.
            let first = open & open.wrapping_neg();
            let carried = open.wrapping_add(first);
            let edge = |bit: u64| slope_before(bit.trailing_zeros().into());
            let part = Slopes([
                if stopped & first >> 1 != 0 { edge(first) } else { slopes.0[0] },
                if stopped & carried != 0 { edge(carried) } else { slopes.0[1] },
            ]);
            open &= carried;
            if open == 0 {
                return Some(part);
            }
            rays.push(Ray { line: line + self.sign as i64, slopes: part });
        }
    }

    #[inline(always)]
    fn edges(&self, slopes: Slopes, depth: f64) -> [i64; 2] {
        slopes.0.map(|slope| ((self.apex[0] + slope * depth) * ONE as f64) as i64)
    }

    #[inline(always)]
    fn read(&self, line: i64, column: i64, depth: f64) -> Word {
        let walls = if self.walls_block { self.walls.word_at(line, column) } else { 0 };
        let solid = walls | self.higher.map_or(0, |higher| higher.word_at(line, column));
        if self.clear[0] <= depth && depth <= self.clear[1] {
            return Word { on_the_way: !0, solid, blocking: solid };
        }
        // A cell that an opening crosses may be the wall that it hangs on, and so does not hide it.
        let [on_the_way, wholly] = [0.0, WHOLLY].map(|margin| self.inside(column, depth, [margin; 2]));
        Word { on_the_way, solid, blocking: solid & wholly }
    }

    /// The cells whose centres are inside the start and the end by their margins.
    fn inside(&self, column: i64, depth: f64, margins: [f64; 2]) -> u64 {
        let offset = column as f64 - self.apex[0];
        let inside = |end: usize| {
            self.bounds[end].map_or(!0, |Bound { across, deeper, at_apex }| {
                bits_where(across, across * offset + deeper * depth + at_apex - margins[end])
            })
        };
        inside(0) & inside(1)
    }

    /// The open cells that a beam could step into only through the corner where two walls touch.
    fn sealed(&self, line: i64, column: i64, depth: f64, slopes: Slopes, blocking: u64) -> u64 {
        if depth < 1.0 || blocking == 0 {
            return 0;
        }
        let [first, end] = touched(self.edges(slopes, depth - 1.0));
        let ahead = blocking & bits_between(first - column, end - 1 - column);
        (ahead << 1 | ahead >> 1) & self.read(line - self.sign as i64, column, depth - 1.0).blocking & !blocking
    }
}

/// The first column that a beam with these edges touches, and the one after the last.
#[inline(always)]
fn touched([start, end]: [i64; 2]) -> [i64; 2] {
    [(start + HALF + BIAS) >> FRACTION, (end + ONE + HALF - BIAS) >> FRACTION]
}
