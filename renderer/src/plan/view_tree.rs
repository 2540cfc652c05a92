//! The view tree: which portals open, and what each view may show. Plain functions, with no GPU.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::aperture::{Aperture, Opening};
use super::view::{PixelBox, Standpoint, ViewNode, unit};
use crate::bounds::Bounds;
use crate::error::{Error, Result, check_limit};
use crate::extent::Extent;
use crate::gpu::Msaa;
use crate::scene::{Camera, DepthOrder, Face, PortalLimits, Space, World};

/// The eye is kept this many of a portal's thicknesses away from it.
const EYE_CLEARANCE: f64 = 4.0;
/// Past this growth or shrinkage single precision overflows, so the next portal stays closed.
const SCALE_RANGE: std::ops::Range<f64> = 1e-12..1e12;
/// About 200 MB. The view budget bounds open portals, but each view can show thousands of closed ones.
const MAX_OUTLINE_VERTICES: usize = 16_000_000;

/// How whatever lies between a view's eye and its exit is cut away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortalClip {
    /// By a clip distance, which is exact and leaves the projection alone.
    #[default]
    Distance,
    /// By an oblique near plane, for shaders that take only a matrix. It loses depth precision when the eye is within
    /// centimetres of a portal.
    Oblique,
}

impl PortalClip {
    pub(crate) fn choose(wanted: Option<Self>, has_clip_distances: bool) -> Result<Self> {
        match (wanted, has_clip_distances) {
            (Some(Self::Distance), false) => {
                Err(Error::MissingFeature { feature: "shaderClipDistance", needed_for: "clipping portals by distance" })
            }
            (None, false) => Ok(Self::Oblique),
            (wanted, _) => Ok(wanted.unwrap_or_default()),
        }
    }
}

/// What the plan will be drawn on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub extent: Extent,
    pub msaa: Msaa,
    pub clip: PortalClip,
    pub depth_order: DepthOrder,
    /// A few of the depth attachment's steps.
    pub depth_bias: f64,
    /// The rasteriser's grid, in pixels.
    pub snap: f64,
}

impl Screen {
    pub fn pixel_from_ndc(&self) -> DMat3 {
        let half = self.extent.as_vec2().as_dvec2() / 2.0;
        DMat3::from_scale_angle_translation(half, 0.0, half)
    }

    pub fn to_ndc(self, pixel: DVec2) -> DVec2 {
        pixel / self.extent.as_vec2().as_dvec2() * 2.0 - 1.0
    }

    /// The depth to store for a `nearness` from 0, far, to 1, near.
    pub fn depth(&self, nearness: f64) -> f64 {
        if self.depth_order == DepthOrder::Reversed { nearness } else { 1.0 - nearness }
    }

    /// The world plane that shows as a `line` in pixels.
    pub(crate) fn plane_of(&self, clip_from_world: DMat4, line: DVec3) -> DVec4 {
        let line = self.pixel_from_ndc().transpose() * line;
        unit(clip_from_world.transpose() * DVec4::new(line.x, line.y, 0.0, line.z))
    }

    /// The pixels that have a sample between `min` and `max`.
    pub(crate) fn covered(&self, min: DVec2, max: DVec2) -> PixelBox {
        let reach = self.snap + if self.msaa == Msaa::X1 { 0.0 } else { 0.5 };
        PixelBox { min: (min - 0.5 - reach).ceil().as_ivec2(), max: (max + 0.5 + reach).floor().as_ivec2() }
    }

    /// By how many pixels a portal's depth is shifted, to outweigh snapping.
    pub(crate) fn snap_bias(&self) -> f64 {
        2.0 * self.snap
    }

    /// The depth bias, in steps and in pixels, that puts a surface behind another in its plane.
    pub fn yield_bias(&self) -> [f32; 2] {
        // A float's steps are far finer than the error in a transformed vertex.
        let steps = if self.depth_bias < 1e-9 { 16.0 } else { 2.0 };
        let away = if self.depth_order == DepthOrder::Reversed { -1.0 } else { 1.0 };
        [steps * away, self.snap_bias() as f32 * away]
    }

    /// How many pixels surfaces go on behind an exit. SwiftShader tests clip distances at pixel centres only, which
    /// under MSAA would drop samples up to a pixel away.
    pub(crate) fn overlap_pixels(&self) -> f64 {
        6.0 * self.snap_bias() + if self.msaa == Msaa::X1 { 0.05 } else { 2.0 }
    }
}

/// The views of one frame. The camera's own is the first, and a parent comes before its children.
#[derive(Debug, Default)]
pub(crate) struct ViewTree {
    pub views: Vec<ViewNode>,
    pub apertures: Vec<Aperture>,
    /// The triangles of every outline, in normalised device coordinates.
    pub vertices: Vec<Vec3>,
}

/// A portal that could be opened.
struct Candidate<'a> {
    view: usize,
    aperture: usize,
    face: Face<'a>,
    opening: Opening,
}

struct Planner<'a, B> {
    world: &'a World,
    camera: &'a Camera,
    screen: &'a Screen,
    limits: PortalLimits,
    bounds_of: B,
    faces: FxHashMap<Space, Vec<Face<'a>>>,
    candidates: Vec<Option<Candidate<'a>>>,
    /// By area, whose bits sort as it does, then by age.
    largest: BinaryHeap<(u64, Reverse<usize>)>,
    plan: ViewTree,
}

impl ViewTree {
    /// `bounds_of` gives a box around each space's objects, which an orthographic camera must reach.
    pub fn new(
        world: &World,
        camera: &Camera,
        screen: &Screen,
        limits: PortalLimits,
        bounds_of: impl Fn(Space) -> Bounds,
    ) -> Result<Self> {
        let (faces, candidates, largest, plan) = Default::default();
        let mut planner = Planner { world, camera, screen, limits, bounds_of, faces, candidates, largest, plan };
        let scissor = PixelBox { min: IVec2::ZERO, max: screen.extent.as_vec2().as_ivec2() };
        planner.add_view(Standpoint {
            parent: None,
            level: 0,
            space: camera.space,
            world_from_view: clear_of_portals(world, camera),
            exit: None,
            window: scissor.corners(0.0).to_vec(),
            scissor,
            nearest: 0.0,
        })?;
        while planner.plan.views.len() < limits.views as usize
            && let Some((_, Reverse(index))) = planner.largest.pop()
        {
            if let Some(candidate) = planner.candidates[index].take() {
                planner.open(candidate)?;
            }
        }
        Ok(planner.plan)
    }

    pub fn deepest_level(&self) -> u8 {
        self.views.iter().map(|view| view.level).max().unwrap_or(0)
    }

    /// The open portals of a view, nearest first, each with the view through it.
    pub fn children(&self, view: usize) -> impl Iterator<Item = (usize, usize)> {
        self.views[view].apertures.clone().filter_map(|aperture| Some((aperture, self.apertures[aperture].child?)))
    }
}

/// The camera's pose, moved a hair off any portal that it stands in, to the side that travel says it is on.
fn clear_of_portals(world: &World, camera: &Camera) -> DAffine3 {
    let mut pose = camera.world_from_view;
    for face in world.faces(camera.space).filter(|_| camera.is_perspective()) {
        let eye = pose.translation;
        let shortfall = EYE_CLEARANCE * face.thickness(face.center()) - face.distance(eye);
        if face.has_in_front(eye) && shortfall > 0.0 && face.center().distance(eye) <= face.radius() {
            pose.translation += face.normal * shortfall;
        }
    }
    pose
}

impl<'a, B: Fn(Space) -> Bounds> Planner<'a, B> {
    fn add_view(&mut self, at: Standpoint) -> Result<()> {
        let faces = self.faces.entry(at.space).or_insert_with(|| self.world.faces(at.space).collect());
        let farthest = if self.camera.is_perspective() { 0.0 } else { reach(&at, (self.bounds_of)(at.space), faces) };
        let mut view = ViewNode::new(self.camera, self.screen, at, farthest);
        let vertices = &mut self.plan.vertices;
        let mut found: Vec<_> =
            faces.iter().filter_map(|face| Some((face, Aperture::find(self.screen, &view, face, vertices)?))).collect();
        found.sort_by(|(_, (a, _)), (_, (b, _))| a.distance.total_cmp(&b.distance));
        view.apertures = self.plan.apertures.len()..self.plan.apertures.len() + found.len();
        for (&face, (aperture, opening)) in found {
            let worthwhile =
                |opening: &Opening| view.level < self.limits.depth && opening.area >= self.limits.min_pixels.into();
            if let Some(opening) = opening.filter(worthwhile) {
                self.largest.push((opening.area.to_bits(), Reverse(self.candidates.len())));
                self.candidates.push(Some(Candidate {
                    view: self.plan.views.len(),
                    aperture: self.plan.apertures.len(),
                    face,
                    opening,
                }));
            }
            self.plan.apertures.push(aperture);
        }
        self.plan.views.push(view);
        check_limit("the number of portal outline vertices in a frame", self.plan.vertices.len(), MAX_OUTLINE_VERTICES)
    }

    fn open(&mut self, Candidate { view, aperture, face, opening }: Candidate<'a>) -> Result<()> {
        let parent = &self.plan.views[view];
        let passage =
            self.world.passage(&face).filter(|passage| SCALE_RANGE.contains(&(parent.scale() * passage.scale())));
        let Some(passage) = passage else { return Ok(()) };
        let (level, world_from_view) = (parent.level + 1, passage.far_from_near * parent.world_from_view);
        let aperture = &mut self.plan.apertures[aperture];
        aperture.child = Some(self.plan.views.len());
        aperture.fade = fade(self.limits, level, opening.area);
        self.add_view(Standpoint {
            parent: Some((view, face.id)),
            level,
            space: passage.exit.portal().space,
            world_from_view,
            exit: Some(opening.exit(&passage, world_from_view.translation)),
            // Each view has the whole depth range to itself, so a distant one loses no precision.
            nearest: opening.nearest / 2.0,
            scissor: opening.scissor,
            window: opening.window,
        })
    }
}

/// How far, in view units, anything in the view's space can be.
fn reach(at: &Standpoint, objects: Bounds, faces: &[Face<'_>]) -> f64 {
    let eye = at.world_from_view.translation;
    let objects =
        (!objects.is_empty()).then(|| (objects.center().as_dvec3(), objects.size().as_dvec3().length() / 2.0));
    let spheres = faces.iter().map(|face| (face.center(), face.radius())).chain(objects);
    spheres.map(|(center, radius)| center.distance(eye) + radius).fold(0.0, f64::max)
        / at.world_from_view.x_axis.length()
}

/// How much end colour goes over a view at `level`. Each layer also covers the deeper ones, and these shares make
/// the sum rise evenly. A portal about to close for its size fades too, so that it never pops.
fn fade(limits: PortalLimits, level: u8, area: f64) -> f32 {
    if limits.fade == 0 {
        return 0.0;
    }
    let levels_left = limits.depth - level;
    let by_level = if levels_left < limits.fade { 1.0 / (f32::from(levels_left) + 2.0) } else { 0.0 };
    let by_size = 2.0 - (area as f32 / limits.min_pixels.max(f32::MIN_POSITIVE)).sqrt();
    by_level.max(by_size).min(1.0)
}
