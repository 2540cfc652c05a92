//! Strokes, as a band along each line and a wedge outside each corner.
//!
//! Most strokers share a corner between the bands, which spills ink or leaves a hole where a turn is sharp and a line is
//! short. There these pieces overlap instead, so that together they cover exactly what the pen does.

use std::f32::consts::PI;

use glam::Vec2;

use super::contours::Contours;
use super::flatten::Polyline;
use super::style::{LineCap, LineJoin, Stroke};
use super::tessellation::Tessellation;

/// The cosine of a turn that goes all but straight back, where the edges of two bands never meet.
const ABOUT_TURN: f32 = -0.9999;
/// The least and the greatest angle between the points of a round cap or join.
const ARC_STEPS: [f32; 2] = [PI / 1024.0, PI / 4.0];

/// A joint or an end of the path, and where its points end on each side.
#[derive(Clone, Copy)]
struct Station {
    center: Vec2,
    ends: [usize; 2],
}

/// A line of the path.
#[derive(Clone, Copy)]
struct StrokeLeg {
    heading: Vec2,
    length: f32,
}

/// The two edges of one stroked part.
pub(in crate::ui) struct Stroker {
    pen: Stroke,
    tolerance: f32,
    /// Side 1 lies towards the heading's `perp`. The caps are on side 0.
    sides: [Vec<Vec2>; 2],
    stations: Vec<Station>,
    closed: bool,
}

impl Stroker {
    pub fn new(pen: Stroke, tolerance: f32) -> Self {
        Self { pen, tolerance, sides: Default::default(), stations: Vec::new(), closed: false }
    }

    /// Takes this part in place of the one before.
    pub fn trace(&mut self, Polyline { joints, closed, heading }: &mut Polyline) -> &Self {
        self.sides.iter_mut().for_each(Vec::clear);
        self.stations.clear();
        let same = |a: Vec2, b: Vec2| (a - b).try_normalize().is_none();
        joints.dedup_by(|next, kept| {
            let repeated = same(next.at, kept.at);
            kept.smooth &= next.smooth || !repeated;
            repeated
        });
        while *closed && joints.len() > 1 && same(joints[0].at, joints[joints.len() - 1].at) {
            joints.pop();
        }
        let count = joints.len();
        let leg = |from: usize| {
            let (heading, length) = (joints[(from + 1) % count].at - joints[from].at).normalize_and_length();
            StrokeLeg { heading, length }
        };
        self.closed = *closed && count > 1;
        let mut before = match count {
            1 => StrokeLeg { heading: *heading, length: 0.0 },
            _ => leg(if self.closed { count - 1 } else { 0 }),
        };
        if !self.closed {
            self.cap(joints[0].at, before.heading, -1.0);
        }
        for index in if self.closed { 0..count } else { 1..count - 1 } {
            let after = leg(index);
            self.join(joints[index].at, before, after, joints[index].smooth);
            before = after;
        }
        if !self.closed {
            self.cap(joints[count - 1].at, before.heading, 1.0);
        }
        self
    }

    /// Adds its outline, to be filled by the non-zero rule.
    pub fn outline(&self, contours: &mut Contours) {
        let (out, back) = (self.sides[0].iter().copied(), self.sides[1].iter().rev().copied());
        if self.closed {
            contours.add(out);
            contours.add(back);
        } else {
            contours.add(out.chain(back));
        }
    }

    /// Adds it as triangles, which overlap where it turns sharply or crosses itself.
    pub fn triangles(&self, Tessellation { points, indices, .. }: &mut Tessellation) {
        let centers = points.len();
        points.extend(self.stations.iter().map(|station| station.center));
        for (side, rim) in self.sides.iter().enumerate() {
            let first = points.len();
            points.extend(rim);
            let mut start = 0;
            for (index, station) in self.stations.iter().enumerate() {
                let (center, end) = (centers + index, station.ends[side]);
                let mut add = |triangle: [usize; 3]| indices.extend(triangle.map(|corner| corner as u32));
                (first + start + 1..first + end).for_each(|corner| add([center, corner - 1, corner]));
                if self.closed || index + 1 < self.stations.len() {
                    let (next_center, next) = (centers + (index + 1) % self.stations.len(), first + end % rim.len());
                    add([center, first + end - 1, next]);
                    add([center, next, next_center]);
                }
                start = end;
            }
        }
    }

    fn end_station(&mut self, center: Vec2) {
        self.stations.push(Station { center, ends: [self.sides[0].len(), self.sides[1].len()] });
    }

    /// The points strictly between the ends of an arc.
    fn arc(&mut self, side: usize, center: Vec2, spoke: Vec2, angle: f32) {
        // A chord of this angle strays from the arc by the tolerance.
        let widest = (16.0 * self.tolerance / self.pen.width).sqrt().clamp(ARC_STEPS[0], ARC_STEPS[1]);
        let steps = (angle.abs() / widest).ceil();
        let point = |step: u32| center + Vec2::from_angle(angle * step as f32 / steps).rotate(spoke);
        self.sides[side].extend((1..steps as u32).map(point));
    }

    /// `end` is 1 at the end of the path, and −1 at its start.
    fn cap(&mut self, center: Vec2, heading: Vec2, end: f32) {
        let (across, outward) = (heading.perp() * self.pen.width / 2.0, heading * end * self.pen.width / 2.0);
        let [from, to] = [center - across * end, center + across * end];
        match self.pen.cap {
            LineCap::Butt => self.sides[0].push(center - across),
            LineCap::Square => self.sides[0].extend([from, from + outward, to + outward, to]),
            LineCap::Round => {
                self.sides[0].push(from);
                self.arc(0, center, -across * end, PI);
                self.sides[0].push(to);
            }
        }
        self.sides[1].push(center + across);
        self.end_station(center);
    }

    fn join(&mut self, center: Vec2, before: StrokeLeg, after: StrokeLeg, smooth: bool) {
        let (sine, cosine) = (before.heading.perp_dot(after.heading), before.heading.dot(after.heading));
        let (outer, half) = (usize::from(sine <= 0.0), self.pen.width / 2.0);
        let [from, to] = [before, after].map(|leg| leg.heading.perp() * if outer == 1 { half } else { -half });
        // Where the edges of the two bands meet, and how far along them that is.
        let bisecting = (1.0 + cosine).max(1e-12);
        let (miter, overshoot) = ((from + to) / bisecting, half * sine.abs() / bisecting);
        let within = |length: f32| cosine > ABOUT_TURN && miter.length_squared() <= length * length;

        if cosine > ABOUT_TURN && 2.0 * overshoot.max(half * sine.abs()) <= before.length.min(after.length) {
            self.sides[1 - outer].push(center - miter);
        } else {
            self.sides[1 - outer].extend([center - from, center, center - to]);
        }
        let (join, limit) = (if smooth { LineJoin::Round } else { self.pen.join }, half * self.pen.miter_limit);
        let pointed = matches!(join, LineJoin::Miter | LineJoin::MiterClip);
        // A slight turn gets a point whatever its join, as that cannot be told from an arc or a bevel.
        if within(if pointed { limit } else { half + (self.tolerance / 2.0).min(half / 16.0) }) {
            self.sides[outer].push(center + miter);
            return self.end_station(center);
        }
        self.sides[outer].push(center + from);
        if join == LineJoin::Round {
            self.arc(outer, center, from, sine.abs().atan2(cosine) * if outer == 0 { 1.0 } else { -1.0 });
        } else if join == LineJoin::MiterClip {
            let axis = (before.heading - after.heading).normalize_or_zero();
            let run = (limit - from.dot(axis)) / before.heading.dot(axis).max(1e-6);
            self.sides[outer].extend([center + from + before.heading * run, center + to - after.heading * run]);
        }
        self.sides[outer].push(center + to);
        self.end_station(center);
    }
}
