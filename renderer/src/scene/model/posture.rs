//! How one copy of a model stands.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use super::check::check_clip;
use super::clip::{Clip, Property};
use super::layout::{Blueprint, Stance};
use super::node::NodePose;
use crate::bounds::Bounds;
use crate::error::{Error, Result, check_finite};
use crate::scene::{Camera, Lamp, Object, Spot, Sun};

#[derive(Default)]
struct PostureState {
    poses: Vec<NodePose>,
    weights: Vec<f32>,
    stance: OnceLock<Stance>,
    bounds: OnceLock<Bounds>,
}

impl Clone for PostureState {
    /// It is copied only to be changed, so what was worked out is left behind.
    fn clone(&self) -> Self {
        Self { poses: self.poses.clone(), weights: self.weights.clone(), ..Self::default() }
    }
}

/// The pose of each node of a model, and the weights of its morph targets. [`Model::posture`](crate::Model::posture)
/// gives one at rest.
///
/// A clone is cheap, and models whose postures are clones of one are deformed once between them.
#[derive(Clone, Default)]
pub struct Posture {
    pub(crate) blueprint: Arc<Blueprint>,
    state: Arc<PostureState>,
}

impl Posture {
    pub(super) fn at_rest(blueprint: Blueprint) -> Self {
        let (poses, weights) = blueprint.layout.rest();
        Self { blueprint: blueprint.into(), state: PostureState { poses, weights, ..PostureState::default() }.into() }
    }

    /// Sets all that `clip` changes to what it is at `seconds`, and leaves the rest. Before its first key and after its
    /// last, a channel holds still.
    pub fn sample(&mut self, clip: &Clip, seconds: f32) -> Result<()> {
        check_finite("the time in a clip", seconds.is_finite())?;
        let ranges = &self.blueprint.layout.weights;
        check_clip(clip, |node| ranges.get(node).map(Range::len))?;
        let PostureState { poses, weights, .. } = edit(&mut self.state);
        for channel in clip.channels() {
            let node = channel.node();
            match channel.property() {
                Property::Translation => poses[node].translation = channel.vector(seconds),
                Property::Rotation => poses[node].rotation = channel.rotation(seconds),
                Property::Scale => poses[node].scale = channel.vector(seconds),
                Property::MorphWeights => channel.weights(seconds, &mut weights[ranges[node].clone()]),
            }
        }
        Ok(())
    }

    /// Moves it `share` of the way, from 0 to 1, to another posture of the same model. Rotations go the short way
    /// round.
    pub fn blend(&mut self, other: &Self, share: f32) -> Result<()> {
        self.check_model(other)?;
        if !(0.0..=1.0).contains(&share) {
            return Err(Error::invalid("the share of a blend", format_args!("must be from 0 to 1, not {share}")));
        }
        let PostureState { poses, weights, .. } = edit(&mut self.state);
        // What both agree on stays exactly as it is, and so goes on resting.
        for (pose, &goal) in poses.iter_mut().zip(&other.state.poses).filter(|(pose, goal)| *pose != *goal) {
            *pose = pose.mixed(goal, share);
        }
        weights.iter_mut().zip(&other.state.weights).for_each(|(weight, goal)| *weight += (goal - *weight) * share);
        Ok(())
    }

    /// Where a node stands in its parent.
    pub fn pose(&self, node: usize) -> Result<NodePose> {
        self.check_node(node).map(|()| self.state.poses[node])
    }

    /// The same, to be changed.
    pub fn pose_mut(&mut self, node: usize) -> Result<&mut NodePose> {
        self.check_node(node).map(|()| &mut edit(&mut self.state).poses[node])
    }

    /// The weight of each morph target of a node's mesh.
    pub fn morph_weights(&self, node: usize) -> Result<&[f32]> {
        self.check_node(node).map(|()| &self.state.weights[self.blueprint.layout.weights[node].clone()])
    }

    /// The same, to be changed.
    pub fn morph_weights_mut(&mut self, node: usize) -> Result<&mut [f32]> {
        self.check_node(node).map(|()| &mut edit(&mut self.state).weights[self.blueprint.layout.weights[node].clone()])
    }

    /// From a node's coordinates to the model's: where to put what it holds.
    pub fn transform(&self, node: usize) -> Result<Affine3A> {
        self.check_node(node).map(|()| self.stance().nodes[node])
    }

    /// A box around the model in this posture. Around a mesh that is bent it may be somewhat larger than is needed.
    pub fn bounds(&self) -> Bounds {
        *self.state.bounds.get_or_init(|| self.blueprint.bounds(self.stance()))
    }

    /// The model's lamps, in its coordinates. As in glTF, a node's scale changes neither strength nor range.
    pub fn lamps(&self) -> impl Iterator<Item = Lamp> {
        let layout = &self.blueprint.layout;
        layout.lamps.iter().filter_map(|&node| Some(carry_lamp(layout.nodes[node].lamp?, self.stance().nodes[node])))
    }

    /// Its suns, in its coordinates. A space has one sun, so they light nothing until one is put in a
    /// [`Lighting`](crate::Lighting).
    pub fn suns(&self) -> impl Iterator<Item = Sun> {
        self.blueprint.layout.nodes.iter().zip(&self.stance().nodes).filter_map(|(node, &placed)| {
            node.sun.map(|sun| Sun { direction: carry_direction(sun.direction, placed), ..sun })
        })
    }

    /// Its cameras, for a model that `transform` has put in a space.
    pub fn cameras(&self, transform: impl Into<Affine3A>) -> impl Iterator<Item = Camera> {
        let transform = transform.into();
        self.blueprint.layout.nodes.iter().zip(&self.stance().nodes).filter_map(move |(node, &placed)| {
            let (camera, placed) = (node.camera?, transform * placed);
            let [ahead, up] = [Vec3::NEG_Z, Vec3::Y].map(|axis| carry_direction(camera.pose().rotation * axis, placed));
            let eye = placed.transform_point3(camera.pose().position);
            // Far from the origin a step of one unit would be lost to rounding.
            Some(camera.look_at(eye, eye + ahead * eye.length().max(1.0), up))
        })
    }

    /// An object for each part, at the origin. They pass a portal together, by the box `body`.
    pub(crate) fn objects(&self, body: Bounds) -> impl Iterator<Item = Object> {
        self.blueprint.layout.parts.iter().map(move |part| {
            let (placed, deformation) = self.blueprint.place(part, self.stance());
            let primitive = &self.blueprint.primitives[part.primitive];
            let (part, deformation) = (Some(Box::new((placed, body))), deformation.cloned());
            Object { part, deformation, material: primitive.material, ..Object::new(primitive.mesh) }
        })
    }

    pub(crate) fn stance(&self) -> &Stance {
        self.state.stance.get_or_init(|| self.blueprint.layout.stance(&self.state.poses, &self.state.weights))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.blueprint.layout.check(self.stance(), &self.state.weights)
    }

    pub(crate) fn is_of_same_model(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint)
    }

    pub(crate) fn check_model(&self, other: &Self) -> Result<()> {
        if self.is_of_same_model(other) { Ok(()) } else { Err(Error::invalid("the posture", "is of another model")) }
    }

    fn check_node(&self, node: usize) -> Result<()> {
        let count = self.state.poses.len();
        if node < count {
            return Ok(());
        }
        Err(Error::invalid(format_args!("node {node}"), format_args!("is out of range: the model has {count}")))
    }
}

fn edit(state: &mut Arc<PostureState>) -> &mut PostureState {
    let state = Arc::make_mut(state);
    (state.stance, state.bounds) = Default::default();
    state
}

/// A node that is scaled to nothing leaves the direction as it was.
fn carry_direction(direction: Vec3, transform: Affine3A) -> Vec3 {
    transform.transform_vector3(direction).normalize_or(direction)
}

pub(super) fn carry_lamp(lamp: Lamp, transform: Affine3A) -> Lamp {
    let spot = lamp.spot.map(|spot| Spot { direction: carry_direction(spot.direction, transform), ..spot });
    Lamp { position: transform.transform_point3(lamp.position), spot, ..lamp }
}

impl PartialEq for Posture {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.state, &other.state);
        self.is_of_same_model(other)
            && (Arc::ptr_eq(ours, theirs) || (ours.poses == theirs.poses && ours.weights == theirs.weights))
    }
}

impl std::fmt::Debug for Posture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Posture").field("poses", &self.state.poses).field("weights", &self.state.weights).finish()
    }
}
