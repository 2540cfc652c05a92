//! Replaces curves by straight lines.

use glam::Vec2;

/// A step of a path, as in SVG path data.
#[derive(Clone, Copy, Debug)]
pub(in crate::ui) enum PathVerb {
    Move(Vec2),
    Line(Vec2),
    Quadratic(Vec2, Vec2),
    Cubic(Vec2, Vec2, Vec2),
    Close,
}

/// A point of a flattened path.
#[derive(Clone, Copy)]
pub(in crate::ui) struct Joint {
    pub at: Vec2,
    /// Whether it only splits a curve, so that the pen's join does not apply.
    pub smooth: bool,
}

impl Joint {
    pub fn corner(at: Vec2) -> Self {
        Self { at, smooth: false }
    }
}

/// One connected part of a path.
pub(in crate::ui) struct Polyline {
    pub joints: Vec<Joint>,
    pub closed: bool,
    /// The way that it faces if it has no length.
    pub heading: Vec2,
}

/// Hands each part to `each`, within `tolerance` of the truth when it is drawn with a pen of this `width`.
pub(in crate::ui) fn flatten(verbs: &[PathVerb], tolerance: f32, width: f32, mut each: impl FnMut(&mut Polyline)) {
    let mut part = Polyline { joints: Vec::new(), closed: false, heading: Vec2::X };
    let mut finish = |part: &mut Polyline, closed: bool, next: Option<Vec2>| {
        // A lone move draws nothing, where a line of no length draws its caps.
        if part.joints.len() > 1 || (closed && !part.joints.is_empty()) {
            part.closed = closed;
            each(part);
        }
        part.joints.clear();
        part.joints.extend(next.map(Joint::corner));
    };
    let mut just_closed = false;
    for &verb in verbs {
        match (verb, part.joints.last().map(|joint| joint.at)) {
            (PathVerb::Close, _) if just_closed => {}
            (PathVerb::Close, _) => {
                let start = part.joints.first().map(|joint| joint.at);
                finish(&mut part, true, start);
            }
            (PathVerb::Move(to), _) => finish(&mut part, false, Some(to)),
            (PathVerb::Line(to), _) | (PathVerb::Quadratic(_, to) | PathVerb::Cubic(.., to), None) => {
                part.joints.push(Joint::corner(to));
            }
            (PathVerb::Quadratic(control, to), Some(from)) => {
                let controls = [from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0)];
                add_cubic([from, controls[0], controls[1], to], tolerance, width, &mut part.joints);
            }
            (PathVerb::Cubic(first, second, to), Some(from)) => {
                add_cubic([from, first, second, to], tolerance, width, &mut part.joints);
            }
        }
        just_closed = matches!(verb, PathVerb::Close);
    }
    finish(&mut part, false, None);
}

fn add_cubic([a, b, c, d]: [Vec2; 4], tolerance: f32, width: f32, joints: &mut Vec<Joint>) {
    /// How often the step at each end may be halved.
    const MOST_HALVINGS: i32 = 8;
    /// As a share of the curve's span. A shorter handle is a rounding error in a file, and says nothing of the heading.
    const SHORTEST_HANDLE: f32 = 1e-3;
    // Wang's formula.
    let bend = ((a - b) - (b - c)).length().max(((b - c) - (c - d)).length());
    let steps = (0.75 * bend / tolerance).sqrt().ceil().max(1.0);
    let (linear, square, cube) = (3.0 * (b - a), 3.0 * ((a - b) - (b - c)), (d - a) + 3.0 * (b - c));
    let at = |t: f32| a + ((cube * t + square) * t + linear) * t;
    let split = |t: f32| Joint { at: at(t), smooth: true };

    let shortest = SHORTEST_HANDLE * a.distance(d);
    // A cap or a corner stands square to the last line, so under a wide pen that line must follow the tangent.
    let halvings = |end: Vec2, towards: [Vec2; 3], next: Vec2| {
        let handle = towards.into_iter().find(|point| point.distance(end) > shortest);
        let tangent = handle.map_or(Vec2::ZERO, |point| (point - end).normalize_or_zero());
        let stray = width / 2.0 * tangent.perp_dot((next - end).normalize_or_zero()).abs();
        if stray > 2.0 * tolerance { ((stray / tolerance).log2() as i32).min(MOST_HALVINGS) } else { 0 }
    };
    let step = steps.recip();
    let [first, last] =
        if width > 0.0 { [halvings(a, [b, c, d], at(step)), halvings(d, [c, b, a], at(1.0 - step))] } else { [0; 2] };
    // The heading of a line as short as such a handle is noise too.
    let least = if width > 0.0 { shortest * shortest } else { 0.0 };
    let clear_of_ends = |joint: &Joint| joint.at.distance_squared(a).min(joint.at.distance_squared(d)) >= least;
    let near_start = (1..=first).rev().map(|halved| step * 0.5_f32.powi(halved));
    let near_end = (1..=last).map(|halved| 1.0 - step * 0.5_f32.powi(halved));
    let splits = near_start.chain((1..steps as u32).map(|index| index as f32 * step)).chain(near_end);
    splits.map(split).filter(clear_of_ends).for_each(|joint| joints.push(joint));
    joints.push(Joint::corner(d));
}
