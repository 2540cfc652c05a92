//! glTF animations as clips.

use super::accessor;
use super::files::File;
use super::json::{JsonAnimation, JsonChannel, JsonTarget, find};
use super::nodes::NodeTree;
use crate::scene::model::entry;
use crate::scene::model::{Channel, Clip, Interpolation, ModelData, Property};

/// One for each animation, so that their numbers are the file's.
pub(super) fn read(file: &File, tree: &NodeTree, model: &ModelData) -> Result<Vec<Clip>, String> {
    let targets = model.morph_targets();
    let is_morphed = |node: usize| model.nodes[node].mesh.is_some_and(|mesh| targets[mesh] > 0);
    let clip = |(index, animation): (usize, &JsonAnimation)| {
        let mut channels = Vec::new();
        for (number, source) in animation.channels.iter().enumerate() {
            let blame = |why| format!("{}: channel {number}: {why}", entry("clip", index, &animation.name));
            let Some((node, property)) = target(file, &source.target) else { continue };
            let node = tree.place(node).map_err(blame)?;
            // Its mesh may be in another scene, or be points or lines.
            if property != Property::MorphWeights || is_morphed(node) {
                channels.push(channel(file, animation, source, node, property).map_err(blame)?);
            }
        }
        Ok(Clip::new(&animation.name, channels))
    };
    file.root.animations.iter().enumerate().map(clip).collect()
}

/// The file's node and what is changed there, unless it is something else that is animated.
fn target(file: &File, target: &JsonTarget) -> Option<(usize, Property)> {
    let pointer = target.extensions.pointer.pointer.as_str();
    let pointed = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
    let (node, path) = pointed.map_or((target.node, &*target.path), |(node, path)| (node.parse().ok(), path));
    let property = match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        "weights" => Some(Property::MorphWeights),
        _ => None,
    };
    if node.is_none() || property.is_none() {
        file.warn(match pointer {
            "" => format!("a channel for {path:?} that moves no node is left out"),
            _ => format!("the KHR_animation_pointer to {pointer} is left out"),
        });
    }
    node.zip(property)
}

fn channel(
    file: &File,
    animation: &JsonAnimation,
    source: &JsonChannel,
    node: usize,
    property: Property,
) -> Result<Channel, String> {
    let keys = find(&animation.samplers, "sampler", source.sampler)?;
    let interpolation = match keys.interpolation.as_deref() {
        Some("STEP") => Interpolation::Step,
        Some("LINEAR") | None => Interpolation::Linear,
        Some("CUBICSPLINE") => Interpolation::CubicSpline,
        Some(other) => return Err(format!("{other:?} is not an interpolation")),
    };
    let (times, values) = (accessor::numbers(file, keys.input)?, accessor::numbers(file, keys.output)?);
    if times.width != 1 {
        return Err(format!("its times have {} components where 1 is needed", times.width));
    }
    Channel::new(node, property, interpolation, times.values, values.values).map_err(|error| error.to_string())
}
