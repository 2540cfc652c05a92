//! A strategy game's camera: it hangs over a point of the map and looks north and down.

use embrasure::glam::{Vec2, Vec3, Vec3Swizzles};
use embrasure::{Camera, Extent};

use crate::game::land::Land;

const FIELD_OF_VIEW: f32 = 0.62;
/// From the point in the middle of the picture towards the eye.
const BACK: Vec3 = Vec3::new(0.0, 0.8, 0.6);
const NEAREST: f32 = 18.0;
const FARTHEST: f32 = 110.0;
const WIDEST: f32 = 180.0;
/// Above all ground.
const CEILING: f32 = 6.0;

pub struct Rig {
    pub focus: Vec2,
    pub distance: f32,
}

impl Rig {
    pub fn camera(&self) -> Camera {
        let target = Vec3::new(self.focus.x, 0.0, self.focus.y);
        Camera::perspective(FIELD_OF_VIEW).look_at(target + BACK * self.distance, target, Vec3::Y).near(2.0)
    }

    /// Moves by `screens` of the picture's height.
    pub fn pan(&mut self, screens: Vec2, land: &Land) {
        self.focus = (self.focus + screens * self.distance * FIELD_OF_VIEW).clamp(Vec2::ZERO, land.size().as_vec2());
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.88f32.powf(notches)).clamp(NEAREST, FARTHEST);
    }

    /// The ground under a pixel.
    pub fn pick(&self, extent: Extent, pixel: Vec2, land: &Land) -> Vec2 {
        let mut descent =
            (0..80).map(|step| CEILING - step as f32 * 0.1).map(|y| (self.at_height(extent, pixel, y), y));
        descent.find(|&(at, height)| height <= land.height(at)).map_or(self.focus, |(at, _)| at)
    }

    /// Where the picture's corners meet level ground, clockwise from the top left.
    pub fn footprint(&self, extent: Extent) -> [Vec2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| self.at_height(extent, corner * extent.as_vec2(), 0.0))
    }

    /// The least and the greatest corner of the ground in view. A very wide picture is cut off at the sides.
    pub fn bounds(&self, extent: Extent) -> [Vec2; 2] {
        let corners = self.footprint(extent).map(|corner| corner.clamp(self.focus - WIDEST, self.focus + WIDEST));
        [corners.into_iter().fold(self.focus, Vec2::min), corners.into_iter().fold(self.focus, Vec2::max)]
    }

    fn at_height(&self, extent: Extent, pixel: Vec2, height: f32) -> Vec2 {
        let ray = self.camera().ray(extent, pixel);
        (ray.origin + ray.direction * (height - ray.origin.y) / ray.direction.y).xz()
    }
}
