//! The nodes of a model.

use glam::{Affine3A, Quat, Vec3};

use crate::scene::{Camera, Lamp, Pose, Sun};

/// Where a node stands in its parent, applied as translation · rotation · scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodePose {
    /// Where its origin is.
    pub translation: Vec3,
    /// How its axes are turned.
    pub rotation: Quat,
    /// How each axis is stretched.
    pub scale: Vec3,
}

impl NodePose {
    /// Where the parent is.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub(super) fn mixed(self, other: Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: unit(self.rotation).slerp(unit(other.rotation), share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

/// Exporters round their rotations, and some write zeros for none.
pub(super) fn unit(rotation: Quat) -> Quat {
    if rotation.length_squared() < f32::MIN_POSITIVE { Quat::IDENTITY } else { rotation.normalize() }
}

impl Default for NodePose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Pose> for NodePose {
    fn from(Pose { position, rotation, scale }: Pose) -> Self {
        Self { translation: position, rotation, scale: Vec3::splat(scale) }
    }
}

impl From<Vec3> for NodePose {
    fn from(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }
}

impl From<NodePose> for Affine3A {
    fn from(pose: NodePose) -> Self {
        Self::from_scale_rotation_translation(pose.scale, unit(pose.rotation), pose.translation)
    }
}

/// A named place in a model, and what stands there. Its numbers are places in the lists of a
/// [`ModelData`](super::ModelData).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// What [`Model::node`](crate::Model::node) finds it by.
    pub name: String,
    /// The node that carries it, which must come earlier in the list.
    pub parent: Option<usize>,
    /// How it stands at rest.
    pub pose: NodePose,
    /// Applied after `pose`, for what that cannot say, such as a shear.
    pub matrix: Option<Affine3A>,
    /// What it shows.
    pub mesh: Option<usize>,
    /// The skin that bends its mesh. A skinned mesh follows its joints alone, and not this node.
    pub skin: Option<usize>,
    /// The weights of its mesh's morph targets at rest. Those left out are 0.
    pub morph_weights: Vec<f32>,
    /// If there are any, its mesh is shown at each of these, in the node's coordinates.
    pub instances: Vec<Affine3A>,
    /// A lamp, in the node's coordinates.
    pub lamp: Option<Lamp>,
    /// A sun, in the node's coordinates.
    pub sun: Option<Sun>,
    /// A camera, in the node's coordinates.
    pub camera: Option<Camera>,
}

impl Node {
    /// A node with no parent that shows nothing.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets the parent.
    #[must_use]
    pub fn under(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Sets how it stands at rest.
    #[must_use]
    pub fn at(self, pose: impl Into<NodePose>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// Sets the mesh.
    #[must_use]
    pub fn mesh(self, mesh: usize) -> Self {
        Self { mesh: Some(mesh), ..self }
    }

    /// Sets the skin.
    #[must_use]
    pub fn skin(self, skin: usize) -> Self {
        Self { skin: Some(skin), ..self }
    }
}
