//! Sight through links.
//!
//! Shadowcasting follows intervals of slopes. Where one meets a face it is split, and that part goes on from the exit
//! as a new *leg*, cast from where the viewer would have to stand on that side. Each direction is followed on its own,
//! and a cell is seen if the directions just to either side of its centre get there. So where the splits fall changes
//! nothing, and a line that is followed backwards passes the same cells and links.

mod leg;
mod quarter;
mod seams;
mod spans;
mod stretch;
mod trail;

use std::ops::Range;

use self::leg::{Leg, LegRange};
use self::quarter::{Nearness, Quarter, Slopes};
use self::seams::Seam;
use self::spans::{Span, Spans};
use self::stretch::{Bound, Ray, Stretch};
pub(crate) use self::trail::Trail;
use super::brush::Flood;
use super::eye::Eye;
use super::sweep::Cuts;
use super::terrain::Terrain;
use crate::bits::{bits_of, in_plane};
use crate::grid::Cell;
use crate::plane::Vector;

/// No more links are entered for one plane of a viewer that has this many legs or strokes, as in a hall of mirrors.
const MAX_LEGS: usize = 1 << 12;
const MAX_STROKES: usize = 1 << 20;

/// What stays the same along all of one viewer's lines of sight.
pub(super) struct Outlook<'a> {
    pub terrain: &'a Terrain<'a>,
    pub eye: &'a Eye,
    pub half_widths: &'a [Vec<i32>; 2],
    pub own_brush: &'a Flood,
}

/// Working memory, reused from one viewer to the next.
#[derive(Default)]
pub(super) struct Tracer {
    /// The spans about the viewer that meet a face, in the order of their cuts.
    first_spans: Vec<(Leg, Span)>,
    /// Those with the fewest links behind them first, each with its part of `windows`.
    legs: Vec<(Leg, Range<usize>)>,
    windows: Vec<Slopes>,
    near: Vec<usize>,
    spans: Spans,
    rays: Vec<Ray>,
    passed: Vec<Slopes>,
}

impl Tracer {
    /// Tells the sweep of one plane which directions to give up, and where.
    pub fn plan_cuts(&mut self, terrain: &Terrain, eye: &Eye, plane: usize, cuts: &mut Cuts) {
        self.first_spans.clear();
        terrain.faces.find(eye.layer, eye.area, &mut self.near);
        if self.near.is_empty() {
            return;
        }
        for (half, quarter) in Quarter::both_of(plane).into_iter().enumerate() {
            let leg = Leg::first(eye, eye.level(terrain), quarter);
            self.spans.divide(&leg, Slopes::WHOLE, &terrain.faces.faces, &self.near);
            for span in &self.spans.all {
                let Some(face) = span.face.map(|place| &terrain.faces.faces[place]) else { continue };
                let clear = Bound::before(face, span, &leg).clear_depth(span.nearness.depths(span.slopes)[0]);
                cuts.add(half, clear as usize, span.slopes.0, self.first_spans.len());
                self.first_spans.push((leg, *span));
            }
        }
    }

    /// Follows the directions that the sweep gave up, to their ends.
    pub fn follow(&mut self, outlook: &Outlook, cuts: &Cuts, trail: &mut Trail) {
        let Outlook { eye, half_widths, .. } = *outlook;
        self.legs.clear();
        self.windows.clear();
        for pieces in cuts.pieces.chunk_by(|a, b| a.cut == b.cut) {
            let (leg, span) = self.first_spans[pieces[0].cut];
            let windows = pieces.iter().map(|piece| (piece.slopes, piece.depth as f64));
            let lit_before = trail.strokes.len();
            self.cast(outlook, &leg, &span, &LegRange::new(&leg, eye, half_widths), windows, trail);
            if trail.strokes.len() > lit_before {
                trail.end_visit(eye.layer, eye.area, leg.quarter.plane);
            }
            self.pass_on(outlook, &leg, &span, trail);
        }
        let mut next = 0;
        while let Some((leg, windows)) = self.legs.get(next).cloned().filter(|_| trail.strokes.len() < MAX_STROKES) {
            next += 1;
            self.follow_leg(outlook, &leg, windows, trail);
        }
    }

    fn follow_leg(&mut self, outlook: &Outlook, leg: &Leg, windows: Range<usize>, trail: &mut Trail) {
        let (terrain, range) = (outlook.terrain, LegRange::new(leg, outlook.eye, outlook.half_widths));
        let ends = |end: usize| self.windows[windows.clone()].iter().map(move |window| window.0[end]);
        let slopes = Slopes([ends(0).fold(1.0, f64::min), ends(1).fold(-1.0, f64::max)]);
        let nearest = leg.start.map_or(0.0, |start| Nearness::of(&start, leg.apex, leg.quarter).depths(slopes)[0]);
        if nearest > range.reach[1] {
            return;
        }
        let area = leg.area(slopes, nearest, &range, &terrain.map(leg.layer).grid);
        terrain.faces.find(leg.layer, area, &mut self.near);
        self.spans.divide(leg, slopes, &terrain.faces.faces, &self.near);
        for index in 0..self.spans.all.len() {
            let (span, all_windows) = (self.spans.all[index], std::mem::take(&mut self.windows));
            let windows = all_windows[windows.clone()].iter().map(|window| (window.0, 0.0));
            self.cast(outlook, leg, &span, &range, windows, trail);
            self.windows = all_windows;
            trail.end_visit(leg.layer, area, leg.quarter.plane);
            self.pass_on(outlook, leg, &span, trail);
        }
    }

    /// Lights what a span's part of some windows sees, each from beyond a depth, and leaves in `passed` what reaches
    /// the span's face.
    fn cast(
        &mut self,
        outlook: &Outlook,
        leg: &Leg,
        span: &Span,
        range: &LegRange,
        windows: impl Iterator<Item = ([f64; 2], f64)>,
        trail: &mut Trail,
    ) {
        let Outlook { terrain, eye, .. } = *outlook;
        let face = span.face.map(|place| &terrain.faces.faces[place]);
        let stretch = Stretch::new(leg, span, face, terrain.map(leg.layer), range, !eye.sees_over_walls);
        self.rays.extend(windows.filter_map(|(window, done)| Some(stretch.ray(span.slopes.within(window)?, done))));
        let lit_before = trail.strokes.len();
        self.passed.clear();
        stretch.cast(&mut self.rays, &mut trail.strokes, &mut self.passed);
        hide(outlook, leg, &mut trail.strokes[lit_before..]);
    }

    /// Starts legs for the directions that have reached a span's face.
    fn pass_on(&mut self, outlook: &Outlook, leg: &Leg, span: &Span, trail: &mut Trail) {
        let terrain = outlook.terrain;
        let is_open = !span.from_behind && leg.links_passed < terrain.link_depth && self.legs.len() < MAX_LEGS;
        let Some(place) = span.face.filter(|_| is_open && !self.passed.is_empty()) else { return };
        let face = &terrain.faces.faces[place];
        let Some(beyond) = leg.through(&face.passage) else { return };
        let seals = [leg.layer, beyond.layer].iter().any(|layer| terrain.map(*layer).seals_diagonals);
        if seals && beyond.exact && face.on_edges {
            Seam { terrain, leg, face, walls_block: !outlook.eye.sees_over_walls }.seal(&mut self.passed, trail);
        }
        let carry = |slope| face.passage.far_from_near * leg.quarter.vector(slope, 1.0);
        let whole_span = span.slopes.0.map(carry);
        for quarter in Quarter::all().filter(|quarter| quarter.between(whole_span).is_some()) {
            let first = self.windows.len();
            self.windows.extend(self.passed.iter().filter_map(|slopes| quarter.between(slopes.0.map(carry))));
            if self.windows.len() > first {
                self.legs.push((Leg { quarter, ..beyond }, first..self.windows.len()));
            }
        }
    }
}

/// Takes high ground, others' brush and what is outside the cone out of a leg's strokes.
fn hide(outlook: &Outlook, leg: &Leg, strokes: &mut [trail::Stroke]) {
    let (map, plane) = (outlook.terrain.map(leg.layer), leg.quarter.plane);
    if let Some(higher) = map.higher_than(leg.eye_level) {
        for stroke in strokes.iter_mut() {
            stroke.bits &= !higher.planes[plane].word_at(stroke.line.into(), stroke.column.into());
        }
    }
    let cell_of = |stroke: &trail::Stroke, bit| in_plane(Cell::new(stroke.column + bit, stroke.line), plane);
    for stroke in strokes.iter_mut().filter(|_| !map.brush.is_empty()) {
        let brush = stroke.bits & map.brush.planes[plane].word_at(stroke.line.into(), stroke.column.into());
        let foreign = bits_of(brush).filter(|&bit| !outlook.own_brush.contains(leg.layer, cell_of(stroke, bit)));
        stroke.bits &= !foreign.fold(0, |bits, bit| bits | 1 << bit);
    }
    if let Some(wedge) = outlook.eye.wedge {
        let [step, _] = leg.steps_at_home();
        for stroke in strokes {
            stroke.bits &= wedge.bits_inside(leg.home_from_here * (Vector::of(cell_of(stroke, 0)) - leg.apex), step);
        }
    }
}
