//! Lamps: points and spots that can cast shadows and shine through portals.

use std::f32::consts::PI;

use glam::Vec3;

use super::Space;
use crate::color::Color;
use crate::error::{Error, Result, check_finite, check_not_negative};
use crate::handle::handle;

handle!(
    /// A lamp in a [`World`](crate::World).
    LampId,
    "lamp"
);

/// The cone of a spot. Its light is a point's times t², where t rises with the cosine of the angle from the axis, from
/// 0 at `outer` to 1 at `inner`, as in glTF.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The axis. Any length but zero will do.
    pub direction: Vec3,
    /// The angle from the axis within which it is at full strength.
    pub inner: f32,
    /// The angle from the axis at which it has faded to nothing, from `inner` up to π.
    pub outer: f32,
}

/// Light from one point, all round or in a cone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// Where it is.
    pub position: Vec3,
    /// Its colour.
    pub color: Color,
    /// Its brightness one unit away. It falls with the square of the distance.
    pub intensity: f32,
    /// The distance at which it has faded to nothing. At 0 it lights nothing.
    pub range: f32,
    /// Its cone, if it is a spot.
    pub spot: Option<Spot>,
    /// Whether objects cast shadows in its light.
    pub shadows: bool,
    /// How many portals and mirrors its light may pass.
    pub through_portals: u8,
    /// The space that it is in.
    pub space: Space,
}

impl Lamp {
    /// A point in the default space, which casts no shadows and passes no portal.
    pub fn new(position: Vec3, color: Color, intensity: f32, range: f32) -> Self {
        let space = Space::default();
        Self { position, color, intensity, range, spot: None, shadows: false, through_portals: 0, space }
    }

    /// Makes it a spot. The angles are in radians from the axis.
    #[must_use]
    pub fn spot(self, direction: Vec3, inner: f32, outer: f32) -> Self {
        Self { spot: Some(Spot { direction, inner, outer }), ..self }
    }

    /// Switches its shadows on or off.
    #[must_use]
    pub fn shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    /// Sets how many portals and mirrors its light may pass.
    #[must_use]
    pub fn through_portals(self, through_portals: u8) -> Self {
        Self { through_portals, ..self }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    pub(crate) fn shines(&self) -> bool {
        self.range > 0.0 && self.intensity != 0.0
    }

    /// `name` is what errors call it.
    pub(super) fn check(&self, name: &str) -> Result<()> {
        check_finite(format_args!("{name}'s position"), self.position.is_finite())?;
        check_finite(
            format_args!("{name}'s colour or intensity"),
            self.color.is_finite() && self.intensity.is_finite(),
        )?;
        check_not_negative(format_args!("{name}'s range"), self.range)?;
        let Some(Spot { direction, inner, outer }) = self.spot else { return Ok(()) };
        direction.try_normalize().ok_or_else(|| Error::invalid("a spot's direction", "is zero or not finite"))?;
        if 0.0 <= inner && inner <= outer && outer <= PI {
            return Ok(());
        }
        let why = format_args!("must have 0 ≤ inner ≤ outer ≤ π radians, but inner is {inner} and outer {outer}");
        Err(Error::invalid("a spot's cone", why))
    }
}

/// What a frame may spend on shadows and on light through portals. It goes to the lights that are largest on screen.
/// One that loses its place fades out over a few frames, and stays dark until it has a place again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LightLimits {
    /// How many beams there may be (256). A beam is a light as it comes out of one chain of portals.
    pub beams: u32,
    /// The most texels in the shadow atlas of lamps and beams (4,096²), at four bytes each. Shadows become coarser
    /// before any light is dropped.
    pub shadow_texels: u32,
}

impl Default for LightLimits {
    fn default() -> Self {
        Self { beams: 256, shadow_texels: 4096 * 4096 }
    }
}

impl LightLimits {
    /// Sets the budget of beams.
    #[must_use]
    pub fn beams(self, beams: u32) -> Self {
        Self { beams, ..self }
    }

    /// Sets the budget of shadow texels.
    #[must_use]
    pub fn shadow_texels(self, shadow_texels: u32) -> Self {
        Self { shadow_texels, ..self }
    }
}
