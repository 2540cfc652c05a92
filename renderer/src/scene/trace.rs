//! Following a ray through portals and mirrors.

use super::{PortalId, Ray, World};
use glam::DVec4;

use crate::error::{Error, Result, check_finite};

/// Stands in for an endless ray's length. No world in single precision is useful at this size.
const ENDLESS: f64 = 1e12;

/// One straight stretch of a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// Where it starts, with a direction of unit length.
    pub ray: Ray,
    /// How far it goes, in its own space's units.
    pub length: f32,
    /// How much the portals before it have enlarged things.
    pub scale: f32,
    /// The portal or mirror that it ends on. If it is the last segment, that one was closed.
    pub portal: Option<PortalId>,
    /// How far, at either end, a surface can be from a portal and still lie in its plane.
    pub(crate) margins: [f32; 2],
    /// At either end, the plane behind which an object is the relief of that portal, if it has one.
    pub(crate) reliefs: [Option<DVec4>; 2],
}

impl World {
    /// Follows a ray for `reach`, which may be infinite, through at most `depth` portals and mirrors. It meets no
    /// objects: test each segment against your own, or call [`Resources::pick`](crate::Resources::pick).
    pub fn trace(&self, ray: Ray, reach: f32, depth: u8) -> Result<Vec<Segment>> {
        check_finite("a ray's origin", ray.origin.is_finite())?;
        let direction = ray.direction.as_dvec3().try_normalize();
        let mut direction = direction.ok_or_else(|| Error::invalid("a ray's direction", "is zero or not finite"))?;
        if reach.is_nan() || reach < 0.0 {
            return Err(Error::invalid("a ray's reach", "is negative or not a number"));
        }
        let (mut origin, mut space, mut left, mut scale) = (ray.origin.as_dvec3(), ray.space, f64::from(reach), 1.0);
        let (mut segments, mut last_exit, mut start_margin) = (Vec::new(), None, 0.0);
        loop {
            let span = left.min(ENDLESS);
            let hit = self.first_entered(space, origin, origin + direction * span, last_exit.as_ref(), |_| true);
            let length = hit.map_or(left, |(share, _)| share * span);
            let end_margin = hit.map_or(0.0, |(_, face)| face.thickness(origin) / face.normal.dot(direction).abs());
            segments.push(Segment {
                ray: Ray { origin: origin.as_vec3(), direction: direction.as_vec3(), space },
                length: length as f32,
                scale: scale as f32,
                portal: hit.map(|(_, face)| face.id),
                margins: [start_margin as f32, end_margin as f32],
                reliefs: [last_exit, hit.map(|(_, face)| face)]
                    .map(|face| face.filter(|face| face.relief() > 0.0).map(|face| face.clear_plane())),
            });
            let passage = hit.and_then(|(_, face)| self.passage(&face)).filter(|_| segments.len() <= depth.into());
            let Some(passage) = passage else { return Ok(segments) };
            origin = passage.far_from_near.transform_point3(origin + direction * length);
            direction = passage.far_from_near.transform_vector3(direction).normalize();
            (left, scale) = ((left - length) * passage.scale(), scale * passage.scale());
            start_margin = passage.exit.thickness(origin) / passage.exit.normal.dot(direction).abs();
            (space, last_exit) = (passage.exit.portal().space, Some(passage.exit));
        }
    }
}
