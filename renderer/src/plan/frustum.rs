//! Tests of boxes against planes.

use glam::{DVec3, DVec4, Mat4, Vec3A, Vec4};

use crate::plan::volume::Volume;

/// Where a box is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// Wholly behind one of the planes.
    Outside,
    Across,
    /// Wholly in front of them all.
    Inside,
}

/// Planes that face inwards. They are taken relative to a nearby origin, so single precision is enough.
pub(crate) struct Frustum {
    origin: Vec3A,
    /// Four at a time, as the rows of a matrix, so that one product gives four distances.
    planes: Vec<Mat4>,
}

impl Frustum {
    pub fn new(origin: DVec3, planes: impl IntoIterator<Item = DVec4>) -> Self {
        let origin = origin.as_vec3();
        let mut planes =
            planes.into_iter().map(|plane| plane.with_w(plane.dot(origin.as_dvec3().extend(1.0))).as_vec4());
        let four = || {
            let first = planes.next()?;
            let [b, c, d] = [(); 3].map(|()| planes.next().unwrap_or(first));
            Some(Mat4::from_cols(first, b, c, d).transpose())
        };
        Self { origin: origin.into(), planes: std::iter::from_fn(four).collect() }
    }

    /// `reach` gives how far the box goes from its centre along each of four normals.
    fn side(&self, center: Vec3A, reach: impl Fn(&Mat4) -> Vec4) -> Side {
        let (center, mut least, mut most) = (center - self.origin, Vec4::INFINITY, Vec4::INFINITY);
        for planes in &self.planes {
            let (distances, reach) = (along(planes, center) + planes.w_axis, reach(planes));
            (least, most) = (least.min(distances - reach), most.min(distances + reach));
        }
        match (most.cmplt(Vec4::ZERO).any(), least.cmplt(Vec4::ZERO).any()) {
            (true, _) => Side::Outside,
            (false, true) => Side::Across,
            (false, false) => Side::Inside,
        }
    }

    /// For a box that lies along the axes.
    pub fn side_of_box(&self, center: Vec3A, half_size: Vec3A) -> Side {
        self.side(center, |planes| along(&planes.abs(), half_size))
    }

    fn side_of(&self, volume: &Volume) -> Side {
        let axes = volume.half_axes.transpose();
        let reach = |planes: &Mat4, axis| along(planes, axis).abs();
        self.side(volume.center, |planes| {
            reach(planes, axes.x_axis) + reach(planes, axes.y_axis) + reach(planes, axes.z_axis)
        })
    }

    pub fn touches(&self, volume: &Volume) -> bool {
        self.side_of(volume) != Side::Outside
    }

    pub fn holds(&self, volume: &Volume) -> bool {
        self.side_of(volume) == Side::Inside
    }
}

/// How far `vector` goes along each of four normals.
fn along(planes: &Mat4, vector: Vec3A) -> Vec4 {
    planes.x_axis * vector.x + planes.y_axis * vector.y + planes.z_axis * vector.z
}
