//! The device with its caches and per-frame allocators: what a pass needs while it prepares.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use embrasure_shaders::Spirv;
use rustc_hash::FxHashMap;

use super::descriptors::Descriptors;
use super::pipeline_store::Pipelines;
use super::shelf::OpenShelf;
use super::stream::Stream;
use super::timestamps::Timeline;
use super::upload::Uploads;
use super::{
    Binding, Code, Encoder, Gpu, Interface, Msaa, Owned, PassLayout, Pipeline, PipelineKey, RenderPass, RenderPassKey,
    Sampler, Shelf, Slice, WarmUp,
};
use crate::error::{Error, Result, check_limit};
use crate::extent::Extent;

pub(crate) struct Context {
    pub gpu: Gpu,
    pub uploads: Uploads,
    pub timeline: Timeline,
    stream: Stream,
    staging: Stream,
    scratch: Stream,
    descriptors: Descriptors,
    shelf: Option<OpenShelf>,
    pipelines: Pipelines,
    samplers: FxHashMap<Sampler, Owned<vk::Sampler>>,
    render_passes: FxHashMap<RenderPassKey, Owned<vk::RenderPass>>,
    frame: u64,
    /// Whether a frame has begun and has not been submitted.
    recording: bool,
    last_submitted: Option<u64>,
    abandoned_frames: u64,
    frames_begun: u64,
}

impl Context {
    pub fn new(gpu: Gpu, saved_pipelines: &[u8]) -> Result<Self> {
        Ok(Self {
            pipelines: Pipelines::new(&gpu, saved_pipelines)?,
            gpu,
            uploads: Uploads::default(),
            timeline: Timeline::default(),
            stream: Stream::for_drawing(),
            staging: Stream::for_staging(),
            scratch: Stream::for_scratch(),
            descriptors: Descriptors::default(),
            shelf: None,
            samplers: FxHashMap::default(),
            render_passes: FxHashMap::default(),
            frame: 0,
            recording: false,
            last_submitted: None,
            abandoned_frames: 0,
            frames_begun: 0,
        })
    }

    /// # Safety
    /// The device has finished every frame up to `completed`.
    pub unsafe fn begin_frame(&mut self, current: u64, mut completed: Option<u64>) -> Result<()> {
        if self.is_rehearsing() {
            // Only a panic leaves one unfinished.
            drop(self.end_rehearsal());
        }
        if current < self.frame || Some(current) <= completed {
            let (last, done) = (self.frame, completed.map_or("none".into(), |frame| frame.to_string()));
            let why = format!("is {current}, but must be at least the last ({last}) and above the completed ({done})");
            return Err(Error::invalid("a frame's number", why));
        }
        if self.recording {
            self.abandoned_frames += 1;
            self.uploads.requeue();
            // A fence never reports an abandoned frame, which is as complete as the submitted ones before it.
            if completed >= self.last_submitted {
                completed = completed.max(Some(self.frame));
            }
        }
        (self.frame, self.recording) = (current, true);
        self.frames_begun += 1;
        for stream in [&mut self.stream, &mut self.staging, &mut self.scratch] {
            stream.begin_frame(current, completed);
        }
        self.pipelines.begin_frame();
        self.descriptors.begin_frame(&self.gpu, current, completed);
        self.timeline.begin_frame(&self.gpu, current, completed);
        // SAFETY: the caller's promise.
        unsafe { self.gpu.begin_frame(current, completed) };
        Ok(())
    }

    pub fn frame_submitted(&mut self) {
        if self.is_rehearsing() {
            return;
        }
        (self.recording, self.last_submitted) = (false, Some(self.frame));
        self.gpu.end_frame();
        self.uploads.frame_submitted();
        self.timeline.frame_submitted();
    }

    /// Makes the frame that has just begun one that records nothing, and only notes the pipelines that it lacks.
    pub fn begin_rehearsal(&mut self) {
        self.pipelines.begin_rehearsal();
    }

    pub fn is_rehearsing(&self) -> bool {
        self.pipelines.is_rehearsing()
    }

    /// Abandons that frame.
    pub fn end_rehearsal(&mut self) -> WarmUp {
        (self.recording, self.abandoned_frames) = (false, self.abandoned_frames + 1);
        self.uploads.requeue();
        self.gpu.end_frame();
        self.pipelines.end_rehearsal(&self.gpu)
    }

    /// The current frame's number.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Differs after each beginning of a frame, even of one with the same number.
    pub fn recording_id(&self) -> u64 {
        self.frames_begun
    }

    /// Rises whenever recorded commands were never run. Whoever keeps results on the GPU must then make them again.
    pub fn abandoned_frames(&self) -> u64 {
        self.abandoned_frames
    }

    /// # Safety
    /// `commands` is recording for the current frame, on this thread alone, for as long as the encoder lives.
    pub unsafe fn encoder(&self, commands: vk::CommandBuffer) -> Result<Encoder> {
        if !self.recording {
            return Err(Error::invalid("recording", "needs a frame; call begin_frame first"));
        }
        let commands = if self.is_rehearsing() { vk::CommandBuffer::null() } else { commands };
        // SAFETY: the caller's promise.
        Ok(unsafe { Encoder::new(self.gpu.clone(), self.timeline.clone(), commands) })
    }

    /// Records the waiting uploads, outside any render pass.
    pub fn flush_uploads(&mut self, encoder: &Encoder) -> Result<()> {
        let mut written = self.uploads.flush(&self.gpu, &mut self.staging, encoder)?;
        written.retain(|image| image.weighs_by_alpha());
        let _scope = (!written.is_empty()).then(|| encoder.scope("mipmaps"));
        written.iter().try_for_each(|image| self.weigh_mipmaps(encoder, image))
    }

    /// Copies `data` to memory that this frame may use as vertices, indices, uniforms, storage or a copy's source.
    pub fn stream<T: Pod>(&mut self, data: &[T]) -> Result<Slice> {
        self.stream.push(&self.gpu, bytemuck::cast_slice(data))
    }

    /// As [`Self::stream`], but has `write` fill `length` bytes in place.
    pub fn stream_with(&mut self, length: usize, write: impl FnOnce(&mut [u8])) -> Result<Slice> {
        self.stream.push_with(&self.gpu, length, write)
    }

    /// Device memory that a shader of this frame may fill with vertices.
    pub fn scratch(&mut self, length: usize) -> Result<Slice> {
        self.scratch.reserve(&self.gpu, length)
    }

    /// A set for this frame, whose layout is the kinds of `bindings` in order.
    pub fn descriptor_set(&mut self, name: &str, bindings: &[Binding]) -> Result<vk::DescriptorSet> {
        self.descriptors.set(&self.gpu, name, bindings)
    }

    /// A set for each of the `blocks`, which `bind` describes once they are stored. The sets last as long as the shelf.
    pub fn lasting_sets<const N: usize>(
        &mut self,
        blocks: [&[u8]; N],
        bind: impl FnOnce([Slice; N]) -> [Vec<Binding>; N],
    ) -> Result<([vk::DescriptorSet; N], Arc<Shelf>)> {
        let open = OpenShelf::with_room(self.shelf.take(), &self.gpu, &blocks)?;
        let (open, mut sets) = (self.shelf.insert(open), [vk::DescriptorSet::null(); N]);
        for (set, bindings) in sets.iter_mut().zip(bind(blocks.map(|block| open.store(block)))) {
            *set = open.set(&self.gpu, &mut self.descriptors, &bindings)?;
        }
        Ok((sets, open.shelf.clone()))
    }

    /// As [`Self::stream`], for at least one texel of `format`. `what` names their number in an error.
    pub fn stream_texels<T: Pod>(
        &mut self,
        what: &'static str,
        format: vk::Format,
        texels: &[T],
    ) -> Result<vk::BufferView> {
        check_limit(what, texels.len(), self.gpu.facts.limits.max_texel_buffer_elements as usize)?;
        let Slice { buffer, offset, .. } = self.stream(texels)?;
        let info = vk::BufferViewCreateInfo::default().buffer(buffer).format(format).offset(offset);
        // SAFETY: the range was just filled, at an offset that suits any device, and outlives the frame.
        let created = unsafe { self.gpu.device.create_buffer_view(&info.range(size_of_val(texels) as u64), None) };
        // Retired at once, so it lasts just this frame.
        Ok(self.gpu.own(what, created)?.raw())
    }

    pub fn pipeline(&mut self, key: &PipelineKey) -> Result<Pipeline> {
        self.pipeline_or(key, [])
    }

    /// After a warm-up, one of the `stand_ins` will do in place of compiling. They draw the same, at more cost.
    pub fn pipeline_or(
        &mut self,
        key: &PipelineKey,
        stand_ins: impl IntoIterator<Item = PipelineKey>,
    ) -> Result<Pipeline> {
        if let Some(pipeline) = self.pipelines.find(key) {
            return Ok(pipeline);
        }
        if self.pipelines.has_stand_ins()
            && let Some(pipeline) = stand_ins.into_iter().find_map(|key| self.pipelines.find(&key))
        {
            return Ok(pipeline);
        }
        let layout = self.descriptors.pipeline_layout(&self.gpu, key.name, key.interface)?;
        self.pipelines.graphics(&self.gpu, key, layout)
    }

    pub fn compute_pipeline(
        &mut self,
        spirv: &'static Spirv,
        interface: Interface,
        constants: &[u32],
    ) -> Result<Pipeline> {
        let layout = self.descriptors.pipeline_layout(&self.gpu, spirv.name, interface)?;
        self.pipelines.compute(&self.gpu, (Code::Builtin(spirv), constants.to_vec()), layout)
    }

    pub fn forget_pipelines(&mut self, code: &Code) {
        self.pipelines.forget(code);
    }

    pub fn forget_render_pass(&mut self, render_pass: vk::RenderPass) {
        self.pipelines.forget_pass(render_pass);
    }

    pub fn pipelines_made(&self) -> u64 {
        self.pipelines.made
    }

    pub fn save_pipelines(&self) -> Result<Vec<u8>> {
        self.pipelines.save(&self.gpu)
    }

    pub fn sampler(&mut self, sampler: Sampler) -> Result<vk::Sampler> {
        if !self.samplers.contains_key(&sampler) {
            self.samplers.insert(sampler, sampler.create(&self.gpu)?);
        }
        Ok(self.samplers[&sampler].raw())
    }

    fn raw_pass(&mut self, key: RenderPassKey) -> Result<vk::RenderPass> {
        if !self.render_passes.contains_key(&key) {
            self.render_passes.insert(key, key.create(&self.gpu)?);
        }
        Ok(self.render_passes[&key].raw())
    }

    /// The layout for pipelines that draw in this pass, whatever it loads, stores and resolves: with one subpass,
    /// Vulkan counts all those as compatible.
    pub fn pass_layout(&mut self, color: vk::Format, depth: Option<vk::Format>, msaa: Msaa) -> Result<PassLayout> {
        self.layout_of(RenderPassKey::overwriting("pipeline compatibility", color, depth, msaa))
    }

    /// The layout for pipelines that draw in such a pass.
    pub fn layout_of(&mut self, key: RenderPassKey) -> Result<PassLayout> {
        Ok(key.layout(self.raw_pass(key)?))
    }

    /// A pass over `area` of `views` (colour, depth, resolve), which are `extent` in size. It clears to zeroes.
    pub fn render_pass(
        &mut self,
        key: RenderPassKey,
        views: &[vk::ImageView],
        extent: Extent,
        area: vk::Rect2D,
    ) -> Result<RenderPass> {
        let raw = self.raw_pass(key)?;
        let info = vk::FramebufferCreateInfo::default().render_pass(raw).attachments(views).layers(1);
        let info = info.width(extent.width).height(extent.height);
        // SAFETY: the views match the key's attachments and outlive the frame.
        let created = unsafe { self.gpu.device.create_framebuffer(&info, None) };
        // Retired at once, so it lasts just this frame: a cache could outlive the host's images.
        let framebuffer = self.gpu.own(key.name, created)?.raw();
        Ok(RenderPass { layout: key.layout(raw), framebuffer, area, clear_color: [0.0; 4], clear_depth: 0.0 })
    }
}
