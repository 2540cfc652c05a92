//! The rules that a model's lists keep among themselves.

use std::fmt::{self, Display};

use glam::Affine3A;

use super::clip::{Clip, Property};
use super::data::ModelData;
use super::node::Node;
use crate::error::{Error, Result, check_finite, check_limit};

/// As many as a world has objects.
pub(crate) const MAX_PARTS: usize = 1_000_000;

/// An entry of a list as errors call it: `skin 2 ("Armature")`.
pub(crate) fn entry(kind: &str, place: usize, name: &str) -> impl Display {
    fmt::from_fn(move |out| match name {
        "" => write!(out, "{kind} {place}"),
        _ => write!(out, "{kind} {place} ({name:.60?})"),
    })
}

fn check_place(owner: impl Display, kind: &str, place: impl Into<Option<usize>>, count: usize) -> Result<()> {
    let Some(place) = place.into().filter(|&place| place >= count) else { return Ok(()) };
    Err(Error::invalid(owner, format_args!("names {kind} {place}, which is out of range: there are {count}")))
}

/// `morph_targets` says how many a node has, if there is such a node.
pub(super) fn check_clip(clip: &Clip, morph_targets: impl Fn(usize) -> Option<usize>) -> Result<()> {
    clip.channels().iter().try_for_each(|channel| {
        let (node, width) = (channel.node(), channel.width());
        let why = match morph_targets(node) {
            None => format!("moves node {node}, which the model does not have"),
            Some(targets) if channel.property() == Property::MorphWeights && targets != width => {
                format!("has {width} weights for each key, but node {node} has {targets} morph targets")
            }
            Some(_) => return Ok(()),
        };
        Err(Error::invalid(format_args!("clip {:.60?}", clip.name()), why))
    })
}

impl ModelData {
    /// How many morph targets each mesh has.
    pub(crate) fn morph_targets(&self) -> Vec<usize> {
        let most = |mesh: &super::ModelMesh| mesh.primitives.iter().map(|it| it.data.morph_targets.len()).max();
        self.meshes.iter().map(|mesh| most(mesh).unwrap_or(0)).collect()
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (place, material) in self.materials.iter().enumerate() {
            let owner = entry("material", place, &material.name);
            material.maps().try_for_each(|map| check_place(&owner, "texture", map.texture, self.textures.len()))?;
        }
        let mut last_joints = Vec::new();
        for (place, mesh) in self.meshes.iter().enumerate() {
            let owner = entry("mesh", place, &mesh.name);
            mesh.primitives
                .iter()
                .try_for_each(|it| check_place(&owner, "material", it.material, self.materials.len()))?;
            let vertices = mesh.primitives.iter().flat_map(|it| it.data.joints.iter().zip(&it.data.weights));
            let pulls = vertices.flat_map(|(&joints, weights)| joints.into_iter().zip(weights.to_array()));
            last_joints.push(pulls.filter(|&(_, weight)| weight != 0.0).map(|(joint, _)| usize::from(joint)).max());
        }
        for (place, skin) in self.skins.iter().enumerate() {
            let owner = entry("skin", place, &skin.name);
            if skin.joints.is_empty() {
                return Err(Error::invalid(owner, "has no joints"));
            }
            for (joint, &(node, inverse_bind)) in skin.joints.iter().enumerate() {
                check_place(&owner, "node", node, self.nodes.len())?;
                check_finite(format_args!("inverse bind matrix {joint} of {owner}"), inverse_bind.is_finite())?;
            }
        }
        let mut parts = 0usize;
        for (place, node) in self.nodes.iter().enumerate() {
            self.check_node(place, node)?;
            let Some(mesh) = node.mesh else { continue };
            if let Some((skin, joint)) = node.skin.zip(last_joints[mesh])
                && joint >= self.skins[skin].joints.len()
            {
                let (count, mesh) = (self.skins[skin].joints.len(), entry("mesh", mesh, &self.meshes[mesh].name));
                let why = format!("has {count} joints, so joint {joint}, which {mesh} follows, is out of range");
                return Err(Error::invalid(entry("skin", skin, &self.skins[skin].name), why));
            }
            parts += self.meshes[mesh].primitives.len() * node.instances.len().max(1);
            check_limit("the number of parts in a model", parts, MAX_PARTS)?;
        }
        let targets = self.morph_targets();
        let of_node = |node: usize| self.nodes.get(node).map(|node| node.mesh.map_or(0, |mesh| targets[mesh]));
        self.clips.iter().try_for_each(|clip| check_clip(clip, of_node))
    }

    fn check_node(&self, place: usize, node: &Node) -> Result<()> {
        let owner = entry("node", place, &node.name);
        if let Some(parent) = node.parent.filter(|&parent| parent >= place) {
            return Err(Error::invalid(owner, format_args!("has the parent {parent}, which must come before it")));
        }
        check_place(&owner, "mesh", node.mesh, self.meshes.len())?;
        check_place(&owner, "skin", node.skin, self.skins.len())?;
        check_finite(format_args!("an instance of {owner}"), node.instances.iter().all(Affine3A::is_finite))?;
        node.lamp.map_or(Ok(()), |lamp| lamp.check(&format!("{owner}'s lamp")))
    }
}
