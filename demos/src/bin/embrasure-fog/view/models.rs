//! The demo's models, put together from a few flat-shaded solids. Each stands on its origin.

use std::f32::consts::{FRAC_PI_4, TAU};

use embrasure::glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use embrasure::{Color, MeshData};

const STONE: u32 = 0xb9b2a4;
const WOOD: u32 = 0x7a5230;

#[derive(Default)]
struct Model(MeshData);

impl Model {
    /// Adds a solid of revolution with `sides` faces round, through the `(radius, height)` of each ring from the bottom.
    fn lathe(self, color: u32, sides: u32, rings: &[(f32, f32)]) -> Self {
        self.lathe_at(Affine3A::IDENTITY, color, sides, rings)
    }

    fn lathe_at(mut self, place: Affine3A, color: u32, sides: u32, rings: &[(f32, f32)]) -> Self {
        let corner = |(radius, height): (f32, f32), side: u32| {
            let direction = Vec2::from_angle(FRAC_PI_4 - side as f32 / sides as f32 * TAU);
            vec3(direction.x * radius, height, direction.y * radius)
        };
        let mut positions = Vec::new();
        for (&[low, high], side) in rings.array_windows().flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
            let [a, b, c, d] = [corner(low, side), corner(low, side + 1), corner(high, side + 1), corner(high, side)];
            positions.extend([[a, b, c], [a, c, d]].into_iter().filter(|[p, q, r]| p != q && q != r).flatten());
        }
        let indices = (0..positions.len() as u32).collect();
        self.0.append(&MeshData::new(positions, indices).colored(Color::hex(color)), place);
        self
    }

    /// Adds a box with no underside, standing on `foot`.
    fn block(self, color: u32, foot: Vec3, size: Vec3) -> Self {
        let place = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, foot);
        let radius = 0.5f32.sqrt();
        self.lathe_at(place, color, 4, &[(radius, 0.0), (radius, 1.0), (0.0, 1.0)])
    }
}

fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, y, z))
}

/// A spearman in a tabard of this colour, facing +Z.
pub fn soldier(color: u32) -> MeshData {
    let spear = at(0.3, 0.15, 0.05) * Affine3A::from_rotation_x(0.3);
    Model::default()
        .lathe(color, 5, &[(0.2, 0.0), (0.3, 0.62), (0.1, 0.74)])
        .lathe(0xe9edf2, 5, &[(0.19, 0.7), (0.18, 0.9), (0.0, 1.08)])
        .lathe_at(spear, 0xe6d9b8, 3, &[(0.045, 0.0), (0.0, 1.6)])
        .0
}

pub fn pine(color: u32) -> MeshData {
    Model::default()
        .lathe(WOOD, 3, &[(0.16, -0.2), (0.12, 0.6)])
        .lathe(color, 6, &[(0.85, 0.5), (0.3, 1.6)])
        .lathe(color + 0x0a1006, 6, &[(0.62, 1.3), (0.0, 2.8)])
        .0
}

/// A clump of grass tall enough to hide in.
pub fn brush() -> MeshData {
    let blade = |model: Model, index: u32| {
        let lean = Affine3A::from_rotation_y(index as f32 * 2.4) * at(0.0, 0.0, 0.25) * Affine3A::from_rotation_x(0.25);
        model.lathe_at(lean, 0xc9b23c + index * 0x060806, 3, &[(0.24, -0.1), (0.0, 0.95 + 0.1 * index as f32)])
    };
    (0..4).fold(Model::default(), blade).0
}

pub fn boulder() -> MeshData {
    Model::default().lathe(0x9a9a94, 5, &[(0.42, -0.1), (0.3, 0.26), (0.0, 0.36)]).0
}

pub fn rampart() -> MeshData {
    Model::default()
        .block(STONE, Vec3::ZERO, vec3(1.0, 1.7, 1.0))
        .block(STONE + 0x101010, Vec3::Y * 1.7, vec3(0.55, 0.4, 0.55))
        .0
}

pub fn tower() -> MeshData {
    Model::default()
        .lathe(STONE, 8, &[(1.25, 0.0), (1.05, 2.7), (1.35, 3.0), (1.35, 3.4)])
        .lathe(0xb5452f, 8, &[(1.55, 3.4), (0.0, 5.3)])
        .0
}

/// Three cells wide.
pub fn door() -> MeshData {
    let plank = |model: Model, index: u32| {
        model.block(WOOD + index % 2 * 0x100c06, Vec3::X * (index as f32 * 0.5 - 1.25), vec3(0.47, 1.9, 0.35))
    };
    let band = |model: Model, height: f32| model.block(0x3a3a40, Vec3::Y * height, vec3(3.0, 0.16, 0.45));
    [0.4, 1.3].into_iter().fold((0..6).fold(Model::default(), plank), band).0
}

/// About an opening that faces +Z, with a slab behind it.
pub fn arch(width: f32, height: f32) -> MeshData {
    let post = |model: Model, side: f32| {
        model.block(0x56607a, vec3(side * (width / 2.0 + 0.57), -0.1, -0.45), vec3(0.86, height + 0.3, 1.1))
    };
    let posts = [-1.0, 1.0].into_iter().fold(Model::default(), post);
    posts
        .block(0x3c4358, vec3(0.0, -0.1, -0.6), vec3(width + 0.4, height + 0.3, 0.7))
        .block(0x6d7894, vec3(0.0, height + 0.16, -0.5), vec3(width + 2.4, 0.45, 1.0))
        .0
}

pub fn watchtower(color: u32) -> MeshData {
    Model::default()
        .lathe(WOOD, 4, &[(0.9, 0.0), (0.45, 3.2), (1.0, 3.5), (1.0, 4.0), (0.0, 4.0)])
        .lathe(0xffe9a0, 4, &[(0.45, 4.0), (0.45, 4.6)])
        .lathe(color, 4, &[(1.25, 4.6), (0.0, 5.7)])
        .0
}

pub fn crystals() -> MeshData {
    let shard = |model: Model, index: u32| {
        let tilt = Affine3A::from_rotation_y(index as f32 * 1.7) * Affine3A::from_rotation_x(index.min(1) as f32 * 0.6);
        let size = Affine3A::from_scale(Vec3::splat(1.0 - 0.12 * index as f32));
        model.lathe_at(tilt * size, 0xb58cff, 5, &[(0.2, -0.1), (0.36, 1.3), (0.0, 1.9)])
    };
    (0..5).fold(Model::default(), shard).0
}

/// A flat ring about a unit.
pub fn ring() -> MeshData {
    Model::default().lathe(0xffffff, 10, &[(0.5, 0.06), (0.41, 0.06)]).0
}

/// An arrow that points down at its origin.
pub fn pointer() -> MeshData {
    Model::default().lathe(0xffffff, 4, &[(0.0, 0.0), (0.45, 0.9), (0.0, 1.1)]).0
}
