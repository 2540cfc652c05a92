//! The masked workloads on Embrasure's canvas.

use std::time::Instant;

use anyhow::Result;
use embrasure::glam::Vec2;
use embrasure::ui::{Path, Rect};
use embrasure::{Canvas, Color, Frame, Msaa, Options, Shape, Standalone, Svg};

use crate::workloads::{Op, Outline, SIZE, convert};
use crate::{Contender, Times, map};

pub struct Ours {
    gpu: Standalone,
    canvas: Canvas,
    ops: Vec<Op<Shape>>,
    map: Svg,
    frame: u32,
    /// Of the last picture.
    pub draw_calls: u32,
}

impl Ours {
    pub fn new(options: &Options, ops: &[Op], smooth: bool) -> Result<Self> {
        let shape = |outline: &Outline| match outline {
            Outline::Circle(tile) => Shape::ellipse(*tile),
            Outline::Polygon(points) => Path::polygon(points.iter().copied()).into(),
        };
        let mut canvas = Canvas::sized(SIZE, 1.0);
        canvas.set_smoothing(smooth);
        Ok(Self {
            gpu: Standalone::headless(options.clone().msaa(Msaa::X1))?,
            canvas,
            map: Svg::from_bytes(map::svg(&map::features()).as_bytes())?,
            frame: 0,
            draw_calls: 0,
            ops: convert(ops, shape),
        })
    }

    fn record(&mut self) {
        let canvas = &mut self.canvas;
        canvas.clear();
        self.frame += 1;
        for op in &self.ops {
            match op {
                Op::Push(shape) => canvas.push_mask(shape),
                &Op::Fill(rect, [red, green, blue]) => canvas.fill(rect, Color::rgba8(red, green, blue, 255)),
                Op::Pop => canvas.pop(),
                Op::Map => canvas.transformed(map::camera(self.frame), |canvas| {
                    self.map.draw(canvas, Rect { min: Vec2::ZERO, max: map::PAGE })
                }),
            }
        }
    }
}

impl Contender for Ours {
    fn frame(&mut self) -> Result<Times> {
        let start = Instant::now();
        self.record();
        self.gpu.render_offscreen(SIZE, &Frame::default().ui(&self.canvas))?;
        let recording = start.elapsed();
        self.gpu.wait_idle()?;
        Ok(Times { recording, submitting: recording, frame: start.elapsed() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.frame = 0;
        self.record();
        let picture = self.gpu.render_to_image(SIZE, &Frame::default().ui(&self.canvas))?;
        self.draw_calls = picture.stats.ui_draw_calls;
        Ok(picture.pixels)
    }
}
