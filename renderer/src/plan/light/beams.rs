//! Lamps, and the beams that they and the sun become beyond portals and mirrors.

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::{DAffine3, DVec3, DVec4, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::plan::index::doorways::Doorways;
use crate::plan::screen::unit;
use crate::plan::shadow::course::{Course, CourseLeg, Entry};
use crate::plan::walk::{Walk, facing, narrow};
use crate::polygon::signed_area;
use crate::scene::{Face, Lamp, LampId, Passage, Space, Spot, Sun, World};

/// The most beams of one lamp, and of one space's sun. The widest are kept.
const MAX_LAMP_BEAMS: usize = 128;
const MAX_SUN_BEAMS: usize = 4096;
/// A spot wider than this, in radians from its axis, is bounded by its sphere alone.
const WIDEST_PYRAMID: f32 = 1.5;

/// Tells a light from the others, and is the same from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LightId(pub u64);

/// The portal that a beam comes out of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mouth {
    pub center: DVec3,
    pub radius: f64,
    /// The beam lights only what is in front of this.
    pub plane: DVec4,
}

/// A lamp, or a lamp or a sun as it stands beyond some portals.
#[derive(Clone, Debug)]
pub(crate) struct Light {
    pub id: LightId,
    pub space: Space,
    /// Where it is, or with `w` zero the unit direction towards a sun.
    pub apex: DVec4,
    /// Linear, one of this space's units away.
    pub color: Vec3,
    /// Infinite for a sun.
    pub range: f64,
    /// With a direction of unit length.
    pub spot: Option<Spot>,
    pub mouth: Option<Mouth>,
    /// What its shadow maps show. None for a lamp that needs none.
    pub course: Option<Arc<Course>>,
}

impl Light {
    pub fn of_lamp(id: Option<LampId>, lamp: &Lamp) -> Self {
        let course = || Course::direct(lamp.space, lamp.shadows, lamp.through_portals > 0);
        Self {
            id: LightId(FxBuildHasher.hash_one(id)),
            space: lamp.space,
            apex: lamp.position.as_dvec3().extend(1.0),
            color: lamp.color.to_linear().truncate() * lamp.intensity,
            range: lamp.range.into(),
            spot: lamp.spot.map(|spot| Spot { direction: spot.direction.normalize(), ..spot }),
            mouth: None,
            course: lamp.shadows.then(|| Arc::new(course())),
        }
    }

    fn of_sun(space: Space, sun: &Sun) -> Self {
        Self {
            id: LightId(FxBuildHasher.hash_one(space)),
            space,
            apex: -sun.direction.as_dvec3().normalize().extend(0.0),
            color: sun.color.to_linear().truncate() * sun.intensity,
            range: f64::INFINITY,
            spot: None,
            mouth: None,
            course: sun.shadows.then(|| Arc::new(Course::direct(space, true, true))),
        }
    }

    pub fn is_sun(&self) -> bool {
        self.apex.w == 0.0
    }

    /// The planes through its apex that bound its outlines and its cone.
    pub fn sides(&self) -> impl Iterator<Item = DVec4> {
        let pyramid = self.spot.filter(|spot| spot.outer < WIDEST_PYRAMID).map(|spot| {
            let (axis, (sin, cos)) = (spot.direction.as_dvec3(), f64::from(spot.outer).sin_cos());
            let (across, up) = axis.normalize().any_orthonormal_pair();
            [across, -across, up, -up]
                .map(|side| axis * sin - side * cos)
                .map(|normal| normal.extend(-normal.dot(self.apex.truncate())))
        });
        self.course.iter().flat_map(|course| &course.sides).copied().chain(pyramid.into_iter().flatten())
    }

    /// All the planes that bound it.
    pub fn planes(&self) -> impl Iterator<Item = DVec4> {
        self.sides().chain(self.mouth.map(|mouth| mouth.plane))
    }

    /// The corners of the part of a face that it may fall on, and how much of its light does.
    fn window(&self, face: &Face<'_>) -> Option<(Vec<DVec3>, f64)> {
        let ahead = facing(face, self.apex).filter(|&ahead| ahead < self.range)?;
        if self.sides().any(|side| side.dot(face.center().extend(1.0)) < -face.radius()) {
            return None;
        }
        let outlines = self.course.iter().flat_map(|course| course.sides.iter().copied().chain(course.last().exit));
        let local = narrow(face, &face.placed.figure.hull, outlines);
        let area = signed_area(&local).abs() * f64::from(face.portal().pose.scale).powi(2);
        let distance = if self.is_sun() { 1.0 } else { face.center().distance(self.apex.truncate()) };
        (area > 1e-9 * face.radius().powi(2))
            .then(|| (local.into_iter().map(|corner| face.place(corner)).collect(), area * ahead / distance.powi(3)))
    }

    /// The beam that comes out of a passage, having entered by `window`.
    fn carried(&self, face: &Face<'_>, passage: &Passage<'_>, window: &[DVec3]) -> Self {
        let (carry, scale, exit) = (passage.far_from_near, passage.scale(), passage.exit);
        let turn = |direction: DVec3| carry.transform_vector3(direction).normalize();
        let apex =
            if self.is_sun() { turn(self.apex.truncate()) } else { carry.transform_point3(self.apex.truncate()) };
        let (apex, window) =
            (apex.extend(self.apex.w), Vec::from_iter(window.iter().map(|&at| carry.transform_point3(at))));
        let mut course = self.course.as_deref().cloned().unwrap_or_else(|| Course::direct(self.space, false, false));
        let ends = course.legs.len() - 1;
        course.legs[ends].entry = Some(Entry::of(face));
        course.legs.iter_mut().for_each(|leg| leg.light_from_leg = carry * leg.light_from_leg);
        let space = exit.portal().space;
        course.legs.push(CourseLeg {
            space,
            light_from_leg: DAffine3::IDENTITY,
            exit: Some(exit.clear_plane()),
            entry: None,
        });
        course.sides = sides_of(&window, apex);
        // Surfaces go on a little behind an exit, and must not be dark there.
        let plane = exit.plane() + DVec4::W * (exit.thickness(exit.center()) + 0.02 * exit.radius());
        Self {
            id: LightId(FxBuildHasher.hash_one((self.id, face.id, face.back))),
            space,
            apex,
            // Distances count in the lamp's own units.
            color: self.color * if self.is_sun() { 1.0 } else { (scale * scale) as f32 },
            range: self.range * scale,
            spot: self.spot.map(|spot| Spot { direction: turn(spot.direction.as_dvec3()).as_vec3(), ..spot }),
            mouth: Some(Mouth { center: exit.center(), radius: exit.radius(), plane }),
            course: Some(Arc::new(course)),
        }
    }

    /// Its beams through at most `depth` portals, each after the one that it comes from.
    fn beams(self, world: &World, doorways: &Doorways, depth: u8) -> Vec<Self> {
        let most = if self.is_sun() { MAX_SUN_BEAMS } else { MAX_LAMP_BEAMS };
        let (mut walk, mut lights, mut level, mut scale) = (Walk::new(world), vec![self], 0, 1.0);
        while lights.len() <= most {
            let (parent, light) = (lights.len() - 1, &lights[lights.len() - 1]);
            for face in
                doorways.near(world, light.space, light.apex.truncate(), light.range).take_while(|_| level < depth)
            {
                if let Some((window, share)) = light.window(&face) {
                    walk.reach(face, share, scale, (parent, level, scale, window));
                }
            }
            let Some((face, passage, (parent, from_level, from_scale, window))) = walk.pass() else { break };
            (level, scale) = (from_level + 1, from_scale * passage.scale());
            lights.push(lights[parent].carried(&face, &passage, &window));
        }
        lights.split_off(1)
    }
}

/// The planes through `apex` and each side of a convex window, facing inwards.
fn sides_of(window: &[DVec3], apex: DVec4) -> Vec<DVec4> {
    let middle = window.iter().sum::<DVec3>() / window.len() as f64;
    let edges = window.iter().zip(window.iter().cycle().skip(1));
    // A side this short has no direction worth trusting.
    let edges = edges.filter(|(a, b)| a.distance(**b) > 1e-6 * a.distance(middle));
    let plane = |(&a, &b): (&DVec3, &DVec3)| {
        let normal = (b - a).cross(apex.truncate() - a * apex.w);
        unit(normal.extend(-normal.dot(a)) * normal.dot(middle - a).signum())
    };
    edges.map(plane).collect()
}

/// The beams of a world, which depend on no camera and are kept until their source or a portal changes.
#[derive(Default)]
pub(super) struct Beams {
    /// The count of portal edits that they reflect.
    seen: Option<u64>,
    of_lamps: FxHashMap<LampId, (Lamp, Vec<Light>)>,
    of_suns: FxHashMap<Space, (Sun, Vec<Light>)>,
}

impl Beams {
    pub fn update(&mut self, world: &World, doorways: &Doorways) -> impl Iterator<Item = &Light> {
        if self.seen != doorways.seen {
            *self = Self { seen: doorways.seen, ..Self::default() };
        }
        self.of_lamps.retain(|&id, (known, _)| world.lamp(id).is_ok_and(|lamp| lamp == known));
        self.of_suns.retain(|&space, (known, _)| world.lighting(space).sun == Some(*known));
        for (id, lamp) in world.lamps().filter(|(_, lamp)| lamp.through_portals > 0 && lamp.shines()) {
            let beams = || Light::of_lamp(Some(id), lamp).beams(world, doorways, lamp.through_portals);
            self.of_lamps.entry(id).or_insert_with(|| (*lamp, beams()));
        }
        for (space, sun) in world.suns().filter(|(_, sun)| sun.through_portals > 0 && sun.intensity != 0.0) {
            let beams = || Light::of_sun(space, &sun).beams(world, doorways, sun.through_portals);
            self.of_suns.entry(space).or_insert_with(|| (sun, beams()));
        }
        self.of_lamps.values().flat_map(|(_, beams)| beams).chain(self.of_suns.values().flat_map(|(_, beams)| beams))
    }
}
