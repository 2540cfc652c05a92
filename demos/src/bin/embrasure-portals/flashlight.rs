//! The player's flashlight: a spot that shines through portals, and the torch in the hand.

use std::f32::consts::FRAC_PI_2;

use embrasure::glam::{Vec3, vec3};
use embrasure::{Color, Lamp, LampId, Object, ObjectId, Pose, Resources, Result, ShownIn, Traveller, World};

use crate::look;

/// Where the torch shows, from the eye.
const HAND: Vec3 = vec3(0.2, -0.2, -0.45);
/// Where its light starts: within the room that the player takes up, so that it never enters a wall.
const BULB: Vec3 = vec3(0.17, -0.14, -0.24);

pub struct Flashlight {
    torch: Object,
    /// While it is on.
    lit: Option<(LampId, ObjectId)>,
}

impl Flashlight {
    pub fn new(resources: &mut Resources) -> Result<Self> {
        Ok(Self { torch: look::models::torch(resources)?.shown_in(ShownIn::Held), lit: None })
    }

    pub fn is_on(&self) -> bool {
        self.lit.is_some()
    }

    pub fn switch(&mut self, on: bool, world: &mut World) -> Result<()> {
        if let Some((lamp, torch)) = self.lit.take() {
            world.remove_lamp(lamp)?;
            world.remove(torch)?;
        }
        if on {
            self.lit =
                Some((world.add_lamp(Lamp::new(Vec3::ZERO, Color::BLACK, 0.0, 0.0))?, world.add(self.torch.clone())));
        }
        Ok(())
    }

    pub fn follow(&self, eye: &Traveller, world: &mut World) -> Result<()> {
        let Some((lamp, torch)) = self.lit else { return Ok(()) };
        crate::game::place(world, torch, eye.space, eye.pose * Pose::at(HAND).turned(0.0, -FRAC_PI_2, 0.0))?;
        // The bulb may be through a portal that the eye is not.
        let mut bulb = *eye;
        world.travel(&mut bulb, eye.pose.rotation * BULB * eye.pose.scale)?;
        let Pose { position, rotation, scale } = bulb.pose;
        let light = Lamp::new(position, Color::hex(0xd8ecff), 16.0 * scale * scale, 20.0 * scale).in_space(bulb.space);
        let aim = rotation * Vec3::NEG_Z;
        world.replace_lamp(lamp, light.spot(aim, 0.12, 0.26).shadows(true).through_portals(2))
    }
}
