//! The parts that places are put together from.

use std::f32::consts::{FRAC_PI_2, PI};

use embrasure::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use embrasure::{Color, MeshData, Outline, Portal, Pose, Space};

use super::{Finish, Lamp, Level, Ornament, Pattern, Sign};
use crate::physics::Solid;

/// A doorway's half width, which is the radius of its arch, and the height from which that springs.
const ARCH_RADIUS: f32 = 1.0;
const ARCH_SPRING: f32 = 1.9;
const ARCH_STONES: u32 = 9;

/// Adds to a level, in coordinates that have their own origin, heading and scale.
pub struct Site<'a> {
    level: &'a mut Level,
    space: Space,
    pose: Pose,
}

impl Level {
    pub(super) fn site(&mut self, space: Space, origin: Vec3) -> Site<'_> {
        Site { level: self, space, pose: Pose::at(origin) }
    }
}

impl Site<'_> {
    /// A site within this one.
    pub fn within(&mut self, pose: Pose) -> Site<'_> {
        Site { pose: self.place(pose), space: self.space, level: self.level }
    }

    /// A site within this one, turned by `yaw` about the vertical.
    pub fn at(&mut self, origin: Vec3, yaw: f32) -> Site<'_> {
        self.within(Pose::at(origin).turned(yaw, 0.0, 0.0))
    }

    pub fn place(&self, local: impl Into<Pose>) -> Pose {
        self.pose * local.into()
    }

    /// A box that stands on `foot`, and does not show.
    pub fn barrier(&mut self, foot: Vec3, size: Vec3) -> Solid {
        let Pose { position, rotation, scale } = self.place(foot + Vec3::Y * size.y / 2.0);
        let solid = Solid { space: self.space, center: position, rotation, half_size: size * scale / 2.0 };
        self.level.solids.push(solid);
        solid
    }

    /// A box that stands on `foot`.
    pub fn block(&mut self, foot: Vec3, size: Vec3, finish: Finish) {
        let solid = self.barrier(foot, size);
        self.level.blocks.push((solid, finish));
    }

    /// A shape one unit across, stretched to `size` and standing on `foot`.
    pub fn ornament(&mut self, shape: MeshData, foot: Vec3, size: Vec3, finish: Finish) {
        let transform = Affine3A::from(self.place(foot + Vec3::Y * size.y / 2.0)) * Affine3A::from_scale(size);
        self.level.ornaments.push(Ornament { space: self.space, shape, transform, finish });
    }

    pub fn light(&mut self, position: Vec3, rgb: u32, reach: f32) {
        let position = self.place(position).position;
        self.level.lamps.push(Lamp { space: self.space, position, color: Color::hex(rgb), reach });
    }

    /// A glowing ball, and its light.
    pub fn lantern(&mut self, center: Vec3, width: f32, rgb: u32, reach: f32) {
        self.ornament(
            MeshData::sphere(14),
            center - Vec3::Y * width / 2.0,
            Vec3::splat(width),
            Pattern::Glow.tinted(rgb),
        );
        self.light(center, rgb, reach);
    }

    pub fn column(&mut self, foot: Vec3, width: f32, height: f32, shaft: Finish, ends: Finish) {
        self.barrier(foot, vec3(width * 0.85, height, width * 0.85));
        self.ornament(MeshData::cylinder(12), foot, vec3(width, height, width), shaft);
        for level in [0.0, height - 0.25] {
            self.block(foot + Vec3::Y * level, vec3(width * 1.3, 0.25, width * 1.3), ends);
        }
    }

    /// Calls `build` for each wall around a floor of `size`, with the wall's length and a site at the middle of its
    /// foot that faces inwards. The first is the one at least Z.
    pub fn each_wall(&mut self, size: Vec2, mut build: impl FnMut(&mut Site<'_>, usize, f32)) {
        for side in 0..4 {
            let (yaw, size) = (side as f32 * FRAC_PI_2, if side % 2 == 0 { size } else { vec2(size.y, size.x) });
            build(&mut self.at(Quat::from_rotation_y(yaw) * Vec3::NEG_Z * size.y / 2.0, yaw), side, size.x);
        }
    }

    /// A floor, four walls and a ceiling around an inside of `size`.
    pub fn room(&mut self, size: Vec3, [floor, walls, ceiling]: [Finish; 3]) {
        self.block(Vec3::NEG_Y, size.with_y(1.0), floor);
        self.block(Vec3::Y * size.y, size.with_y(1.0), ceiling);
        self.each_wall(vec2(size.x, size.z), |wall, _, length| {
            wall.block(Vec3::NEG_Z * 0.5, vec3(length, size.y, 1.0), walls);
        });
    }

    /// The stones of an arch that stands on the origin, from the plane Z = 0 to `depth` in front of it.
    pub fn arch(&mut self, width: f32, depth: f32, finish: Finish) {
        for side in [-1.0, 1.0] {
            let foot = vec3(side * (ARCH_RADIUS + width / 2.0), 0.0, depth / 2.0);
            self.block(foot, vec3(width, ARCH_SPRING, depth), finish);
        }
        let half_angle = FRAC_PI_2 / ARCH_STONES as f32;
        for stone in 0..ARCH_STONES {
            let roll = (2 * stone + 1) as f32 * half_angle - FRAC_PI_2;
            // Every other stone stands proud, so that no two faces lie in one plane where they overlap.
            let proud = if stone % 2 == 0 { 1.15 } else { 0.92 };
            let size = vec3(2.0 * (ARCH_RADIUS + width) * half_angle.tan(), width * proud, depth * proud);
            let foot = vec3(0.0, ARCH_RADIUS * half_angle.cos(), size.z / 2.0);
            self.within(Pose::at(Vec3::Y * ARCH_SPRING).turned(0.0, 0.0, roll)).block(foot, size, finish);
        }
    }

    /// An arched portal that stands on the origin and faces +Z, in its frame.
    pub fn doorway(&mut self, frame: Finish) -> Portal {
        self.arch(0.26, 0.16, frame);
        let curve = (0..=ARCH_STONES).map(|corner| Vec2::from_angle(PI * corner as f32 / ARCH_STONES as f32));
        let sill = [vec2(-ARCH_RADIUS, -ARCH_SPRING), vec2(ARCH_RADIUS, -ARCH_SPRING)];
        let outline = Outline::Polygon(curve.map(|corner| corner * ARCH_RADIUS).chain(sill).collect());
        self.portal(Vec3::Y * ARCH_SPRING, outline)
    }

    pub fn portal(&self, center: Vec3, outline: Outline) -> Portal {
        Portal::new(self.place(center), outline).in_space(self.space).end_color(Color::hex(0x0c1020))
    }

    /// A sign that reads from +Z.
    pub fn sign(&mut self, center: Vec3, text: &'static str, rgb: u32) {
        self.level.signs.push(Sign { space: self.space, pose: self.place(center), text, color: Color::hex(rgb) });
    }
}

/// Runs from teal through violet to amber as `along` goes from 0 to 1.
pub fn spectrum(along: f32) -> u32 {
    let stops = [0x2fd6c0, 0x3d8bff, 0x9b6bff, 0xff5c9d, 0xffb43d].map(|rgb| Color::hex(rgb).to_srgb());
    let index = ((along * 4.0) as usize).min(3);
    let mixed = stops[index].lerp(stops[index + 1], along * 4.0 - index as f32) * 255.0;
    u32::from_be_bytes([0, mixed.x as u8, mixed.y as u8, mixed.z as u8])
}
