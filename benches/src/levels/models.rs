//! The models of a generated level. Like those of an asset pack they share one texture, have a few hundred to a few
//! thousand triangles each, and are not watertight boxes.

use std::f32::consts::TAU;

use anyhow::Result;
use embrasure::glam::{Affine3A, Quat, Vec3, vec3};
use embrasure::{Extent, MaterialData, MeshData, Object, Resources, TextureData};

/// The length and height of a wall, and the side of a floor tile.
pub const MODULE: f32 = 4.0;
/// How far a wall's stones reach from its middle.
pub const WALL_REACH: f32 = 0.5;
const TEXTURE_SIDE: u32 = 512;

pub struct Models {
    pub wall: Object,
    pub floor: Object,
    pub pillar: Object,
    pub props: [Object; 3],
}

fn placed(center: Vec3, size: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center)
}

fn wall(random: &mut fastrand::Rng) -> MeshData {
    let mut mesh = MeshData::default();
    mesh.append(&MeshData::cube(), placed(Vec3::Y * MODULE / 2.0, vec3(MODULE, MODULE, WALL_REACH)));
    for (row, column) in (0..8u8).flat_map(|row| (0..5u8).map(move |column| (row, column))) {
        let center = vec3(f32::from(column) * 0.8 - 1.6, f32::from(row) * 0.5 + 0.25, 0.0);
        let depth = 2.0 * WALL_REACH * (0.6 + 0.4 * random.f32());
        mesh.append(&MeshData::cube(), placed(center, vec3(0.74, 0.44, depth)));
    }
    mesh
}

fn floor(random: &mut fastrand::Rng) -> MeshData {
    let mut mesh = MeshData::default();
    mesh.append(&MeshData::plane(), placed(Vec3::Y * -0.05, Vec3::splat(MODULE)));
    for (x, z) in (0..4u8).flat_map(|x| (0..4u8).map(move |z| (f32::from(x) - 1.5, f32::from(z) - 1.5))) {
        mesh.append(&MeshData::cube(), placed(vec3(x, -0.05, z), vec3(0.94, 0.05 + 0.1 * random.f32(), 0.94)));
    }
    mesh
}

/// A stack of drums with balls on them.
fn turned(height: f32, width: f32, drums: u8, random: &mut fastrand::Rng) -> MeshData {
    let (mut mesh, rise) = (MeshData::default(), height / f32::from(drums));
    for drum in (0..drums).map(f32::from) {
        let (center, across) = (Vec3::Y * rise * (drum + 0.5), width * (0.7 + 0.3 * random.f32()));
        mesh.append(&MeshData::cylinder(16), placed(center, vec3(across, rise, across)));
        let aside = Quat::from_rotation_y(TAU * random.f32()) * Vec3::X * across / 2.0;
        mesh.append(&MeshData::sphere(10), placed(center + aside, Vec3::splat(0.25)));
    }
    mesh
}

impl Models {
    pub fn new(resources: &mut Resources, random: &mut fastrand::Rng) -> Result<Self> {
        let grain = (0..TEXTURE_SIDE * TEXTURE_SIDE).map(|_| random.u8(120..200)).flat_map(|it| [it, it, it - 20, 255]);
        let texture = TextureData::new(Extent::new(TEXTURE_SIDE, TEXTURE_SIDE), grain.collect());
        let material = MaterialData::default().base_map(resources.create_texture(&texture)?).finish(0.0, 0.45);
        let material = resources.create_material(&material)?;
        let mut model = |mesh: MeshData| resources.create_mesh(&mesh).map(|mesh| Object::new(mesh).material(material));
        Ok(Self {
            wall: model(wall(random))?,
            floor: model(floor(random))?,
            pillar: model(turned(MODULE, 1.4, 8, random))?,
            props: [
                model(turned(1.8, 1.6, 5, random))?,
                model(turned(1.0, 2.0, 9, random))?,
                model(turned(2.2, 1.2, 4, random))?,
            ],
        })
    }
}
