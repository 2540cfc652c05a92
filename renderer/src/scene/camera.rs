//! Cameras.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4Swizzles};

use super::{Pose, Space};
use crate::error::{Error, Result, check_finite, check_positive};
use crate::extent::Extent;
use crate::stencil::Compare;

/// An orthographic camera sees at least this many times its height into the distance.
const ORTHOGRAPHIC_REACH: f64 = 100.0;

/// Which end of the depth range is near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthOrder {
    /// Near is 0 and far is 1.
    Standard,
    /// Near is 1 and far is 0, as with Embrasure's own cameras.
    Reversed,
}

impl DepthOrder {
    /// The depth of empty space.
    pub(crate) fn far(self) -> f32 {
        if self == Self::Reversed { 0.0 } else { 1.0 }
    }

    /// The test that nearer fragments pass.
    pub(crate) fn strictly_nearer(self) -> Compare {
        if self == Self::Reversed { Compare::Greater } else { Compare::Less }
    }

    /// The one that fragments at the same depth pass too.
    pub(crate) fn no_farther(self) -> Compare {
        if self == Self::Reversed { Compare::GreaterEqual } else { Compare::LessEqual }
    }

    pub(crate) fn nearer(self) -> ash::vk::CompareOp {
        self.strictly_nearer().to_vk()
    }
}

/// A half-line in one space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it points. Any length but zero will do.
    pub direction: Vec3,
    /// The space that it is in.
    pub space: Space,
}

impl Ray {
    /// A ray in the default space.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, space: Space::default() }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Perspective { fov_y: f32 },
    Orthographic { height: f32 },
    Custom { projection: Mat4, depth: DepthOrder },
}

/// A point of view. It looks along its own -Z, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) world_from_view: DAffine3,
    pub(crate) space: Space,
    /// Whether the host's projection has Y up, and relies on a viewport of negative height.
    pub(crate) flipped_viewport: bool,
    lens: Lens,
    pub(crate) near: f32,
}

impl Camera {
    fn new(lens: Lens) -> Self {
        Self { world_from_view: DAffine3::IDENTITY, space: Space::default(), flipped_viewport: false, lens, near: 0.05 }
    }

    /// A perspective camera with no far plane, which sees `fov_y` radians from top to bottom.
    pub fn perspective(fov_y: f32) -> Self {
        Self::new(Lens::Perspective { fov_y })
    }

    /// An orthographic camera that sees `height` units from top to bottom, and as far as there are objects.
    pub fn orthographic(height: f32) -> Self {
        Self::new(Lens::Orthographic { height })
    }

    /// A host's own matrices: perspective or orthographic, finite or not, off-centre or jittered. `projection` leads
    /// to Vulkan's clip space, with depth from 0 to 1.
    pub fn custom(view_from_world: Mat4, projection: Mat4, depth: DepthOrder) -> Self {
        let world_from_view = DAffine3::from_mat4(view_from_world.as_dmat4()).inverse();
        Self { world_from_view, ..Self::new(Lens::Custom { projection, depth }) }
    }

    /// Says that a custom projection has Y up, and is meant for a viewport of negative height.
    #[must_use]
    pub fn flipped_viewport(self, flipped: bool) -> Self {
        Self { flipped_viewport: flipped, ..self }
    }

    /// Stands at `pose`. A scaled camera's near distance and height are scaled too.
    #[must_use]
    pub fn at(self, pose: impl Into<Pose>) -> Self {
        Self { world_from_view: pose.into().to_f64(), ..self }
    }

    /// Stands at `position` and faces `target`. Looking straight along `up`, the top of the picture is towards -Z.
    #[must_use]
    pub fn look_at(self, position: Vec3, target: Vec3, up: Vec3) -> Self {
        let back = (position.as_dvec3() - target.as_dvec3()).normalize();
        let across =
            |up: DVec3| Some(up.cross(back)).filter(|right| right.length() > 1e-9 * up.length() || right.is_nan());
        let right = across(up.as_dvec3()).or_else(|| across(DVec3::NEG_Z)).unwrap_or(DVec3::X).normalize();
        let axes = DMat3::from_cols(right, back.cross(right), back);
        Self { world_from_view: DAffine3::from_mat3_translation(axes, position.as_dvec3()), ..self }
    }

    /// The space that it is in.
    pub fn space(&self) -> Space {
        self.space
    }

    /// Where it stands.
    pub fn pose(&self) -> Pose {
        let (scale, rotation, position) = self.world_from_view.to_scale_rotation_translation();
        Pose { position: position.as_vec3(), rotation: rotation.as_quat(), scale: scale.y as f32 }
    }

    /// Sets the distance under which objects are cut away (0.05). It never cuts a portal open.
    #[must_use]
    pub fn near(self, near: f32) -> Self {
        Self { near, ..self }
    }

    /// Puts the camera in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// The ray through `pixel` of a picture, counted from its top left corner: (0.5, 0.5) is the first pixel's centre.
    pub fn ray(&self, extent: Extent, pixel: Vec2) -> Ray {
        let view_from_clip = self.projection(extent, 0.0, 0.0).inverse();
        let ndc = pixel.as_dvec2() / extent.as_vec2().as_dvec2() * 2.0 - 1.0;
        let [near, farther] = [1.0, 0.5].map(|nearness| view_from_clip.project_point3(ndc.extend(nearness)));
        let direction = if self.is_perspective() { near } else { farther - near };
        // An orthographic ray starts beside the eye, unless the near plane lies behind that.
        let origin = near - direction * (near.z / direction.z).max(0.0);
        Ray {
            origin: self.world_from_view.transform_point3(origin).as_vec3(),
            direction: self.world_from_view.transform_vector3(direction).normalize().as_vec3(),
            space: self.space,
        }
    }

    /// Where `point` shows in a picture, perhaps outside it, or `None` if it is behind the camera.
    pub fn project(&self, extent: Extent, point: Vec3) -> Option<Vec2> {
        let projection = self.projection(extent, 0.0, 0.0);
        let in_view = self.world_from_view.inverse().transform_point3(point.as_dvec3()).extend(1.0);
        let clip = projection * in_view;
        let pixel = (clip.xy() / clip.w + DVec2::ONE) * 0.5 * extent.as_vec2().as_dvec2();
        (self.ahead(projection).dot(in_view) > 0.0).then(|| pixel.as_vec2())
    }

    pub(crate) fn is_perspective(&self) -> bool {
        match self.lens {
            Lens::Perspective { .. } => true,
            Lens::Orthographic { .. } => false,
            Lens::Custom { projection, .. } => projection.row(3).xyz() != Vec3::ZERO,
        }
    }

    /// For Embrasure's own perspective lens, the least depth that it can show of something a unit away.
    pub(crate) fn least_depth(&self, extent: Extent) -> Option<f32> {
        let Lens::Perspective { fov_y } = self.lens else { return None };
        Some((extent.as_vec2() / extent.height as f32 * (fov_y / 2.0).tan()).extend(1.0).length_recip())
    }

    pub(crate) fn depth_order(&self) -> DepthOrder {
        if let Lens::Custom { depth, .. } = self.lens { depth } else { DepthOrder::Reversed }
    }

    /// The plane in view space beyond which rays run, given this camera's `projection`.
    pub(crate) fn ahead(&self, projection: DMat4) -> DVec4 {
        if self.is_perspective() {
            return projection.row(3);
        }
        let near = projection.row(3) - projection.row(2);
        near.with_w(near.w.max(0.0))
    }

    /// The projection with Y down and near at 1, whatever the host's convention. Nothing is to be seen nearer than
    /// `nearest` or farther than `farthest`, so Embrasure's own lenses spend their depth range between the two.
    pub(crate) fn projection(&self, extent: Extent, nearest: f64, farthest: f64) -> DMat4 {
        let aspect = f64::from(extent.width) / f64::from(extent.height);
        let rows = |scale: f64, depth: DVec4, w: DVec4| {
            DMat4::from_cols(DVec4::X * (scale / aspect), DVec4::Y * -scale, depth, w).transpose()
        };
        let near = f64::from(self.near);
        match self.lens {
            Lens::Perspective { fov_y } => {
                rows((f64::from(fov_y) / 2.0).tan().recip(), DVec4::W * near.max(nearest), DVec4::NEG_Z)
            }
            Lens::Orthographic { height } => {
                let far = (near + f64::from(height) * ORTHOGRAPHIC_REACH).max(farthest * 1.01);
                rows(2.0 / f64::from(height), DVec4::new(0.0, 0.0, 1.0, far) / (far - near), DVec4::W)
            }
            Lens::Custom { projection, .. } => self.flip_y(self.order_depth(projection.as_dmat4())),
        }
    }

    /// Turns a matrix with near at 1 into one in this camera's depth order, or back.
    pub(crate) fn order_depth(&self, matrix: DMat4) -> DMat4 {
        match self.depth_order() {
            DepthOrder::Reversed => matrix,
            DepthOrder::Standard => DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::NEG_Z, DVec4::Z + DVec4::W) * matrix,
        }
    }

    /// Turns a matrix with Y down into one for the host's viewport, or back.
    pub(crate) fn flip_y(&self, matrix: DMat4) -> DMat4 {
        if self.flipped_viewport { DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)) * matrix } else { matrix }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if !self.world_from_view.is_finite() || !self.world_from_view.matrix3.determinant().is_normal() {
            return Err(Error::invalid(
                "the camera's pose",
                "is degenerate: it is not finite, or look_at is the camera's own position",
            ));
        }
        match self.lens {
            Lens::Perspective { fov_y } if !(fov_y > 1e-6 && fov_y < std::f32::consts::PI) => {
                Err(Error::invalid("the camera's fov_y", format_args!("must be between 0 and π radians, not {fov_y}")))
            }
            Lens::Perspective { .. } => check_positive("the camera's near distance", self.near),
            Lens::Orthographic { height } => {
                check_finite("the camera's near distance", self.near.is_finite())?;
                check_positive("the camera's height", height)
            }
            Lens::Custom { projection, .. } if !projection.as_dmat4().determinant().is_normal() => {
                Err(Error::invalid("the camera's projection", "is singular or not finite"))
            }
            Lens::Custom { .. } => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXTENT: Extent = Extent::new(200, 100);

    #[test]
    fn a_point_on_a_pixels_ray_projects_to_that_pixel() {
        let (position, target) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(-2.0, 0.5, -4.0));
        let view = glam::camera::rh::view::look_at_mat4(position, target, Vec3::Y);
        let y_up = glam::camera::rh::proj::directx::perspective(1.0, 2.0, 0.1, 50.0);
        let cameras = [
            Camera::perspective(1.0).look_at(position, target, Vec3::Y),
            Camera::orthographic(5.0).look_at(position, target, Vec3::Y),
            Camera::custom(view, y_up, DepthOrder::Standard).flipped_viewport(true),
        ];
        for camera in cameras {
            let pixel = Vec2::new(31.5, 80.5);
            let ray = camera.ray(EXTENT, pixel);
            assert!(camera.project(EXTENT, ray.origin + ray.direction * 7.0).unwrap().distance(pixel) < 1e-3);
            assert_eq!(camera.project(EXTENT, ray.origin - ray.direction), None);
            assert!(camera.project(EXTENT, target + Vec3::Y).unwrap().y < 50.0, "up is towards the first row");
        }
    }

    #[test]
    fn the_top_edge_is_half_the_field_of_view_above_the_axis() {
        let ray = Camera::perspective(90f32.to_radians()).ray(EXTENT, Vec2::new(100.0, 0.0));
        assert!(ray.direction.abs_diff_eq(Vec3::new(0.0, 1.0, -1.0).normalize(), 1e-6));
    }

    #[test]
    fn looking_straight_down_is_fine_but_looking_at_itself_is_not() {
        assert!(Camera::perspective(1.0).look_at(Vec3::Y, Vec3::ZERO, Vec3::Y).check().is_ok());
        let error = Camera::perspective(1.0).look_at(Vec3::Y, Vec3::Y, Vec3::Y).check().unwrap_err();
        assert!(error.to_string().contains("look_at"));
    }
}
