//! Coverage against counted samples.

use glam::{Affine2, Vec2};

use super::store::{CoverageId, CoverageStore, SetOperation};
use crate::ui::path::Path;
use crate::ui::rect::Rect;
use crate::ui::shape::Shape;

const WINDOW: Rect = Rect::new(3.0, 5.0, 150.0, 90.0);

/// As the shader reads it.
fn read(store: &mut CoverageStore, id: CoverageId, filtered: bool, x: i32, y: i32) -> f32 {
    let cells = store.cells(id, filtered);
    let mut under = cells.within(store.all_cells(), Rect::new(x as f32, y as f32, 1.0, 1.0));
    let address = under.next().map(|cell| cell.address.base + x * i32::from(cell.address.stride) + y);
    assert!(under.next().is_none(), "cells overlap at ({x}, {y})");
    address.map_or(0.0, |address| f32::from(store.bytes()[address.max(0) as usize]) / 255.0)
}

/// The exact area of a polygon that does not cross itself within a pixel, by cutting it to that pixel.
fn area_within(corners: &[Vec2], pixel: Vec2) -> f32 {
    let mut polygon = Vec::from_iter(corners.iter().map(|corner| (corner - pixel).as_dvec2()));
    for (axis, edge, sign) in [(0, 0.0, 1.0), (0, 1.0, -1.0), (1, 0.0, 1.0), (1, 1.0, -1.0)] {
        let whole = std::mem::take(&mut polygon);
        for (from, to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            let [a, b] = [from, to].map(|point| (point[axis] - edge) * sign);
            polygon.extend((a >= 0.0).then_some(*from));
            polygon.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(*to, a / (a - b))));
        }
    }
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum::<f64>().abs() as f32
}

fn spiky(rng: &mut fastrand::Rng) -> Vec<Vec2> {
    let (center, size) =
        (WINDOW.min + Vec2::new(rng.f32(), rng.f32()) * WINDOW.size(), [9.0, 60.0, 400.0][rng.usize(..3)]);
    let corner = |index: u8| center + Vec2::from_angle(f32::from(index) * 0.69) * size * (0.2 + rng.f32());
    let corners = Vec::from_iter((0..9).map(corner));
    // Level and upright edges, and corners on the grid, are the special cases.
    if rng.bool() { corners } else { Rect::around(corners).corners().map(|corner| (corner * 2.0).round() / 2.0).into() }
}

#[test]
fn each_pixel_gets_its_exact_area_and_set_operations_keep_it() {
    let (mut rng, mut store) = (fastrand::Rng::with_seed(3), CoverageStore::default());
    store.begin_frame(1, 64 << 20);
    for round in 0..40 {
        let polygons = [spiky(&mut rng), spiky(&mut rng)];
        let [first, second] = polygons.each_ref().map(|corners| {
            let shift = Vec2::new(rng.i32(-99..99) as f32, rng.i32(-99..99) as f32);
            let shape = Shape::from(Path::polygon(corners.iter().map(|corner| corner - shift)));
            store.shape(&shape, &Affine2::from_translation(shift), WINDOW)
        });
        let operations = [SetOperation::Intersect, SetOperation::Unite, SetOperation::Subtract];
        let [both, either, only] = operations.map(|operation| store.combine(operation, first, second));
        for (x, y) in (3..153).flat_map(|x| (5..95).map(move |y| (x, y))) {
            let [a, b] = polygons.each_ref().map(|corners| area_within(corners, Vec2::new(x as f32, y as f32)));
            for (id, expected) in [(first, a), (both, a * b), (either, (a + b).min(1.0)), (only, a * (1.0 - b))] {
                let got = read(&mut store, id, round % 2 == 1, x, y);
                assert!((got - expected).abs() < 0.007, "round {round}: ({x}, {y}) is {got}, not {expected}");
            }
        }
    }
}

#[test]
fn a_resting_shape_is_kept_and_an_animated_one_does_not_pile_up() {
    let mut store = CoverageStore::default();
    let pie = || Shape::from(Path::pie(Vec2::splat(300.0), 250.0, 0.0, 5.0));
    let mut bytes_after = |frame: u64, transform: Affine2| {
        store.begin_frame(frame, 64 << 20);
        let id = store.shape(&pie(), &transform, Rect::new(0.0, 0.0, 2000.0, 2000.0));
        store.cells(id, false);
        store.bytes().len()
    };
    let once = bytes_after(1, Affine2::IDENTITY);
    assert!(once < 500 * 500 / 8, "only the edges take bytes");
    for frame in 2..50 {
        assert_eq!(bytes_after(frame, Affine2::from_translation(Vec2::new(3.0, 8.0) * frame as f32)), once);
    }
    for frame in 50..500 {
        assert!(bytes_after(frame, Affine2::from_scale(Vec2::splat(1.0 + frame as f32 / 1e4))) < 2 << 20);
    }
}
