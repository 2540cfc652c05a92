//! The scene file's lights: their keys, their rules, and what they become.

use embrasure::glam::Vec3;
use embrasure::{Color, Lamp, Lighting, Space, Sun};
use schemars::JsonSchema;
use serde::Deserialize;

use super::HexColor;
use super::check::{Verdict, between, each, not_negative, require};
use super::values::whole;

/// In degrees from the axis, as in glTF.
const DEFAULT_OUTER: f32 = 45.0;

/// The lights. A key that is left out keeps its default.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LightsEntry {
    /// Light from all round.
    pub ambient: Option<AmbientEntry>,
    /// Light from one direction.
    pub sun: Option<SunEntry>,
    /// Lamps that shine all round.
    #[serde(default)]
    pub points: Vec<LampEntry>,
    /// Lamps that shine in a cone.
    #[serde(default)]
    pub spots: Vec<LampEntry>,
}

/// Light from all round.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AmbientEntry {
    /// Its colour.
    pub color: Option<HexColor>,
    /// Its strength; 0 turns it off.
    pub intensity: Option<f32>,
}

/// Light from one direction.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SunEntry {
    /// The way that its light travels.
    pub direction: Option<[f32; 3]>,
    /// Its colour.
    pub color: Option<HexColor>,
    /// Its strength; 0 turns it off.
    pub intensity: Option<f32>,
    /// Whether objects cast shadows.
    pub shadows: Option<bool>,
    /// How many portals and mirrors its light may pass; 0 by default.
    #[serde(default, deserialize_with = "whole")]
    pub through_portals: u32,
}

/// A point or a spot.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LampEntry {
    /// Where it is.
    pub position: Option<[f32; 3]>,
    /// Its colour.
    pub color: Option<HexColor>,
    /// Its strength.
    pub intensity: Option<f32>,
    /// The distance at which its light ends.
    pub range: Option<f32>,
    /// The name of the space that it is in.
    pub space: Option<String>,
    /// Whether objects cast shadows in its light.
    #[serde(default)]
    pub shadows: bool,
    /// How many portals and mirrors its light may pass; 0 by default.
    #[serde(default, deserialize_with = "whole")]
    pub through_portals: u32,
    /// The way that a spot points; down by default.
    pub direction: Option<[f32; 3]>,
    /// The angle in degrees from a spot's axis within which it is at full strength; 0 by default.
    pub inner: Option<f32>,
    /// The angle at which a spot has faded to nothing; 45 by default.
    pub outer: Option<f32>,
}

fn color_or(given: Option<HexColor>, default: Color) -> Color {
    given.map_or(default, |color| color.0)
}

fn passes(through_portals: u32) -> Verdict {
    between("through_portals", through_portals, 0, u8::MAX.into())
}

impl LightsEntry {
    pub(super) fn check(&self) -> Verdict {
        not_negative("ambient.intensity", self.ambient.as_ref().and_then(|ambient| ambient.intensity))?;
        if let Some(sun) = &self.sun {
            not_negative("sun.intensity", sun.intensity)?;
            require(sun.direction != Some([0.0; 3]), "sun.direction", "must not be zero")?;
            super::check::inside("sun", passes(sun.through_portals))?;
        }
        each("points", &self.points, |point| {
            let given = [
                ("direction", point.direction.is_some()),
                ("inner", point.inner.is_some()),
                ("outer", point.outer.is_some()),
            ];
            given
                .into_iter()
                .try_for_each(|(key, given)| require(!given, key, "is for a spot; move this lamp to lights.spots"))?;
            point.check()
        })?;
        each("spots", &self.spots, |spot| {
            require(spot.direction != Some([0.0; 3]), "direction", "must not be zero")?;
            between("outer", spot.outer.unwrap_or(DEFAULT_OUTER), 0.0, 180.0)?;
            between("inner", spot.inner.unwrap_or(0.0), 0.0, spot.outer.unwrap_or(DEFAULT_OUTER))?;
            spot.check()
        })
    }

    /// The ambient light and the sun, which every space has.
    pub(super) fn lighting(&self) -> Lighting {
        let mut lighting = Lighting::default();
        if let Some(ambient) = &self.ambient {
            lighting.ambient = color_or(ambient.color, lighting.ambient);
            lighting.ambient_intensity = ambient.intensity.unwrap_or(lighting.ambient_intensity);
        }
        if let Some(entry) = &self.sun {
            let sun = entry.direction.map_or_else(Sun::default, |direction| Sun::new(direction.into()));
            let sun = sun.color(color_or(entry.color, sun.color), entry.intensity.unwrap_or(sun.intensity));
            lighting.sun =
                Some(sun.shadows(entry.shadows.unwrap_or(false)).through_portals(entry.through_portals as u8));
        }
        lighting
    }
}

impl LampEntry {
    fn check(&self) -> Verdict {
        not_negative("intensity", self.intensity)?;
        not_negative("range", self.range)?;
        passes(self.through_portals)
    }

    pub(super) fn lamp(&self, space: Space, is_spot: bool) -> Lamp {
        let (position, color) = (Vec3::from(self.position.unwrap_or_default()), color_or(self.color, Color::WHITE));
        let lamp = Lamp::new(position, color, self.intensity.unwrap_or(4.0), self.range.unwrap_or(10.0));
        let lamp = lamp.shadows(self.shadows).through_portals(self.through_portals as u8).in_space(space);
        let [inner, outer] = [self.inner.unwrap_or(0.0), self.outer.unwrap_or(DEFAULT_OUTER)].map(f32::to_radians);
        if is_spot { lamp.spot(self.direction.map_or(Vec3::NEG_Y, Vec3::from), inner, outer) } else { lamp }
    }
}
