//! Cubes that tumble: a ball in the middle, and a small one in each corner.

use embrasure::glam::{Quat, Vec3};
use embrasure::{Result, Traveller};

use super::{Contact, Player, Surroundings, fall};

const CORNER_RADIUS: f32 = 0.04;
const BOUNCE: f32 = 0.3;
/// Slower blows do not bounce, or a cube would never lie still.
const BOUNCE_SPEED: f32 = 1.5;
const FRICTION: f32 = 0.55;
/// After lying still for this long a cube costs nothing, until it is disturbed.
const SECONDS_TO_SLEEP: f32 = 0.4;

pub struct Cube {
    pub body: Traveller,
    seconds_still: f32,
}

impl Cube {
    pub const SIDE: f32 = 0.5;

    pub fn new(body: Traveller) -> Self {
        Self { body, seconds_still: 0.0 }
    }

    /// Leaves the player's hand, which may be on the far side of a portal.
    pub fn thrown(player: &Player, around: &Surroundings<'_>, spin: Vec3) -> Result<Self> {
        let scale = player.eye.pose.scale;
        let velocity = player.eye.velocity + (player.forward() * 8.5 + Vec3::Y * 1.5) * scale;
        let mut cube = Self::new(player.eye.moving(velocity, spin));
        // In small steps, so that a wall in the way stops it.
        for _ in 0..8 {
            let step = cube.body.pose.rotation * Vec3::new(0.02, -0.04, -0.1) * cube.body.pose.scale;
            around.world.travel(&mut cube.body, step)?;
            cube.collide(around, Vec3::ZERO, Self::SIDE / 2.0)?;
        }
        Ok(cube)
    }

    pub fn is_asleep(&self) -> bool {
        self.seconds_still > SECONDS_TO_SLEEP
    }

    pub fn wake(&mut self) {
        self.seconds_still = 0.0;
    }

    /// Advances by one of [`steps`](super::steps).
    pub fn step(&mut self, around: &Surroundings<'_>, seconds: f32) -> Result<()> {
        if self.is_asleep() {
            return Ok(());
        }
        let body = &mut self.body;
        around.funnel(body, seconds);
        fall(body, seconds);
        body.angular_velocity *= 1.0 - 0.3 * seconds;
        body.pose.rotation = (Quat::from_scaled_axis(body.angular_velocity * seconds) * body.pose.rotation).normalize();
        around.world.travel(body, body.velocity * seconds)?;
        for corner in 0..8 {
            let signs = Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            self.collide(around, signs * (Self::SIDE / 2.0 - CORNER_RADIUS), CORNER_RADIUS)?;
        }
        // A little inside the faces, so that a cube lying flat rests on its corners.
        self.collide(around, Vec3::ZERO, Self::SIDE * 0.48)?;
        let still =
            self.body.velocity.length() < 0.2 * self.body.pose.scale && self.body.angular_velocity.length() < 0.6;
        self.seconds_still = if still { self.seconds_still + seconds } else { 0.0 };
        Ok(())
    }

    /// Bounces the ball at `place`, in the cube's own coordinates, off whatever it overlaps.
    fn collide(&mut self, around: &Surroundings<'_>, place: Vec3, radius: f32) -> Result<()> {
        let body = &mut self.body;
        let scale = body.pose.scale;
        let offset = body.pose.rotation * place * scale;
        let Some(Contact { normal, depth }) = around.contact(body, offset, radius * scale)? else { return Ok(()) };

        // For a mass of 1. A cube's inertia is the same about every axis.
        let (arm, inertia) = (offset - normal * radius * scale, (Self::SIDE * scale).powi(2) / 6.0);
        let impulse_to_stop =
            |direction: Vec3, speed: f32| speed / (1.0 + arm.cross(direction).length_squared() / inertia);
        let velocity = body.velocity + body.angular_velocity.cross(arm);
        let approach = (-velocity.dot(normal)).max(0.0);
        let bounce = if approach > BOUNCE_SPEED * scale { BOUNCE } else { 0.0 };
        let push = impulse_to_stop(normal, approach * (1.0 + bounce));
        let slide = velocity.reject_from_normalized(normal);
        let along = slide.normalize_or_zero();
        let impulse = normal * push - along * impulse_to_stop(along, slide.length()).min(FRICTION * push);
        body.velocity += impulse;
        body.angular_velocity += arm.cross(impulse) / inertia;
        around.world.travel(body, normal * depth.min(radius * scale)).map(drop)
    }

    /// Parts two cubes, as if they were balls. Only their speeds change, so neither is pushed into a wall.
    pub fn jostle(&mut self, other: &mut Self) {
        let [mass, other_mass] = [&self, &other].map(|cube| cube.body.pose.scale.powi(3));
        let reach = Self::SIDE * 0.52 * (self.body.pose.scale + other.body.pose.scale);
        if let Some(change) = self.rebound(&other.body, other.body.pose.position, reach) {
            self.body.velocity += change * other_mass / (mass + other_mass);
            other.body.velocity -= change * mass / (mass + other_mass);
            self.wake();
            other.wake();
        }
    }

    /// Gets out of the way of the player's legs.
    pub fn yield_to(&mut self, player: &Player) {
        let scale = player.eye.pose.scale;
        let shins = player.eye.pose.position - Vec3::Y * (Player::EYE_HEIGHT - 0.3) * scale;
        if let Some(change) = self.rebound(&player.eye, shins, 0.35 * scale + Self::SIDE * 0.55 * self.body.pose.scale)
        {
            self.body.velocity += change;
            self.wake();
        }
    }

    /// The change of speed that parts this cube from a ball of `other`'s, if their centres are within `reach`.
    fn rebound(&self, other: &Traveller, center: Vec3, reach: f32) -> Option<Vec3> {
        let apart = self.body.pose.position - center;
        let (normal, depth) = (apart.try_normalize()?, reach - apart.length());
        let lacking = depth * 10.0 - (self.body.velocity - other.velocity).dot(normal);
        (other.space == self.body.space && depth > 0.01 * reach && lacking > 0.0).then_some(normal * lacking)
    }
}
