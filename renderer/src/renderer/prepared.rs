//! What is ready to be drawn inside a host's pass.

use ash::vk;
use glam::DVec3;

use super::View;
use super::prepared_world::{HostDraw, PreparedWorld};
use super::view::ViewRecord;
use crate::error::{Error, Result};
use crate::gpu::{Context, Encoder, PassLayout, Slice};
use crate::pass::fog::screen::PreparedScreenFog;
use crate::pass::mesh::{LampBinding, LightInView};
use crate::pass::portal::StencilReset;
use crate::plan::{Phase, Traversal, Visit};
use crate::scene::{Frame, Space};
use crate::timing::FrameStats;
use crate::ui::pass::PreparedCanvas;

/// A frame that is ready to be drawn inside a host's pass. Drawing cannot fail, and leaves the bound pipeline, sets,
/// buffers and dynamic state undefined.
///
/// Where the world or the canvas needs the stencil, it first zeroes the bits that the frame does not reserve.
pub struct Prepared {
    encoder: Encoder,
    area: vk::Rect2D,
    pub(super) world: Option<PreparedWorld>,
    pub(super) has_screen_fog: bool,
    views: Vec<View>,
    /// The same as a later opaque pass sees them, if there is one.
    revisited: Vec<View>,
    records: Option<Slice>,
    ui: Option<PreparedCanvas>,
    passes: usize,
    /// For the first pass, which the world begins in, and for the last, which the canvas is drawn in.
    resets: [Option<StencilReset>; 2],
    stats: FrameStats,
}

impl Prepared {
    pub(super) fn new(
        context: &mut Context,
        encoder: Encoder,
        frame: &Frame<'_>,
        (passes, area): (&[(Visit, PassLayout)], vk::Rect2D),
        world: Option<PreparedWorld>,
        ui: Option<PreparedCanvas>,
        stats: FrameStats,
    ) -> Result<Self> {
        let mut reset = |pass: usize| StencilReset::prepare(context, passes[pass].1, frame.stencil_bits());
        let resets = [reset(0)?, reset(passes.len() - 1)?];
        let views = world.as_ref().map(PreparedWorld::views).unwrap_or_default();
        let revisit = passes.iter().find(|(visit, _)| visit.traversal == Traversal::Revisit);
        let compare =
            revisit.zip(frame.camera).map(|((visit, _), camera)| visit.depth_compare(camera.depth_order()).to_vk());
        let revisited =
            views.iter().filter_map(|view| Some(View { depth_compare: compare?, ..view.clone() })).collect();
        let left_open = world.as_ref().filter(|_| passes[0].0.traversal == Traversal::Opening);
        let records = left_open
            .map(|world| context.stream(&ViewRecord::of_tree(&world.tree, &world.camera, area)))
            .transpose()?;
        let (has_screen_fog, passes) = (frame.has_screen_fog(), passes.len());
        Ok(Self { encoder, area, world, has_screen_fog, views, revisited, records, ui, passes, resets, stats })
    }

    /// The view tree, for culling before anything is recorded. The camera's own view is the first, and a parent comes
    /// before its children.
    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// A storage buffer of `EmbViewRecord`, by [`View::id`], with which `embrasure/v1/views.glsl` rebuilds what a pixel
    /// shows. Only a frame from [`Renderer::prepare_passes`](super::Renderer::prepare_passes) has one, if it has a world.
    pub fn view_records(&self) -> Option<vk::DescriptorBufferInfo> {
        self.records.map(|Slice { buffer, offset, size }| vk::DescriptorBufferInfo { buffer, offset, range: size })
    }

    /// What your own shaders need to be lit by the lamps and beams of `space`, with their shadows. Prepare the frame
    /// with [`Frame::host_lighting`]. There is none without a world.
    pub fn lamps(&self, space: Space) -> Option<LampBinding> {
        Some(self.world.as_ref()?.meshes.lamps.binding(space, DVec3::ZERO))
    }

    /// The same lamps and beams, of every space in view, as plain data.
    pub fn lights(&self) -> &[LightInView] {
        self.world.as_ref().map_or(&[], |world| &world.meshes.lamps.lights)
    }

    /// What will be drawn.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// Draws the world, depth-tested against whatever the pass already holds. It does not clear the background.
    ///
    /// # Safety
    /// `commands` is recording inside the pass that this was prepared for, in the same frame.
    pub unsafe fn draw_world(&self, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe { self.record_world(commands, 0, None) }
    }

    /// Draws the world, and calls `draw` for each view and phase, so that the host's own scene shows through the
    /// portals. Viewport and scissor are set; `draw` binds all else, and must apply the view's stencil state.
    ///
    /// # Safety
    /// As for [`Self::draw_world`], and `draw` stays in the subpass.
    pub unsafe fn draw_world_with(&self, commands: vk::CommandBuffer, draw: impl FnMut(&View, Phase)) {
        // SAFETY: the caller's promise.
        unsafe { self.record_with_host(commands, 0, draw) }
    }

    /// As [`Self::draw_world_with`], for the pass at this place among those given to
    /// [`Renderer::prepare_passes`](super::Renderer::prepare_passes). It fails only if there is no such pass.
    ///
    /// # Safety
    /// As for [`Self::draw_world_with`], in that pass.
    pub unsafe fn draw_pass(
        &self,
        commands: vk::CommandBuffer,
        pass: usize,
        draw: impl FnMut(&View, Phase),
    ) -> Result<()> {
        if pass >= self.passes {
            return Err(Error::invalid(
                format_args!("pass {pass}"),
                format_args!("is not among the {} prepared", self.passes),
            ));
        }
        // SAFETY: the caller's promise.
        unsafe { self.record_with_host(commands, pass, draw) };
        Ok(())
    }

    /// # Safety
    /// As for [`Self::draw_pass`].
    unsafe fn record_with_host(&self, commands: vk::CommandBuffer, pass: usize, mut draw: impl FnMut(&View, Phase)) {
        let revisits =
            self.world.as_ref().is_some_and(|world| world.passes[pass].visit.traversal == Traversal::Revisit);
        let views = if revisits { &self.revisited } else { &self.views };
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.encoder.redirect(commands) };
        let mut by_index = |index: usize, phase| {
            encoder.set_raw_viewport(views[index].viewport);
            draw(&views[index], phase);
        };
        // SAFETY: the caller's promise.
        unsafe { self.record_world(commands, pass, Some(&mut by_index)) }
    }

    /// # Safety
    /// As for [`Self::draw_pass`].
    unsafe fn record_world(&self, commands: vk::CommandBuffer, pass: usize, host: HostDraw<'_>) {
        let Some(world) = &self.world else { return };
        let name = match world.passes[pass].visit {
            Visit { traversal: Traversal::Nested, .. } => "world",
            Visit { traversal: Traversal::Closing, .. } => "world blended",
            Visit { shades: true, .. } => "world forward",
            _ => "world opaque",
        };
        let reset = self.resets[0].as_ref().filter(|_| pass == 0 && (world.uses_stencil() || host.is_some()));
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.encoder.redirect(commands) };
        in_scope(&encoder, name, self.area, || {
            reset.iter().for_each(|reset| reset.draw(&encoder));
            world.draw(&encoder, pass, host);
        });
    }

    /// Draws the canvas.
    ///
    /// # Safety
    /// As for [`Self::draw_world`]. Of several passes, it was prepared for the last.
    pub unsafe fn draw_ui(&self, commands: vk::CommandBuffer) {
        let Some(ui) = &self.ui else { return };
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.encoder.redirect(commands) };
        in_scope(&encoder, "ui", self.area, || {
            self.resets[1].iter().filter(|_| ui.uses_stencil()).for_each(|reset| reset.draw(&encoder));
            ui.draw(&encoder, super::origin(self.area));
        });
    }
}

/// Has `record` draw in `area` of a host's pass.
fn in_scope(encoder: &Encoder, name: &str, area: vk::Rect2D, record: impl FnOnce()) {
    let scope = encoder.begin_scope(name, true);
    encoder.set_viewport(area);
    encoder.set_scissor(area);
    record();
    encoder.end_scope(scope);
}

/// A host's depth image, as screen-space fog will read it. It has as many samples as the pass that the fog is drawn in.
#[derive(Clone, Copy, Debug)]
pub struct HostDepth {
    pub(super) view: vk::ImageView,
    pub(super) stencil: Option<vk::ImageView>,
    pub(super) layout: vk::ImageLayout,
}

impl HostDepth {
    /// A view of the depth aspect alone, and its layout while the fog is drawn.
    pub fn new(view: vk::ImageView, layout: vk::ImageLayout) -> Self {
        Self { view, stencil: None, layout }
    }

    /// Adds a view of the stencil aspect alone, in the same layout, for fog through portals.
    #[must_use]
    pub fn stencil(self, view: vk::ImageView) -> Self {
        Self { stencil: Some(view), ..self }
    }
}

/// Screen-space fog that is ready to be drawn inside a host's pass.
pub struct PreparedFog {
    pub(super) encoder: Encoder,
    pub(super) fog: PreparedScreenFog,
    pub(super) area: vk::Rect2D,
}

impl PreparedFog {
    /// Blends the fog over every sample whose depth is not the far one.
    ///
    /// # Safety
    /// `commands` is recording inside the pass that this was prepared for, in the same frame.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.encoder.redirect(commands) };
        in_scope(&encoder, "fog composite", self.area, || self.fog.draw(&encoder));
    }
}
