//! Lights the ray caster's boxes by following rays from each light, through every chain of portals in turn.

use embrasure::glam::{DAffine3, DVec2, DVec3};
use embrasure::{Color, Extent, Lamp, Sun};

use crate::caster::{BACKGROUND, END, Scene, inside, matrix};

/// Surfaces nearer than this to a portal's plane, or to where a ray ends, lie there.
const TOUCHING: f64 = 1e-4;
/// Pixels this near to the edge of a shadow or a beam are not judged, or up to 2.5 times as near where light grazes.
const PENUMBRA: f64 = 0.16;

pub enum Light {
    Lamp(Lamp),
    /// And its space.
    Sun(Sun, u32),
}

#[derive(Clone, Copy)]
struct Ray {
    origin: DVec3,
    direction: DVec3,
    space: u32,
}

/// A light as it stands beyond some doors.
struct Beam<'a> {
    light: &'a Light,
    doors: Vec<usize>,
    /// From the space where it arrives back to the light's own.
    back: DAffine3,
    space: u32,
}

pub struct LitScene<'a> {
    scene: &'a Scene,
    /// From the world to each block and each door.
    to_blocks: Vec<DAffine3>,
    to_doors: Vec<DAffine3>,
    beams: Vec<Beam<'a>>,
}

/// What the reference says of a picture.
#[derive(Default)]
pub struct Verdict {
    /// None where it is not judged.
    pub pixels: Vec<Option<[u8; 4]>>,
    /// How many of those that are judged take light that has passed a portal.
    pub lit_through_portals: usize,
}

impl Light {
    /// Its space, whether it has shadows, and how many portals it may pass.
    fn reach(&self) -> (u32, bool, u8) {
        match self {
            Self::Lamp(lamp) => (lamp.space.0, lamp.shadows, lamp.through_portals),
            Self::Sun(sun, space) => (*space, sun.shadows, sun.through_portals),
        }
    }

    /// Where a ray that ends at `point` starts, and the light that it brings.
    fn towards(&self, point: DVec3) -> (DVec3, DVec3) {
        let linear = |color: Color, intensity: f32| (color.to_linear().truncate() * intensity).as_dvec3();
        match self {
            Self::Sun(sun, _) => {
                (point - sun.direction.as_dvec3().normalize() * 200.0, linear(sun.color, sun.intensity))
            }
            Self::Lamp(lamp) => {
                let away = point - lamp.position.as_dvec3();
                let cone = lamp.spot.map_or(1.0, |spot| {
                    let [inner, outer] = [spot.inner, spot.outer].map(|angle| f64::from(angle).cos());
                    ((away.normalize().dot(spot.direction.as_dvec3().normalize()) - outer) / (inner - outer))
                        .clamp(0.0, 1.0)
                });
                let window = (1.0 - (away.length() / f64::from(lamp.range)).powi(4)).max(0.0);
                (lamp.position.as_dvec3(), linear(lamp.color, lamp.intensity) * (cone * window / away.length()).powi(2))
            }
        }
    }
}

impl<'a> LitScene<'a> {
    pub fn new(scene: &'a Scene, lights: &'a [Light]) -> Self {
        let direct = |light| Beam { light, doors: Vec::new(), back: DAffine3::IDENTITY, space: Light::reach(light).0 };
        let mut lit = Self {
            scene,
            to_blocks: scene.blocks.iter().map(|block| block.transform.as_daffine3().inverse()).collect(),
            to_doors: scene.doors.iter().map(|door| matrix(door.pose).inverse()).collect(),
            beams: lights.iter().map(direct).collect(),
        };
        let mut next = 0;
        while let Some(beam) = lit.beams.get(next) {
            let goes_on = beam.doors.len() < beam.light.reach().2.into();
            let doors = (0..scene.doors.len()).filter(|&door| goes_on && scene.doors[door].space == beam.space);
            let carried = |door| {
                let (through, space) = lit.through(door)?;
                Some(Beam {
                    doors: [&beam.doors[..], &[door]].concat(),
                    back: beam.back * through.inverse(),
                    space,
                    ..*beam
                })
            };
            let more: Vec<_> = doors.filter_map(carried).collect();
            lit.beams.extend(more);
            next += 1;
        }
        lit
    }

    /// What a door does to whatever enters it, and the space that it leads to.
    fn through(&self, door: usize) -> Option<(DAffine3, u32)> {
        let exit = self.scene.doors[door].to?;
        let turn = DAffine3::from_scale(DVec3::new(if exit == door { 1.0 } else { -1.0 }, 1.0, -1.0));
        Some((matrix(self.scene.doors[exit].pose) * turn * self.to_doors[door], self.scene.doors[exit].space))
    }

    fn carry(&self, ray: Ray, door: usize) -> Option<Ray> {
        let (through, space) = self.through(door)?;
        Some(Ray {
            origin: through.transform_point3(ray.origin),
            direction: through.transform_vector3(ray.direction),
            space,
        })
    }

    /// How far along a ray it enters a door.
    fn enters(&self, ray: Ray, door: usize) -> Option<f64> {
        let (local, door) = (self.to_doors[door], &self.scene.doors[door]);
        let (from, along) = (local.transform_point3(ray.origin), local.transform_vector3(ray.direction));
        let distance = -from.z / along.z;
        let faces = door.space == ray.space && (along.z < 0.0 || door.two_sided);
        (faces && inside(&door.outline, (from + along * distance).truncate())).then_some(distance)
    }

    /// For each block on a ray's line: its place, how far along the ray goes in and comes out, and the normal going in.
    fn crossings(&self, ray: Ray) -> impl Iterator<Item = (usize, [f64; 2], DVec3)> {
        let blocks = self.to_blocks.iter().enumerate().filter(move |&(it, _)| self.scene.blocks[it].space == ray.space);
        blocks.filter_map(move |(place, local)| {
            let (from, along) = (local.transform_point3(ray.origin), local.transform_vector3(ray.direction));
            let (low, high) = ((-0.5 - from) / along, (0.5 - from) / along);
            let (ins, outs) = (low.min(high), low.max(high));
            let normal = local.matrix3.row(ins.max_position()) * -along[ins.max_position()].signum();
            (ins.max_element() < outs.min_element())
                .then(|| (place, [ins.max_element(), outs.min_element()], normal.normalize()))
        })
    }

    /// Whether a beam gets to `point`.
    fn arrives(&self, beam: &Beam<'_>, point: DVec3) -> bool {
        let ((space, shadows, through_portals), end) = (beam.light.reach(), beam.back.transform_point3(point));
        let origin = beam.light.towards(end).0;
        let (mut ray, length, mut start) =
            (Ray { origin, direction: (end - origin).normalize(), space }, end.distance(origin), 0.0);
        for door in beam.doors.iter().copied().map(Some).chain([None]) {
            let Some(end) =
                door.map_or(Some(length), |door| self.enters(ray, door)).filter(|&end| end > start + TOUCHING)
            else {
                return false;
            };
            let on_the_way = |distance: f64| start + 10.0 * TOUCHING < distance && distance < end - 10.0 * TOUCHING;
            let mut doors = (0..self.to_doors.len()).filter_map(|other| self.enters(ray, other));
            let mut surfaces = self.crossings(ray).flat_map(|(_, distances, _)| distances);
            if shadows && (surfaces.any(on_the_way) || (through_portals > 0 && doors.any(on_the_way))) {
                return false;
            }
            (ray, start) = (door.and_then(|door| self.carry(ray, door)).unwrap_or(ray), end);
        }
        true
    }

    /// The light on a surface, and whether any has passed a portal. None near an edge of it.
    fn light_on(&self, point: DVec3, normal: DVec3, space: u32) -> Option<(DVec3, bool)> {
        let (mut sum, mut through_portals, (across, up)) = (DVec3::ZERO, false, normal.any_orthonormal_pair());
        for beam in self.beams.iter().filter(|beam| beam.space == space) {
            let end = beam.back.transform_point3(point);
            let (origin, light) = beam.light.towards(end);
            let facing = beam.back.transform_vector3(normal).normalize().dot((origin - end).normalize());
            if light.max_element() * facing < 1e-4 {
                continue;
            }
            let arrives = self.arrives(beam, point);
            let around = (0..12).map(|turn| {
                let step = DVec2::from_angle(f64::from(turn) * 2.4) * PENUMBRA / facing.max(0.4)
                    * [1.0, 1.0, 0.4][turn as usize % 3];
                point + across * step.x + up * step.y
            });
            if around.into_iter().any(|near| self.arrives(beam, near) != arrives) {
                return None;
            }
            sum += light * facing * f64::from(u8::from(arrives));
            through_portals |= arrives && !beam.doors.is_empty() && light.max_element() * facing > 0.02;
        }
        Some((sum, through_portals))
    }

    /// The colour along a ray from the eye.
    fn color(&self, mut ray: Ray) -> Option<(Color, bool)> {
        let mut start = 0.0;
        for level in 0..=self.scene.depth {
            let doors = (0..self.to_doors.len()).filter_map(|door| Some((self.enters(ray, door)?, door)));
            let door = doors.filter(|&(distance, _)| distance > start).min_by(|a, b| a.0.total_cmp(&b.0));
            let end = door.map_or(f64::INFINITY, |(distance, _)| distance - TOUCHING);
            let hits = self.crossings(ray).filter(|&(_, [distance, _], _)| start < distance && distance < end);
            if let Some((block, [distance, _], normal)) = hits.min_by(|a, b| a.1[0].total_cmp(&b.1[0])) {
                let (light, through) = self.light_on(ray.origin + ray.direction * distance, normal, ray.space)?;
                let color = self.scene.blocks[block].color.to_linear().truncate() * light.as_vec3();
                return Some((Color::linear(color.x, color.y, color.z, 1.0), through));
            }
            let Some((distance, door)) = door else { break };
            let Some(beyond) = self.carry(ray, door).filter(|_| level < self.scene.depth) else {
                return Some((END, false));
            };
            (ray, start) = (beyond, distance + TOUCHING);
        }
        Some((BACKGROUND, false))
    }

    /// The scene's eye must be a perspective one.
    pub fn cast(&self, extent: Extent) -> Verdict {
        let (eye, size, mut verdict) = (matrix(self.scene.eye), extent.as_vec2().as_dvec2(), Verdict::default());
        for (x, y) in (0..extent.height).flat_map(|y| (0..extent.width).map(move |x| (x, y))) {
            let across = (DVec2::new(x.into(), y.into()) + 0.5 - size / 2.0) / size.y * 2.0 * 0.5f64.tan();
            let direction = eye.transform_vector3(DVec3::new(across.x, -across.y, -1.0));
            let found = self.color(Ray { origin: eye.translation, direction, space: 0 });
            verdict.pixels.push(found.map(|(color, _)| color.to_rgba8()));
            verdict.lit_through_portals += usize::from(found.is_some_and(|(_, through)| through));
        }
        verdict
    }
}
