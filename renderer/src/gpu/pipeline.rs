//! Pipelines, made on first use and kept while they may be wanted again.
//!
//! Viewport, scissor, culling, winding, and all depth and stencil state are dynamic, so none of them is in the key.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ash::vk;
use embrasure_shaders::Spirv;
use rustc_hash::FxHashMap;

use super::pass_layout::PassName;
use super::{Gpu, Interface, Owned, PassLayout};
use crate::error::{Doing, Result};
use crate::stencil::ColorMask;

/// Unused pipelines are looked for once in this many frames.
const SWEEP_FRAMES: u64 = 32;
/// A host's render pass that nothing is drawn in for this many frames may be gone, and loses its pipelines.
const IDLE_PASS_FRAMES: u64 = 128;
/// So many of a host's passes keep theirs however long they are idle, such as a menu's.
const KEPT_IDLE_PASSES: usize = 8;
/// Beyond so many pipelines, those that have been unused for that long go too, the longest unused first.
const KEPT_IDLE_PIPELINES: usize = 2048;

/// A user's SPIR-V.
#[derive(Debug)]
pub(crate) struct CustomCode {
    pub name: String,
    pub words: Vec<u32>,
}

/// The SPIR-V of one stage, compared by identity.
#[derive(Clone, Debug)]
pub(crate) enum Code {
    Builtin(&'static Spirv),
    Custom(Arc<CustomCode>),
}

impl Code {
    fn address(&self) -> usize {
        match self {
            Self::Builtin(spirv) => std::ptr::from_ref(*spirv).addr(),
            Self::Custom(code) => Arc::as_ptr(code).addr(),
        }
    }

    fn module(&self, gpu: &Gpu) -> Result<Owned<vk::ShaderModule>> {
        let (name, words) = match self {
            Self::Builtin(spirv) => {
                (spirv.name, spirv.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
            }
            Self::Custom(code) => (code.name.as_str(), code.words.clone()),
        };
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: built-in modules come from shaderc, and whoever made a custom one vouched for it.
        gpu.own(name, unsafe { gpu.device.create_shader_module(&info, None) })
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Code {}

impl Hash for Code {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

/// How a fragment joins the attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BlendState {
    Replace,
    /// Premultiplied "over". A fragment with colour but no alpha adds.
    Over,
}

/// One vertex buffer binding. Its place in the key's list is its binding number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VertexStream {
    pub stride: u32,
    pub per_instance: bool,
    /// Location, format and offset.
    pub attributes: Vec<(u32, vk::Format, u32)>,
}

/// All that tells one graphics pipeline from another. Triangle lists only.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub name: &'static str,
    pub interface: Interface,
    pub vertex: Code,
    pub fragment: Option<Code>,
    /// Specialization constants for both stages, by `constant_id`.
    pub constants: Vec<u32>,
    pub streams: Vec<VertexStream>,
    pub blend: BlendState,
    pub color_mask: ColorMask,
    pub pass: PassLayout,
}

impl PipelineKey {
    /// For triangles that their vertex stage makes from nothing, and that replace what is there.
    pub fn covering(name: &'static str, interface: Interface, [vertex, fragment]: [Code; 2], pass: PassLayout) -> Self {
        let (constants, streams) = Default::default();
        let (fragment, blend, color_mask) = (Some(fragment), BlendState::Replace, ColorMask::ALL);
        Self { name, interface, vertex, fragment, constants, streams, blend, color_mask, pass }
    }
}

/// A pipeline and its layout, good for the current frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub bind_point: vk::PipelineBindPoint,
}

struct Kept {
    raw: Owned<vk::Pipeline>,
    layout: vk::PipelineLayout,
    used_in: u64,
}

pub(super) struct Pipelines {
    cache: Owned<vk::PipelineCache>,
    graphics: FxHashMap<PipelineKey, Kept>,
    compute: FxHashMap<(Code, Vec<u32>), Owned<vk::Pipeline>>,
    frames: u64,
    pub made: u64,
}

impl Pipelines {
    /// `saved` is what [`Self::save`] returned in an earlier run, or empty.
    pub fn new(gpu: &Gpu, saved: &[u8]) -> Result<Self> {
        let info = vk::PipelineCacheCreateInfo::default().initial_data(saved);
        // SAFETY: a driver checks the data's header and ignores what another driver saved.
        let cache = gpu.own("pipeline cache", unsafe { gpu.device.create_pipeline_cache(&info, None) })?;
        Ok(Self { cache, graphics: Default::default(), compute: Default::default(), frames: 0, made: 0 })
    }

    pub fn save(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        // SAFETY: the cache is alive.
        unsafe { gpu.device.get_pipeline_cache_data(self.cache.raw()) }.doing("reading the pipeline cache")
    }

    /// Retires the pipelines made from `code`.
    pub fn forget(&mut self, code: &Code) {
        self.graphics.retain(|key, _| key.vertex != *code && key.fragment.as_ref() != Some(code));
    }

    /// Retires the pipelines that are kept under a host's handle.
    pub fn forget_pass(&mut self, render_pass: vk::RenderPass) {
        self.graphics.retain(|key, _| key.pass.render_pass.name != PassName::Hosts(render_pass));
    }

    pub fn begin_frame(&mut self) {
        self.frames += 1;
        if !self.frames.is_multiple_of(SWEEP_FRAMES) {
            return;
        }
        let mut passes = FxHashMap::default();
        for (key, kept) in &self.graphics {
            if let name @ (PassName::Hosts(_) | PassName::HostsKey(_)) = key.pass.render_pass.name {
                let used_in = passes.entry(name).or_insert(0);
                *used_in = kept.used_in.max(*used_in);
            }
        }
        let oldest_pass = self.oldest_kept(passes.values().copied(), KEPT_IDLE_PASSES);
        let oldest = self.oldest_kept(self.graphics.values().map(|kept| kept.used_in), KEPT_IDLE_PIPELINES);
        self.graphics.retain(|key, kept| {
            kept.used_in >= oldest && passes.get(&key.pass.render_pass.name).is_none_or(|&used| used >= oldest_pass)
        });
    }

    /// The earliest last use that is kept: all that are not idle are, and the `count` latest that are.
    fn oldest_kept(&self, last_uses: impl Iterator<Item = u64>, count: usize) -> u64 {
        let mut idle: Vec<_> = last_uses.filter(|used_in| self.frames - used_in > IDLE_PASS_FRAMES).collect();
        idle.sort_unstable();
        idle.len().checked_sub(count + 1).map_or(0, |newest_dropped| idle[newest_dropped] + 1)
    }

    pub fn find(&mut self, key: &PipelineKey) -> Option<Pipeline> {
        let Kept { raw, layout, used_in } = self.graphics.get_mut(key)?;
        *used_in = self.frames;
        Some(Pipeline { raw: raw.raw(), layout: *layout, bind_point: vk::PipelineBindPoint::GRAPHICS })
    }

    pub fn create(&mut self, gpu: &Gpu, key: &PipelineKey, layout: vk::PipelineLayout) -> Result<Pipeline> {
        let owned = create_graphics(gpu, self.cache.raw(), key, layout)?;
        let raw = owned.raw();
        self.graphics.insert(key.clone(), Kept { raw: owned, layout, used_in: self.frames });
        self.made += 1;
        Ok(Pipeline { raw, layout, bind_point: vk::PipelineBindPoint::GRAPHICS })
    }

    pub fn compute(
        &mut self,
        gpu: &Gpu,
        spirv: &'static Spirv,
        constants: &[u32],
        layout: vk::PipelineLayout,
    ) -> Result<Pipeline> {
        let key = (Code::Builtin(spirv), constants.to_vec());
        if !self.compute.contains_key(&key) {
            let (module, entries) = (key.0.module(gpu)?, constant_entries(constants));
            let constants =
                vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
            let stage = stage(vk::ShaderStageFlags::COMPUTE, &module, &constants);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            // SAFETY: the module and layout are alive, and the layout is the one that the shader was written for.
            let created = unsafe { gpu.device.create_compute_pipelines(self.cache.raw(), &[info], None) };
            self.compute.insert(key.clone(), gpu.own(spirv.name, first(created))?);
            self.made += 1;
        }
        Ok(Pipeline { raw: self.compute[&key].raw(), layout, bind_point: vk::PipelineBindPoint::COMPUTE })
    }
}

fn first(created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>) -> Result<vk::Pipeline, vk::Result> {
    created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result)
}

fn constant_entries(constants: &[u32]) -> Vec<vk::SpecializationMapEntry> {
    (0..constants.len() as u32)
        .map(|id| vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 })
        .collect()
}

fn stage<'a>(
    stage: vk::ShaderStageFlags,
    module: &Owned<vk::ShaderModule>,
    constants: &'a vk::SpecializationInfo<'a>,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    vk::PipelineShaderStageCreateInfo::default()
        .stage(stage)
        .module(module.raw())
        .name(c"main")
        .specialization_info(constants)
}

fn blend_states(key: &PipelineKey) -> Vec<vk::PipelineColorBlendAttachmentState> {
    let mut states = vec![vk::PipelineColorBlendAttachmentState::default(); key.pass.colors().len()];
    if let Some(first) = states.first_mut() {
        *first = first
            .blend_enable(key.blend == BlendState::Over)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(key.color_mask.to_vk());
    }
    states
}

const DYNAMIC_STATES: [vk::DynamicState; 14] = [
    vk::DynamicState::VIEWPORT,
    vk::DynamicState::SCISSOR,
    vk::DynamicState::CULL_MODE,
    vk::DynamicState::FRONT_FACE,
    vk::DynamicState::DEPTH_TEST_ENABLE,
    vk::DynamicState::DEPTH_WRITE_ENABLE,
    vk::DynamicState::DEPTH_COMPARE_OP,
    vk::DynamicState::DEPTH_BIAS_ENABLE,
    vk::DynamicState::DEPTH_BIAS,
    vk::DynamicState::STENCIL_TEST_ENABLE,
    vk::DynamicState::STENCIL_OP,
    vk::DynamicState::STENCIL_COMPARE_MASK,
    vk::DynamicState::STENCIL_WRITE_MASK,
    vk::DynamicState::STENCIL_REFERENCE,
];

fn create_graphics(
    gpu: &Gpu,
    cache: vk::PipelineCache,
    key: &PipelineKey,
    layout: vk::PipelineLayout,
) -> Result<Owned<vk::Pipeline>> {
    let entries = constant_entries(&key.constants);
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&key.constants));
    let vertex = key.vertex.module(gpu)?;
    let fragment = key.fragment.as_ref().map(|code| code.module(gpu)).transpose()?;
    let mut stages = vec![stage(vk::ShaderStageFlags::VERTEX, &vertex, &constants)];
    stages.extend(fragment.iter().map(|module| stage(vk::ShaderStageFlags::FRAGMENT, module, &constants)));

    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stream) in (0..).zip(&key.streams) {
        let input_rate = if stream.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        bindings.push(vk::VertexInputBindingDescription { binding, stride: stream.stride, input_rate });
        let describe =
            |&(location, format, offset)| vk::VertexInputAttributeDescription { location, binding, format, offset };
        attributes.extend(stream.attributes.iter().map(describe));
    }
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(key.pass.msaa.into());
    let depth_stencil = vk::PipelineDepthStencilStateCreateInfo::default();
    let blends = blend_states(key);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&DYNAMIC_STATES);
    let aspect = |present: bool| if present { key.pass.depth_stencil } else { vk::Format::UNDEFINED };
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(key.pass.colors())
        .depth_attachment_format(aspect(key.pass.has_depth()))
        .stencil_attachment_format(aspect(key.pass.has_stencil()));
    let mut info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth_stencil)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .render_pass(key.pass.render_pass.raw)
        .subpass(key.pass.subpass);
    if key.pass.render_pass.name == PassName::DynamicRendering {
        info = info.push_next(&mut rendering);
    }
    // SAFETY: all that `info` points to is alive, and the pass layout is Embrasure's own or was checked.
    gpu.own(key.name, first(unsafe { gpu.device.create_graphics_pipelines(cache, &[info], None) }))
}
