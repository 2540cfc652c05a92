//! Fog on a real device, under validation, judged by a Gaussian and by rays computed here.

mod blur;
mod host;
mod layers;
#[cfg(feature = "vision")]
mod portals;
mod updates;
mod world;

use embrasure::fog::{EXPLORED, Fog, UNEXPLORED, VISIBLE};
use embrasure::glam::Vec2;
use embrasure::ui::{Image, Rect, Sprite};
use embrasure::{Canvas, Color, Extent, Frame, Msaa, Options, Standalone};
use fastrand::Rng;

fn gpu(msaa: Msaa) -> Standalone {
    Standalone::headless(Options::default().msaa(msaa).validate(true)).unwrap()
}

/// Rectangles of every state, from single cells up, that reach the edges too.
fn random_cells(rng: &mut Rng, extent: Extent) -> Vec<u8> {
    let (width, height) = (extent.width as usize, extent.height as usize);
    let mut cells = vec![UNEXPLORED; width * height];
    for size in (1..40).rev() {
        let (x, y, state) = (rng.usize(..width), rng.usize(..height), [UNEXPLORED, EXPLORED, VISIBLE][size % 3]);
        for row in y.saturating_sub(size / 2)..(y + size.div_ceil(2)).min(height) {
            cells[row * width..][x.saturating_sub(size / 2)..(x + size.div_ceil(2)).min(width)].fill(state);
        }
    }
    cells
}

/// The fog's texture drawn texel for pixel over white: 0 where unexplored, 127.5 where explored, 255 where visible.
fn brightness(gpu: &mut Standalone, fog: Fog) -> Vec<u8> {
    let texture = gpu.resources().fog_texture(fog).unwrap();
    let extent = gpu.resources().texture_extent(texture).unwrap();
    let mut canvas = Canvas::new();
    let whole = Rect { min: Vec2::ZERO, max: extent.as_vec2() };
    canvas.fill(Sprite::new(&Image::from_texture(texture, extent), whole), Color::WHITE);
    let picture = gpu.render_to_image(extent, &Frame::default().background(Color::WHITE).ui(&canvas)).unwrap();
    let pixels = picture.pixels.as_chunks::<4>().0;
    assert!(pixels.iter().all(|[red, green, blue, _]| red == green && green == blue), "the fog's texture is not grey");
    pixels.iter().map(|pixel| pixel[0]).collect()
}
