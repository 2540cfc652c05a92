//! Tests of boxes against what a view can show.

use glam::{DMat4, DVec3, DVec4, Mat3A, Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::item::Volume;
use crate::gpu::Msaa;
use crate::portal::{Surface, ViewNode};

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

/// Finds the boxes that fall between the samples, and so cannot colour any. Deep views are full of them.
pub(super) struct SampleGrid {
    origin: Vec3A,
    /// From a relative position to (x, y) times `w`, and `w`, in units where samples lie on whole numbers.
    linear: Mat3A,
    offset: Vec3A,
    snap: f32,
}

impl SampleGrid {
    pub fn new(view: &ViewNode, surface: &Surface) -> Self {
        // Each of the four standard samples has a quarter-pixel row and column to itself.
        let density = if surface.msaa == Msaa::X1 { 1.0 } else { 4.0 };
        let origin = view.position().as_vec3();
        let clip = view.clip_from_world * DMat4::from_translation(origin.as_dvec3());
        let to_grid = |column: DVec4| {
            let pixel = surface.pixel_from_ndc() * column.xyw();
            (pixel.xy() * density - 0.5 * pixel.z).extend(pixel.z).as_vec3a()
        };
        let linear = Mat3A::from_cols(to_grid(clip.x_axis), to_grid(clip.y_axis), to_grid(clip.z_axis));
        Self {
            origin: origin.into(),
            linear,
            offset: to_grid(clip.w_axis),
            snap: ((surface.snap + 0.005) * density) as f32,
        }
    }

    pub fn misses(&self, volume: &Volume) -> bool {
        let center = self.linear * (volume.center - self.origin) + self.offset;
        let place = center.xy() / center.z;
        // How x, y and w change along each of the box's axes.
        let change = volume.half_axes * self.linear.transpose();
        let least_w = center.z - change.z_axis.abs().element_sum();
        let spread = |along: Vec3A, place: f32| (along - change.z_axis * place).abs().element_sum();
        let reach = Vec2::new(spread(change.x_axis, place.x), spread(change.y_axis, place.y)) / least_w + self.snap;
        least_w > 0.0 && (place - place.round()).abs().cmpgt(reach).any()
    }
}
