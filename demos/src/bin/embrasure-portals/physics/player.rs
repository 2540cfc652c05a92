//! The player: an eye, and a stack of balls that hangs from it.

use embrasure::glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use embrasure::{Pose, Result, Space, Traveller};

use super::{Surroundings, fall};

const RADIUS: f32 = 0.34;
const BALLS: usize = 6;
const WALKING_SPEED: f32 = 4.2;
const JUMP_SPEED: f32 = 5.2;
/// The least speed out of a floor, which leaves time to steer clear of the hole.
const POP_SPEED: f32 = 6.0;
const GROUND_ACCELERATION: f32 = 40.0;
const AIR_ACCELERATION: f32 = 14.0;
/// Just short of straight up or down, where a heading would have no meaning.
const MAX_PITCH: f32 = 1.55;

/// What the player asks for.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    /// For someone who faces -Z; a length of 1 is a walk.
    pub heading: Vec3,
    pub jump: bool,
}

pub struct Player {
    /// The eye, which passes a portal when the picture does.
    pub eye: Traveller,
    yaw: f32,
    pitch: f32,
    /// What a portal has added to the upright view. It wears off.
    lean: Quat,
    /// How far the legs are stretched, from 0 to 1. Tumbling through a portal tucks them in.
    stance: f32,
    on_ground: bool,
}

impl Player {
    pub const EYE_HEIGHT: f32 = 1.62;

    /// Stands on `feet`, and faces `target`.
    pub fn new(space: Space, feet: Vec3, target: Vec3) -> Self {
        let position = feet + Vec3::Y * Self::EYE_HEIGHT;
        let eye = Traveller::new(position).in_space(space);
        let mut player = Self { eye, yaw: 0.0, pitch: 0.0, lean: Quat::IDENTITY, stance: 1.0, on_ground: false };
        player.face((target - position).normalize());
        player.turn(Vec2::ZERO);
        player
    }

    /// Turns right and down, in radians.
    pub fn turn(&mut self, by: Vec2) {
        (self.yaw, self.pitch) = (self.yaw - by.x, (self.pitch - by.y).clamp(-MAX_PITCH, MAX_PITCH));
        self.eye.pose.rotation = (self.lean * self.upright_view()).normalize();
    }

    pub fn forward(&self) -> Vec3 {
        self.eye.pose.rotation * Vec3::NEG_Z
    }

    /// The level direction in which the player faces.
    pub fn heading(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::NEG_Z
    }

    /// Where the body hangs from: the eye's pose without its pitch.
    pub fn shoulders(&self) -> Pose {
        self.eye.pose.rotated(self.lean * Quat::from_rotation_y(self.yaw))
    }

    /// Advances by one of [`steps`](super::steps).
    pub fn step(&mut self, around: &Surroundings<'_>, wish: Wish, seconds: f32) -> Result<()> {
        self.steer(around, wish, seconds);
        fall(&mut self.eye, seconds);
        self.shift(around, self.eye.velocity * seconds)?;
        // Legs stretched over a hole would reach back into it.
        if self.on_ground || around.pit_under(&self.eye).is_none() {
            self.stance = (self.stance + 3.0 * seconds).min(1.0);
        }
        self.lean = self.lean.slerp(Quat::IDENTITY, 6.0 * seconds);
        self.turn(Vec2::ZERO);
        self.collide(around)
    }

    fn steer(&mut self, around: &Surroundings<'_>, wish: Wish, seconds: f32) {
        let (scale, velocity) = (self.eye.pose.scale, self.eye.velocity);
        let wanted = Quat::from_rotation_y(self.yaw) * wish.heading * WALKING_SPEED * scale;
        let level = velocity.with_y(0.0);
        if self.on_ground {
            let rise = if wish.jump { JUMP_SPEED * scale } else { velocity.y };
            self.eye.velocity = level.move_towards(wanted, GROUND_ACCELERATION * scale * seconds).with_y(rise);
        } else if let Some(direction) = wanted.try_normalize() {
            // Steering never adds to a fling, and never brakes one that goes the same way.
            let steered = level + direction * AIR_ACCELERATION * scale * seconds;
            self.eye.velocity = steered.clamp_length_max(level.length().max(wanted.length())).with_y(velocity.y);
        } else {
            around.funnel(&mut self.eye, seconds);
        }
    }

    fn collide(&mut self, around: &Surroundings<'_>) -> Result<()> {
        self.on_ground = false;
        // The head comes last, so that whatever else is squeezed, the eye stays out of walls.
        for ball in (0..BALLS).rev() {
            // A corner has three sides.
            for _ in 0..3 {
                let scale = self.eye.pose.scale;
                let below = (Self::EYE_HEIGHT - RADIUS) * self.stance * ball as f32 / (BALLS - 1) as f32;
                let Some(contact) = around.contact(&self.eye, Vec3::NEG_Y * below * scale, RADIUS * scale)? else {
                    break;
                };
                self.on_ground |= ball == BALLS - 1 && contact.normal.y > 0.6;
                self.eye.velocity -= contact.normal * contact.normal.dot(self.eye.velocity).min(0.0);
                self.shift(around, contact.normal * contact.depth.min(RADIUS * scale / 2.0))?;
            }
        }
        Ok(())
    }

    /// Moves through portals, and keeps the view exactly as they leave it.
    fn shift(&mut self, around: &Surroundings<'_>, step: Vec3) -> Result<()> {
        let before = self.eye.pose.rotation;
        if around.world.travel(&mut self.eye, step)?.is_empty() {
            return Ok(());
        }
        let view = self.eye.pose.rotation;
        self.face(self.forward());
        self.lean = view * self.upright_view().inverse();
        if (view * before.inverse() * Vec3::Y).y < 0.9 {
            self.stance = 0.0;
        }
        if around.pit_under(&self.eye).is_some_and(|to_pit| to_pit.y > -RADIUS) {
            self.eye.velocity.y = self.eye.velocity.y.max(POP_SPEED * self.eye.pose.scale);
        }
        Ok(())
    }

    fn face(&mut self, forward: Vec3) {
        self.yaw = (-forward.x).atan2(-forward.z);
        self.pitch = forward.y.atan2(forward.xz().length()).clamp(-MAX_PITCH, MAX_PITCH);
    }

    fn upright_view(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }
}
