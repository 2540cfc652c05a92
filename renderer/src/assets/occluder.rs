//! The part of a mesh that is worth testing for what it hides.
//!
//! Only real triangles are used, since a simplified shape would bulge. A surface is kept or dropped whole, because
//! leaving out a narrow groove would open a crack in a wall.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;

/// A connected surface with less than this share of the largest one's area is a detail, like a handle on a door.
const LEAST_SHARE: f32 = 1.0 / 64.0;
/// Of a mesh with more triangles than this, only the largest are kept.
const MOST_TRIANGLES: usize = 32_768;
/// A patch's corners are numbered by bytes, and each facet may bring four.
const FACETS_PER_PATCH: usize = 64;

/// A flat, convex facet, counter-clockwise from the front. A triangle repeats its last corner.
pub(crate) type Facet<Corner> = [Corner; 4];

/// Facets that lie near each other.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub bounds: Bounds,
    pub corners: Vec<Vec3>,
    pub facets: Vec<Facet<u8>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Occluder {
    pub patches: Vec<Patch>,
}

impl Occluder {
    pub fn new(positions: &[Vec3], indices: &[u32]) -> Self {
        let mut first_at = FxHashMap::default();
        // Adding zero makes -0 and 0 one place.
        let weld = |(index, &position): (u32, &Vec3)| {
            *first_at.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(index)
        };
        let welded: Vec<u32> = (0..).zip(positions).map(weld).collect();
        let triangles = indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| welded[index as usize]));
        let mut facets = pair_up(positions, &main_surfaces(positions, triangles.collect()));
        let mut occluder = Self::default();
        occluder.divide(positions, &mut facets);
        occluder
    }

    fn divide(&mut self, positions: &[Vec3], facets: &mut [Facet<u32>]) {
        let middle = |facet: &Facet<u32>| facet.iter().map(|&corner| positions[corner as usize]).sum::<Vec3>();
        if facets.len() > FACETS_PER_PATCH {
            let (axis, half) = (Bounds::around(facets.iter().map(middle)).size().max_position(), facets.len() / 2);
            facets.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            let (low, high) = facets.split_at_mut(half);
            self.divide(positions, low);
            self.divide(positions, high);
        } else if !facets.is_empty() {
            let mut used = facets.concat();
            used.sort_unstable();
            used.dedup();
            let corners: Vec<_> = used.iter().map(|&corner| positions[corner as usize]).collect();
            let renumber = |corner| used.partition_point(|&other| other < corner) as u8;
            let facets = facets.iter().map(|facet| facet.map(renumber)).collect();
            self.patches.push(Patch { bounds: Bounds::around(corners.iter().copied()), corners, facets });
        }
    }
}

/// As long as twice the triangle's area.
fn normal(positions: &[Vec3], triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
    (b - a).cross(c - a)
}

/// The triangles that are not details.
fn main_surfaces(positions: &[Vec3], mut triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    fn root(parents: &mut [u32], mut corner: u32) -> usize {
        while parents[corner as usize] != corner {
            parents[corner as usize] = parents[parents[corner as usize] as usize];
            corner = parents[corner as usize];
        }
        corner as usize
    }
    let area = |triangle: &[u32; 3]| normal(positions, *triangle).length();
    let (mut parents, mut areas) = (Vec::from_iter(0..positions.len() as u32), vec![0.0; positions.len()]);
    for triangle in &triangles {
        let roots = triangle.map(|corner| root(&mut parents, corner));
        roots.iter().for_each(|&other| parents[other] = roots[0] as u32);
    }
    triangles.iter().for_each(|triangle| areas[root(&mut parents, triangle[0])] += area(triangle));
    let least = areas.iter().copied().fold(0.0, f32::max) * LEAST_SHARE;
    triangles.retain(|triangle| area(triangle) > 0.0 && areas[root(&mut parents, triangle[0])] >= least);
    if triangles.len() > MOST_TRIANGLES {
        triangles.select_nth_unstable_by(MOST_TRIANGLES, |a, b| area(b).total_cmp(&area(a)));
        triangles.truncate(MOST_TRIANGLES);
    }
    triangles
}

/// Joins each triangle with the one across its longest side, where the two make a flat and convex facet.
fn pair_up(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Facet<u32>> {
    /// The sine of the angle under which two triangles lie in one plane.
    const FLAT: f32 = 1e-6;
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let sides = triangles.iter().enumerate().flat_map(|(place, &triangle)| turns(triangle).map(|turn| (place, turn)));
    let beyond: FxHashMap<_, _> = sides.map(|(place, [from, to, tip])| ((to, from), (place, tip))).collect();
    let (mut taken, mut facets) = (vec![false; triangles.len()], Vec::new());
    for (place, &triangle) in triangles.iter().enumerate() {
        if std::mem::replace(&mut taken[place], true) {
            continue;
        }
        let length = |[from, to, _]: [u32; 3]| positions[from as usize].distance_squared(positions[to as usize]);
        let longer = |best, turn| if length(turn) > length(best) { turn } else { best };
        let [from, to, tip] = turns(triangle).into_iter().fold(triangle, longer);
        let facing = normal(positions, triangle).normalize();
        let agrees = |half| {
            let other = normal(positions, half).normalize();
            other.dot(facing) > 0.0 && other.cross(facing).length() < FLAT
        };
        let fits = |&&(other, far): &&(usize, u32)| !taken[other] && agrees([tip, from, far]) && agrees([far, to, tip]);
        facets.push(match beyond.get(&(from, to)).filter(fits) {
            Some(&(other, far)) => {
                taken[other] = true;
                [tip, from, far, to]
            }
            None => [tip, from, to, to],
        });
    }
    facets
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;
    use crate::assets::MeshData;

    #[test]
    fn a_wall_keeps_its_six_sides_and_drops_its_door_knob() {
        let mut wall = MeshData::cube();
        wall.append(&MeshData::sphere(8), Affine3A::from_translation(Vec3::Z) * Affine3A::from_scale(Vec3::splat(0.1)));
        let Occluder { patches } = Occluder::new(&wall.positions, &wall.indices);
        assert_eq!((patches.len(), patches[0].corners.len(), patches[0].facets.len()), (1, 8, 6));
    }
}
