//! wgpu fixes all depth and stencil state but the reference in a pipeline, so there is one for each state.

use std::collections::HashMap;

use embrasure::ash::vk;
use embrasure::glam::{Mat4, Vec3, Vec4};
use embrasure::host::{OutlineDraw, OutlinePaint, View};
use embrasure::{Compare, StencilFace, StencilOp};

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32FloatStencil8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    /// The front face of boxes. Outlines have none.
    boxes: Option<wgpu::FrontFace>,
    depth_stencil: wgpu::DepthStencilState,
    /// With none, no colour is written.
    blend: Option<wgpu::BlendState>,
}

impl State {
    pub fn of_boxes(view: &View) -> Self {
        let is_mirrored = view.front_face == vk::FrontFace::CLOCKWISE;
        let read_mask = view.stencil.compare_mask as u8;
        let inside = StencilFace { compare: Compare::Equal, read_mask, write_mask: 0, ..StencilFace::default() };
        Self {
            boxes: Some(if is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw }),
            depth_stencil: depth_stencil(Compare::Less, true, inside),
            blend: Some(wgpu::BlendState::REPLACE),
        }
    }

    /// With the linear colour to draw it in.
    pub fn of_outline(draw: &OutlineDraw) -> (Self, Vec4) {
        use wgpu::{BlendComponent as Component, BlendFactor as Factor, BlendState as Blend};
        let sum = |src_factor, dst_factor| Component { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        let multiply = Blend { color: sum(Factor::Dst, Factor::Zero), alpha: sum(Factor::Zero, Factor::One) };
        let (blend, color) = match draw.paint {
            OutlinePaint::Replace(color) => (Some(Blend::REPLACE), color.to_linear()),
            OutlinePaint::Over(color) => (Some(Blend::ALPHA_BLENDING), color.to_linear()),
            OutlinePaint::Multiply(color) => (Some(multiply), color.to_linear()),
            _ => (None, Vec4::ZERO),
        };
        let depth_stencil = depth_stencil(draw.depth_compare, draw.writes_depth, draw.stencil);
        (Self { boxes: None, depth_stencil, blend }, color)
    }
}

fn depth_stencil(depth: Compare, writes_depth: bool, stencil: StencilFace) -> wgpu::DepthStencilState {
    let face = wgpu::StencilFaceState {
        compare: comparison(stencil.compare),
        fail_op: operation(stencil.fail),
        depth_fail_op: operation(stencil.depth_fail),
        pass_op: operation(stencil.pass),
    };
    let (read_mask, write_mask) = (stencil.read_mask.into(), stencil.write_mask.into());
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes_depth),
        depth_compare: Some(comparison(depth)),
        stencil: wgpu::StencilState { front: face, back: face, read_mask, write_mask },
        bias: Default::default(),
    }
}

fn comparison(compare: Compare) -> wgpu::CompareFunction {
    use wgpu::CompareFunction as Function;
    match compare {
        Compare::Never => Function::Never,
        Compare::Less => Function::Less,
        Compare::Equal => Function::Equal,
        Compare::LessEqual => Function::LessEqual,
        Compare::Greater => Function::Greater,
        Compare::NotEqual => Function::NotEqual,
        Compare::GreaterEqual => Function::GreaterEqual,
        Compare::Always => Function::Always,
    }
}

fn operation(op: StencilOp) -> wgpu::StencilOperation {
    use wgpu::StencilOperation as Operation;
    match op {
        StencilOp::Keep => Operation::Keep,
        StencilOp::Zero => Operation::Zero,
        StencilOp::Replace => Operation::Replace,
        StencilOp::IncrementClamp => Operation::IncrementClamp,
        StencilOp::DecrementClamp => Operation::DecrementClamp,
        StencilOp::Invert => Operation::Invert,
        StencilOp::IncrementWrap => Operation::IncrementWrap,
        StencilOp::DecrementWrap => Operation::DecrementWrap,
    }
}

/// What the first vertex buffer holds for each instance: its colour, and a box's `clip_from_local`.
pub type Instance = [Vec4; 5];

pub fn instance(color: Vec4, Mat4 { x_axis, y_axis, z_axis, w_axis }: Mat4) -> Instance {
    [color, x_axis, y_axis, z_axis, w_axis]
}

pub struct Pipelines {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    made: HashMap<State, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("shaders.wgsl"));
        Self { device: device.clone(), module, made: HashMap::new() }
    }

    pub fn get(&mut self, state: State) -> &wgpu::RenderPipeline {
        self.made.entry(state).or_insert_with_key(|state| create(&self.device, &self.module, state))
    }
}

fn create(device: &wgpu::Device, module: &wgpu::ShaderModule, state: &State) -> wgpu::RenderPipeline {
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
        ],
    };
    let outlines = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vec3>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![5 => Float32x3],
    };
    let buffers = [instances, outlines];
    let (entry, buffers) = if state.boxes.is_some() { ("box", &buffers[..1]) } else { ("outline", &buffers[..]) };
    let write_mask = if state.blend.is_some() { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
    let targets = &[Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend: state.blend, write_mask })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState {
            front_face: state.boxes.unwrap_or_default(),
            cull_mode: state.boxes.map(|_| wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(state.depth_stencil.clone()),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
