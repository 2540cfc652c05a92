//! The view tree: which portals open, and what each view may show. Each view is searched from
//! near to far as it is made, so a portal that is hidden is never opened.

use std::ops::Range;

use glam::{DAffine3, IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::aperture::{Aperture, Opening, Placing};
use super::index::item::Item;
use super::screen::{PixelBox, Screen};
use super::stock::Stock;
use super::view::{Standpoint, ViewNode};
use super::visibility::{Coverage, Hidden, Sweep};
use super::walk::Walk;
use crate::bounds::Bounds;
use crate::error::{Result, check_limit};
use crate::scene::fog::FogResponse;
use crate::scene::{Camera, Face, Passage, PortalLimits, Space, World};

/// The eye is kept this many of a portal's thicknesses away from it.
const EYE_CLEARANCE: f64 = 4.0;
/// About 200 MB. The view budget bounds open portals, but each view can show thousands of closed ones.
const MAX_OUTLINE_VERTICES: usize = 16_000_000;
/// The most memory for the coverage of portals that wait to be opened. Any more open with all their samples.
const MAX_WAITING_COVERAGE: usize = 64 << 20;

/// The views of one frame. The camera's own is the first, and a parent comes before its children.
#[derive(Debug, Default)]
pub(crate) struct ViewTree {
    pub views: Vec<ViewNode>,
    pub apertures: Vec<Aperture>,
    /// The triangles of every outline, in normalised device coordinates.
    pub vertices: Vec<Vec3>,
    /// Among those, one over the whole viewport at the far depth.
    pub far: Range<u32>,
    pub hidden: Hidden,
}

pub(crate) fn covering_triangle(depth: f32) -> [Vec3; 3] {
    [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|(x, y)| Vec3::new(x, y, depth))
}

/// A portal that could be opened.
struct Candidate {
    view: usize,
    aperture: usize,
    opening: Opening,
    /// The pixels around what shows of it, and which of their samples do.
    shown: PixelBox,
    coverage: Option<Coverage>,
}

struct ViewPlanner<'a, 's> {
    stock: &'s Stock<'a>,
    camera: &'a Camera,
    screen: &'a Screen,
    limits: PortalLimits,
    faces: FxHashMap<Space, Vec<Face<'a>>>,
    walk: Walk<'a, Candidate>,
    waiting_coverage: usize,
    tree: ViewTree,
    items: Vec<Vec<&'a Item>>,
}

impl ViewTree {
    /// Drops the rims that fog hides, going by each portal's response, space and centre.
    pub fn hide_rims(&mut self, shows: impl Fn(FogResponse, Space, Vec3) -> bool) {
        for view in &self.views {
            let is_hidden = |it: &Placing| !shows(it.response, view.space, it.world_from_local.translation.as_vec3());
            for Aperture { rim, placing, .. } in &mut self.apertures[view.apertures.clone()] {
                rim.take_if(|_| placing.as_deref().is_some_and(is_hidden));
            }
        }
    }

    /// The tree, and the items that each of its views may show, roughly from near to far.
    pub fn new<'a>(
        stock: &Stock<'a>,
        camera: &'a Camera,
        screen: &'a Screen,
        limits: PortalLimits,
    ) -> Result<(Self, Vec<Vec<&'a Item>>)> {
        let ((faces, waiting_coverage, tree, items), walk) = (Default::default(), Walk::new(stock.world));
        let mut planner = ViewPlanner { stock, camera, screen, limits, faces, walk, waiting_coverage, tree, items };
        let scissor = PixelBox { min: IVec2::ZERO, max: screen.extent.as_vec2().as_ivec2() };
        let standpoint = Standpoint {
            parent: None,
            level: 0,
            space: camera.space,
            world_from_view: clear_of_portals(stock.world, camera),
            exit: None,
            window: scissor.corners(0.0).to_vec(),
            scissor,
            shown: scissor,
            nearest: 0.0,
        };
        planner.add_view(standpoint, None)?;
        while planner.tree.views.len() < limits.views as usize
            && let Some((face, passage, candidate)) = planner.walk.pass()
        {
            planner.open(face, passage, candidate)?;
        }
        let ViewPlanner { mut tree, items, .. } = planner;
        tree.far = tree.vertices.len() as u32..tree.vertices.len() as u32 + 3;
        tree.vertices.extend(covering_triangle(screen.depth_order.far()));
        Ok((tree, items))
    }

    /// Gives each of at most 256 views an id of its own, in place of its level, in the order in which they are drawn.
    pub fn number_views(&mut self) {
        let mut waiting = vec![0];
        for id in 0..=u8::MAX {
            let Some(view) = waiting.pop() else { break };
            self.views[view].id = id;
            waiting.extend(self.children(view).map(|(_, child)| child).rev());
        }
    }

    /// Whether any portal of a view clears a relief.
    pub fn has_relief(&self, view: usize) -> bool {
        self.apertures[self.views[view].apertures.clone()].iter().any(|aperture| aperture.relief > 0.0)
    }

    pub fn deepest_level(&self) -> u8 {
        self.views.iter().map(|view| view.level).max().unwrap_or(0)
    }

    /// The open portals of a view, nearest first, each with the view through it.
    pub fn children(&self, view: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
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

impl<'a> ViewPlanner<'a, '_> {
    fn add_view(&mut self, at: Standpoint, coverage: Option<Coverage>) -> Result<()> {
        let Stock { world, index, .. } = *self.stock;
        let faces = self.faces.entry(at.space).or_insert_with(|| world.faces(at.space).collect());
        let objects = index.space(at.space).extents.all;
        let farthest = if self.camera.is_perspective() { 0.0 } else { reach(&at, objects, faces) };
        let mut view = ViewNode::new(self.camera, self.screen, at, farthest);
        let (mut sweep, mut found) = (Sweep::new(self.stock, &view, self.screen, faces, coverage), Vec::new());
        while let Some(face) = sweep.next_portal() {
            let Some((aperture, opening)) = Aperture::find(self.screen, &view, &face, &mut self.tree.vertices) else {
                continue;
            };
            let worthwhile =
                |opening: &Opening| view.level < self.limits.depth && opening.area >= self.limits.min_pixels.into();
            let opening = opening.filter(worthwhile).map(|opening| {
                let coverage =
                    (self.waiting_coverage < MAX_WAITING_COVERAGE).then(|| sweep.open_in(&opening)).flatten();
                self.waiting_coverage += coverage.as_ref().map_or(0, Coverage::bytes);
                (opening, coverage)
            });
            found.push((face, aperture, opening));
        }
        found.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(a.0.id.cmp(&b.0.id)));
        let apertures = self.tree.apertures.len()..self.tree.apertures.len() + found.len();
        for (face, aperture, opening) in found {
            if let Some((opening, mut coverage)) = opening {
                match sweep.narrow(&aperture, &opening, coverage.as_mut()) {
                    Some(shown) => {
                        let weight = opening.area.min(shown.grown(1).size().element_product().into());
                        let (place, aperture) = (self.tree.views.len(), self.tree.apertures.len());
                        self.walk.reach(
                            face,
                            weight,
                            view.scale(),
                            Candidate { view: place, aperture, opening, shown, coverage },
                        );
                    }
                    None => self.tree.hidden.portals += 1,
                }
            }
            self.tree.apertures.push(aperture);
        }
        let (items, hidden) = sweep.finish();
        self.items.push(items);
        (self.tree.hidden, view.apertures) = (self.tree.hidden + hidden, apertures);
        self.tree.views.push(view);
        check_limit("the number of portal outline vertices in a frame", self.tree.vertices.len(), MAX_OUTLINE_VERTICES)
    }

    fn open(&mut self, face: Face<'a>, passage: Passage<'a>, candidate: Candidate) -> Result<()> {
        let Candidate { view, aperture, opening, shown, coverage } = candidate;
        let parent = &self.tree.views[view];
        let (level, world_from_view) = (parent.level + 1, passage.far_from_near * parent.world_from_view);
        let aperture = &mut self.tree.apertures[aperture];
        aperture.child = Some(self.tree.views.len());
        aperture.fade = fade(self.limits, level, opening.area);
        self.waiting_coverage -= coverage.as_ref().map_or(0, Coverage::bytes);
        let standpoint = Standpoint {
            parent: Some((view, face.id)),
            level,
            space: passage.exit.portal().space,
            world_from_view,
            exit: Some(opening.exit(&passage, world_from_view.translation)),
            // Each view has the whole depth range to itself, so a distant one loses no precision.
            nearest: if self.screen.shares_depth { 0.0 } else { opening.nearest / 2.0 },
            scissor: opening.scissor,
            shown,
            window: opening.window,
        };
        self.add_view(standpoint, coverage)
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
