//! Skins and morphs the meshes that a frame draws. Each is deformed once, however many views, shadows and pictures
//! show it, and is then drawn like any other.

use embrasure_shaders::world::DEFORM_COMP;
use glam::{Mat4, UVec4, Vec4};
use rustc_hash::FxHashMap;

use crate::assets::{Deformation, MeshEntry, Rig, RigChannels};
use crate::error::Result;
use crate::gpu::BindingKind::Storage;
use crate::gpu::{Access, Binding, Context, Encoder, Interface, Pipeline, Slice};

/// The rig, the poses and the result; then `Job` in `deform.comp`.
const INTERFACE: Interface = Interface { sets: &[&[Storage, Storage, Storage]], push_bytes: 16 };
const GROUP: u32 = 64;
/// One dispatch keeps within what any device allows of its groups and of a storage buffer.
const MOST_POSES: usize = 65_535;
const MOST_BYTES: usize = 64 << 20;

/// The bytes of a deformed vertex: position and normal, and any tangent.
pub(super) fn stride(rig: &Rig) -> u32 {
    MeshEntry::SHAPE_STRIDE + if rig.channels == RigChannels::Tangents { 16 } else { 0 }
}

/// The stamp of a mesh, and the id of a deformation.
type PoseKey = (u64, u64);

/// What has been deformed in the frame that is being recorded.
#[derive(Default)]
pub(super) struct DeformedShapes {
    recording: u64,
    known: FxHashMap<PoseKey, Slice>,
}

/// What one picture needs.
#[derive(Default)]
pub(super) struct WantedShapes<'a> {
    places: FxHashMap<PoseKey, u32>,
    all: Vec<(&'a MeshEntry, &'a Deformation)>,
}

impl<'a> WantedShapes<'a> {
    /// Its place among the shapes that [`Self::record`] returns.
    pub fn add(&mut self, mesh: &'a MeshEntry, deformation: &'a Deformation) -> u32 {
        *self.places.entry((mesh.stamp, deformation.id())).or_insert_with(|| {
            self.all.push((mesh, deformation));
            self.all.len() as u32 - 1
        })
    }

    /// Deforms those that this frame does not have yet, outside any render pass.
    pub fn record(self, context: &mut Context, encoder: &Encoder, done: &mut DeformedShapes) -> Result<Vec<Slice>> {
        if std::mem::replace(&mut done.recording, context.recording_id()) != context.recording_id() {
            done.known.clear();
        }
        let key = |&(mesh, deformation): &(&MeshEntry, &Deformation)| (mesh.stamp, deformation.id());
        let mut missing: Vec<_> = self.all.iter().copied().filter(|it| !done.known.contains_key(&key(it))).collect();
        if !missing.is_empty() {
            let _scope = encoder.scope("skinning");
            missing.sort_unstable_by_key(key);
            let mut made = Vec::with_capacity(missing.len());
            for alike in missing.chunk_by(|a, b| a.0.stamp == b.0.stamp) {
                let (mesh, poses) = (alike[0].0, Vec::from_iter(alike.iter().map(|&(_, deformation)| deformation)));
                let rig = mesh.rig_for(poses[0])?;
                let each = rig.vertices.len() * stride(rig) as usize;
                for poses in poses.chunks((MOST_BYTES / each.max(pose_length(rig) * 16)).clamp(1, MOST_POSES)) {
                    let all = match context.gpu.facts.quirks.deforms_on_cpu {
                        true => on_cpu(context, rig, poses, each)?,
                        false => on_device(context, encoder, (rig, mesh.rig_slice), poses, each)?,
                    };
                    let part = |place| Slice { offset: all.offset + (place * each) as u64, size: each as u64, ..all };
                    made.extend((0..poses.len()).map(part));
                }
            }
            encoder.barrier(Access::COMPUTE, Access::BUFFER_READ);
            done.known.extend(missing.iter().map(key).zip(made));
        }
        Ok(self.all.iter().map(|it| done.known[&key(it)]).collect())
    }
}

/// In vectors: whether it is skinned, then the morph weights, then three rows for each joint.
fn pose_length(rig: &Rig) -> usize {
    1 + rig.target_count().div_ceil(4) + 3 * rig.joint_count()
}

pub(super) fn pipeline(context: &mut Context, rig: &Rig) -> Result<Pipeline> {
    context.compute_pipeline(&DEFORM_COMP, INTERFACE, &[rig.channels as u32])
}

fn on_device(
    context: &mut Context,
    encoder: &Encoder,
    (rig, source): (&Rig, Slice),
    poses: &[&Deformation],
    each: usize,
) -> Result<Slice> {
    let mut vectors = vec![Vec4::ZERO; poses.len() * pose_length(rig)];
    for (vectors, pose) in vectors.chunks_exact_mut(pose_length(rig)).zip(poses) {
        let (head, rows) = vectors.split_at_mut(1 + rig.target_count().div_ceil(4));
        head[0].x = rig.is_skinned_by(pose).into();
        bytemuck::cast_slice_mut(&mut head[1..])[..pose.morph_weights().len()].copy_from_slice(pose.morph_weights());
        for (rows, &joint) in rows.as_chunks_mut().0.iter_mut().zip(pose.joints()) {
            *rows = [0, 1, 2].map(|row| Mat4::from(joint).row(row));
        }
    }
    let result = context.scratch(each * poses.len())?;
    let pipeline = pipeline(context, rig)?;
    let bindings = [source, context.stream(&vectors)?, result].map(Binding::Storage);
    let set = context.descriptor_set("skinning", &bindings)?;
    let vertices = rig.vertices.len() as u32;
    let invocations = if rig.channels == RigChannels::Positions { vertices / 3 } else { vertices };
    encoder.bind_pipeline(pipeline);
    encoder.bind_sets(pipeline, 0, &[set], &[]);
    encoder.push(pipeline, &UVec4::new(vertices, rig.target_count() as u32, pose_length(rig) as u32, 0));
    encoder.dispatch(invocations.div_ceil(GROUP), poses.len() as u32);
    Ok(result)
}

fn on_cpu(context: &mut Context, rig: &Rig, poses: &[&Deformation], each: usize) -> Result<Slice> {
    context.stream_with(each * poses.len(), |bytes| {
        let mut places = bytes.chunks_exact_mut(stride(rig) as usize);
        for pose in poses {
            rig.deform(pose, |vertex| {
                let Some(place) = places.next() else { return };
                let (shape, tangent) = place.split_at_mut(MeshEntry::SHAPE_STRIDE as usize);
                shape.copy_from_slice(bytemuck::bytes_of(&[vertex.position, vertex.normal]));
                if !tangent.is_empty() {
                    tangent.copy_from_slice(bytemuck::bytes_of(&vertex.tangent));
                }
            });
        }
    })
}
