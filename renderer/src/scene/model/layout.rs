//! What all postures of a model share, and how a posture becomes transforms and deformations.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::check::entry;
use super::clip::Clip;
use super::data::{ModelData, Skin};
use super::node::{Node, NodePose};
use crate::assets::{Deformation, Material, Mesh, Rig};
use crate::bounds::Bounds;
use crate::error::{Result, check_finite, check_limit};

/// The most joints and morph weights in one posture, counted again for each node that has its own.
const MAX_DEFORMING: usize = 1 << 22;

/// One object's worth of a model.
#[derive(Debug)]
pub(crate) struct ModelPart {
    pub node: usize,
    /// A place among the primitives of all meshes.
    pub primitive: usize,
    instance: Option<usize>,
    /// A place among the deformers, unless it is rigid.
    deformer: Option<usize>,
}

/// What bends one or more parts alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Deformer {
    skin: Option<usize>,
    weights: Range<usize>,
}

/// A model without its meshes, materials and textures.
#[derive(Debug, Default)]
pub(crate) struct ModelLayout {
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
    pub parts: Vec<ModelPart>,
    /// Each node's share of a posture's morph weights.
    pub weights: Vec<Range<usize>>,
    /// The nodes that carry lamps.
    pub lamps: Vec<usize>,
    skins: Vec<Skin>,
    deformers: Vec<Deformer>,
}

/// A posture, worked out.
#[derive(Debug)]
pub(crate) struct Stance {
    /// From each node to the model.
    pub nodes: Vec<Affine3A>,
    /// For each deformer. A skinned one says where its result stands in the model.
    deformations: Vec<(Deformation, Option<Affine3A>)>,
}

impl ModelLayout {
    pub fn new(data: &ModelData) -> Result<Self> {
        data.check()?;
        let mut layout =
            Self { nodes: data.nodes.clone(), clips: data.clips.clone(), skins: data.skins.clone(), ..Self::default() };
        let firsts =
            data.meshes.iter().scan(0, |next, mesh| Some(std::mem::replace(next, *next + mesh.primitives.len())));
        let (firsts, targets) = (firsts.collect::<Vec<_>>(), data.morph_targets());
        let (mut known, mut deforming) = (FxHashMap::default(), 0);
        for (place, node) in data.nodes.iter().enumerate() {
            let first_weight = layout.weights.last().map_or(0, |weights| weights.end);
            layout.weights.push(first_weight..first_weight + node.mesh.map_or(0, |mesh| targets[mesh]));
            layout.lamps.extend(node.lamp.map(|_| place));
            let Some(mesh) = node.mesh else { continue };
            for (primitive, data) in (firsts[mesh]..).zip(data.meshes[mesh].primitives.iter().map(|it| &it.data)) {
                let (has_joints, targets) = (!data.joints.is_empty(), data.morph_targets.len());
                let weights = if targets > 0 { first_weight..first_weight + targets } else { 0..0 };
                let deformer = (has_joints || targets > 0).then(|| {
                    let deformer = Deformer { skin: node.skin.filter(|_| has_joints), weights };
                    *known.entry(deformer.clone()).or_insert_with(|| {
                        deforming += targets + deformer.skin.map_or(0, |skin| layout.skins[skin].joints.len());
                        layout.deformers.push(deformer);
                        layout.deformers.len() - 1
                    })
                });
                let instances = (0..node.instances.len()).map(Some).chain(node.instances.is_empty().then_some(None));
                layout.parts.extend(instances.map(|instance| ModelPart { node: place, primitive, instance, deformer }));
            }
            check_limit("the number of joints and morph weights in a model", deforming, MAX_DEFORMING)?;
        }
        Ok(layout)
    }

    /// The poses and morph weights at rest.
    pub fn rest(&self) -> (Vec<NodePose>, Vec<f32>) {
        let weights = self.nodes.iter().zip(&self.weights).flat_map(|(node, range)| {
            node.morph_weights.iter().copied().chain(std::iter::repeat(0.0)).take(range.len())
        });
        (self.nodes.iter().map(|node| node.pose).collect(), weights.collect())
    }

    pub fn stance(&self, poses: &[NodePose], weights: &[f32]) -> Stance {
        let mut nodes = Vec::with_capacity(poses.len());
        for (node, &pose) in self.nodes.iter().zip(poses) {
            let local = node.matrix.map_or_else(|| pose.into(), |matrix| matrix * Affine3A::from(pose));
            nodes.push(node.parent.map_or(local, |parent| nodes[parent] * local));
        }
        let deform = |deformer: &Deformer| {
            let joints = deformer.skin.map_or(&[][..], |skin| &self.skins[skin].joints);
            let mut joints: Vec<Affine3A> = joints.iter().map(|&(node, bind)| nodes[node] * bind).collect();
            let mut placed = joints.first().map(|_| Affine3A::IDENTITY);
            // Winding follows an object's transform, so a mirrored skeleton hands its mirror over to that.
            if joints.first().is_some_and(|joint| joint.matrix3.determinant() < 0.0) {
                let mirror = *placed.insert(Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
                joints.iter_mut().for_each(|joint| *joint = mirror * *joint);
            }
            (Deformation::new(joints, weights[deformer.weights.clone()].to_vec()), placed)
        };
        Stance { deformations: self.deformers.iter().map(deform).collect(), nodes }
    }

    pub fn check(&self, stance: &Stance, weights: &[f32]) -> Result<()> {
        let is_sound = |place: usize| {
            stance.nodes[place].is_finite() && weights[self.weights[place].clone()].iter().all(|it| it.is_finite())
        };
        let Some(place) = (0..self.nodes.len()).find(|&place| !is_sound(place)) else { return Ok(()) };
        check_finite(format_args!("the pose or a weight of {}", entry("node", place, &self.nodes[place].name)), false)
    }

    /// From a part's mesh to the model, and what bends it.
    pub fn place<'a>(&self, part: &ModelPart, stance: &'a Stance) -> (Affine3A, Option<&'a Deformation>) {
        let deformed = part.deformer.map(|deformer| &stance.deformations[deformer]);
        let instance = part.instance.map(|instance| self.nodes[part.node].instances[instance]);
        let placed = match (deformed.and_then(|(_, placed)| *placed), instance) {
            (Some(skinned), Some(instance)) => instance * skinned,
            (Some(skinned), None) => skinned,
            (None, Some(instance)) => stance.nodes[part.node] * instance,
            (None, None) => stance.nodes[part.node],
        };
        (placed, deformed.map(|(deformation, _)| deformation))
    }
}

/// A primitive on the device.
pub(crate) struct PartMesh {
    pub mesh: Mesh,
    pub material: Option<Material>,
    /// With no deformation.
    pub bounds: Bounds,
    pub rig: Option<Arc<Rig>>,
    /// What the mesh shows when it is given none, which costs nothing to draw.
    pub baked: Option<Deformation>,
}

/// A model's layout and its primitives on the device.
#[derive(Default)]
pub(crate) struct Blueprint {
    pub layout: ModelLayout,
    pub primitives: Vec<PartMesh>,
}

impl Blueprint {
    /// As [`ModelLayout::place`], but with no deformation where the mesh needs none.
    pub fn place<'a>(&self, part: &ModelPart, stance: &'a Stance) -> (Affine3A, Option<&'a Deformation>) {
        let (placed, deformation) = self.layout.place(part, stance);
        (placed, deformation.filter(|&it| Some(it) != self.primitives[part.primitive].baked.as_ref()))
    }

    pub fn bounds(&self, stance: &Stance) -> Bounds {
        let of_part = |part: &ModelPart| {
            let (primitive, (placed, deformation)) = (&self.primitives[part.primitive], self.place(part, stance));
            let bent = primitive.rig.as_ref().zip(deformation).map(|(rig, deformation)| rig.bounds(deformation));
            bent.unwrap_or(primitive.bounds).transformed(placed)
        };
        self.layout.parts.iter().map(of_part).fold(Bounds::EMPTY, Bounds::union)
    }
}
