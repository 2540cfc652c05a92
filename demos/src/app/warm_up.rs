//! Compiles a demo's pipelines on another thread while it is already being played.

use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;

use embrasure::glam::Vec2;
use embrasure::ui::Rect;
use embrasure::{Canvas, Color, Result, Shape, WarmUp};

pub(super) struct Compiling {
    /// The thread stops once nobody listens.
    compiled: Receiver<Result<()>>,
    _thread: Joined,
    done: usize,
    total: usize,
}

impl Compiling {
    pub fn start(warm_ups: Vec<WarmUp>) -> Self {
        let ((sender, compiled), total) = (channel(), warm_ups.iter().map(WarmUp::len).sum());
        let thread = std::thread::spawn(move || {
            _ = warm_ups.into_iter().flatten().try_for_each(|step| sender.send(step.map(drop)));
        });
        Self { compiled, _thread: Joined(Some(thread)), done: 0, total }
    }

    /// Draws a bar along the top until all are compiled.
    pub fn show(&mut self, canvas: &mut Canvas, size: Vec2) -> Result<()> {
        self.compiled.try_iter().try_for_each(|step| step.map(|()| self.done += 1))?;
        if self.done < self.total {
            let width = size.x * self.done as f32 / self.total as f32;
            canvas.fill(Shape::rect(Rect::new(0.0, 0.0, width, 3.0)), Color::hex(0x3cb4ff));
        }
        Ok(())
    }

    pub fn wait(self) -> Result<()> {
        self.compiled.iter().collect()
    }
}

/// Is waited for when it is dropped, since a driver may crash if the program ends while it compiles.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}
