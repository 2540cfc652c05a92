//! The window and its event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use embrasure::glam::Vec2;
use embrasure::{Extent, Frame, Resources, Standalone};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::{AppFlags, Demo, Session};
use crate::cli::DEFAULT_SIZE;
use crate::interrupt;

/// After a longer pause a demo goes on from where it was, rather than leaping.
const LONGEST_STEP: f32 = 0.1;
/// How long to wait before trying again to draw a window that cannot be drawn.
const RETRY: Duration = Duration::from_millis(30);

struct Open<D> {
    window: Arc<Window>,
    session: Session<D>,
    last_frame: Instant,
    pointer_captured: bool,
}

struct Shell<'a, D, F> {
    title: &'a str,
    flags: &'a AppFlags,
    create: Option<F>,
    open: Option<Open<D>>,
    outcome: Result<()>,
}

pub(super) fn run<D: Demo>(
    title: &str,
    flags: &AppFlags,
    create: impl FnOnce(&mut Resources) -> Result<D>,
) -> Result<()> {
    let events = EventLoop::new().map_err(|error| {
        log::info!("{error}");
        anyhow!("cannot open a window: no display answers. --screenshot PNG draws with none")
    })?;
    let mut shell = Shell { title, flags, create: Some(create), open: None, outcome: Ok(()) };
    events.run_app(&mut shell)?;
    shell.outcome
}

impl<D: Demo, F: FnOnce(&mut Resources) -> Result<D>> Shell<'_, D, F> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(create) = self.create.take() else { return Ok(()) };
        let size = match self.flags.draw.size {
            Some(size) => Size::from(PhysicalSize::new(size.width, size.height)),
            None => LogicalSize::new(DEFAULT_SIZE.width, DEFAULT_SIZE.height).into(),
        };
        let longest = self.flags.draw.size.map_or(0, |size| size.width.max(size.height));
        anyhow::ensure!(
            longest <= Extent::MAX_SIDE,
            "a window's longest side is {longest}, but the limit is {}",
            Extent::MAX_SIDE
        );
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title(self.title).with_inner_size(size))?);
        let mut session =
            Session::new(Standalone::windowed(window.clone(), super::options(self.flags)?)?, self.flags, create)?;
        let PhysicalSize { width, height } = window.inner_size();
        session.warm_up(Extent::new(width.max(1), height.max(1)), window.scale_factor() as f32)?;
        window.request_redraw();
        self.open = Some(Open { window, session, last_frame: Instant::now(), pointer_captured: false });
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        let drawn = open.redraw(events);
        if interrupt::requested() || self.flags.frames.is_some_and(|frames| open.session.frames_drawn >= frames) {
            events.exit();
        }
        self.stop_on_error(events, drawn);
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl<D: Demo> Open<D> {
    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let (size, now) = (self.window.inner_size(), Instant::now());
        let extent = Extent::new(size.width, size.height);
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32().min(LONGEST_STEP);
        let shown = size.width > 0 && size.height > 0 && self.window.is_minimized() != Some(true);
        let present = |gpu: &mut Standalone, frame: &Frame<'_>| {
            // On Wayland this paces redraws by the compositor, and stops them while the window is hidden.
            self.window.pre_present_notify();
            gpu.present(extent, frame)
        };
        let drawn = shown && self.session.step(extent, self.window.scale_factor() as f32, seconds, present)?;
        if drawn {
            events.set_control_flow(ControlFlow::Wait);
            self.window.request_redraw();
        } else {
            events.set_control_flow(ControlFlow::wait_duration(RETRY));
        }
        if self.pointer_captured != self.session.capture_pointer {
            self.pointer_captured = self.session.capture_pointer;
            // X11 cannot lock the pointer, and macOS cannot confine it. With neither, looking around still works.
            let modes: &[_] = if self.pointer_captured {
                &[CursorGrabMode::Locked, CursorGrabMode::Confined]
            } else {
                &[CursorGrabMode::None]
            };
            _ = modes.iter().find(|&&mode| self.window.set_cursor_grab(mode).is_ok());
            self.window.set_cursor_visible(!self.pointer_captured);
        }
        Ok(())
    }
}

impl<D: Demo, F: FnOnce(&mut Resources) -> Result<D>> ApplicationHandler for Shell<'_, D, F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = self.open(events);
        self.stop_on_error(events, opened);
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        // Asking would not do: Wayland sends no redraw between a notice of presenting and a picture.
        if let StartCause::ResumeTimeReached { .. } = cause {
            self.redraw(events);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        open.session.input.handle(&event, open.window.scale_factor() as f32);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Focused(false) => open.session.capture_pointer = false,
            WindowEvent::RedrawRequested => self.redraw(events),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, Some(open)) = (event, &mut self.open) {
            open.session.input.motion += Vec2::new(x as f32, y as f32);
        }
    }

    // The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = self.open.take().filter(|_| self.outcome.is_ok()) {
            self.outcome = open.session.finish();
        }
    }
}
