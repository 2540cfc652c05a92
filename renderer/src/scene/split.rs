//! A body part way through a portal.

use glam::{Affine3A, DVec3, Vec4};

use super::{Face, Link, PortalId, Space, World};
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

impl World {
    /// The two parts of the box `body`, placed by `transform` in `space`, if it is part way through a linked portal.
    ///
    /// It is when its position is in front of the portal, as [`World::travel`] keeps it, and its middle or its cut
    /// lies in the opening. Of several such portals the nearest counts.
    pub fn split(&self, body: Bounds, transform: Affine3A, space: Space) -> Option<Split> {
        let placed = transform.as_daffine3();
        let corners = body.corners().map(|corner| placed.transform_point3(corner.as_dvec3()));
        let linked = self.faces(space).filter(|face| matches!(face.portal().link, Link::To(_)));
        let entered = linked.filter(|face| face.has_in_front(placed.translation) && is_in_opening(face, &corners));
        let face = entered.min_by(|a, b| a.distance(placed.translation).total_cmp(&b.distance(placed.translation)))?;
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
}

fn is_in_opening(face: &Face<'_>, corners: &[DVec3; 8]) -> bool {
    let distances = corners.map(|corner| face.distance(corner));
    if distances.iter().all(|&distance| distance >= 0.0) {
        return false;
    }
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis))).filter(|(from, to)| from != to);
    let cut = edges.filter(|&(from, to)| (distances[from] < 0.0) != (distances[to] < 0.0));
    let points =
        cut.map(|(from, to)| corners[from].lerp(corners[to], distances[from] / (distances[from] - distances[to])));
    let (sum, count) = points.fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    face.frames(corners[0].midpoint(corners[7])) || (count > 0.0 && face.frames(sum / count))
}
