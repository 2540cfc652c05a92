//! The masked workloads on Embrasure's canvas.

use std::time::Instant;

use anyhow::Result;
use embrasure::ui::Path;
use embrasure::{Canvas, Color, Frame, Msaa, Options, Shape, Standalone};

use crate::workloads::{Op, Outline, SIZE, convert};
use crate::{Contender, Times};

pub struct Ours {
    gpu: Standalone,
    canvas: Canvas,
    ops: Vec<Op<Shape>>,
}

impl Ours {
    pub fn new(options: &Options, msaa: Msaa, ops: &[Op]) -> Result<Self> {
        let shape = |outline: &Outline| match outline {
            Outline::Circle(tile) => Shape::ellipse(*tile),
            Outline::Polygon(points) => Path::polygon(points.iter().copied()).into(),
        };
        Ok(Self {
            gpu: Standalone::headless(options.clone().msaa(msaa))?,
            canvas: Canvas::new(),
            ops: convert(ops, shape),
        })
    }

    fn record(&mut self) {
        let canvas = &mut self.canvas;
        canvas.clear();
        for op in &self.ops {
            match op {
                Op::Push(shape) => canvas.push_mask(shape),
                &Op::Fill(rect, [red, green, blue]) => canvas.fill(rect, Color::rgba8(red, green, blue, 255)),
                Op::Pop => canvas.pop(),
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
        self.record();
        Ok(self.gpu.render_to_image(SIZE, &Frame::default().ui(&self.canvas))?.pixels)
    }
}
