//! Light lists: a grid over one space, each of whose cells lists the lights that reach it.
//!
//! It lies in the world rather than on the screen, so all the views of a space share it. Lists are linked, and cells
//! that end alike share their tails.

use std::ops::Range;

use glam::{DVec3, DVec4, UVec2, UVec3, Vec3Swizzles, Vec4Swizzles};

use super::Shining;
use crate::bounds::Bounds;

/// A light of middling size spans this many cells.
const CELLS_ACROSS: f64 = 10.0;
/// How many cells the boxes of the lights may hold in all: this many, and so many more for each light.
const CELLS_VISITED: [f64; 2] = [48_000.0, 64.0];
/// Beyond this many along an axis, single precision could not tell a fragment's cell.
const MOST_ACROSS: f64 = 32_768.0;
/// A cell takes in this share of its side more, for the fragment whose rounding puts it in the next.
const SLACK: f64 = 1.0 / 64.0;

/// Where the cells of one space are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LightGrid {
    /// The least corner. The outermost cells are empty, and stand for all that lies beyond.
    pub corner: DVec3,
    pub cell: f64,
    pub size: UVec3,
    /// A cell is at `first + (x + y · strides.x + z · strides.y & mask)`. Cells that share a place share their lights.
    pub strides: UVec2,
    pub mask: u32,
    pub first: u32,
}

impl LightGrid {
    /// Appends the cells of some lights, each with the place of its record, to `links`: a record and the next link.
    /// Cells grow until those fit in `room` links, or until one cell holds all the lights.
    pub fn new(lights: &[(&Shining, u32)], room: u32, links: &mut Vec<UVec2>) -> Self {
        let all = lights.iter().fold(Bounds::EMPTY, |all, (it, _)| all.union(it.bounds));
        let mut sizes: Vec<_> = lights.iter().map(|(it, _)| it.bounds.size().as_dvec3()).collect();
        let middling =
            sizes.select_nth_unstable_by(lights.len() / 2, |a, b| a.max_element().total_cmp(&b.max_element())).1;
        let mut cell =
            (middling.max_element() / CELLS_ACROSS).max(f64::from(all.size().max_element()) / MOST_ACROSS).max(1e-30);
        let visited = |cell: f64| sizes.iter().map(|size| (size / cell + 1.0).element_product()).sum::<f64>();
        while visited(cell) > CELLS_VISITED[0] + CELLS_VISITED[1] * lights.len() as f64 {
            cell *= 1.2;
        }
        loop {
            let size = (all.size().as_dvec3() / cell).ceil().as_uvec3() + 3;
            let needed = size.as_dvec3().element_product().min(4.0 * visited(cell)) as u32;
            let mask = needed.next_power_of_two().min(1 << (room / 2).max(1).ilog2()) - 1;
            // Odd strides keep whole rows and layers from falling on each other.
            let strides = UVec2::new(size.x | 1, (size.x | 1).wrapping_mul(size.y | 1));
            let first = links.len();
            let grid = Self { corner: all.min.as_dvec3() - 1.5 * cell, cell, size, strides, mask, first: first as u32 };
            grid.list(lights, links);
            if links.len() - first <= room as usize || cell > f64::from(all.size().max_element()) {
                return grid;
            }
            links.truncate(first);
            cell *= 1.5;
        }
    }

    /// Appends a link for each cell, and then the tails of their lists.
    fn list(&self, lights: &[(&Shining, u32)], links: &mut Vec<UVec2>) {
        let mask = self.mask;
        let first_list = self.first + mask + 1;
        // Until the end, a cell holds the number of its list. Each list knows its last light, and what that light made of it.
        let (mut cells, mut lists) = (vec![0; mask as usize + 1], vec![(UVec2::ZERO, (0, 0))]);
        for &(light, record) in lights {
            self.rows(light, |start, across| {
                for x in across {
                    let list = &mut cells[(start.wrapping_add(x) & mask) as usize];
                    let (link, (extended_by, _)) = lists[*list as usize];
                    if link.x != record {
                        if extended_by != record {
                            lists[*list as usize].1 = (record, lists.len() as u32);
                            lists.push((UVec2::new(record, if *list == 0 { 0 } else { first_list + *list }), (0, 0)));
                        }
                        *list = lists[*list as usize].1.1;
                    }
                }
            });
        }
        links.extend(cells.into_iter().map(|list| lists[list as usize].0));
        links.extend(lists.into_iter().map(|(link, _)| link));
    }

    /// Visits each row of cells that a light reaches, with the number of the row's first cell and those along it.
    fn rows(&self, Shining { light, bounds, .. }: &Shining, mut visit: impl FnMut(u32, Range<u32>)) {
        const HALF: f64 = 0.5 + SLACK;
        // Here a cell's middle is at its whole numbers.
        let middle = self.corner + self.cell / 2.0;
        let to_cells = |point: DVec3| (point - middle) / self.cell;
        let (low, high) = (to_cells(bounds.min.as_dvec3()) - HALF, to_cells(bounds.max.as_dvec3()) + HALF);
        let (center, radius) = (to_cells(light.anchor()), light.range / self.cell);
        let shift = |plane: DVec4| {
            plane.with_w(plane.dot(middle.extend(1.0)) / self.cell + HALF * plane.xyz().abs().element_sum())
        };
        let planes: Vec<_> = light.planes().map(shift).collect();
        let between = |low: f64, high: f64| (low + 1.0) as u32..(high + 1.0) as u32;
        for (y, z) in between(low.z, high.z).flat_map(|z| between(low.y, high.y).map(move |y| (y, z))) {
            let row = DVec3::new(0.0, y.into(), z.into());
            let aside = ((row.yz() - center.yz()).abs() - HALF).max(glam::DVec2::ZERO).length_squared();
            if aside > radius * radius {
                continue;
            }
            let reach = (radius * radius - aside).sqrt() + HALF;
            let (mut from, mut to) = (low.x.max(center.x - reach), high.x.min(center.x + reach));
            for plane in &planes {
                match plane.dot(row.extend(1.0)) {
                    ahead if plane.x > 0.0 => from = from.max(-ahead / plane.x),
                    ahead if plane.x < 0.0 => to = to.min(-ahead / plane.x),
                    ahead if ahead < 0.0 => to = f64::NEG_INFINITY,
                    _ => {}
                }
            }
            visit(y.wrapping_mul(self.strides.x).wrapping_add(z.wrapping_mul(self.strides.y)), between(from, to));
        }
    }
}
