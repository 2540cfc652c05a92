//! Strokes, as a band along each segment and a wedge outside each corner.
//!
//! lyon's stroker saves triangles by sharing a corner between the bands, which spills ink where a turn is sharp and a
//! segment is short. These pieces overlap instead, and together cover exactly what the pen does.

use std::f32::consts::PI;

use glam::Vec2;

use super::path::{LineCap, LineJoin, Stroke};
use super::tessellate::Tessellation;

/// A point of a flattened outline.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub at: Vec2,
    /// Whether it only splits a curve, so that the pen's join does not apply.
    pub smooth: bool,
}

pub(super) struct Stroker {
    pen: Stroke,
    /// The widest angle that one triangle of an arc may span.
    arc_step: f32,
    pub triangles: Tessellation,
}

/// The indices of the points on the left of the path, on it, and on its right.
type Rung = [u32; 3];

impl Stroker {
    pub fn new(pen: Stroke, tolerance: f32) -> Self {
        let arc_step = (16.0 * tolerance / pen.width).sqrt().clamp(PI / 1024.0, PI / 4.0);
        Self { pen, arc_step, triangles: Tessellation::default() }
    }

    /// Adds one part of a path.
    pub fn add(&mut self, joints: &mut Vec<Joint>, closed: bool) {
        if closed {
            joints.extend(joints.first().copied());
        }
        joints.dedup_by(|next, kept| {
            let repeated = (next.at - kept.at).try_normalize().is_none();
            kept.smooth &= next.smooth || !repeated;
            repeated
        });
        let mut ends: Option<[(Rung, Vec2); 2]> = None;
        for &[from, to] in joints.array_windows() {
            let heading = (to.at - from.at).normalize();
            let (start, end) = (self.rung(from.at, heading), self.rung(to.at, heading));
            (0..2).for_each(|side| self.quad([start[side], start[side + 1], end[side + 1], end[side]]));
            let [first, last] = ends.unwrap_or([(start, heading); 2]);
            self.join(last, (start, heading), from.smooth);
            ends = Some([first, (end, heading)]);
        }
        match (ends, &joints[..]) {
            (Some([first, last]), _) if closed => self.join(last, first, false),
            (Some([first, last]), _) => self.caps(first, last),
            (None, [dot]) => {
                let rung = self.rung(dot.at, Vec2::X);
                self.caps((rung, Vec2::X), (rung, Vec2::X));
            }
            (None, _) => {}
        }
    }

    fn point(&mut self, at: Vec2) -> u32 {
        self.triangles.points.push(at);
        self.triangles.points.len() as u32 - 1
    }

    fn at(&self, index: u32) -> Vec2 {
        self.triangles.points[index as usize]
    }

    fn rung(&mut self, at: Vec2, heading: Vec2) -> Rung {
        [-0.5, 0.0, 0.5].map(|side| self.point(at + heading.perp() * side * self.pen.width))
    }

    fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.triangles.indices.extend([a, b, c, a, c, d]);
    }

    /// A fan about `center` that turns through `angle` from one point to another.
    fn arc(&mut self, center: u32, [from, to]: [u32; 2], angle: f32, step: f32) {
        let (middle, steps) = (self.at(center), (angle.abs() / step).ceil() as u32);
        let (spoke, mut previous) = (self.at(from) - middle, from);
        for index in 1..steps {
            let next = self.point(middle + Vec2::from_angle(angle * index as f32 / steps as f32).rotate(spoke));
            self.triangles.indices.extend([center, std::mem::replace(&mut previous, next), next]);
        }
        self.triangles.indices.extend([center, previous, to]);
    }

    fn join(&mut self, (before, inward): (Rung, Vec2), (after, outward): (Rung, Vec2), smooth: bool) {
        if inward == outward {
            return;
        }
        let turn = inward.perp_dot(outward).atan2(inward.dot(outward));
        let outer = if turn > 0.0 { 0 } else { 2 };
        let (center, rim) = (before[1], [before[outer], after[outer]]);
        match if smooth { LineJoin::Round } else { self.pen.join } {
            LineJoin::Round => self.arc(center, rim, turn, self.arc_step),
            LineJoin::Miter if (turn / 2.0).cos() * self.pen.miter_limit >= 1.0 => {
                let tip = self.point(self.at(rim[0]) + inward * (turn.abs() / 2.0).tan() * self.pen.width / 2.0);
                self.quad([center, rim[0], tip, rim[1]]);
            }
            LineJoin::Miter | LineJoin::Bevel => self.arc(center, rim, turn, f32::INFINITY),
        }
    }

    fn caps(&mut self, ([left, center, right], heading): (Rung, Vec2), last: (Rung, Vec2)) {
        for ([left, center, right], outward) in [([right, center, left], -heading), last] {
            match self.pen.cap {
                LineCap::Butt => {}
                LineCap::Round => self.arc(center, [left, right], PI, self.arc_step),
                LineCap::Square => {
                    let far = self.rung(self.at(center) + outward * self.pen.width / 2.0, outward);
                    self.quad([left, center, far[1], far[0]]);
                    self.quad([center, right, far[2], far[1]]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine2;

    use super::*;
    use crate::ui::Path;
    use crate::ui::tessellate::Style;

    #[test]
    fn each_cap_and_join_adds_the_area_that_geometry_gives() {
        let area = |path: &Path, pen| {
            let flat = path.tessellation(Style::FlatStroke(pen), &Affine2::from_scale(Vec2::splat(100.0)));
            flat.triangles().map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum::<f32>()
        };
        let corner = Path::polyline([Vec2::X * 10.0, Vec2::ZERO, Vec2::Y * 10.0]);
        let square = Path::polygon([Vec2::ZERO, Vec2::Y * 10.0, Vec2::splat(10.0), Vec2::X * 10.0]);
        for (join, outside) in [(LineJoin::Miter, 1.0), (LineJoin::Round, PI / 4.0), (LineJoin::Bevel, 0.5)] {
            for (cap, ends) in [(LineCap::Butt, 0.0), (LineCap::Round, PI), (LineCap::Square, 4.0)] {
                let pen = Stroke::new(2.0).join(join).cap(cap);
                assert!((area(&corner, pen) - (39.0 + outside + ends)).abs() < 0.01, "{pen:?}");
                assert!((area(&square, pen) - 4.0 * (19.0 + outside)).abs() < 0.01, "{pen:?}");
                assert!((area(&Path::polyline([Vec2::ONE; 2]), pen) - ends).abs() < 0.01, "{pen:?}");
            }
        }
        assert!((area(&corner, Stroke::new(2.0).miter_limit(1.4)) - 39.5).abs() < 0.01);
        let ring = Path::rounded_rect(crate::ui::Rect::new(0.0, 0.0, 20.0, 20.0), Vec2::splat(10.0));
        assert!((area(&ring, Stroke::new(2.0)) - 40.0 * PI).abs() < 0.1);
    }
}
