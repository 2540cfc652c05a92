//! Records into a command buffer.
//!
//! Every call here is sound for the same reasons. The command buffer is recording, as `Encoder::new`'s caller
//! promised; and the handles passed come from this crate's own resources, which outlive the frame by retirement.

use std::sync::Mutex;

use ash::vk;
use bytemuck::Pod;

use super::descriptors::STAGES;
use super::timestamps::Timeline;
use super::{Gpu, Pipeline, RenderPass, Slice};

/// Forwards to `vkCmd*`.
macro_rules! record {
    ($self:ident.$command:ident($($argument:expr),*)) => {
        if !$self.is_rehearsal() {
            // SAFETY: see the module's documentation.
            unsafe { $self.gpu.device.$command($self.commands, $($argument),*) }
        }
    };
}

mod dynamic_state;
mod scopes;

/// A stage and what it does to memory: one side of a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Access(pub vk::PipelineStageFlags2, pub vk::AccessFlags2);

macro_rules! access {
    ($($stage:ident)|+, $($access:ident)|+) => {
        Access(
            vk::PipelineStageFlags2::from_raw($(vk::PipelineStageFlags2::$stage.as_raw())|+),
            vk::AccessFlags2::from_raw($(vk::AccessFlags2::$access.as_raw())|+),
        )
    };
}

impl Access {
    /// Whatever a host may do.
    pub const ANY: Self = access!(ALL_COMMANDS, MEMORY_READ | MEMORY_WRITE);
    pub const TRANSFER: Self = access!(ALL_TRANSFER, TRANSFER_READ | TRANSFER_WRITE);
    pub const COMPUTE: Self = access!(COMPUTE_SHADER, SHADER_READ | SHADER_WRITE);
    pub const SAMPLED: Self = access!(VERTEX_SHADER | FRAGMENT_SHADER | COMPUTE_SHADER, SHADER_READ);
    /// Any read of a buffer by a draw or a dispatch.
    pub const BUFFER_READ: Self = access!(
        VERTEX_INPUT | VERTEX_SHADER | FRAGMENT_SHADER | COMPUTE_SHADER,
        VERTEX_ATTRIBUTE_READ | INDEX_READ | UNIFORM_READ | SHADER_READ
    );
    pub const COLOR: Self = access!(COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_READ | COLOR_ATTACHMENT_WRITE);
    pub const DEPTH: Self = access!(
        EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS,
        DEPTH_STENCIL_ATTACHMENT_READ | DEPTH_STENCIL_ATTACHMENT_WRITE
    );
    pub const HOST_READ: Self = access!(HOST, HOST_READ);
}

/// An access to an image, and the layout that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageUse(pub Access, pub vk::ImageLayout);

impl ImageUse {
    pub const SAMPLED: Self = Self(Access::SAMPLED, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    pub const STORAGE: Self = Self(Access::COMPUTE, vk::ImageLayout::GENERAL);
    pub const COPY_FROM: Self = Self(Access::TRANSFER, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TO: Self = Self(Access::TRANSFER, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
    pub const COLOR: Self = Self(Access::COLOR, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL);
    pub const DEPTH: Self = Self(Access::DEPTH, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    /// As the source of a barrier: waits for this use, but lets the contents go.
    #[must_use]
    pub fn discarded(self) -> Self {
        Self(self.0, vk::ImageLayout::UNDEFINED)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DepthTest {
    pub compare: vk::CompareOp,
    pub write: bool,
}

pub(crate) struct Encoder {
    gpu: Gpu,
    timeline: Timeline,
    commands: vk::CommandBuffer,
    known: Mutex<dynamic_state::Known>,
}

impl Encoder {
    /// # Safety
    /// `commands` is recording for the current frame, on this thread alone, for as long as the encoder lives.
    pub(super) unsafe fn new(gpu: Gpu, timeline: Timeline, commands: vk::CommandBuffer) -> Self {
        Self { gpu, timeline, commands, known: Mutex::default() }
    }

    /// An encoder for another command buffer of the same frame.
    ///
    /// # Safety
    /// As for [`Self::new`].
    pub unsafe fn redirect(&self, commands: vk::CommandBuffer) -> Self {
        Self { gpu: self.gpu.clone(), timeline: self.timeline.clone(), commands, known: Mutex::default() }
    }

    pub fn raw(&self) -> vk::CommandBuffer {
        self.commands
    }

    /// Whether it has no command buffer, and so records nothing.
    pub fn is_rehearsal(&self) -> bool {
        self.commands == vk::CommandBuffer::null()
    }

    pub fn barrier(&self, from: Access, to: Access) {
        let barrier = vk::MemoryBarrier2::default().src_stage_mask(from.0).src_access_mask(from.1);
        let barrier = [barrier.dst_stage_mask(to.0).dst_access_mask(to.1)];
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default().memory_barriers(&barrier)));
    }

    /// A barrier on every level of a colour image.
    pub fn transition(&self, image: vk::Image, from: ImageUse, to: ImageUse) {
        self.transition_part(image, vk::ImageAspectFlags::COLOR, 0, vk::REMAINING_MIP_LEVELS, from, to);
    }

    pub fn transition_part(
        &self,
        image: vk::Image,
        aspects: vk::ImageAspectFlags,
        level: u32,
        levels: u32,
        from: ImageUse,
        to: ImageUse,
    ) {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects).base_mip_level(level).level_count(levels);
        self.transition_range(image, range.layer_count(1), from, to);
    }

    pub fn transition_range(&self, image: vk::Image, range: vk::ImageSubresourceRange, from: ImageUse, to: ImageUse) {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .image(image)
            .subresource_range(range)
            .src_stage_mask(from.0.0)
            .src_access_mask(from.0.1)
            .old_layout(from.1)
            .dst_stage_mask(to.0.0)
            .dst_access_mask(to.0.1)
            .new_layout(to.1)];
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default().image_memory_barriers(&barrier)));
    }

    pub fn copy_buffer(&self, from: Slice, to: vk::Buffer, offset: u64) {
        let region = vk::BufferCopy { src_offset: from.offset, dst_offset: offset, size: from.size };
        record!(self.cmd_copy_buffer(from.buffer, to, &[region]));
    }

    /// Copies tightly packed pixels into the top level of an image that is in [`ImageUse::COPY_TO`].
    pub fn copy_to_image(&self, from: Slice, to: vk::Image, area: vk::Rect2D) {
        record!(self.cmd_copy_buffer_to_image(
            from.buffer,
            to,
            ImageUse::COPY_TO.1,
            &[pixel_region(from.offset, area)]
        ));
    }

    pub fn copy_from_image(&self, from: vk::Image, area: vk::Rect2D, to: vk::Buffer) {
        record!(self.cmd_copy_image_to_buffer(from, ImageUse::COPY_FROM.1, to, &[pixel_region(0, area)]));
    }

    /// Copies the bits of `area` to the same place in another image.
    pub fn copy_image(&self, from: vk::Image, to: vk::Image, area: vk::Rect2D) {
        self.copy_layer((from, 0), (to, 0), area);
    }

    /// The same, between a layer of each.
    pub fn copy_layer(&self, (from, from_layer): (vk::Image, u32), (to, to_layer): (vk::Image, u32), area: vk::Rect2D) {
        let vk::BufferImageCopy { image_subresource: level, image_offset, image_extent, .. } = pixel_region(0, area);
        let region =
            vk::ImageCopy::default().src_subresource(level.base_array_layer(from_layer)).src_offset(image_offset);
        let region =
            region.dst_subresource(level.base_array_layer(to_layer)).dst_offset(image_offset).extent(image_extent);
        record!(self.cmd_copy_image(from, ImageUse::COPY_FROM.1, to, ImageUse::COPY_TO.1, &[region]));
    }

    /// Copies the whole of an image, which is as large as `area`, to that area of another.
    pub fn copy_whole_image(&self, from: vk::Image, to: vk::Image, area: vk::Rect2D) {
        let vk::BufferImageCopy { image_subresource, image_offset, image_extent, .. } = pixel_region(0, area);
        let region = vk::ImageCopy::default().src_subresource(image_subresource);
        let region = region.dst_subresource(image_subresource).dst_offset(image_offset).extent(image_extent);
        record!(self.cmd_copy_image(from, ImageUse::COPY_FROM.1, to, ImageUse::COPY_TO.1, &[region]));
    }

    /// Fills mip `level` of an image whose top level is `extent` by halving the level above.
    pub(super) fn halve(&self, image: vk::Image, extent: vk::Extent2D, level: u32) {
        let side = |length: u32, level: u32| (length >> level).max(1) as i32;
        let corners = |level| {
            [
                vk::Offset3D::default(),
                vk::Offset3D { x: side(extent.width, level), y: side(extent.height, level), z: 1 },
            ]
        };
        let blit = vk::ImageBlit::default().src_subresource(color_level(level - 1)).src_offsets(corners(level - 1));
        let blit = blit.dst_subresource(color_level(level)).dst_offsets(corners(level));
        record!(self.cmd_blit_image(
            image,
            ImageUse::COPY_FROM.1,
            image,
            ImageUse::COPY_TO.1,
            &[blit],
            vk::Filter::LINEAR
        ));
    }

    /// Zeroes an image that is in [`ImageUse::COPY_TO`].
    pub fn clear_image(&self, image: vk::Image, aspects: vk::ImageAspectFlags) {
        let range = [vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1).layer_count(1)];
        if aspects == vk::ImageAspectFlags::COLOR {
            record!(self.cmd_clear_color_image(image, ImageUse::COPY_TO.1, &Default::default(), &range));
        } else {
            record!(self.cmd_clear_depth_stencil_image(image, ImageUse::COPY_TO.1, &Default::default(), &range));
        }
    }

    pub fn begin_pass(&self, pass: &RenderPass) {
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: pass.clear_color } };
        let depth =
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: pass.clear_depth, stencil: 0 } };
        let clears = [color, depth];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass.layout.render_pass.raw)
            .framebuffer(pass.framebuffer)
            .render_area(pass.area)
            .clear_values(&clears[usize::from(pass.layout.colors().is_empty())..]);
        record!(self.cmd_begin_render_pass(&info, vk::SubpassContents::INLINE));
    }

    pub fn end_pass(&self) {
        record!(self.cmd_end_render_pass());
    }

    pub fn bind_pipeline(&self, pipeline: Pipeline) {
        record!(self.cmd_bind_pipeline(pipeline.bind_point, pipeline.raw));
    }

    pub fn bind_sets(&self, pipeline: Pipeline, first: u32, sets: &[vk::DescriptorSet], dynamic_offsets: &[u32]) {
        record!(self.cmd_bind_descriptor_sets(pipeline.bind_point, pipeline.layout, first, sets, dynamic_offsets));
    }

    pub fn push(&self, pipeline: Pipeline, constants: &impl Pod) {
        record!(self.cmd_push_constants(pipeline.layout, STAGES, 0, bytemuck::bytes_of(constants)));
    }

    pub fn bind_vertices(&self, binding: u32, vertices: Slice) {
        record!(self.cmd_bind_vertex_buffers(binding, &[vertices.buffer], &[vertices.offset]));
    }

    pub fn bind_indices(&self, indices: Slice, kind: vk::IndexType) {
        record!(self.cmd_bind_index_buffer(indices.buffer, indices.offset, kind));
    }

    pub fn set_viewport(&self, area: vk::Rect2D) {
        self.set_viewport_and_depths(area, [0.0, 1.0]);
    }

    pub fn set_viewport_and_depths(&self, area: vk::Rect2D, [least, greatest]: [f32; 2]) {
        let viewport = vk::Viewport::default().x(area.offset.x as f32).y(area.offset.y as f32);
        let viewport = viewport.min_depth(least).max_depth(greatest);
        self.set_raw_viewport(viewport.width(area.extent.width as f32).height(area.extent.height as f32));
    }

    pub fn set_raw_viewport(&self, viewport: vk::Viewport) {
        record!(self.cmd_set_viewport(0, &[viewport]));
    }

    pub fn set_scissor(&self, area: vk::Rect2D) {
        record!(self.cmd_set_scissor(0, &[area]));
    }

    pub fn draw(&self, vertices: std::ops::Range<u32>) {
        record!(self.cmd_draw(vertices.len() as u32, 1, vertices.start, 0));
    }

    /// Draws some `triangles` that need no vertices and pass no test.
    pub fn cover(&self, pipeline: Pipeline, set: vk::DescriptorSet, triangles: u32) {
        self.bind_pipeline(pipeline);
        self.bind_sets(pipeline, 0, &[set], &[]);
        self.set_culling(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        self.set_depth(None);
        self.set_stencil(None);
        self.draw(0..3 * triangles);
    }

    pub fn draw_indexed(&self, indices: std::ops::Range<u32>, instances: std::ops::Range<u32>) {
        record!(self.cmd_draw_indexed(indices.len() as u32, instances.len() as u32, indices.start, 0, instances.start));
        if self.gpu.facts.quirks.paces_draws {
            self.timestamp(self.timeline.drew(indices.len() as u64 / 3 * instances.len() as u64));
        }
    }

    pub fn dispatch(&self, groups_x: u32, groups_y: u32) {
        record!(self.cmd_dispatch(groups_x, groups_y, 1));
    }
}

fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

fn pixel_region(buffer_offset: u64, area: vk::Rect2D) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .buffer_offset(buffer_offset)
        .image_subresource(color_level(0))
        .image_offset(vk::Offset3D { x: area.offset.x, y: area.offset.y, z: 0 })
        .image_extent(area.extent.into())
}
