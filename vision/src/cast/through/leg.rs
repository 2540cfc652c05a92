//! A line of sight between one link and the next.

use super::quarter::{Quarter, Slopes};
use crate::cast::eye::Eye;
use crate::grid::{Area, Grid, LayerId};
use crate::link::Face;
use crate::plane::{Border, Matrix, Vector, greater, lesser};

/// Beyond this many cells from the map, an apex is too coarse to place a ray in a cell.
const FARTHEST_APEX: f64 = (1 << 24) as f64;

/// The viewer as it would have to stand on this side of the links to see the same, and one quarter of its view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub layer: LayerId,
    pub apex: Vector,
    pub quarter: Quarter,
    /// From steps here to steps where the viewer is, in which its range and cone are measured.
    pub home_from_here: Matrix,
    /// Whether its cells are the viewer's cells, turned by whole quarters or mirrored.
    pub exact: bool,
    /// The exit that it comes out of. Nothing behind that is on its way.
    pub start: Option<Border>,
    /// Whether that runs along cell edges.
    pub starts_on_edges: bool,
    pub eye_level: i32,
    pub links_passed: u8,
}

impl Leg {
    pub fn first(eye: &Eye, eye_level: i32, quarter: Quarter) -> Self {
        let (apex, home_from_here) = (Vector::of(eye.cell), Matrix::IDENTITY);
        Self {
            layer: eye.layer,
            apex,
            quarter,
            home_from_here,
            exact: true,
            start: None,
            starts_on_edges: false,
            eye_level,
            links_passed: 0,
        }
    }

    /// The leg beyond a face, whose quarter is yet to be chosen.
    pub fn through(&self, face: &Face) -> Option<Self> {
        let passage = &face.passage;
        let apex = passage.carry(self.apex);
        (apex.dot(apex) < FARTHEST_APEX * FARTHEST_APEX).then(|| Self {
            layer: passage.layer,
            apex,
            quarter: self.quarter,
            home_from_here: self.home_from_here * passage.near_from_far,
            exact: self.exact && passage.exact,
            start: Some(passage.exit),
            starts_on_edges: face.on_edges && passage.exact,
            eye_level: self.eye_level + passage.rise,
            links_passed: self.links_passed + 1,
        })
    }

    /// A step across and a step deeper, where the viewer is.
    pub fn steps_at_home(&self) -> [Vector; 2] {
        [self.quarter.vector(1.0, 0.0), self.quarter.vector(0.0, 1.0)].map(|step| self.home_from_here * step)
    }

    /// The viewer's plane that its own is, if it is exact.
    pub fn home_plane(&self) -> usize {
        (self.home_from_here.0[self.quarter.plane][0] == 0.0).into()
    }

    /// The cells that rays can touch from a depth on, with one to spare.
    pub fn area(&self, slopes: Slopes, nearest: f64, range: &LegRange, grid: &Grid) -> Area {
        let [widest, deepest] = range.reach;
        let least = greater(lesser(slopes.0[0] * nearest, slopes.0[0] * deepest), -widest);
        let most = lesser(greater(slopes.0[1] * nearest, slopes.0[1] * deepest), widest);
        let corner = |across, depth| self.apex + self.quarter.vector(across, depth);
        corner(least - 1.0, nearest - 1.0).area_to(corner(most + 1.0, deepest + 1.0), grid)
    }
}

/// The viewer's range, about a leg's apex.
pub(super) struct LegRange<'a> {
    /// The farthest that it goes across and in depth.
    pub reach: [f64; 2],
    shape: RangeShape<'a>,
}

enum RangeShape<'a> {
    /// The viewer's own table, so that the last cell in range is the same with a link on the way as without.
    HalfWidths(&'a [i32]),
    /// At a depth, its middle is `lean * depth` across, and its half width `girth * √(1 - (depth / deepest)²)`.
    Ellipse { lean: f64, girth: f64 },
}

impl<'a> LegRange<'a> {
    pub fn new(leg: &Leg, eye: &Eye, half_widths: &'a [Vec<i32>; 2]) -> Self {
        if leg.exact {
            let half_widths = &half_widths[leg.home_plane()];
            let reach = [half_widths[0].into(), (half_widths.len() - 1) as f64];
            return Self { reach, shape: RangeShape::HalfWidths(half_widths) };
        }
        let in_radii = Matrix::stretch(eye.ellipse.semi_axes()).inverse() * Matrix(leg.steps_at_home());
        let ([across, deeper], area) = (in_radii.0, in_radii.determinant().abs());
        let [across_length, deeper_length] = [across, deeper].map(|step| step.dot(step).sqrt());
        let shape = RangeShape::Ellipse { lean: -across.dot(deeper) / across.dot(across), girth: 1.0 / across_length };
        Self { reach: [deeper_length / area, across_length / area], shape }
    }

    /// The first and last column in range, at a depth within its reach.
    #[inline]
    pub fn columns(&self, apex_column: f64, depth: f64) -> [i64; 2] {
        match self.shape {
            RangeShape::HalfWidths(half_widths) => {
                let (center, half_width) = (apex_column as i64, i64::from(half_widths[depth as usize]));
                [center - half_width, center + half_width]
            }
            RangeShape::Ellipse { lean, girth } => {
                let (middle, share) = (apex_column + lean * depth, depth / self.reach[1]);
                let half_width = girth * (1.0 - share * share).sqrt();
                [(middle - half_width).ceil(), (middle + half_width).floor()].map(|column| (column as i32).into())
            }
        }
    }
}
