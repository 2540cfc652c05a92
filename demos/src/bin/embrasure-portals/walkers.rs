//! Figures that pace up and down, through whatever doorways lie on their way.

use std::f32::consts::PI;

use embrasure::glam::{Quat, Vec3};
use embrasure::{Model, ModelId, PlacedModel, Resources, Result, Traveller, World};
use embrasure_demos::figure::{self, PACE, STAND, WALK};

use crate::level::{Beat, beats};

/// The seconds in which one stops, turns about and sets off again.
const PAUSE: f32 = 3.0;
/// The seconds in which walking and standing blend.
const EASE: f32 = 0.4;
/// Its middle, by which it passes a doorway.
const PIVOT: Vec3 = Vec3::Y;

pub struct Walkers {
    model: Model,
    walkers: Vec<(Beat, ModelId)>,
    seconds: f64,
}

/// Where one is on its beat.
struct Progress {
    distance: f32,
    /// Its angle from the way that the beat starts.
    turn: f32,
    /// From 0, walking, to 1.
    stillness: f32,
}

fn progress(beat: &Beat, seconds: f64) -> Progress {
    let walking = beat.length / PACE;
    let (since_start, one_way) = (seconds + f64::from(beat.head_start / PACE), f64::from(walking + PAUSE));
    let (is_returning, into) = (since_start % (2.0 * one_way) >= one_way, (since_start % one_way) as f32);
    let (gone, paused) = (into.min(walking) * PACE, (into - walking).max(0.0));
    let turning = (paused / PAUSE * 3.0 - 2.0).max(0.0);
    Progress {
        distance: if is_returning { beat.length - gone } else { gone },
        turn: PI * (f32::from(is_returning) + turning * turning * (3.0 - 2.0 * turning)),
        stillness: (paused / EASE).min(1.0) * (1.0 - turning),
    }
}

/// Walking the whole way from the start each time keeps errors from adding up.
fn body_at(beat: &Beat, progress: &Progress, world: &World) -> Result<Traveller> {
    let mut body = Traveller::new(beat.start).in_space(beat.space).pivot(PIVOT);
    world.travel(&mut body, beat.start.rotation * Vec3::Z * progress.distance)?;
    body.pose.rotation *= Quat::from_rotation_y(progress.turn);
    Ok(body)
}

impl Walkers {
    pub fn new(world: &mut World, resources: &mut Resources) -> Result<Self> {
        let model = resources.create_model(&figure::figure(12)?)?;
        let walker = |beat| world.add_model(PlacedModel::new(&model).travels(true).pivot(PIVOT)).map(|id| (beat, id));
        Ok(Self { walkers: beats().into_iter().map(walker).collect::<Result<_>>()?, model, seconds: 0.0 })
    }

    pub fn advance(&mut self, seconds: f32, world: &mut World) -> Result<()> {
        self.seconds += f64::from(seconds);
        let play = |name| {
            let (clip, mut posture) = (self.model.clip(name)?, self.model.posture());
            posture.sample(clip, clip.looped(self.seconds)).map(|()| posture)
        };
        let (walking, standing) = (play(WALK)?, play(STAND)?);
        for (beat, id) in &self.walkers {
            let (progress, mut posture) = (progress(beat, self.seconds), walking.clone());
            posture.blend(&standing, progress.stillness)?;
            let body = body_at(beat, &progress, world)?;
            world.replace_model(*id, world.model(*id)?.clone().at(body.pose).in_space(body.space).posed(&posture))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::Level;

    #[test]
    fn every_walker_passes_a_portal_and_meets_no_wall() {
        let level = Level::new().unwrap();
        for beat in beats() {
            let walk =
                (0..1000).map(|step| body_at(&beat, &progress(&beat, f64::from(step) / 10.0), &level.world).unwrap());
            let bodies: Vec<_> = walk.collect();
            let leaps = bodies.array_windows().filter(|[a, b]| a.pose.position.distance(b.pose.position) > 1.0).count();
            assert!(leaps >= 4, "{leaps} portals from {}", beat.start.position);
            for body in bodies {
                let (middle, solids) = (body.pose.transform_point(PIVOT), level.solids.iter());
                assert!(solids.filter(|it| it.space == body.space).all(|it| it.distance(middle) > -1e-3), "{body:?}");
            }
        }
    }
}
