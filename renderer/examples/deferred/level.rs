//! Two rooms in the same place. Embrasure's world holds only their portals; the solids stay the engine's.

use std::f32::consts::{FRAC_PI_2, PI};

use embrasure::glam::{Vec2, Vec3};
use embrasure::{Camera, Color, Frame, Link, Portal, Pose, Result, Space, World};

use super::solids::Solid;

pub const BACKGROUND: Color = Color::hex(0x102030);

pub struct Level {
    pub camera: Camera,
    pub world: World,
    /// The transparent ones come last.
    pub solids: Vec<Solid>,
}

impl Level {
    pub fn new() -> Result<Self> {
        let (mut world, [warm, cool]) = (World::new(), [Space(0), Space(1)]);
        let door = |x, z, turn, space, rgb| {
            let pose = Pose::at(Vec3::new(x, 1.6, z)).turned(turn, 0.0, 0.0);
            Portal::ellipse(pose, Vec2::new(2.4, 3.0)).in_space(space).rim(0.08, Color::hex(rgb))
        };
        // The far door of each room leads to the near door of the other, so the two alternate without end.
        world.link(door(1.0, -5.0, 0.0, warm, 0x3cb4ff), door(1.0, 5.0, PI, cool, 0x3cb4ff))?;
        world.link(door(1.0, -5.0, 0.0, cool, 0xff9a3c), door(1.0, 5.0, PI, warm, 0xff9a3c))?;
        let mirror =
            Portal::rect(Pose::at(Vec3::new(-3.0, 1.6, -2.8)).turned(FRAC_PI_2, 0.0, 0.0), Vec2::new(4.0, 2.8));
        world.add_portal(mirror.link(Link::Mirror).tint(Color::hex(0xd8f0e8)).rim(0.08, Color::WHITE))?;

        let mut solids = Vec::new();
        let mut add = |space, center: [f32; 3], size: [f32; 3], color| {
            solids.push(Solid { center: center.into(), size: size.into(), color, space });
        };
        for (space, walls) in [(warm, 0xd9b99b), (cool, 0x9bb8d9)] {
            add(space, [0.0, -0.1, 0.0], [8.0, 0.2, 12.0], Color::hex(0xa8a8a8));
            for side in [-1.0, 1.0] {
                add(space, [0.0, 1.8, 5.1 * side], [8.0, 3.6, 0.2], Color::hex(walls));
                add(space, [3.1 * side, 1.8, 0.0], [0.2, 3.6, 12.0], Color::hex(walls));
            }
        }
        add(warm, [-1.2, 0.5, -3.2], [1.0; 3], Color::hex(0xc8402e));
        add(warm, [2.4, 1.0, -2.0], [0.5, 2.0, 0.5], Color::hex(0x4f9d69));
        add(cool, [1.6, 0.35, 2.0], [0.7; 3], Color::hex(0xe8c030));
        add(warm, [-1.6, 0.9, -1.6], [1.2, 1.8, 0.05], Color::hex(0x40c8ff).with_alpha(0.4));
        add(cool, [0.3, 0.8, 3.2], [0.9, 1.6, 0.05], Color::hex(0xff50b4).with_alpha(0.5));
        let camera = Camera::perspective(0.9).look_at(Vec3::new(1.2, 1.7, 1.0), Vec3::new(-0.6, 1.4, -5.0), Vec3::Y);
        Ok(Self { camera, world, solids })
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::new(self.camera).world(&self.world).background(BACKGROUND)
    }
}
