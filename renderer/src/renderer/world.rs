//! Plans the world's views, and has the passes prepare what the plan needs.

use std::sync::PoisonError;

use ash::vk;

use super::Renderer;
use super::canvases::WorldCanvases;
use super::prepared_world::{PreparedWorld, WorldPass};
use crate::error::{Error, Result};
use crate::gpu::{Encoder, PassLayout};
use crate::pass::mesh::{MeshPass, MeshSetup};
use crate::pass::portal::{Outlines, PortalPass};
use crate::pass::sky::SkyPass;
use crate::plan::index::item::Item;
use crate::plan::shadow::LightRoom;
use crate::plan::{Screen, StepStyle, Stock, Traversal, ViewTree, Visit, WorldPlan, WorldStep, near_plane};
use crate::resources::Resources;
use crate::scene::fog::{self, FogResponse};
use crate::scene::fog_bands::FrameFog;
use crate::scene::{Frame, Space, World};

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

impl Renderer {
    /// There is at least one of the `passes`, and all have the same depth-stencil attachment.
    pub(super) fn prepare_world(
        &mut self,
        encoder: &Encoder,
        frame: &Frame<'_>,
        passes: &[(Visit, PassLayout)],
        area: vk::Rect2D,
        underlay: Underlay,
    ) -> Result<Option<PreparedWorld>> {
        let (Some(camera), Some(world)) = (frame.camera, frame.world) else { return Ok(None) };
        let (layout, leaves_open) = (passes[0].1, passes[0].0.traversal != Traversal::Nested);
        if !layout.has_depth() {
            return Err(Error::UnsupportedFormat {
                format: layout.depth_stencil,
                role: "the depth attachment that a world needs",
            });
        }
        let planning = encoder.cpu_scope("plan views");
        let (overlays, mut fog, Resources { context, fogs, assets, .. }) =
            (frame.overlays(), FrameFog::default(), &mut self.resources);
        // A faulty overlay, sky or portal is refused whether or not it is in view.
        overlays.iter().try_for_each(|overlay| overlay.binding(fogs).map(drop))?;
        world.skies().try_for_each(|sky| assets.panoramas.get(sky.panorama).map(drop))?;
        let mut dressings =
            world.portals().flat_map(|(_, portal)| [portal.rim_material, portal.closed_material]).flatten();
        dressings.try_for_each(|material| assets.materials.get(material).map(drop))?;
        let under_fog = world.canvases.iter().filter(|(_, canvas)| canvas.fog != FogResponse::Exempt);
        let spaces = under_fog.map(|(_, canvas)| canvas.space);
        self.worlds.fog_atlases.prepare(context, encoder, (fogs, overlays), spaces, &mut fog)?;
        let mut canvases = match passes.iter().find(|(visit, _)| visit.blends) {
            Some(&(_, layout)) => WorldCanvases::prepare(&mut self.resources, encoder, (frame, &fog), world, layout)?,
            None => WorldCanvases::default(),
        };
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
            snap: (-f64::from(facts.limits.sub_pixel_precision_bits)).exp2(),
            tests_specks: facts.quirks.culls_specks,
            shares_depth: leaves_open && underlay == Underlay::Anything,
            ..Screen::new(area.extent.into(), layout.msaa, layout.depth_stencil, self.portal_clip, &camera)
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
        let limits = frame.limits.within(bits.mask().saturating_sub(canvases.stencil_levels()), leaves_open);
        // Culling by samples knows only the standard ones.
        let standard_samples = facts.limits.standard_sample_locations == vk::TRUE;
        let frame = &frame.cull_to_frustum_only(frame.frustum_only || !standard_samples);
        let stock = Stock::new((world, index), Some(assets), (frame, context.frame()), &revealed);
        let (mut tree, items) = ViewTree::new(&stock, &camera, &screen, limits)?;
        if leaves_open {
            tree.number_views();
        }
        tree.hide_rims(|response, space, center| fog::shows(overlays, fogs, response, space, center));
        if !layout.has_stencil() && tree.views.len() > 1 {
            return Err(Error::Stencil("an open portal needs a stencil attachment, and this pass has none".into()));
        }
        if index.has_raw_stencil() {
            check_raw_stencil(world, frame, &layout, &canvases)?;
        }
        let canvas_depths = canvases.place(&tree, (&camera, frame.haze));
        canvases.refine(ui, (context, assets), encoder, world, area.extent.into())?;
        drop(planning);
        let mut spaces = Vec::from_iter(tree.views.iter().map(|view| view.space));
        if context.is_rehearsing() {
            spaces.extend(index.items().map(|item| item.space).chain(world.portals().map(|(_, portal)| portal.space)));
        }
        spaces.sort_unstable();
        spaces.dedup();
        self.worlds.fog_atlases.prepare(context, encoder, (fogs, overlays), spaces.iter().copied(), &mut fog)?;

        let (batching, mut picture) = (encoder.cpu_scope("cull and batch"), self.worlds.take(context, index));
        let plan =
            WorldPlan::new(&stock, (camera, screen), (tree, items), &canvas_depths, (room, &mut picture.lights))?;
        drop(batching);
        let setup = MeshSetup { assets, stock: &stock, plan: &plan, passes, instances, fog: &fog, spaces: &spaces };
        let meshes = MeshPass::prepare(context, (&mut self.worlds.meshes, &mut picture.atlases), encoder, &setup)?;
        self.worlds.put_back(picture);
        let mut style = StepStyle::new(frame, screen.depth_order);
        (style.scratch_bits, style.starts_clear) = (MeshPass::scratch_bits(&stock, &plan), underlay == Underlay::Clear);
        let outlines = Outlines::new(context, &plan.tree, frame.haze, &fog)?;
        let prepare_pass = |&(visit, layout): &(Visit, PassLayout)| {
            let steps = plan.tree.steps(style, visit);
            let mut portals = PortalPass::prepare(
                context,
                (&outlines, &plan.tree),
                steps.iter().filter_map(WorldStep::outline),
                layout,
            )?;
            if context.is_rehearsing() && (visit.shades || visit.blends) {
                let tints = world.portals().any(|(_, portal)| portal.tint.is_some());
                portals.anticipate(context, [tints, frame.haze.is_some(), !fog.is_empty()])?;
            }
            let spaces: &[Space] = if visit.shades { &spaces } else { &[] };
            let skies = SkyPass::prepare(context, (assets, world), (frame, screen.depth_order), spaces, layout)?;
            Ok(WorldPass { visit, steps, portals, skies })
        };
        let passes = passes.iter().map(prepare_pass).collect::<Result<_>>()?;
        let (stats, tree) = (plan.stats(), plan.tree);
        Ok(Some(PreparedWorld { tree, passes, meshes, outlines, canvases, fog, camera, area, bits, stats }))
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
