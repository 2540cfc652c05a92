//! Tiling textures, each from a function that gives a point's brightness and height. Vertex colours tint them.

use embrasure::glam::{IVec2, Vec2, Vec3, vec2};
use embrasure::{Color, ColorSpace, Extent, Resources, Result, Texture, TextureData};

use crate::level::Pattern;

const SIDE: u32 = 256;
/// The world units that a texture covers.
pub const PERIOD: f32 = 2.0;

struct Texel {
    brightness: f32,
    /// In world units.
    height: f32,
}

/// The same number from 0 to 1 for the same cell.
fn hash(cell: IVec2) -> f32 {
    let seed =
        (cell.x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (cell.y as u64).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    fastrand::Rng::with_seed(seed).fork().f32()
}

/// Smooth noise from 0 to 1, with that many cells across and down before it repeats.
fn noise(uv: Vec2, cells: IVec2) -> f32 {
    let at = uv * cells.as_vec2();
    let corner = |x, y| hash((at.floor().as_ivec2() + IVec2::new(x, y)).rem_euclid(cells) + cells * 7);
    let ease = (at - at.floor()).map(|t| t * t * (3.0 - 2.0 * t));
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}

/// Noise at three sizes, from -0.5 to 0.5.
pub fn mottle(uv: Vec2, cells: IVec2) -> f32 {
    (4.0 * noise(uv, cells) + 2.0 * noise(uv, cells * 3) + noise(uv, cells * 8)) / 7.0 - 0.5
}

/// For tiles in rows, each `stagger` of a tile on from the last: a number from 0 to 1 for the tile under a point, and
/// how far the point has climbed out of a joint of that width, from 0 to 1.
fn tiles(uv: Vec2, count: IVec2, stagger: f32, joint: f32) -> (f32, f32) {
    let mut at = uv * count.as_vec2();
    at.x += at.y.floor() * stagger;
    let within = at - at.floor();
    let to_joint = (within.min(1.0 - within) / count.as_vec2() * PERIOD).min_element();
    (hash(at.floor().as_ivec2().rem_euclid(count)), (to_joint / joint).min(1.0))
}

fn masonry(uv: Vec2, count: IVec2) -> Texel {
    let ((tile, face), rough) = (tiles(uv, count, 0.5, 0.022), mottle(uv, IVec2::splat(8)));
    Texel { brightness: (0.88 + 0.1 * tile + 0.1 * rough) * (0.7 + 0.3 * face), height: 0.012 * (face + rough) }
}

fn texel(pattern: Pattern, uv: Vec2) -> Texel {
    let flat = |brightness| Texel { brightness, height: 0.0 };
    match pattern {
        Pattern::Plain | Pattern::Glow => flat(1.0),
        Pattern::Paving => masonry(uv, IVec2::new(2, 2)),
        Pattern::Bricks => masonry(uv, IVec2::new(3, 6)),
        Pattern::Panels => {
            let (tile, face) = tiles(uv, IVec2::new(2, 2), 0.0, 0.014);
            flat((0.93 + 0.05 * tile + 0.04 * mottle(uv, IVec2::splat(6))) * (0.55 + 0.45 * face))
        }
        Pattern::Planks => {
            let (tile, face) = tiles(uv, IVec2::new(1, 8), 0.375, 0.012);
            flat((0.78 + 0.16 * tile + 0.2 * mottle(uv, IVec2::new(2, 32))) * (0.55 + 0.45 * face))
        }
        Pattern::Chequer => {
            let vein = (1.0 - mottle(uv, IVec2::splat(4)).abs() * 14.0).max(0.0);
            flat(if (uv.x < 0.5) == (uv.y < 0.5) { 0.96 - 0.07 * vein } else { 0.26 + 0.06 * vein })
        }
    }
}

/// A square texture whose colour at each coordinate is `color`.
pub fn paint(name: &str, side: u32, color: impl Fn(Vec2) -> Color) -> TextureData {
    let uvs = (0..side * side).map(|index| (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32);
    TextureData::new(Extent::new(side, side), uvs.flat_map(|uv| color(uv).to_rgba8()).collect()).name(name)
}

fn opaque(rgb: Vec3) -> Color {
    Color::srgb(rgb.x, rgb.y, rgb.z, 1.0)
}

pub fn base_map(pattern: Pattern, resources: &mut Resources) -> Result<Option<Texture>> {
    let grey = |uv| opaque(Vec3::splat(texel(pattern, uv).brightness));
    let patterned = !matches!(pattern, Pattern::Plain | Pattern::Glow);
    patterned.then(|| resources.create_texture(&paint("pattern", SIDE, grey))).transpose()
}

/// Only masonry is rough enough to repay one.
pub fn normal_map(pattern: Pattern, resources: &mut Resources) -> Result<Option<Texture>> {
    let normal = |uv: Vec2| {
        let rise = |along: Vec2| {
            let step = along / SIDE as f32;
            (texel(pattern, uv + step).height - texel(pattern, uv - step).height) / (2.0 * PERIOD / SIDE as f32)
        };
        opaque(Vec3::new(-rise(Vec2::X), rise(Vec2::Y), 1.0).normalize() * 0.5 + 0.5)
    };
    let map = || paint("relief", SIDE, normal).color_space(ColorSpace::Linear);
    (pattern == Pattern::Bricks).then(|| resources.create_texture(&map())).transpose()
}
