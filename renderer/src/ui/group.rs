//! Draws that are faded, blended or blurred as one.

use std::sync::Arc;

use glam::Vec2;

use super::rect::Rect;
use crate::color::Color;

/// How a [`Group`] mixes with what lies under it: CSS's `mix-blend-mode`, by the W3C's formulas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendMode {
    /// Covers it.
    #[default]
    Normal,
    /// Darkens it, as a filter of that colour would.
    Multiply,
    /// Lightens it, as a second projector would.
    Screen,
    /// Multiplies its dark parts and screens its light ones.
    Overlay,
    /// Takes the darker of each channel.
    Darken,
    /// Takes the lighter of each channel.
    Lighten,
    /// Divides it by the inverse of the group.
    ColorDodge,
    /// Divides its inverse by the group.
    ColorBurn,
    /// Multiplies where the group is dark, and screens where it is light.
    HardLight,
    /// A gentler `HardLight`.
    SoftLight,
    /// Takes the darker from the lighter.
    Difference,
    /// A gentler `Difference`.
    Exclusion,
    /// Gives it the group's hue.
    Hue,
    /// Gives it the group's saturation.
    Saturation,
    /// Gives it the group's hue and saturation.
    Color,
    /// Gives it the group's luminosity.
    Luminosity,
    /// Adds the group to it.
    PlusLighter,
}

impl BlendMode {
    /// Whether the GPU's own blending cannot do it.
    pub(super) fn reads_backdrop(self) -> bool {
        !matches!(self, Self::Normal | Self::PlusLighter)
    }
}

/// What is done to several draws as one picture, for [`Canvas::grouped`](super::Canvas::grouped).
///
/// The order is CSS's: blur, shadow, the masks around the group, opacity, blending. So even a plain group has a use:
/// under a smooth or feathered mask, what it covers up does not show along the edge.
///
/// ```
/// # use embrasure::{Color, glam::Vec2, ui::{Canvas, Group, Rect}};
/// let fading = Group::new().opacity(0.4).drop_shadow(Vec2::new(0.0, 6.0), 8.0, Color::BLACK);
/// Canvas::new().grouped(fading, |canvas| {
///     canvas.fill(Rect::new(20.0, 20.0, 300.0, 200.0), Color::hex(0x202838));
///     canvas.fill(Rect::new(20.0, 20.0, 300.0, 30.0), Color::hex(0x3fe0c5));
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub(super) opacity: f32,
    pub(super) blend: BlendMode,
    pub(super) blur: f32,
    pub(super) shadow: Option<(Vec2, f32, Color)>,
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}

impl Group {
    /// Changes nothing, but joins the draws.
    pub fn new() -> Self {
        Self { opacity: 1.0, blend: BlendMode::Normal, blur: 0.0, shadow: None }
    }

    /// Fades it, from 1 down to 0.
    #[must_use]
    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity: opacity.clamp(0.0, 1.0), ..self }
    }

    /// Mixes it with what was drawn before it in the enclosing group, or outside any group with the whole picture.
    #[must_use]
    pub fn blend(self, blend: BlendMode) -> Self {
        Self { blend, ..self }
    }

    /// Blurs it by a Gaussian of this standard deviation, in the canvas's current units.
    #[must_use]
    pub fn blur(self, sigma: f32) -> Self {
        Self { blur: sigma, ..self }
    }

    /// Paints its silhouette under it in `color`, moved by `offset` and blurred by `sigma`.
    #[must_use]
    pub fn drop_shadow(self, offset: Vec2, sigma: f32, color: Color) -> Self {
        Self { shadow: Some((offset, sigma, color)), ..self }
    }
}

/// One change to a group's picture. A [`Group`] with several is recorded as groups inside each other.
#[derive(Clone, Debug, Default)]
pub(crate) enum GroupEffect {
    #[default]
    None,
    Blur {
        sigma: Vec2,
        linear_light: bool,
    },
    Shadow {
        offset: Vec2,
        sigma: Vec2,
        color: Color,
    },
    #[cfg_attr(not(feature = "svg"), expect(dead_code, reason = "only SVG has these"))]
    Recolor(Arc<ColorMatrix>),
}

/// Maps straight RGBA to straight RGBA.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColorMatrix {
    /// What red, green, blue and alpha each add to the result, then a constant.
    pub columns: [glam::Vec4; 5],
    /// Whether it takes, and whether it gives, linear light rather than sRGB.
    pub linear_light: [bool; 2],
}

impl GroupEffect {
    /// How many standard deviations a blur reaches.
    pub(super) const REACH: f32 = 3.0;

    /// Where content within `bounds` can show.
    pub(super) fn spread(&self, bounds: Rect) -> Rect {
        self.stretch(bounds, 1.0)
    }

    /// The content that can show within `bounds`.
    pub(super) fn gather(&self, bounds: Rect) -> Rect {
        self.stretch(bounds, -1.0)
    }

    fn stretch(&self, bounds: Rect, direction: f32) -> Rect {
        match *self {
            _ if bounds.is_empty() => Rect::NOTHING,
            Self::None | Self::Recolor(_) => bounds,
            Self::Blur { sigma, .. } => bounds.grown(sigma * Self::REACH),
            Self::Shadow { offset, sigma, .. } => {
                bounds.union(bounds.moved(offset * direction).grown(sigma * Self::REACH))
            }
        }
    }
}
