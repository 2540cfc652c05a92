//! The canvases that stand in the world, and the views that see them.

use glam::{DAffine3, DMat4, DVec3, DVec4, Mat4, Vec2, Vec4Swizzles};

use crate::assets::Assets;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Context, Encoder, PassLayout};
use crate::plan::{ViewNode, ViewTree};
use crate::resources::Resources;
use crate::scene::fog::{self, FogResponse};
use crate::scene::fog_bands::FrameFog;
use crate::scene::{Camera, Frame, Haze, Space, World};
use crate::ui::pass::{CanvasCounts, CanvasFog, CanvasHaze, CanvasStore, CanvasTarget, CanvasView, PreparedCanvas};

/// Up close, a canvas's paths and layers get texels until its longer side has this many.
const MOST_TEXELS: f32 = 2048.0;
const LEAST_DENSITY: f32 = 1.0 / 8.0;
/// This share of the wanted density is enough, so that a canvas seen at its own size does not waver between two.
const ENOUGH: f32 = 0.9;
/// How large a canvas is seen is measured at this many points along each side.
const PROBES: u8 = 5;

struct Standing {
    target: CanvasTarget,
    prepared: PreparedCanvas,
    /// False while fog hides it. It is prepared all the same, so that an error never waits for the fog to lift.
    shown: bool,
    space: Space,
    world_from_canvas: DAffine3,
    center: DVec3,
    radius: f64,
}

#[derive(Default)]
pub(super) struct WorldCanvases {
    canvases: Vec<Standing>,
    /// For each view, the canvases that it sees, farthest first.
    seen: Vec<Vec<(usize, CanvasView)>>,
}

impl WorldCanvases {
    /// A canvas with paths or layers waits for [`Self::refine`], unless its stencil levels must be known first.
    pub fn prepare(
        resources: &mut Resources,
        encoder: &Encoder,
        (frame, fog): (&Frame<'_>, &FrameFog),
        world: &World,
        layout: PassLayout,
    ) -> Result<Self> {
        let mut canvases = Vec::new();
        for (_, canvas) in world.canvases.iter() {
            canvas.pose.check("a world canvas")?;
            canvas.size.check("a world canvas", Extent::MAX_SIDE)?;
            let shown = fog::shows(frame.overlays(), &resources.fogs, canvas.fog, canvas.space, canvas.pose.position);
            let fogged = fog.get(&canvas.space).filter(|_| canvas.fog != FogResponse::Exempt && !frame.show_masks);
            let world_from_canvas = DMat4::from(canvas.world_from_canvas()).as_mat4();
            let target = CanvasTarget {
                fog: fogged.map(|fog| CanvasFog { bindings: fog.bindings(), world_from_canvas }),
                hazed: frame.haze.is_some() && !frame.show_masks,
                extent: canvas.size,
                layout,
                bits: frame.stencil_bits(),
                in_world: true,
                density: 1.0,
                show_masks: frame.show_masks,
            };
            let (Resources { context, assets, ui, .. }, recording) = (&mut *resources, &canvas.canvas.recording);
            let prepared = if recording.depends_on_density() && !recording.needs_stencil() {
                canvas.canvas.check().map(|()| PreparedCanvas::empty(CanvasTarget { density: 0.0, ..target }))?
            } else {
                ui.prepare_inside_pass(context, assets, encoder, &canvas.canvas, &target)?
            };
            canvases.push(Standing {
                target,
                prepared,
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
    pub fn place(&mut self, plan: &ViewTree, (camera, haze): (&Camera, Option<Haze>)) -> Vec<Vec<f32>> {
        let place_in = |view: &ViewNode| {
            let depth = |canvas: &Standing| view.depth_plane().dot(canvas.center.extend(1.0)) as f32;
            let reached = self.canvases.iter().enumerate().filter(|(_, canvas)| {
                canvas.shown && canvas.space == view.space && view.reaches(canvas.center, canvas.radius)
            });
            let mut seen: Vec<_> =
                reached.map(|(place, canvas)| ((place, canvas.view_from(view, camera, haze)), depth(canvas))).collect();
            seen.sort_by(|a, b| b.1.total_cmp(&a.1));
            seen.into_iter().unzip()
        };
        let (seen, depths): (Vec<Vec<_>>, Vec<Vec<f32>>) = plan.views.iter().map(place_in).unzip();
        self.seen = seen;
        depths
    }

    /// Prepares each canvas with paths or layers for the largest that it is seen, in a picture of `extent`.
    pub fn refine(
        &mut self,
        ui: &mut CanvasStore,
        (context, assets): (&mut Context, &Assets),
        encoder: &Encoder,
        world: &World,
        extent: Extent,
    ) -> Result<()> {
        let canvases = Vec::from_iter(
            world.canvases.iter().map(|(_, canvas)| (canvas, canvas.canvas.recording.depends_on_density())),
        );
        // A rehearsal wants the pipelines of those that are out of sight too.
        let mut wanted =
            Vec::from_iter(canvases.iter().map(|&(_, varies)| (varies && context.is_rehearsing()).then_some(1.0f32)));
        for &(index, view) in self.seen.iter().flatten().filter(|(index, _)| canvases[*index].1) {
            let seen = magnification(view.clip_from_canvas, canvases[index].0.size.as_vec2(), extent.as_vec2());
            wanted[index] = Some(wanted[index].map_or(seen, |other| other.max(seen)));
        }
        for ((standing, (canvas, _)), wanted) in self.canvases.iter_mut().zip(canvases).zip(wanted) {
            let most = (MOST_TEXELS / canvas.size.as_vec2().max_element()).log2().floor().exp2().max(1.0);
            // Powers of two keep what was worked out for the frame before.
            let density = wanted.map(|wanted| (wanted * ENOUGH).log2().ceil().exp2().clamp(LEAST_DENSITY, most));
            if let Some(density) = density.filter(|&density| density != standing.prepared.density()) {
                let target = CanvasTarget { density, ..standing.target };
                standing.prepared = ui.prepare_inside_pass(context, assets, encoder, &canvas.canvas, &target)?;
            }
        }
        Ok(())
    }

    pub fn count_in(&self, view: usize) -> usize {
        self.seen[view].len()
    }

    pub fn draw(&self, encoder: &Encoder, view: usize, place: usize) {
        let (canvas, placement) = &self.seen[view][place];
        self.canvases[*canvas].prepared.draw_in_world(encoder, placement);
    }

    /// Each canvas counts once for each view that sees it, and its layers once in all.
    pub fn counts(&self) -> CanvasCounts {
        let drawn = self.seen.iter().flatten().map(|(canvas, _)| self.canvases[*canvas].prepared.counts());
        drawn
            .chain(self.canvases.iter().map(|canvas| canvas.prepared.layer_counts))
            .fold(CanvasCounts::default(), |all, own| all + own)
    }
}

impl Standing {
    fn haze_from(&self, view: &ViewNode, haze: Haze) -> CanvasHaze {
        let canvas_from_world = self.world_from_canvas.inverse();
        let origin = canvas_from_world.transform_point3(view.position());
        let towards = canvas_from_world.transform_vector3(view.eye.xyz()).normalize();
        let eye = if view.eye.w == 0.0 { towards.with_z(-towards.dot(origin)).extend(0.0) } else { origin.extend(1.0) };
        let color_and_density = haze.at_scale(view.scale() / self.world_from_canvas.x_axis.length());
        CanvasHaze { eye: eye.as_vec4(), color_and_density }
    }

    fn view_from(&self, view: &ViewNode, camera: &Camera, haze: Option<Haze>) -> CanvasView {
        let world_from_canvas = DMat4::from(self.world_from_canvas);
        let exit = view.exit.map_or(DVec4::W, |exit| exit.plane - DVec4::W * exit.thickness);
        CanvasView {
            clip_from_canvas: (camera.order_depth(view.clip_from_world) * world_from_canvas).as_mat4(),
            clip_line: (world_from_canvas.transpose() * exit).xyw().as_vec3(),
            level: view.id,
            haze: haze.map(|haze| self.haze_from(view, haze)).unwrap_or_default(),
            depth_compare: camera.depth_order().nearer(),
        }
    }
}

/// The most pixels of the picture that one of the canvas spans, at a few points across it.
fn magnification(clip_from_canvas: Mat4, size: Vec2, picture: Vec2) -> f32 {
    let points = (0..PROBES * PROBES)
        .map(|index| Vec2::new((index % PROBES).into(), (index / PROBES).into()) / f32::from(PROBES - 1) * size);
    let at = |point: Vec2| {
        let clip = clip_from_canvas * point.extend(0.0).extend(1.0);
        let along = |axis: glam::Vec4| ((axis.xy() - clip.xy() / clip.w * axis.w) / clip.w * picture / 2.0).length();
        if clip.w > 0.0 { along(clip_from_canvas.x_axis).max(along(clip_from_canvas.y_axis)) } else { f32::MAX }
    };
    points.map(at).fold(0.0, f32::max)
}
