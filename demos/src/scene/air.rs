//! The scene file's skies, haze and tone curve: their keys, their rules, and what they become.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use embrasure::{Extent, Haze, Panorama, PanoramaData, Sky, ToneCurve};
use image::{ColorType, DynamicImage, ImageDecoder, ImageReader};
use schemars::JsonSchema;
use serde::Deserialize;

use super::check::{Verdict, not_negative, require};
use super::{HexColor, read_bytes};

const MAX_PANORAMA_BYTES: u64 = 512 << 20;

/// What lies all around, infinitely far away. It shows in place of the background, and lights in place of the ambient
/// light.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkyEntry {
    /// An equirectangular PNG, JPEG or HDR file, relative to the scene file.
    pub panorama: Option<PathBuf>,
    /// Instead of `panorama`: three colours.
    pub gradient: Option<SkyGradientEntry>,
    /// Multiplies it, as it shows and as it lights; 1 by default.
    pub intensity: Option<f32>,
    /// Multiplies only its light; 1 by default. At 0 the ambient light stays.
    pub light: Option<f32>,
    /// Whether it shows, as it does by default. If not, it still lights.
    pub shown: Option<bool>,
    /// How far it is turned about +Y, in degrees.
    #[serde(default)]
    pub turn: f32,
}

/// A sky of three colours.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkyGradientEntry {
    /// Straight up.
    pub zenith: HexColor,
    /// All round.
    pub horizon: HexColor,
    /// Straight down; the horizon's by default.
    pub ground: Option<HexColor>,
}

/// A colour laid over every surface by 1 − exp(−density · distance).
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HazeEntry {
    /// What the far distance looks like.
    pub color: HexColor,
    /// How fast it thickens, for each of the eye's units.
    pub density: f32,
}

/// How light that is brighter than white is brought into the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToneCurveEntry {
    /// Each channel stops at white.
    #[default]
    Clip,
    /// Khronos PBR Neutral, which keeps colours true.
    PbrNeutral,
    /// AgX, which looks like film.
    Agx,
}

impl From<ToneCurveEntry> for ToneCurve {
    fn from(entry: ToneCurveEntry) -> Self {
        match entry {
            ToneCurveEntry::Clip => Self::Clip,
            ToneCurveEntry::PbrNeutral => Self::PbrNeutral,
            ToneCurveEntry::Agx => Self::AgX,
        }
    }
}

impl From<HazeEntry> for Haze {
    fn from(entry: HazeEntry) -> Self {
        Self::new(entry.color.0, entry.density)
    }
}

impl SkyEntry {
    pub(super) fn check(&self) -> Verdict {
        require(self.panorama.is_some() || self.gradient.is_some(), "", "needs a panorama or a gradient")?;
        require(self.panorama.is_none() || self.gradient.is_none(), "gradient", "cannot be given with panorama")?;
        not_negative("intensity", self.intensity)?;
        not_negative("light", self.light)
    }

    pub(super) fn sky(&self, panorama: Panorama) -> Sky {
        let sky = Sky::new(panorama).intensity(self.intensity.unwrap_or(1.0)).light(self.light.unwrap_or(1.0));
        sky.shown(self.shown.unwrap_or(true)).turned((self.turn % 360.0).to_radians())
    }
}

impl From<SkyGradientEntry> for PanoramaData {
    fn from(SkyGradientEntry { zenith, horizon, ground }: SkyGradientEntry) -> Self {
        Self::gradient(zenith.0, horizon.0, ground.unwrap_or(horizon).0)
    }
}

pub(super) fn read_panorama(path: &Path) -> Result<PanoramaData> {
    let reader = ImageReader::new(Cursor::new(read_bytes(path, MAX_PANORAMA_BYTES)?)).with_guessed_format()?;
    let decode = || {
        let mut decoder = reader.into_decoder().context("this is not a whole PNG, JPEG or HDR file")?;
        let ((width, height), limit) = (decoder.dimensions(), Extent::MAX_SIDE);
        ensure!(width.max(height) <= limit, "the image is {width}x{height}, and the limit is {limit} a side");
        let orientation = decoder.orientation()?;
        let mut pixels = DynamicImage::from_decoder(decoder).context("the image is damaged or cut short")?;
        pixels.apply_orientation(orientation);
        let extent = Extent::new(pixels.width(), pixels.height());
        Ok(match pixels.color() {
            ColorType::Rgb32F | ColorType::Rgba32F => PanoramaData::linear(extent, pixels.into_rgb32f().into_raw()),
            _ => PanoramaData::srgb(extent, pixels.into_rgba8().into_raw()),
        })
    };
    decode().with_context(|| path.display().to_string())
}
