//! Records a frame.

mod attachments;
mod canvases;
mod copy;
mod host_device;
mod prepared;
mod screen_canvas;
mod target;
mod view;
mod whole_frame;
mod world;
mod world_memory;

use ash::vk;
use glam::IVec2;

use attachments::Attachments;
pub use host_device::HostDevice;
pub use prepared::{HostDepth, Prepared, PreparedFog};
use target::Blending;
pub use target::Target;
pub use view::{Phase, View};
use whole_frame::{PicturePass, WholeFrame};
use world::{PreparedWorld, Underlay};
use world_memory::WorldMemory;

use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::{Attached, DepthFormat, Encoder, Gpu, ImageUse, Initially, Msaa, PassLayout};
use crate::options::Options;
use crate::pass::fog;
use crate::pass::fog::screen::ScreenFogInput;
use crate::pass::portal::Paints;
use crate::plan::PortalClip;
use crate::profile::{FrameProfile, FrameStats, Profiler};
use crate::resources::Resources;
use crate::scene::fog::FogOverlay;
use crate::scene::fog_bands::{FrameFog, SpaceFog};
use crate::scene::{Camera, Frame};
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
    standalone: bool,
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
        let standalone = host.is_owned();
        // SAFETY: the caller's promise.
        let mut context = unsafe { host.into_context(options.depth_format) }?;
        let portal_clip = PortalClip::choose(options.portal_clip, context.gpu.facts.enabled.shader_clip_distance)?;
        Ok(Self {
            gpu: context.gpu.clone(),
            standalone,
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
        let underlay = if target.keeps() { Underlay::Color } else { Underlay::Clear };
        let layout = image.layout(&mut self.resources.context, Blending::Linear, self.msaa, true)?;
        let world = self.prepare_world(&encoder, frame, layout, image.area, underlay)?;
        let mut whole = WholeFrame::new(image);
        let screen_fog = world.as_ref().and_then(PreparedWorld::fog).filter(|_| frame.has_screen_fog());

        match (&world, screen_fog) {
            (Some(world), Some(fog)) => self.list_fogged_world(&mut whole, frame, world, fog)?,
            (Some(world), None) => self.list_world(&mut whole, frame, world)?,
            (None, _) => {}
        }
        let ui =
            screen_canvas::list(&mut whole, &mut self.resources, &mut self.attachments, &encoder, frame, self.msaa)?;
        let passes = whole.finish(&mut self.resources.context, &mut self.attachments, |layout| {
            let paints = Paints { background: frame.background, level_tint: frame.tint(), layout };
            paints.output(frame.background, 0).to_array()
        })?;
        self.resources.context.flush_uploads(&encoder)?;

        // Nothing below can fail, so a failed call never leaves the target half drawn.
        passes.record(&encoder);
        Ok(self.count(world.as_ref(), ui, u32::from(screen_fog.is_some())))
    }

    fn world_pass<'a>(
        &self,
        name: &'static str,
        depth: Option<Attached>,
        draw: impl Fn(&Encoder) + 'a,
    ) -> PicturePass<'a> {
        let commands = Box::new(draw);
        PicturePass { name, blending: Blending::Linear, msaa: self.msaa, depth, sampled: Vec::new(), commands }
    }

    fn list_world<'a>(
        &mut self,
        whole: &mut WholeFrame<'a>,
        frame: &Frame<'_>,
        world: &'a PreparedWorld,
    ) -> Result<()> {
        let depth =
            whole.depth(&self.resources.context, &mut self.attachments, self.msaa, vk::ImageUsageFlags::empty())?;
        whole.draw(
            self.world_pass("world", Some(cleared(&depth, frame)), |encoder| {
                world.draw_opaque(encoder, &mut None, true)
            }),
        );
        Ok(())
    }

    /// Screen-space fog reads the depth of the opaque objects, so it splits the world's pass in two.
    fn list_fogged_world<'a>(
        &mut self,
        whole: &mut WholeFrame<'a>,
        frame: &Frame<'_>,
        world: &'a PreparedWorld,
        fog: &SpaceFog,
    ) -> Result<()> {
        let context = &mut self.resources.context;
        if !context.gpu.facts.depth_is_sampled {
            let format = context.gpu.facts.depth_format.into();
            return Err(Error::UnsupportedFormat { format, role: "a sampled image, which screen-space fog needs" });
        }
        let depth = &whole.depth(context, &mut self.attachments, self.msaa, vk::ImageUsageFlags::SAMPLED)?;
        let input = ScreenFogInput {
            depth: depth.image.view(&context.gpu, depth.format, vk::ImageAspectFlags::DEPTH)?,
            depth_layout: ImageUse::SAMPLED.1,
            world_from_clip: world.world_from_clip()?,
            cleared_depth: far_depth(frame),
            origin: origin(whole.target.area),
            extent: whole.target.area.extent.into(),
            layout: whole.target.layout(context, Blending::Linear, self.msaa, false)?,
        };
        let fog = fog::screen::prepare(&mut self.resources.context, fog, &input)?;
        let opaque = |encoder: &Encoder| world.draw_opaque(encoder, &mut None, false);
        whole.draw(self.world_pass("world", Some(cleared(depth, frame)), opaque));
        let composite = self.world_pass("fog composite", None, move |encoder| fog.draw(encoder));
        whole.draw(PicturePass { sampled: vec![depth.image.clone()], ..composite });
        whole.draw(self.world_pass("world after fog", Some(depth.clone()), |encoder| world.draw_after_fog(encoder)));
        Ok(())
    }

    /// Does a frame's uploads, compute work and shadows, and all that can fail. The result draws the frame in `area`
    /// of a host's pass that has this `layout`, at any time until the next [`Self::begin_frame`].
    ///
    /// # Safety
    /// `commands` is recording, outside any render pass, and runs before that pass. `layout` is true to the pass.
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        frame: &Frame<'_>,
        layout: PassLayout,
        area: vk::Rect2D,
    ) -> Result<Prepared> {
        self.check_pass(&layout, area)?;
        if frame.has_screen_fog() {
            return Err(Error::invalid(
                "screen-space fog",
                "cannot be drawn in the pass that writes its depth; use prepare_fog",
            ));
        }
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.start(commands, frame) }?;
        let world = self.prepare_world(&encoder, frame, layout, area, Underlay::Anything)?;
        let ui = screen_canvas::prepare(&mut self.resources, &encoder, frame, layout, area)?;
        self.resources.context.flush_uploads(&encoder)?;
        let stats =
            self.count(world.as_ref(), ui.as_ref().map(|ui| ui.counts() + ui.layer_counts).unwrap_or_default(), 0);
        Prepared::new(&mut self.resources.context, encoder, frame, (layout, area), world, ui, stats)
    }

    /// Prepares only fog, over whatever a host drew in `area` through `camera`. It is drawn in a later pass, which
    /// has this `layout` and does not write `depth`.
    ///
    /// # Safety
    /// As for [`Self::prepare`], and `depth` is true to its image whenever the fog is drawn.
    pub unsafe fn prepare_fog(
        &mut self,
        commands: vk::CommandBuffer,
        overlay: &FogOverlay,
        camera: &Camera,
        depth: HostDepth,
        layout: PassLayout,
        area: vk::Rect2D,
    ) -> Result<PreparedFog> {
        self.check_pass(&layout, area)?;
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.start(commands, &Frame::new(*camera).fog(*overlay)) }?;
        let projection = camera.order_depth(camera.projection(area.extent.into(), 0.0, 0.0));
        let input = ScreenFogInput {
            depth: depth.view,
            depth_layout: depth.layout,
            world_from_clip: camera.world_from_view * projection.inverse(),
            cleared_depth: camera.depth_order().far(),
            origin: origin(area),
            extent: area.extent.into(),
            layout,
        };
        let (Resources { context, fogs, .. }, mut prepared) = (&mut self.resources, FrameFog::default());
        self.worlds.fog_atlases.prepare(context, &encoder, (fogs, &[*overlay]), [camera.space()], &mut prepared)?;
        let fog = prepared.get(&camera.space()).map(|fog| fog::screen::prepare(context, fog, &input)).transpose()?;
        self.count(None, CanvasCounts::default(), fog.is_some().into());
        Ok(PreparedFog { encoder, fog, area })
    }

    fn check_pass(&self, layout: &PassLayout, area: vk::Rect2D) -> Result<()> {
        let facts = &self.resources.context.gpu.facts;
        layout.check(facts)?;
        target::check_area(area, Extent::new(facts.max_side(), facts.max_side()))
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
        self.profiler.note(context.frame(), stats);
        stats
    }

    /// Switches the profiler on or off, from the next frame. Debug labels are written either way.
    pub fn set_profiling(&mut self, on: bool) {
        self.resources.context.timeline.set_enabled(on);
    }

    /// The profiles of the frames that have completed since the last call, oldest first. It never waits.
    pub fn take_profiles(&mut self) -> Vec<FrameProfile> {
        let context = &self.resources.context;
        self.profiler.resolve(context.timeline.take_finished(), &context.gpu.facts)
    }

    /// Times and labels whatever `record` records, as a scope of the host's own. Scopes nest.
    ///
    /// # Safety
    /// `commands` is recording, and `inside_pass` says truly whether it is inside a render pass, as it is again when
    /// `record` returns. A scope inside a pass is timed only if this frame has already called Embrasure outside one.
    pub unsafe fn scope<T>(
        &mut self,
        commands: vk::CommandBuffer,
        name: &str,
        inside_pass: bool,
        record: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        self.check_on(&self.gpu)?;
        let context = &self.resources.context;
        // SAFETY: the caller's promise.
        let encoder = unsafe { context.encoder(commands) }?;
        if !inside_pass {
            encoder.arm_timeline()?;
        }
        encoder.begin_scope(name, inside_pass);
        let result = record(self);
        encoder.end_scope();
        Ok(result)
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

fn far_depth(frame: &Frame<'_>) -> f32 {
    frame.camera.map_or(0.0, |camera| camera.depth_order().far())
}

fn cleared(depth: &Attached, frame: &Frame<'_>) -> Attached {
    Attached { initially: Initially::Cleared([far_depth(frame); 4]), ..depth.clone() }
}
