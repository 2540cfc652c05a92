//! Symmetric shadowcasting as Albert Ford describes it, with the crate's other rules laid on top.

use std::collections::BTreeSet;

use embrasure_vision::{Cell, Map, Viewer};

/// A numerator and a positive denominator.
type Slope = (i64, i64);
/// From a depth and a column to an offset from the viewer.
type Turn = fn(i64, i64) -> (i64, i64);

struct Quadrant<'a> {
    blocks: &'a dyn Fn(i64, i64) -> bool,
    turn: Turn,
    deepest: i64,
}

impl Quadrant<'_> {
    fn scan(&self, depth: i64, mut start: Slope, end: Slope, lit: &mut Vec<(i64, i64)>) {
        if depth > self.deepest {
            return;
        }
        let first = (2 * depth * start.0 + start.1).div_euclid(2 * start.1);
        let last = -(end.1 - 2 * depth * end.0).div_euclid(2 * end.1);
        let mut previous = None;
        for column in first..=last {
            let (x, y) = (self.turn)(depth, column);
            let (wall, edge) = ((self.blocks)(x, y), (2 * column - 1, 2 * depth));
            if wall || (column * start.1 >= depth * start.0 && column * end.1 <= depth * end.0) {
                lit.push((x, y));
            }
            match (previous.replace(wall), wall) {
                (Some(true), false) => start = edge,
                (Some(false), true) => self.scan(depth + 1, start, edge, lit),
                _ => {}
            }
        }
        if previous == Some(false) {
            self.scan(depth + 1, start, end, lit);
        }
    }
}

/// The cells joined side to side with `start` through cells that are `inside`.
pub fn flood(start: Cell, inside: impl Fn(Cell) -> bool) -> BTreeSet<Cell> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(cell) = waiting.pop() {
        if inside(cell) && found.insert(cell) {
            let step = |(x, y)| Cell::new(cell.column.wrapping_add_signed(x), cell.row.wrapping_add_signed(y));
            waiting.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(step));
        }
    }
    found
}

/// What one viewer sees on a map whose diagonals are not sealed.
pub fn seen_by(map: &Map, viewer: &Viewer) -> BTreeSet<Cell> {
    let grid = map.grid();
    let Some(own) = grid.cell_at(viewer.position) else { return BTreeSet::new() };
    let at = |x: i64, y: i64| Cell::new((i64::from(own.column) + x) as u32, (i64::from(own.row) + y) as u32);
    let higher = |cell| map.level(cell) > map.level(own).saturating_add(viewer.elevation);
    let blocks =
        |x, y| !grid.contains(at(x, y)) || higher(at(x, y)) || (map.is_wall(at(x, y)) && !viewer.sees_over_walls);
    let ([cell_x, cell_z], radius) = (grid.cell_size().map(f64::from), f64::from(viewer.radius));

    let mut lit = Vec::new();
    let turns: [Turn; 4] = [|d, c| (c, -d), |d, c| (c, d), |d, c| (d, c), |d, c| (-d, c)];
    for turn in turns {
        Quadrant { blocks: &blocks, turn, deepest: (radius / cell_x.min(cell_z)) as i64 }.scan(
            1,
            (-1, 1),
            (1, 1),
            &mut lit,
        );
    }
    let own_brush = flood(own, |cell| {
        let far = [cell.column.abs_diff(own.column), cell.row.abs_diff(own.row)].map(f64::from);
        map.is_brush(cell) && far[0] * cell_x <= radius && far[1] * cell_z <= radius
    });
    let in_reach = |&(x, y): &(i64, i64)| {
        let (x, z) = (x as f64 * cell_x, y as f64 * cell_z);
        let in_cone = viewer.cone.is_none_or(|cone| {
            let [along_x, along_z] = cone.facing.map(f64::from);
            (along_x * z - along_z * x).atan2(along_x * x + along_z * z).abs() <= f64::from(cone.angle) / 2.0
        });
        in_cone && x * x + z * z <= radius * radius
    };
    let shows =
        |cell: &Cell| grid.contains(*cell) && !higher(*cell) && (!map.is_brush(*cell) || own_brush.contains(cell));
    lit.into_iter().filter(in_reach).map(|(x, y)| at(x, y)).filter(shows).chain([own]).collect()
}
