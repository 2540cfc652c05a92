//! The gradients, pens and group effects of UI nodes.

use anyhow::{Result, bail};
use embrasure::Wrap;
use embrasure::glam::Vec2;
use embrasure::ui::{Gradient, Group};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::scene::values::HexColor;

/// It has one of `linear`, `radial` and `sweep`, in the node's units.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GradientNode {
    /// From `[x0, y0]` to `[x1, y1]`.
    linear: Option<[f32; 4]>,
    /// `[x, y, radius]`.
    radial: Option<[f32; 3]>,
    /// Once round `[x, y]`, clockwise from the third number, in degrees past +X.
    sweep: Option<[f32; 3]>,
    /// `[offset, colour]`, with offsets from 0 to 1.
    stops: Vec<(f32, HexColor)>,
    /// What lies beyond the ends.
    #[serde(default)]
    wrap: GradientWrap,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum GradientWrap {
    #[default]
    Clamp,
    Repeat,
    Mirror,
}

impl GradientNode {
    pub fn build(&self) -> Result<Gradient> {
        let stops = self.stops.iter().map(|&(offset, color)| (offset, color.0));
        let gradient = match (self.linear, self.radial, self.sweep) {
            (Some([x0, y0, x1, y1]), None, None) => Gradient::linear(Vec2::new(x0, y0), Vec2::new(x1, y1), stops),
            (None, Some([x, y, radius]), None) => Gradient::radial(Vec2::new(x, y), radius, stops),
            (None, None, Some([x, y, degrees])) => Gradient::sweep(Vec2::new(x, y), degrees.to_radians(), stops),
            _ => bail!("a gradient needs exactly one of linear, radial and sweep"),
        };
        Ok(gradient.wrap(match self.wrap {
            GradientWrap::Clamp => Wrap::Clamp,
            GradientWrap::Repeat => Wrap::Repeat,
            GradientWrap::Mirror => Wrap::Mirror,
        }))
    }
}

/// A drop shadow.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ShadowNode {
    /// How far it is moved.
    #[serde(default)]
    offset: [f32; 2],
    /// The sigma of its blur.
    #[serde(default)]
    pub blur: f32,
    /// By default black.
    color: Option<HexColor>,
}

impl ShadowNode {
    pub fn under(self, group: Group) -> Group {
        group.drop_shadow(self.offset.into(), self.blur, self.color.map_or(embrasure::Color::BLACK, |color| color.0))
    }
}
