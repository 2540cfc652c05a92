//! The units that the team sees, each gliding to where it was last reported.

use anyhow::Result;
use embrasure::fog::FogResponse;
use embrasure::glam::{Quat, Vec2};
use embrasure::{Color, Mesh, Object, ObjectId, Pose, Resources, World};
use embrasure_vision::Team;

use super::scenery::on_ground;
use super::{TEAM_COLORS, models};
use crate::game::land::Land;
use crate::game::{Report, UNITS, squad_of, team_of};

/// The seconds in which a figure covers most of the way to its reported position.
const GLIDE: f32 = 0.08;
/// A unit that is reported farther than this from its figure has gone through a gate.
const LEAP: f32 = 8.0;

struct Figure {
    body: ObjectId,
    ring: Option<ObjectId>,
    position: Vec2,
    reported: Vec2,
    facing: Vec2,
    /// The distance walked, which times its steps.
    stride: f32,
}

pub struct Troops {
    team: Team,
    soldiers: [Mesh; 2],
    ring: Mesh,
    figures: Vec<Option<Figure>>,
}

impl Troops {
    pub fn new(team: Team, resources: &mut Resources) -> Result<Self> {
        let [first, second] = TEAM_COLORS.map(|color| resources.create_mesh(&models::soldier(color)));
        let figures = (0..UNITS).map(|_| None).collect();
        Ok(Self { team, soldiers: [first?, second?], ring: resources.create_mesh(&models::ring())?, figures })
    }

    /// The number and position of each unit that is shown.
    pub fn positions(&self) -> impl Iterator<Item = (usize, Vec2)> {
        self.figures.iter().enumerate().filter_map(|(unit, figure)| Some((unit, figure.as_ref()?.position)))
    }

    pub fn take(&mut self, report: &Report, world: &mut World) -> Result<()> {
        let mut reported = vec![None; UNITS];
        report.units.iter().for_each(|&(unit, position)| reported[unit] = Some(position));
        for (unit, (slot, reported)) in self.figures.iter_mut().zip(reported).enumerate() {
            match (slot.as_mut(), reported) {
                (Some(figure), Some(position)) if figure.position.distance(position) > LEAP => {
                    (figure.position, figure.reported, figure.facing) = (position, position, -figure.facing);
                }
                (Some(figure), Some(position)) => figure.reported = position,
                (Some(figure), None) => {
                    figure.ring.into_iter().chain([figure.body]).try_for_each(|id| world.remove(id).map(drop))?;
                    *slot = None;
                }
                (None, Some(position)) => {
                    let own = team_of(unit) == self.team;
                    let response = if own { FogResponse::Exempt } else { FogResponse::HiddenUnlessVisible };
                    let body = world.add(Object::new(self.soldiers[usize::from(team_of(unit).0)]).fog(response));
                    let stride = unit as f32;
                    *slot = Some(Figure { body, ring: None, position, reported: position, facing: Vec2::Y, stride });
                }
                (None, None) => {}
            }
        }
        Ok(())
    }

    pub fn animate(&mut self, seconds: f32, land: &Land, selected_squad: usize, world: &mut World) -> Result<()> {
        for (unit, figure) in
            self.figures.iter_mut().enumerate().filter_map(|(unit, slot)| Some((unit, slot.as_mut()?)))
        {
            let step = (figure.reported - figure.position) * (1.0 - (-seconds / GLIDE).exp());
            figure.position += step;
            figure.stride += step.length();
            figure.facing = (figure.facing + 3.0 * step).normalize_or(figure.facing);

            let foot = on_ground(land, figure.position);
            let sway = Quat::from_rotation_z(0.09 * (figure.stride * 4.0).sin());
            let turned = Quat::from_rotation_y(figure.facing.x.atan2(figure.facing.y)) * sway;
            world.object_mut(figure.body)?.transform = Pose::at(foot).rotated(turned).scaled(1.15).into();
            if squad_of(unit) == selected_squad {
                let ring = Object::new(self.ring).color(Color::hex(0xeaffd0)).unlit(true).casts_shadow(false);
                let ring = *figure.ring.get_or_insert_with(|| world.add(ring.fog(FogResponse::Exempt)));
                world.object_mut(ring)?.transform = Pose::at(foot).into();
            } else if let Some(ring) = figure.ring.take() {
                world.remove(ring)?;
            }
        }
        Ok(())
    }
}
