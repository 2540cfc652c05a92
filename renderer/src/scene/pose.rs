//! Where something stands.

use glam::{Affine3A, DAffine3, DVec3, EulerRot, Quat, Vec3};

use crate::error::{Error, Result, check_finite, check_positive};

/// A position, a rotation and one scale, applied as translation · rotation · scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the local origin is.
    pub position: Vec3,
    /// How the local axes are turned.
    pub rotation: Quat,
    /// World units for each local unit.
    pub scale: f32,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, unturned.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: 1.0 }
    }

    /// Sets the rotation.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the rotation to Ry(yaw) · Rx(pitch) · Rz(roll), in radians.
    #[must_use]
    pub fn turned(self, yaw: f32, pitch: f32, roll: f32) -> Self {
        self.rotated(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }

    /// Sets the scale.
    #[must_use]
    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Where a local `point` is.
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.position + self.rotation.normalize() * point * self.scale
    }

    pub(crate) fn check(self, owner: &str) -> Result<()> {
        check_finite(format_args!("{owner}'s position"), self.position.is_finite())?;
        if !self.rotation.length_squared().is_normal() {
            return Err(Error::invalid(format_args!("{owner}'s rotation"), "is zero or not finite"));
        }
        check_positive(format_args!("{owner}'s scale"), self.scale)
    }

    pub(crate) fn to_f64(self) -> DAffine3 {
        let (scale, rotation) = (DVec3::splat(self.scale.into()), self.rotation.as_dquat().normalize());
        DAffine3::from_scale_rotation_translation(scale, rotation, self.position.as_dvec3())
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl std::ops::Mul for Pose {
    type Output = Self;

    /// Where `local` stands, given that it is placed relative to this.
    fn mul(self, local: Self) -> Self {
        Self {
            position: self.transform_point(local.position),
            rotation: self.rotation * local.rotation,
            scale: self.scale * local.scale,
        }
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl From<Pose> for Affine3A {
    fn from(pose: Pose) -> Self {
        Self::from_scale_rotation_translation(Vec3::splat(pose.scale), pose.rotation.normalize(), pose.position)
    }
}
