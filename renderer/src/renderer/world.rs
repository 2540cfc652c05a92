//! Plans the world's views, and hands the plan's steps to the passes.

use std::sync::PoisonError;

use ash::vk;
use glam::DMat4;

use super::canvases::WorldCanvases;
use super::{Phase, Renderer, View};
use crate::error::{Error, Result};
use crate::gpu::{Encoder, PassLayout};
use crate::pass::mesh::{Lamps, MeshPass, MeshSetup};
use crate::pass::portal::{Paints, PortalPass};
use crate::plan::index::item::Item;
use crate::plan::shadow::LightRoom;
use crate::plan::{Part, Screen, Stock, ViewTree, WorldPlan, WorldStep, near_plane};
use crate::profile::FrameStats;
use crate::resources::Resources;
use crate::scene::fog::{self, FogResponse};
use crate::scene::fog_bands::{FrameFog, SpaceFog};
use crate::scene::{Camera, DepthOrder, Frame, World};
use crate::stencil::StencilBits;

/// The longest side of a shadow atlas.
const MAX_ATLAS_SIDE: u32 = 8192;

/// What the attachments hold before the world is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Underlay {
    /// The background, the far depth and a zero stencil.
    Clear,
    /// The same, but for the colour.
    Color,
    /// Whatever a host left.
    Anything,
}

/// A host's own drawing, by a view's index.
pub(super) type HostDraw<'a> = Option<&'a mut dyn FnMut(usize, Phase)>;

pub(super) struct PreparedWorld {
    plan: ViewTree,
    steps: Vec<WorldStep>,
    meshes: MeshPass,
    portals: PortalPass,
    canvases: WorldCanvases,
    fog: FrameFog,
    camera: Camera,
    area: vk::Rect2D,
    bits: StencilBits,
    underlay: Underlay,
    /// Whether each level has a sky of its own colour.
    tinted: bool,
    stats: FrameStats,
}

impl Renderer {
    pub(super) fn prepare_world(
        &mut self,
        encoder: &Encoder,
        frame: &Frame<'_>,
        layout: PassLayout,
        area: vk::Rect2D,
        underlay: Underlay,
    ) -> Result<Option<PreparedWorld>> {
        let (Some(camera), Some(world)) = (frame.camera, frame.world) else { return Ok(None) };
        if !layout.has_depth() {
            return Err(Error::UnsupportedFormat {
                format: layout.depth_stencil,
                role: "the depth attachment that a world needs",
            });
        }
        let planning = encoder.cpu_scope("plan views");
        let (overlays, mut fog, Resources { context, fogs, .. }) =
            (frame.overlays(), FrameFog::default(), &mut self.resources);
        // A faulty overlay is refused whether or not its space is in view.
        overlays.iter().try_for_each(|overlay| overlay.binding(fogs).map(drop))?;
        let under_fog = world.canvases.iter().filter(|(_, canvas)| canvas.fog != FogResponse::Exempt);
        let spaces = under_fog.map(|(_, canvas)| canvas.space);
        self.worlds.fog_atlases.prepare(context, encoder, (fogs, overlays), spaces, &mut fog)?;
        let mut canvases = WorldCanvases::prepare(&mut self.resources, encoder, (frame, &fog), world, layout)?;
        let (Resources { context, assets, fogs, indices, ui, .. }, bits) = (&mut self.resources, frame.stencil_bits());
        let index = indices.get_mut().unwrap_or_else(PoisonError::into_inner).update(world, assets, context.frame())?;
        index.faults().next().map_or(Ok(()), |fault| Err(fault.clone()))?;
        let revealed = |item: &Item| fog::shows(overlays, fogs, item.fog, item.space, item.anchor);
        if world.has_lamps_or_shadows() {
            index.note_other_changes(assets, revealed);
        }
        let instances = self.worlds.meshes.update_instances(context, index)?;
        let (facts, index) = (&context.gpu.facts, &*index);
        let screen = Screen {
            extent: area.extent.into(),
            msaa: layout.msaa,
            clip: self.portal_clip,
            depth_order: camera.depth_order(),
            depth_bias: 3.0 * depth_step(layout.depth_stencil, camera.depth_order()),
            snap: (-f64::from(facts.limits.sub_pixel_precision_bits)).exp2(),
            tests_specks: facts.quirks.culls_specks,
        };
        let room = LightRoom {
            sun_map_side: self.worlds.sun_map_side,
            max_atlas_side: facts.max_side().min(MAX_ATLAS_SIDE),
            max_texel_buffer: facts.limits.max_texel_buffer_elements,
        };
        // A host's pass holds depths of its own, which must go on meaning what they did.
        let fits_near = underlay != Underlay::Anything && layout.depth_stencil == vk::Format::D24_UNORM_S8_UINT;
        let camera = if fits_near { near_plane::fitted(camera, screen.extent, world, index) } else { camera };
        // A view whose canvases could count past the last stencil value stays closed.
        let limits = frame.limits.depth(frame.limits.depth.min(bits.mask().saturating_sub(canvases.stencil_levels())));
        // Culling by samples knows only the standard ones.
        let standard_samples = facts.limits.standard_sample_locations == vk::TRUE;
        let frame = &frame.cull_to_frustum_only(frame.frustum_only || !standard_samples);
        let stock = Stock::new((world, index), assets, (frame, context.frame()), &revealed);
        let (mut tree, items) = ViewTree::new(&stock, &camera, &screen, limits)?;
        tree.hide_rims(|response, space, center| fog::shows(overlays, fogs, response, space, center));
        if !layout.has_stencil() && tree.views.len() > 1 {
            return Err(Error::Stencil("an open portal needs a stencil attachment, and this pass has none".into()));
        }
        if index.has_raw_stencil() {
            check_raw_stencil(world, frame, &layout, &canvases)?;
        }
        let canvas_depths = canvases.place(&tree, &camera);
        canvases.refine(ui, (context, assets), encoder, world, area.extent.into())?;
        drop(planning);
        let spaces = tree.views.iter().map(|view| view.space);
        self.worlds.fog_atlases.prepare(context, encoder, (fogs, overlays), spaces, &mut fog)?;

        let (batching, mut picture) = (encoder.cpu_scope("cull and batch"), self.worlds.take(context, index));
        let mut plan =
            WorldPlan::new(&stock, (camera, screen), (tree, items), &canvas_depths, (room, &mut picture.lights))?;
        drop(batching);
        let setup = MeshSetup { assets, stock: &stock, plan: &plan, layout, instances, fog: &fog };
        let meshes = MeshPass::prepare(context, (&mut self.worlds.meshes, &mut picture.atlases), encoder, &setup)?;
        self.worlds.put_back(picture);
        let (paints, scratch_bits) = (
            Paints { background: frame.background, level_tint: frame.tint(), layout },
            MeshPass::scratch_bits(&stock, &plan),
        );
        let portals =
            PortalPass::prepare(context, &mut plan.tree, (paints, &fog), screen.depth_order, bits, scratch_bits)?;
        Ok(Some(PreparedWorld {
            stats: plan.stats(),
            steps: plan.tree.steps(),
            plan: plan.tree,
            meshes,
            portals,
            canvases,
            fog,
            camera,
            area,
            bits,
            underlay,
            tinted: frame.tint() != 0.0,
        }))
    }
}

/// The gap between neighbouring depths, beyond the relative one that every float has.
fn depth_step(format: vk::Format, order: DepthOrder) -> f64 {
    match (format, order) {
        (vk::Format::D16_UNORM | vk::Format::D16_UNORM_S8_UINT, _) => 2f64.powi(-16),
        (vk::Format::D32_SFLOAT | vk::Format::D32_SFLOAT_S8_UINT, DepthOrder::Reversed) => 2f64.powi(-60),
        _ => 2f64.powi(-24),
    }
}

/// Judges by the whole world, not by what is in view, so that an error never waits for the camera to turn.
fn check_raw_stencil(world: &World, frame: &Frame<'_>, layout: &PassLayout, canvases: &WorldCanvases) -> Result<()> {
    let (bits, has_portals) = (frame.stencil_bits(), frame.limits.depth > 0 && world.portals().next().is_some());
    for (object, raw) in world.objects().filter_map(|(_, object)| Some((object, object.stencil?))) {
        if !layout.has_stencil() {
            return Err(Error::Stencil(
                "an object has raw stencil state, and this pass has no stencil attachment".into(),
            ));
        }
        let overlap = raw.bits_used() & bits.mask();
        if overlap != 0 && (has_portals || canvases.stencil_levels() > 0) {
            let why = format!(
                "an object uses the bits {overlap:#010b}, which portals and masks own; see Frame::reserve_stencil_bits"
            );
            return Err(Error::Stencil(why));
        }
        if has_portals && object.shown_in.includes(1) {
            raw.confined_to(1, bits)?;
        }
    }
    Ok(())
}

impl PreparedWorld {
    pub fn views(&self) -> Vec<View> {
        self.plan
            .views
            .iter()
            .enumerate()
            .map(|(index, node)| View::new(index, node, &self.camera, self.area, self.bits))
            .collect()
    }

    pub fn uses_stencil(&self) -> bool {
        self.plan.views.len() > 1 || self.canvases.uses_stencil()
    }

    /// That of the camera's own space.
    pub fn fog(&self) -> Option<&SpaceFog> {
        self.fog.get(&self.plan.views[0].space)
    }

    /// For screen-space fog, which has only the camera's own depth to go by.
    pub fn world_from_clip(&self) -> Result<DMat4> {
        if self.plan.views.len() > 1 {
            let why = "cannot see through an open portal, whose own depth is all that is left; \
                       use surface mode, and embrasure/v1/fog.glsl in your own shaders";
            return Err(Error::invalid("screen-space fog", why));
        }
        Ok(self.camera.order_depth(self.plan.views[0].clip_from_world).inverse())
    }

    /// The UI draws are not yet among the `draw_calls`.
    pub fn stats(&self) -> FrameStats {
        let repaints =
            |step: &&WorldStep| matches!(**step, WorldStep::Open { view, repaint, .. } if self.repaints(view, repaint));
        let outlines = self.plan.apertures.iter().map(|aperture| aperture.draws()).sum::<u32>();
        let mut stats = FrameStats {
            draw_calls: outlines + self.steps.iter().filter(repaints).count() as u32,
            ui_draw_calls: self.canvases.counts().draw_calls,
            triangles: self.canvases.counts().triangles,
            ..self.stats
        };
        self.meshes.count(&mut stats);
        stats
    }

    pub fn lamps(&self) -> &Lamps {
        &self.meshes.lamps
    }

    fn repaints(&self, view: usize, overlaps_sibling: bool) -> bool {
        overlaps_sibling || self.tinted || (view == 0 && self.underlay != Underlay::Clear)
    }

    /// Draws everything, or with `whole` false only what screen-space fog is to cover.
    pub fn draw_opaque(&self, encoder: &Encoder, host: &mut HostDraw<'_>, whole: bool) {
        self.steps.iter().filter(|step| whole || is_under_fog(step)).for_each(|&step| self.take(encoder, host, step));
        encoder.set_scissor(self.area);
    }

    /// Draws what [`Self::draw_opaque`] left for after screen-space fog.
    pub fn draw_after_fog(&self, encoder: &Encoder) {
        self.steps.iter().filter(|step| !is_under_fog(step)).for_each(|&step| self.take(encoder, &mut None, step));
    }

    fn take(&self, encoder: &Encoder, host: &mut HostDraw<'_>, step: WorldStep) {
        let Self { plan, meshes, portals, canvases, .. } = self;
        let enter = |view: usize| encoder.set_scissor(plan.views[view].shown.at(super::origin(self.area)));
        let has_host = host.is_some();
        let mut ask_host = |view, phase| {
            if let Some(host) = host {
                host(view, phase);
                encoder.forget_state();
                encoder.set_viewport(self.area);
                enter(view);
            }
        };
        match step {
            WorldStep::Opaque(view, part) => {
                if part == Part::Front {
                    enter(view);
                    ask_host(view, Phase::Opaque);
                }
                meshes.draw_opaque(encoder, view, part);
            }
            WorldStep::Descend(level) => encoder.begin_scope(&format!("portal level {level}"), true),
            WorldStep::Ascend => encoder.end_scope(),
            WorldStep::Open { view, aperture, child, repaint } => {
                enter(child);
                portals.open(encoder, plan, plan.views[view].level, aperture);
                // A host's objects were not sorted about the portal, so some may be behind it.
                if has_host || self.repaints(view, repaint) {
                    portals.repaint(encoder, plan.views[child].level);
                }
            }
            WorldStep::Close { view, aperture } => portals.close(encoder, plan, view, aperture),
            WorldStep::Surfaces(view) => {
                enter(view);
                portals.surfaces(encoder, plan, view);
            }
            WorldStep::Blended(view) => {
                ask_host(view, Phase::Sky);
                ask_host(view, Phase::Blended);
                for place in 0..canvases.count_in(view) {
                    meshes.draw_blended(encoder, view, place);
                    canvases.draw(encoder, view, place);
                }
                meshes.draw_blended(encoder, view, canvases.count_in(view));
            }
            WorldStep::Held => meshes.draw_held(encoder, self.area),
        }
    }
}

fn is_under_fog(step: &WorldStep) -> bool {
    matches!(step, WorldStep::Opaque(_, Part::Front | Part::Rest))
}
