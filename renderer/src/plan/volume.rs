//! Boxes at any angle.

use glam::{Affine3A, Mat3A, Vec3A};

use crate::bounds::Bounds;

/// A box at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Volume {
    pub center: Vec3A,
    /// Its rows lead from the centre to three faces.
    pub half_axes: Mat3A,
}

impl Volume {
    pub fn new(bounds: Bounds, placed: Affine3A) -> Self {
        Self {
            center: placed.transform_point3a(bounds.center().into()),
            half_axes: (placed.matrix3 * Mat3A::from_diagonal(bounds.size() / 2.0)).transpose(),
        }
    }

    /// One that lies along the axes.
    pub fn upright(center: Vec3A, half_size: Vec3A) -> Self {
        Self { center, half_axes: Mat3A::from_diagonal(half_size.into()) }
    }

    /// The least and the most that a plane of unit normal gives for its points.
    pub fn span(&self, plane: glam::DVec4) -> [f64; 2] {
        let (middle, reach) = (plane.dot(self.center.as_dvec3().extend(1.0)), self.reach(plane.truncate().as_vec3a()));
        [middle - f64::from(reach), middle + f64::from(reach)]
    }

    /// No point of it is nearer to `point` than this.
    pub fn distance(&self, point: Vec3A) -> f32 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.half_axes.row(axis));
        let normals = [y.cross(z), z.cross(x), x.cross(y)].into_iter().filter_map(Vec3A::try_normalize);
        let across = normals.map(|normal| normal.dot(point - self.center).abs() - self.reach(normal));
        across.fold(self.bounds().distance(point.into()), f32::max)
    }

    /// How far it reaches from its centre along a unit `direction`.
    pub fn reach(&self, direction: Vec3A) -> f32 {
        (self.half_axes * direction).abs().element_sum()
    }

    pub fn bounds(&self) -> Bounds {
        let reach = Vec3A::from_array(Vec3A::AXES.map(|axis| self.reach(axis)));
        Bounds { min: (self.center - reach).into(), max: (self.center + reach).into() }
    }
}
