//! Pictures of all that lies around, which show as a sky and light the scene.

mod data;
mod light;

use std::sync::Arc;

use ash::vk;
use glam::{Vec3, Vec4};

pub use self::data::PanoramaData;
use self::data::PanoramaTexels;
use self::light::SkyLight;
use super::{Assets, Loader};
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Context, DeviceImage, Gpu, ImageInfo, Payload};
use crate::handle::handle;

handle!(
    /// A picture of all that lies around, on the device, for a [`Sky`](crate::Sky).
    Panorama,
    "panorama"
);

/// Every device filters it, and it holds light of any strength in half the room of RGBA16F.
const BRIGHT_FORMAT: vk::Format = vk::Format::E5B9G9R9_UFLOAT_PACK32;

pub(crate) struct PanoramaEntry {
    pub picture: Arc<DeviceImage>,
    /// The atlas of `sky_light.glsl`.
    pub reflections: Arc<DeviceImage>,
    /// Its diffuse light, of which the first is the mean.
    pub harmonics: [Vec4; 9],
}

/// A panorama that a [`Loader`] has made, for [`Resources::add_panorama`](crate::Resources::add_panorama).
pub struct LoadedPanorama {
    gpu: Gpu,
    entry: PanoramaEntry,
    payloads: [Payload; 2],
}

impl Loader {
    /// Makes a panorama, and works out its light.
    pub fn panorama(&self, data: &PanoramaData) -> Result<LoadedPanorama> {
        data.check(self.gpu.facts.max_side())?;
        let image = |name, extent, format| {
            let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
            DeviceImage::new(&self.gpu, name, ImageInfo::new(extent, format, usage)).map(Arc::new)
        };
        let packed = |texels: &[Vec3]| self.payload(texels.iter().copied().flat_map(pack).collect());
        let (format, pixels) = match &data.texels {
            PanoramaTexels::Srgb(bytes) => (vk::Format::R8G8B8A8_SRGB, self.payload(bytes.as_slice().into())?),
            PanoramaTexels::Linear(numbers) => (BRIGHT_FORMAT, packed(bytemuck::cast_slice(numbers))?),
        };
        let SkyLight { harmonics, reflections } = SkyLight::of(data);
        let entry = PanoramaEntry {
            picture: image("a panorama", data.extent, format)?,
            reflections: image(
                "a sky's reflections",
                Extent::new(light::ATLAS as u32, light::ATLAS as u32),
                BRIGHT_FORMAT,
            )?,
            harmonics: harmonics.map(|it| it.extend(0.0)),
        };
        Ok(LoadedPanorama { gpu: self.gpu.clone(), entry, payloads: [pixels, packed(&reflections)?] })
    }
}

/// The light that [`BRIGHT_FORMAT`] can hold.
fn held(light: Vec3) -> Vec3 {
    const BRIGHTEST: f32 = 65_408.0;
    light.clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST))
}

/// Three mantissas of nine bits, and the exponent that they share.
fn pack(light: Vec3) -> [u8; 4] {
    let light = held(light);
    // Adding half a step first keeps the largest from rounding up out of its bits.
    let exponent = ((light.max_element() * (1.0 + 1.0 / 1023.0)).to_bits() >> 23).saturating_sub(127 - 16).min(31);
    let [red, green, blue] = (light * f32::from_bits((127 + 24 - exponent) << 23) + 0.5).as_uvec3().to_array();
    (red.min(511) | green.min(511) << 9 | blue.min(511) << 18 | exponent << 27).to_le_bytes()
}

impl Assets {
    pub fn add_panorama(&mut self, context: &mut Context, loaded: LoadedPanorama) -> Result<Panorama> {
        let LoadedPanorama { gpu, entry, payloads: [picture, reflections] } = loaded;
        if gpu != context.gpu {
            return Err(Error::ForeignHandle("loaded panorama"));
        }
        context.uploads.initialize(&entry.picture, Some(picture));
        context.uploads.initialize(&entry.reflections, Some(reflections));
        Ok(self.panoramas.insert(entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_light_is_within_half_a_step_of_nine_bits() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let light = Vec3::new(rng.f32(), rng.f32(), 1.0) * (rng.f32() * 28.0 - 12.5).exp2();
            let bits = u32::from_le_bytes(pack(light));
            let mantissas = Vec3::from_array([0, 9, 18].map(|shift| (bits >> shift & 511) as f32));
            let unpacked = mantissas * 2f32.powi((bits >> 27) as i32 - 15 - 9);
            assert!(unpacked.abs_diff_eq(light, light.z / 511.0), "{light} became {unpacked}");
        }
    }
}
