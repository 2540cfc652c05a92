//! Fills outlines of any shape through lyon's sweep, in bounded time.

use glam::Vec2;
use lyon::path::Polygon;
use lyon::tessellation::{
    self as tess, FillGeometryBuilder, FillOptions, FillTessellator, GeometryBuilder, GeometryBuilderError,
    Orientation, TessellationError, VertexId,
};

use super::contours::Contours;
use super::style::FillRule;
use super::tessellation::Tessellation;
use crate::ui::fault::CanvasFault;
use crate::ui::rect::Rect;

/// Crossings can grow with the square of a path's length, and each costs a vertex and a search.
const MAX_CROSSINGS: usize = 250_000;
/// Corners, times the edges that the sweep searches at each. This many take a few seconds.
const MAX_SEARCH: f32 = 1e9;

pub(in crate::ui) fn fill(contours: &Contours, rule: FillRule, tolerance: f32) -> Tessellation {
    if let Some(corners) = contours.convex() {
        return Tessellation::fan(corners);
    }
    // lyon refuses a tolerance under its own floor.
    let (outlines, tolerance) = (|| contours.polygons(), tolerance.max(1e-8));
    let (corners, bounds) = (outlines().map(<[_]>::len).sum::<usize>(), Rect::around(outlines().flatten().copied()));
    let failed = |fault| Tessellation { fault: Some(fault), ..Tessellation::default() };

    // Each step of the sweep visits every edge that it is crossing, which for a chart is few one way and all the other.
    let travel: Vec2 = outlines().flat_map(<[_]>::array_windows).map(|[from, to]| (to - from).abs()).sum();
    let crossed = travel / bounds.size();
    if corners as f32 * crossed.min_element() > MAX_SEARCH {
        return failed(&CanvasFault("a path", "has too many long edges side by side to be filled; split it"));
    }
    let sweep = if crossed.x < crossed.y { Orientation::Horizontal } else { Orientation::Vertical };
    let options = FillOptions::tolerance(tolerance).with_sweep_orientation(sweep).with_fill_rule(match rule {
        FillRule::NonZero => tess::FillRule::NonZero,
        FillRule::EvenOdd => tess::FillRule::EvenOdd,
    });

    // Measured from here, a small shape far from the origin loses nothing by being coarsened.
    let origin = Vec2::ZERO.max(bounds.min).min(bounds.max);
    let mut path = lyon::path::Path::builder();
    for outline in outlines() {
        let points = Vec::from_iter(outline.iter().map(|corner| (corner - origin).map(coarsen).to_array().into()));
        path.add_polygon(Polygon { points: &points, closed: true });
    }
    let mut output = SweepOutput { triangles: Tessellation::default(), origin, max_points: corners + MAX_CROSSINGS };
    match FillTessellator::new().tessellate_path(&path.build(), &options, &mut output) {
        Ok(()) => output.triangles.wind_as_front_faces(),
        Err(TessellationError::GeometryBuilder(_)) => {
            failed(&CanvasFault("a path", "crosses itself more than 250,000 times"))
        }
        Err(_) => failed(&CanvasFault("a path", "could not be cut into triangles; simplify it, or draw it smooth")),
    }
}

/// Rounds off the last four bits. lyon 1.0 silently drops whole regions beside an edge that is level but for its last
/// bit, as the joins in a stroked circle's outline often are.
fn coarsen(coordinate: f32) -> f32 {
    f32::from_bits((coordinate.to_bits() + 8) & !15)
}

/// Takes lyon's triangles, and stops it at a number of points.
struct SweepOutput {
    triangles: Tessellation,
    origin: Vec2,
    max_points: usize,
}

impl GeometryBuilder for SweepOutput {
    fn add_triangle(&mut self, a: VertexId, b: VertexId, c: VertexId) {
        self.triangles.indices.extend([a.0, b.0, c.0]);
    }
}

impl FillGeometryBuilder for SweepOutput {
    fn add_fill_vertex(&mut self, vertex: tess::FillVertex) -> Result<VertexId, GeometryBuilderError> {
        let points = &mut self.triangles.points;
        if points.len() == self.max_points {
            return Err(GeometryBuilderError::TooManyVertices);
        }
        points.push(self.origin + Vec2::from(vertex.position().to_array()));
        Ok(VertexId::from_usize(points.len() - 1))
    }
}
