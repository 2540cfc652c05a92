//! Gradients.

use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::fault::CanvasFault;
use super::rect;
use crate::color::Color;
use crate::gpu::Wrap;

/// As a share of a radial gradient's radius.
const THINNEST_RING: f32 = 2e-3;

/// Colours that blend into each other across a shape, a text or an image. It converts into a [`Paint`](super::Paint).
///
/// Its places are in the units of the draw. Each stop is an offset from 0 to 1 and a colour; they are mixed in sRGB
/// with straight alpha, as in SVG, and two stops at one offset make a sharp edge.
///
/// ```
/// # use embrasure::{Color, glam::Vec2, ui::{Canvas, Gradient, Rect}};
/// let health = Gradient::linear(Vec2::ZERO, Vec2::X * 200.0, [(0.0, Color::hex(0xe04040)), (1.0, Color::hex(0x40e070))]);
/// Canvas::new().fill(Rect::new(0.0, 0.0, 140.0, 16.0), &health);
/// ```
#[derive(Clone, Debug)]
pub struct Gradient {
    geometry: GradientGeometry,
    transform: Affine2,
    pub(super) stops: Arc<[ColorStop]>,
    wrap: Wrap,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColorStop {
    pub offset: f32,
    /// sRGB, with straight alpha.
    pub color: Vec4,
}

#[derive(Clone, Copy, Debug)]
enum GradientGeometry {
    Linear { from: Vec2, to: Vec2 },
    Radial { center: Vec2, radius: f32, focus: Vec2, focal_radius: f32 },
    Sweep { center: Vec2, start: f32 },
}

/// How the offset follows from a point in a gradient's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GradientForm {
    /// It is x.
    Linear,
    /// It is the distance from the origin.
    Radial,
    /// It is that of the largest circle through the point, among circles that start about the origin with `radius`,
    /// and move by `travel` and grow by `growth` for each unit of offset.
    Conical { travel: Vec2, radius: f32, growth: f32 },
    /// It is the angle, in turns.
    Sweep,
}

/// A gradient in the form that is evaluated.
#[derive(Clone, Debug)]
pub(super) struct UnitGradient {
    pub form: GradientForm,
    pub stops: Arc<[ColorStop]>,
    pub wrap: Wrap,
}

impl Gradient {
    /// Along the line between two points.
    pub fn linear(from: Vec2, to: Vec2, stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        Self::new(GradientGeometry::Linear { from, to }, stops)
    }

    /// From a centre out to a circle.
    pub fn radial(center: Vec2, radius: f32, stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        Self::new(GradientGeometry::Radial { center, radius, focus: center, focal_radius: 0.0 }, stops)
    }

    /// Once round a centre, clockwise on the screen, from the angle `start` past +X.
    pub fn sweep(center: Vec2, start: f32, stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        Self::new(GradientGeometry::Sweep { center, start }, stops)
    }

    fn new(geometry: GradientGeometry, stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let mut reached = 0.0;
        let in_order = stops.into_iter().map(|(offset, color)| {
            // As in CSS, a stop is never before the one that it follows.
            reached = if offset < reached { reached } else { offset.clamp(0.0, 1.0) };
            ColorStop { offset: reached, color: color.to_srgb() }
        });
        Self { geometry, transform: Affine2::IDENTITY, stops: in_order.collect(), wrap: Wrap::Clamp }
    }

    /// Starts a radial gradient from this circle rather than from its centre. Other gradients ignore it.
    #[must_use]
    pub fn focus(mut self, center: Vec2, radius: f32) -> Self {
        if let GradientGeometry::Radial { focus, focal_radius, .. } = &mut self.geometry {
            (*focus, *focal_radius) = (center, radius);
        }
        self
    }

    /// Sets what lies beyond the offsets 0 and 1. By default the end colours go on.
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// This gradient moved, as for an elliptical one.
    #[must_use]
    pub fn transformed(self, transform: Affine2) -> Self {
        Self { transform: transform * self.transform, ..self }
    }

    /// With the transform from the draw's units to its own space.
    pub(super) fn unit(&self) -> Result<(UnitGradient, Affine2), &'static CanvasFault> {
        if self.stops.is_empty() || !self.stops.iter().all(|stop| stop.offset.is_finite() && stop.color.is_finite()) {
            return Err(&CanvasFault("a gradient", "needs at least one stop, and finite offsets and colours"));
        }
        let (form, axis, origin) = match self.geometry {
            GradientGeometry::Linear { from, to } => (GradientForm::Linear, to - from, from),
            GradientGeometry::Sweep { center, start } => (GradientForm::Sweep, Vec2::from_angle(start), center),
            GradientGeometry::Radial { center, radius, focus, focal_radius } => {
                if !(radius >= 0.0 && (0.0..f32::INFINITY).contains(&focal_radius) && center.is_finite()) {
                    return Err(&CanvasFault("a radial gradient", "needs a finite centre, and radii of 0 or more"));
                }
                let (travel, start) = ((center - focus) / radius, focal_radius / radius);
                // Between two equal circles there is no room for the colours, so they make a sharp edge.
                let start = if travel == Vec2::ZERO && start == 1.0 { 1.0 - THINNEST_RING } else { start };
                let conical = GradientForm::Conical { travel, radius: start, growth: 1.0 - start };
                (
                    if focus == center && focal_radius == 0.0 { GradientForm::Radial } else { conical },
                    Vec2::X * radius,
                    focus,
                )
            }
        };
        let placed = self.transform * Affine2::from_mat2_translation(Mat2::from_cols(axis, axis.perp()), origin);
        if !placed.is_finite() {
            return Err(&CanvasFault("a gradient's place or transform", "is not finite"));
        }
        let stops = self.stops.clone();
        Ok(match rect::inverse(&placed) {
            Some(from_local) => (UnitGradient { form, stops, wrap: self.wrap }, from_local),
            // With no length, every point is past its end.
            None => (UnitGradient::even(stops[stops.len() - 1].color), Affine2::IDENTITY),
        })
    }
}

impl UnitGradient {
    pub fn even(color: Vec4) -> Self {
        Self { form: GradientForm::Linear, stops: Arc::new([ColorStop { offset: 0.0, color }]), wrap: Wrap::Clamp }
    }

    pub fn is_opaque(&self) -> bool {
        self.stops.iter().all(|stop| stop.color.w >= 1.0) && !matches!(self.form, GradientForm::Conical { .. })
    }

    /// Premultiplied. `shading.glsl` does the same.
    pub fn color_at(&self, point: Vec2) -> Vec4 {
        let offset = match self.form {
            GradientForm::Linear => point.x,
            GradientForm::Radial => point.length(),
            GradientForm::Sweep => (point.to_angle() / std::f32::consts::TAU).rem_euclid(1.0),
            GradientForm::Conical { travel, radius, growth } => {
                let (a, b) = (travel.length_squared() - growth * growth, point.dot(travel) + radius * growth);
                let c = point.length_squared() - radius * radius;
                let q = b + (b * b - a * c).sqrt().copysign(b);
                let real =
                    [q / a, c / q].into_iter().filter(|offset| offset.is_finite() && radius + offset * growth >= 0.0);
                let Some(largest) = real.reduce(f32::max) else { return Vec4::ZERO };
                largest
            }
        };
        self.color_of(match self.wrap {
            Wrap::Clamp => offset,
            Wrap::Repeat => offset.rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
        })
    }

    /// Premultiplied.
    pub fn color_of(&self, offset: f32) -> Vec4 {
        let next = self.stops.partition_point(|stop| stop.offset <= offset);
        let [before, after] = [next.saturating_sub(1), next.min(self.stops.len() - 1)].map(|index| self.stops[index]);
        let along =
            if after.offset > before.offset { (offset - before.offset) / (after.offset - before.offset) } else { 0.0 };
        let color = before.color.lerp(after.color, along).clamp(Vec4::ZERO, Vec4::ONE);
        color.with_w(1.0) * color.w
    }
}
