//! A reference for links along cell edges: each line of sight on its own, edge by edge, in whole numbers.

use std::collections::{BTreeSet, HashMap};

use embrasure_vision::{Cell, LayerId, Viewer, Vision};

pub type Place = (LayerId, Cell);
type Step = (i64, i64);

/// Where stepping out of a cell in some direction leads, if not to its neighbour.
enum Edge {
    Back,
    Front { to: Place, heading: Step, mirrors: bool, rise: i32 },
}

pub struct Tracer<'a> {
    vision: &'a Vision,
    edges: HashMap<(Place, Step), Edge>,
}

fn beside(cell: Cell, (x, y): Step) -> Cell {
    Cell::new((i64::from(cell.column) + x) as u32, (i64::from(cell.row) + y) as u32)
}

impl<'a> Tracer<'a> {
    /// Every layer must have cells of one unit from the origin.
    pub fn new(vision: &'a Vision) -> Self {
        // From left to right, and the step that leads in.
        let fronts = |opening: embrasure_vision::Opening| {
            let [[x, y], [right_x, right_y]] = opening.ends(vision.layer(opening.layer()).unwrap().map().grid());
            let length = (right_x - x).abs() + (right_y - y).abs();
            let (along_x, along_y) = ((right_x - x) / length, (right_y - y) / length);
            let cell = |index: u32| {
                let along = index as f32 + 0.5;
                Cell::new((x + along_x * along - along_y / 2.0) as u32, (y + along_y * along + along_x / 2.0) as u32)
            };
            let places: Vec<Place> = (0..length as u32).map(|index| (opening.layer(), cell(index))).collect();
            (places, (along_y as i64, -along_x as i64))
        };
        let mut edges = HashMap::new();
        for (_, link) in vision.links() {
            let back = link.exit.filter(|_| link.two_way).map(|exit| (exit, Some(link.entry), -link.rise));
            for (entry, exit, rise) in [(link.entry, link.exit, link.rise)].into_iter().chain(back) {
                let ((near, inwards), (mut far, (x, y))) = (fronts(entry), fronts(exit.unwrap_or(entry)));
                if exit.is_some() {
                    far.reverse();
                }
                for (place, to) in near.into_iter().zip(far) {
                    let front = Edge::Front { to, heading: (-x, -y), mirrors: exit.is_none(), rise: rise.into() };
                    edges.insert((place, inwards), front);
                    if !link.open_behind {
                        edges
                            .entry(((place.0, beside(place.1, inwards)), (-inwards.0, -inwards.1)))
                            .or_insert(Edge::Back);
                    }
                }
            }
        }
        Self { vision, edges }
    }

    /// The open ground that a viewer sees, on maps with no brush and no sealed diagonals.
    pub fn ground_seen_by(&self, viewer: &Viewer) -> BTreeSet<Place> {
        let reach = viewer.radius as i64;
        let in_reach = |&(x, y): &Step| {
            let (x, y) = (x as f64, y as f64);
            let in_cone = viewer.cone.is_none_or(|cone| {
                let [along_x, along_y] = cone.facing.map(f64::from);
                (along_x * y - along_y * x).atan2(along_x * x + along_y * y).abs() <= f64::from(cone.angle) / 2.0
            });
            (in_cone || (x, y) == (0.0, 0.0)) && x.hypot(y) <= viewer.radius.into()
        };
        let offsets = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y))).filter(in_reach);
        let ends = offsets.flat_map(|offset| [true, false].map(|side| self.follow(viewer, offset, side)));
        ends.flatten().filter(|(layer, cell)| !self.vision.layer(*layer).unwrap().map().is_wall(*cell)).collect()
    }

    /// The cell at `offset` along a line that passes just to one side of every corner, unless that is blocked.
    fn follow(&self, viewer: &Viewer, offset: Step, columns_first: bool) -> Option<Place> {
        let map = |layer| self.vision.layer(layer).unwrap().map();
        let mut place = (viewer.layer, map(viewer.layer).grid().cell_at(viewer.position)?);
        let mut level = i32::from(map(place.0).level(place.1)) + i32::from(viewer.elevation);
        let lengths = [offset.0.abs(), offset.1.abs()];
        let mut headings = [(offset.0.signum(), 0), (0, offset.1.signum())];
        let (mut taken, mut passed) = ([0, 0], 0);
        let main = usize::from(lengths[1] > lengths[0]);
        while taken != lengths {
            let [column_at, row_at] = [(2 * taken[0] + 1) * lengths[1], (2 * taken[1] + 1) * lengths[0]];
            let axis = usize::from(!(column_at < row_at || (column_at == row_at && columns_first)));
            taken[axis] += 1;
            let (x, y) = headings[axis];
            match self.edges.get(&(place, (x, y))) {
                None => place.1 = beside(place.1, (x, y)),
                Some(Edge::Back) => return None,
                Some(Edge::Front { .. }) if passed == self.vision.link_depth() => return None,
                Some(&Edge::Front { to, heading, mirrors, rise }) => {
                    let (other_x, other_y) = headings[1 - axis];
                    let turn = (x * other_y - y * other_x) * if mirrors { -1 } else { 1 };
                    (headings[axis], headings[1 - axis]) = (heading, (-heading.1 * turn, heading.0 * turn));
                    (place, level, passed) = (to, level + rise, passed + 1);
                }
            }
            // A cell blocks the line where that crosses the middle of its row, or of its column if it runs that way.
            let off_center = 2 * (taken[1 - main] * lengths[main] - taken[main] * lengths[1 - main]);
            let leans_out = (main == 1) == columns_first;
            if off_center.abs() < lengths[main] || off_center == if leans_out { lengths[main] } else { -lengths[main] }
            {
                let (map, cell) = (map(place.0), place.1);
                let is_wall = map.is_wall(cell) && !viewer.sees_over_walls;
                if !map.grid().contains(cell) || is_wall || i32::from(map.level(cell)) > level.max(0) {
                    return None;
                }
            }
        }
        Some(place)
    }
}
