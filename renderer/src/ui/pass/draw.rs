//! Records a prepared canvas.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Mat4, Vec3, Vec4};

use super::CanvasTarget;
use crate::gpu::{DepthTest, Encoder, Pipeline, Slice};
use crate::ui::material::CallbackInfo;
use crate::ui::plan::{Batch, Levels, PlacedCallback, Step};
use crate::ui::rect::Rect;
use crate::{Extent, StencilState};

/// `EmbCanvas` in `canvas.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Push {
    clip_from_canvas: Mat4,
    /// The clip line, then the alpha cutoff.
    line_and_cutoff: Vec4,
}

/// One portal view of a canvas that stands in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CanvasView {
    /// From canvas pixels, with z = 0, to Vulkan's clip space.
    pub clip_from_canvas: Mat4,
    /// Keeps what has `dot(clip_line, (x, y, 1)) >= 0`.
    pub clip_line: Vec3,
    /// The stencil value inside the view.
    pub level: u8,
    pub depth_compare: vk::CompareOp,
}

pub(super) struct DrawCall {
    pub batch: Batch,
    pub pipeline: Pipeline,
    pub set: vk::DescriptorSet,
}

/// A canvas that is ready to be drawn in this frame, any number of times.
pub(crate) struct PreparedCanvas {
    pub(super) target: CanvasTarget,
    pub(super) vertices: Slice,
    pub(super) indices: Slice,
    pub(super) calls: Vec<DrawCall>,
    pub(super) callbacks: Vec<PlacedCallback>,
    pub(super) levels: u8,
}

impl PreparedCanvas {
    /// The stencil levels that it adds to its view's.
    pub fn stencil_levels(&self) -> u8 {
        self.levels
    }

    pub fn uses_stencil(&self) -> bool {
        self.calls.iter().any(|call| call.batch.state.step != Step::Paint(0))
    }

    pub fn draw_calls(&self) -> u32 {
        self.calls.len() as u32
    }

    pub fn triangles(&self) -> u64 {
        self.calls.last().map_or(0, |call| u64::from(call.batch.indices.end) / 3)
    }

    /// Draws it on the screen with its top left at `origin`. It sets its own viewport and scissor.
    pub fn draw(&self, encoder: &Encoder, origin: IVec2) {
        let scale = 2.0 / self.target.extent.as_vec2();
        let clip_from_canvas = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0)) * Mat4::from_scale(scale.extend(1.0));
        let levels = Levels::on_screen(self.target.bits, self.levels);
        let area = self.target.extent.at(origin);
        // A callback may change any state, so each run between two sets it all again.
        for run in self.calls.split_inclusive(|call| call.batch.state.callback.is_some()) {
            encoder.set_viewport(area);
            encoder.set_scissor(area);
            self.record(encoder, run, Push { clip_from_canvas, line_and_cutoff: Vec4::Z }, levels, None);
            if let Some(state) = run.last().map(|call| call.batch.state)
                && let Some(index) = state.callback
            {
                call_back(encoder, &self.callbacks[index], origin, levels.state(state.step));
            }
        }
    }

    /// Draws it in one view, whose viewport and scissor are set.
    pub fn draw_in_world(&self, encoder: &Encoder, view: &CanvasView) {
        let push = Push { clip_from_canvas: view.clip_from_canvas, line_and_cutoff: view.clip_line.extend(0.0) };
        let depth = DepthTest { compare: view.depth_compare, write: false };
        self.record(encoder, &self.calls, push, Levels::in_view(self.target.bits, view.level), Some(depth));
    }

    fn record(&self, encoder: &Encoder, calls: &[DrawCall], mut push: Push, levels: Levels, depth: Option<DepthTest>) {
        encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        encoder.bind_vertices(0, self.vertices);
        encoder.bind_indices(self.indices);
        let mut previous: Option<&DrawCall> = None;
        for call in calls.iter().filter(|call| call.batch.state.callback.is_none()) {
            let state = call.batch.state;
            if previous.is_none_or(|previous| previous.pipeline != call.pipeline) {
                encoder.bind_pipeline(call.pipeline);
            }
            if previous.is_none_or(|previous| previous.set != call.set) {
                encoder.bind_sets(call.pipeline, 0, &[call.set], &[]);
            }
            if previous.is_none_or(|previous| previous.batch.state.alpha_cutoff != state.alpha_cutoff) {
                push.line_and_cutoff.w = state.alpha_cutoff;
                encoder.push(call.pipeline, &push);
            }
            if previous.is_none_or(|previous| previous.batch.state.step != state.step) {
                // Masks ignore depth, so a pop undoes its push whatever stands in front.
                encoder.set_depth(depth.filter(|_| state.step.paints()));
                encoder.set_stencil(levels.state(state.step).filter(|_| self.target.layout.has_stencil()));
            }
            encoder.draw_indexed(call.batch.indices.clone(), 0..1);
            previous = Some(call);
        }
    }
}

fn call_back(encoder: &Encoder, placed: &PlacedCallback, origin: IVec2, stencil: Option<StencilState>) {
    let pixels = |rect: Rect| {
        // Every device's viewports reach this far.
        let [min, max] =
            [rect.min, rect.max].map(|corner| corner.round().as_ivec2().clamp(IVec2::splat(-8192), IVec2::splat(8191)));
        let size = (max - min).as_uvec2().min(glam::UVec2::splat(Extent::MAX_SIDE));
        Extent::new(size.x, size.y).at(origin + min)
    };
    let info = CallbackInfo {
        commands: encoder.raw(),
        viewport: pixels(placed.rect),
        scissor: pixels(placed.visible),
        stencil,
    };
    if info.scissor.extent.width > 0 && info.scissor.extent.height > 0 {
        encoder.set_viewport(info.viewport);
        encoder.set_scissor(info.scissor);
        encoder.set_depth(None);
        encoder.set_stencil(stencil);
        (placed.callback.0)(&info);
    }
}
