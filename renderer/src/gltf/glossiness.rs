//! Specular-glossiness as metallic-roughness, by the conversion that Khronos gives with the extension.

use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage};

use crate::color::Color;

/// What a surface that is no metal reflects, seen straight on.
const DIELECTRIC: f32 = 0.04;

/// A surface in the older terms, in linear light.
#[derive(Clone, Copy)]
pub(super) struct Glossy {
    pub diffuse: Vec4,
    /// With the glossiness in `w`.
    pub specular: Vec4,
}

impl Glossy {
    /// Whether no diffuse colour can make a metal of it.
    pub fn is_dielectric(self) -> bool {
        brightness(self.specular.truncate()) <= DIELECTRIC + 1e-4
    }

    /// The base colour, how metallic it is, and how rough.
    pub fn convert(self) -> (Color, f32, f32) {
        let (diffuse, specular) = (self.diffuse.truncate(), self.specular.truncate());
        let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
        // The share of metal at which both models reflect as much: the root of a quadratic.
        let (b, c) =
            (brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC, DIELECTRIC - brightness(specular));
        let root = ((b * b - 4.0 * DIELECTRIC * c).max(0.0).sqrt() - b) / (2.0 * DIELECTRIC);
        let metallic = if self.is_dielectric() { 0.0 } else { root.clamp(0.0, 1.0) };
        let from_diffuse = scattered / (1.0 - metallic).max(1e-4);
        let from_specular = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
        let base = from_diffuse.lerp(from_specular, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE);
        (Color::linear(base.x, base.y, base.z, self.diffuse.w), metallic, 1.0 - self.specular.w)
    }

    /// A base map and a metallic-roughness map of these factors times those maps, as large as the larger of them.
    pub fn bake(self, diffuse: Option<&RgbaImage>, specular: Option<&RgbaImage>) -> [RgbaImage; 2] {
        let maps = diffuse.into_iter().chain(specular);
        let (width, height) =
            maps.fold((1, 1), |(width, height), map| (map.width().max(width), map.height().max(height)));
        let linear: [f32; 256] = std::array::from_fn(|byte| Color::rgba8(byte as u8, 0, 0, 0).to_linear().x);
        let read = |map: Option<&RgbaImage>, x: u32, y: u32| {
            map.map_or(Vec4::ONE, |map| {
                let [red, green, blue, alpha] = map.get_pixel(x * map.width() / width, y * map.height() / height).0;
                Vec3::from_array([red, green, blue].map(|byte| linear[usize::from(byte)]))
                    .extend(f32::from(alpha) / 255.0)
            })
        };
        let mut finish = RgbaImage::new(width, height);
        let base = RgbaImage::from_fn(width, height, |x, y| {
            let here =
                Self { diffuse: self.diffuse * read(diffuse, x, y), specular: self.specular * read(specular, x, y) };
            let (color, metallic, roughness) = here.convert();
            finish.put_pixel(x, y, Rgba([0.0, roughness, metallic, 1.0].map(|share| (share * 255.0).round() as u8)));
            Rgba(color.to_rgba8())
        });
        [base, finish]
    }
}

/// As it is perceived.
fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}
