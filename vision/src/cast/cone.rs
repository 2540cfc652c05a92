//! A cone of sight as half-planes with integer edges.

use std::f64::consts::{PI, TAU};

use super::patch::Patch;
use crate::bits::{bits_between, bits_where};
use crate::grid::Cell;
use crate::plane::Vector;
use crate::viewer::Cone;

/// The offsets `[column, row]` whose dot product with this is not negative.
type HalfPlane = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wedge {
    sides: [HalfPlane; 2],
    /// Keeps a cone of no width from also looking backwards. `None` past a half turn, where either side suffices.
    front: Option<HalfPlane>,
}

impl Wedge {
    /// `None` for a full turn.
    pub fn new(cone: Cone, cell_size: [f32; 2]) -> Option<Self> {
        let angle = f64::from(cone.angle);
        if angle >= TAU {
            return None;
        }
        let (sin, cos) = sin_cos(angle / 2.0);
        let [x, z] = cone.facing.map(f64::from);
        let half_plane = |normal: [f64; 2]| {
            let normal = [0, 1].map(|axis| normal[axis] * f64::from(cell_size[axis]));
            let scale = f64::from(1 << 20) / normal[0].abs().max(normal[1].abs());
            normal.map(|part| (part * scale).round() as i32)
        };
        let sides = [cos, -cos].map(|cos| half_plane([x * sin + z * cos, z * sin - x * cos]));
        Some(Self { sides, front: (angle <= PI).then(|| half_plane([x, z])) })
    }

    /// Which of 64 cells are inside, given the first one's offset from the viewer and the step to the next.
    pub fn bits_inside(&self, first: Vector, step: Vector) -> u64 {
        self.combine(|half| {
            let normal = Vector(half.map(f64::from));
            bits_where(normal.dot(step), normal.dot(first))
        })
    }

    fn combine(&self, bits: impl Fn(HalfPlane) -> u64) -> u64 {
        match self.front {
            Some(front) => bits(self.sides[0]) & bits(self.sides[1]) & bits(front),
            None => bits(self.sides[0]) | bits(self.sides[1]),
        }
    }

    /// Clears the cells of one plane's patch that lie outside the wedge about `center`.
    pub fn trim(&self, seen: &mut Patch, center: Cell, plane: usize) {
        let first_column = i64::from(seen.corner.column) - i64::from(center.column);
        for line in 0..seen.lines {
            let depth = i64::from(seen.corner.row) + line as i64 - i64::from(center.row);
            let inside = |half: HalfPlane| columns_inside(half[plane].into(), i64::from(half[1 - plane]) * depth);
            let (sides, front) = (self.sides.map(inside), self.front.map(inside));
            for (strip, word) in seen.words[line..].iter_mut().step_by(seen.lines).enumerate() {
                let start = first_column + 64 * strip as i64;
                let bits = |[first, last]: [i64; 2]| bits_between(first - start, last - start);
                *word &= match front {
                    Some(front) => bits(sides[0]) & bits(sides[1]) & bits(front),
                    None => bits(sides[0]) | bits(sides[1]),
                };
            }
        }
    }
}

/// The first and last column for which `factor * column + constant` is not negative.
fn columns_inside(factor: i64, constant: i64) -> [i64; 2] {
    const FAR: i64 = 1 << 40;
    match factor.signum() {
        1 => [-constant.div_euclid(factor), FAR],
        -1 => [-FAR, constant.div_euclid(-factor)],
        _ if constant >= 0 => [-FAR, FAR],
        _ => [FAR, -FAR],
    }
}

/// By Taylor series, for 0 to π. The standard library's results differ between platforms; sums and products do not.
fn sin_cos(angle: f64) -> (f64, f64) {
    let (mut sin, mut cos) = (1.0, 1.0);
    for n in (1..=12).rev().map(|term| f64::from(2 * term)) {
        sin = 1.0 - sin * (angle * angle / (n * (n + 1.0)));
        cos = 1.0 - cos * (angle * angle / (n * (n - 1.0)));
    }
    (sin * angle, cos)
}
