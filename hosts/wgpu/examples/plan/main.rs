//! wgpu draws its own boxes through portals, from a plan for which Embrasure needs no device. Only the validation here
//! is Vulkan's. It writes the PNG that it is given the name of.

#[path = "../common/mod.rs"]
mod common;
mod pipelines;

use std::ops::Range;

use embrasure::ash::vk;
use embrasure::glam::{Mat4, Quat};
use embrasure::host::{Phase, PlanTarget, Step, View, ViewPlan};
use embrasure::{Camera, DepthOrder, Frame, PortalClip};
use embrasure_hosts_scene::{BOXES, Result, SIZE, SKY, matrices, picture, portals};
use pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Instance, Pipelines, State, instance};
use wgpu::util::DeviceExt;

struct Draw {
    state: State,
    scissor: vk::Rect2D,
    stencil_reference: u32,
    vertices: Range<u32>,
    instances: Range<u32>,
}

fn plan() -> Result<ViewPlan> {
    let (view, projection) = matrices();
    let camera = Camera::custom(view, projection, DepthOrder::Standard).flipped_viewport(true);
    let target = PlanTarget::new(SIZE).depth_format(vk::Format::D32_SFLOAT_S8_UINT).portal_clip(PortalClip::Oblique);
    Ok(ViewPlan::new(&Frame::new(camera).world(&portals()?).background(SKY), target)?)
}

fn boxes_in(view: &View) -> impl Iterator<Item = Instance> {
    BOXES.into_iter().filter(|(space, ..)| *space == view.space).map(|(_, center, size, color)| {
        let world_from_box = Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, center);
        instance(color.extend(1.0), view.clip_from_world * world_from_box)
    })
}

/// A draw for each of the plan's steps that has something to show.
fn list_draws(plan: &ViewPlan) -> (Vec<Draw>, Vec<Instance>) {
    let (mut draws, mut all) = (Vec::new(), Vec::new());
    for step in &plan.steps {
        let first = all.len() as u32;
        let (view, state, stencil_reference, vertices) = match step {
            Step::Scene { view, phase: Phase::Opaque } => {
                let view = &plan.views[*view];
                all.extend(boxes_in(view));
                (view, State::of_boxes(view), view.stencil.reference, 0..36)
            }
            Step::Outline(outline) => {
                let (state, color) = State::of_outline(outline);
                all.push(instance(color, Mat4::IDENTITY));
                (&plan.views[outline.view], state, outline.stencil.reference.into(), outline.vertices.clone())
            }
            _ => continue,
        };
        draws.push(Draw {
            state,
            scissor: view.scissor,
            stencil_reference,
            vertices,
            instances: first..all.len() as u32,
        });
    }
    (draws, all)
}

fn cleared<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::Texture,
    depth: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    let [r, g, b, a] = SKY.to_linear().to_array().map(f64::from);
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: cleared(wgpu::Color { r, g, b, a }),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(cleared(1.0)),
            stencil_ops: Some(cleared(0)),
        }),
        ..Default::default()
    })
}

fn draw(adapter: &wgpu::Adapter) -> Result<Vec<u8>> {
    let wanted =
        wgpu::DeviceDescriptor { required_features: wgpu::Features::DEPTH32FLOAT_STENCIL8, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
    let color = device.create_texture(&common::describe(SIZE, COLOR_FORMAT));
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    let depth = device.create_texture(&wgpu::TextureDescriptor { usage, ..common::describe(SIZE, DEPTH_FORMAT) });
    let mut pipelines = Pipelines::new(&device);

    let plan = plan()?;
    let (draws, instances) = list_draws(&plan);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = begin_pass(&mut encoder, &color, &depth);
    for (slot, contents) in [(0, bytemuck::cast_slice(&instances)), (1, bytemuck::cast_slice(&plan.vertices))] {
        let buffer = wgpu::util::BufferInitDescriptor { label: None, contents, usage: wgpu::BufferUsages::VERTEX };
        pass.set_vertex_buffer(slot, device.create_buffer_init(&buffer).slice(..));
    }
    for Draw { state, scissor: vk::Rect2D { offset, extent }, stencil_reference, vertices, instances } in draws {
        pass.set_pipeline(pipelines.get(state));
        pass.set_scissor_rect(offset.x as u32, offset.y as u32, extent.width, extent.height);
        pass.set_stencil_reference(stencil_reference);
        pass.draw(vertices, instances);
    }
    drop(pass);
    queue.submit([encoder.finish()]);
    common::read(&device, &queue, &color)
}

fn main() -> Result {
    picture::save(
        std::env::args_os().nth(1).unwrap_or("wgpu-plan.png".into()).as_ref(),
        &common::validated(|_, adapter| draw(adapter))?,
    )
}
