//! A body part way through a portal.

use glam::{Affine3A, DAffine3, DMat4, DVec3, DVec4, Vec3, Vec4};

use super::{Face, PortalId, Space, World};
use crate::bounds::Bounds;

/// One of the two parts of a body that is in a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Where the whole body would be, on this side.
    pub transform: Affine3A,
    /// What shows is where `plane · (x, y, z, 1) >= 0`.
    pub plane: Vec4,
    /// The space on this side.
    pub space: Space,
    /// The portal that it sticks out of.
    pub portal: PortalId,
}

/// A body that shows at both ends of a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// The part on the side where the body's position is.
    pub near: Piece,
    /// The part that has gone through.
    pub far: Piece,
}

/// The part of a body that lies in one place, however many portals it reaches into.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shard {
    pub transform: DAffine3,
    pub space: Space,
    /// What shows is in front of all these. The exit that it sticks out of, if any, comes first.
    pub cuts: Vec<(PortalId, DVec4)>,
}

impl Shard {
    /// The most portals that cut one shard.
    pub const MAX_CUTS: usize = 5;
    /// The most shards of one body, which could otherwise go round a short loop of portals for ever.
    const MAX_SHARDS: usize = 16;
}

impl World {
    /// The two parts of the box `body`, placed by `transform` in `space`, if it is part way through a linked portal.
    ///
    /// It is when its position is in front of the portal, as [`World::travel`] keeps it, and its middle or its cut
    /// lies in the opening. Of several such portals the nearest counts.
    pub fn split(&self, body: Bounds, transform: Affine3A, space: Space) -> Option<Split> {
        let placed = transform.as_daffine3();
        let (face, _) = *self.entered(self.faces(space), &corners(body, placed), placed.translation).first()?;
        let passage = self.passage(&face)?;
        let piece = |face: Face<'_>, transform| Piece {
            transform,
            plane: face.plane().as_vec4(),
            space: face.portal().space,
            portal: face.id,
        };
        Some(Split {
            near: piece(face, transform),
            far: piece(passage.exit, (passage.far_from_near * placed).as_affine3a()),
        })
    }

    /// Every part of a body, or none if it is in no portal. `near` gives the faces that may touch a sphere in a space.
    pub(crate) fn shards<'a>(
        &'a self,
        (body, pivot): (Bounds, Vec3),
        transform: Affine3A,
        space: Space,
        near: impl Fn(Space, DVec3, f64) -> Vec<Face<'a>>,
    ) -> Vec<Shard> {
        let transform = transform.as_daffine3();
        let mut shards = vec![Shard { transform, space, cuts: Vec::new() }];
        // For each shard, a point of the body that is sure to be in it.
        let mut anchors = vec![transform.transform_point3(pivot.as_dvec3())];
        for place in 0.. {
            let Some(Shard { transform, space, cuts }) = shards.get(place).cloned() else { break };
            let (corners, anchor) = (corners(body, transform), anchors[place]);
            let middle = corners[0].midpoint(corners[7]);
            let radius = corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f64::max);
            // Beyond an exit the anchor lies in its plane, and so in that of the exit's own faces.
            let apart = |face: &Face<'_>| place == 0 || face.distance(anchor) > face.thickness(anchor);
            for (face, crossing) in
                self.entered(near(space, middle, radius).into_iter().filter(apart), &corners, anchor)
            {
                let full = shards[place].cuts.len() == Shard::MAX_CUTS || shards.len() == Shard::MAX_SHARDS;
                let gone_by_then = shards[place].cuts.iter().any(|(_, plane)| plane.dot(crossing.extend(1.0)) < 0.0);
                let Some(passage) = self.passage(&face).filter(|_| !full && !gone_by_then) else { continue };
                let carry = DMat4::from(passage.far_from_near).inverse().transpose();
                let inherited = cuts.iter().map(|&(id, plane)| (id, carry * plane * passage.scale()));
                shards[place].cuts.push((face.id, face.plane()));
                anchors.push(passage.far_from_near.transform_point3(crossing));
                shards.push(Shard {
                    transform: passage.far_from_near * transform,
                    space: passage.exit.portal().space,
                    cuts: [(passage.exit.id, passage.exit.plane())].into_iter().chain(inherited).collect(),
                });
            }
        }
        if shards.len() > 1 { shards } else { Vec::new() }
    }

    /// The linked faces that a box reaches into, nearest to `anchor` first, each with the point where it crosses.
    fn entered<'a>(
        &self,
        faces: impl Iterator<Item = Face<'a>>,
        corners: &[DVec3; 8],
        anchor: DVec3,
    ) -> Vec<(Face<'a>, DVec3)> {
        let facing = faces.filter(|face| face.has_in_front(anchor) && self.leads_elsewhere(face));
        let mut entered: Vec<_> = facing.filter_map(|face| Some((face, crossing(&face, corners)?))).collect();
        entered.sort_by(|(a, _), (b, _)| a.distance(anchor).total_cmp(&b.distance(anchor)));
        entered
    }
}

fn corners(body: Bounds, placed: DAffine3) -> [DVec3; 8] {
    body.corners().map(|corner| placed.transform_point3(corner.as_dvec3()))
}

/// The point of the opening at which a box goes through: the middle of its cut, or else under its own middle.
fn crossing(face: &Face<'_>, corners: &[DVec3; 8]) -> Option<DVec3> {
    let distances = corners.map(|corner| face.distance(corner));
    if distances.iter().all(|&distance| distance >= 0.0) {
        return None;
    }
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis))).filter(|(from, to)| from != to);
    let cut = edges.filter(|&(from, to)| (distances[from] < 0.0) != (distances[to] < 0.0));
    let points =
        cut.map(|(from, to)| corners[from].lerp(corners[to], distances[from] / (distances[from] - distances[to])));
    let (sum, count) = points.fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    let middle = corners[0].midpoint(corners[7]);
    let mut candidates =
        (count > 0.0).then(|| sum / count).into_iter().chain([middle - face.normal * face.distance(middle)]);
    candidates.find(|&point| face.frames(point))
}
