//! Turns batches into draw calls, and records them.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::deform::{DeformedShapes, WantedShapes};
use super::features::Features;
use super::materials::MaterialSets;
use super::programs::{Program, Programs, Setting};
use super::uniforms::ViewUniform;
use crate::assets::{Assets, Material};
use crate::error::Result;
use crate::gpu::{Binding, Context, DepthTest, Encoder, Pipeline, Slice};
use crate::plan::Stock;
use crate::plan::batches::{Batch, DrawList};
use crate::plan::index::item::{BatchKey, Instance};
use crate::stencil::StencilState;

/// The dynamic state of one draw.
#[derive(Clone, Copy)]
pub(super) struct DrawState {
    pub cull: vk::CullModeFlags,
    pub front: vk::FrontFace,
    pub depth: DepthTest,
    pub bias: [f32; 2],
    pub stencil: Option<StencilState>,
}

#[derive(Clone)]
pub(super) struct Call {
    pub program: Program,
    /// Among the places, or for a custom vertex stage among the streamed instances.
    pub instances: Range<u32>,
    /// Its place among the view uniforms.
    pub uniform: u32,
    pub state: DrawState,
    /// Its place among the deformed shapes, which then stands in for the mesh's first buffer.
    pub deformed: Option<u32>,
}

pub(super) struct Linker<'a, 's> {
    pub context: &'a mut Context,
    pub stock: &'a Stock<'s>,
    pub list: &'a DrawList,
    pub calls: Vec<Call>,
    pub uniforms: Vec<ViewUniform>,
    assets: &'a Assets,
    materials: &'a mut MaterialSets,
    programs: Programs<'a>,
    streamed: Vec<Instance>,
    shapes: WantedShapes<'a>,
}

impl<'a, 's> Linker<'a, 's> {
    pub fn new(
        context: &'a mut Context,
        assets: &'a Assets,
        (materials, lamp_stand_ins): (&'a mut MaterialSets, &'a [Features]),
        stock: &'a Stock<'s>,
        list: &'a DrawList,
    ) -> Self {
        materials.sweep(assets);
        let programs = Programs::new(lamp_stand_ins);
        let ((uniforms, streamed, shapes), calls) = (Default::default(), Vec::with_capacity(list.batches.len()));
        Self { context, stock, list, calls, uniforms, assets, materials, programs, streamed, shapes }
    }

    pub fn add_uniform(&mut self, uniform: ViewUniform) -> usize {
        self.uniforms.push(uniform);
        self.uniforms.len() - 1
    }

    pub fn program(&mut self, key: &BatchKey, setting: &Setting) -> Result<Program> {
        let material = self.assets.material_or_default(key.material)?;
        let bound = self.materials.bind(self.context, self.assets, key.material, material)?;
        self.programs.find(self.context, self.assets, (key, &material.data, bound), setting)
    }

    /// The pipeline and sets of a portal's material, and whether it blends.
    pub fn dressing(&mut self, id: Material, setting: &Setting) -> Result<(Pipeline, [vk::DescriptorSet; 2], bool)> {
        let material = self.assets.materials.get(id)?;
        let bound = self.materials.bind(self.context, self.assets, Some(id), material)?;
        let pipeline = self.programs.dressing(self.context, self.assets, (&material.data, bound), setting)?;
        Ok((pipeline, bound.sets, material.data.blends()))
    }

    /// The call that draws all of a batch, as if it had this `key`.
    pub fn call(&mut self, batch: &'a Batch, key: &BatchKey, setting: &Setting, state: DrawState) -> Result<Call> {
        let (mut features, mut uniform) = (setting.features, setting.uniform);
        if let Some(cuts) = &batch.cuts {
            features |= Features::CUT.when(!cuts.planes.is_empty() || !cuts.leg_ends.is_empty());
            uniform = self.add_uniform(self.uniforms[uniform].cut(cuts, setting.relief));
        }
        let program = self.program(key, &Setting { features, ..*setting })?;
        let mut instances = batch.instances.clone();
        if !program.reads_table {
            let (places, first) =
                (&self.list.places[instances.start as usize..instances.end as usize], self.streamed.len());
            self.streamed.extend(places.iter().map(|&place| self.stock.index.instances.all[place as usize]));
            instances = first as u32..self.streamed.len() as u32;
        }
        let deformed = match &batch.deformation {
            Some(deformation) => Some(self.shapes.add(self.assets.meshes.get(key.mesh)?, deformation)),
            None => None,
        };
        Ok(Call { program, instances, uniform: uniform as u32, state, deformed })
    }

    /// Records the deformations that the calls need.
    pub fn finish(self, encoder: &Encoder, deformed: &mut DeformedShapes) -> Result<Calls> {
        let one_view = Slice { size: size_of::<ViewUniform>() as u64, ..self.context.stream(&self.uniforms)? };
        Ok(Calls {
            views: self.context.descriptor_set("the views", &[Binding::DynamicUniform(one_view)])?,
            places: self.context.stream(&self.list.places)?,
            streamed: self.context.stream(&self.streamed)?,
            shapes: self.shapes.record(self.context, encoder, deformed)?,
            all: self.calls,
        })
    }
}

pub(super) struct Calls {
    pub all: Vec<Call>,
    views: vk::DescriptorSet,
    places: Slice,
    streamed: Slice,
    shapes: Vec<Slice>,
}

impl Calls {
    pub fn record(&self, encoder: &Encoder, frame: vk::DescriptorSet, calls: Range<usize>) {
        let mut last: Option<&Call> = None;
        for call in &self.all[calls] {
            let (Call { program, state, .. }, before) = (call, last.map(|last| &last.program));
            if before.is_none_or(|before| before.pipeline != program.pipeline) {
                encoder.bind_pipeline(program.pipeline);
            }
            if last.is_none_or(|last| last.uniform != call.uniform) {
                encoder.bind_sets(
                    program.pipeline,
                    0,
                    &[frame, self.views],
                    &[call.uniform * size_of::<ViewUniform>() as u32],
                );
            }
            if before.is_none_or(|before| before.reads_table != program.reads_table) {
                encoder.bind_vertices(1, if program.reads_table { self.places } else { self.streamed });
            }
            if before.is_none_or(|before| before.sets != program.sets) {
                encoder.bind_sets(program.pipeline, 2, &program.sets, &[]);
            }
            let mesh = &program.buffers;
            let is_another_mesh = before.is_none_or(|before| !Arc::ptr_eq(&before.buffers, mesh));
            if is_another_mesh || last.is_some_and(|last| last.deformed != call.deformed) {
                encoder.bind_vertices(0, call.deformed.map_or(mesh.vertices[0], |place| self.shapes[place as usize]));
            }
            if is_another_mesh {
                (2..).zip(&mesh.vertices[1..]).for_each(|(binding, &slice)| encoder.bind_vertices(binding, slice));
                encoder.bind_indices(mesh.indices, mesh.index_type);
            }
            encoder.set_culling(state.cull, state.front);
            encoder.set_biased_depth(Some(state.depth), state.bias);
            encoder.set_stencil(state.stencil);
            encoder.draw_indexed(0..mesh.index_count, call.instances.clone());
            last = Some(call);
        }
    }

    pub fn triangles(&self) -> u64 {
        self.all.iter().map(|call| call.instances.len() as u64 * u64::from(call.program.buffers.index_count / 3)).sum()
    }
}
