//! A panorama on the CPU.

use std::f32::consts::PI;

use glam::Vec3;

use crate::color::Color;
use crate::error::{Error, Result};
use crate::extent::Extent;

#[derive(Clone, Debug)]
pub(super) enum PanoramaTexels {
    Srgb(Vec<u8>),
    Linear(Vec<f32>),
}

/// An equirectangular picture, row by row from the top left. A direction (x, y, z) shows
/// u = 0.5 + atan2(z, x) / 2π, v = acos(y) / π.
#[derive(Clone, Debug)]
pub struct PanoramaData {
    pub(super) extent: Extent,
    pub(super) texels: PanoramaTexels,
}

impl PanoramaData {
    /// From sRGB-encoded RGBA bytes. The alpha is ignored.
    pub fn srgb(extent: Extent, rgba: Vec<u8>) -> Self {
        Self { extent, texels: PanoramaTexels::Srgb(rgba) }
    }

    /// From linear red, green and blue of any strength up to 65,408, as an HDR file holds.
    pub fn linear(extent: Extent, rgb: Vec<f32>) -> Self {
        Self { extent, texels: PanoramaTexels::Linear(rgb) }
    }

    /// The colours straight up, at the horizon and straight down. As in a real sky, most of the change is near the
    /// horizon.
    pub fn gradient(zenith: Color, horizon: Color, ground: Color) -> Self {
        const ROWS: u32 = 512;
        let [zenith, horizon, ground] = [zenith, horizon, ground].map(|color| color.to_linear().truncate());
        let row = |row: u32| {
            let height = ((row as f32 + 0.5) / ROWS as f32 * PI).cos();
            let (end, steepness) = if height > 0.0 { (zenith, 4) } else { (ground, 16) };
            end.lerp(horizon, (1.0 - height.abs()).powi(steepness)).to_array()
        };
        Self::linear(Extent::new(1, ROWS), (0..ROWS).flat_map(row).collect())
    }

    pub(super) fn check(&self, max_side: u32) -> Result<()> {
        self.extent.check("a panorama", max_side)?;
        let (got, channels, kind) = match &self.texels {
            PanoramaTexels::Srgb(bytes) => (bytes.len(), 4, "bytes of RGBA"),
            PanoramaTexels::Linear(numbers) if numbers.iter().any(|number| number.is_nan()) => {
                return Err(Error::invalid("a panorama's light", "is not a number in some pixel"));
            }
            PanoramaTexels::Linear(numbers) => (numbers.len(), 3, "numbers of RGB"),
        };
        let (Extent { width, height }, wanted) = (self.extent, self.extent.area() * channels);
        if got == wanted {
            return Ok(());
        }
        let what = format!("a panorama's {width}x{height} pixels");
        Err(Error::invalid(what, format_args!("need {wanted} {kind}, not {got}")))
    }

    /// Hands over each pixel's column, row and linear light.
    pub(super) fn for_each_texel(&self, mut take: impl FnMut(usize, usize, Vec3)) {
        let decoded: [f32; 256] = std::array::from_fn(|byte| Color::rgba8(byte as u8, 0, 0, 0).to_linear().x);
        let light = |place: usize| match &self.texels {
            PanoramaTexels::Srgb(bytes) => {
                Vec3::from_array([0, 1, 2].map(|it| decoded[usize::from(bytes[4 * place + it])]))
            }
            PanoramaTexels::Linear(numbers) => super::held(Vec3::from_slice(&numbers[3 * place..])),
        };
        let [width, height] = [self.extent.width, self.extent.height].map(|side| side as usize);
        for row in 0..height {
            (0..width).for_each(|column| take(column, row, light(row * width + column)));
        }
    }
}
