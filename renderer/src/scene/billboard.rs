//! Objects that turn to whoever looks at them.

use glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3};

use crate::bounds::Bounds;

/// How an object turns about its origin, so that its +Z faces the eye of each view. It casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Billboard {
    /// Squarely, as a spark does, with its top towards its own +Y.
    Facing,
    /// Only about its own Y, as a flame or a tree does.
    Upright,
}

impl Billboard {
    /// Where a mesh that was `placed` so is for this `eye`. `emb_face_eye` does the same.
    pub(crate) fn turn(self, placed: DAffine3, eye: DVec3) -> DAffine3 {
        let DMat3 { x_axis, y_axis, z_axis } = placed.matrix3;
        let (own_up, back) = (y_axis.normalize(), (eye - placed.translation).normalize());
        let right = Some(own_up.cross(back)).filter(|right| right.length() > 1e-6).unwrap_or(x_axis).normalize();
        let up = if self == Self::Facing { back.cross(right) } else { own_up };
        let width = x_axis.length().copysign(placed.matrix3.determinant());
        DAffine3::from_cols(right * width, up * y_axis.length(), right.cross(up) * z_axis.length(), placed.translation)
    }

    /// How far from its origin a mesh can reach, however it is turned.
    pub(crate) fn reach(mesh: Bounds, placed: Affine3A) -> f32 {
        (mesh.min.abs().max(mesh.max.abs()) * sizes(placed)).length()
    }

    /// The box around that reach, in the mesh's coordinates.
    pub(crate) fn turning_box(mesh: Bounds, placed: Affine3A) -> Bounds {
        let half = Self::reach(mesh, placed) / sizes(placed).max(Vec3::splat(1e-12));
        Bounds { min: -half, max: half }
    }
}

fn sizes(placed: Affine3A) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| placed.matrix3.col(axis).length()))
}
