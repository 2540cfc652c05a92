//! A validating renderer, and the rule by which pictures are compared.

use embrasure::glam::{Affine3A, Vec3};
use embrasure::{Camera, Color, Extent, Lighting, Mesh, MeshData, Msaa, Object, Options, Picture, Standalone};

pub const SIZE: Extent = Extent::new(320, 180);

pub fn options() -> Options {
    Options::default().validate(true).msaa(Msaa::X1)
}

pub fn gpu_with(options: Options) -> (Standalone, Mesh) {
    let mut gpu = Standalone::headless(options).unwrap();
    let cube = gpu.resources().create_mesh(&MeshData::cube()).unwrap();
    (gpu, cube)
}

/// The row of the table of quirks that `EMBRASURE_QUIRKS` names, if any.
pub fn overridden_quirks() -> Option<String> {
    std::env::var("EMBRASURE_QUIRKS").ok().filter(|name| !name.is_empty())
}

/// A renderer and its unit cube.
pub fn gpu() -> (Standalone, Mesh) {
    gpu_with(options())
}

pub fn block(cube: Mesh, center: impl Into<Vec3>, size: impl Into<Vec3>, rgb: u32) -> Object {
    Object::new(cube)
        .at(Affine3A::from_translation(center.into()))
        .stretched(size.into())
        .color(Color::hex(rgb))
        .unlit(true)
}

pub fn camera(position: impl Into<Vec3>, target: impl Into<Vec3>) -> Camera {
    Camera::perspective(1.0).look_at(position.into(), target.into(), Vec3::Y)
}

pub fn dark() -> Lighting {
    Lighting::default().ambient(Color::BLACK, 0.0).sun(None)
}

/// The colour, as `0xrrggbb`, of so much white light.
pub fn grey(linear: f32) -> u32 {
    u32::from(Color::linear(linear, 0.0, 0.0, 1.0).to_rgba8()[0]) * 0x01_0101
}

/// The colour, as `0xrrggbb`, where `point` shows.
pub fn color_at(picture: &Picture, camera: &Camera, point: impl Into<Vec3>) -> u32 {
    let pixel = camera.project(picture.extent, point.into()).unwrap();
    u32::from_be_bytes(picture.pixel(pixel.x as u32, pixel.y as u32)) >> 8
}

#[track_caller]
pub fn assert_close(got: u32, wanted: u32) {
    let close = got.to_be_bytes().into_iter().zip(wanted.to_be_bytes()).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(close, "got #{got:06x}, wanted #{wanted:06x}");
}

/// Why two pictures differ, if they do. A pixel is right when each of its four channels is within 2/255 of a wanted
/// pixel at most one pixel away, and 0.02% may be wrong. That leeway is for single edges, so the pictures must also
/// agree better as they are than with one of them moved.
pub fn difference(Extent { width, height }: Extent, got: &[u8], wanted: &[u8]) -> Option<String> {
    let (got, wanted, [width, height]) =
        (got.as_chunks::<4>().0, wanted.as_chunks::<4>().0, [width, height].map(i64::from));
    assert!([got.len(), wanted.len()] == [(width * height) as usize; 2], "the pictures are of other sizes");
    let close = |at: i64, [right, down]: [i64; 2]| {
        let (x, y) = ((at % width + right).clamp(0, width - 1), (at / width + down).clamp(0, height - 1));
        got[at as usize].iter().zip(wanted[(y * width + x) as usize]).all(|(got, wanted)| got.abs_diff(wanted) <= 2)
    };
    let steps = [-1, 0, 1].map(|down| [-1, 0, 1].map(|right| [right, down])).concat();
    let moved: Vec<_> = (0..width * height).filter(|&at| !close(at, [0, 0])).collect();
    let wrong = moved.iter().filter(|&&at| !steps.iter().any(|&step| close(at, step))).count();
    if wrong as i64 > width * height / 5000 {
        return Some(format!("{wrong} wrong pixels"));
    }
    let misfit = |step| ((0..width * height).filter(|&at| !close(at, step)).take(moved.len()).count(), step);
    let best = steps.into_iter().map(misfit).min().filter(|&(misfit, _)| misfit < moved.len());
    best.map(|(_, step)| format!("the whole picture is off by {step:?}"))
}

#[track_caller]
pub fn assert_pixels_match(extent: Extent, got: &[u8], wanted: &[u8], what: &str) {
    if let Some(difference) = difference(extent, got, wanted) {
        panic!("{what}: {difference}; {}", save_pair(extent, got, wanted, what));
    }
}

/// Saves two pictures for whoever reads a failure, and says where.
pub fn save_pair(Extent { width, height }: Extent, got: &[u8], wanted: &[u8], what: &str) -> String {
    let path = format!("{}/{}.png", env!("CARGO_TARGET_TMPDIR"), what.replace(|c: char| !c.is_alphanumeric(), "-"));
    image::save_buffer(&path, &[got, wanted].concat(), width, 2 * height, image::ColorType::Rgba8).unwrap();
    format!("{path} shows what was drawn above what was wanted")
}

#[track_caller]
pub fn assert_matches(got: &Picture, wanted: &[u8], what: &str) {
    assert_pixels_match(got.extent, &got.pixels, wanted, what);
}

pub fn between(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn within(rng: &mut fastrand::Rng, reach: impl Into<Vec3>) -> Vec3 {
    reach.into() * Vec3::from_array([(); 3].map(|()| between(rng, -1.0, 1.0)))
}

/// SwiftShader takes each sample's depth at the mirrored x, so under MSAA a few samples of hidden objects poke through
/// what hides them, unless they are culled.
pub fn pokes_through(gpu: &mut Standalone, msaa: Msaa) -> bool {
    gpu.renderer().device_name().contains("SwiftShader") && msaa == Msaa::X4
}
