//! What finishes a picture: a sky, haze, and the curve from light to the screen.

use glam::Vec4;

use crate::assets::Panorama;
use crate::color::Color;
use crate::error::{Result, check_finite, check_not_negative};

/// What lies all around a space. It shows in place of the background, turned as the portals on the way turn the
/// view, and its light takes the place of the ambient light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// Its picture.
    pub panorama: Panorama,
    /// Multiplies that, as it shows and as it lights (1).
    pub intensity: f32,
    /// Multiplies only its light (1). At 0 the ambient light stays.
    pub light: f32,
    /// Whether it shows (it does). If not, it still lights.
    pub shown: bool,
    /// How far it is turned about +Y, in radians.
    pub turn: f32,
}

impl Sky {
    /// One that shows and lights as its picture is.
    pub fn new(panorama: Panorama) -> Self {
        Self { panorama, intensity: 1.0, light: 1.0, shown: true, turn: 0.0 }
    }

    /// Sets its brightness.
    #[must_use]
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets how much of that lights the scene.
    #[must_use]
    pub fn light(self, light: f32) -> Self {
        Self { light, ..self }
    }

    /// Says whether it shows in place of the background.
    #[must_use]
    pub fn shown(self, shown: bool) -> Self {
        Self { shown, ..self }
    }

    /// Turns it about +Y.
    #[must_use]
    pub fn turned(self, turn: f32) -> Self {
        Self { turn, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_not_negative("a sky's intensity", self.intensity)?;
        check_not_negative("a sky's light", self.light)?;
        check_finite("a sky's turn", self.turn.is_finite())
    }
}

/// A colour that is laid over every surface by 1 − exp(−density · d), in linear light. d is the whole way from the eye,
/// through portals and mirrors, in the eye's own units.
///
/// The sky has none, nor have the background and the end colour of a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Haze {
    /// What the far distance looks like.
    pub color: Color,
    /// How fast it thickens.
    pub density: f32,
}

impl Haze {
    /// With both given.
    pub fn new(color: Color, density: f32) -> Self {
        Self { color, density }
    }

    /// Its linear colour and its density, where one of the eye's units is `scale` long.
    pub(crate) fn at_scale(self, scale: f64) -> Vec4 {
        self.color.to_linear().with_w((f64::from(self.density) / scale) as f32)
    }

    pub(super) fn check(&self) -> Result<()> {
        check_finite("the haze's colour", self.color.is_finite())?;
        check_not_negative("the haze's density", self.density)
    }
}

/// How light that is brighter than white comes to fit the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneCurve {
    /// Each channel is cut off at 1, which shifts the hue of a bright colour.
    #[default]
    Clip,
    /// Khronos PBR Neutral, which keeps colours as they were authored until they near white.
    PbrNeutral,
    /// AgX, which is softer and paler, as film is.
    AgX,
}
