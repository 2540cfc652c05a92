//! Finds the pipeline, sets and buffers that draw one kind of object.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use embrasure_shaders::world as spirv;
use rustc_hash::FxHashMap;

use super::features::Features;
use super::materials::BoundMaterial;
use super::uniforms::{DressingVertex, interface};
use super::{FIRST_VIEW_PASS, deform};
use crate::assets::{
    AlphaMode, Assets, MaterialData, MeshBuffers, MeshEntry, RigChannels, Shader, ShaderEntry, VertexLayout,
};
use crate::error::{Error, Result};
use crate::gpu::{BlendState, Code, Context, Interface, PassLayout, Pipeline, PipelineKey, VertexStream};
use crate::plan::index::item::{BatchKey, Instance};
use crate::scene::Billboard;
use crate::stencil::ColorMask;

const VEC4: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
/// The locations of a vertex's coordinates, tangent and colour, and those of its instance.
const DETAIL_LOCATIONS: Range<u32> = 2..5;
const TANGENT_LOCATION: u32 = 3;
const INSTANCE_LOCATIONS: Range<u32> = 5..12;
const FIRST_EXTRA_LOCATION: u32 = 12;
/// The locations that Embrasure's own full vertex stage writes and its fragment stage reads.
const BUILT_IN_VARYINGS: u32 = 0b11111;

/// All that a batch binds.
#[derive(Clone)]
pub(super) struct Program {
    pub pipeline: Pipeline,
    /// Material and user.
    pub sets: [vk::DescriptorSet; 2],
    pub buffers: Arc<MeshBuffers>,
    /// Whether its vertex stage finds each instance in the world's table. A custom one takes it as attributes.
    pub reads_table: bool,
}

/// All that tells the pipelines of one pass apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    features: Features,
    stages: Stages,
    shader: Option<Shader>,
    /// Stands for the mesh's vertex layout.
    layout_id: u64,
    /// Whether its tangents are deformed, and so lie with its positions.
    deformed_tangents: bool,
    color_mask: ColorMask,
    blend: BlendState,
    textures: usize,
    /// Which of the picture's passes it is for.
    pass: usize,
}

/// What a view or a shadow map adds to its batches.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub features: Features,
    pub layout: PassLayout,
    /// Tells the picture's passes apart.
    pub pass: usize,
    pub uniform: usize,
    /// The depth of its exit's relief.
    pub relief: f64,
}

/// The pipelines that one picture has used so far.
pub(super) struct Programs<'a> {
    found: FxHashMap<Recipe, Pipeline>,
    /// For each world that was rehearsed, all its kinds of lamp.
    lamp_stand_ins: &'a [Features],
}

impl<'a> Programs<'a> {
    pub fn new(lamp_stand_ins: &'a [Features]) -> Self {
        Self { found: FxHashMap::default(), lamp_stand_ins }
    }

    pub fn find(
        &mut self,
        context: &mut Context,
        assets: &Assets,
        (key, material, bound): (&BatchKey, &MaterialData, BoundMaterial),
        setting: &Setting,
    ) -> Result<Program> {
        let mesh = assets.meshes.get(key.mesh)?;
        let shader = material.shader.map(|shader| assets.shaders.get(shader)).transpose()?;
        let clip_distances = context.gpu.facts.enabled.shader_clip_distance;
        let own = Features::LIT.when(!key.unlit && !material.unlit)
            | Features::BLENDED.when(key.translucent)
            | Features::DERIVE_TANGENTS.when(material.normal_map.is_some() && !mesh.has_tangents)
            | Features::DOUBLE_SIDED.when(material.double_sided)
            | Features::FACING.when(key.billboard == Some(Billboard::Facing))
            | Features::UPRIGHT.when(key.billboard == Some(Billboard::Upright))
            | Features::SLICED.when(key.sliced)
            | Features::DISCARD_SLICED.when(key.sliced && !clip_distances);
        let features = with_material(setting.features | own, material, bound);
        let recipe = Recipe {
            features,
            stages: if shader.is_some() { Stages::Full } else { Stages::cheapest(mesh, key, features) },
            shader: material.shader,
            layout_id: mesh.buffers.layout_id,
            deformed_tangents: key.deformed && mesh.has_tangents,
            color_mask: key.color_mask,
            blend: blend_state(features, material),
            textures: material.textures.len(),
            pass: setting.pass,
        };
        let pipeline = match self.found.get(&recipe) {
            Some(&pipeline) => pipeline,
            None => {
                let key = recipe.key(mesh, shader, clip_distances, setting)?;
                *self.found.entry(recipe).or_insert(pipeline(context, &key, self.lamp_stand_ins)?)
            }
        };
        let reads_table = shader.is_none_or(|shader| shader.vertex.is_none());
        Ok(Program { pipeline, sets: bound.sets, buffers: mesh.buffers.clone(), reads_table })
    }

    /// For a material on a portal's outline.
    pub fn dressing(
        &self,
        context: &mut Context,
        assets: &Assets,
        (material, bound): (&MaterialData, BoundMaterial),
        setting: &Setting,
    ) -> Result<Pipeline> {
        let shader = material.shader.map(|shader| assets.shaders.get(shader)).transpose()?;
        let interface = interface(material.textures.len());
        if let Some(shader) = shader {
            if shader.vertex.is_some() {
                return Err(Error::Shader("a portal's material cannot have a vertex stage".into()));
            }
            check_shader(shader, interface, 0)?;
        }
        let features = with_material(setting.features | Features::LIT.when(!material.unlit), material, bound);
        let fragment = shader.and_then(|shader| shader.fragment.as_ref());
        let fragment = fragment.map_or(Code::Builtin(&spirv::FULL_FRAG), |stage| stage.code.clone());
        let stride = size_of::<DressingVertex>() as u32;
        let attributes = (0..stride / 16).map(|location| (location, VEC4, 16 * location)).collect();
        let key = PipelineKey {
            constants: vec![features.0],
            streams: vec![VertexStream { stride, per_instance: false, attributes }],
            blend: blend_state(features, material),
            ..PipelineKey::covering(
                "portal material",
                interface,
                [Code::Builtin(&spirv::DRESSING_VERT), fragment],
                setting.layout,
            )
        };
        pipeline(context, &key, self.lamp_stand_ins)
    }
}

/// Adds what a material asks for wherever it is, and drops what it has no use for.
fn with_material(features: Features, material: &MaterialData, bound: BoundMaterial) -> Features {
    let own = Features::ALPHA_CUT.when(matches!(material.alpha, AlphaMode::Cut(_)))
        | Features::BLENDED.when(material.blends())
        | Features::MATTE.when(material.is_matte());
    Features((features | own | bound.features).pruned().0 & !Features::POINT_LIGHTS.when(material.shader.is_none()).0)
}

fn blend_state(features: Features, material: &MaterialData) -> BlendState {
    match material.alpha {
        _ if !features.intersects(Features::BLENDED) => BlendState::Replace,
        AlphaMode::Add => BlendState::Add,
        _ => BlendState::Over,
    }
}

/// A pipeline for more kinds of lamp, or for more cuts of a traveller, draws the same.
fn pipeline(context: &mut Context, key: &PipelineKey, lamp_stand_ins: &[Features]) -> Result<Pipeline> {
    let features = Features(key.constants[0]);
    let cut = features | Features::CUT.when(features.intersects(Features::SLICED));
    let lamps = lamp_stand_ins.iter().filter(|_| features.intersects(Features::LAMPS)).map(|&lamps| cut | lamps);
    let stand_ins = [cut].into_iter().chain(lamps).filter(|&other| other != features);
    context.pipeline_or(key, stand_ins.map(|other| PipelineKey { constants: vec![other.0], ..key.clone() }))
}

/// The built-in stages, cheapest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stages {
    /// Each triangle has one colour.
    Facet,
    /// The surface has, before it is lit.
    Plain,
    /// It has textures, but no vertex colours or tangents.
    Mapped,
    Full,
}

impl Stages {
    fn cheapest(mesh: &MeshEntry, key: &BatchKey, features: Features) -> Self {
        let stays_flat = || mesh.rig.as_ref().is_some_and(|rig| rig.channels == RigChannels::Positions);
        let faceted = if key.deformed { stays_flat() } else { mesh.faceted };
        let has = |feature| features.intersects(feature);
        let shaded_evenly = !has(Features::LIT) || (faceted && has(Features::MATTE) && !has(Features::DOUBLE_SIDED));
        let reads_colors = mesh.has_colors && (!has(Features::DEPTH_ONLY) || has(Features::ALPHA_CUT));
        if reads_colors || (has(Features::NORMAL_MAP) && mesh.has_tangents) {
            Self::Full
        } else if has(Features::ALL_MAPS) {
            Self::Mapped
        } else if shaded_evenly && !features.are_uneven() {
            Self::Facet
        } else {
            Self::Plain
        }
    }

    fn code(self, clip_distances: bool) -> [Code; 2] {
        let (clipped, unclipped, fragment) = match self {
            Self::Facet => (&spirv::FACET_VERT, &spirv::FACET_UNCLIPPED_VERT, &spirv::FACET_FRAG),
            Self::Plain => (&spirv::PLAIN_VERT, &spirv::PLAIN_UNCLIPPED_VERT, &spirv::PLAIN_FRAG),
            Self::Mapped => (&spirv::MAPPED_VERT, &spirv::MAPPED_UNCLIPPED_VERT, &spirv::MAPPED_FRAG),
            Self::Full => (&spirv::FULL_VERT, &spirv::FULL_UNCLIPPED_VERT, &spirv::FULL_FRAG),
        };
        [if clip_distances { clipped } else { unclipped }, fragment].map(Code::Builtin)
    }
}

impl Recipe {
    fn key(
        &self,
        mesh: &MeshEntry,
        shader: Option<&ShaderEntry>,
        clip_distances: bool,
        setting: &Setting,
    ) -> Result<PipelineKey> {
        let Self { features, stages, color_mask, blend, .. } = *self;
        let (interface, is_shadow) = (interface(self.textures), setting.pass < FIRST_VIEW_PASS);
        // SwiftShader ignores clip distances in a pipeline with no fragment stage, so all that may be cut keeps its own.
        let shapes_only = is_shadow && features == Features::DEPTH_ONLY && shader.is_none();
        let [mut vertex, mut fragment] = stages.code(clip_distances && !shapes_only);
        if let Some(shader) = shader {
            check_shader(shader, interface, mesh.extras())?;
            vertex = shader.vertex.as_ref().map_or(vertex, |stage| stage.code.clone());
            fragment = shader.fragment.as_ref().map_or(fragment, |stage| stage.code.clone());
        }
        let outputs = if color_mask == ColorMask::NONE { 0 } else { shader.map_or(1, ShaderEntry::outputs) };
        Ok(PipelineKey {
            name: match features.intersects(Features::DEPTH_ONLY) {
                true if is_shadow => "mesh shadow",
                true => "mesh depth",
                false => "mesh",
            },
            interface,
            vertex,
            fragment: (!shapes_only).then_some(fragment),
            constants: vec![features.0],
            streams: self.streams(mesh, shader.is_some_and(|shader| shader.vertex.is_some())),
            blend,
            color_mask: if outputs & 1 != 0 { color_mask } else { ColorMask::NONE },
            further_outputs: outputs & !1,
            pass: setting.layout,
        })
    }

    /// The mesh's first buffer, the instances, and those of its other buffers that the stages read.
    fn streams(&self, mesh: &MeshEntry, custom: bool) -> Vec<VertexStream> {
        let vec4s = |locations: &mut dyn Iterator<Item = u32>| -> Vec<_> {
            locations.zip(0..).map(|(location, place)| (location, VEC4, 16 * place)).collect()
        };
        let per_vertex = |stride, attributes| VertexStream { stride, per_instance: false, attributes };
        let details = match self.stages {
            Stages::Facet | Stages::Plain => 0,
            Stages::Mapped => 1,
            Stages::Full => DETAIL_LOCATIONS.len() + if custom { mesh.extras() as usize } else { 0 },
        };
        let mut streams = match mesh.buffers.layout {
            VertexLayout::Lent(all) => {
                let stream = |(location, (stride, format))| per_vertex(stride, vec![(location, format, 0)]);
                (0..).zip(all).take(DETAIL_LOCATIONS.start as usize + details).map(stream).collect()
            }
            VertexLayout::Own { extras } => {
                let shape = vec![(0, vk::Format::R32G32B32_SFLOAT, 0), (1, vk::Format::R32G32B32_SFLOAT, 12)];
                let mut shape = per_vertex(MeshEntry::SHAPE_STRIDE, shape);
                let mut detail = vec4s(&mut DETAIL_LOCATIONS.chain(FIRST_EXTRA_LOCATION..).take(details));
                if let Some(rig) = mesh.rig.as_ref().filter(|_| self.deformed_tangents) {
                    let tangent = detail.extract_if(.., |&mut (location, ..)| location == TANGENT_LOCATION);
                    shape.attributes.extend(tangent.map(|(location, ..)| (location, VEC4, MeshEntry::SHAPE_STRIDE)));
                    shape.stride = deform::stride(rig);
                }
                let detail = (details > 0).then(|| per_vertex(MeshEntry::detail_stride(extras), detail));
                Vec::from_iter([shape].into_iter().chain(detail))
            }
        };
        let (stride, attributes) = match custom {
            true => (size_of::<Instance>(), vec4s(&mut INSTANCE_LOCATIONS.clone())),
            false => (size_of::<u32>(), vec![(INSTANCE_LOCATIONS.start, vk::Format::R32_UINT, 0)]),
        };
        streams.insert(1, VertexStream { stride: stride as u32, per_instance: true, attributes });
        streams
    }
}

fn check_shader(shader: &ShaderEntry, interface: Interface, extras: u32) -> Result<()> {
    shader.check_fits(interface, "a mesh")?;
    let unfed = shader.vertex.as_ref().map_or(0, |stage| stage.reflection.inputs >> (FIRST_EXTRA_LOCATION + extras));
    if unfed != 0 {
        let location = FIRST_EXTRA_LOCATION + extras + unfed.trailing_zeros();
        return Err(Error::Shader(format!(
            "its vertex stage reads location {location}, but the mesh has {extras} extra attributes"
        )));
    }
    let written = shader.vertex.as_ref().map_or(BUILT_IN_VARYINGS, |stage| stage.reflection.outputs);
    let unwritten = shader.fragment.as_ref().map_or(BUILT_IN_VARYINGS, |stage| stage.reflection.inputs) & !written;
    if unwritten != 0 {
        return Err(Error::Shader(format!(
            "its fragment stage reads location {}, which its vertex stage does not write",
            unwritten.trailing_zeros()
        )));
    }
    Ok(())
}
