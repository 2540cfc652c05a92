//! The pair of gates as they are shown: two arches, and a portal in each once the team has found either.

use anyhow::Result;
use embrasure::fog::FogResponse;
use embrasure::glam::{Vec2, Vec3};
use embrasure::{Color, Object, Portal, PortalId, Pose, Resources, World};

use super::models;
use super::scenery::on_ground;
use crate::game::gates::WIDTH;
use crate::game::land::Land;

pub const GLOW: Color = Color::hex(0x58e6d9);
const HEIGHT: f32 = 3.4;
/// Far above the camera. The gates wait here until they are found, so that the warm-up knows of them.
const OFFSTAGE: Vec3 = Vec3::new(0.0, 1000.0, 0.0);

pub struct Gateway {
    /// The portals and their places, until they are put there.
    waiting: Vec<(PortalId, Vec3)>,
}

impl Gateway {
    pub fn new(land: &Land, resources: &mut Resources, world: &mut World) -> Result<Self> {
        let feet = land.gates.map(|gates| gates.thresholds().map(|at| on_ground(land, at)));
        let arch =
            Object::new(resources.create_mesh(&models::arch(WIDTH, HEIGHT))?).fog(FogResponse::ShownOnceExplored);
        for foot in feet.into_iter().flatten() {
            world.add(arch.clone().at(Pose::at(foot)));
        }
        let Some(places) = feet.map(|feet| feet.map(|foot| foot + Vec3::Y * HEIGHT / 2.0)) else {
            return Ok(Self { waiting: Vec::new() });
        };
        let portal = Portal::rect(OFFSTAGE, Vec2::new(WIDTH, HEIGHT)).end_color(GLOW).rim(0.14, GLOW);
        let ids: [_; 2] = world.link(portal.clone(), portal)?.into();
        Ok(Self { waiting: ids.into_iter().zip(places).collect() })
    }

    pub fn reveal(&mut self, world: &mut World) -> Result<()> {
        Ok(self.waiting.drain(..).try_for_each(|(id, place)| world.move_portal(id, Pose::at(place)))?)
    }
}
