//! What a plan will be drawn on, and how finely.

use ash::vk;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec4Swizzles};

use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::gpu::Msaa;
use crate::scene::{Camera, DepthOrder};

/// Whole pixels from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PixelBox {
    pub min: IVec2,
    pub max: IVec2,
}

impl PixelBox {
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }

    /// Its corners, `margin` pixels farther out.
    pub fn corners(self, margin: f64) -> [DVec2; 4] {
        corners(self.min.as_dvec2() - margin, self.max.as_dvec2() + margin)
    }

    /// As a rectangle of a picture whose top left is at `origin`.
    pub fn at(self, origin: IVec2) -> vk::Rect2D {
        Extent::new(self.size().x as u32, self.size().y as u32).at(origin + self.min)
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[must_use]
    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}

fn corners(min: DVec2, max: DVec2) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// How whatever lies between a view's eye and its exit is cut away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortalClip {
    /// By a clip distance, which is exact and leaves the projection alone.
    #[default]
    Distance,
    /// By an oblique near plane, for shaders that take only a matrix. It loses depth precision when the eye is within
    /// centimetres of a portal.
    Oblique,
}

impl PortalClip {
    pub(crate) fn choose(wanted: Option<Self>, has_clip_distances: bool) -> Result<Self> {
        match (wanted, has_clip_distances) {
            (Some(Self::Distance), false) => {
                Err(Error::MissingFeature { feature: "shaderClipDistance", needed_for: "clipping portals by distance" })
            }
            (None, false) => Ok(Self::Oblique),
            (wanted, _) => Ok(wanted.unwrap_or_default()),
        }
    }
}

/// What the plan will be drawn on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub extent: Extent,
    pub msaa: Msaa,
    pub clip: PortalClip,
    pub depth_order: DepthOrder,
    /// A few of the depth attachment's steps.
    pub depth_bias: f64,
    /// The rasteriser's grid, in pixels.
    pub snap: f64,
    /// Whether the driver is slower to draw a speck than the CPU is to find it hidden.
    pub tests_specks: bool,
    /// Whether every view keeps the camera's own depth range, so that depths go on through portals.
    pub shares_depth: bool,
}

impl Screen {
    /// For the coarsest rasteriser that Vulkan allows.
    pub fn new(extent: Extent, msaa: Msaa, depth_format: vk::Format, clip: PortalClip, camera: &Camera) -> Self {
        let depth_order = camera.depth_order();
        // The gap between neighbouring depths, beyond the relative one that every float has.
        let step = match (depth_format, depth_order) {
            (vk::Format::D16_UNORM | vk::Format::D16_UNORM_S8_UINT, _) => 2f64.powi(-16),
            (vk::Format::D32_SFLOAT | vk::Format::D32_SFLOAT_S8_UINT, DepthOrder::Reversed) => 2f64.powi(-60),
            _ => 2f64.powi(-24),
        };
        Self {
            extent,
            msaa,
            clip,
            depth_order,
            depth_bias: 3.0 * step,
            snap: 1.0 / 16.0,
            tests_specks: false,
            shares_depth: false,
        }
    }

    pub fn pixel_from_ndc(&self) -> DMat3 {
        let half = self.extent.as_vec2().as_dvec2() / 2.0;
        DMat3::from_scale_angle_translation(half, 0.0, half)
    }

    /// Each of the standard samples has a row and a column of its pixel to itself. This is how many rows a pixel has, as
    /// a power of two.
    pub fn sample_shift(&self) -> u32 {
        self.msaa.samples().ilog2()
    }

    /// To pixels across and rows of samples down, both counted from the first one's middle.
    pub fn coverage_from_pixel(&self) -> DMat3 {
        let rows = f64::from(1 << self.sample_shift());
        DMat3::from_scale_angle_translation(DVec2::new(1.0, rows), 0.0, DVec2::new(-0.5 / rows, -0.5))
    }

    pub fn to_ndc(self, pixel: DVec2) -> DVec2 {
        pixel / self.extent.as_vec2().as_dvec2() * 2.0 - 1.0
    }

    /// The depth to store for a `nearness` from 0, far, to 1, near.
    pub fn depth(&self, nearness: f64) -> f64 {
        if self.depth_order == DepthOrder::Reversed { nearness } else { 1.0 - nearness }
    }

    /// The world plane that shows as a `line` in pixels.
    pub(crate) fn plane_of(&self, clip_from_world: DMat4, line: DVec3) -> DVec4 {
        let line = self.pixel_from_ndc().transpose() * line;
        unit(clip_from_world.transpose() * DVec4::new(line.x, line.y, 0.0, line.z))
    }

    /// The pixels that have a sample between `min` and `max`.
    pub(crate) fn covered(&self, min: DVec2, max: DVec2) -> PixelBox {
        let reach = self.snap + if self.msaa == Msaa::X1 { 0.0 } else { 0.5 };
        PixelBox { min: (min - 0.5 - reach).ceil().as_ivec2(), max: (max + 0.5 + reach).floor().as_ivec2() }
    }

    /// By how many pixels a portal's depth is shifted, to outweigh snapping.
    pub(crate) fn snap_bias(&self) -> f64 {
        2.0 * self.snap
    }

    /// The depth bias, in steps and in pixels, that puts a surface behind another in its plane.
    pub fn yield_bias(&self) -> [f32; 2] {
        // A float's steps are far finer than the error in a transformed vertex.
        let steps = if self.depth_bias < 1e-9 { 16.0 } else { 2.0 };
        let away = if self.depth_order == DepthOrder::Reversed { -1.0 } else { 1.0 };
        [steps * away, self.snap_bias() as f32 * away]
    }

    /// How many pixels surfaces go on behind an exit. SwiftShader tests clip distances at pixel centres only, which
    /// under MSAA would drop samples up to a pixel away.
    pub(crate) fn overlap_pixels(&self) -> f64 {
        6.0 * self.snap_bias() + if self.msaa == Msaa::X1 { 0.05 } else { 2.0 }
    }
}

/// To Vulkan's clip space from a pixel's x and y in a viewport over `area`, and its depth less the `far` one. In floats
/// that difference would be lost.
pub(crate) fn clip_from_pixel(area: vk::Rect2D, far: f32) -> DMat4 {
    let half = Extent::from(area.extent).as_vec2().as_dvec2() / 2.0;
    let middle = IVec2::new(area.offset.x, area.offset.y).as_dvec2() + half;
    DMat4::from_scale(half.recip().extend(1.0)) * DMat4::from_translation((-middle).extend(far.into()))
}

pub(crate) fn unit(plane: DVec4) -> DVec4 {
    plane / plane.xyz().length()
}
