//! Areas that geometry gives.

use std::f32::consts::{PI, SQRT_2};

use glam::{Affine2, Vec2};

use super::Path;
use crate::ui::rect::Rect;
use crate::ui::vector::style::{FillRule, LineCap, LineJoin, PathStyle, Stroke};
use crate::ui::vector::tessellation::barycentric;

const FINE: Affine2 = Affine2::from_cols(Vec2::new(1000.0, 0.0), Vec2::new(0.0, 1000.0), Vec2::ZERO);

fn triangles(path: &Path, style: PathStyle, transform: &Affine2, overlapping: bool) -> Vec<[Vec2; 3]> {
    let mesh = path.tessellation(style, transform, overlapping);
    mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| mesh.points[index as usize])).collect()
}

#[track_caller]
fn assert_area(path: &Path, style: PathStyle, expected: f32) {
    let each = triangles(path, style, &FINE, false).into_iter().map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0);
    let area: f32 = each.sum();
    assert!((area - expected).abs() < 0.01 + expected * 2e-4, "{style:?} covers {area}, not {expected}");
}

#[test]
fn each_cap_and_join_adds_the_area_that_geometry_gives() {
    let corner = Path::polyline([Vec2::X * 10.0, Vec2::ZERO, Vec2::Y * 10.0]);
    let square = Path::polygon([Vec2::ZERO, Vec2::Y * 10.0, Vec2::splat(10.0), Vec2::X * 10.0]);
    for (join, outside) in [(LineJoin::Miter, 1.0), (LineJoin::Round, PI / 4.0), (LineJoin::Bevel, 0.5)] {
        for (cap, ends) in [(LineCap::Butt, 0.0), (LineCap::Round, PI), (LineCap::Square, 4.0)] {
            let pen = PathStyle::Stroke(Stroke::new(2.0).join(join).cap(cap));
            assert_area(&corner, pen, 39.0 + outside + ends);
            assert_area(&square, pen, 4.0 * (19.0 + outside));
            assert_area(&Path::polyline([Vec2::ONE; 2]), pen, ends);
        }
    }
    assert_area(&corner, PathStyle::Stroke(Stroke::new(2.0).miter_limit(1.4)), 39.5);
    let clipped = Stroke::new(2.0).miter_limit(1.0).join(LineJoin::MiterClip);
    assert_area(&corner, PathStyle::Stroke(clipped), 40.0 - (SQRT_2 - 1.0).powi(2));
}

#[test]
fn arcs_pies_and_rings_have_their_areas_even_under_a_pen_wider_than_they_are() {
    let ring = Path::rounded_rect(Rect::new(0.0, 0.0, 20.0, 20.0), Vec2::splat(10.0));
    assert_area(&ring, PathStyle::Stroke(2.0.into()), 40.0 * PI);
    assert_area(&Path::arc(Vec2::ZERO, 10.0, 1.0, -2.0), PathStyle::Stroke(8.0.into()), 160.0);
    assert_area(&Path::pie(Vec2::ZERO, 10.0, 1.0, 4.0), PathStyle::Fill(FillRule::NonZero), 200.0);
    assert_area(&Path::pie(Vec2::ZERO, 10.0, 1.0, 99.0), PathStyle::Fill(FillRule::EvenOdd), 100.0 * PI);
    let blot = ring.flattened(PathStyle::Stroke(100.0.into()), &Affine2::IDENTITY);
    for distance in [0.0, 5.0, 20.0, 45.0, 59.0, 61.0] {
        let point = Vec2::splat(10.0) + Vec2::from_angle(distance) * distance;
        assert_eq!(blot.contours.contains(point, FillRule::NonZero), distance < 60.0, "{distance} from the centre");
    }
}

#[test]
fn dashes_follow_their_lengths_and_offset_and_join_across_a_closed_start() {
    let (line, pen) = (Path::polyline([Vec2::ZERO, Vec2::X * 20.0]), Stroke::new(2.0));
    let cases: [(&[f32], f32, f32); 5] =
        [(&[3.0, 1.0], 0.0, 15.0), (&[6.0], 0.0, 12.0), (&[6.0], 5.0, 8.0), (&[6.0], -3.0, 11.0), (&[0.0], 0.0, 20.0)];
    for (lengths, offset, inked) in cases {
        assert_area(&line.dashed(lengths, offset), PathStyle::Stroke(pen), 2.0 * inked);
    }
    assert_area(&line.dashed(&[0.0, 6.0], 0.0), PathStyle::Stroke(pen.cap(LineCap::Round)), 4.0 * PI);
    // A dash of 4 turns each corner, and a mitred corner has the area of a straight line.
    let square = Path::polygon([Vec2::ZERO, Vec2::Y * 10.0, Vec2::splat(10.0), Vec2::X * 10.0]);
    assert_area(&square.dashed(&[4.0, 6.0], 2.0), PathStyle::Stroke(pen), 32.0);
    assert!(line.dashed(&[1e-9], 0.0).fault().is_some() && line.dashed(&[-1.0, 3.0], 0.0).fault().is_some());
}

#[test]
fn a_round_pen_covers_what_is_within_half_its_width_as_an_outline_and_as_triangles() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (scale, width, closed) = (1.0 + 40.0 * rng.f32(), 1.0 + 20.0 * rng.f32(), rng.bool());
        let mut points = Vec::from_iter((0..rng.usize(2..7)).map(|_| Vec2::new(rng.f32(), rng.f32()) * scale));
        let path = if closed { Path::polygon(points.clone()) } else { Path::polyline(points.clone()) };
        points.extend(closed.then_some(points[0]));
        let style = PathStyle::Stroke(Stroke::new(width).cap(LineCap::Round).join(LineJoin::Round));
        let (flat, mesh) =
            (path.flattened(style, &Affine2::IDENTITY), triangles(&path, style, &Affine2::IDENTITY, true));
        for point in (0..100).map(|_| Vec2::new(rng.f32(), rng.f32()) * (scale + width) - width / 2.0) {
            let from_line = |&[a, b]: &[Vec2; 2]| {
                point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
            };
            let outside = points.array_windows().map(from_line).fold(f32::MAX, f32::min) - width / 2.0;
            if outside.abs() > 0.15 {
                assert_eq!(flat.contours.contains(point, FillRule::NonZero), outside < 0.0, "{points:?} at {point}");
                assert_eq!(mesh.iter().any(|&triangle| barycentric(triangle, point).is_some()), outside < 0.0);
            }
        }
    }
}

#[test]
fn a_handle_of_all_but_no_length_does_not_turn_the_cap() {
    let (from, to) = (Vec2::new(20.0, 160.0), Vec2::new(160.0, 20.0));
    let path = Path::builder().move_to(from).cubic_to(from + Vec2::X * 1e-3, to - Vec2::X * 1e-3, to).build();
    assert_area(&path, PathStyle::Stroke(Stroke::new(40.0)), 40.0 * from.distance(to));
}
