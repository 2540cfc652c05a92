//! The part of a glTF document that is read. Nothing here is checked: each index is looked up where it is used.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

/// Declares objects whose keys may each be left out, for the default that is given or else their type's.
macro_rules! objects {
    ($($name:ident { $($field:ident $(as $key:literal)?: $kind:ty $(= $default:expr)?),* $(,)? })*) => { $(
        #[derive(Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[serde(rename = $key)])? pub $field: $kind),* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: None$(.or(Some($default)))?.unwrap_or_default()),* }
            }
        }
    )* };
}

/// From a name such as `POSITION` to an accessor, or to an attribute of a Draco stream.
pub(super) type Semantics = BTreeMap<String, usize>;

objects! {
    JsonRoot {
        asset: Option<JsonAsset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<JsonScene>,
        nodes: Vec<JsonNode>,
        meshes: Vec<JsonMesh>,
        skins: Vec<JsonSkin>,
        animations: Vec<JsonAnimation>,
        cameras: Vec<JsonCamera>,
        materials: Vec<JsonMaterial>,
        textures: Vec<JsonTexture>,
        samplers: Vec<JsonSampler>,
        images: Vec<JsonImage>,
        accessors: Vec<JsonAccessor>,
        buffer_views: Vec<JsonView>,
        buffers: Vec<JsonBuffer>,
        extensions: RootExtensions,
    }
    RootExtensions { lights as "KHR_lights_punctual": JsonLights }
    JsonAsset { version: String }
    JsonScene { nodes: Vec<usize> }

    JsonNode {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        scale: [f32; 3] = [1.0; 3],
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        light as "KHR_lights_punctual": JsonLightUse,
        instancing as "EXT_mesh_gpu_instancing": JsonInstancing,
    }
    JsonLightUse { light: Option<usize> }
    JsonInstancing { attributes: Semantics }
    JsonSkin { name: String, joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    JsonLights { lights: Vec<JsonLight> }
    JsonLight {
        kind as "type": String,
        color: [f32; 3] = [1.0; 3],
        intensity: f32 = 1.0,
        range: Option<f32>,
        spot: JsonSpot,
    }
    JsonSpot { inner_cone_angle: f32, outer_cone_angle: f32 = std::f32::consts::FRAC_PI_4 }
    JsonCamera { perspective: Option<JsonLens>, orthographic: Option<JsonLens> }
    JsonLens { yfov: f32, ymag: f32, znear: f32 }

    JsonMesh { name: String, primitives: Vec<JsonPrimitive>, weights: Vec<f32> }
    JsonPrimitive {
        attributes: Semantics,
        indices: Option<usize>,
        material: Option<usize>,
        mode: u32 = 4,
        targets: Vec<Semantics>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { draco as "KHR_draco_mesh_compression": Option<JsonDraco> }
    JsonDraco { buffer_view: Option<usize>, attributes: Semantics }

    JsonAnimation { name: String, channels: Vec<JsonChannel>, samplers: Vec<JsonKeys> }
    JsonChannel { sampler: Option<usize>, target: JsonTarget }
    JsonTarget { node: Option<usize>, path: String, extensions: TargetExtensions }
    TargetExtensions { pointer as "KHR_animation_pointer": JsonPointer }
    JsonPointer { pointer: String }
    JsonKeys { input: Option<usize>, output: Option<usize>, interpolation: Option<String> }

    JsonMaterial {
        name: String,
        pbr_metallic_roughness: JsonMetallic,
        normal_texture: Option<JsonMap>,
        occlusion_texture: Option<JsonMap>,
        emissive_texture: Option<JsonMap>,
        emissive_factor: [f32; 3],
        alpha_mode: Option<String>,
        alpha_cutoff: f32 = 0.5,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MaterialExtensions {
        unlit as "KHR_materials_unlit": Option<IgnoredAny>,
        glow as "KHR_materials_emissive_strength": JsonGlow,
        glass as "KHR_materials_transmission": JsonGlass,
        glossy as "KHR_materials_pbrSpecularGlossiness": Option<JsonGlossy>,
    }
    JsonGlow { emissive_strength: f32 = 1.0 }
    JsonGlass { transmission_factor: f32, transmission_texture: Option<IgnoredAny> }
    JsonMetallic {
        base_color_factor: [f32; 4] = [1.0; 4],
        base_color_texture: Option<JsonMap>,
        metallic_factor: f32 = 1.0,
        roughness_factor: f32 = 1.0,
        metallic_roughness_texture: Option<JsonMap>,
    }
    JsonGlossy {
        diffuse_factor: [f32; 4] = [1.0; 4],
        diffuse_texture: Option<JsonMap>,
        specular_factor: [f32; 3] = [1.0; 3],
        glossiness_factor: f32 = 1.0,
        specular_glossiness_texture: Option<JsonMap>,
    }
    JsonMap { index: Option<usize>, tex_coord: u32, scale: f32 = 1.0, strength: f32 = 1.0, extensions: MapExtensions }
    MapExtensions { transform as "KHR_texture_transform": JsonUvTransform }
    JsonUvTransform { offset: [f32; 2], rotation: f32, scale: [f32; 2] = [1.0; 2], tex_coord: Option<u32> }
    JsonTexture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions { webp as "EXT_texture_webp": JsonSource }
    JsonSource { source: Option<usize> }
    JsonSampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32 }
    JsonImage { name: String, uri: Option<String>, buffer_view: Option<usize> }

    JsonAccessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        kind as "type": String,
        sparse: Option<JsonSparse>,
    }
    JsonSparse { count: usize, indices: JsonSparseList, values: JsonSparseList }
    JsonSparseList { buffer_view: Option<usize>, byte_offset: usize, component_type: u32 }
    JsonView {
        buffer: Option<usize>,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: MeshoptExtensions,
    }
    JsonBuffer { uri: Option<String>, byte_length: usize, extensions: MeshoptExtensions }
    MeshoptExtensions {
        ext as "EXT_meshopt_compression": Option<JsonMeshopt>,
        khr as "KHR_meshopt_compression": Option<JsonMeshopt>,
    }
    JsonMeshopt {
        fallback: bool,
        buffer: Option<usize>,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
}

impl MeshoptExtensions {
    pub fn meshopt(&self) -> Option<&JsonMeshopt> {
        self.khr.as_ref().or(self.ext.as_ref())
    }
}

/// The entry that an index stands for. `kind` is what errors call it.
pub(super) fn find<'a, T>(list: &'a [T], kind: &str, index: impl Into<Option<usize>>) -> Result<&'a T, String> {
    let index = index.into().ok_or_else(|| format!("names no {kind}"))?;
    list.get(index).ok_or_else(|| format!("{kind} {index} is out of range: there are {}", list.len()))
}

impl JsonRoot {
    pub fn keep_only_scenery(&mut self) {
        self.animations.clear();
        for node in &mut self.nodes {
            (node.skin, node.camera, node.weights, node.extensions.light.light) = Default::default();
        }
        for mesh in &mut self.meshes {
            mesh.weights.clear();
            for primitive in &mut mesh.primitives {
                primitive.targets.clear();
                primitive.attributes.retain(|name, _| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"));
            }
        }
    }
}
