//! Closed polygons, which a fill rule gives an inside.

use glam::Vec2;

use super::style::FillRule;

#[derive(Debug, Default)]
pub(in crate::ui) struct Contours {
    points: Vec<Vec2>,
    /// Where each polygon ends among the points.
    ends: Vec<usize>,
}

impl Contours {
    /// Adds a polygon, with no corner repeated. One with no area is left out.
    pub fn add(&mut self, corners: impl IntoIterator<Item = Vec2>) {
        let start = self.points.len();
        for corner in corners {
            if self.points[start..].last() != Some(&corner) {
                self.points.push(corner);
            }
        }
        if self.points.len() > start + 1 && self.points.last() == Some(&self.points[start]) {
            self.points.pop();
        }
        if self.points.len() < start + 3 { self.points.truncate(start) } else { self.ends.push(self.points.len()) }
    }

    pub fn polygons(&self) -> impl Iterator<Item = &[Vec2]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.points[start..end])
    }

    pub fn contains(&self, point: Vec2, rule: FillRule) -> bool {
        let edges = self.polygons().flat_map(|corners| corners.iter().zip(corners.iter().cycle().skip(1)));
        let crossing = edges.filter(|(from, to)| (from.y <= point.y) != (to.y <= point.y));
        let to_the_left =
            crossing.filter(|&(&from, &to)| ((to - from).perp_dot(point - from) <= 0.0) == (to.y > from.y));
        let winding: i32 = to_the_left.map(|(from, to)| if to.y > from.y { 1 } else { -1 }).sum();
        if rule == FillRule::NonZero { winding != 0 } else { winding % 2 != 0 }
    }

    /// The corners, if it is one convex polygon.
    pub fn convex(&self) -> Option<&[Vec2]> {
        let (points, count) = (&self.points[..], self.points.len());
        if self.ends.len() != 1 {
            return None;
        }
        let edge = |index: usize| points[(index + 1) % count] - points[index % count];
        let downward = |edge: Vec2| (edge.y, edge.x) > (0.0, 0.0);
        let (mut left, mut right, mut reversals) = (false, false, 0);
        for (from, to) in (0..count).map(|index| (edge(index), edge(index + 1))) {
            left |= from.perp_dot(to) < 0.0;
            right |= from.perp_dot(to) > 0.0;
            if left && right {
                return None;
            }
            reversals += u32::from(downward(from) != downward(to));
        }
        // A star also turns one way only, but goes round twice.
        (left != right && reversals == 2).then_some(points)
    }
}
