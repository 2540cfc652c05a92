//! The flat shape of a portal.

use std::f64::consts::TAU;
use std::sync::{LazyLock, OnceLock};

use glam::{DVec2, Vec2};
use lyon::tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};

use crate::assets::Occluder;
use crate::error::{Error, Result, check_finite, check_limit, check_positive};
use crate::polygon::{convex_hull, edges, signed_area, triangles};

/// The most sides that an ellipse is drawn with.
const FINEST: usize = 1024;
/// The sides of the polygon around an ellipse that bounds the view through it.
const HULL_SIDES: usize = 8;
/// A rim's corner reaches at most this many widths from the outline's.
const MITER_LIMIT: f64 = 4.0;

static CIRCLE: LazyLock<Vec<DVec2>> =
    LazyLock::new(|| (0..FINEST).map(|i| DVec2::from_angle(TAU * i as f64 / FINEST as f64)).collect());

/// A portal's shape, in its own XY plane.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outline {
    /// A rectangle of this width and height, about the origin.
    Rect(Vec2),
    /// An ellipse of this width and height, about the origin.
    Ellipse(Vec2),
    /// A polygon that does not cross itself, convex or not, in either winding.
    Polygon(Vec<Vec2>),
}

impl Outline {
    /// The most points in a polygon.
    pub const MAX_POINTS: usize = 1024;
}

/// Convex polygons, stored end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pieces {
    points: Vec<DVec2>,
    ends: Vec<usize>,
}

impl Pieces {
    fn push(&mut self, piece: impl IntoIterator<Item = DVec2>) {
        self.points.extend(piece);
        self.ends.push(self.points.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &[DVec2]> {
        std::iter::once(&0).chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.points[start..end])
    }
}

/// A checked outline, in the forms that planning and travel need.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    contour: Contour,
    /// A convex polygon around it, counter-clockwise.
    pub hull: Vec<DVec2>,
    /// No point of it is farther than this from the local origin.
    pub radius: f64,
    occluder: OnceLock<Occluder>,
}

#[derive(Clone, Debug)]
enum Contour {
    Ellipse { radii: DVec2 },
    Polygon { border: Vec<DVec2>, pieces: Pieces },
}

impl Figure {
    pub fn new(outline: &Outline) -> Result<Self> {
        let half = |size: &Vec2| {
            check_positive("a portal's width", size.x)?;
            check_positive("a portal's height", size.y).map(|()| size.as_dvec2() / 2.0)
        };
        match outline {
            Outline::Rect(size) => {
                let DVec2 { x, y } = half(size)?;
                Self::polygon([(-x, -y), (x, -y), (x, y), (-x, y)].map(DVec2::from).to_vec())
            }
            Outline::Ellipse(size) => {
                let radii = half(size)?;
                let outside = radii / (TAU / 2.0 / HULL_SIDES as f64).cos();
                let corners = CIRCLE.iter().skip(FINEST / HULL_SIDES / 2).step_by(FINEST / HULL_SIDES);
                Ok(Self {
                    contour: Contour::Ellipse { radii },
                    hull: corners.map(|unit| unit * outside).collect(),
                    radius: radii.max_element(),
                    occluder: OnceLock::new(),
                })
            }
            Outline::Polygon(points) => {
                check_limit("the number of points in a portal's outline", points.len(), Outline::MAX_POINTS)?;
                check_finite("a point of a portal's outline", points.iter().all(|point| point.is_finite()))?;
                Self::polygon(points.iter().map(|point| point.as_dvec2()).collect())
            }
        }
    }

    fn polygon(mut border: Vec<DVec2>) -> Result<Self> {
        border.dedup();
        if border.len() > 1 && border.first() == border.last() {
            border.pop();
        }
        if crosses_itself(&border) {
            return Err(Error::invalid("a portal's outline", "crosses itself"));
        }
        let radius = border.iter().map(|point| point.length()).fold(0.0, f64::max);
        let area = signed_area(&border);
        if area.abs() <= 1e-9 * radius * radius {
            return Err(Error::invalid("a portal's outline", "is degenerate: it encloses no area"));
        }
        if area < 0.0 {
            border.reverse();
        }
        let hull = convex_hull(&border);
        let mut pieces = Pieces::default();
        if signed_area(&hull) <= area.abs() * (1.0 + 1e-12) {
            pieces.push(hull.iter().copied());
        } else {
            triangulate(&[&border], radius, &mut pieces)?;
        }
        Ok(Self { contour: Contour::Polygon { border, pieces }, hull, radius, occluder: OnceLock::new() })
    }

    pub fn contains(&self, point: DVec2) -> bool {
        match &self.contour {
            Contour::Ellipse { radii } => (point / radii).length_squared() <= 1.0,
            Contour::Polygon { pieces, .. } => {
                pieces.iter().any(|piece| edges(piece).all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0))
            }
        }
    }

    /// The border of an ellipse whose radius spans `radius_in_pixels`, true to a twentieth of a pixel.
    fn ellipse(radii: DVec2, radius_in_pixels: f64) -> impl Iterator<Item = DVec2> {
        let sides = ((TAU / 2.0 * (10.0 * radius_in_pixels).sqrt()) as usize).clamp(16, FINEST).next_power_of_two();
        CIRCLE.iter().step_by(FINEST / sides).map(move |unit| unit * radii)
    }

    /// Convex pieces that tile the figure.
    pub fn pieces(&self, radius_in_pixels: f64) -> std::borrow::Cow<'_, Pieces> {
        match &self.contour {
            Contour::Polygon { pieces, .. } => std::borrow::Cow::Borrowed(pieces),
            Contour::Ellipse { radii } => {
                let mut pieces = Pieces::default();
                pieces.push(Self::ellipse(*radii, radius_in_pixels));
                std::borrow::Cow::Owned(pieces)
            }
        }
    }

    /// Convex pieces that tile what lies inside the hull but outside the figure.
    pub fn pockets(&self, radius_in_pixels: f64) -> Pieces {
        let mut pockets = Pieces::default();
        match &self.contour {
            Contour::Ellipse { radii } => {
                // Each corner of the hull faces an arc, which runs between the middles of the corner's two sides.
                let border: Vec<_> = Self::ellipse(*radii, radius_in_pixels).collect();
                for (place, (from, to)) in edges(&border).enumerate() {
                    pockets.push([from, self.hull[place * HULL_SIDES / border.len()], to]);
                }
            }
            Contour::Polygon { border, pieces } if pieces.ends.len() > 1 => {
                // The border has been triangulated once, and its hull adds no crossing, so this cannot fail.
                _ = triangulate(&[&self.hull, border], self.radius, &mut pockets);
            }
            Contour::Polygon { .. } => {}
        }
        pockets
    }

    /// What the portal is sure to cover, however finely it is drawn.
    pub fn occluder(&self) -> &Occluder {
        self.occluder.get_or_init(|| {
            let pieces = self.pieces(0.0);
            let corners: Vec<_> =
                pieces.iter().flat_map(triangles).flatten().map(|point| point.as_vec2().extend(0.0)).collect();
            Occluder::new(&corners, &Vec::from_iter(0..corners.len() as u32))
        })
    }

    /// Convex pieces that tile a band of `width` just outside the figure.
    pub fn rim(&self, width: f64, radius_in_pixels: f64) -> Pieces {
        let inner = match &self.contour {
            Contour::Polygon { border, .. } => border.clone(),
            Contour::Ellipse { radii } => Self::ellipse(*radii, radius_in_pixels).collect(),
        };
        let count = inner.len();
        let outward = |i: usize| -(inner[(i + 1) % count] - inner[i % count]).normalize().perp();
        let outer = |i: usize| {
            let (before, after) = (outward(i + count - 1), outward(i));
            let miter = (before + after) / (1.0 + before.dot(after)).max(1e-6);
            inner[i % count] + miter.clamp_length_max(MITER_LIMIT) * width
        };
        let mut band = Pieces::default();
        for i in 0..count {
            band.push([inner[i], outer(i), outer(i + 1), inner[(i + 1) % count]]);
        }
        band
    }

    /// No point of a rim of `width` is farther than this from the figure.
    pub fn rim_reach(width: f64) -> f64 {
        MITER_LIMIT * width
    }
}

fn crosses_itself(polygon: &[DVec2]) -> bool {
    let parts =
        |(a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let sides: Vec<_> = edges(polygon).collect();
    sides.iter().enumerate().any(|(i, &one)| sides[..i].iter().any(|&other| parts(one, other) && parts(other, one)))
}

/// Tiles what lies inside an odd number of the `borders`.
fn triangulate(borders: &[&[DVec2]], radius: f64, pieces: &mut Pieces) -> Result<()> {
    // lyon's thresholds suit coordinates in the hundreds. A power of two scales to that and back exactly.
    let scale = (256.0 / radius).log2().round().exp2();
    let mut path = lyon::path::Path::builder();
    for border in borders {
        let points: Vec<_> = border.iter().map(|point| (point * scale).as_vec2().to_array().into()).collect();
        path.add_polygon(lyon::path::Polygon { points: &points, closed: true });
    }
    let mut mesh = VertexBuffers::<DVec2, u32>::new();
    let mut builder = BuffersBuilder::new(&mut mesh, |vertex: FillVertex| {
        Vec2::from(vertex.position().to_array()).as_dvec2() / scale
    });
    FillTessellator::new()
        .tessellate_path(&path.build(), &FillOptions::tolerance(1e-3), &mut builder)
        .map_err(|error| Error::invalid("a portal's outline", format_args!("is degenerate: {error}")))?;
    for indices in mesh.indices.as_chunks::<3>().0 {
        let mut triangle = indices.map(|index| mesh.vertices[index as usize]);
        let area = signed_area(&triangle);
        if area < 0.0 {
            triangle.reverse();
        }
        if area != 0.0 {
            pieces.push(triangle);
        }
    }
    Ok(())
}
