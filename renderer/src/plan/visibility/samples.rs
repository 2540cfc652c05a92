//! Which samples a box can colour. Deep views are full of objects that fall between the samples, or that touch only
//! samples which nearer objects fill.

use glam::{DMat4, DVec4, IVec2, Mat3A, Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::coverage::SAMPLE_COLUMNS;
use crate::plan::volume::Volume;
use crate::plan::{Screen, ViewNode};

/// A view's screen, in units where samples lie on whole numbers.
pub(crate) struct SampleGrid {
    origin: Vec3A,
    /// From a relative position to (x, y) times `w`, and `w`.
    linear: Mat3A,
    offset: Vec3A,
    /// Units for each pixel, as a power of two.
    shift: u32,
    /// How far the rasteriser may move an edge.
    snap: f32,
    /// The view's first column and row, and its last.
    scissor: Vec4,
}

/// Where a box falls. Seen from afar it is a hexagon: the sum of its three edges as they show.
pub(crate) struct Footprint {
    center: Vec2,
    /// How far x and y change along each half-axis, at the box's nearest depth.
    edges: [Vec3A; 2],
    /// How much smaller things show at its farthest.
    shrinkage: f32,
    /// How many pixels it may reach from its centre.
    pub reach: f32,
    /// The first column and row that it may touch, and one past the last.
    pub min: IVec2,
    pub max: IVec2,
}

/// A hexagon, as three strips that each row crosses. Its units are pixels across and the grid's rows down.
pub(crate) struct Hexagon {
    center: Vec2,
    slopes: Vec3A,
    half_widths: Vec3A,
}

impl SampleGrid {
    pub fn new(view: &ViewNode, screen: &Screen) -> Self {
        let shift = screen.sample_shift();
        let (density, origin) = (f64::from(1 << shift), view.position().as_vec3());
        let clip = view.clip_from_world * DMat4::from_translation(origin.as_dvec3());
        let to_grid = |column: DVec4| {
            let pixel = screen.pixel_from_ndc() * column.xyw();
            (pixel.xy() * density - 0.5 * pixel.z).extend(pixel.z).as_vec3a()
        };
        Self {
            origin: origin.into(),
            linear: Mat3A::from_cols(to_grid(clip.x_axis), to_grid(clip.y_axis), to_grid(clip.z_axis)),
            offset: to_grid(clip.w_axis),
            shift,
            snap: ((screen.snap + 0.005) * density) as f32,
            scissor: ((view.shown.min << shift).as_vec2(), ((view.shown.max << shift) - 1).as_vec2()).into(),
        }
    }

    /// None for a box that reaches the plane of the eye, and so may be anywhere.
    pub fn footprint(&self, volume: &Volume) -> Option<Footprint> {
        let center = self.linear * (volume.center - self.origin) + self.offset;
        let place = center.xy() / center.z;
        let change = volume.half_axes * self.linear.transpose();
        let depth = change.z_axis.abs().element_sum();
        let (nearest, farthest) = (center.z - depth, center.z + depth);
        let edge = |along: Vec3A, place: f32| (along - change.z_axis * place) / nearest;
        let edges = [edge(change.x_axis, place.x), edge(change.y_axis, place.y)];
        let reach = Vec2::new(edges[0].abs().element_sum(), edges[1].abs().element_sum()) + self.snap;
        // Whole numbers are found by truncation, which is floor once nothing is negative.
        let past = Vec4::from((place - reach, place + reach)) + 1.0;
        let past = past.max(self.scissor.xyxy()).min(self.scissor.zwzw() + 1.0).as_ivec4();
        let (shrinkage, min, max) = (nearest / farthest, past.xy(), past.zw());
        let reach = reach.max_element() / (1 << self.shift) as f32;
        (nearest > 0.0 && reach.is_finite()).then_some(Footprint { center: place, edges, shrinkage, reach, min, max })
    }

    /// All that the box may touch.
    pub fn around(&self, footprint: &Footprint) -> Hexagon {
        self.hexagon(footprint, 1.0, self.snap)
    }

    /// What a solid box is sure to fill.
    pub fn within(&self, footprint: &Footprint) -> Hexagon {
        self.hexagon(footprint, footprint.shrinkage, -self.snap)
    }

    fn hexagon(&self, footprint: &Footprint, scale: f32, margin: f32) -> Hexagon {
        let [x, y] = footprint.edges;
        let areas = (x * y.yzx() - y * x.yzx()).abs();
        // The last term keeps an edge that shows as a point, or as a level line, from dividing by zero.
        let length = x.abs() + y.abs() + 1e-12;
        let rise = y.abs().max(length * 1e-6).copysign(y) * (1 << self.shift) as f32;
        Hexagon {
            center: footprint.center / Vec2::new((1 << self.shift) as f32, 1.0),
            slopes: x / rise,
            half_widths: ((areas + areas.zxy()) * scale + length * margin) / rise.abs(),
        }
    }

    /// The first pixel across that a footprint may touch, and the last.
    pub fn pixels(&self, footprint: &Footprint) -> [i32; 2] {
        [footprint.min.x >> self.shift, (footprint.max.x - 1) >> self.shift]
    }

    /// The numbers between which lie the pixels whose sample in `row` is inside `hexagon`.
    pub fn span(&self, hexagon: &Hexagon, row: i32) -> [f32; 2] {
        let column = SAMPLE_COLUMNS[self.shift as usize][row as usize % 8];
        let middles = hexagon.slopes * (row as f32 - hexagon.center.y) + (hexagon.center.x - column);
        [(middles - hexagon.half_widths).max_element(), (middles + hexagon.half_widths).min_element()]
    }
}

impl Footprint {
    pub fn is_empty(&self) -> bool {
        self.min.cmpge(self.max).any()
    }
}
