//! Sealed diagonals where the two walls that touch are on different sides of a link.

use super::leg::Leg;
use super::quarter::Slopes;
use super::trail::Trail;
use crate::cast::terrain::Terrain;
use crate::cast::walker::Walker;
use crate::link::Face;
use crate::plane::Vector;

/// A face along cell edges, met by an exact leg.
pub(super) struct Seam<'a> {
    pub terrain: &'a Terrain<'a>,
    pub leg: &'a Leg,
    pub face: &'a Face,
    pub walls_block: bool,
}

impl Seam<'_> {
    /// Takes out of `passed` the directions that slip between two walls as they cross the face.
    pub fn seal(&self, passed: &mut Vec<Slopes>, trail: &mut Trail) {
        let (Face { ends: [left, right], border, .. }, apex) = (self.face, self.leg.apex);
        let (along, forward) = ((*right - *left).nearest_step(), border.normal * -1.0);
        for index in 0..(*right - *left).dot(along) as u32 {
            let edge = [index, index + 1].map(|corner| *left + along * f64::from(corner));
            let Some(through_edge) = self.leg.quarter.between(edge.map(|corner| corner - apex)) else { continue };
            let front = edge[0] + (along - forward) * 0.5;
            for aside in [along, along * -1.0] {
                // A diagonal step clips a third cell: the one beyond the edge, or the one before it.
                for (from, [first, second]) in [(front, [forward, aside]), (front - aside, [aside, forward])] {
                    let Some(diagonal) = self.stepping(through_edge, from, from + forward + aside) else { continue };
                    if passed.iter().any(|slopes| slopes.within(diagonal.0).is_some())
                        && self.is_sealed(front, from - front, [first, second], trail)
                    {
                        *passed = passed.iter().flat_map(|slopes| slopes.without(diagonal)).flatten().collect();
                    }
                }
            }
        }
    }

    /// The directions that are in one cell on its line, and in another on the next.
    fn stepping(&self, slopes: Slopes, from: Vector, to: Vector) -> Option<Slopes> {
        let [from, to] = [from, to].map(|cell| self.leg.quarter.parts(cell - self.leg.apex));
        let of_cell = |[across, depth]: [f64; 2]| [across - 0.5, across + 0.5].map(|side| side / depth.abs());
        slopes.within(of_cell(from))?.within(of_cell(to)).filter(|_| from[1] >= 0.0 && to[1] == from[1] + 1.0)
    }

    /// Whether walls stand on both sides of the two steps from the cell at `offset` from `front`.
    fn is_sealed(&self, front: Vector, offset: Vector, [first, second]: [Vector; 2], trail: &mut Trail) -> bool {
        let terrain = self.terrain;
        let mut step = |walker: Option<Walker>, step: Vector| {
            walker.inspect(|walker| trail.watch(walker.layer, walker.surroundings(terrain)));
            let next = walker?.step(step, terrain);
            next.inspect(|walker| trail.watch(walker.layer, walker.surroundings(terrain)))
        };
        let front = front.cell(&terrain.map(self.leg.layer).grid).map(|cell| Walker::new(self.leg.layer, cell));
        let (from, clipped) =
            if offset == Vector::default() { (front, step(front, first)) } else { (step(front, offset), front) };
        let to = step(clipped, second);
        // The other wall is looked for from both ends, so that the answer is the same from both.
        let others = [step(from, second), step(to, first * -1.0)];
        let blocks = |walker: Option<Walker>| {
            walker.is_some_and(|Walker { layer, cell, risen, .. }| {
                let (map, eye_level) = (terrain.map(layer), self.leg.eye_level + risen);
                (self.walls_block && map.is_wall(cell))
                    || map.higher_than(eye_level).is_some_and(|cells| cells.get(cell))
            })
        };
        blocks(clipped) && others.into_iter().any(blocks) && !blocks(to)
    }
}
