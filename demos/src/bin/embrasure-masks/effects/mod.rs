//! The page of gradients, groups, soft masks and SVG.

mod blends;
mod crest;
mod fading;
mod gauges;
mod pause;
mod torch;

use embrasure::ui::{Canvas, Rect};

use crate::pointer::Pointer;

pub struct Effects {
    pause: pause::Pause,
    crest: crest::Crest,
}

impl Effects {
    pub fn new() -> embrasure::Result<Self> {
        Ok(Self { pause: pause::Pause::new(), crest: crest::Crest::new()? })
    }

    pub fn show(&mut self, canvas: &mut Canvas, pointer: &Pointer, corner_top: f32, time: f32, elapsed: f32) {
        self.pause.show(canvas, Rect::new(16.0, 84.0, 500.0, 390.0), pointer, time, elapsed);
        torch::show(canvas, Rect::new(532.0, 84.0, 452.0, 390.0), pointer, time);
        self.crest.show(canvas, Rect::new(1000.0, corner_top, 264.0, 474.0 - corner_top), time);
        gauges::show(canvas, Rect::new(16.0, 490.0, 400.0, 214.0), time);
        fading::show(canvas, Rect::new(432.0, 490.0, 360.0, 214.0), time);
        blends::show(canvas, Rect::new(808.0, 490.0, 456.0, 214.0), time);
    }
}
