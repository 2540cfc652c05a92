//! Small convex masks, such as hexagons, that the shader applies by the distance to each side.
//!
//! That gives them a smooth edge and spares them the push and the pop.

use glam::{Vec2, Vec3, Vec4};

use crate::ui::recording::MaskNode;
use crate::ui::shape::ShapeKind;
use crate::ui::vector::style::PathStyle;

/// The cosine of the sharpest turn at a corner: about 127 degrees.
const SHARPEST_TURN: f32 = -0.6;
const MAX_SIDES: usize = 8;

/// For each side, `x` and `y` of its inward normal and an offset, which together give a distance in pixels.
pub(super) struct ConvexMask([Vec3; MAX_SIDES]);

impl ConvexMask {
    /// Marks a vertex's record as a polygon's.
    pub const FLAG: u32 = 1 << 31;

    /// `None` unless the mask is a convex polygon with few sides.
    pub fn of(MaskNode { mask, transform, .. }: &MaskNode) -> Option<Self> {
        let ShapeKind::Path(path, style @ PathStyle::Fill(_)) = &mask.shape.0 else { return None };
        // One segment more may repeat the first corner, and one close the outline.
        if mask.inverted || !path.has_only_lines(MAX_SIDES + 2) {
            return None;
        }
        let flat = path.flattened(*style, transform);
        let points = flat.contours.convex().filter(|points| points.len() <= MAX_SIDES)?;
        let count = points.len();
        let mut corners = [Vec2::ZERO; MAX_SIDES];
        corners.iter_mut().zip(points).for_each(|(corner, &point)| *corner = transform.transform_point2(point));
        let middle = corners.iter().sum::<Vec2>() / count as f32;
        let sides: [Vec3; MAX_SIDES] = std::array::from_fn(|index| {
            let (from, to) = (corners[index % count], corners[(index + 1) % count]);
            let normal = (to - from).perp().normalize_or_zero();
            let inward = normal * normal.dot(middle - from).signum();
            inward.extend(-inward.dot(from))
        });
        // The nearest side's distance would blur a spike or a sliver well past its tip.
        let blunt =
            (0..count).all(|index| sides[index].truncate().dot(sides[(index + 1) % count].truncate()) > SHARPEST_TURN);
        let plump = sides.iter().all(|side| side.dot(middle.extend(1.0)) >= 1.0);
        (blunt && plump).then_some(Self(sides))
    }

    /// The layout that `canvas_vertex.glsl` reads: two matrices of four sides each, then the next clip.
    pub fn record(&self, next: u32) -> [Vec4; 7] {
        let column =
            |first: usize, axis: usize| Vec4::from_array(std::array::from_fn(|side| self.0[first + side][axis]));
        [column(0, 0), column(0, 1), column(0, 2), column(4, 0), column(4, 1), column(4, 2), Vec4::splat(next as f32)]
    }
}
