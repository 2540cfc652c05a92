//! Paints a different face for each number.

use embrasure::glam::Vec2;
use embrasure::ui::Image;
use embrasure::{Color, Extent};

use crate::theme::{mix, noise, spectrum};

const SIDE: u32 = 96;
const SKINS: [u32; 6] = [0xffdcc2, 0xf3c19d, 0xdfa375, 0xb97a4e, 0x8a5533, 0x5f3b25];
const HAIRS: [u32; 7] = [0x1d1a22, 0x3d2a20, 0x7a4724, 0xd9a441, 0xb8442a, 0xdfe3ea, 0x34306e];

/// An ellipse of paint, in a square from 0 to 1.
struct Dab {
    center: Vec2,
    radii: Vec2,
    color: Color,
}

pub fn portrait(number: usize) -> Image {
    let pick = |colors: &[u32], channel| Color::hex(colors[(noise(number, channel) * colors.len() as f32) as usize]);
    let (skin, hair, dark) = (pick(&SKINS, 0), pick(&HAIRS, 1), Color::hex(0x20161a));
    let (backdrop, coat) = (spectrum(noise(number, 2)), mix(spectrum(noise(number, 3)), dark, 0.6));
    let (length, parting, smile) = (noise(number, 4), noise(number, 5) * 0.2 - 0.1, noise(number, 6));
    let dab = |x, y, width, height, color| Dab { center: Vec2::new(x, y), radii: Vec2::new(width, height), color };
    let dabs = [
        dab(0.5, 0.39 + 0.15 * length, 0.25 + 0.05 * length, 0.24 + 0.15 * length, hair),
        dab(0.5, 1.04, 0.42, 0.27, coat),
        dab(0.5, 0.73, 0.085, 0.12, mix(skin, dark, 0.18)),
        dab(0.5, 0.48, 0.21, 0.245, skin),
        dab(0.5, 0.595, 0.05 + 0.035 * smile, 0.025 + 0.03 * smile, mix(Color::hex(0xa02838), dark, 0.3)),
        dab(0.5, 0.57, 0.11, 0.028, skin),
        dab(0.415, 0.48, 0.023, 0.029, dark),
        dab(0.585, 0.48, 0.023, 0.029, dark),
        dab(0.39 + parting / 2.0, 0.3, 0.15 + parting / 2.0, 0.1, hair),
        dab(0.61 + parting / 2.0, 0.3, 0.15 - parting / 2.0, 0.085, hair),
    ];
    let pixel = |index: u32| {
        let point = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let painted = dabs.iter().fold(mix(backdrop, Color::WHITE, 0.45 * (1.0 - point.y)), |under, dab| {
            let outside = (((point - dab.center) / dab.radii).length() - 1.0) * dab.radii.min_element();
            mix(under, dab.color, (0.5 - outside * SIDE as f32).clamp(0.0, 1.0))
        });
        painted.to_rgba8()
    };
    let pixels: Vec<u8> = (0..SIDE * SIDE).flat_map(pixel).collect();
    Image::new(Extent::new(SIDE, SIDE), &pixels).expect("there are four bytes for each pixel")
}
