//! Records a prepared canvas.

use std::ops::Range;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, IVec2, Mat4, Vec2, Vec3, Vec4};

use super::target::CanvasTarget;
use crate::extent::Extent;
use crate::gpu::{DepthTest, Encoder, Pipeline, Slice};
use crate::ui::material::{Callback, CallbackInfo};
use crate::ui::plan::steps::{Levels, StencilStep};
use crate::ui::rect::Rect;

/// `EmbCanvas` in `canvas.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CanvasPush {
    clip_from_canvas: Mat4,
    /// The clip line, then the alpha cutoff.
    line_and_cutoff: Vec4,
    haze: CanvasHaze,
}

/// The haze between an eye and a canvas, in that canvas's pixels.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CanvasHaze {
    /// A point, over the canvas at z = 0; or with `w` zero, the line whose values are the distances, negated.
    pub eye: Vec4,
    pub color_and_density: Vec4,
}

impl CanvasHaze {
    /// As `emb_fog_canvas` takes it, where each pixel has become `density` of them.
    fn for_shader(self, density: f32) -> Self {
        let eye = match self.eye.w == 0.0 {
            true => self.eye.with_z(self.eye.z * density),
            false => (self.eye.truncate() * density + Vec3::Z).extend(1.0),
        };
        Self { eye, color_and_density: self.color_and_density.with_w(self.color_and_density.w / density) }
    }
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
    pub haze: CanvasHaze,
}

pub(super) struct DrawCall {
    pub step: StencilStep,
    pub alpha_cutoff: f32,
    pub pipeline: Pipeline,
    pub set: vk::DescriptorSet,
    pub fog: vk::DescriptorSet,
    pub work: Work,
}

pub(super) enum Work {
    Draw {
        /// Vertices and indices.
        buffers: [Slice; 2],
        indices: Range<u32>,
        /// The transform and scissor of a mesh that the CPU has left as it was.
        placement: Option<(Affine2, Rect)>,
    },
    Callback {
        callback: Callback,
        rect: Rect,
        visible: Rect,
    },
}

/// A canvas that is ready to be drawn in this frame, any number of times.
pub(crate) struct PreparedCanvas {
    pub(super) target: CanvasTarget,
    pub(super) calls: Vec<DrawCall>,
    pub(super) levels: u8,
    /// Of what was drawn for it when it was prepared.
    pub layer_counts: CanvasCounts,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct CanvasCounts {
    pub draw_calls: u32,
    pub triangles: u64,
}

impl std::ops::Add for CanvasCounts {
    type Output = Self;
    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl std::ops::AddAssign for CanvasCounts {
    fn add_assign(&mut self, other: Self) {
        self.draw_calls += other.draw_calls;
        self.triangles += other.triangles;
    }
}

/// Where one drawing of a canvas goes.
struct Place {
    clip_from_canvas: Mat4,
    clip_line: Vec3,
    haze: CanvasHaze,
    levels: Levels,
    depth: Option<DepthTest>,
    /// Of the canvas in the attachment. `None` in the world, where the view owns the viewport and the scissor.
    origin: Option<IVec2>,
}

/// The state last set, so that only what changes is recorded.
#[derive(Default)]
struct BoundCanvasState {
    pipeline: Option<Pipeline>,
    set: Option<vk::DescriptorSet>,
    step: Option<StencilStep>,
    buffers: Option<[Slice; 2]>,
    constants: Option<(Affine2, f32)>,
    scissor: Option<Rect>,
}

/// Stores the value, and says whether it is new.
fn changes<T: Copy + PartialEq>(bound: &mut Option<T>, value: T) -> bool {
    bound.replace(value) != Some(value)
}

impl PreparedCanvas {
    pub fn empty(target: CanvasTarget) -> Self {
        Self { target, calls: Vec::new(), levels: 0, layer_counts: CanvasCounts::default() }
    }

    pub fn density(&self) -> f32 {
        self.target.density
    }

    /// The stencil levels that it adds to its view's.
    pub fn stencil_levels(&self) -> u8 {
        self.levels
    }

    pub fn uses_stencil(&self) -> bool {
        self.calls.iter().any(|call| call.step != StencilStep::Paint(0))
    }

    /// Leaves out the last pops, for a pass whose stencil is thrown away.
    #[must_use]
    pub fn without_cleanup(mut self) -> Self {
        while self.calls.pop_if(|call| matches!(call.step, StencilStep::Pop(_))).is_some() {}
        self
    }

    pub fn counts(&self) -> CanvasCounts {
        CanvasCounts { draw_calls: self.draw_calls(), triangles: self.triangles() }
    }

    fn draw_calls(&self) -> u32 {
        self.calls.len() as u32
    }

    fn triangles(&self) -> u64 {
        let count = |call: &DrawCall| match &call.work {
            Work::Draw { indices, .. } => indices.len() as u64 / 3,
            Work::Callback { .. } => 0,
        };
        self.calls.iter().map(count).sum()
    }

    /// Draws it on the screen with its top left at `origin`. It sets its own viewport and scissor.
    pub fn draw(&self, encoder: &Encoder, origin: IVec2) {
        let scale = 2.0 / self.target.extent.as_vec2();
        let clip_from_canvas = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0)) * Mat4::from_scale(scale.extend(1.0));
        let levels = Levels::on_screen(self.target.bits, self.levels);
        self.record(
            encoder,
            &Place {
                clip_from_canvas,
                clip_line: Vec3::Z,
                haze: CanvasHaze::default(),
                levels,
                depth: None,
                origin: Some(origin),
            },
        );
    }

    /// Draws it in one view, whose viewport and scissor are set.
    pub fn draw_in_world(&self, encoder: &Encoder, view: &CanvasView) {
        let CanvasView { clip_from_canvas, clip_line, level, depth_compare, haze } = *view;
        let haze = haze.for_shader(self.target.density);
        let to_recorded = Vec3::new(self.target.density.recip(), self.target.density.recip(), 1.0);
        let (clip_from_canvas, clip_line) = (clip_from_canvas * Mat4::from_scale(to_recorded), clip_line * to_recorded);
        let (levels, depth) =
            (Levels::in_view(self.target.bits, level), DepthTest { compare: depth_compare, write: false });
        self.record(encoder, &Place { clip_from_canvas, clip_line, haze, levels, depth: Some(depth), origin: None });
    }

    fn record(&self, encoder: &Encoder, place: &Place) {
        let whole = Rect { min: Vec2::ZERO, max: self.target.extent.as_vec2() };
        let mut bound = BoundCanvasState::default();
        for call in &self.calls {
            let stencil = || place.levels.state(call.step).filter(|_| self.target.layout.has_stencil());
            if changes(&mut bound.step, call.step) {
                // Masks ignore depth, so a pop undoes its push whatever stands in front.
                encoder.set_depth(place.depth.filter(|_| call.step.paints()));
                encoder.set_stencil(stencil());
            }
            match &call.work {
                Work::Draw { buffers, indices, placement } => {
                    if bound.pipeline.is_none() {
                        encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
                        place.origin.into_iter().for_each(|origin| encoder.set_viewport(pixels(whole, origin)));
                    }
                    bound.bind(encoder, call, *buffers, placement.unwrap_or((Affine2::IDENTITY, whole)), place);
                    encoder.draw_indexed(indices.clone(), 0..1);
                }
                Work::Callback { .. } if encoder.is_rehearsal() => {}
                Work::Callback { callback, rect, visible } => {
                    let [viewport, scissor] =
                        [*rect, *visible].map(|rect| pixels(rect, place.origin.unwrap_or_default()));
                    encoder.set_viewport(viewport);
                    encoder.set_scissor(scissor);
                    let layout = self.target.layout;
                    (callback.0)(&CallbackInfo {
                        commands: encoder.raw(),
                        viewport,
                        scissor,
                        stencil: stencil(),
                        render_pass: layout.raw_render_pass(),
                        subpass: layout.subpass,
                        color_format: layout.colors()[0],
                        depth_stencil_format: layout.depth_stencil,
                        samples: layout.msaa.into(),
                    });
                    // It may have changed anything.
                    encoder.forget_state();
                    bound = BoundCanvasState::default();
                }
            }
        }
    }
}

impl BoundCanvasState {
    fn bind(
        &mut self,
        encoder: &Encoder,
        call: &DrawCall,
        buffers: [Slice; 2],
        (transform, scissor): (Affine2, Rect),
        place: &Place,
    ) {
        if changes(&mut self.pipeline, call.pipeline) {
            encoder.bind_pipeline(call.pipeline);
        }
        if changes(&mut self.set, call.set) {
            encoder.bind_sets(call.pipeline, 0, &[call.set, call.fog], &[]);
        }
        if changes(&mut self.buffers, buffers) {
            encoder.bind_vertices(0, buffers[0]);
            encoder.bind_indices(buffers[1], vk::IndexType::UINT32);
        }
        if changes(&mut self.constants, (transform, call.alpha_cutoff)) {
            let [x, y, offset] = transform.to_cols_array_2d().map(|[x, y]| Vec4::new(x, y, 0.0, 0.0));
            let clip_from_canvas = place.clip_from_canvas * Mat4::from_cols(x, y, Vec4::Z, offset + Vec4::W);
            encoder.push(
                call.pipeline,
                &CanvasPush {
                    clip_from_canvas,
                    line_and_cutoff: place.clip_line.extend(call.alpha_cutoff),
                    haze: place.haze,
                },
            );
        }
        if let Some(origin) = place.origin.filter(|_| changes(&mut self.scissor, scissor)) {
            encoder.set_scissor(pixels(scissor, origin));
        }
    }
}

/// A rectangle of the canvas in the attachment, kept to a size that a viewport can have.
fn pixels(rect: Rect, origin: IVec2) -> vk::Rect2D {
    let longest = Vec2::splat(Extent::MAX_SIDE as f32);
    let (min, max) = (rect.min.round().max(-longest), rect.max.round());
    let size = (max - min).clamp(Vec2::ONE, longest).as_uvec2();
    Extent::new(size.x, size.y).at(origin + min.as_ivec2())
}
