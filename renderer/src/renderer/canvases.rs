//! The canvases that stand in the world, and the views that see them.

use glam::{DAffine3, DMat4, DVec3, DVec4, Vec4Swizzles};

use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Binding, Encoder, PassLayout};
use crate::plan::{ViewNode, ViewTree};
use crate::resources::Resources;
use crate::scene::fog::{self, FogResponse};
use crate::scene::fog_bands::FrameFog;
use crate::scene::{Camera, Frame, Space, World};
use crate::ui::canvas::Canvas;
use crate::ui::pass::{CanvasTarget, CanvasView, PreparedCanvas};

pub(super) fn prepare_canvas(
    resources: &mut Resources,
    canvas: &Canvas,
    target: &CanvasTarget,
) -> Result<PreparedCanvas> {
    resources.ui.prepare(&mut resources.context, &resources.assets, canvas, target)
}

struct Standing {
    prepared: PreparedCanvas,
    /// False while fog hides it. It is prepared all the same, so that an error never waits for the fog to lift.
    shown: bool,
    space: Space,
    world_from_canvas: DAffine3,
    center: DVec3,
    radius: f64,
}

pub(super) struct WorldCanvases {
    canvases: Vec<Standing>,
    /// For each view, the canvases that it sees, farthest first.
    seen: Vec<Vec<(usize, CanvasView)>>,
}

impl WorldCanvases {
    pub fn prepare(
        resources: &mut Resources,
        (frame, fog): (&Frame<'_>, &FrameFog),
        world: &World,
        layout: PassLayout,
    ) -> Result<Self> {
        let mut canvases = Vec::new();
        for (_, canvas) in world.canvases.iter() {
            canvas.pose.check("a world canvas")?;
            canvas.size.check("a world canvas", Extent::MAX_SIDE)?;
            let shown = fog::shows(frame.overlays(), &resources.fogs, canvas.fog, canvas.space, canvas.pose.position);
            let mut fog_bindings = None;
            if let Some(fog) = fog.get(&canvas.space).filter(|_| canvas.fog != FogResponse::Exempt && !frame.show_masks)
            {
                let ([bands, atlas], placed) = (fog.bindings(), DMat4::from(canvas.world_from_canvas()).as_mat4());
                let placed = resources.context.stream(&[placed.x_axis, placed.y_axis, placed.w_axis])?;
                fog_bindings = Some([bands, atlas, Binding::Uniform(placed)]);
            }
            let target = CanvasTarget {
                fog: fog_bindings,
                extent: canvas.size,
                layout,
                bits: frame.stencil_bits(),
                in_world: true,
                show_masks: frame.show_masks,
            };
            canvases.push(Standing {
                prepared: prepare_canvas(resources, &canvas.canvas, &target)?,
                shown,
                space: canvas.space,
                world_from_canvas: canvas.world_from_canvas(),
                center: canvas.pose.position.as_dvec3(),
                radius: (canvas.size.as_vec2().length() * canvas.pose.scale / 2.0).into(),
            });
        }
        Ok(Self { canvases, seen: Vec::new() })
    }

    /// The stencil levels that masks need above a view's own.
    pub fn stencil_levels(&self) -> u8 {
        self.canvases.iter().map(|canvas| canvas.prepared.stencil_levels()).max().unwrap_or(0)
    }

    pub fn uses_stencil(&self) -> bool {
        self.canvases.iter().any(|canvas| canvas.prepared.uses_stencil())
    }

    /// Finds what each view sees, and returns the depths of those canvases.
    pub fn place(&mut self, plan: &ViewTree, camera: &Camera) -> Vec<Vec<f32>> {
        let place_in = |view: &ViewNode| {
            let depth = |canvas: &Standing| view.depth_plane().dot(canvas.center.extend(1.0)) as f32;
            let reached = self.canvases.iter().enumerate().filter(|(_, canvas)| {
                canvas.shown && canvas.space == view.space && view.reaches(canvas.center, canvas.radius)
            });
            let mut seen: Vec<_> =
                reached.map(|(place, canvas)| ((place, canvas.view_from(view, camera)), depth(canvas))).collect();
            seen.sort_by(|a, b| b.1.total_cmp(&a.1));
            seen.into_iter().unzip()
        };
        let (seen, depths): (Vec<Vec<_>>, Vec<Vec<f32>>) = plan.views.iter().map(place_in).unzip();
        self.seen = seen;
        depths
    }

    pub fn count_in(&self, view: usize) -> usize {
        self.seen[view].len()
    }

    pub fn draw(&self, encoder: &Encoder, view: usize, place: usize) {
        let (canvas, placement) = &self.seen[view][place];
        self.canvases[*canvas].prepared.draw_in_world(encoder, placement);
    }

    /// Each canvas, once for each view that sees it.
    pub fn drawn(&self) -> impl Iterator<Item = &PreparedCanvas> {
        self.seen.iter().flatten().map(|(canvas, _)| &self.canvases[*canvas].prepared)
    }
}

impl Standing {
    fn view_from(&self, view: &ViewNode, camera: &Camera) -> CanvasView {
        let world_from_canvas = DMat4::from(self.world_from_canvas);
        let exit = view.exit.map_or(DVec4::W, |exit| exit.plane - DVec4::W * exit.thickness);
        CanvasView {
            clip_from_canvas: (camera.order_depth(view.clip_from_world) * world_from_canvas).as_mat4(),
            clip_line: (world_from_canvas.transpose() * exit).xyw().as_vec3(),
            level: view.level,
            depth_compare: camera.depth_order().nearer(),
        }
    }
}
