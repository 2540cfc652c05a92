//! Rounded masks that the fragment shader applies by their distance.

use glam::{Affine2, Vec2, Vec4};

use crate::ui::recording::EDGE;
use crate::ui::rect::{self, Rect};
use crate::ui::shape::Rounded;

/// In pixels. A corner whose radii differ by less is a circle.
const CIRCULAR_WITHIN: f32 = 1e-3;
/// The side of the clip that hides nothing, which ends every chain.
const BOUNDLESS: f32 = 1e9;

/// The shader clips that a draw needs, innermost first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chain {
    /// Record 0 lets everything through, and ends every chain.
    pub record: u32,
    /// How many links must be followed; those beyond cannot touch the draw.
    pub length: usize,
    /// Whether any link is not [plain](Edge::is_plain). A batch may follow a chain past its length, so all count.
    pub intricate: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ClipId(usize);

struct ClipLink {
    record: u32,
    parent: Option<ClipId>,
    reach: Reach,
    intricate: bool,
}

impl ClipLink {
    fn head(&self) -> Chain {
        Chain { record: self.record, length: 1, intricate: self.intricate }
    }
}

/// Where a clip can take anything away.
enum Reach {
    /// Outside this shape, which is given under the inverse of the clip's transform.
    Outside(Rounded, Affine2),
    /// Inside these bounds of a hole.
    Inside(Rect),
}

/// A rounded shape as a clip.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub shape: Rounded,
    pub transform: Affine2,
    pub softness: Vec2,
    pub inverted: bool,
}

impl Edge {
    pub fn hard(shape: Rounded, transform: Affine2) -> Self {
        Self { shape, transform, softness: Vec2::ZERO, inverted: false }
    }

    /// Whether it is hard, and its corners are circles on the screen, so that one square root gives its distance.
    fn is_plain(&self) -> bool {
        let (x_axis, y_axis, radii) = (self.transform.x_axis, self.transform.y_axis, self.shape.radii);
        let similar = y_axis == x_axis.perp() || y_axis == -x_axis.perp();
        // A circle's radii come from its corners, and so differ by their rounding.
        let circular = (radii.x - radii.y).abs() * x_axis.length() < CIRCULAR_WITHIN;
        similar && circular && self.softness.max_element() <= 0.0
    }

    /// The layout that `EmbClip` in `canvas.glsl` reads.
    fn record(&self, parent: u32) -> [Vec4; 3] {
        let Rounded { rect, radii } = self.shape;
        // In the record's space the shape is centred and its corners are circles. A plain one is in pixels.
        let (unit, radius) = if self.is_plain() {
            let scale = self.transform.matrix2.x_axis.length();
            (Vec2::splat(scale.recip()), radii.min_element().max(0.0) * scale)
        } else if radii.min_element() > 0.0 {
            (radii, 1.0)
        } else {
            (Vec2::ONE, 0.0)
        };
        let from_pixels = (self.transform * Affine2::from_scale_angle_translation(unit, 0.0, rect.center())).inverse();
        let straight = (rect.size() / 2.0 / unit - radius).max(Vec2::ZERO);
        let rows = from_pixels.matrix2.transpose();
        let softness = self.softness.max(Vec2::ZERO) / unit / Vec2::new(rows.x_axis.length(), rows.y_axis.length());
        // The sign of the radius has no zero, so it is stored one higher.
        let signed_radius = (radius + 1.0) * if self.inverted { -1.0 } else { 1.0 };
        [
            Vec4::from_array(rows.to_cols_array()),
            Vec4::from((from_pixels.translation, straight)),
            Vec4::from((softness, signed_radius, parent as f32)),
        ]
    }
}

pub(super) struct Clips {
    /// The storage buffer: clips, and the inputs of materials.
    pub records: Vec<Vec4>,
    links: Vec<ClipLink>,
}

impl Default for Clips {
    fn default() -> Self {
        let everything = Rounded { rect: Rect::centered(Vec2::ZERO, Vec2::splat(BOUNDLESS)), radii: Vec2::ZERO };
        Self { records: Edge::hard(everything, Affine2::IDENTITY).record(0).to_vec(), links: Vec::new() }
    }
}

impl Clips {
    /// Records are indexed through an `f32`, and this many also fit the smallest storage buffer that Vulkan allows.
    pub const MAX_RECORDS: usize = 1 << 23;
    /// How many clips fit in them, beside the one that ends every chain.
    pub const MAX_SHAPES: usize = Self::MAX_RECORDS / 3 - 1;

    /// Adds a mask whose content lies within `bounds`, and returns the innermost clip that this content needs.
    pub fn nest(&mut self, edge: &Edge, outer: Option<ClipId>, bounds: Rect) -> Option<ClipId> {
        let parent = self.outward(outer).find(|(_, link)| link.reach.touches(bounds)).map(|(id, _)| id);
        let reach = match rect::inverse(&edge.transform) {
            Some(inverse) if !edge.inverted => {
                // Half as much again, because the shader only estimates the distance to an ellipse.
                let margin = edge.softness.max(Vec2::ZERO) * 1.5;
                let rect = Rect { min: edge.shape.rect.min + margin, max: edge.shape.rect.max - margin };
                Reach::Outside(Rounded { rect, radii: edge.shape.radii.min(rect.size() / 2.0) }, inverse)
            }
            _ => Reach::Inside(edge.shape.rect.transformed(&edge.transform).inset(-EDGE)),
        };
        if !reach.touches(bounds) {
            return parent;
        }
        let outer = parent.map_or_else(Chain::default, |parent| self.links[parent.0].head());
        let Chain { record, intricate, .. } = self.prepend(edge, outer);
        self.links.push(ClipLink { record, parent, reach, intricate });
        Some(ClipId(self.links.len() - 1))
    }

    /// The part of a chain that can touch a draw within `bounds`.
    pub fn chain(&self, innermost: Option<ClipId>, bounds: Rect) -> Chain {
        let mut touching = self.outward(innermost).enumerate().filter(|(_, (_, link))| link.reach.touches(bounds));
        let Some((first, (_, link))) = touching.next() else { return Chain::default() };
        let length = touching.last().map_or(1, |(last, _)| last - first + 1);
        Chain { length, ..link.head() }
    }

    /// Puts a draw's own edge at the head of its chain.
    pub fn prepend(&mut self, edge: &Edge, outer: Chain) -> Chain {
        let record = self.records.len() as u32;
        self.records.extend(edge.record(outer.record));
        Chain { record, length: outer.length + 1, intricate: outer.intricate || !edge.is_plain() }
    }

    fn outward(&self, innermost: Option<ClipId>) -> impl Iterator<Item = (ClipId, &ClipLink)> {
        std::iter::successors(innermost, |id| self.links[id.0].parent).map(|id| (id, &self.links[id.0]))
    }
}

impl Reach {
    fn touches(&self, bounds: Rect) -> bool {
        match self {
            // The shape is convex, so it holds whatever has its corners in it.
            Self::Outside(solid, inverse) => {
                !bounds.inset(-EDGE).corners().iter().all(|&corner| solid.contains(inverse.transform_point2(corner)))
            }
            Self::Inside(hole) => hole.overlaps(bounds),
        }
    }
}
