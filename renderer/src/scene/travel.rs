//! Carrying a body through portals.

use glam::{Affine3A, DQuat, DVec3, Vec3};

use super::{Camera, Face, Passage, PortalId, Pose, Space, World};
use crate::error::{Result, check_finite, check_limit};

/// The most portals that one step may cross.
const MAX_CROSSINGS: usize = 100_000;

/// A body that can pass through portals. It goes through when its pivot does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traveller {
    /// Where it is, how it is turned, and how large it has become.
    pub pose: Pose,
    /// Turned and scaled by each portal.
    pub velocity: Vec3,
    /// Turned by each portal.
    pub angular_velocity: Vec3,
    /// The space that it is in.
    pub space: Space,
    /// The point, in its own coordinates, that decides when it has gone through: its origin, unless you name another.
    /// A walker whose origin is at its feet should name its middle or its eye.
    pub pivot: Vec3,
}

impl Traveller {
    /// A body at rest in the default space.
    pub fn new(pose: impl Into<Pose>) -> Self {
        let (velocity, angular_velocity, space, pivot) = Default::default();
        Self { pose: pose.into(), velocity, angular_velocity, space, pivot }
    }

    /// Sets both velocities.
    #[must_use]
    pub fn moving(self, velocity: Vec3, angular_velocity: Vec3) -> Self {
        Self { velocity, angular_velocity, ..self }
    }

    /// Sets the point by which it passes a portal.
    #[must_use]
    pub fn pivot(self, pivot: Vec3) -> Self {
        Self { pivot, ..self }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }
}

/// One portal passed during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The portal entered.
    pub entry: PortalId,
    /// The portal left.
    pub exit: PortalId,
    /// How much of the step had gone by, from 0 to 1.
    pub fraction: f32,
    /// Carries anything else, such as a camera that follows, from the entry's side to the exit's.
    pub transform: Affine3A,
}

impl World {
    /// Moves `traveller` by `step`, through every linked portal on the way, and lists those in order. It meets no
    /// objects, closed portals or mirrors: collision is the caller's. On an error it stays as it was.
    pub fn travel(&self, traveller: &mut Traveller, step: Vec3) -> Result<Vec<Crossing>> {
        traveller.pose.check("a traveller")?;
        check_finite(
            "a traveller's velocity",
            traveller.velocity.is_finite() && traveller.angular_velocity.is_finite(),
        )?;
        check_finite("a traveller's step", step.is_finite())?;
        check_finite("a traveller's pivot", traveller.pivot.is_finite())?;
        let arm = |pose: Pose| pose.to_f64().transform_vector3(traveller.pivot.as_dvec3());
        let mut from = traveller.pose.position.as_dvec3() + arm(traveller.pose);
        // The end is judged as it will be stored, or rounding could put it through a portal unnoticed.
        let mut to = (traveller.pose.position + step).as_dvec3() + arm(traveller.pose);
        let (mut space, mut turn, mut growth, mut left) = (traveller.space, DQuat::IDENTITY, 1.0, 1.0);
        let (mut crossings, mut last_exit) = (Vec::new(), None);
        let linked = |face: &Face<'_>| self.leads_elsewhere(face);
        while let Some((share, face)) = self.first_entered(space, from, to, last_exit.as_ref(), linked)
            && let Some(passage) = self.passage(&face)
        {
            check_limit("the number of portals crossed in one step", crossings.len() + 1, MAX_CROSSINGS)?;
            let Passage { far_from_near, exit } = passage;
            (from, to) = (far_from_near.transform_point3(from.lerp(to, share)), far_from_near.transform_point3(to));
            turn = DQuat::from_mat3(&(far_from_near.matrix3 / passage.scale())) * turn;
            (space, growth, left) = (exit.portal().space, growth * passage.scale(), left * (1.0 - share));
            let transform = far_from_near.as_affine3a();
            crossings.push(Crossing { entry: face.id, exit: exit.id, fraction: (1.0 - left) as f32, transform });
            last_exit = Some(exit);
        }
        let rotation = if crossings.is_empty() {
            traveller.pose.rotation
        } else {
            (turn * traveller.pose.rotation.as_dquat()).normalize().as_quat()
        };
        let mut pose = Pose { rotation, scale: (f64::from(traveller.pose.scale) * growth) as f32, ..traveller.pose };
        // Rounding must not put it behind the exit, nor into a portal that it has stopped short of.
        let approached =
            self.faces(space).filter(|face| face.distance(from) > 0.0 && face.has_in_front(to) && face.frames(to));
        pose.position = last_exit
            .into_iter()
            .chain(approached)
            .fold((to - arm(pose)).as_vec3(), |position, face| strictly_in_front(&face, position, arm(pose)));
        pose.check("after this step, a traveller")?;
        let velocity = (turn * traveller.velocity.as_dvec3() * growth).as_vec3();
        *traveller = Traveller {
            pose,
            velocity,
            angular_velocity: (turn * traveller.angular_velocity.as_dvec3()).as_vec3(),
            space,
            ..*traveller
        };
        Ok(crossings)
    }

    /// One `eye` of a stereo pair, as it stands once the way to it from the `head` has gone through any portal. Without
    /// this, an eye that crosses before the head would see the back of the wall.
    pub fn eye(&self, head: &Camera, eye: Camera) -> Result<Camera> {
        head.check().and(eye.check())?;
        let mut traveller = Traveller::new(Pose::at(head.world_from_view.translation.as_vec3())).in_space(head.space);
        let step = (eye.world_from_view.translation - head.world_from_view.translation).as_vec3();
        let (crossings, mut eye) = (self.travel(&mut traveller, step)?, eye.in_space(traveller.space));
        for crossing in &crossings {
            eye.world_from_view = crossing.transform.as_daffine3() * eye.world_from_view;
            eye.world_from_view.translation = traveller.pose.position.as_dvec3();
        }
        Ok(eye)
    }

    /// The first `wanted` face that the way from `from` to `to` enters, and after what share of the way.
    pub(super) fn first_entered<'a>(
        &'a self,
        space: Space,
        from: DVec3,
        to: DVec3,
        just_left: Option<&Face<'_>>,
        wanted: impl Fn(&Face<'_>) -> bool,
    ) -> Option<(f64, Face<'a>)> {
        let entered =
            self.faces(space).filter(|face| wanted(face) && face.has_in_front(from) && !face.has_in_front(to));
        let hits = entered.filter_map(|face| {
            let share = face.distance(from) / (face.distance(from) - face.distance(to));
            let point = from.lerp(to, share);
            // A portal back to back with the exit is behind whatever comes out.
            let in_exit = |exit: &Face<'_>| {
                exit.normal.dot(face.normal) < -0.999_999 && exit.distance(point) <= exit.thickness(point)
            };
            (face.frames(point) && !just_left.is_some_and(in_exit)).then_some((share, face))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The nearest position to `position` whose pivot, at the end of `arm`, is in front of the face and not in its plane,
/// where a portal back to back with it would claim it too.
fn strictly_in_front(face: &Face<'_>, position: Vec3, arm: DVec3) -> Vec3 {
    let first = (f64::from(f32::EPSILON) * position.as_dvec3().abs().dot(face.normal.abs()) / 2.0).max(1e-12);
    let nudges = std::iter::successors(Some(0.0), |nudge: &f64| Some((nudge * 2.0).max(first))).take(64);
    let mut nudged = nudges.map(|nudge| (position.as_dvec3() + face.normal * nudge).as_vec3());
    nudged.find(|position| face.distance(position.as_dvec3() + arm) > 0.0).unwrap_or(position)
}
