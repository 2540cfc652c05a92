//! A link as sight meets it: in cells, and one direction at a time.

use super::opening::Course;
use super::{Opening, SightLink};
use crate::grid::{Area, Grid, LayerId};
use crate::map::Map;
use crate::plane::{Border, Matrix, SLACK, Vector};

/// An opening that sight can enter.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub layer: LayerId,
    pub ends: [Vector; 2],
    pub border: Border,
    /// The cells that it touches.
    pub area: Area,
    /// Whether it runs along cell edges from corner to corner.
    pub on_edges: bool,
    pub open_behind: bool,
    /// Whether the wall that it hangs on is seen with it.
    pub shows_wall: bool,
    pub passage: Passage,
}

/// What happens to sight that enters a face.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub layer: LayerId,
    pub far_from_near: Matrix,
    pub near_from_far: Matrix,
    /// The face's first end, and where that comes out.
    anchor: [Vector; 2],
    pub exit: Border,
    pub rise: i32,
    /// Whether it takes each cell to one whole cell.
    pub exact: bool,
}

impl Passage {
    pub fn carry(&self, point: Vector) -> Vector {
        self.anchor[1] + self.far_from_near * (point - self.anchor[0])
    }
}

impl Face {
    /// One for each way through a link. An opening far narrower than a cell has none.
    pub fn all_of(link: &SightLink, maps: &[Map]) -> impl Iterator<Item = Self> {
        let face = |entry, exit, rise| Self::new(entry, exit, rise, link.open_behind, maps);
        let back =
            link.exit.filter(|_| link.two_way).and_then(|exit| face(exit, Some(link.entry), -i32::from(link.rise)));
        face(link.entry, link.exit, link.rise.into()).into_iter().chain(back)
    }

    fn new(entry: Opening, exit: Option<Opening>, rise: i32, open_behind: bool, maps: &[Map]) -> Option<Self> {
        let far_end = exit.unwrap_or(entry);
        let [near_grid, far_grid] = [entry, far_end].map(|opening| &maps[opening.layer.index()].grid);
        let (ends, far_ends) = (entry.ends_in_cells(near_grid), far_end.ends_in_cells(far_grid));
        let [near, far] = [ends, far_ends].map(|[left, right]| right - left);
        if near.dot(near).min(far.dot(far)) < SLACK * SLACK {
            return None;
        }
        // Edges are joined cell to cell whatever the cells' shape; a line keeps angles as they are in the world.
        let by_cells = [entry, far_end].iter().all(|opening| matches!(opening.course, Course::Edges { .. }));
        let axes = |along: Vector, grid: &Grid| {
            let world = Matrix::stretch(if by_cells { [1.0; 2] } else { grid.cell_size().map(f64::from) });
            [along, world.inverse() * (world * along).perpendicular()]
        };
        let [far_along, far_out] = axes(far, far_grid);
        // Going in is against the entry's normal and coming out is with the exit's. Only a mirror keeps left as left.
        let (far_along, far_anchor) =
            if exit.is_some() { (far_along * -1.0, far_ends[1]) } else { (far_along, ends[0]) };
        let far_from_near = tidied(Matrix([far_along, far_out * -1.0]) * Matrix(axes(near, near_grid)).inverse());

        let mut passage = Passage {
            layer: far_end.layer,
            far_from_near,
            near_from_far: far_from_near.inverse(),
            anchor: [ends[0], far_anchor],
            exit: Border::through(far_ends),
            rise,
            exact: false,
        };
        let [across, down] = far_from_near.0;
        passage.exact = across == across.nearest_step()
            && down == down.nearest_step()
            && passage.carry(Vector::default()).0.iter().all(|part| part.fract() == 0.0);
        let is_corner = |end: &Vector| end.0.iter().all(|part| part.fract().abs() == 0.5);
        Some(Self {
            layer: entry.layer,
            ends,
            border: Border::through(ends),
            area: ends[0].area_to(ends[1], near_grid),
            on_edges: near[0] * near[1] == 0.0 && ends.iter().all(is_corner),
            open_behind,
            shows_wall: matches!(entry.course, Course::Line(_)),
            passage,
        })
    }

    /// Where the way from one point to another crosses it, from either side.
    pub fn crossing(&self, from: Vector, to: Vector) -> Option<Vector> {
        let [before, after] = [from, to].map(|point| self.border.distance(point));
        let point = from + (to - from) * (before / (before - after));
        let between_ends = (point - self.ends[0]).dot(point - self.ends[1]) <= 0.0;
        ((before > 0.0) != (after > 0.0) && between_ends).then_some(point)
    }
}

/// Undoes the rounding in a turn that was meant to be whole quarters.
fn tidied(matrix: Matrix) -> Matrix {
    let whole = Matrix(matrix.0.map(Vector::nearest_step));
    let is_close = |axis: usize| (matrix.0[axis] - whole.0[axis]).0.iter().all(|error| error.abs() < 1e-9);
    if is_close(0) && is_close(1) { whole } else { matrix }
}
