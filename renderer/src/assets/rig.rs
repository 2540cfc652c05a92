//! Skins and morph targets: how a mesh can be deformed, and how one object is.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::mesh_data::MeshData;
use crate::bounds::Bounds;
use crate::error::{Error, Result, check_finite};
use crate::handle::unique_id;

/// The pose of a mesh that has joints or morph targets. Morphing comes first, as in glTF.
///
/// It is cheap to clone. Objects that hold clones of one are deformed once, and drawn by one call.
#[derive(Clone, Debug)]
pub struct Deformation(Arc<DeformationValues>);

#[derive(Debug)]
struct DeformationValues {
    id: u64,
    joints: Vec<Affine3A>,
    morph_weights: Vec<f32>,
}

impl Deformation {
    /// Each of the `joints` carries the mesh's coordinates to the object's: its own transform times its inverse bind
    /// matrix. With none, the mesh is not skinned. A morph target with no weight here has zero.
    pub fn new(joints: Vec<Affine3A>, morph_weights: Vec<f32>) -> Self {
        Self(Arc::new(DeformationValues { id: unique_id(), joints, morph_weights }))
    }

    /// The same for all its clones, and for no other.
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn joints(&self) -> &[Affine3A] {
        &self.0.joints
    }

    pub(crate) fn morph_weights(&self) -> &[f32] {
        &self.0.morph_weights
    }

    /// The targets that have some weight.
    fn morphs(&self) -> impl Iterator<Item = (usize, f32)> {
        self.morph_weights().iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0)
    }
}

impl PartialEq for Deformation {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id() || (self.joints() == other.joints() && self.morph_weights() == other.morph_weights())
    }
}

/// A vertex as `deform.comp` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RigVertex {
    position: Vec3,
    first_joints: [u16; 2],
    normal: Vec3,
    last_joints: [u16; 2],
    tangent: Vec4,
    weights: Vec4,
}

impl RigVertex {
    fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let ([a, b], [c, d]) = (self.first_joints, self.last_joints);
        [a, b, c, d].map(usize::from).into_iter().zip(self.weights.to_array()).filter(|&(_, weight)| weight > 0.0)
    }
}

/// A vertex after its deformation.
#[derive(Clone, Copy)]
pub(crate) struct DeformedVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec4,
}

/// Which of a vertex's attributes are deformed. The value is their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RigChannels {
    /// The mesh is shaded flat, so each triangle has three vertices of its own, whose normals follow from them.
    Positions = 1,
    Normals = 2,
    Tangents = 3,
}

/// All that is needed to deform one mesh, and to bound it without doing so.
#[derive(Debug)]
pub(crate) struct Rig {
    pub vertices: Vec<RigVertex>,
    /// By target, then by vertex, then by channel.
    pub deltas: Vec<Vec4>,
    pub channels: RigChannels,
    /// For each joint, the box around the vertices that it moves.
    joint_boxes: Vec<Bounds>,
    /// For each target, the box around its changes of position.
    target_boxes: Vec<Bounds>,
    whole: Bounds,
    margin: f32,
}

impl Rig {
    /// Of a checked mesh that has normals. `flat` says that those are its triangles' own.
    pub(super) fn new(data: &MeshData, flat: bool) -> Option<Self> {
        if data.joints.is_empty() && data.morph_targets.is_empty() {
            return None;
        }
        let vertex = |index: usize| {
            let (joints, weights) = match (data.joints.get(index), data.weights.get(index)) {
                (Some(&joints), Some(&weights)) if weights.element_sum() > 0.0 => {
                    // Exporters leave any number in a joint that has no weight.
                    let used = std::array::from_fn(|slot| if weights[slot] > 0.0 { joints[slot] } else { 0 });
                    (used, weights / weights.element_sum())
                }
                (Some(&[first, ..]), _) => ([first, 0, 0, 0], Vec4::X),
                (None, _) => ([0; 4], Vec4::ZERO),
            };
            RigVertex {
                position: data.positions[index],
                first_joints: [joints[0], joints[1]],
                normal: data.normals[index].normalize_or(Vec3::Y),
                last_joints: [joints[2], joints[3]],
                tangent: data.tangents.get(index).copied().unwrap_or(Vec4::ZERO),
                weights,
            }
        };
        let vertices: Vec<_> = (0..data.positions.len()).map(vertex).collect();
        let channels = match (flat, data.tangents.is_empty()) {
            (true, _) => RigChannels::Positions,
            (false, true) => RigChannels::Normals,
            (false, false) => RigChannels::Tangents,
        };
        let mut joint_boxes = Vec::new();
        for (vertex, (joint, _)) in vertices.iter().flat_map(|vertex| vertex.influences().map(move |it| (vertex, it))) {
            joint_boxes.resize(joint_boxes.len().max(joint + 1), Bounds::EMPTY);
            joint_boxes[joint] = joint_boxes[joint].union(Bounds::around([vertex.position]));
        }
        let (mut deltas, mut target_boxes) = (Vec::new(), Vec::new());
        for target in &data.morph_targets {
            let lists = &[&target.positions, &target.normals, &target.tangents][..channels as usize];
            let of_vertex =
                |index: usize| lists.iter().map(move |list| list.get(index).map_or(Vec4::ZERO, |it| it.extend(0.0)));
            deltas.extend((0..vertices.len()).flat_map(of_vertex));
            target_boxes.push(Bounds::around(target.positions.iter().copied().chain([Vec3::ZERO])));
        }
        let whole = Bounds::around(data.positions.iter().copied());
        Some(Self { vertices, deltas, channels, joint_boxes, target_boxes, whole, margin: data.margin })
    }

    /// How many of a deformation's joints it uses.
    pub fn joint_count(&self) -> usize {
        self.joint_boxes.len()
    }

    pub fn target_count(&self) -> usize {
        self.target_boxes.len()
    }

    pub fn is_skinned_by(&self, deformation: &Deformation) -> bool {
        self.joint_count() > 0 && !deformation.joints().is_empty()
    }

    /// The other methods take only a deformation that has passed this.
    pub fn check(&self, deformation: &Deformation) -> Result<()> {
        let (joints, weights) = (deformation.joints(), deformation.morph_weights());
        if self.is_skinned_by(deformation) && joints.len() < self.joint_count() {
            let why = format!("has {} joints, but its mesh uses joint {}", joints.len(), self.joint_count() - 1);
            return Err(Error::invalid("a deformation", why));
        }
        if weights.len() > self.target_count() {
            let why = format!("has {} morph weights, but its mesh has {} targets", weights.len(), self.target_count());
            return Err(Error::invalid("a deformation", why));
        }
        check_finite("a deformation's joint", joints.iter().all(Affine3A::is_finite))?;
        check_finite("a deformation's morph weight", weights.iter().all(|weight| weight.is_finite()))
    }

    /// A box around the deformed mesh, from its joints alone: a skinned vertex lies between the places to which each
    /// of its joints would carry it.
    pub fn bounds(&self, deformation: &Deformation) -> Bounds {
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (target, weight) in deformation.morphs() {
            let [a, b] = [self.target_boxes[target].min, self.target_boxes[target].max].map(|delta| delta * weight);
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        let morphed = |Bounds { min, max }| Bounds { min: min + least, max: max + most };
        let carried = |(&bounds, &joint)| morphed(bounds).transformed(joint);
        let Bounds { min, max } = match self.is_skinned_by(deformation) {
            true => self.joint_boxes.iter().zip(deformation.joints()).map(carried).fold(Bounds::EMPTY, Bounds::union),
            false => morphed(self.whole),
        };
        Bounds { min: min - self.margin, max: max + self.margin }
    }

    /// Hands over each vertex in order, as `deform.comp` works it out.
    pub fn deform(&self, deformation: &Deformation, mut take: impl FnMut(DeformedVertex)) {
        let morphs: Vec<_> = deformation.morphs().collect();
        let joints = self.is_skinned_by(deformation).then(|| deformation.joints());
        if self.channels != RigChannels::Positions {
            return (0..self.vertices.len()).for_each(|index| take(self.vertex(index, &morphs, joints)));
        }
        for first in (0..self.vertices.len()).step_by(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| self.vertex(first + corner, &morphs, joints).position);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            [a, b, c].into_iter().for_each(|position| take(DeformedVertex { position, normal, tangent: Vec4::ZERO }));
        }
    }

    #[inline]
    fn vertex(&self, index: usize, morphs: &[(usize, f32)], joints: Option<&[Affine3A]>) -> DeformedVertex {
        let (vertex, channels) = (&self.vertices[index], self.channels as usize);
        let mut values = [vertex.position.into(), vertex.normal.into(), Vec3A::from_vec4(vertex.tangent)];
        for &(target, weight) in morphs {
            let deltas = &self.deltas[(target * self.vertices.len() + index) * channels..][..channels];
            values.iter_mut().zip(deltas).for_each(|(value, &delta)| *value += Vec3A::from_vec4(delta) * weight);
        }
        let [mut position, mut normal, mut tangent] = values;
        if let Some(joints) = joints {
            let (mut matrix, mut offset) = (Mat3A::ZERO, Vec3A::ZERO);
            for (joint, weight) in vertex.influences() {
                (matrix, offset) =
                    (matrix + joints[joint].matrix3 * weight, offset + joints[joint].translation * weight);
            }
            position = matrix * position + offset;
            if self.channels != RigChannels::Positions {
                let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix;
                let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
                (normal, tangent) = (cofactors * normal * x.dot(cofactors.x_axis).signum(), matrix * tangent);
            }
        }
        let normal = if self.channels == RigChannels::Positions { normal } else { normal.normalize_or(Vec3A::Y) };
        DeformedVertex { position: position.into(), normal: normal.into(), tangent: tangent.extend(vertex.tangent.w) }
    }

    pub fn positions(&self, deformation: &Deformation) -> Vec<Vec3> {
        let mut positions = Vec::with_capacity(self.vertices.len());
        self.deform(deformation, |vertex| positions.push(vertex.position));
        positions
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::assets::MorphTarget;

    #[test]
    fn the_bounds_hold_every_deformed_vertex() {
        for seed in 0..100 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let vector = |rng: &mut fastrand::Rng| Vec3::from_array([(); 3].map(|()| rng.f32() * 4.0 - 2.0));
            let mut mesh = MeshData::sphere(6);
            for _ in &mesh.positions {
                mesh.joints.push([(); 4].map(|()| rng.u16(..3)));
                mesh.weights.push(Vec4::from_array([(); 4].map(|()| (rng.f32() - 0.5).max(0.0))));
            }
            mesh.morph_targets.push(MorphTarget::new(mesh.positions.iter().map(|_| vector(rng)).collect()));
            let joint = |_| {
                Affine3A::from_scale_rotation_translation(vector(rng), Quat::from_scaled_axis(vector(rng)), vector(rng))
            };
            let deformation = Deformation::new((0..3).map(joint).collect(), vec![rng.f32() * 3.0 - 1.5]);
            let rig = Rig::new(&mesh, false).unwrap();
            rig.check(&deformation).unwrap();
            let bounds = rig.bounds(&deformation);
            assert!(rig.positions(&deformation).into_iter().all(|position| bounds.distance(position) < 1e-5), "{seed}");
        }
    }
}
