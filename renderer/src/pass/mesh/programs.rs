//! Finds the pipeline, sets and buffers that draw one kind of object.

use ash::vk;
use embrasure_shaders::world::{
    FACET_FRAG, FACET_UNCLIPPED_VERT, FACET_VERT, FULL_FRAG, FULL_UNCLIPPED_VERT, FULL_VERT, PLAIN_FRAG,
    PLAIN_UNCLIPPED_VERT, PLAIN_VERT,
};
use rustc_hash::FxHashMap;

use crate::assets::{AlphaMode, Material, MaterialData, MeshEntry, ShaderEntry};
use crate::error::{Error, Result};
use crate::gpu::{Binding, Blend, Code, PassLayout, Pipeline, PipelineKey, Slice, VertexStream};
use crate::pass::mesh::uniforms::{INTERFACE, MaterialUniform};
use crate::plan::index::item::{BatchKey, Instance};
use crate::resources::Resources;

/// The bits of `EMB_FEATURES` in `mesh.glsl`.
pub(crate) mod feature {
    pub const LIT: u32 = 0x1;
    /// The other four maps follow, in the order of their bindings.
    pub const BASE_MAP: u32 = 0x2;
    pub const ALPHA_CUT: u32 = 0x40;
    pub const BLENDED: u32 = 0x80;
    pub const FOGGED: u32 = 0x100;
    pub const SHADOWED: u32 = 0x200;
    pub const POINT_LIGHTS: u32 = 0x400;
    pub const ENCODE_OUTPUT: u32 = 0x800;
    pub const TINTED: u32 = 0x1000;
    pub const DEPTH_ONLY: u32 = 0x2000;
    pub const DISCARD_SLICED: u32 = 0x4000;
    pub const DERIVE_TANGENTS: u32 = 0x8000;
    pub const DECODE_BASE_MAP: u32 = 0x10000;
    pub const DECODE_EMISSIVE_MAP: u32 = 0x20000;
    pub const DOUBLE_SIDED: u32 = 0x40000;
    pub const MATTE: u32 = 0x80000;

    pub const ALL_MAPS: u32 = 0x3e;
    /// What only shading reads.
    pub const LIGHTING: u32 =
        LIT | ALL_MAPS & !BASE_MAP | SHADOWED | POINT_LIGHTS | DERIVE_TANGENTS | DECODE_EMISSIVE_MAP | MATTE;
    /// What makes the fragments of one triangle differ, whatever its normals.
    pub const UNEVEN: u32 = ALPHA_CUT | FOGGED | SHADOWED | POINT_LIGHTS;
}

const FIRST_EXTRA_LOCATION: u32 = 12;
/// The locations that Embrasure's own full vertex stage writes and its fragment stage reads.
const BUILT_IN_VARYINGS: u32 = 0b11111;

/// All that a batch binds.
#[derive(Clone, Copy)]
pub(crate) struct Program {
    pub pipeline: Pipeline,
    /// Material and user.
    pub sets: [vk::DescriptorSet; 2],
    pub shape: Slice,
    pub detail: Slice,
    pub indices: Slice,
    pub index_count: u32,
    pub double_sided: bool,
}

/// What the view and the pass add to a kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Usage {
    pub features: u32,
    pub layout: PassLayout,
}

/// One frame's material sets.
#[derive(Default)]
pub(crate) struct Programs {
    sets: FxHashMap<Option<Material>, [vk::DescriptorSet; 2]>,
}

impl Programs {
    pub fn find(&mut self, resources: &mut Resources, kind: &BatchKey, usage: Usage) -> Result<Program> {
        let fallback = MaterialData::default();
        let Resources {
            context,
            assets: crate::assets::Assets { meshes, materials, textures, shaders, white, .. },
            ..
        } = resources;
        let material = kind.material.map_or(Ok(&fallback), |material| materials.get(material))?;
        let mesh = meshes.get(kind.mesh)?;
        let shader = material.shader.map(|shader| shaders.get(shader)).transpose()?;
        let mut features = usage.features | own_features(kind, material, mesh);
        let mut bindings = [white.binding(); 6];
        for (place, map) in material.maps().into_iter().enumerate() {
            let Some(map) = map else { continue };
            let texture = textures.get(map.texture)?;
            let decode = [feature::DECODE_BASE_MAP, 0, 0, 0, feature::DECODE_EMISSIVE_MAP][place];
            features |= feature::BASE_MAP << place | if texture.view_is_encoded { decode } else { 0 };
            // Data is read as it was stored, even from a texture that was made as colour.
            let raw = texture.encoded_view.as_ref().filter(|_| decode == 0);
            bindings[place + 1] = raw.map_or(texture.binding(), |view| Binding::texture(view.raw(), texture.sampler));
        }
        let sets = match self.sets.get(&kind.material) {
            Some(&sets) => sets,
            None => {
                bindings[0] = Binding::Uniform(context.stream(&[MaterialUniform::new(material)])?);
                let parameters = Binding::Storage(context.stream(&material.parameters)?);
                let sets = [
                    context.descriptor_set("material", &bindings)?,
                    context.descriptor_set("material parameters", &[parameters])?,
                ];
                *self.sets.entry(kind.material).or_insert(sets)
            }
        };
        let clip_distances = context.gpu.facts.enabled.shader_clip_distance;
        if kind.sliced && !clip_distances {
            features |= feature::DISCARD_SLICED;
        }
        let pipeline =
            context.pipeline(&pipeline_key(kind, mesh, shader, prune(features), clip_distances, usage.layout)?)?;
        let (shape, detail, indices, index_count) =
            (mesh.shape, mesh.detail, mesh.index_slice, mesh.indices.len() as u32);
        Ok(Program { pipeline, sets, shape, detail, indices, index_count, double_sided: material.double_sided })
    }
}

fn own_features(kind: &BatchKey, material: &MaterialData, mesh: &MeshEntry) -> u32 {
    let flags = [
        (!kind.unlit && !material.unlit, feature::LIT),
        (matches!(material.alpha, AlphaMode::Cut(_)), feature::ALPHA_CUT),
        (kind.translucent || material.alpha == AlphaMode::Blend, feature::BLENDED),
        (material.normal_map.is_some() && !mesh.has_tangents, feature::DERIVE_TANGENTS),
        (material.double_sided, feature::DOUBLE_SIDED),
        (material.is_matte(), feature::MATTE),
    ];
    flags.into_iter().filter(|&(on, _)| on).map(|(_, feature)| feature).sum()
}

/// Drops the features that others make pointless, so that fewer pipelines are made.
fn prune(mut features: u32) -> u32 {
    if features & feature::DEPTH_ONLY != 0 {
        let cut = if features & feature::ALPHA_CUT == 0 { 0 } else { feature::ALPHA_CUT | feature::BASE_MAP };
        features &= feature::DEPTH_ONLY | feature::DISCARD_SLICED | cut;
    }
    if features & feature::LIT == 0 { features & !feature::LIGHTING } else { features }
}

/// The built-in stages, cheapest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stages {
    /// Each triangle has one colour.
    Facet,
    /// The surface has, before it is lit.
    Plain,
    Full,
}

impl Stages {
    fn cheapest(kind: &BatchKey, mesh: &MeshEntry, features: u32) -> Self {
        let shaded_evenly = features & feature::LIT == 0
            || (mesh.faceted && features & (feature::MATTE | feature::DOUBLE_SIDED) == feature::MATTE);
        if features & feature::ALL_MAPS != 0 || (mesh.has_colors && features != feature::DEPTH_ONLY) {
            Self::Full
        } else if shaded_evenly && features & feature::UNEVEN == 0 && !kind.sliced {
            Self::Facet
        } else {
            Self::Plain
        }
    }

    fn code(self, clip_distances: bool) -> [Code; 2] {
        let (clipped, unclipped, fragment) = match self {
            Self::Facet => (&FACET_VERT, &FACET_UNCLIPPED_VERT, &FACET_FRAG),
            Self::Plain => (&PLAIN_VERT, &PLAIN_UNCLIPPED_VERT, &PLAIN_FRAG),
            Self::Full => (&FULL_VERT, &FULL_UNCLIPPED_VERT, &FULL_FRAG),
        };
        [if clip_distances { clipped } else { unclipped }, fragment].map(Code::Builtin)
    }

    fn instance_locations(self) -> std::ops::Range<u32> {
        match self {
            Self::Facet => 5..9,
            Self::Plain => 5..10,
            Self::Full => 5..12,
        }
    }
}

fn pipeline_key(
    kind: &BatchKey,
    mesh: &MeshEntry,
    shader: Option<&ShaderEntry>,
    features: u32,
    clip_distances: bool,
    pass: PassLayout,
) -> Result<PipelineKey> {
    let stages = if shader.is_some() { Stages::Full } else { Stages::cheapest(kind, mesh, features) };
    let [mut vertex, mut fragment] = stages.code(clip_distances);
    if let Some(shader) = shader {
        check_shader(shader, mesh)?;
        vertex = shader.vertex.as_ref().map_or(vertex, |stage| stage.code.clone());
        fragment = shader.fragment.as_ref().map_or(fragment, |stage| stage.code.clone());
    }
    // SwiftShader ignores clip distances in a pipeline with no fragment stage, so a sliced caster keeps its own.
    let shapes_only = features == feature::DEPTH_ONLY && !kind.sliced && shader.is_none();
    Ok(PipelineKey {
        name: if features & feature::DEPTH_ONLY == 0 { "mesh" } else { "mesh shadow" },
        interface: INTERFACE,
        vertex,
        fragment: (!shapes_only).then_some(fragment),
        constants: vec![features],
        streams: streams(stages, mesh.extras),
        blend: if features & feature::BLENDED == 0 { Blend::Replace } else { Blend::Over },
        color_mask: kind.color_mask,
        pass,
    })
}

fn check_shader(shader: &ShaderEntry, mesh: &MeshEntry) -> Result<()> {
    shader.check_fits(INTERFACE, "a mesh")?;
    let unfed =
        shader.vertex.as_ref().map_or(0, |stage| stage.reflection.inputs >> (FIRST_EXTRA_LOCATION + mesh.extras));
    if unfed != 0 {
        let location = FIRST_EXTRA_LOCATION + mesh.extras + unfed.trailing_zeros();
        return Err(Error::Shader(format!(
            "its vertex stage reads location {location}, but the mesh has {} extra attributes",
            mesh.extras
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

/// Shape, instance and detail.
fn streams(stages: Stages, extras: u32) -> Vec<VertexStream> {
    let vec4s = |locations: &mut dyn Iterator<Item = u32>| {
        locations.zip(0..).map(|(location, place)| (location, vk::Format::R32G32B32A32_SFLOAT, 16 * place)).collect()
    };
    let shape = vec![(0, vk::Format::R32G32B32_SFLOAT, 0), (1, vk::Format::R32G32B32_SFLOAT, 12)];
    let mut streams = vec![
        VertexStream { stride: MeshEntry::SHAPE_STRIDE, per_instance: false, attributes: shape },
        VertexStream {
            stride: size_of::<Instance>() as u32,
            per_instance: true,
            attributes: vec4s(&mut stages.instance_locations()),
        },
    ];
    if stages == Stages::Full {
        let attributes = vec4s(&mut (2..5).chain(FIRST_EXTRA_LOCATION..FIRST_EXTRA_LOCATION + extras));
        streams.push(VertexStream { stride: MeshEntry::detail_stride(extras), per_instance: false, attributes });
    }
    streams
}
