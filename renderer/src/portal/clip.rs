//! Convex polygons in a plane.

use glam::{DVec2, DVec3};

use crate::scene::edges;

/// The part of a convex polygon where `line · (x, y, 1) >= 0` for every line.
pub(super) fn clip(polygon: &[DVec2], lines: &[DVec3]) -> Vec<DVec2> {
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
pub(super) fn triangles(polygon: &[DVec2]) -> impl Iterator<Item = [DVec2; 3]> {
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
    use crate::scene::signed_area;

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
