//! A generated street map, and a camera that pans and zooms over it.

use std::f32::consts::TAU;
use std::fmt::Write;

use embrasure::glam::{Affine2, Vec2};

/// The page, in its own units.
pub const PAGE: Vec2 = Vec2::new(1280.0, 720.0);
/// The colour of the land.
pub const LAND: [u8; 3] = [0xf2, 0xef, 0xe9];

/// One fill or stroke.
pub struct Feature {
    /// A start, then two control points and an end for each cubic curve.
    pub points: Vec<Vec2>,
    /// With round caps and joins. `None` for a fill.
    pub width: Option<f32>,
    /// sRGB.
    pub color: [u8; 3],
}

/// Woods and lakes, then fields and blocks, then contour lines, streets and main roads: 5,000 in all.
pub fn features() -> Vec<Feature> {
    let mut rng = fastrand::Rng::with_seed(16);
    let mut all = Vec::new();
    let areas = [
        (40, 40.0..130.0, 24, [0xc8, 0xdf, 0xb4]),
        (460, 10.0..36.0, 10, [0xaa, 0xd3, 0xdf]),
        (2500, 2.5..9.0, 5, [0xd9, 0xc8, 0xbe]),
    ];
    for (count, radii, curves, color) in areas {
        for _ in 0..count {
            let (center, radius) =
                (Vec2::new(rng.f32(), rng.f32()) * PAGE, radii.start + (radii.end - radii.start) * rng.f32());
            let knot = |index| {
                center + Vec2::from_angle(TAU * index as f32 / curves as f32) * radius * (0.7 + 0.5 * rng.f32())
            };
            let ring = Vec::from_iter((0..curves).map(knot));
            let points = spline(&Vec::from_iter(ring.iter().copied().cycle().take(curves + 3)));
            all.push(Feature { points, width: None, color: color.map(|channel: u8| channel - rng.u8(..24)) });
        }
    }
    let lines = [
        (400, 12, 14.0, 0.6, [0xb0, 0x98, 0x78]),
        (1540, 5, 12.0, 1.6, [0xff; 3]),
        (60, 24, 26.0, 3.5, [0xf0, 0xa0, 0x60]),
    ];
    for (count, curves, step, width, color) in lines {
        for _ in 0..count {
            let (mut at, mut heading) = (Vec2::new(rng.f32(), rng.f32()) * PAGE, TAU * rng.f32());
            let wander = |_| {
                heading += rng.f32() - 0.5;
                at += Vec2::from_angle(heading) * step;
                at
            };
            all.push(Feature {
                points: spline(&Vec::from_iter((0..curves + 3).map(wander))),
                width: Some(width),
                color,
            });
        }
    }
    all
}

/// Catmull-Rom, through all knots but the first and the last.
fn spline(knots: &[Vec2]) -> Vec<Vec2> {
    let curves = knots.array_windows().flat_map(|&[a, b, c, d]| [b + (c - a) / 6.0, c - (d - b) / 6.0, c]);
    [knots[1]].into_iter().chain(curves).collect()
}

/// The features as an SVG file.
pub fn svg(features: &[Feature]) -> String {
    let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
    let mut text = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' stroke-linecap='round' stroke-linejoin='round'>\
         <rect width='{0}' height='{1}' fill='{2}'/>",
        PAGE.x,
        PAGE.y,
        hex(LAND)
    );
    for Feature { points, width, color } in features {
        let curves = String::from_iter(points[1..].iter().map(|point| format!(" {} {}", point.x, point.y)));
        let paint = match width {
            Some(width) => format!("fill='none' stroke='{}' stroke-width='{width}'", hex(*color)),
            None => format!("fill='{}'", hex(*color)),
        };
        _ = writeln!(text, "<path d='M{} {}C{curves}' {paint}/>", points[0].x, points[0].y);
    }
    text + "</svg>"
}

/// From the page to the screen in one frame: it zooms between 1 and 3, stays on the page, and never repeats.
pub fn camera(frame: u32) -> Affine2 {
    let time = frame as f32 * 0.11;
    let zoom = 3.0_f32.powf(0.5 - 0.5 * time.cos());
    let along = 0.5 + 0.45 * Vec2::new((time * 0.7).sin(), (time * 1.3).cos());
    Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, -along * PAGE * (zoom - 1.0))
}
