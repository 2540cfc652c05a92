//! Hands the steps of a planned world to the passes that record them.

use ash::vk;

use super::View;
use super::canvases::WorldCanvases;
use crate::gpu::{Encoder, ProfileDetail};
use crate::handle::Handle;
use crate::pass::fog::screen::FoggedView;
use crate::pass::mesh::MeshPass;
use crate::pass::portal::{Outlines, PortalPass};
use crate::pass::sky::SkyPass;
use crate::plan::{Phase, Traversal, ViewTree, Visit, WorldStep};
use crate::scene::Camera;
use crate::scene::fog_bands::FrameFog;
use crate::stencil::StencilBits;
use crate::timing::FrameStats;

/// A host's own drawing, by a view's index.
pub(super) type HostDraw<'a> = Option<&'a mut dyn FnMut(usize, Phase)>;

/// One of the passes that go through the views.
pub(super) struct WorldPass {
    pub visit: Visit,
    pub steps: Vec<WorldStep>,
    pub portals: PortalPass,
    pub skies: SkyPass,
}

pub(super) struct PreparedWorld {
    pub tree: ViewTree,
    pub passes: Vec<WorldPass>,
    pub meshes: MeshPass,
    pub outlines: Outlines,
    pub canvases: WorldCanvases,
    pub fog: FrameFog,
    pub camera: Camera,
    pub area: vk::Rect2D,
    pub bits: StencilBits,
    /// All but the counts of draws.
    pub stats: FrameStats,
}

impl PreparedWorld {
    pub fn views(&self) -> Vec<View> {
        View::of_tree(&self.tree, &self.camera, self.area, self.bits)
    }

    pub fn uses_stencil(&self) -> bool {
        self.tree.views.len() > 1 || self.canvases.uses_stencil() || self.passes[0].visit.traversal != Traversal::Nested
    }

    /// The views that screen-space fog lies over.
    pub fn fogged_views(&self) -> impl Iterator<Item = FoggedView<'_>> {
        self.tree.views.iter().filter_map(|view| {
            Some(FoggedView {
                fog: self.fog.get(&view.space)?,
                world_from_clip: self.camera.order_depth(view.clip_from_world).inverse(),
                id: view.id,
                scissor: view.shown.at(super::origin(self.area)),
            })
        })
    }

    /// The UI draws are not yet among the `draw_calls`.
    pub fn stats(&self) -> FrameStats {
        let draws = |pass: &WorldPass| {
            let is_draw = |step: &&WorldStep| match step {
                WorldStep::Sky(view) => pass.skies.shows_in(&self.tree.views[*view]),
                step => matches!(step, WorldStep::Outline(_)),
            };
            pass.steps.iter().filter(is_draw).count() as u32
        };
        let canvases = self.canvases.counts();
        let mut stats = FrameStats {
            draw_calls: self.passes.iter().map(draws).sum(),
            ui_draw_calls: canvases.draw_calls,
            triangles: canvases.triangles,
            ..self.stats
        };
        self.meshes.count(&mut stats);
        stats
    }

    /// Records the pass at `place`, whose viewport is set.
    pub fn draw(&self, encoder: &Encoder, place: usize, mut host: HostDraw<'_>) {
        let (Self { tree, meshes, canvases, .. }, pass) = (self, &self.passes[place]);
        let (mut scopes, mut entered, has_host) = (Vec::new(), None, host.is_some());
        let scissor = |view: usize| tree.views[view].shown.at(super::origin(self.area));
        let mut enter = |view: usize| {
            if entered.replace(view) != Some(view) {
                encoder.set_scissor(scissor(view));
            }
        };
        for step in &pass.steps {
            step.view().into_iter().for_each(&mut enter);
            match *step {
                WorldStep::Host(view, phase) => {
                    if let Some(host) = &mut host {
                        host(view, phase);
                        encoder.forget_state();
                        encoder.set_viewport(self.area);
                        encoder.set_scissor(scissor(view));
                    }
                }
                WorldStep::Opaque(view, part) => meshes.draw_opaque(encoder, (place, view), part),
                WorldStep::Sky(view) => {
                    let is_alone = view == 0 && (pass.visit.traversal == Traversal::Nested || tree.views.len() == 1);
                    pass.skies.draw(encoder, &tree.views[view], is_alone);
                }
                WorldStep::Blended(view) => {
                    meshes.draw_dressings(encoder, (place, view));
                    for run in 0..canvases.count_in(view) {
                        meshes.draw_blended(encoder, (place, view), run);
                        canvases.draw(encoder, view, run);
                    }
                    meshes.draw_blended(encoder, (place, view), canvases.count_in(view));
                }
                WorldStep::Held => meshes.draw_held(encoder, place, self.area),
                WorldStep::OutlineForHost(_) if !has_host => {}
                WorldStep::Outline(ref draw) | WorldStep::OutlineForHost(ref draw) => {
                    pass.portals.draw(encoder, (&self.outlines, tree), draw);
                }
                WorldStep::EnterLevel(level) => {
                    scopes.push(encoder.begin_detail(
                        ProfileDetail::Levels,
                        format_args!("portal level {level}"),
                        None,
                    ));
                }
                WorldStep::EnterView(view) => scopes.extend(tree.views[view].parent.map(|(_, portal)| {
                    encoder.begin_detail(
                        ProfileDetail::Portals,
                        format_args!("portal {:?}", portal.raw()),
                        Some(portal),
                    )
                })),
                WorldStep::Leave => scopes.pop().into_iter().for_each(|scope| encoder.end_scope(scope)),
            }
        }
        enter(0);
    }
}
