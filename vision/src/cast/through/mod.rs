//! Sight through links.
//!
//! Shadowcasting follows intervals of slopes. Where one meets a face it is split, and that part goes on from the exit
//! as a new *leg*, cast from where the viewer would have to stand on that side. Each direction is followed on its own,
//! and a cell is seen if the directions just to either side of its centre get there. So where the splits fall changes
//! nothing, and a line that is followed backwards passes the same cells and links.

mod hiding;
mod leg;
mod quarter;
mod seams;
mod spans;
mod square;
mod stretch;
mod trail;

use std::ops::Range;

pub(super) use self::hiding::Outlook;
use self::hiding::hide;
use self::leg::{Leg, LegRange};
use self::quarter::{Nearness, Quarter, Slopes};
use self::seams::Seam;
use self::spans::{Span, Spans};
pub(super) use self::square::WordLayout;
use self::square::{SquareLeg, SquareWords, cut_for};
use self::stretch::{Ray, Stretch};
pub(crate) use self::trail::Trail;
use super::ellipse::Outline;
use super::eye::Eye;
use super::sweep::{Beams, Cuts, Piece};
use super::terrain::Terrain;
use crate::bits::in_plane;
use crate::grid::{Area, Cell};
use crate::plane::{greater, lesser};

/// No more links are entered for one plane of a viewer that has this many legs or lit words, as in a hall of mirrors.
const MAX_LEGS: usize = 1 << 12;
const MAX_WORDS: usize = 1 << 20;

/// Working memory, reused from one viewer to the next.
#[derive(Default)]
pub(super) struct Tracer {
    /// The quarter and the span of each cut, by its name, and whether its pieces have reached its face.
    cut_spans: Vec<(Quarter, Span, bool)>,
    /// Those with the fewest links behind them first, each with its part of `windows`.
    legs: Vec<(Leg, Range<usize>)>,
    windows: Vec<Slopes>,
    near: Vec<usize>,
    in_quarters: [Vec<usize>; 2],
    spans: Spans,
    words: SquareWords,
    rays: Vec<Ray>,
    passed: Vec<Slopes>,
}

impl Tracer {
    /// Tells the sweep of one plane about the viewer which directions to give up, and where.
    pub fn plan_cuts(
        &mut self,
        terrain: &Terrain,
        eye: &Eye,
        plane: usize,
        outline: &Outline,
        words: Option<WordLayout>,
        cuts: &mut Cuts,
    ) {
        self.cut_spans.clear();
        terrain.faces.find(eye.layer, eye.area, &mut self.near);
        let (faces, count) = (&terrain.faces.faces, self.near.len());
        let (center, half_widths) = (in_plane(eye.cell, plane), &outline.half_widths[plane]);
        // Which quarters a face is in cannot be predicted, so it is written down for both and then kept or not.
        let mut kept = [0; 2];
        self.in_quarters.iter_mut().filter(|list| list.len() < count).for_each(|list| list.resize(count, 0));
        for &place in &self.near {
            for (half, is_in) in quarters_of(faces[place].area, center, plane, half_widths).into_iter().enumerate() {
                self.in_quarters[half][kept[half]] = place;
                kept[half] += usize::from(is_in);
            }
        }
        for quarter in Quarter::both_of(plane).into_iter().filter(|quarter| kept[quarter.half()] > 0) {
            let (leg, half) = (Leg::first(eye, 0, quarter), quarter.half());
            self.spans.find_faces(&leg, Slopes::WHOLE, faces, &self.in_quarters[half][..kept[half]]);
            self.add_cuts(terrain, &leg, words, cuts);
        }
    }

    #[inline(always)]
    fn add_cuts(&mut self, terrain: &Terrain, leg: &Leg, words: Option<WordLayout>, cuts: &mut Cuts) {
        for span in &self.spans.all {
            let Some(place) = span.face else { continue };
            let (cut, reaches_face) = cut_for(leg, span, &terrain.faces.faces[place], words, self.cut_spans.len());
            cuts.planned[leg.quarter.half()].push(cut);
            self.cut_spans.push((leg.quarter, *span, reaches_face));
        }
    }

    /// Follows the directions that the sweep about the viewer gave up, to their ends.
    pub fn follow(&mut self, outlook: &Outlook, eye_level: i32, cuts: &mut Cuts, beams: &mut Beams, trail: &mut Trail) {
        self.legs.clear();
        self.windows.clear();
        let first = Leg::first(outlook.eye, eye_level, self.cut_spans[0].0);
        self.finish_pieces(outlook, &first, outlook.eye.area, &mut cuts.pieces, trail);
        let mut next = 0;
        while let Some((leg, windows)) = self.legs.get(next).cloned().filter(|_| trail.len() < MAX_WORDS) {
            next += 1;
            self.follow_leg(outlook, &leg, windows, cuts, beams, trail);
        }
    }

    fn follow_leg(
        &mut self,
        outlook: &Outlook,
        leg: &Leg,
        windows: Range<usize>,
        cuts: &mut Cuts,
        beams: &mut Beams,
        trail: &mut Trail,
    ) {
        let Outlook { terrain, eye, outline, .. } = *outlook;
        let (map, range) = (terrain.map(leg.layer), LegRange::new(leg, eye, &outline.half_widths));
        let hull = |[start, end]: [f64; 2], window: &Slopes| [lesser(start, window.0[0]), greater(end, window.0[1])];
        let slopes = Slopes(self.windows[windows.clone()].iter().fold([1.0, -1.0], hull));
        let nearest = leg.start.map_or(0.0, |start| Nearness::of(&start, leg.apex, leg.quarter).depths(slopes)[0]);
        if nearest > range.reach[1] {
            return;
        }
        let area = leg.area(slopes, nearest, &range, &map.grid);
        terrain.faces.find(leg.layer, area, &mut self.near);
        self.spans.find_faces(leg, slopes, &terrain.faces.faces, &self.near);

        let in_range = &outline.centered_words[leg.home_plane()];
        let is_square = leg.exact && leg.starts_on_edges && !in_range.is_empty();
        if let Some(square) = is_square.then(|| SquareLeg::new(leg, map, nearest, in_range)).flatten() {
            cuts.clear();
            self.cut_spans.clear();
            self.add_cuts(terrain, leg, Some(WordLayout::BEYOND_A_LINK), cuts);
            square.sweep(&self.windows[windows], !eye.sees_over_walls, &mut self.words, cuts, beams);
            square.add_strokes(&self.words, trail);
            hide(outlook, leg, trail);
            trail.end_visit(leg.layer, area, leg.quarter.plane);
            return self.finish_pieces(outlook, leg, area, &mut cuts.pieces, trail);
        }
        self.spans.sort_out(slopes);
        for index in 0..self.spans.all.len() {
            let (span, all_windows) = (self.spans.all[index], std::mem::take(&mut self.windows));
            let windows = all_windows[windows.clone()].iter().map(|window| (window.0, 0.0));
            self.cast(outlook, leg, &span, &range, windows, trail);
            self.windows = all_windows;
            trail.end_visit(leg.layer, area, leg.quarter.plane);
            self.pass_on(outlook, leg, &span, trail);
        }
    }

    /// Takes what a sweep gave up to the faces that it meets, and through them.
    fn finish_pieces(&mut self, outlook: &Outlook, leg: &Leg, area: Area, pieces: &mut [Piece], trail: &mut Trail) {
        pieces.sort_unstable_by_key(|piece| piece.name);
        for pieces in pieces.chunk_by(|a, b| a.name == b.name) {
            let (quarter, span, reached_face) = self.cut_spans[pieces[0].name];
            let leg = Leg { quarter, ..*leg };
            if reached_face {
                self.passed.clear();
                self.passed.extend(pieces.iter().map(|piece| Slopes(piece.slopes)));
            } else {
                let range = LegRange::new(&leg, outlook.eye, &outlook.outline.half_widths);
                self.cast(
                    outlook,
                    &leg,
                    &span,
                    &range,
                    pieces.iter().map(|piece| (piece.slopes, piece.depth as f64)),
                    trail,
                );
                trail.end_visit(leg.layer, area, quarter.plane);
            }
            self.pass_on(outlook, &leg, &span, trail);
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
        self.passed.clear();
        stretch.cast(&mut self.rays, trail, &mut self.passed);
        hide(outlook, leg, trail);
    }

    /// Starts legs for the directions that have reached a span's face.
    fn pass_on(&mut self, outlook: &Outlook, leg: &Leg, span: &Span, trail: &mut Trail) {
        let terrain = outlook.terrain;
        let is_open = !span.from_behind && leg.links_passed < terrain.link_depth && self.legs.len() < MAX_LEGS;
        let Some(place) = span.face.filter(|_| is_open && !self.passed.is_empty()) else { return };
        let face = &terrain.faces.faces[place];
        let Some(beyond) = leg.through(face) else { return };
        let seals = [leg.layer, beyond.layer].iter().any(|layer| terrain.map(*layer).seals_diagonals);
        if seals && beyond.exact && face.on_edges {
            Seam { terrain, leg, face, walls_block: !outlook.eye.sees_over_walls }.seal(&mut self.passed, trail);
        }
        if self.passed.is_empty() {
            return;
        }
        let carry = |slope| face.passage.far_from_near * leg.quarter.vector(slope, 1.0);
        if face.passage.exact {
            let (quarter, first) = (Quarter::of(carry(0.0)), self.windows.len());
            let keeps_order = quarter.parts(carry(1.0))[0] > 0.0;
            let turned =
                |&Slopes([start, end]): &Slopes| Slopes(if keeps_order { [start, end] } else { [-end, -start] });
            self.windows.extend(self.passed.iter().map(turned));
            return self.legs.push((Leg { quarter, ..beyond }, first..self.windows.len()));
        }
        for quarter in Quarter::all() {
            let first = self.windows.len();
            self.windows.extend(self.passed.iter().filter_map(|slopes| quarter.between(slopes.0.map(carry))));
            if self.windows.len() > first {
                self.legs.push((Leg { quarter, ..beyond }, first..self.windows.len()));
            }
        }
    }
}

/// Whether an area may have cells in range in each of a plane's quarters about `center`.
#[inline(always)]
fn quarters_of(area: Area, center: Cell, plane: usize, half_widths: &[i32]) -> [bool; 2] {
    let (min, max) = (in_plane(area.min, plane), in_plane(area.max, plane));
    let aside = min.column.saturating_sub(center.column).max(center.column.saturating_sub(max.column)) as i32;
    let nearest = min.row.saturating_sub(center.row).max(center.row.saturating_sub(max.row)) as usize;
    let in_range = aside <= half_widths[nearest.min(half_widths.len() - 1)];
    let farthest = [center.row as i32 - min.row as i32, max.row as i32 - center.row as i32];
    [in_range & (aside <= farthest[0]), in_range & (aside <= farthest[1])]
}
