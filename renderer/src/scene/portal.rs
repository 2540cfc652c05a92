//! Portals and mirrors, and the one side test that rendering and travel share.

use glam::{DAffine3, DVec2, DVec3, DVec4, Vec2};

use super::fog::FogResponse;
use super::{Figure, Outline, Pose, Space};
use crate::assets::Material;
use crate::color::Color;
use crate::error::{Result, check_finite, check_not_negative, check_positive};
use crate::handle::{PortalId, unique_id};

/// Where a portal leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// Nowhere yet: it shows its end colour, and nothing passes.
    #[default]
    Closed,
    /// Out of the front of that portal.
    To(PortalId),
    /// Back, reflected. Rays bounce off it; travel ignores it.
    Mirror,
    /// Nowhere, and it is not drawn: it is only the far end of a one-way pair.
    ExitOnly,
}

/// An opening in its own XY plane that faces +Z. From behind it is not there, unless it is two-sided.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// Where it stands. What passes between portals of different scales changes size by their ratio. At a scale
    /// of 0 it is not there, and those that lead to it are closed.
    pub pose: Pose,
    /// Its shape.
    pub outline: Outline,
    /// Where it leads.
    pub link: Link,
    /// The space that it is in.
    pub space: Space,
    /// What it shows while it is closed, by its link or by any limit; the frame's background if `None`.
    pub end_color: Option<Color>,
    /// The width, in its own units, and the colour of a band around it.
    pub rim: Option<(f32, Color)>,
    /// Whether its back is an opening too, which leads out of the back of the same exit.
    pub two_sided: bool,
    /// How far, in its own units, the wall that it is set in may stand out in front of its plane (0). Whatever stands
    /// out no farther is cleared from the opening at both ends, unless it [travels](crate::Object::travels).
    pub relief: f32,
    /// What fog of war does to its rim and its end colour; nothing by default. Only the rim is ever hidden.
    pub fog: FogResponse,
    /// Multiplies all that shows through it, as coloured glass or an old mirror does. Light that passes is not tinted.
    pub tint: Option<Color>,
    /// The surface of its rim, whose colour then multiplies the base colour. The first texture coordinates run from 0 to
    /// 1 across the outline, from its top left; the second are the portal's own X and Y.
    pub rim_material: Option<Material>,
    /// What lies over its end colour while it is closed, with the same coordinates.
    pub closed_material: Option<Material>,
}

impl Portal {
    /// A closed portal of any outline.
    pub fn new(pose: impl Into<Pose>, outline: Outline) -> Self {
        Self {
            pose: pose.into(),
            outline,
            link: Link::Closed,
            space: Space::default(),
            end_color: None,
            rim: None,
            two_sided: false,
            relief: 0.0,
            fog: FogResponse::Exempt,
            tint: None,
            rim_material: None,
            closed_material: None,
        }
    }

    /// A closed rectangular portal.
    pub fn rect(pose: impl Into<Pose>, size: Vec2) -> Self {
        Self::new(pose, Outline::Rect(size))
    }

    /// A closed elliptical portal.
    pub fn ellipse(pose: impl Into<Pose>, size: Vec2) -> Self {
        Self::new(pose, Outline::Ellipse(size))
    }

    /// Sets where it leads.
    #[must_use]
    pub fn link(self, link: Link) -> Self {
        Self { link, ..self }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Sets what it shows while closed.
    #[must_use]
    pub fn end_color(self, color: Color) -> Self {
        Self { end_color: Some(color), ..self }
    }

    /// Gives it a rim.
    #[must_use]
    pub fn rim(self, width: f32, color: Color) -> Self {
        Self { rim: Some((width, color)), ..self }
    }

    /// Says whether its back is an opening too.
    #[must_use]
    pub fn two_sided(self, two_sided: bool) -> Self {
        Self { two_sided, ..self }
    }

    /// Sets the depth of relief that it clears in front of its plane.
    #[must_use]
    pub fn relief(self, relief: f32) -> Self {
        Self { relief, ..self }
    }

    /// Sets what fog of war does to its rim and its end colour.
    #[must_use]
    pub fn fog(self, fog: FogResponse) -> Self {
        Self { fog, ..self }
    }

    /// Tints all that shows through it.
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint: Some(tint), ..self }
    }

    /// Gives its [rim](Self::rim) a material, which may have a custom fragment stage.
    #[must_use]
    pub fn rim_material(self, material: Material) -> Self {
        Self { rim_material: Some(material), ..self }
    }

    /// Gives it a material to show while it is closed, which may have a custom fragment stage.
    #[must_use]
    pub fn closed_material(self, material: Material) -> Self {
        Self { closed_material: Some(material), ..self }
    }
}

/// A checked portal, with what is derived from it.
#[derive(Clone, Debug)]
pub(crate) struct PlacedPortal {
    pub portal: Portal,
    pub figure: Figure,
    pub world_from_local: DAffine3,
    /// Differs after every edit.
    pub stamp: u64,
}

impl PlacedPortal {
    pub fn new(portal: Portal) -> Result<Self> {
        Self::check_pose(portal.pose)?;
        check_not_negative("a portal's relief", portal.relief)?;
        check_finite("a portal's end colour", portal.end_color.is_none_or(Color::is_finite))?;
        check_finite("a portal's tint", portal.tint.is_none_or(Color::is_finite))?;
        if let Some((width, color)) = portal.rim {
            check_positive("a portal's rim width", width)?;
            check_finite("a portal's rim colour", color.is_finite())?;
        }
        let (figure, world_from_local) = (Figure::new(&portal.outline)?, portal.pose.to_f64());
        Ok(Self { figure, world_from_local, stamp: unique_id(), portal })
    }

    /// A portal may have a scale of zero, as in the first frame of its opening.
    pub fn check_pose(pose: Pose) -> Result<()> {
        check_not_negative("a portal's scale", pose.scale)?;
        pose.scaled(1.0).check("a portal")
    }
}

/// One side of a portal.
#[derive(Clone, Copy)]
pub(crate) struct Face<'a> {
    pub id: PortalId,
    pub placed: &'a PlacedPortal,
    pub back: bool,
    /// Of unit length, out of this side.
    pub normal: DVec3,
}

/// What happens to a ray that enters an open face.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'a> {
    pub far_from_near: DAffine3,
    /// The face that it comes out of; for a mirror, the one that it entered.
    pub exit: Face<'a>,
}

impl<'a> Face<'a> {
    pub fn new(id: PortalId, placed: &'a PlacedPortal, back: bool) -> Self {
        let normal = placed.world_from_local.z_axis.normalize();
        Self { id, placed, back, normal: if back { -normal } else { normal } }
    }

    pub fn portal(&self) -> &'a Portal {
        &self.placed.portal
    }

    pub fn center(&self) -> DVec3 {
        self.placed.world_from_local.translation
    }

    /// No point of the opening is farther than this from its centre.
    pub fn radius(&self) -> f64 {
        self.placed.figure.radius * f64::from(self.portal().pose.scale)
    }

    /// How far its rim can reach beyond its outline, in its own units.
    pub fn rim_reach(&self) -> f64 {
        Figure::rim_reach(self.portal().rim.map_or(0.0, |(width, _)| width.into()))
    }

    pub fn radius_with_rim(&self) -> f64 {
        self.radius() + self.rim_reach() * f64::from(self.portal().pose.scale)
    }

    /// How much nearer to an `eye`, which is a point or a direction, its relief can bring it.
    pub fn relief_reach(&self, eye: DVec4) -> f32 {
        let farthest = (eye.truncate() - self.center() * eye.w).length() + self.radius_with_rim() * eye.w;
        (self.relief() * farthest / self.plane().dot(eye).abs().max(f64::MIN_POSITIVE)) as f32
    }

    /// The depth of its relief in the world.
    pub fn relief(&self) -> f64 {
        f64::from(self.portal().relief * self.portal().pose.scale)
    }

    /// The plane just in front of the wall that it is set in, and of that wall's relief.
    pub fn clear_plane(&self) -> DVec4 {
        self.plane() - DVec4::W * (self.relief() + 4.0 * self.thickness(self.center()))
    }

    /// Where a point of its outline is in the world.
    pub fn place(&self, local: DVec2) -> DVec3 {
        self.placed.world_from_local.transform_point3(local.extend(0.0))
    }

    /// The line, in its own coordinates, along which a world plane cuts it.
    pub fn line_of(&self, plane: DVec4) -> DVec3 {
        let (axes, normal) = (self.placed.world_from_local, plane.truncate());
        DVec3::new(axes.x_axis.dot(normal), axes.y_axis.dot(normal), plane.dot(axes.translation.extend(1.0)))
    }

    pub fn plane(&self) -> DVec4 {
        self.normal.extend(-self.normal.dot(self.center()))
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.center())
    }

    /// The side test. A point in the plane has not gone through yet.
    pub fn has_in_front(&self, point: DVec3) -> bool {
        self.distance(point) >= 0.0
    }

    /// Whether `point`, dropped on the plane, falls in the opening.
    pub fn frames(&self, point: DVec3) -> bool {
        let axes = self.placed.world_from_local.matrix3;
        self.placed
            .figure
            .contains((axes.transpose() * (point - self.center())).truncate() / axes.x_axis.length_squared())
    }

    /// How far from the plane single precision may leave something that was meant to lie in it, seen from `eye`.
    pub fn thickness(&self, eye: DVec3) -> f64 {
        let step = f64::from(f32::EPSILON);
        4.0 * step * self.center().length() + 16.0 * step * (self.radius() + self.center().distance(eye))
    }

    pub(super) fn passage_to(&self, exit: Face<'a>) -> Passage<'a> {
        let mirror = self.portal().link == Link::Mirror;
        let turn = DAffine3::from_scale(if mirror { DVec3::new(1.0, 1.0, -1.0) } else { DVec3::new(-1.0, 1.0, -1.0) });
        Passage { far_from_near: exit.placed.world_from_local * turn * self.placed.world_from_local.inverse(), exit }
    }
}

impl Passage<'_> {
    /// By how much things grow on the way.
    pub fn scale(&self) -> f64 {
        self.far_from_near.x_axis.length()
    }
}
