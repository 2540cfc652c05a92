//! Lights. An intensity of 1 shows a white surface that faces the light as white.

use glam::Vec3;

use super::{Lamp, Sky};
use crate::color::Color;
use crate::error::{Error, Result, check_finite, check_limit, check_positive};

/// Parallel light from far away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// The way that the light travels.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// Its brightness.
    pub intensity: f32,
    /// Whether objects cast shadows in it. Off by default.
    pub shadows: bool,
    /// Shadows are sharpest within this distance (24) of the camera and of each exit in view.
    pub shadow_range: f32,
    /// How many portals and mirrors its light may pass (0).
    pub through_portals: u8,
}

impl Sun {
    /// White light that travels along `direction`.
    pub fn new(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, intensity: 0.75, shadows: false, shadow_range: 24.0, through_portals: 0 }
    }

    /// Sets colour and brightness.
    #[must_use]
    pub fn color(self, color: Color, intensity: f32) -> Self {
        Self { color, intensity, ..self }
    }

    /// Switches shadows on or off.
    #[must_use]
    pub fn shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    /// Sets how many portals and mirrors its light may pass.
    #[must_use]
    pub fn through_portals(self, through_portals: u8) -> Self {
        Self { through_portals, ..self }
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self::new(Vec3::new(-0.4, -0.75, -0.55))
    }
}

/// Light from one point. For one that moves, casts shadows or shines through portals, add a
/// [`Lamp`](crate::Lamp) to the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// Where it is.
    pub position: Vec3,
    /// Its colour.
    pub color: Color,
    /// Its brightness one unit away. It falls with the square of the distance.
    pub intensity: f32,
    /// The distance at which it has faded to nothing.
    pub range: f32,
}

impl PointLight {
    /// A light with all four given.
    pub fn new(position: Vec3, color: Color, intensity: f32, range: f32) -> Self {
        Self { position, color, intensity, range }
    }
}

impl From<PointLight> for Lamp {
    fn from(PointLight { position, color, intensity, range }: PointLight) -> Self {
        Self::new(position, color, intensity, range)
    }
}

/// The lights of one space. The default is a sun with no shadows, and ambient light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The colour of the light that comes from all around, most of it from above.
    pub ambient: Color,
    /// Its brightness.
    pub ambient_intensity: f32,
    /// The sun, if there is one.
    pub sun: Option<Sun>,
    /// At most [`Self::MAX_POINT_LIGHTS`].
    pub points: Vec<PointLight>,
    /// The sky, if there is one.
    pub sky: Option<Sky>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { ambient: Color::WHITE, ambient_intensity: 0.4, sun: Some(Sun::default()), points: Vec::new(), sky: None }
    }
}

impl Lighting {
    /// The most point lights in one space.
    pub const MAX_POINT_LIGHTS: usize = 16_384;

    /// Sets the ambient light.
    #[must_use]
    pub fn ambient(self, ambient: Color, ambient_intensity: f32) -> Self {
        Self { ambient, ambient_intensity, ..self }
    }

    /// Sets the sun, or removes it.
    #[must_use]
    pub fn sun(self, sun: impl Into<Option<Sun>>) -> Self {
        Self { sun: sun.into(), ..self }
    }

    /// Sets the sky, or removes it.
    #[must_use]
    pub fn sky(self, sky: impl Into<Option<Sky>>) -> Self {
        Self { sky: sky.into(), ..self }
    }

    /// Adds a point light.
    #[must_use]
    pub fn point(mut self, light: PointLight) -> Self {
        self.points.push(light);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        check_limit("the number of point lights in a space", self.points.len(), Self::MAX_POINT_LIGHTS)?;
        check_finite("the ambient light", self.ambient.is_finite() && self.ambient_intensity.is_finite())?;
        self.sky.as_ref().map_or(Ok(()), Sky::check)?;
        if let Some(sun) = self.sun {
            check_finite("the sun's colour or intensity", sun.color.is_finite() && sun.intensity.is_finite())?;
            check_positive("the sun's shadow_range", sun.shadow_range)?;
            sun.direction
                .try_normalize()
                .ok_or_else(|| Error::invalid("the sun's direction", "is zero or not finite"))?;
        }
        self.points.iter().try_for_each(|&light| Lamp::from(light).check("a point light"))
    }
}
