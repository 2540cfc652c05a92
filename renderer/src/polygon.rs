//! Polygons in a plane.

use glam::{DVec2, DVec3};

/// Each side of a closed polygon.
pub(crate) fn edges(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

pub(crate) fn signed_area(polygon: &[DVec2]) -> f64 {
    edges(polygon).map(|(a, b)| (a - polygon[0]).perp_dot(b - polygon[0])).sum::<f64>() / 2.0
}

/// Andrew's monotone chain.
pub(crate) fn convex_hull(points: &[DVec2]) -> Vec<DVec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<DVec2> = Vec::new();
    for _ in ["lower", "upper"] {
        let start = hull.len();
        for &point in &sorted {
            while matches!(hull[start..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        sorted.reverse();
    }
    hull
}

/// The part of a convex polygon where `line · (x, y, 1) >= 0` for every line.
pub(crate) fn clip(polygon: &[DVec2], lines: &[DVec3]) -> Vec<DVec2> {
    let (mut kept, mut next) = (polygon.to_vec(), Vec::new());
    for line in lines {
        let side = |point: DVec2| line.dot(point.extend(1.0));
        if kept.iter().all(|&point| side(point) >= 0.0) {
            continue;
        }
        next.clear();
        for (a, b) in edges(&kept) {
            let (at_a, at_b) = (side(a), side(b));
            if at_a >= 0.0 {
                next.push(a);
            }
            if (at_a >= 0.0) != (at_b >= 0.0) {
                // This form is the same from either end, so pieces that share an edge are cut at the same point.
                next.push((b * at_a - a * at_b) / (at_a - at_b));
            }
        }
        std::mem::swap(&mut kept, &mut next);
    }
    kept
}

/// Triangles for a convex polygon, by cutting off every other corner until none is left. A fan's long slivers would
/// each touch far more pixel blocks than they cover.
pub(crate) fn triangles<Point: Copy>(polygon: &[Point]) -> impl Iterator<Item = [Point; 3]> {
    let count = polygon.len();
    let strides =
        std::iter::successors(Some(1), |stride| Some(stride * 2)).take_while(move |stride| 2 * stride < count);
    strides.flat_map(move |stride| {
        let corners = (stride..count).step_by(2 * stride);
        corners
            .map(move |i| [polygon[i - stride], polygon[i], polygon[if i + stride < count { i + stride } else { 0 }]])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_tile_a_polygon_of_any_size() {
        for count in 3..40 {
            let corner = |i| DVec2::from_angle(std::f64::consts::TAU * f64::from(i) / f64::from(count));
            let polygon: Vec<_> = (0..count).map(corner).collect();
            let covered: f64 = triangles(&polygon).map(|triangle| signed_area(&triangle).abs()).sum();
            assert!((covered - signed_area(&polygon)).abs() < 1e-12, "{count} corners");
        }
    }
}
