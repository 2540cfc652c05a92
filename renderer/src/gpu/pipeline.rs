//! What a pipeline is, and how one is compiled.
//!
//! Viewport, scissor, culling, winding, and all depth and stencil state are dynamic, so none of them is in the key.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ash::vk;
use embrasure_shaders::Spirv;

use super::pass_layout::PassName;
use super::{Gpu, Interface, Owned, PassLayout};
use crate::error::Result;
use crate::stencil::ColorMask;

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

    fn name(&self) -> &str {
        match self {
            Self::Builtin(spirv) => spirv.name,
            Self::Custom(code) => &code.name,
        }
    }

    fn module(&self, gpu: &Gpu) -> Result<Owned<vk::ShaderModule>> {
        let words = match self {
            Self::Builtin(spirv) => spirv.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect(),
            Self::Custom(code) => code.words.clone(),
        };
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: built-in modules come from shaderc, and whoever made a custom one vouched for it.
        gpu.own(self.name(), unsafe { gpu.device.create_shader_module(&info, None) })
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
    /// Adds its colour, whatever its alpha.
    Add,
    /// Multiplies the colour by its own.
    Multiply,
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
    /// A bit for each colour attachment after the first that the fragment stage replaces, by its location.
    pub further_outputs: u32,
    pub pass: PassLayout,
}

impl PipelineKey {
    /// For triangles that their vertex stage makes from nothing, and that replace what is there.
    pub fn covering(name: &'static str, interface: Interface, [vertex, fragment]: [Code; 2], pass: PassLayout) -> Self {
        let (constants, streams) = Default::default();
        let (fragment, blend, color_mask) = (Some(fragment), BlendState::Replace, ColorMask::ALL);
        Self { name, interface, vertex, fragment, constants, streams, blend, color_mask, further_outputs: 0, pass }
    }
}

/// A pipeline and its layout, good for the current frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub bind_point: vk::PipelineBindPoint,
}

/// A compute stage, and its specialization constants.
pub(super) type ComputeKey = (Code, Vec<u32>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum AnyPipelineKey {
    Graphics(Box<PipelineKey>),
    Compute(ComputeKey),
}

impl AnyPipelineKey {
    pub fn compile(
        &self,
        gpu: &Gpu,
        cache: vk::PipelineCache,
        layout: vk::PipelineLayout,
    ) -> Result<Owned<vk::Pipeline>> {
        let (code, constants) = match self {
            Self::Graphics(key) => return create_graphics(gpu, cache, key, layout),
            Self::Compute(key) => key,
        };
        let (module, entries) = (code.module(gpu)?, constant_entries(constants));
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
        let stage = stage(vk::ShaderStageFlags::COMPUTE, &module, &constants);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the module and layout are alive, and the layout is the one that the shader was written for.
        gpu.own(code.name(), first(unsafe { gpu.device.create_compute_pipelines(cache, &[info], None) }))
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
    use vk::BlendFactor as Factor;
    let (over, kept) = ([Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA], [Factor::ZERO, Factor::ONE]);
    let (color, alpha) = match key.blend {
        BlendState::Replace | BlendState::Over => (over, over),
        BlendState::Add => ([Factor::ONE; 2], kept),
        BlendState::Multiply => ([Factor::ZERO, Factor::SRC_COLOR], kept),
    };
    let state = |location: usize| match location {
        0 => vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(key.blend != BlendState::Replace && key.color_mask != ColorMask::NONE)
            .src_color_blend_factor(color[0])
            .dst_color_blend_factor(color[1])
            .src_alpha_blend_factor(alpha[0])
            .dst_alpha_blend_factor(alpha[1])
            .color_write_mask(key.color_mask.to_vk()),
        _ if key.further_outputs >> location & 1 != 0 => {
            vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)
        }
        _ => vk::PipelineColorBlendAttachmentState::default(),
    };
    (0..key.pass.colors().len()).map(state).collect()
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
