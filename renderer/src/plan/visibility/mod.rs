//! What one view may show. It is decided within the frame and errs towards showing, so no pixel changes.
//!
//! The view is swept from near to far. Each node of the tree, each object and each portal is tested against the opaque
//! objects that the sweep has passed, and then joins them.

mod coverage;
mod occluders;
mod samples;
mod specks;

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::{Vec3A, Vec4};

pub(super) use self::coverage::Coverage;
use self::occluders::{Occluders, Sides};
use self::samples::{Footprint, SampleGrid};
use self::specks::Specks;
use super::aperture::{Aperture, Opening};
use super::frustum::{Frustum, Side};
use super::index::item::Item;
use super::index::{SpaceIndex, doorways};
use super::screen::{PixelBox, Screen};
use super::stock::Stock;
use super::view::ViewNode;
use super::volume::Volume;
use super::walk::facing;
use crate::scene::{Face, ShownIn};

/// An object with no more triangles than this, and only a few pixels across, is not worth a test of its own.
const CHEAP_TRIANGLES: u32 = 64;
/// One that reaches no more pixels than this from its centre is not worth hiding others with.
const SMALLEST_OCCLUDER: f32 = 8.0;
/// A node that reaches no more pixels than this is tested once for all that is under it.
const SMALL_NODE: f32 = 48.0;
/// A view that shows more objects than this is a crowd, in which a test of each costs more than it saves.
const CROWD: usize = 4096;
/// If this many objects of a crowd's small node all show, so do its other cheap ones, untested.
const SPOT_CHECKS: usize = 4;

/// How much was left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hidden {
    pub portals: u32,
    pub objects: u64,
}

impl std::ops::Add for Hidden {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { portals: self.portals + other.portals, objects: self.objects + other.objects }
    }
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    /// And whether it is wholly inside the frustum.
    Node(u32, bool),
    /// And how many pixels it reaches from its centre.
    Item(&'a Item, f32),
    Portal(u32),
}

/// Something that the sweep has yet to reach.
struct Ahead<'a> {
    depth: f32,
    subject: Subject<'a>,
}

impl Ord for Ahead<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.depth.total_cmp(&self.depth)
    }
}

impl PartialOrd for Ahead<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ahead<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ahead<'_> {}

pub(super) struct Sweep<'a, 's> {
    stock: &'s Stock<'a>,
    view: &'s ViewNode,
    screen: &'s Screen,
    space: &'a SpaceIndex,
    faces: &'s [Face<'a>],
    frustum: Frustum,
    /// The planes at which objects are cut open.
    uncut: Frustum,
    grid: SampleGrid,
    /// Gives depths for positions that are measured from the view's own.
    depth_plane: Vec4,
    origin: Vec3A,
    ahead: BinaryHeap<Ahead<'a>>,
    /// None where occlusion is off.
    occluders: Option<Occluders<'a>>,
    specks: Specks<&'a Item>,
    /// Whether a portal in view clears a relief, behind which a traveller may be.
    has_relief: bool,
    shown: Vec<&'a Item>,
    hidden: Hidden,
}

impl<'a, 's> Sweep<'a, 's> {
    /// `coverage` says which samples of its portal show, if that is known.
    pub fn new(
        stock: &'s Stock<'a>,
        view: &'s ViewNode,
        screen: &'s Screen,
        faces: &'s [Face<'a>],
        coverage: Option<Coverage>,
    ) -> Self {
        let (origin, depth_plane) = (view.position().as_vec3a(), view.depth_plane());
        let all_open = || Coverage::new(view.shown, screen.sample_shift());
        let mut sweep = Self {
            space: stock.index.space(view.space),
            frustum: Frustum::new(view.position(), view.bounding_planes()),
            uncut: Frustum::new(view.position(), view.cuts()),
            grid: SampleGrid::new(view, screen),
            depth_plane: depth_plane.with_w(depth_plane.dot(origin.as_dvec3().extend(1.0))).as_vec4(),
            ahead: BinaryHeap::new(),
            occluders: (stock.frame.occlusion && !stock.frame.frustum_only)
                .then(|| Occluders::new(view, screen, coverage.unwrap_or_else(all_open))),
            specks: Specks::new(),
            has_relief: false,
            shown: Vec::new(),
            hidden: Hidden::default(),
            stock,
            view,
            screen,
            faces,
            origin,
        };
        for (place, face) in (0..).zip(faces).filter(|(_, face)| facing(face, view.eye).is_some()) {
            if view.reaches(face.center(), face.radius_with_rim()) {
                // Its relief brings it nearer, but covers no more pixels.
                let depth = sweep.depths(&doorways::volume_of(face, face.rim_reach()))[0] - face.relief_reach(view.eye);
                sweep.has_relief |= face.relief() > 0.0;
                sweep.ahead.push(Ahead { depth, subject: Subject::Portal(place) });
            }
        }
        sweep.space.tree.root().into_iter().for_each(|root| sweep.queue_node(root, false));
        sweep.space.loose.iter().for_each(|item| sweep.queue_item(item, false));
        sweep
    }

    /// A box's nearest depth and its farthest.
    fn depths(&self, volume: &Volume) -> [f32; 2] {
        let forward = Vec3A::from_vec4(self.depth_plane);
        let (middle, reach) = (forward.dot(volume.center - self.origin) + self.depth_plane.w, volume.reach(forward));
        [middle - reach, middle + reach]
    }

    fn is_hidden(&mut self, volume: &Volume, depth: f32) -> bool {
        self.occluders.as_mut().is_some_and(|occluders| occluders.hide(volume, self.view.surely_before(depth)))
    }

    fn node_volume(&self, node: u32) -> Volume {
        let node = self.space.tree.node(node);
        Volume::upright(node.center, node.half_size)
    }

    /// Whether a node is wholly inside the frustum, or None if it is outside.
    fn side_of_node(&self, node: u32, inside: bool) -> Option<bool> {
        let node = self.space.tree.node(node);
        let side = if inside { Side::Inside } else { self.frustum.side_of_box(node.center, node.half_size) };
        (side != Side::Outside).then_some(side == Side::Inside)
    }

    fn queue_node(&mut self, node: u32, inside: bool) {
        if let Some(inside) = self.side_of_node(node, inside) {
            self.ahead
                .push(Ahead { depth: self.depths(&self.node_volume(node))[0], subject: Subject::Node(node, inside) });
        }
    }

    fn queue_all_under(&mut self, node: u32, inside: bool) {
        match self.space.tree.children(node).filter(|_| !inside) {
            Some(children) => {
                for child in children {
                    self.side_of_node(child, false).into_iter().for_each(|inside| self.queue_all_under(child, inside));
                }
            }
            None => self.queue_items(self.space.tree.under(node), inside),
        }
    }

    fn queue_items(&mut self, items: &'a [Option<Item>], inside: bool) {
        let (mut items, before) = (items.iter().flatten(), self.shown.len());
        items.by_ref().take(SPOT_CHECKS).for_each(|item| self.queue_item(item, inside));
        let crowded = inside && before > CROWD && self.shown.len() == before + SPOT_CHECKS;
        for item in items {
            let cheap = || self.stock.traits(item.key).is_some_and(|traits| traits.mesh.triangles() <= CHEAP_TRIANGLES);
            match crowded && !item.never_hidden && cheap() && self.belongs(item) {
                true => self.show(item),
                false => self.queue_item(item, inside),
            }
        }
    }

    #[inline]
    fn queue_item(&mut self, item: &'a Item, inside: bool) {
        if !inside && !self.frustum.touches(&item.volume) {
            return;
        }
        let footprint = self.grid.footprint(&item.volume);
        let between_samples = !self.stock.frame.frustum_only && footprint.as_ref().is_some_and(Footprint::is_empty);
        let Some(traits) = self.stock.traits(item.key).filter(|_| !between_samples && self.belongs(item)) else {
            return;
        };
        let Some(footprint) = footprint.filter(|_| !item.never_hidden) else {
            let depth = if item.never_hidden { f32::NEG_INFINITY } else { self.depths(&item.volume)[0] };
            return self.ahead.push(Ahead { depth, subject: Subject::Item(item, f32::INFINITY) });
        };
        if !specks::is_small(&footprint) || traits.mesh.triangles() > CHEAP_TRIANGLES {
            self.ahead
                .push(Ahead { depth: self.depths(&item.volume)[0], subject: Subject::Item(item, footprint.reach) });
        } else if self.screen.tests_specks && !self.specks.is_full() && item.shown_in != ShownIn::Occluder {
            let solid = traits.opaque && traits.mesh.is_box && !self.has_relief && self.uncut.holds(&item.volume);
            self.specks.add(item, &self.grid, footprint, self.depths(&item.volume), solid);
        } else {
            self.show(item);
        }
    }

    /// Whether an item is there at all in this view.
    #[inline]
    fn belongs(&self, item: &Item) -> bool {
        let there = item.shown_in.includes(self.view.level) && self.stock.is_revealed(item);
        there
            && self.view.exit.is_none_or(|exit| {
                let in_relief = exit.relief > 0.0 && !item.travels && item.volume.span(exit.clear_plane())[1] <= 0.0;
                // A body that the camera's own view leaves out is left out too where it goes on through the next portal.
                let own_body = item.shown_in == ShownIn::Nested
                    && self.view.level == 1
                    && exit.center.distance(self.view.position()) < 2.0 * exit.radius
                    && self.stock.index.cuts(item).iter().any(|&(portal, _)| portal == exit.portal);
                !in_relief && !own_body
            })
    }

    fn show(&mut self, item: &'a Item) {
        if item.shown_in != ShownIn::Occluder {
            self.shown.push(item);
        }
    }

    fn reach_node(&mut self, node: u32, inside: bool, depth: f32) {
        let volume = self.node_volume(node);
        let footprint = self.grid.footprint(&volume);
        if !self.stock.frame.frustum_only && footprint.as_ref().is_some_and(Footprint::is_empty) {
            return;
        }
        if !self.has_relief && self.is_hidden(&volume, depth) {
            self.hidden.objects += self.space.tree.under(node).len() as u64;
            return;
        }
        match self.space.tree.children(node).filter(|_| footprint.is_none_or(|footprint| footprint.reach > SMALL_NODE))
        {
            Some(children) => children.into_iter().for_each(|child| self.queue_node(child, inside)),
            None => self.queue_all_under(node, inside),
        }
    }

    fn reach_item(&mut self, item: &'a Item, reach: f32, depth: f32) {
        let always_drawn = item.never_hidden || self.has_relief && item.travels;
        if !always_drawn && self.is_hidden(&item.volume, depth) {
            self.hidden.objects += 1;
            return;
        }
        self.show(item);
        let traits = self.stock.traits(item.key).filter(|traits| traits.opaque && reach > SMALLEST_OCCLUDER);
        // With more triangles than pixels, it is not worth choosing among them.
        if let Some(traits) = traits.filter(|traits| 4.0 * reach * reach >= traits.mesh.triangles() as f32)
            && let Some(occluders) = &mut self.occluders
            && let Some(occluder) = traits.mesh.occluder(self.stock.number)
        {
            let mirrored = self.stock.key(item.key).mirrored;
            let sides = if traits.double_sided { Sides::Both } else { Sides::Front { mirrored } };
            occluders.add(occluder, self.stock.index.instances.all[item.place as usize].placed(), sides, &self.frustum);
        }
    }

    /// Sweeps on to the next portal that may show.
    pub fn next_portal(&mut self) -> Option<Face<'a>> {
        loop {
            let Ahead { depth, subject } = self.ahead.pop()?;
            match subject {
                Subject::Node(node, inside) => self.reach_node(node, inside, depth),
                Subject::Item(item, reach) => self.reach_item(item, reach, depth),
                Subject::Portal(place) => {
                    let face = self.faces[place as usize];
                    if self.is_hidden(&doorways::volume_of(&face, face.rim_reach()), depth) {
                        self.hidden.portals += 1;
                        continue;
                    }
                    if let Some(occluders) = &mut self.occluders {
                        let placed = face.placed.world_from_local.as_affine3a();
                        occluders.add(face.placed.figure.occluder(), placed, Sides::Both, &self.frustum);
                    }
                    return Some(face);
                }
            }
        }
    }

    /// The samples of the portal just reached that nothing wholly nearer covers.
    pub fn open_in(&self, opening: &Opening) -> Option<Coverage> {
        let to_coverage = self.screen.coverage_from_pixel();
        let window: Vec<_> =
            opening.window.iter().map(|&corner| to_coverage.transform_point2(corner).as_vec2()).collect();
        Some(self.occluders.as_ref()?.open_in(&window, opening.scissor))
    }

    /// Once the sweep is over, closes those that anything in front of the portal's plane covers. Returns the pixels
    /// around the rest, if any are left.
    pub fn narrow(
        &mut self,
        aperture: &Aperture,
        opening: &Opening,
        coverage: Option<&mut Coverage>,
    ) -> Option<PixelBox> {
        let mut shown = opening.scissor.intersect(self.view.shown)?;
        if let (Some(occluders), Some(coverage)) = (&mut self.occluders, coverage) {
            occluders.close_in_front(aperture.front - glam::DVec4::W * aperture.relief, coverage.bounds()?, coverage);
            shown = shown.intersect(coverage.bounds()?.grown(1))?;
        }
        Some(shown)
    }

    pub fn finish(mut self) -> (Vec<&'a Item>, Hidden) {
        let tested = self.occluders.is_some();
        self.hidden.objects += self.specks.drain_visible(&self.grid, tested, |item| self.shown.push(item));
        (self.shown, self.hidden)
    }
}
