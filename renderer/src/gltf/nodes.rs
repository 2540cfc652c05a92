//! The node tree, its skins and its instances.

use glam::{Affine3A, Mat4, Quat, Vec3};

use super::accessor;
use super::files::File;
use super::json::{JsonNode, JsonRoot, find};
use crate::scene::World;
use crate::scene::model::entry;
use crate::scene::model::{Node, NodePose, Skin};

/// A file's nodes in the order that a model needs. All are kept, since joints may lie outside the scene.
pub(super) struct NodeTree {
    /// Those of the default scene first, and parents before children.
    pub order: Vec<usize>,
    /// Whether each is in the default scene.
    pub is_shown: Vec<bool>,
    /// Where each is in `order`.
    places: Vec<usize>,
    parents: Vec<Option<usize>>,
}

impl NodeTree {
    pub fn new(root: &JsonRoot) -> Result<Self, String> {
        let count = root.nodes.len();
        let mut parents = vec![None; count];
        for (parent, node) in root.nodes.iter().enumerate() {
            for &child in &node.children {
                find(&root.nodes, "node", child).map_err(|why| format!("a child of node {parent}: {why}"))?;
                if parents[child].replace(parent).is_some() {
                    return Err(format!("node {child} has two parents, so the node tree is cyclic or shared"));
                }
            }
        }
        let mut waiting = match root.scene.or((!root.scenes.is_empty()).then_some(0)) {
            Some(scene) => find(&root.scenes, "scene", scene)?.nodes.clone(),
            None => (0..count).filter(|&node| parents[node].is_none()).collect(),
        };
        let (mut shown, mut is_shown) = (Vec::new(), vec![false; count]);
        waiting.reverse();
        while let Some(index) = waiting.pop() {
            let node = find(&root.nodes, "node", index).map_err(|why| format!("the scene's {why}"))?;
            if !std::mem::replace(&mut is_shown[index], true) {
                waiting.extend(&node.children);
                shown.push(index);
            }
        }
        let (mut order, mut places) = (Vec::new(), vec![usize::MAX; count]);
        for index in shown.into_iter().chain(0..count) {
            let line = std::iter::successors(Some(index), |&node| parents[node]);
            let unplaced: Vec<_> = line.take_while(|&node| places[node] == usize::MAX).take(count + 1).collect();
            if unplaced.len() > count {
                return Err(format!("the node tree is cyclic at node {}", unplaced[count]));
            }
            for node in unplaced.into_iter().rev() {
                places[node] = order.len();
                order.push(node);
            }
        }
        Ok(Self { order, is_shown, places, parents })
    }

    /// Where the file's node `index` is in the model.
    pub fn place(&self, index: usize) -> Result<usize, String> {
        find(&self.places, "node", index).copied()
    }

    /// A node's name and place, with nothing on it.
    pub fn node(&self, index: usize, source: &JsonNode) -> Result<Node, String> {
        let JsonNode { translation, rotation, scale, .. } = *source;
        let given =
            NodePose { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() };
        let (pose, matrix) = source.matrix.map_or((given, None), |matrix| decompose(affine(matrix)));
        if !Affine3A::from(pose).is_finite() || matrix.is_some_and(|matrix| !matrix.is_finite()) {
            return Err(format!("{} has a transform that is not finite", entry("node", index, &source.name)));
        }
        let parent = self.parents[index].map(|parent| self.places[parent]);
        Ok(Node { parent, pose, matrix, ..Node::new(&source.name) })
    }
}

fn affine(columns: [f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(&columns))
}

/// A pose that is the matrix, or else the matrix itself.
fn decompose(matrix: Affine3A) -> (NodePose, Option<Affine3A>) {
    if matrix.matrix3.determinant().is_normal() {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let pose = NodePose { translation, rotation, scale };
        let again = Affine3A::from(pose).matrix3;
        if (0..3).all(|axis| again.col(axis).abs_diff_eq(matrix.matrix3.col(axis), 1e-6 * scale[axis].abs())) {
            return (pose, None);
        }
    }
    (NodePose::IDENTITY, Some(matrix))
}

pub(super) fn skin(file: &File, tree: &NodeTree, index: usize) -> Result<Skin, String> {
    let skin = find(&file.root.skins, "skin", index)?;
    let joints = || {
        let binds = match skin.inverse_bind_matrices {
            Some(matrices) => accessor::vectors::<16, [f32; 16]>(file, matrices)?.into_iter().map(affine).collect(),
            None => vec![Affine3A::IDENTITY; skin.joints.len()],
        };
        if binds.len() < skin.joints.len() {
            return Err(format!("has {} inverse bind matrices for {} joints", binds.len(), skin.joints.len()));
        }
        skin.joints.iter().zip(binds).map(|(&node, bind)| Ok((tree.place(node)?, bind))).collect()
    };
    Ok(Skin::new(&skin.name, joints().map_err(|why| format!("{}: {why}", entry("skin", index, &skin.name)))?))
}

/// Those of `EXT_mesh_gpu_instancing`.
pub(super) fn instances(file: &File, node: &JsonNode) -> Result<Vec<Affine3A>, String> {
    let attributes = &node.extensions.instancing.attributes;
    let mut counts = attributes.values().map(|&index| find(&file.root.accessors, "accessor", index).map(|it| it.count));
    let Some(count) = counts.next().transpose()? else { return Ok(Vec::new()) };
    if counts.collect::<Result<Vec<_>, _>>()?.iter().any(|&other| other != count) {
        return Err("the attributes of its instances differ in length".into());
    }
    if count == 0 || count > World::MAX_OBJECTS {
        return Err(format!("has {count} instances, but the limit is from 1 to {}", World::MAX_OBJECTS));
    }
    file.spend(count, size_of::<Affine3A>())?;
    let mut poses = vec![NodePose::IDENTITY; count];
    for (name, &index) in attributes {
        let (poses, points) = (poses.iter_mut(), || accessor::vectors::<3, Vec3>(file, index));
        match name.as_str() {
            "TRANSLATION" => poses.zip(points()?).for_each(|(pose, it)| pose.translation = it),
            "SCALE" => poses.zip(points()?).for_each(|(pose, it)| pose.scale = it),
            "ROTATION" => poses
                .zip(accessor::vectors::<4, [f32; 4]>(file, index)?)
                .for_each(|(pose, it)| pose.rotation = Quat::from_array(it)),
            _ => file.warn(format!("the instances' attribute {name} is left out")),
        }
    }
    Ok(poses.into_iter().map(Affine3A::from).collect())
}
