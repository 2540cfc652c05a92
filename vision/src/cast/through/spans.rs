//! Which face each direction of a leg meets first.

use super::leg::Leg;
use super::quarter::{Nearness, Slopes};
use crate::link::Face;
use crate::plane::SLACK;

/// Settles which of two faces in one place is met. It moves no border between spans by more than rounding does.
const HEAD_START: f64 = 1e-12;

/// Directions that all end alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub slopes: Slopes,
    /// The place of the face that they meet; `None` if they go on to the end of their range.
    pub face: Option<usize>,
    pub from_behind: bool,
    pub nearness: Nearness,
}

/// Spans that do not overlap.
#[derive(Default)]
pub(super) struct Spans {
    pub all: Vec<Span>,
    met: Vec<Span>,
    replacement: Vec<Span>,
}

impl Spans {
    /// Finds which of a leg's directions meet the faces at the `places` given. It may list the others too.
    #[inline(always)]
    pub fn find_faces(&mut self, leg: &Leg, slopes: Slopes, faces: &[Face], places: &[usize]) {
        /// Comparing every pair of more spans than this is slower than sorting them out.
        const FEW: usize = 8;
        self.all.clear();
        for &place in places {
            if let Some(span) = span_of(leg, slopes, &faces[place], place) {
                self.all.push(span);
            }
        }
        let overlaps = |(index, span): (usize, &Span)| {
            self.all[..index].iter().any(|other| other.slopes.within(span.slopes.0).is_some())
        };
        if self.all.len() > FEW || self.all.iter().enumerate().skip(1).any(overlaps) {
            self.sort_out(slopes);
        }
    }

    /// Divides all of some directions among the faces found and none, by ascending slope.
    pub fn sort_out(&mut self, slopes: Slopes) {
        let mut met = std::mem::take(&mut self.met);
        met.clear();
        met.extend(self.all.drain(..).filter(|span| span.face.is_some()));
        self.all.push(Span { slopes, face: None, from_behind: false, nearness: Nearness::default() });
        met.iter().for_each(|span| self.insert(*span));
        self.met = met;
    }

    fn insert(&mut self, new: Span) {
        let first = self.all.partition_point(|span| span.slopes.0[1] <= new.slopes.0[0]);
        let end = self.all.partition_point(|span| span.slopes.0[0] < new.slopes.0[1]);
        self.replacement.clear();
        let mut push = |span: &Span, slopes: Option<Slopes>| match (self.replacement.last_mut(), slopes) {
            (Some(last), Some(slopes)) if last.face == span.face => last.slopes.0[1] = slopes.0[1],
            (_, Some(slopes)) => self.replacement.push(Span { slopes, ..*span }),
            (_, None) => {}
        };
        for old in &self.all[first..end] {
            // Where two links stand back to back, the front of one is met rather than the back of the other.
            let favour = if old.from_behind && !new.from_behind { 1.0 + HEAD_START } else { 1.0 - HEAD_START };
            let shared = old.slopes.within(new.slopes.0);
            let won = shared.and_then(|shared| shared.meeting_first(Nearness(new.nearness.0 * favour), old.nearness));
            let [before, after] = won.map_or([Some(old.slopes), None], |won| old.slopes.without(won));
            push(old, before);
            push(&new, won);
            push(old, after);
        }
        self.all.splice(first..end, self.replacement.iter().copied());
    }
}

#[inline(always)]
fn span_of(leg: &Leg, slopes: Slopes, face: &Face, place: usize) -> Option<Span> {
    let mut slopes = leg.quarter.between([face.ends[0] - leg.apex, face.ends[1] - leg.apex])?.within(slopes.0)?;
    let distance = face.border.distance(leg.apex);
    let from_behind = distance < 0.0;
    if distance.abs() < HEAD_START || (from_behind && face.open_behind) {
        return None;
    }
    let nearness = Nearness::of(&face.border, leg.apex, leg.quarter);
    if let Some(start) = &leg.start {
        // The exit is itself a face, as may be its other side.
        if face.ends.iter().all(|end| start.distance(*end) < 4.0 * SLACK) {
            return None;
        }
        slopes = slopes.meeting_first(Nearness::of(start, leg.apex, leg.quarter), nearness)?;
    }
    Some(Span { slopes, face: Some(place), from_behind, nearness })
}
