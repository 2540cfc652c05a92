//! A ray caster for unlit boxes and portals. It shares no geometry code with the renderer.

use embrasure::glam::{Affine3A, DAffine3, DVec2, DVec3, DVec4, Vec2, Vec3};
use embrasure::{
    Camera, Color, Extent, Frame, Link, Mesh, Object, ObjectId, Outline, Portal, PortalLimits, Pose, Space, World,
};

use crate::support::{between, within};

/// Surfaces nearer to a portal's plane than this lie in it.
const IN_PLANE: f64 = 1e-5;
pub const BACKGROUND: Color = Color::hex(0x102030);
pub const END: Color = Color::hex(0xff00ff);

#[derive(Clone)]
pub struct Block {
    pub transform: Affine3A,
    pub color: Color,
    pub space: u32,
}

#[derive(Clone)]
pub struct Door {
    pub pose: Pose,
    pub outline: Outline,
    pub space: u32,
    pub two_sided: bool,
    /// Another door, or itself for a mirror; `None` leaves it closed.
    pub to: Option<usize>,
}

#[derive(Clone)]
pub struct Scene {
    pub blocks: Vec<Block>,
    pub doors: Vec<Door>,
    pub eye: Pose,
    /// The height of an orthographic view, or else the field of view is one radian.
    pub ortho: Option<f32>,
    pub depth: u8,
}

pub fn matrix(pose: Pose) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        DVec3::splat(pose.scale.into()),
        pose.rotation.as_dquat().normalize(),
        pose.position.as_dvec3(),
    )
}

pub fn inside(outline: &Outline, point: DVec2) -> bool {
    match outline {
        Outline::Rect(size) => (point.abs() * 2.0).cmple(size.as_dvec2()).all(),
        Outline::Ellipse(size) => (point * 2.0 / size.as_dvec2()).length() <= 1.0,
        Outline::Polygon(points) => {
            let sides = points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| (a.as_dvec2(), b.as_dvec2()));
            let crossed = sides.filter(|(a, b)| {
                (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
            });
            crossed.count() % 2 == 1
        }
        _ => unreachable!(),
    }
}

impl Scene {
    /// A room whose walls are six units from the middle.
    pub fn room() -> Self {
        let walls = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        let colors = [0xb5533c, 0x3c78b5, 0xc9ced6, 0x55606e, 0x4f9d69, 0xd1a33a];
        let wall = |(side, rgb): (Vec3, u32)| Block {
            transform: Affine3A::from_translation(side * 6.125)
                * Affine3A::from_scale(Vec3::splat(12.0) - side.abs() * 11.75),
            color: Color::hex(rgb),
            space: 0,
        };
        Self {
            blocks: walls.into_iter().zip(colors).map(wall).collect(),
            doors: Vec::new(),
            eye: Pose::at(Vec3::new(0.3, 0.2, 4.0)),
            ortho: None,
            depth: 4,
        }
    }

    /// Two rooms in the same place, with boxes, and with portals of every kind in the walls and in the air.
    pub fn random(seed: u64) -> Self {
        let (rng, mut scene) = (&mut fastrand::Rng::with_seed(seed), Self::room());
        // The second has no ceiling, so that the sky shows through portals.
        let second: Vec<_> = scene.blocks.iter().filter(|wall| wall.transform.translation.y < 1.0).cloned().collect();
        scene.blocks.extend(second.into_iter().map(|wall| Block {
            space: 1,
            color: Color::hex(rng.u32(..1 << 24)),
            ..wall
        }));
        for _ in 0..16 {
            let turn = within(rng, [3.0; 3]);
            let pose = Affine3A::from(Pose::at(within(rng, [5.5, 4.0, 4.5]) - Vec3::Z).turned(turn.x, turn.y, turn.z));
            let mirror = if rng.u8(..4) == 0 { -1.0 } else { 1.0 };
            let size = (within(rng, [0.5; 3]) + 1.0) * Vec3::new(mirror, 1.0, 1.0);
            scene.blocks.push(Block {
                transform: pose * Affine3A::from_scale(size),
                color: Color::hex(rng.u32(..1 << 24)),
                space: rng.u32(..2),
            });
        }
        for place in 0..6 {
            let tilt = within(rng, [0.7, 0.5, 1.0]);
            let pose = match place {
                0 => Pose::at(within(rng, [2.0, 2.0, 0.0]).with_z(-6.0)).turned(0.0, 0.0, tilt.z),
                1 => {
                    Pose::at(within(rng, [0.0, 2.0, 2.0]).with_x(6.0)).turned(-std::f32::consts::FRAC_PI_2, 0.0, tilt.z)
                }
                2 => Pose::at(within(rng, [2.0, 2.0, 0.0]).with_z(6.0)).turned(std::f32::consts::PI, 0.0, tilt.z),
                _ => Pose::at(within(rng, [3.0, 2.0, 2.0]) - Vec3::Z).turned(tilt.x, tilt.y, tilt.z),
            };
            let size = Vec2::new(between(rng, 2.0, 4.0), between(rng, 2.0, 4.0));
            let star = |corner: u8| {
                Vec2::from_angle(f32::from(corner) * std::f32::consts::TAU / 10.0)
                    * size
                    * if corner.is_multiple_of(2) { 0.7 } else { 0.35 }
            };
            let outline = [Outline::Rect(size), Outline::Ellipse(size), Outline::Polygon((0..10).map(star).collect())]
                [rng.usize(..3)]
            .clone();
            let (space, to) = (u32::from(place > 0 && rng.u8(..3) == 0), Some(rng.usize(..7)).filter(|&to| to < 6));
            scene.doors.push(Door {
                pose: pose.scaled(between(rng, 0.7, 1.3)),
                outline,
                space,
                two_sided: place > 2 && rng.bool(),
                to,
            });
        }
        let look = within(rng, [0.4, 0.2, 0.3]);
        scene.eye = Pose::at(within(rng, [1.5, 1.5, 0.3]) + Vec3::Z * 5.2).turned(look.x, look.y, look.z);
        scene.ortho = (seed % 4 == 3).then_some(6.0);
        scene
    }

    pub fn camera(&self) -> Camera {
        self.ortho.map_or(Camera::perspective(1.0), Camera::orthographic).at(self.eye)
    }

    /// The same scene for the renderer, and the blocks' ids.
    pub fn world(&self, cube: Mesh) -> (World, Vec<ObjectId>) {
        let mut world = World::new();
        let object = |block: &Block| {
            Object::new(cube).at(block.transform).color(block.color).unlit(true).in_space(Space(block.space))
        };
        let blocks = self.blocks.iter().map(|block| world.add(object(block))).collect();
        let portal = |door: &Door| {
            Portal::new(door.pose, door.outline.clone())
                .in_space(Space(door.space))
                .two_sided(door.two_sided)
                .end_color(END)
        };
        let ids: Vec<_> = self.doors.iter().map(|door| world.add_portal(portal(door)).unwrap()).collect();
        for (place, door) in self.doors.iter().enumerate() {
            let link = door.to.map_or(Link::Closed, |to| if to == place { Link::Mirror } else { Link::To(ids[to]) });
            world.set_link(ids[place], link).unwrap();
        }
        (world, blocks)
    }

    pub fn frame<'a>(&self, world: &'a World) -> Frame<'a> {
        let limits = PortalLimits::default().depth(self.depth).views(4096).min_pixels(0.0);
        Frame::new(self.camera()).world(world).background(BACKGROUND).portal_limits(limits)
    }

    /// RGBA bytes, from a ray through the centre of each pixel.
    pub fn cast(&self, extent: Extent) -> Vec<u8> {
        let blocks: Vec<_> = self.blocks.iter().map(|block| (block, block.transform.as_daffine3().inverse())).collect();
        let doors: Vec<_> =
            self.doors.iter().map(|door| (door, matrix(door.pose), matrix(door.pose).inverse())).collect();
        let (eye, size) = (matrix(self.eye), extent.as_vec2().as_dvec2());
        let pixel = |index: u32| {
            let across = (DVec2::new((index % extent.width).into(), (index / extent.width).into()) + 0.5 - size / 2.0)
                / size.y
                * DVec2::new(1.0, -1.0);
            let (origin, direction) = match self.ortho {
                Some(height) => ((across * f64::from(height)).extend(0.0), DVec3::NEG_Z),
                None => (DVec3::ZERO, (across * 2.0 * 0.5f64.tan()).extend(-1.0)),
            };
            let [red, green, blue, _] = self
                .follow(&blocks, &doors, eye.transform_point3(origin), eye.transform_vector3(direction))
                .as_vec4()
                .to_array();
            Color::linear(red, green, blue, 1.0).to_rgba8()
        };
        (0..extent.width * extent.height).flat_map(pixel).collect()
    }

    /// Distances along the ray are depths in the camera's view, which portals carry over unchanged.
    fn follow(
        &self,
        blocks: &[(&Block, DAffine3)],
        doors: &[(&Door, DAffine3, DAffine3)],
        mut origin: DVec3,
        mut direction: DVec3,
    ) -> DVec4 {
        const NEAR: f64 = 0.05;
        let (mut space, mut start, mut light, mut clear) = (0, 0.0, DVec4::ZERO, 1.0);
        for level in 0..=self.depth {
            let entered = doors.iter().enumerate().filter(|(_, (door, ..))| door.space == space).filter_map(
                |(place, (door, _, local))| {
                    let (from, along) = (local.transform_point3(origin), local.transform_vector3(direction));
                    let depth = -from.z / along.z;
                    let hit = (along.z < 0.0 || door.two_sided)
                        && depth > start
                        && inside(&door.outline, (from + along * depth).truncate());
                    hit.then_some((depth, place, IN_PLANE / along.z.abs()))
                },
            );
            let entered = entered.min_by(|a, b| a.0.total_cmp(&b.0));
            let end = entered.map_or(f64::INFINITY, |(depth, _, margin)| depth - margin);
            let hits = blocks.iter().filter(|(block, _)| block.space == space).filter_map(|(block, local)| {
                let (from, along) = (local.transform_point3(origin), local.transform_vector3(direction));
                let (low, high) = ((-0.5 - from) / along, (0.5 - from) / along);
                let depth = low.min(high).max_element();
                (depth < low.max(high).min_element() && depth > start.max(NEAR) && depth < end)
                    .then_some((depth, block.color))
            });
            let mut hits: Vec<_> = hits.collect();
            hits.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, color) in hits {
                light += color.to_linear().as_dvec4() * f64::from(color.alpha()) * clear;
                clear *= 1.0 - f64::from(color.alpha());
            }
            let Some((depth, place, margin)) = entered.filter(|_| clear > 0.0) else { break };
            let Some(exit) = doors[place].0.to.filter(|_| level < self.depth) else {
                return light + END.to_linear().as_dvec4() * clear;
            };
            let turn = if exit == place {
                DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0))
            } else {
                DAffine3::from_rotation_y(std::f64::consts::PI)
            };
            let through = doors[exit].1 * turn * doors[place].2;
            (origin, direction, space, start) = (
                through.transform_point3(origin),
                through.transform_vector3(direction),
                doors[exit].0.space,
                depth + margin,
            );
        }
        light + BACKGROUND.to_linear().as_dvec4() * clear
    }
}
