//! The level's blocks and ornaments, joined into a few meshes.

use std::collections::BTreeMap;

use embrasure::fog::FogResponse;
use embrasure::glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2};
use embrasure::{Material, MaterialData, MeshData, Object, Resources, Result, Space};

use super::{light, textures};
use crate::level::{COURTYARD, Finish, Level, Pattern, is_baked, is_skyline};
use crate::physics::Solid;

/// Things are joined within squares of this side: few draws, yet a narrow view through a portal culls most of them.
const CHUNK: f32 = 10.0;
/// The most world units between vertices, where they carry the light of lamps.
const LIGHT_SPACING: f32 = 1.0;

/// What one mesh holds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    space: Space,
    pattern: Pattern,
    chunk: [i32; 2],
    is_skyline: bool,
}

pub fn add_scenery(level: &mut Level, resources: &mut Resources) -> Result<()> {
    let mut meshes = BTreeMap::<Batch, MeshData>::new();
    let blocks = level.blocks.iter().map(|(solid, finish)| (solid.space, faces(solid, *finish, level), *finish));
    let ornaments = level.ornaments.iter().map(|ornament| {
        let mut mesh = MeshData::default();
        mesh.append(&ornament.shape, ornament.transform);
        (ornament.space, mesh, ornament.finish)
    });
    for (space, mut mesh, Finish { pattern, color }) in blocks.chain(ornaments) {
        let lit = |(&point, &normal)| match pattern {
            Pattern::Glow => color.to_linear(),
            _ => color.to_linear() * light::baked(level, space, point, normal).extend(1.0),
        };
        mesh.colors = mesh.positions.iter().zip(&mesh.normals).map(lit).collect();
        let center = mesh.bounds().center();
        let (chunk, is_skyline) = ((center.xz() / CHUNK).round().as_ivec2().to_array(), is_skyline(space, center));
        meshes.entry(Batch { space, pattern, chunk, is_skyline }).or_default().append(&mesh, Affine3A::IDENTITY);
    }
    let mut materials = BTreeMap::new();
    for (Batch { space, pattern, is_skyline, .. }, mesh) in meshes {
        let material = match materials.get(&pattern) {
            Some(&material) => material,
            None => material(pattern, resources)?,
        };
        materials.insert(pattern, material);
        let object = Object::new(resources.create_mesh(&mesh)?).material(material).in_space(space);
        let fog = if is_skyline { FogResponse::Exempt } else { FogResponse::Fogged };
        level.world.add(object.unlit(is_baked(space) || pattern == Pattern::Glow).fog(fog).casts_shadow(!is_skyline));
    }
    Ok(())
}

fn material(pattern: Pattern, resources: &mut Resources) -> Result<Material> {
    let mut data = MaterialData::default();
    data.base_map = textures::base_map(pattern, resources)?.map(Into::into);
    data.normal_map = textures::normal_map(pattern, resources)?.map(Into::into);
    resources.create_material(&data)
}

/// The sides of a block that can be seen, with the texture at the same scale on all of them.
fn faces(solid: &Solid, finish: Finish, level: &Level) -> MeshData {
    let mut mesh = MeshData::default();
    for local in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let local_down = if local.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z * local.y };
        let axes = [local.cross(local_down), local_down, local];
        let half = Vec3::from_array(axes.map(|axis| axis.abs().dot(solid.half_size)));
        let [right, down, normal] = axes.map(|axis| solid.rotation * axis);
        let middle = solid.center + normal * half.z;
        if is_unseen(middle + normal * 0.01, solid.space, level) {
            continue;
        }
        let spacing = match (solid.space, finish.pattern) {
            (_, Pattern::Glow) => Vec2::INFINITY,
            (space, _) if !is_baked(space) => vec2(10.0, if local.y == 0.0 { 1.7 } else { 10.0 }),
            _ => Vec2::splat(LIGHT_SPACING),
        };
        let cells = (2.0 * half.xy() / spacing).ceil().max(Vec2::ONE).as_uvec2();
        let first = mesh.positions.len() as u32;
        for (row, column) in (0..=cells.y).flat_map(|row| (0..=cells.x).map(move |column| (row, column))) {
            let offset = (vec2(column as f32, row as f32) / cells.as_vec2() * 2.0 - 1.0) * half.xy();
            let position = middle + right * offset.x + down * offset.y;
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.tangents.push(right.extend(1.0));
            mesh.uvs[0].push(vec2(position.dot(right), position.dot(down)) / textures::PERIOD);
            if row > 0 && column > 0 {
                let [above, here] = [row - 1, row].map(|row| first + row * (cells.x + 1) + column);
                mesh.indices.extend([above - 1, here - 1, here, above - 1, here, above]);
            }
        }
    }
    mesh
}

/// Whether a point is underground, or outside a room: not between a floor and a ceiling.
fn is_unseen(point: Vec3, space: Space, level: &Level) -> bool {
    let over_floor = |solid: &Solid| solid.space == space && solid.distance(point.with_y(-0.5)) < 0.0;
    let top = level.solids.iter().filter(|solid| solid.space == space).map(|solid| solid.center.y).fold(0.0, f32::max);
    point.y < 0.0 || (space != COURTYARD && (point.y > top || !level.solids.iter().any(over_floor)))
}
