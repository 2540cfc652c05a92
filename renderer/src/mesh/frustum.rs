//! Tests of boxes against what a view can show.

use glam::{DVec3, DVec4, Vec3A, Vec4};

use super::item::Volume;

/// One bit for each plane of a [`Frustum`] that a box may still cross.
pub(super) type PlaneSet = u32;

/// Up to 32 planes that face inwards. They are taken relative to a nearby origin, so single precision is enough.
pub(super) struct Frustum {
    origin: Vec3A,
    planes: Vec<Vec4>,
}

impl Frustum {
    pub fn new(origin: DVec3, planes: impl IntoIterator<Item = DVec4>) -> Self {
        let origin = origin.as_vec3();
        let relative = |plane: DVec4| plane.with_w(plane.dot(origin.as_dvec3().extend(1.0))).as_vec4();
        Self { origin: origin.into(), planes: planes.into_iter().map(relative).collect() }
    }

    pub fn all_planes(&self) -> PlaneSet {
        ((1u64 << self.planes.len()) - 1) as PlaneSet
    }

    /// Those of `planes` that a box crosses, or `None` if it is wholly outside one.
    fn crossed(&self, center: Vec3A, reach: impl Fn(Vec3A) -> f32, planes: PlaneSet) -> Option<PlaneSet> {
        let (center, mut left, mut crossed) = (center - self.origin, planes, 0);
        while left != 0 {
            let index = left.trailing_zeros();
            left &= left - 1;
            let plane = self.planes[index as usize];
            let normal = Vec3A::from_vec4(plane);
            let (distance, reach) = (normal.dot(center) + plane.w, reach(normal));
            if distance < -reach {
                return None;
            }
            crossed |= PlaneSet::from(distance < reach) << index;
        }
        Some(crossed)
    }

    pub fn crossed_by_box(&self, center: Vec3A, half_size: Vec3A, planes: PlaneSet) -> Option<PlaneSet> {
        self.crossed(center, |normal| normal.abs().dot(half_size), planes)
    }

    pub fn touches(&self, volume: &Volume, planes: PlaneSet) -> bool {
        self.crossed(volume.center, |normal| volume.reach(normal), planes).is_some()
    }

    pub fn holds(&self, volume: &Volume) -> bool {
        self.crossed(volume.center, |normal| volume.reach(normal), self.all_planes()) == Some(0)
    }
}
