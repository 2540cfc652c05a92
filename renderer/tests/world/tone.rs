//! Exposure, and each tone curve against its published formula.

use embrasure::glam::{DMat3, DVec3, Vec3};
use embrasure::ui::Rect;
use embrasure::*;

use crate::support::*;

/// The equations of the Khronos specification, with its symbols.
fn pbr_neutral(color: DVec3) -> DVec3 {
    let (f90, ks, kd, x) = (0.04, 0.76, 0.15, color.min_element());
    let f = if x <= 2.0 * f90 { x - x * x / (4.0 * f90) } else { f90 };
    let p = (color - f).max_element();
    if p <= ks {
        return color - f;
    }
    let pn = 1.0 - (1.0 - ks) * (1.0 - ks) / (p + 1.0 - 2.0 * ks);
    let g = 1.0 / (kd * (p - pn) + 1.0);
    (color - f) * pn / p * g + pn * (1.0 - g)
}

/// The steps one by one, with Rec. 2020's matrix from ITU-R BT.2087 and its true inverse.
fn agx(color: DVec3) -> DVec3 {
    let rows = |rows: [[f64; 3]; 3]| DMat3::from_cols_array_2d(&rows).transpose();
    let wide = rows([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]);
    let inset = rows([[0.856627, 0.095121, 0.048252], [0.137319, 0.761242, 0.101439], [0.111898, 0.076799, 0.811302]]);
    let outset =
        rows([[1.127101, -0.110607, -0.016494], [-0.141330, 1.157824, -0.016494], [-0.141330, -0.110607, 1.251936]]);
    // From ten stops under middle grey to six and a half over it.
    let stops = (inset * wide * color).map(|light| (((light / 0.18).log2() + 10.0) / 16.5).clamp(0.0, 1.0));
    let terms = [-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5];
    let curved = stops.map(|x| (0..).zip(terms).map(|(power, term)| term * x.powi(power)).sum());
    wide.inverse() * (outset * curved).max(DVec3::ZERO).powf(2.2)
}

#[test]
fn each_curve_is_its_formula_at_any_exposure_and_leaves_the_canvas_alone() {
    let rng = &mut fastrand::Rng::with_seed(3);
    let lights: Vec<_> =
        (0..64).map(|_| within(rng, [2.0; 3]).map(f32::exp2) * between(rng, -6.0, 3.0).exp2()).collect();
    let mut canvas = Canvas::new();
    canvas.fill(Shape::rect(Rect::new(64.0, 0.0, 1.0, 1.0)), Color::hex(0xc08040));
    for msaa in [Msaa::X1, Msaa::X4] {
        let ((mut gpu, cube), mut world) = (gpu_with(options().msaa(msaa)), World::new());
        for (place, light) in lights.iter().enumerate() {
            let color = Color::linear(light.x, light.y, light.z, 1.0);
            world.add(block(cube, [place as f32 - 32.0, 0.0, -2.0], [1.0; 3], 0).color(color));
        }
        let curves = [
            (ToneCurve::Clip, (|color| color) as fn(_) -> _),
            (ToneCurve::PbrNeutral, pbr_neutral),
            (ToneCurve::AgX, agx),
        ];
        for ((curve, formula), stops) in curves.into_iter().flat_map(|curve| [(curve, 0.0), (curve, -1.5)]) {
            let frame = Frame::new(Camera::orthographic(1.0)).world(&world).ui(&canvas);
            let picture = gpu.render_to_image(Extent::new(65, 1), &frame.tone_curve(curve).exposure(stops)).unwrap();
            let shown = |x| u32::from_be_bytes(picture.pixel(x, 0)) >> 8;
            for (x, light) in (0..).zip(&lights) {
                let Vec3 { x: red, y: green, z: blue } =
                    formula((*light * stops.exp2()).as_dvec3()).as_vec3().saturate();
                assert_close(shown(x), u32::from_be_bytes(Color::linear(red, green, blue, 1.0).to_rgba8()) >> 8);
            }
            assert_eq!(shown(64), 0xc08040);
        }
    }
}

#[test]
fn a_very_bright_edge_stays_smooth() {
    let ((mut gpu, cube), mut world) = (gpu_with(options().msaa(Msaa::X4)), World::new());
    world.add(block(cube, [-1.0, 0.0, -2.0], [2.0; 3], 0).color(Color::linear(500.0, 500.0, 500.0, 1.0)));
    let frame = Frame::new(Camera::orthographic(1.0)).world(&world).tone_curve(ToneCurve::PbrNeutral);
    let picture = gpu.render_to_image(Extent::new(1, 1), &frame).unwrap();
    assert_close(u32::from_be_bytes(picture.pixel(0, 0)) >> 8, grey(0.5));
}

#[test]
fn a_canvas_that_takes_the_stencil_is_multisampled_over_the_mapped_world() {
    let ((mut gpu, _), world, mut canvas) = (gpu_with(options().msaa(Msaa::X4)), World::new(), Canvas::new());
    let paint = ui::Paint::new(Color::WHITE).stencil(StencilFace::default().into());
    canvas.fill(Shape::rect(Rect::new(0.0, 0.0, 1.0, 1.0)), paint);
    let frame = Frame::new(Camera::orthographic(1.0)).world(&world).background(Color::linear(0.25, 0.25, 0.25, 1.0));
    let picture = gpu.render_to_image(Extent::new(2, 1), &frame.exposure(1.0).ui(&canvas)).unwrap();
    assert_eq!(picture.pixel(0, 0), [255; 4]);
    assert_close(u32::from_be_bytes(picture.pixel(1, 0)) >> 8, grey(0.5));
}
