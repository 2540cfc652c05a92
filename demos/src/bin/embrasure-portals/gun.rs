//! The two portals that the player places.

use embrasure::glam::Vec2;
use embrasure::{Color, Link, Portal, PortalId, Pose, Ray, Resources, Result, Space, World};

use crate::level::Level;
use crate::physics::{Player, Surroundings};

pub const SIZE: Vec2 = Vec2::new(1.7, 2.7);
const RIM: f32 = 0.07;
/// How many portals and mirrors a shot passes.
const SHOT_DEPTH: u8 = 8;

#[derive(Clone, Copy)]
pub enum End {
    Blue,
    Orange,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Orange];

    pub fn color(self) -> Color {
        Color::hex([0x2fb4ff, 0xff8a1e][self as usize])
    }
}

#[derive(Default)]
pub struct Gun {
    portals: [Option<PortalId>; 2],
}

impl Gun {
    pub fn portal(&self, end: End) -> Option<PortalId> {
        self.portals[end as usize]
    }

    /// Places a portal on what the player looks at, through portals and mirrors too. Returns whether there was room.
    pub fn shoot(&mut self, end: End, player: &Player, level: &mut Level, resources: &Resources) -> Result<bool> {
        let ray = Ray::new(player.eye.pose.position, player.forward()).in_space(player.eye.space);
        let Some(hit) = resources.pick(&level.world, ray, SHOT_DEPTH)? else { return Ok(false) };
        let around = Surroundings::new(&level.world, &level.solids);
        let pose =
            around.fit(hit.space, hit.position, hit.normal, player.heading(), SIZE + 2.0 * RIM, self.portal(end));
        pose.map(|pose| self.place(end, hit.space, pose, &mut level.world)).transpose().map(|placed| placed.is_some())
    }

    /// Until the other end is placed too, a portal shows only its colour.
    pub fn place(&mut self, end: End, space: Space, pose: Pose, world: &mut World) -> Result<()> {
        let portal = Portal::ellipse(pose, SIZE).in_space(space).rim(RIM, end.color()).end_color(end.color());
        match self.portal(end) {
            Some(id) => world.replace_portal(id, portal)?,
            None => self.portals[end as usize] = Some(world.add_portal(portal)?),
        }
        if let [Some(blue), Some(orange)] = self.portals {
            world.set_link(blue, Link::To(orange))?;
            world.set_link(orange, Link::To(blue))?;
        }
        Ok(())
    }

    pub fn clear(&mut self, world: &mut World) -> Result<()> {
        std::mem::take(&mut self.portals).into_iter().flatten().try_for_each(|id| world.remove_portal(id).map(drop))
    }
}
