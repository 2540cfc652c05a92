//! Turns paths into triangles.

use glam::Vec2;
use lyon::geom::{CubicBezierSegment, LineSegment, QuadraticBezierSegment};
use lyon::math::Point;
use lyon::path::PathEvent;
use lyon::path::iterator::PathIterator;

use super::path::{FillRule, Segment, Stroke};
use super::shape::Fault;
use super::stroke::{Joint, Stroker};
use super::sweep::fill;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Fill(FillRule),
    /// Triangles overlap where the stroke turns or crosses itself, which opaque paint hides.
    Stroke(Stroke),
    /// A stroke that covers each point once.
    FlatStroke(Stroke),
}

/// Triangles that all wind as front faces.
#[derive(Debug, Default)]
pub(super) struct Tessellation {
    pub points: Vec<Vec2>,
    pub indices: Vec<u32>,
    /// Whether `points` are, in order, the corners of one convex polygon.
    pub convex: bool,
    /// Why there are no triangles.
    pub fault: Option<&'static Fault>,
}

impl Tessellation {
    pub fn triangles(&self) -> impl Iterator<Item = [Vec2; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| self.points[index as usize]))
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.triangles().any(|triangle| barycentric(triangle, point).is_some())
    }

    pub fn wind_as_front_faces(mut self) -> Self {
        for triangle in self.indices.as_chunks_mut::<3>().0 {
            if !is_front_face(triangle.map(|index| self.points[index as usize])) {
                triangle.swap(1, 2);
            }
        }
        self
    }
}

/// Whether the corners run anticlockwise on screen.
pub(super) fn is_front_face([a, b, c]: [Vec2; 3]) -> bool {
    (b - a).perp_dot(c - a) < 0.0
}

/// The weights of the three corners, if the point is in the triangle.
pub(super) fn barycentric([a, b, c]: [Vec2; 3], point: Vec2) -> Option<[f32; 3]> {
    let area = (b - a).perp_dot(c - a);
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).perp_dot(to - point) / area);
    (area != 0.0 && weights.iter().all(|&weight| weight >= 0.0)).then_some(weights)
}

pub(super) fn tessellate(segments: &[Segment], style: Style, tolerance: f32) -> Tessellation {
    // lyon refuses a tolerance under its own floor.
    let tolerance = tolerance.max(1e-8);
    let path = to_lyon(segments);
    match style {
        Style::Fill(rule) => match &flatten(&path, tolerance)[..] {
            [only] if is_convex(only) => fan(only),
            outlines => fill(outlines, rule, tolerance),
        },
        Style::Stroke(pen) => stroke(&path, pen, tolerance),
        Style::FlatStroke(pen) => {
            fill(&Vec::from_iter(stroke(&path, pen, tolerance).triangles()), FillRule::NonZero, tolerance / 16.0)
        }
    }
}

fn to_point(point: Vec2) -> Point {
    point.to_array().into()
}

fn from_point(point: Point) -> Vec2 {
    point.to_array().into()
}

fn to_lyon(segments: &[Segment]) -> lyon::path::Path {
    let mut path = lyon::path::Path::builder().with_svg();
    for &segment in segments {
        match segment {
            Segment::Move(to) => _ = path.move_to(to_point(to)),
            Segment::Line(to) => _ = path.line_to(to_point(to)),
            Segment::Quadratic(control, to) => _ = path.quadratic_bezier_to(to_point(control), to_point(to)),
            Segment::Cubic(a, b, to) => _ = path.cubic_bezier_to(to_point(a), to_point(b), to_point(to)),
            Segment::Close => path.close(),
        }
    }
    path.build()
}

/// The corners of each part, with none repeated.
fn flatten(path: &lyon::path::Path, tolerance: f32) -> Vec<Vec<Vec2>> {
    let (mut outlines, mut corners) = (Vec::new(), Vec::new());
    for event in path.iter().flattened(tolerance) {
        if let PathEvent::End { first, .. } = event {
            corners.dedup();
            corners.pop_if(|last| *last == from_point(first));
            outlines.push(std::mem::take(&mut corners));
        } else {
            corners.push(from_point(event.to()));
        }
    }
    outlines
}

/// A convex outline, as most masks are, needs no sweep.
fn fan(corners: &[Vec2]) -> Tessellation {
    let indices = (2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]).collect();
    Tessellation { points: corners.to_vec(), indices, convex: true, fault: None }.wind_as_front_faces()
}

fn is_convex(points: &[Vec2]) -> bool {
    let count = points.len();
    let edge = |index: usize| points[(index + 1) % count] - points[index % count];
    let downward = |edge: Vec2| (edge.y, edge.x) > (0.0, 0.0);
    let (mut left, mut right, mut reversals) = (false, false, 0);
    for (from, to) in (0..count).map(|index| (edge(index), edge(index + 1))) {
        left |= from.perp_dot(to) < 0.0;
        right |= from.perp_dot(to) > 0.0;
        reversals += u32::from(downward(from) != downward(to));
    }
    // A star also turns one way only, but goes round twice.
    left != right && reversals == 2
}

fn stroke(path: &lyon::path::Path, pen: Stroke, tolerance: f32) -> Tessellation {
    let (mut stroker, mut joints) = (Stroker::new(pen, tolerance), Vec::new());
    for event in path {
        let mut split = |line: &LineSegment<f32>| joints.push(Joint { at: from_point(line.to), smooth: true });
        match event {
            PathEvent::Begin { at } => joints = vec![Joint { at: from_point(at), smooth: false }],
            PathEvent::Line { from, to } => split(&LineSegment { from, to }),
            PathEvent::Quadratic { from, ctrl, to } => {
                QuadraticBezierSegment { from, ctrl, to }.for_each_flattened(tolerance, &mut split);
            }
            PathEvent::Cubic { from, ctrl1, ctrl2, to } => {
                CubicBezierSegment { from, ctrl1, ctrl2, to }.for_each_flattened(tolerance, &mut split);
            }
            // A lone move draws nothing, where a line of no length draws its caps.
            PathEvent::End { close, .. } if close || joints.len() > 1 => stroker.add(&mut joints, close),
            PathEvent::End { .. } => {}
        }
        if let Some(end) = joints.last_mut() {
            end.smooth = false;
        }
    }
    stroker.triangles.wind_as_front_faces()
}
