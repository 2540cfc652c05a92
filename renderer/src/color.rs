//! Colours.

use glam::Vec4;

/// An sRGB colour with straight alpha, as a colour picker gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(Vec4);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self(Vec4::ZERO);

    /// An opaque colour from `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        Self::rgba8((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255)
    }

    /// From sRGB-encoded bytes.
    pub const fn rgba8(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self::srgb(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, alpha as f32 / 255.0)
    }

    /// From sRGB-encoded channels between 0 and 1.
    pub const fn srgb(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self(Vec4::new(red, green, blue, alpha))
    }

    /// From linear light.
    pub fn linear(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        let encode = |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        Self::srgb(encode(red), encode(green), encode(blue), alpha)
    }

    /// The same colour with another opacity.
    #[must_use]
    pub fn with_alpha(self, alpha: f32) -> Self {
        Self(self.0.with_w(alpha))
    }

    /// The opacity, from 0 to 1.
    pub fn alpha(self) -> f32 {
        self.0.w
    }

    /// The sRGB-encoded channels, and alpha.
    pub fn to_srgb(self) -> Vec4 {
        self.0
    }

    /// The channels in linear light, and alpha.
    pub fn to_linear(self) -> Vec4 {
        let decode = |c: f32| if c <= 0.040_45 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        self.0.truncate().map(decode).extend(self.0.w)
    }

    /// The nearest sRGB-encoded bytes.
    pub fn to_rgba8(self) -> [u8; 4] {
        self.0.to_array().map(|channel| (channel * 255.0).round() as u8)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.is_finite()
    }
}

/// The colour that stands for a portal level. Neighbouring levels are far apart in hue.
pub(crate) fn level_color(level: u8) -> Color {
    if level == 0 {
        return Color::hex(0x30343c);
    }
    let hue = (f32::from(level - 1) * 0.381_966 + 0.55) * std::f32::consts::TAU;
    let channel = |third: f32| 0.6 + 0.35 * (hue - third * std::f32::consts::TAU / 3.0).cos();
    Color::srgb(channel(0.0), channel(1.0), channel(2.0), 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_trip_through_linear_light() {
        for byte in 0..=255 {
            let [red, green, blue, alpha] = Color::rgba8(byte, 0, 255, byte).to_linear().to_array();
            assert_eq!(Color::linear(red, green, blue, alpha).to_rgba8(), [byte, 0, 255, byte]);
        }
        assert!((Color::hex(0x808080).to_linear().x - 0.215_86).abs() < 1e-5);
    }
}
