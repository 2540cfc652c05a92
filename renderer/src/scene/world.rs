//! The world: objects, models, portals, canvases and lights, kept from frame to frame.

mod models;

use std::collections::VecDeque;

use glam::Vec3;
use rustc_hash::FxHashMap;

use self::models::WorldModels;
use super::portal::PlacedPortal;
use super::{
    Face, Lamp, LampId, Lighting, Link, Object, ObjectId, Passage, Portal, PortalId, Pose, Space, Sun, WorldCanvas,
    WorldCanvasId,
};
use crate::error::{Result, check_limit};
use crate::handle::{Store, unique_id};

/// The objects touched lately, so that a renderer looks again at only those.
#[derive(Debug)]
pub(crate) struct Journal {
    /// Differs between a world and its clone.
    pub id: u64,
    /// How many times an object has been touched.
    pub position: u64,
    /// How many times a portal has been.
    pub portal_edits: u64,
    recent: VecDeque<ObjectId>,
}

impl Default for Journal {
    fn default() -> Self {
        Self { id: unique_id(), position: 0, portal_edits: 0, recent: VecDeque::new() }
    }
}

impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Journal {
    /// The objects touched since `position`, unless that was too long ago to remember.
    pub fn since(&self, position: u64) -> Option<impl Iterator<Item = ObjectId>> {
        let start = self.recent.len().checked_sub((self.position - position) as usize)?;
        Some(self.recent.range(start..).copied())
    }
}

/// All that a camera can see. It needs no GPU, and is meant to be kept and edited: a frame's work depends on what is
/// in view and what has changed, not on how much there is.
#[derive(Clone, Default)]
pub struct World {
    pub(crate) objects: Store<ObjectId, Object>,
    pub(crate) canvases: Store<WorldCanvasId, WorldCanvas>,
    pub(crate) journal: Journal,
    portals: Store<PortalId, PlacedPortal>,
    lamps: Store<LampId, Lamp>,
    models: WorldModels,
    lighting: FxHashMap<Space, Lighting>,
    default_lighting: Lighting,
}

impl World {
    /// The most objects in a world that is drawn.
    pub const MAX_OBJECTS: usize = 1_000_000;
    /// The most portals in a world.
    pub const MAX_PORTALS: usize = 4096;
    /// The most lamps in a world.
    pub const MAX_LAMPS: usize = 65_536;

    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object. Its numbers and handles are checked when the world is drawn.
    pub fn add(&mut self, object: Object) -> ObjectId {
        let id = self.objects.insert(object);
        self.touch(id);
        id
    }

    /// An object.
    pub fn object(&self, id: ObjectId) -> Result<&Object> {
        self.objects.get(id)
    }

    /// An object, to be changed.
    pub fn object_mut(&mut self, id: ObjectId) -> Result<&mut Object> {
        self.objects.get(id)?;
        self.touch(id);
        self.objects.get_mut(id)
    }

    /// Every object.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.iter()
    }

    /// Takes an object out.
    pub fn remove(&mut self, id: ObjectId) -> Result<Object> {
        let object = self.objects.remove(id)?;
        self.touch(id);
        Ok(object)
    }

    fn touch(&mut self, id: ObjectId) {
        // Past this length, reading the journal costs more than reading every object.
        if self.journal.recent.len() > 2 * self.objects.len() + 64 {
            self.journal.recent.pop_front();
        }
        self.journal.recent.push_back(id);
        self.journal.position += 1;
    }

    /// Adds a portal or a mirror.
    pub fn add_portal(&mut self, portal: Portal) -> Result<PortalId> {
        check_limit("the number of portals", self.portals.len() + 1, Self::MAX_PORTALS)?;
        self.check_link(portal.link)?;
        self.journal.portal_edits += 1;
        Ok(self.portals.insert(PlacedPortal::new(portal)?))
    }

    /// Adds two portals that lead to each other. On an error it adds neither.
    pub fn link(&mut self, a: Portal, b: Portal) -> Result<(PortalId, PortalId)> {
        let a = self.add_portal(a)?;
        let b = self.add_portal(b.link(Link::To(a))).inspect_err(|_| drop(self.portals.remove(a)))?;
        self.set_link(a, Link::To(b))?;
        Ok((a, b))
    }

    /// A portal.
    pub fn portal(&self, id: PortalId) -> Result<&Portal> {
        Ok(&self.portals.get(id)?.portal)
    }

    /// Every portal.
    pub fn portals(&self) -> impl Iterator<Item = (PortalId, &Portal)> {
        self.portals.iter().map(|(id, placed)| (id, &placed.portal))
    }

    /// Changes all of a portal, link included. Those that lead to it still do.
    pub fn replace_portal(&mut self, id: PortalId, portal: Portal) -> Result<()> {
        self.check_link(portal.link)?;
        if *self.portal(id)? != portal {
            *self.edit_portal(id)? = PlacedPortal::new(portal)?;
        }
        Ok(())
    }

    /// Moves a portal. This is cheap enough for every frame.
    pub fn move_portal(&mut self, id: PortalId, pose: Pose) -> Result<()> {
        PlacedPortal::check_pose(pose)?;
        if self.portal(id)?.pose != pose {
            let placed = self.edit_portal(id)?;
            (placed.portal.pose, placed.world_from_local) = (pose, pose.to_f64());
        }
        Ok(())
    }

    /// Changes where one portal leads. The way back is the other portal's link.
    pub fn set_link(&mut self, id: PortalId, link: Link) -> Result<()> {
        self.check_link(link)?;
        if self.portal(id)?.link != link {
            self.edit_portal(id)?.portal.link = link;
        }
        Ok(())
    }

    /// Takes a portal out, and closes those that led to it.
    pub fn remove_portal(&mut self, id: PortalId) -> Result<Portal> {
        let removed = self.portals.remove(id)?;
        self.journal.portal_edits += 1;
        for placed in self.portals.values_mut().filter(|placed| placed.portal.link == Link::To(id)) {
            (placed.portal.link, placed.stamp) = (Link::Closed, unique_id());
        }
        Ok(removed.portal)
    }

    fn edit_portal(&mut self, id: PortalId) -> Result<&mut PlacedPortal> {
        self.journal.portal_edits += 1;
        let placed = self.portals.get_mut(id)?;
        placed.stamp = unique_id();
        Ok(placed)
    }

    fn check_link(&self, link: Link) -> Result<()> {
        if let Link::To(exit) = link { self.portals.get(exit).map(drop) } else { Ok(()) }
    }

    /// Adds a canvas.
    pub fn add_canvas(&mut self, canvas: WorldCanvas) -> WorldCanvasId {
        self.canvases.insert(canvas)
    }

    /// A canvas.
    pub fn canvas(&self, id: WorldCanvasId) -> Result<&WorldCanvas> {
        self.canvases.get(id)
    }

    /// A canvas, to be moved or drawn anew.
    pub fn canvas_mut(&mut self, id: WorldCanvasId) -> Result<&mut WorldCanvas> {
        self.canvases.get_mut(id)
    }

    /// Takes a canvas out.
    pub fn remove_canvas(&mut self, id: WorldCanvasId) -> Result<WorldCanvas> {
        self.canvases.remove(id)
    }

    /// Adds a lamp.
    pub fn add_lamp(&mut self, lamp: Lamp) -> Result<LampId> {
        check_limit("the number of lamps", self.lamps.len() + 1, Self::MAX_LAMPS)?;
        lamp.check("a lamp")?;
        Ok(self.lamps.insert(lamp))
    }

    /// A lamp.
    pub fn lamp(&self, id: LampId) -> Result<&Lamp> {
        self.lamps.get(id)
    }

    /// Every lamp.
    pub fn lamps(&self) -> impl Iterator<Item = (LampId, &Lamp)> {
        self.lamps.iter()
    }

    /// Changes all of a lamp. This is cheap enough for every frame, and a new colour or intensity redraws no shadow.
    pub fn replace_lamp(&mut self, id: LampId, lamp: Lamp) -> Result<()> {
        lamp.check("a lamp")?;
        *self.lamps.get_mut(id)? = lamp;
        Ok(())
    }

    /// Moves a lamp within its space.
    pub fn move_lamp(&mut self, id: LampId, position: Vec3) -> Result<()> {
        self.replace_lamp(id, Lamp { position, ..*self.lamp(id)? })
    }

    /// Takes a lamp out.
    pub fn remove_lamp(&mut self, id: LampId) -> Result<Lamp> {
        self.lamps.remove(id)
    }

    /// Sets a space's ambient light, sun and point lights. Its lamps stay.
    pub fn set_lighting(&mut self, space: Space, lighting: Lighting) -> Result<()> {
        lighting.check()?;
        self.lighting.insert(space, lighting);
        Ok(())
    }

    /// A space's lights: the default ones, until others are set.
    pub fn lighting(&self, space: Space) -> &Lighting {
        self.lighting.get(&space).unwrap_or(&self.default_lighting)
    }

    /// The suns that have been set.
    pub(crate) fn suns(&self) -> impl Iterator<Item = (Space, Sun)> {
        self.lighting.iter().filter_map(|(&space, lighting)| Some((space, lighting.sun?)))
    }

    pub(crate) fn skies(&self) -> impl Iterator<Item = super::Sky> {
        self.lighting.values().filter_map(|lighting| lighting.sky)
    }

    pub(crate) fn has_lamps(&self) -> bool {
        self.lamps.len() > 0 || self.lighting.values().any(|lighting| !lighting.points.is_empty())
    }

    /// Whether there is any light but plain suns.
    pub(crate) fn has_lamps_or_shadows(&self) -> bool {
        self.has_lamps() || self.suns().any(|(_, sun)| sun.shadows || sun.through_portals > 0)
    }

    /// Every side of a portal that can be seen.
    pub(crate) fn all_faces(&self) -> impl Iterator<Item = Face<'_>> {
        self.faces_where(|_| true)
    }

    /// Those in `space`.
    pub(crate) fn faces(&self, space: Space) -> impl Iterator<Item = Face<'_>> {
        self.faces_where(move |portal| portal.space == space)
    }

    fn faces_where(&self, wanted: impl Fn(&Portal) -> bool) -> impl Iterator<Item = Face<'_>> {
        let drawn = move |portal: &Portal| wanted(portal) && portal.link != Link::ExitOnly && portal.pose.scale > 0.0;
        self.portals.iter().filter(move |(_, placed)| drawn(&placed.portal)).flat_map(|(id, placed)| {
            let back = placed.portal.two_sided.then(|| Face::new(id, placed, true));
            std::iter::once(Face::new(id, placed, false)).chain(back)
        })
    }

    /// One side of a portal, unless that is gone or has shrunk to nothing.
    pub(crate) fn face(&self, id: PortalId, back: bool) -> Option<Face<'_>> {
        let placed = self.portals.get(id).ok().filter(|placed| placed.portal.pose.scale > 0.0)?;
        Some(Face::new(id, placed, back))
    }

    /// Whether a body can pass through a face.
    pub(crate) fn leads_elsewhere(&self, face: &Face<'_>) -> bool {
        matches!(face.portal().link, Link::To(exit) if self.face(exit, face.back).is_some())
    }

    /// Where a face leads, unless it is closed.
    pub(crate) fn passage<'a>(&'a self, face: &Face<'a>) -> Option<Passage<'a>> {
        match face.portal().link {
            Link::To(exit) => Some(face.passage_to(self.face(exit, face.back)?)),
            Link::Mirror => Some(face.passage_to(*face)),
            Link::Closed | Link::ExitOnly => None,
        }
    }
}
