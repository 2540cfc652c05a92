//! The boxes that bodies cannot enter.

use embrasure::Space;
use embrasure::glam::{Quat, Vec3};

use super::Contact;

#[derive(Clone, Copy)]
pub struct Solid {
    pub space: Space,
    pub center: Vec3,
    pub rotation: Quat,
    pub half_size: Vec3,
}

impl Solid {
    fn to_local(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.center)
    }

    /// From its surface; negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let beyond = self.to_local(point).abs() - self.half_size;
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
    }

    /// A quick test that never misses a ball that touches it.
    pub fn is_near(&self, center: Vec3, radius: f32) -> bool {
        center.distance_squared(self.center) <= (self.half_size.element_sum() + radius).powi(2)
    }

    /// How far it reaches from its centre in a direction.
    pub(super) fn reach(&self, direction: Vec3) -> f32 {
        (self.rotation.inverse() * direction).abs().dot(self.half_size)
    }

    /// A ball whose centre is inside leaves on the side where its `owner` is, however thin the box.
    pub(super) fn contact(&self, center: Vec3, radius: f32, owner: Vec3) -> Option<Contact> {
        let local = self.to_local(center);
        let outside = local - local.clamp(-self.half_size, self.half_size);
        let (normal, distance) =
            outside.try_normalize().map(|normal| (normal, outside.length())).unwrap_or_else(|| {
                let owner = self.to_local(owner);
                let axis = (owner.abs() - self.half_size).max_position();
                let normal = Vec3::AXES[axis] * owner[axis].signum();
                (normal, normal.dot(local) - self.half_size[axis])
            });
        (distance < radius).then(|| Contact { normal: self.rotation * normal, depth: radius - distance })
    }
}
