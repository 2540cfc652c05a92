//! Draws that make one layer from another: shrinking, blurring, recolouring and blend modes.

use std::collections::hash_map::Entry;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use embrasure_shaders::ui::FILTER_FRAG;
use embrasure_shaders::world::COPY_VERT;
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Binding, BindingKind, Code, Context, Encoder, Interface, PassLayout, Pipeline, PipelineKey, Sampler};
use crate::ui::group::GroupEffect;
use crate::ui::plan::layers::graph::{FilterJob, FilterKernel, Layer};

/// The source and the backdrop.
const INTERFACE: Interface =
    Interface { sets: &[&[BindingKind::Texture, BindingKind::Texture]], push_bytes: size_of::<FilterPush>() as u32 };

/// `Job` in `filter.frag`, which says what the last two hold for each kernel.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct FilterPush {
    source_from_pixel: Vec4,
    readable: Vec4,
    step: Vec4,
    values: [Vec4; 5],
}

pub(super) struct FilterDraw {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    area: vk::Rect2D,
    push: FilterPush,
}

impl FilterDraw {
    /// `sheets` are the views of the images that the layers lie in.
    pub fn prepare(
        context: &mut Context,
        jobs: &[FilterJob],
        layers: &[Layer],
        sheets: &[vk::ImageView],
        pass: PassLayout,
    ) -> Result<Vec<Self>> {
        let (mut sets, mut draws) = (FxHashMap::default(), Vec::with_capacity(jobs.len()));
        for job in jobs {
            let (constants, push) = describe(job, layers);
            let second = if let FilterKernel::Mix { backdrop, .. } = job.kernel { backdrop } else { job.source };
            let views = [job.source, second].map(|layer| sheets[layers[layer].sheet.unwrap_or_default()]);
            if let Entry::Vacant(entry) = sets.entry(views) {
                let sampler = context.sampler(Sampler::clamped())?;
                let set =
                    context.descriptor_set("canvas filter", &views.map(|view| Binding::texture(view, sampler)))?;
                entry.insert(set);
            }
            let stages = [Code::Builtin(&COPY_VERT), Code::Builtin(&FILTER_FRAG)];
            let key = PipelineKey::covering("canvas filter", INTERFACE, stages, pass);
            let pipeline = context.pipeline(&PipelineKey { constants: constants.to_vec(), ..key })?;
            let (origin, size) = (layers[job.destination].origin, layers[job.destination].area.size().as_uvec2());
            draws.push(Self {
                pipeline,
                set: sets[&views],
                area: Extent::new(size.x, size.y).at(origin.as_ivec2()),
                push,
            });
        }
        draws.sort_by_key(|draw| (draw.pipeline.raw, draw.set));
        Ok(draws)
    }

    pub fn record(draws: &[Self], encoder: &Encoder) {
        for run in draws.chunk_by(|a, b| (a.pipeline, a.set) == (b.pipeline, b.set)) {
            encoder.bind_pipeline(run[0].pipeline);
            encoder.bind_sets(run[0].pipeline, 0, &[run[0].set], &[]);
            encoder.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
            encoder.set_depth(None);
            encoder.set_stencil(None);
            for draw in run {
                encoder.push(draw.pipeline, &draw.push);
                encoder.set_viewport(draw.area);
                encoder.set_scissor(draw.area);
                encoder.draw(0..3);
            }
        }
    }
}

/// The shader's constants: the kernel, its two options, and whether it reads and writes linear light.
fn describe(job: &FilterJob, layers: &[Layer]) -> ([u32; 5], FilterPush) {
    let (source, destination) = (&layers[job.source], &layers[job.destination]);
    let from_pixel = |layer: &Layer| {
        let ratio = layer.scale / destination.scale;
        Vec4::from((ratio / layer.sheet_size, (layer.shift() - destination.shift() * ratio) / layer.sheet_size))
    };
    let (texel, readable) = (source.sheet_size.recip(), source.sampled(job.edge));
    let readable = Vec4::from((readable.min * texel, readable.max * texel));
    let mut push = FilterPush { source_from_pixel: from_pixel(source), readable, ..FilterPush::default() };
    let (kernel, [first, second], linear_light) = match job.kernel {
        FilterKernel::Shrink { linear_light } => {
            push.step = Vec4::from((texel, Vec2::ZERO));
            // Filtering makes each tap the average of two texels.
            (0, (source.scale / destination.scale / 2.0).max(Vec2::ONE).as_uvec2().to_array(), [linear_light; 2])
        }
        FilterKernel::Blur { axis, sigma, linear_light } => {
            let weight = |distance: f32| (-0.5 * (distance / sigma).powi(2)).exp();
            // A filtered tap between two texels takes both by their weights.
            let pair = |index: usize| {
                let near = (2 * index + 1) as f32;
                let both = (weight(near) + weight(near + 1.0)).max(f32::MIN_POSITIVE);
                Vec2::new(near + weight(near + 1.0) / both, both)
            };
            let count = ((sigma * GroupEffect::REACH / 4.0).ceil() as usize).min(push.values.len());
            let total = 1.0 + 2.0 * (0..2 * count).map(|index| pair(index).y).sum::<f32>();
            let normalised = |index| pair(index) / Vec2::new(1.0, total);
            push.values = std::array::from_fn(|index| Vec4::from((normalised(2 * index), normalised(2 * index + 1))));
            push.step = Vec4::from((texel * axis, total.recip(), 0.0));
            (1, [count as u32, 0], [linear_light; 2])
        }
        FilterKernel::Recolor(ref matrix) => {
            push.values = matrix.columns;
            (2, [0; 2], matrix.linear_light)
        }
        FilterKernel::Mix { mode, backdrop } => {
            push.step = from_pixel(&layers[backdrop]);
            (3, [mode as u32, 0], [false; 2])
        }
    };
    ([kernel, first, second, linear_light[0].into(), linear_light[1].into()], push)
}
