//! A small screen under validation.

use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Path, Rect, Shape};
use embrasure::{Extent, Frame, Msaa, Options, Result, Standalone};

pub const SCREEN: Rect = Rect::new(0.0, 0.0, 160.0, 120.0);

/// Row by row.
pub fn pixel_centers() -> impl Iterator<Item = Vec2> {
    (0..160 * 120).map(|index| Vec2::new((index % 160) as f32, (index / 160) as f32) + 0.5)
}

/// A concave shape, so that no distance in the shader can stand for it.
pub fn star(rect: Rect) -> Shape {
    let corner = |index: u8| Vec2::from_angle(std::f32::consts::TAU * 0.4 * f32::from(index));
    Path::polygon((0..5).map(|index| rect.center() + corner(index) * rect.size() / 2.0)).into()
}

pub struct Screen {
    pub gpu: Standalone,
}

impl Screen {
    pub fn new(msaa: Msaa) -> Self {
        Self { gpu: Standalone::headless(Options::default().msaa(msaa).validate(true)).unwrap() }
    }

    pub fn draw(&mut self, canvas: &Canvas) -> Picture {
        self.try_draw(canvas, 0).unwrap()
    }

    pub fn try_draw(&mut self, canvas: &Canvas, reserved_bits: u8) -> Result<Picture> {
        self.render(&Frame::default().ui(canvas).reserve_stencil_bits(reserved_bits))
    }

    pub fn render(&mut self, frame: &Frame) -> Result<Picture> {
        let picture = self.gpu.render_to_image(Extent::new(160, 120), frame)?;
        Ok(Picture { draw_calls: picture.stats.ui_draw_calls, picture })
    }
}

pub struct Picture {
    picture: embrasure::Picture,
    pub draw_calls: u32,
}

impl Picture {
    pub fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let [red, green, blue, _] = self.picture.pixel(x as u32, y as u32);
        [red, green, blue]
    }

    pub fn pixels(&self) -> impl Iterator<Item = [u8; 3]> {
        self.picture.pixels.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue])
    }

    #[track_caller]
    pub fn assert_near(&self, x: f32, y: f32, expected: [u8; 3]) {
        let got = self.at(x, y);
        assert!(
            got.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
            "({x}, {y}) is {got:?}, not {expected:?}"
        );
    }
}
