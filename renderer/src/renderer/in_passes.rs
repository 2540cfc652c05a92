//! Prepares frames for passes that a host begins and ends.

use ash::vk;
use glam::DMat4;

use super::world::Underlay;
use super::{HostDepth, Prepared, PreparedFog, Renderer, screen_canvas, target};
use crate::error::{Error, Result, check_limit};
use crate::extent::Extent;
use crate::gpu::PassLayout;
use crate::pass::fog::screen::{self, FoggedView, ScreenFogInput};
use crate::plan::{Traversal, Visit};
use crate::resources::Resources;
use crate::scene::fog::FogOverlay;
use crate::scene::fog_bands::FrameFog;
use crate::scene::{Camera, Frame};
use crate::ui::pass::CanvasCounts;

const MAX_PASSES: usize = 32;

/// What one of a host's passes through the views is for; see [`Renderer::prepare_passes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassRole {
    /// A depth prepass, a G-buffer, decals and the like. The host is asked for `Phase::Opaque`.
    /// Embrasure colours only the objects whose materials write further attachments.
    Opaque,
    /// The first colour attachment holds the lit picture. Embrasure colours its opaque objects, the portals' faces and
    /// the sky. The host is asked for `Opaque` and `Sky`.
    Forward,
    /// The host is asked for `Blended`, and Embrasure draws its own blended things. This closes the portals.
    Blended,
}

/// The way through the views of each pass.
fn visits(passes: &[(PassRole, PassLayout)]) -> Result<Vec<(Visit, PassLayout)>> {
    check_limit("the number of passes", passes.len(), MAX_PASSES)?;
    let refuse = |why| Err(Error::invalid("the passes", why));
    let Some((_, first)) = passes.first() else { return refuse("must be at least one") };
    let (mut visits, mut shaded, mut closed) = (Vec::new(), false, false);
    for &(role, layout) in passes {
        if (layout.depth_stencil, layout.msaa) != (first.depth_stencil, first.msaa) || !layout.has_stencil() {
            return refuse("must share one depth-stencil attachment, which carries the views from each to the next");
        }
        match role {
            PassRole::Opaque | PassRole::Forward if closed => {
                return refuse("must end with the Blended ones, which close the portals");
            }
            PassRole::Forward if shaded => return refuse("can have only one Forward pass; make the others Opaque"),
            PassRole::Blended if !shaded => {
                return refuse("need a Forward pass before a Blended one, to colour what it blends over");
            }
            PassRole::Forward | PassRole::Blended if layout.colors().is_empty() => {
                return refuse("need a colour attachment where they are Forward or Blended");
            }
            _ => {}
        }
        let traversal = match role {
            PassRole::Blended => Traversal::Closing,
            _ if visits.is_empty() => Traversal::Opening,
            _ => Traversal::Revisit,
        };
        let (shades, blends) = (role == PassRole::Forward, role == PassRole::Blended && !closed);
        visits.push((Visit { traversal, shades, blends }, layout));
        (shaded, closed) = (shaded || shades, closed || blends);
    }
    Ok(visits)
}

impl Renderer {
    /// Does a frame's uploads, compute work and shadows, and all that can fail. The result draws the frame in `area`
    /// of a host's pass that has this `layout`, at any time until the next [`Self::begin_frame`]. In a pass with no
    /// colour attachment it draws only depth.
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
        if frame.has_screen_fog() {
            let why = "cannot be drawn in the pass that writes its depth; use prepare_fog, or prepare_passes";
            return Err(Error::invalid("screen-space fog", why));
        }
        let colors = !layout.colors().is_empty();
        let visit = Visit { traversal: Traversal::Nested, shades: colors, blends: colors };
        // SAFETY: the caller's promise.
        unsafe { self.prepare_visits(commands, frame, &[(visit, layout)], area) }
    }

    /// As [`Self::prepare`], for a host that goes through the same views in several passes, each of which it records
    /// with [`Prepared::draw_pass`].
    ///
    /// The first opens the portals, and they stay open until a `Blended` one. Meanwhile the depth goes on through them,
    /// and the stencil holds the [id](super::View::id) of the view that owns each sample. So there are at most 256 views.
    /// The frame's canvas is prepared for the last pass.
    ///
    /// # Safety
    /// As for [`Self::prepare`], for each of the `passes`.
    pub unsafe fn prepare_passes(
        &mut self,
        commands: vk::CommandBuffer,
        frame: &Frame<'_>,
        passes: &[(PassRole, PassLayout)],
        area: vk::Rect2D,
    ) -> Result<Prepared> {
        // SAFETY: the caller's promise.
        unsafe { self.prepare_visits(commands, frame, &visits(passes)?, area) }
    }

    /// # Safety
    /// As for [`Self::prepare_passes`].
    unsafe fn prepare_visits(
        &mut self,
        commands: vk::CommandBuffer,
        frame: &Frame<'_>,
        passes: &[(Visit, PassLayout)],
        area: vk::Rect2D,
    ) -> Result<Prepared> {
        let last = passes[passes.len() - 1].1;
        passes.iter().try_for_each(|(visit, layout)| self.check_pass(layout, visit.shades || visit.blends, area))?;
        self.check_pass(&last, frame.ui.is_some(), area)?;
        if frame.is_tone_mapped() {
            let why = "needs a pass of its own; use render, or embrasure/v1/tone.glsl in your own shaders";
            return Err(Error::invalid("exposure or a tone curve", why));
        }
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.start(commands, frame) }?;
        let world = self.prepare_world(&encoder, frame, passes, area, Underlay::Anything)?;
        let ui = screen_canvas::prepare(&mut self.resources, &encoder, frame, last, area)?;
        self.resources.context.flush_uploads(&encoder)?;
        let stats =
            self.count(world.as_ref(), ui.as_ref().map(|ui| ui.counts() + ui.layer_counts).unwrap_or_default(), 0);
        Prepared::new(&mut self.resources.context, encoder, frame, (passes, area), world, ui, stats)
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
        self.check_pass(&layout, true, area)?;
        // SAFETY: the caller's promise.
        let encoder = unsafe { self.start(commands, &Frame::new(*camera).fog(*overlay)) }?;
        let projection = camera.order_depth(camera.projection(area.extent.into(), 0.0, 0.0));
        let world_from_clip = DMat4::from(camera.world_from_view) * projection.inverse();
        let (Resources { context, fogs, .. }, mut prepared) = (&mut self.resources, FrameFog::default());
        self.worlds.fog_atlases.prepare(context, &encoder, (fogs, &[*overlay]), [camera.space()], &mut prepared)?;
        let view = prepared.get(&camera.space()).map(|fog| FoggedView { fog, world_from_clip, id: 0, scissor: area });
        let fog = screen::prepare(context, view.into_iter(), &fog_input(depth, camera, layout, area))?;
        self.count(None, CanvasCounts::default(), fog.draw_calls());
        Ok(PreparedFog { encoder, fog, area })
    }

    /// Prepares the screen-space fog of a frame from [`Self::prepare_passes`], in every view. It is drawn while the
    /// portals are open, in a pass that has this `layout` and does not write `depth`, which needs its
    /// [stencil](HostDepth::stencil).
    ///
    /// # Safety
    /// `prepared` is of this renderer's current frame. `layout` is true to the pass, and `depth` to its image whenever
    /// the fog is drawn.
    pub unsafe fn prepare_fog_through_portals(
        &mut self,
        prepared: &Prepared,
        depth: HostDepth,
        layout: PassLayout,
    ) -> Result<PreparedFog> {
        let refuse = |why| Err(Error::invalid("fog through portals", why));
        let Some(world) = prepared.world.as_ref().filter(|_| prepared.has_screen_fog) else {
            return refuse("needs a frame from prepare_passes, with a world and a fog in screen mode");
        };
        let Some(stencil) = depth.stencil else { return refuse("reads the views' ids; give HostDepth::stencil") };
        self.check_on(&self.gpu)?;
        self.check_pass(&layout, true, world.area)?;
        let input = fog_input(depth, &world.camera, layout, world.area);
        let context = &mut self.resources.context;
        let fog = world.screen_fog(context, &mut ScreenFogInput { owners: Some((stencil, world.bits)), ..input })?;
        // SAFETY: an encoder with no command buffer records nothing.
        let encoder = unsafe { context.encoder(vk::CommandBuffer::null()) }?;
        self.count(None, CanvasCounts::default(), fog.draw_calls());
        Ok(PreparedFog { encoder, fog, area: world.area })
    }

    /// `colored` says that Embrasure will draw to its first colour attachment.
    fn check_pass(&self, layout: &PassLayout, colored: bool, area: vk::Rect2D) -> Result<()> {
        let facts = &self.resources.context.gpu.facts;
        layout.check(facts, colored)?;
        target::check_area(area, Extent::new(facts.max_side(), facts.max_side()))
    }
}

fn fog_input(depth: HostDepth, camera: &Camera, layout: PassLayout, area: vk::Rect2D) -> ScreenFogInput {
    let cleared_depth = camera.depth_order().far();
    ScreenFogInput { depth: depth.view, owners: None, depth_layout: depth.layout, cleared_depth, area, layout }
}
