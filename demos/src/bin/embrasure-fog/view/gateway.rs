//! The pair of gates as they are shown: two arches, and a portal in each once the team has found either.

use anyhow::Result;
use embrasure::fog::{FogMode, FogResponse};
use embrasure::glam::{Vec2, Vec3};
use embrasure::{Color, Object, Portal, Pose, Resources, World};

use super::models;
use super::scenery::on_ground;
use crate::game::gates::WIDTH;
use crate::game::land::Land;

pub const GLOW: Color = Color::hex(0x58e6d9);
const HEIGHT: f32 = 3.4;

pub struct Gateway {
    /// Until they are put in the world.
    portals: Option<[Portal; 2]>,
    /// Screen-space fog cannot be drawn with an open portal.
    can_open: bool,
}

impl Gateway {
    pub fn new(land: &Land, mode: FogMode, resources: &mut Resources, world: &mut World) -> Result<Self> {
        let feet = land.gates.map(|gates| gates.thresholds().map(|at| on_ground(land, at)));
        let arch =
            Object::new(resources.create_mesh(&models::arch(WIDTH, HEIGHT))?).fog(FogResponse::ShownOnceExplored);
        for foot in feet.into_iter().flatten() {
            world.add(arch.clone().at(Pose::at(foot)));
        }
        let portal = |foot: Vec3| {
            Portal::rect(foot + Vec3::Y * HEIGHT / 2.0, Vec2::new(WIDTH, HEIGHT)).end_color(GLOW).rim(0.14, GLOW)
        };
        Ok(Self { portals: feet.map(|feet| feet.map(portal)), can_open: mode == FogMode::Surface })
    }

    pub fn reveal(&mut self, world: &mut World) -> Result<()> {
        match self.portals.take() {
            Some([first, second]) if self.can_open => drop(world.link(first, second)?),
            closed => closed.into_iter().flatten().try_for_each(|portal| world.add_portal(portal).map(drop))?,
        }
        Ok(())
    }
}
