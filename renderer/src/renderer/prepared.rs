//! What is ready to be drawn inside a host's pass.

use ash::vk;
use glam::DVec3;

use super::world::PreparedWorld;
use super::{Phase, View};
use crate::error::Result;
use crate::gpu::{Context, Encoder, PassLayout};
use crate::pass::fog::screen::PreparedScreenFog;
use crate::pass::mesh::{LampBinding, LightInView};
use crate::pass::portal::StencilReset;
use crate::profile::FrameStats;
use crate::scene::{Frame, Space};
use crate::ui::pass::PreparedCanvas;

/// A frame that is ready to be drawn inside a host's pass. Drawing cannot fail, and leaves the bound pipeline, sets,
/// buffers and dynamic state undefined.
///
/// Where the world or the canvas needs the stencil, it first zeroes the bits that the frame does not reserve.
pub struct Prepared {
    encoder: Encoder,
    area: vk::Rect2D,
    world: Option<PreparedWorld>,
    views: Vec<View>,
    ui: Option<PreparedCanvas>,
    reset: Option<StencilReset>,
    stats: FrameStats,
}

impl Prepared {
    pub(super) fn new(
        context: &mut Context,
        encoder: Encoder,
        frame: &Frame<'_>,
        (layout, area): (PassLayout, vk::Rect2D),
        world: Option<PreparedWorld>,
        ui: Option<PreparedCanvas>,
        stats: FrameStats,
    ) -> Result<Self> {
        let reset =
            layout.has_stencil().then(|| StencilReset::prepare(context, layout, frame.stencil_bits())).transpose()?;
        let views = world.as_ref().map(PreparedWorld::views).unwrap_or_default();
        Ok(Self { encoder, area, world, views, ui, reset, stats })
    }

    /// The view tree, for culling before anything is recorded. The camera's own view is the first, and a parent comes
    /// before its children.
    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// What your own shaders need to be lit by the lamps and beams of `space`, with their shadows. Prepare the frame
    /// with [`Frame::host_lighting`]. There is none without a world.
    pub fn lamps(&self, space: Space) -> Option<LampBinding> {
        Some(self.world.as_ref()?.lamps().binding(space, DVec3::ZERO))
    }

    /// The same lamps and beams, of every space in view, as plain data.
    pub fn lights(&self) -> &[LightInView] {
        self.world.as_ref().map_or(&[], |world| &world.lamps().lights)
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
        unsafe { self.record_world(commands, None) }
    }

    /// Draws the world, and calls `draw` for each view and phase, so that the host's own scene shows through the
    /// portals. Viewport and scissor are set; `draw` binds all else, and must apply the view's stencil state.
    ///
    /// # Safety
    /// As for [`Self::draw_world`], and `draw` stays in the subpass.
    pub unsafe fn draw_world_with(&self, commands: vk::CommandBuffer, mut draw: impl FnMut(&View, Phase)) {
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.encoder.redirect(commands) };
        let mut by_index = |index: usize, phase| {
            encoder.set_raw_viewport(self.views[index].viewport);
            draw(&self.views[index], phase);
        };
        // SAFETY: the caller's promise.
        unsafe { self.record_world(commands, Some(&mut by_index)) }
    }

    /// # Safety
    /// As for [`Self::draw_world`].
    unsafe fn record_world(&self, commands: vk::CommandBuffer, mut host: super::world::HostDraw<'_>) {
        let Some(world) = &self.world else { return };
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.begin(commands, "world", world.uses_stencil() || host.is_some()) };
        world.draw_opaque(&encoder, &mut host, true);
        encoder.end_scope();
    }

    /// Draws the canvas.
    ///
    /// # Safety
    /// As for [`Self::draw_world`].
    pub unsafe fn draw_ui(&self, commands: vk::CommandBuffer) {
        let Some(ui) = &self.ui else { return };
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.begin(commands, "ui", ui.uses_stencil()) };
        ui.draw(&encoder, super::origin(self.area));
        encoder.end_scope();
    }

    /// # Safety
    /// As for [`Self::draw_world`].
    unsafe fn begin(&self, commands: vk::CommandBuffer, scope: &str, needs_stencil: bool) -> Encoder {
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.encoder.redirect(commands) };
        encoder.begin_scope(scope, true);
        encoder.set_viewport(self.area);
        encoder.set_scissor(self.area);
        self.reset.iter().filter(|_| needs_stencil).for_each(|reset| reset.draw(&encoder));
        encoder
    }
}

/// A host's depth image, as screen-space fog will read it. It has as many samples as the pass that the fog is drawn in.
#[derive(Clone, Copy, Debug)]
pub struct HostDepth {
    pub(super) view: vk::ImageView,
    pub(super) layout: vk::ImageLayout,
}

impl HostDepth {
    /// A view of the depth aspect alone, and its layout while the fog is drawn.
    pub fn new(view: vk::ImageView, layout: vk::ImageLayout) -> Self {
        Self { view, layout }
    }
}

/// Screen-space fog that is ready to be drawn inside a host's pass.
pub struct PreparedFog {
    pub(super) encoder: Encoder,
    /// None if the overlay does not lie in the camera's space.
    pub(super) fog: Option<PreparedScreenFog>,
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
        encoder.begin_scope("fog composite", true);
        encoder.set_viewport(self.area);
        encoder.set_scissor(self.area);
        self.fog.iter().for_each(|fog| fog.draw(&encoder));
        encoder.end_scope();
    }
}
