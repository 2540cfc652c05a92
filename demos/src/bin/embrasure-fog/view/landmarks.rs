//! The things that stand apart from the scenery, because they move or because fog treats them differently.

use anyhow::Result;
use embrasure::fog::FogResponse;
use embrasure::glam::{Vec2, Vec3};
use embrasure::{Color, MaterialData, Object, ObjectId, Pose, Resources, World};

use super::scenery::on_ground;
use super::{TEAM_COLORS, models};
use crate::game::land::{Cover, Land, hash, turn};
use crate::game::lookout;

/// How far the open door sinks into the ground, and how fast.
const DOOR_TRAVEL: f32 = 1.85;
const DOOR_SPEED: f32 = 5.0;
const POINTER_SECONDS: f32 = 1.5;

pub struct Landmarks {
    pub door_is_open: bool,
    door: Option<ObjectId>,
    pointer: Object,
    /// The pointer in the world, where it points, and the seconds that it has left.
    shown_pointer: Option<(ObjectId, Vec3, f32)>,
}

impl Landmarks {
    pub fn new(land: &Land, resources: &mut Resources, world: &mut World) -> Result<Self> {
        let standing = |at: Vec2| Pose::at(on_ground(land, at));
        let tower = resources.create_mesh(&models::tower())?;
        for corner in land.towers() {
            world.add(Object::new(tower).at(standing(corner)));
        }
        if let Some(at) = lookout(land) {
            world.add(Object::new(resources.create_mesh(&models::watchtower(TEAM_COLORS[0]))?).at(standing(at)));
        }

        let glow = MaterialData::new(Color::WHITE).finish(0.0, 0.3).emissive(Color::hex(0x6a3fd0), 0.7);
        let crystals = Object::new(resources.create_mesh(&models::crystals())?).fog(FogResponse::ShownOnceExplored);
        let crystals = crystals.material(resources.create_material(&glow)?);
        for cell in land.cells().filter(|&cell| land.cover(cell) == Cover::Open && hash(cell, 40) > 0.9985) {
            world.add(crystals.clone().at(standing(cell.as_vec2() + 0.5).turned(turn(cell, 41), 0.0, 0.0)));
        }
        if let Some(fort) = land.fort {
            world.add(crystals.at(standing(fort).scaled(1.7)));
        }

        let door = Object::new(resources.create_mesh(&models::door())?);
        let pointer = Object::new(resources.create_mesh(&models::pointer())?).color(Color::hex(0xb8ff7a));
        Ok(Self {
            door_is_open: false,
            door: land.door().map(|at| world.add(door.at(standing(at)))),
            pointer: pointer.unlit(true).casts_shadow(false).fog(FogResponse::Exempt),
            shown_pointer: None,
        })
    }

    /// Marks the goal of an order for a moment, above the fog.
    pub fn point_at(&mut self, goal: Vec3, world: &mut World) {
        let id = self.shown_pointer.map_or_else(|| world.add(self.pointer.clone()), |(id, ..)| id);
        self.shown_pointer = Some((id, goal, POINTER_SECONDS));
    }

    pub fn animate(&mut self, seconds: f32, world: &mut World) -> Result<()> {
        if let Some(door) = self.door {
            let height = &mut world.object_mut(door)?.transform.translation.y;
            let rise = seconds * if self.door_is_open { -DOOR_SPEED } else { DOOR_SPEED };
            *height = (*height + rise).clamp(-DOOR_TRAVEL, 0.0);
        }
        match self.shown_pointer.take() {
            Some((id, goal, left)) if left > 0.0 => {
                let bounce = Vec3::Y * 0.6 * (left * 7.0).sin().abs();
                world.object_mut(id)?.transform = Pose::at(goal + bounce).scaled(1.5 * left.sqrt()).into();
                self.shown_pointer = Some((id, goal, left - seconds));
            }
            Some((id, ..)) => drop(world.remove(id)?),
            None => {}
        }
        Ok(())
    }
}
