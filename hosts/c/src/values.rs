//! Plain values, whose layout never changes.

use embrasure::glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use embrasure::ui::Rect;
use embrasure::{Color, Pose};

use crate::pointers::or_default;

/// A point or a size. On the ground, `y` is the world's Z.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct EmbVec2 {
    pub x: f32,
    pub y: f32,
}

/// A point or a direction. The world is right-handed, with Y up.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct EmbVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A quaternion; or a plane, in front of which `x * X + y * Y + z * Z + w` is positive.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct EmbVec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A matrix that multiplies column vectors.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct EmbMat4 {
    /// Column by column, as in GLSL and GLM. Where one is given, all zeroes is the identity.
    pub m: [f32; 16],
}

/// Translation * rotation * scale.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbPose {
    /// Where the local origin is.
    pub position: EmbVec3,
    /// A quaternion (unturned).
    pub rotation: EmbVec4,
    /// World units for each local unit (1). To grow from nothing, start just above zero.
    pub scale: f32,
}

/// sRGB-encoded channels from 0 to 1, with straight alpha.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct EmbColor {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

/// A rectangle on a canvas, from its top left corner.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct EmbRect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

macro_rules! same_fields {
    ($ours:ident, $theirs:ident, $($field:ident),+) => {
        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                Self::new($(value.$field),+)
            }
        }

        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                Self { $($field: value.$field),+ }
            }
        }
    };
}

same_fields!(EmbVec2, Vec2, x, y);
same_fields!(EmbVec3, Vec3, x, y, z);
same_fields!(EmbVec4, Vec4, x, y, z, w);

impl From<EmbVec2> for [f32; 2] {
    fn from(value: EmbVec2) -> Self {
        [value.x, value.y]
    }
}

impl From<EmbMat4> for Mat4 {
    fn from(matrix: EmbMat4) -> Self {
        Self::from_cols_array(&or_default(matrix.m, Self::IDENTITY.to_cols_array()))
    }
}

impl From<EmbMat4> for Affine3A {
    fn from(matrix: EmbMat4) -> Self {
        Self::from_mat4(matrix.into())
    }
}

impl From<Mat4> for EmbMat4 {
    fn from(matrix: Mat4) -> Self {
        Self { m: matrix.to_cols_array() }
    }
}

impl From<Affine3A> for EmbMat4 {
    fn from(transform: Affine3A) -> Self {
        Mat4::from(transform).into()
    }
}

impl From<EmbPose> for Pose {
    fn from(pose: EmbPose) -> Self {
        let rotation = Quat::from_vec4(or_default(pose.rotation.into(), Vec4::W));
        Self::at(pose.position.into()).rotated(rotation).scaled(or_default(pose.scale, 1.0))
    }
}

impl From<Pose> for EmbPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.into(), rotation: Vec4::from(pose.rotation).into(), scale: pose.scale }
    }
}

impl From<EmbColor> for Color {
    fn from(color: EmbColor) -> Self {
        Self::srgb(color.r, color.g, color.b, color.a)
    }
}

impl From<EmbRect> for Rect {
    fn from(rect: EmbRect) -> Self {
        Self::new(rect.x, rect.y, rect.width, rect.height)
    }
}
