//! A model as a world holds it.

use glam::{Affine3A, Vec3, Vec4};

use super::made::Model;
use super::posture::{Posture, carry_lamp};
use crate::color::Color;
use crate::error::{Result, check_finite, check_not_negative};
use crate::handle::handle;
use crate::scene::fog::FogResponse;
use crate::scene::{Lamp, Object, ShownIn, Space};

handle!(
    /// A model in a [`World`](crate::World).
    ModelId,
    "model"
);

/// One copy of a model in a world. What it shares with an [`Object`] means the same, for all of its parts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedModel {
    /// Which model it is, and how it stands.
    pub posture: Posture,
    /// From the model's coordinates to its space's.
    pub transform: Affine3A,
    /// Leaves out its parts and its lamps.
    pub hidden: bool,
    /// Multiplies the strength of its lamps (1). At 0 it has none.
    pub lamps: f32,
    /// Multiplies the base colour.
    pub color: Color,
    /// Shows the base colour as it is.
    pub unlit: bool,
    /// The space that it is in.
    pub space: Space,
    /// The views that show it.
    pub shown_in: ShownIn,
    /// Whether it is sliced and shown at both ends while it is part way through a portal.
    pub travels: bool,
    /// The point, in the model's coordinates, that must be in front of a portal for it to be sliced there.
    pub pivot: Vec3,
    /// Whether it blocks the light that has shadows.
    pub casts_shadow: bool,
    /// What fog of war does to it.
    pub fog: FogResponse,
    /// Free for a custom shader, as `emb_instance_data`.
    pub data: [Vec4; 2],
}

impl PlacedModel {
    /// `model` at rest, at the origin of the default space.
    pub fn new(model: &Model) -> Self {
        Self {
            posture: model.posture(),
            transform: Affine3A::IDENTITY,
            hidden: false,
            lamps: 1.0,
            color: Color::WHITE,
            unlit: false,
            space: Space::default(),
            shown_in: ShownIn::All,
            travels: false,
            pivot: Vec3::ZERO,
            casts_shadow: true,
            fog: FogResponse::default(),
            data: [Vec4::ZERO; 2],
        }
    }

    /// Sets the transform, from a [`Pose`](crate::Pose) or a matrix.
    #[must_use]
    pub fn at(self, transform: impl Into<Affine3A>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// Sets the posture.
    #[must_use]
    pub fn posed(self, posture: &Posture) -> Self {
        Self { posture: posture.clone(), ..self }
    }

    /// Multiplies the strength of its lamps.
    #[must_use]
    pub fn lamps(self, lamps: f32) -> Self {
        Self { lamps, ..self }
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Says whether lights are ignored.
    #[must_use]
    pub fn unlit(self, unlit: bool) -> Self {
        Self { unlit, ..self }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Sets the views that show it.
    #[must_use]
    pub fn shown_in(self, shown_in: ShownIn) -> Self {
        Self { shown_in, ..self }
    }

    /// Says whether it shows at both ends of a portal.
    #[must_use]
    pub fn travels(self, travels: bool) -> Self {
        Self { travels, ..self }
    }

    /// Sets the point by which it passes a portal.
    #[must_use]
    pub fn pivot(self, pivot: Vec3) -> Self {
        Self { pivot, ..self }
    }

    /// Says whether it blocks the light that has shadows.
    #[must_use]
    pub fn casts_shadow(self, casts_shadow: bool) -> Self {
        Self { casts_shadow, ..self }
    }

    /// Sets what fog of war does to it.
    #[must_use]
    pub fn fog(self, fog: FogResponse) -> Self {
        Self { fog, ..self }
    }

    /// Gives one of its parts all that they have in common.
    pub(crate) fn dress(&self, part: &mut Object) {
        (part.transform, part.color, part.unlit, part.space) = (self.transform, self.color, self.unlit, self.space);
        (part.shown_in, part.travels, part.pivot) = (self.shown_in, self.travels, self.pivot);
        (part.casts_shadow, part.fog, part.data) = (self.casts_shadow, self.fog, self.data);
    }

    /// Whether [`Self::dress`] does the same for both.
    pub(crate) fn dresses_like(&self, other: &Self) -> bool {
        let common = |it: &Self| {
            (
                it.transform,
                it.color,
                it.unlit,
                it.space,
                it.shown_in,
                it.travels,
                it.pivot,
                it.casts_shadow,
                it.fog,
                it.data,
            )
        };
        common(self) == common(other)
    }

    /// Its lamps in its space. A scaled copy of a model is lit alike.
    pub(crate) fn placed_lamps(&self) -> impl Iterator<Item = Lamp> {
        let shining = (!self.hidden && self.lamps > 0.0).then(|| self.posture.lamps());
        shining.into_iter().flatten().map(|lamp| {
            let scale = self.transform.matrix3.determinant().abs().cbrt();
            let (intensity, range) = (lamp.intensity * self.lamps * scale * scale, lamp.range * scale);
            Lamp { intensity, range, space: self.space, ..carry_lamp(lamp, self.transform) }
        })
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_finite("a model's transform", self.transform.is_finite())?;
        check_finite("a model's pivot or colour", self.pivot.is_finite() && self.color.is_finite())?;
        check_not_negative("the strength of a model's lamps", self.lamps)?;
        self.posture.check()?;
        self.placed_lamps().try_for_each(|lamp| lamp.check("a model's lamp"))
    }
}
