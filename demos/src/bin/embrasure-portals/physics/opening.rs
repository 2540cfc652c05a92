//! A portal as collision sees it: a hole in a wall of no thickness.

use std::f32::consts::TAU;

use embrasure::glam::{Quat, Vec2, Vec3};
use embrasure::{Outline, Portal, Space};

use super::{Contact, Solid};

/// How far from a portal's plane a surface may be, and still lie in it.
pub const FLUSH: f32 = 0.01;

pub struct Opening {
    pub space: Space,
    pub center: Vec3,
    rotation: Quat,
    /// Convex and counter-clockwise, in world units.
    corners: Vec<Vec2>,
}

impl Opening {
    pub fn new(portal: &Portal) -> Self {
        let corners = match &portal.outline {
            Outline::Rect(size) => [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
                .map(|corner| Vec2::from(corner) * *size / 2.0)
                .to_vec(),
            Outline::Ellipse(size) => ellipse(*size).collect(),
            Outline::Polygon(corners) => corners.to_vec(),
            _ => Vec::new(),
        };
        let corners = corners.into_iter().map(|corner| corner * portal.pose.scale).collect();
        Self { space: portal.space, center: portal.pose.position, rotation: portal.pose.rotation, corners }
    }

    pub fn normal(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.center)
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// Whether a ball cuts the plane, with its centre in front of the opening.
    pub fn holds(&self, center: Vec3, radius: f32) -> bool {
        let local = self.to_local(center);
        (-FLUSH..radius + FLUSH).contains(&local.z)
            && self.edges().all(|(from, to)| (to - from).perp_dot(local.truncate() - from) >= 0.0)
    }

    /// Whether all of a solid lies behind it.
    pub fn hides(&self, solid: &Solid) -> bool {
        self.to_local(solid.center).z + solid.reach(self.normal()) < FLUSH
    }

    pub(super) fn edge_contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let local = self.to_local(center);
        let from_edge = |(from, to): (Vec2, Vec2)| {
            let along = ((local.truncate() - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            local - from.lerp(to, along).extend(0.0)
        };
        let away = self.edges().map(from_edge).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let depth = radius - away.length();
        (depth > 0.0).then(|| Contact { normal: self.rotation * away.normalize_or(Vec3::Z), depth })
    }
}

/// Points around an ellipse, counter-clockwise.
pub fn ellipse(size: Vec2) -> impl Iterator<Item = Vec2> {
    (0..32).map(move |corner| Vec2::from_angle(corner as f32 / 32.0 * TAU) * size / 2.0)
}
