//! Directions about an apex, as intervals of slopes in one of its four quarters.

use std::hint::select_unpredictable;

use crate::plane::{Border, Vector};

/// An interval thinner than this is rounding. Slopes through two corners of cells differ by at least 2⁻²⁸, or not at all.
const THINNEST: f64 = 1.0 / (1u64 << 31) as f64;

/// The directions within 45° of one axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quarter {
    pub plane: usize,
    /// 1 towards the plane's later lines, and -1 towards its earlier ones.
    pub sign: f64,
}

impl Quarter {
    pub fn both_of(plane: usize) -> [Self; 2] {
        [-1.0, 1.0].map(|sign| Self { plane, sign })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..2).flat_map(Self::both_of)
    }

    /// Which of its plane's two it is.
    pub fn half(self) -> usize {
        (self.sign > 0.0).into()
    }

    /// The one whose axis a step is along.
    pub fn of(step: Vector) -> Self {
        Self { plane: (step[0] != 0.0).into(), sign: step[0] + step[1] }
    }

    /// How far across and how deep a vector goes.
    #[inline]
    pub fn parts(self, vector: Vector) -> [f64; 2] {
        if self.plane == 0 { [vector[0], self.sign * vector[1]] } else { [vector[1], self.sign * vector[0]] }
    }

    #[inline]
    pub fn vector(self, across: f64, depth: f64) -> Vector {
        Vector(if self.plane == 0 { [across, self.sign * depth] } else { [self.sign * depth, across] })
    }

    /// Its directions that lie between two vectors, the short way round.
    #[inline(always)]
    pub fn between(self, vectors: [Vector; 2]) -> Option<Slopes> {
        let ([first, first_depth], [second, second_depth]) = (self.parts(vectors[0]), self.parts(vectors[1]));
        if (first_depth <= 0.0) & (second_depth <= 0.0) {
            return None;
        }
        // An end that is behind the apex is beyond the quarter's side, and which side follows from their order.
        let order = if first * second_depth < second * first_depth { 1.0 } else { -1.0 };
        let first = if first_depth > 0.0 { first / first_depth } else { -order };
        let second = if second_depth > 0.0 { second / second_depth } else { order };
        Slopes::WHOLE.within(select_unpredictable(order > 0.0, [first, second], [second, first]))
    }
}

/// An open interval of slopes, across over depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slopes(pub [f64; 2]);

impl Slopes {
    pub const WHOLE: Self = Self([-1.0, 1.0]);

    #[inline]
    pub fn within(self, [start, end]: [f64; 2]) -> Option<Self> {
        let start = if self.0[0] > start { self.0[0] } else { start };
        let end = if self.0[1] < end { self.0[1] } else { end };
        (end - start > THINNEST).then_some(Self([start, end]))
    }

    /// What is left on each side of a part.
    #[inline]
    pub fn without(self, part: Self) -> [Option<Self>; 2] {
        [self.within([-1.0, part.0[0]]), self.within([part.0[1], 1.0])]
    }

    /// The part in which rays meet `first` before `second`.
    pub fn meeting_first(self, first: Nearness, second: Nearness) -> Option<Self> {
        let lead = self.0.map(|slope| first.at(slope) - second.at(slope));
        let level = || self.0[0] + (self.0[1] - self.0[0]) * (lead[0] / (lead[0] - lead[1]));
        match lead.map(|lead| lead > 0.0) {
            [true, true] => Some(self),
            [true, false] => self.within([-1.0, level()]),
            [false, true] => self.within([level(), 1.0]),
            [false, false] => None,
        }
    }
}

/// One over the depth at which a ray meets a border, which is linear in the ray's slope. The default is never met.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Nearness(pub Vector);

impl Nearness {
    pub fn of(border: &Border, apex: Vector, quarter: Quarter) -> Self {
        Self(Vector(quarter.parts(border.normal)) * (-1.0 / border.distance(apex)))
    }

    #[inline]
    pub fn at(self, slope: f64) -> f64 {
        self.0[0] * slope + self.0[1]
    }

    /// The least and the greatest depth at which some rays meet the border.
    pub fn depths(self, slopes: Slopes) -> [f64; 2] {
        let (first, second) = (self.at(slopes.0[0]), self.at(slopes.0[1]));
        let (most, least) = if first > second { (first, second) } else { (second, first) };
        [1.0 / most, 1.0 / if least > 0.0 { least } else { 0.0 }].map(f64::abs)
    }
}
