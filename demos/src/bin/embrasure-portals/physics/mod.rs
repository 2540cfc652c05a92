//! Collision and movement, in plain code with no GPU.
//!
//! Every body is a few balls around one position. A ball reaches its place from that position through portals, so the
//! part of a body that has gone through meets what is on the far side. All lengths, speeds and gravity itself follow a
//! body's scale: to someone who has shrunk, only the world has changed.

mod cube;
mod fit;
mod opening;
mod player;
mod solid;
#[cfg(test)]
mod tests;

use embrasure::glam::{Vec3, Vec3Swizzles};
use embrasure::{Link, Result, Space, Traveller, World};

pub use self::cube::Cube;
use self::opening::Opening;
pub use self::player::{Player, Wish};
pub use self::solid::Solid;

const GRAVITY: f32 = 15.0;
const TOP_SPEED: f32 = 18.0;
/// At top speed a body moves 0.15 in this time, less than the radius of its middle ball, so it cannot pass a wall.
const LONGEST_STEP: f32 = 1.0 / 120.0;
/// Whatever falls faster than this, near a portal in the floor, is steered into it.
const PLUMMET_SPEED: f32 = 7.0;
const FUNNEL_RADIUS: f32 = 1.5;

/// Where a ball overlaps something, in the space of the body that it belongs to.
#[derive(Clone, Copy)]
struct Contact {
    /// The way out.
    normal: Vec3,
    depth: f32,
}

/// What bodies move among, for as long as no portal changes.
pub struct Surroundings<'a> {
    world: &'a World,
    solids: &'a [Solid],
    /// The portals that lead somewhere.
    openings: Vec<Opening>,
}

impl<'a> Surroundings<'a> {
    pub fn new(world: &'a World, solids: &'a [Solid]) -> Self {
        let linked = world.portals().filter(|(_, portal)| matches!(portal.link, Link::To(_)));
        Self { world, solids, openings: linked.map(|(_, portal)| Opening::new(portal)).collect() }
    }

    /// The deepest overlap of the ball at `offset` from a body's position.
    fn contact(&self, body: &Traveller, offset: Vec3, radius: f32) -> Result<Option<Contact>> {
        let mut ball = *body;
        self.world.travel(&mut ball, offset)?;
        let (turn, growth) = (ball.pose.rotation * body.pose.rotation.inverse(), ball.pose.scale / body.pose.scale);
        let (center, radius) = (ball.pose.position, radius * growth);
        let owner = center - turn * offset * growth;

        // In a portal's throat the wall that holds it is not there, but the edge of the opening is.
        let throat = self.openings_in(ball.space).find(|opening| opening.holds(center, radius));
        let walls = self.solids.iter().filter(|solid| solid.space == ball.space && solid.is_near(center, radius));
        let contacts = walls
            .filter(|solid| !throat.is_some_and(|opening| opening.hides(solid)))
            .filter_map(|solid| solid.contact(center, radius, owner))
            .chain(throat.and_then(|opening| opening.edge_contact(center, radius)));
        let deepest = contacts.max_by(|a, b| a.depth.total_cmp(&b.depth));
        Ok(deepest.map(|Contact { normal, depth }| Contact { normal: turn.inverse() * normal, depth: depth / growth }))
    }

    fn openings_in(&self, space: Space) -> impl Iterator<Item = &Opening> {
        self.openings.iter().filter(move |opening| opening.space == space)
    }

    /// The way to the middle of a portal in the floor that a body is above, or nearly so.
    fn pit_under(&self, body: &Traveller) -> Option<Vec3> {
        let floors = self.openings_in(body.space).filter(|opening| opening.normal().y > 0.9);
        floors.map(|pit| pit.center - body.pose.position).find(|to| to.y <= 0.0 && to.xz().length() < FUNNEL_RADIUS)
    }

    /// Portals placed by hand never line up, so without this a fall would soon end on the rim.
    fn funnel(&self, body: &mut Traveller, seconds: f32) {
        if let Some(to_pit) = self.pit_under(body).filter(|_| body.velocity.y < -PLUMMET_SPEED * body.pose.scale) {
            body.velocity = body.velocity.lerp((to_pit * 6.0).with_y(body.velocity.y), 20.0 * seconds);
        }
    }
}

fn fall(body: &mut Traveller, seconds: f32) {
    let scale = body.pose.scale;
    body.velocity = (body.velocity - Vec3::Y * GRAVITY * scale * seconds).clamp_length_max(TOP_SPEED * scale);
}

/// Cuts a frame into equal steps that are short enough.
pub fn steps(seconds: f32) -> impl Iterator<Item = f32> {
    let count = (seconds / LONGEST_STEP).ceil();
    std::iter::repeat_n(seconds / count, count as usize)
}

/// Whether a body has left the level, or become too small for single precision to place.
pub fn is_lost(body: &Traveller) -> bool {
    body.pose.position.y < -30.0 || body.pose.scale < 0.02
}
