//! Records a frame.

mod attachments;
mod canvases;
mod copy;
mod host_device;
mod in_passes;
mod prepared;
mod prepared_world;
mod profiling;
mod screen_canvas;
mod target;
mod view;
mod view_plan;
mod whole_frame;
mod whole_world;
mod world;
mod world_memory;

use ash::vk;
use glam::IVec2;

use attachments::Attachments;
pub use host_device::HostDevice;
pub use in_passes::PassRole;
pub use prepared::{HostDepth, Prepared, PreparedFog};
use prepared_world::PreparedWorld;
pub use profiling::HostScope;
pub use target::Target;
pub use view::View;
pub use view_plan::{PlanTarget, Step, ViewPlan};
use whole_frame::WholeFrame;
use whole_world::WholeWorld;
use world::Underlay;
use world_memory::WorldMemory;

use crate::error::{Error, Result};
use crate::gpu::{DepthFormat, Encoder, Gpu, Msaa, WarmUp};
use crate::options::Options;
use crate::pass::fog;
use crate::plan::{PortalClip, tinted};
use crate::resources::Resources;
use crate::scene::{Camera, Frame};
use crate::timing::{FrameStats, Profiler};
use crate::ui::pass::CanvasCounts;

/// The core: it records into a host's command buffers, and never submits or waits.
///
/// Each frame, call [`begin_frame`](Self::begin_frame), then [`render`](Self::render) or [`prepare`](Self::prepare) as
/// often as you like, submit, and call [`frame_submitted`](Self::frame_submitted). Command buffers go to one queue, in
/// the order in which they were recorded.
pub struct Renderer {
    resources: Resources,
    /// That of the resources which it was made with. Safe code can swap them for another renderer's.
    gpu: Gpu,
    /// Whether a [`Standalone`](crate::Standalone) submits its frames, and so alone may say that it has.
    pub(crate) standalone: bool,
    worlds: WorldMemory,
    attachments: Attachments,
    profiler: Profiler,
    msaa: Msaa,
    portal_clip: PortalClip,
}

impl Renderer {
    /// Adopts a host's device.
    ///
    /// # Safety
    /// `host` is true to the device, which outlives the renderer, its resources and all that it prepares. Before those
    /// are dropped, the device has finished every frame. Unless both kinds of robust access are enabled, no custom
    /// shader reads outside its buffers and images.
    pub unsafe fn new(host: HostDevice<'_>, options: &Options) -> Result<Self> {
        if !(64..=8192).contains(&options.shadow_map_side) {
            return Err(Error::invalid(
                "shadow_map_side",
                format_args!("must be from 64 to 8192, not {}", options.shadow_map_side),
            ));
        }
        // SAFETY: the caller's promise.
        let mut context = unsafe { host.into_context(options.depth_format) }?;
        context.gpu.facts.check_msaa(options.msaa)?;
        let portal_clip = PortalClip::choose(options.portal_clip, context.gpu.facts.enabled.shader_clip_distance)?;
        Ok(Self {
            gpu: context.gpu.clone(),
            standalone: false,
            worlds: WorldMemory::new(&mut context, options.shadow_map_side)?,
            resources: Resources::new(context)?,
            attachments: Attachments::default(),
            profiler: Profiler::new(),
            msaa: options.msaa,
            portal_clip,
        })
    }

    /// Its meshes, materials, textures, shaders and fogs.
    pub fn resources(&mut self) -> &mut Resources {
        &mut self.resources
    }

    /// Starts frame number `current`, and frees what only the frames up to `completed` were using.
    ///
    /// If the frame before was not marked as submitted it counts as abandoned, and its uploads are recorded again.
    ///
    /// # Safety
    /// The device has finished every submitted frame up to `completed`. An abandoned frame is never submitted,
    /// and [`Self::frame_submitted`] is called only for one that was.
    pub unsafe fn begin_frame(&mut self, current: u64, completed: Option<u64>) -> Result<()> {
        self.check_on(&self.gpu)?;
        // SAFETY: the caller's promise.
        unsafe { self.resources.context.begin_frame(current, completed) }?;
        self.worlds.begin_frame(current);
        self.attachments.begin_frame(current);
        self.resources.ui.begin_frame(&self.resources.context);
        Ok(())
    }

    /// Says that all that was recorded since [`Self::begin_frame`] has been submitted, that of failed calls too.
    ///
    /// On the renderer of a [`Standalone`](crate::Standalone), which knows what it has submitted, it does nothing.
    pub fn frame_submitted(&mut self) {
        if !self.standalone && self.check_on(&self.gpu).is_ok() {
            self.resources.context.frame_submitted();
        }
    }

    /// Frees the pipelines that were made for a render pass, so that one with the same handle cannot inherit them.
    pub fn forget_render_pass(&mut self, render_pass: vk::RenderPass) {
        self.resources.context.forget_render_pass(render_pass);
    }

    /// Fails unless both it and its resources were made on `gpu`.
    pub(crate) fn check_on(&self, gpu: &Gpu) -> Result<()> {
        if self.gpu == *gpu && self.resources.context.gpu == *gpu {
            return Ok(());
        }
        Err(Error::invalid("the renderer", "or its Resources were swapped for another's; swap them back to draw"))
    }

    /// Records a whole frame to `target`, in render passes of Embrasure's own.
    ///
    /// # Safety
    /// `commands` is recording, outside any render pass, and `target` is true to its image.
    pub unsafe fn render(
        &mut self,
        commands: vk::CommandBuffer,
        frame: &Frame<'_>,
        target: &Target,
    ) -> Result<FrameStats> {
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.start(commands, frame) }?;
        let image = target.resolve(&mut self.resources)?;
        let (underlay, area) = (if image.keep { Underlay::Color } else { Underlay::Clear }, image.area);
        let passes = WholeWorld::new(&mut self.resources.context, frame, &image, self.msaa)?;
        let world = self.prepare_world(&encoder, frame, &passes.passes, area, underlay)?;
        let (mut whole, Self { resources, attachments, msaa, .. }) = (WholeFrame::new(image), &mut *self);
        let listed =
            world.as_ref().map(|world| passes.list(&mut whole, (&mut resources.context, attachments), frame, world));
        let other_draws = listed.transpose()?.unwrap_or(0);
        let ui = screen_canvas::list(&mut whole, resources, attachments, &encoder, frame, *msaa)?;
        let background = tinted(frame.background, 0, frame.tint());
        let passes =
            whole.finish(&mut resources.context, attachments, |layout| layout.output(background).to_array())?;
        resources.context.flush_uploads(&encoder)?;

        // Nothing below can fail, so a failed call never leaves the target half drawn.
        passes.record(&encoder);
        Ok(self.count(world.as_ref(), ui, other_draws))
    }

    /// Records a frame for each of two eyes, each to its own target, such as the layers of one image. The frame's camera
    /// is the head, from which each eye is [carried](crate::World::eye) through any portal between them.
    ///
    /// # Safety
    /// As for [`Self::render`], for both targets.
    pub unsafe fn render_stereo(
        &mut self,
        commands: vk::CommandBuffer,
        frame: &Frame<'_>,
        eyes: [(Camera, Target); 2],
    ) -> Result<[FrameStats; 2]> {
        let head = frame.camera.ok_or_else(|| Error::invalid("a stereo frame", "needs a camera, which is the head"))?;
        let [left, right] = eyes.map(|(eye, _)| frame.world.map_or(Ok(eye), |world| world.eye(&head, eye)));
        let (cameras, mut stats) = ([left?, right?], [FrameStats::default(); 2]);
        for ((camera, (_, target)), stats) in cameras.into_iter().zip(eyes).zip(&mut stats) {
            let mut frame = *frame;
            frame.camera = Some(camera);
            // SAFETY: the caller's promise.
            *stats = unsafe { self.render(commands, &frame, &target) }?;
        }
        Ok(stats)
    }

    /// Finds the pipelines that some frames would need, and compiles none: the result does that, on any thread.
    ///
    /// `record` makes the calls to [`Self::render`] or [`Self::prepare`] that the real frames will, with the null command
    /// buffer that it is given. They record nothing. Each finds what its world needs from any place, so every kind of
    /// object, lamp and portal that will appear should be in it somewhere.
    ///
    /// # Safety
    /// It is called between frames: one that was begun and not submitted is abandoned. Nothing that `record` prepares is
    /// drawn, and the render passes that it names outlive the result.
    pub unsafe fn rehearse(
        &mut self,
        record: impl FnOnce(&mut Self, vk::CommandBuffer) -> Result<()>,
    ) -> Result<WarmUp> {
        // SAFETY: no frame is said to be complete, and the caller vouches for any that is abandoned.
        unsafe { self.begin_frame(self.resources.context.frame(), None) }?;
        self.resources.context.begin_rehearsal();
        let recorded = record(self, vk::CommandBuffer::null()).and_then(|()| self.check_on(&self.gpu));
        let warm_up = self.check_on(&self.gpu).map(|()| self.resources.context.end_rehearsal());
        recorded.and(warm_up)
    }

    /// Records what was waiting for a command buffer.
    ///
    /// # Safety
    /// `commands` is recording, outside any render pass.
    unsafe fn start(&mut self, commands: vk::CommandBuffer, frame: &Frame<'_>) -> Result<Encoder> {
        self.check_on(&self.gpu)?;
        frame.check()?;
        let context = &mut self.resources.context;
        // SAFETY: the caller's promise.
        let encoder = unsafe { context.encoder(commands) }?;
        encoder.arm_timeline()?;
        context.flush_uploads(&encoder)?;
        fog::blur::record(&mut self.resources.context, &mut self.resources.fogs, &encoder)?;
        Ok(encoder)
    }

    fn count(&mut self, world: Option<&PreparedWorld>, ui: CanvasCounts, other_draws: u32) -> FrameStats {
        let mut stats = world.map(PreparedWorld::stats).unwrap_or_default();
        stats.ui_draw_calls += ui.draw_calls;
        stats.draw_calls += stats.ui_draw_calls + other_draws;
        stats.triangles += ui.triangles;
        let context = &self.resources.context;
        let memory = context.gpu.memory_use();
        (stats.gpu_bytes, stats.attachment_bytes) = (memory.bytes, self.attachments.bytes());
        stats.shadow_bytes = self.worlds.shadow_bytes();
        (stats.allocations_made, stats.pipelines_made) = (memory.allocations_made, context.pipelines_made());
        if !context.is_rehearsing() {
            self.profiler.note(context.frame(), stats);
        }
        stats
    }

    /// What a profile's CPU times count from.
    #[cfg(feature = "tracy")]
    pub(crate) fn profile_epoch(&self) -> std::time::Instant {
        self.profiler.epoch
    }

    /// The driver's compiled pipelines, for [`HostDevice::pipeline_cache`] in a later run.
    pub fn pipeline_cache(&self) -> Result<Vec<u8>> {
        self.resources.context.save_pipelines()
    }

    /// The device's name.
    pub fn device_name(&self) -> &str {
        &self.resources.context.gpu.facts.name
    }

    /// The depth-stencil format of whole frames.
    pub fn depth_format(&self) -> DepthFormat {
        self.resources.context.gpu.facts.depth_format
    }

    /// How views are cut at their exits.
    pub fn portal_clip(&self) -> PortalClip {
        self.portal_clip
    }
}

fn origin(area: vk::Rect2D) -> IVec2 {
    IVec2::new(area.offset.x, area.offset.y)
}
