//! Simple solids, one unit across and about the origin, with normals and texture coordinates.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::MeshData;

const MAX_SEGMENTS: u32 = 1024;

impl MeshData {
    /// A cube, with the whole texture on each face.
    pub fn cube() -> Self {
        let mut mesh = Self { name: "cube".into(), ..Self::default() };
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            mesh.add_square(normal / 2.0, normal);
        }
        mesh
    }

    /// A square in the XZ plane that faces +Y.
    pub fn plane() -> Self {
        let mut mesh = Self { name: "plane".into(), ..Self::default() };
        mesh.add_square(Vec3::ZERO, Vec3::Y);
        mesh
    }

    /// A sphere with that many sides around its equator, from 3 to 1,024.
    pub fn sphere(segments: u32) -> Self {
        let mut mesh = Self { name: "sphere".into(), ..Self::default() };
        let segments = segments.clamp(3, MAX_SEGMENTS);
        mesh.add_grid(segments, segments.div_ceil(2), |uv| {
            let normal = around(uv.x) * (uv.y * PI).sin().max(0.0) + Vec3::Y * (uv.y * PI).cos();
            (normal / 2.0, normal)
        });
        mesh
    }

    /// A closed cylinder along Y with that many sides, from 3 to 1,024.
    pub fn cylinder(segments: u32) -> Self {
        let mut mesh = Self { name: "cylinder".into(), ..Self::default() };
        let segments = segments.clamp(3, MAX_SEGMENTS);
        mesh.add_grid(segments, 1, |uv| ((around(uv.x) * uv.y + Vec3::Y) / 2.0, Vec3::Y));
        mesh.add_grid(segments, 1, |uv| (around(uv.x) / 2.0 + Vec3::Y * (0.5 - uv.y), around(uv.x)));
        mesh.add_grid(segments, 1, |uv| ((around(uv.x) * (1.0 - uv.y) - Vec3::Y) / 2.0, Vec3::NEG_Y));
        mesh
    }

    fn add_square(&mut self, center: Vec3, normal: Vec3) {
        let down = if normal.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z * normal.y };
        self.add_grid(1, 1, |uv| (center + normal.cross(down) * (uv.x - 0.5) + down * (uv.y - 0.5), normal));
    }

    /// Adds a sheet whose position and normal are `at` each texture coordinate, leaving out collapsed triangles.
    fn add_grid(&mut self, columns: u32, rows: u32, at: impl Fn(Vec2) -> (Vec3, Vec3)) {
        let first = self.positions.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = at(uv);
            self.positions.push(position);
            self.normals.push(normal);
            self.uvs[0].push(uv);
            if row > 0 && column > 0 {
                let [above, here] = [row - 1, row].map(|row| first + row * (columns + 1) + column);
                for triangle in [[above - 1, here - 1, here], [above - 1, here, above]] {
                    let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
                    self.indices.extend((a != b && b != c && c != a).then_some(triangle).iter().flatten());
                }
            }
        }
    }
}

/// The horizontal direction after that share of a turn. A whole turn gives exactly the start, so seams close.
fn around(share: f32) -> Vec3 {
    let (sine, cosine) = (share.fract() * TAU).sin_cos();
    Vec3::new(-sine, 0.0, -cosine)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solids_face_outwards_and_have_their_volume() {
        for (mesh, volume) in
            [(MeshData::cube(), 1.0), (MeshData::sphere(128), PI / 6.0), (MeshData::cylinder(128), PI / 4.0)]
        {
            let mut sum = 0.0;
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                assert!((b - a).cross(c - a).dot(mesh.normals[triangle[0] as usize]) > 0.0, "{}", mesh.name);
                sum += a.dot(b.cross(c)) / 6.0;
            }
            assert!((sum - volume).abs() < 2e-3, "{}: {sum}", mesh.name);
        }
    }
}
