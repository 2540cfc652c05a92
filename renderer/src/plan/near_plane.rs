//! Makes the most of a fixed-point depth attachment, whose steps grow with the square of the distance over the near
//! plane's.

use std::cell::Cell;

use super::index::WorldIndex;
use super::index::item::Item;
use super::volume::Volume;
use crate::extent::Extent;
use crate::scene::{Camera, World};

/// Within this many near distances, 24 bits tell apart surfaces that are a ten-thousandth of their distance apart.
const RESOLVED_WITHIN: f32 = 1600.0;

/// The camera, with its near plane moved out by a power of two, but never as far as anything that it shows.
pub(crate) fn fitted(camera: Camera, extent: Extent, world: &World, index: &WorldIndex) -> Camera {
    let (pose, space) = (camera.pose(), index.space(camera.space));
    let (eye, near) = (pose.position, camera.near * pose.scale.abs());
    let reach = space.extents.all.center().distance(eye) + space.extents.all.size().length() / 2.0;
    let Some(least_depth) = camera.least_depth(extent).filter(|_| reach > near * RESOLVED_WITHIN) else {
        return camera;
    };
    let faces = world
        .faces(camera.space)
        .map(|face| (face.center().as_vec3(), (face.radius_with_rim() + face.relief()) as f32));
    let canvases = world.canvases.iter().filter(|(_, canvas)| canvas.space == camera.space);
    let canvases =
        canvases.map(|(_, canvas)| (canvas.pose.position, canvas.size.as_vec2().length() * canvas.pose.scale));
    let nearest =
        Cell::new(faces.chain(canvases).map(|(center, radius)| center.distance(eye) - radius).fold(reach, f32::min));
    let could_be_nearer = |center, half_size| Volume::upright(center, half_size).bounds().distance(eye) < nearest.get();
    let resting = space.tree.search(|node| could_be_nearer(node.center, node.half_size)).flatten();
    for item in resting.chain(&space.loose).filter(|item: &&Item| item.shown_in.includes(0)) {
        nearest.set(nearest.get().min(item.volume.distance(eye.into())));
    }
    // Half of the room is left unused, for rounding.
    let doublings = (nearest.get() * least_depth / near / 2.0).max(1.0).log2().floor();
    camera.near(camera.near * doublings.exp2())
}
