//! The ground and all that grows on it, as one mesh for each square of cells near the camera.

use std::collections::HashMap;

use anyhow::Result;
use embrasure::glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use embrasure::{Color, MeshData, Object, ObjectId, Resources, World};

use super::models;
use crate::game::gates::Gates;
use crate::game::land::{Cover, Land, WATER_HEIGHT, hash, noise, smoothstep, turn};

const CHUNK: i32 = 16;
/// Tall things and their shadows reach into the picture from this many cells outside it.
const OVERHANG: f32 = 6.0;
/// A chunk is kept until it is this many cells out of view, so that panning to and fro builds nothing.
const SLACK: f32 = 24.0;
/// How far to either side of a gate and before it the camera can see through the other.
const FORECOURT: Vec2 = Vec2::new(10.0, 8.0);

pub struct Scenery {
    chunks: HashMap<IVec2, ObjectId>,
    pines: [MeshData; 3],
    brush: MeshData,
    boulder: MeshData,
    rampart: MeshData,
}

impl Scenery {
    pub fn new() -> Self {
        Self {
            chunks: HashMap::new(),
            pines: [0x2a6b45, 0x1f5c47, 0x3f7a3a].map(models::pine),
            brush: models::brush(),
            boulder: models::boulder(),
            rampart: models::rampart(),
        }
    }

    /// Makes sure that the ground between these corners is in the world, and frees what is far from it.
    pub fn cover(
        &mut self,
        land: &Land,
        [min, max]: [Vec2; 2],
        resources: &mut Resources,
        world: &mut World,
    ) -> Result<()> {
        let chunk_at = |at: Vec2| at.as_ivec2().clamp(IVec2::ZERO, land.size() - 1) / CHUNK;
        let (first_kept, last_kept) = (chunk_at(min - SLACK), chunk_at(max + SLACK));
        // What lies before a gate shows through the other.
        let forecourts =
            land.gates.into_iter().flat_map(Gates::thresholds).map(|at| [at - FORECOURT.with_y(0.0), at + FORECOURT]);
        let by_gates: Vec<IVec2> =
            forecourts.flat_map(|[min, max]| rectangle(chunk_at(min), chunk_at(max) + 1)).collect();
        let is_far = |chunk: &IVec2| chunk.clamp(first_kept, last_kept) != *chunk && !by_gates.contains(chunk);
        for (_, object) in self.chunks.extract_if(|chunk, _| is_far(chunk)) {
            resources.destroy_mesh(world.remove(object)?.mesh)?;
        }
        for chunk in rectangle(chunk_at(min - OVERHANG), chunk_at(max + OVERHANG) + 1).chain(by_gates) {
            if !self.chunks.contains_key(&chunk) {
                let mesh = resources.create_mesh(&self.build(land, chunk))?;
                self.chunks.insert(chunk, world.add(Object::new(mesh)));
            }
        }
        Ok(())
    }

    fn build(&self, land: &Land, chunk: IVec2) -> MeshData {
        let cells = || rectangle(chunk * CHUNK, ((chunk + 1) * CHUNK).min(land.size()));
        let positions: Vec<Vec3> = cells().flat_map(|cell| facets(land, cell)).flatten().collect();
        let mut mesh = MeshData::new(positions.clone(), (0..positions.len() as u32).collect());
        mesh.colors = positions.as_chunks().0.iter().flat_map(|facet| facet_colors(land, facet)).collect();
        for cell in cells() {
            let (model, size) = match land.cover(cell) {
                Cover::Tree => (&self.pines[(hash(cell, 20) * 3.0) as usize], 0.7 + 0.6 * hash(cell, 21)),
                Cover::Brush => (&self.brush, 0.85 + 0.4 * hash(cell, 21)),
                Cover::Open if hash(cell, 22) > 0.985 => (&self.boulder, 0.4 + 0.7 * hash(cell, 21)),
                Cover::Rampart => {
                    mesh.append(&self.rampart, Affine3A::from_translation(on_ground(land, cell.as_vec2() + 0.5)));
                    continue;
                }
                _ => continue,
            };
            let foot = on_ground(land, cell.as_vec2() + 0.5 + 0.3 * Vec2::from_angle(turn(cell, 23)));
            let rotation = Quat::from_rotation_y(turn(cell, 24));
            mesh.append(model, Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, foot));
        }
        mesh
    }
}

fn rectangle(first: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| IVec2::new(x, y)))
}

pub fn on_ground(land: &Land, at: Vec2) -> Vec3 {
    Vec3::new(at.x, land.height(at).max(WATER_HEIGHT), at.y)
}

/// A cell's two triangles, split along its more level diagonal so that cliffs run straight. A lake is its surface.
fn facets(land: &Land, cell: IVec2) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|step| {
        let at = (cell + step).as_vec2() + 0.2 * Vec2::from_angle(turn(cell + step, 25));
        Vec3::new(at.x, land.corner_height(cell + step).max(WATER_HEIGHT), at.y)
    });
    if (a.y - c.y).abs() < (b.y - d.y).abs() { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
}

fn facet_colors(land: &Land, facet: &[Vec3; 3]) -> [Vec4; 3] {
    let [a, b, c] = *facet;
    let (middle, upness) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero().y);
    let shade = 0.95 + 0.1 * hash((middle.xz() * 8.0).as_ivec2(), 26);
    facet.map(|corner| (ground_color(land, corner.xz().round(), upness) * shade).extend(1.0))
}

/// In linear light, for ground whose normal has `upness` as its Y.
pub fn ground_color(land: &Land, at: Vec2, upness: f32) -> Vec3 {
    let linear = |rgb| Color::hex(rgb).to_linear().truncate();
    let (height, cover) = (land.height(at), land.cover(at.as_ivec2()));
    if height <= WATER_HEIGHT {
        return linear(0x58bfc4).lerp(linear(0x1f6a9c), smoothstep(WATER_HEIGHT, -1.2, height));
    }
    let meadow = linear(0x5f9c45).lerp(linear(0x86b34e), noise(at / 7.0, 27));
    let upland = linear(0x9db85a).lerp(linear(0xbfc272), noise(at / 5.0, 28));
    let grass =
        meadow.lerp(upland, smoothstep(0.5, 5.0, height)).lerp(linear(0xe3d09a), smoothstep(-0.02, -0.2, height));
    let trodden = land.fort.map_or(0.0, |fort| smoothstep(10.5, 6.5, at.distance(fort) + 3.0 * noise(at / 2.0, 29)));
    let grass = grass.lerp(linear(0xb39a6b), trodden.max(0.7 * smoothstep(0.99, 0.93, upness)));
    let rock = linear(0x85786c).lerp(linear(0xa89a88), noise(at / 2.0, 30));
    match cover {
        _ if upness < 0.78 => rock,
        Cover::Rock => rock,
        Cover::Tree | Cover::Brush => grass * 0.62,
        _ => grass,
    }
}
