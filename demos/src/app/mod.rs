//! The shell that runs a demo in a window, or with none for a screenshot.

mod input;
mod warm_up;
mod window;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use embrasure::glam::Vec2;
use embrasure::profile::{FrameStats, Overlay, Trace};
use embrasure::{Canvas, Extent, Frame, Options, Resources, Standalone};
pub use input::Input;
use warm_up::Compiling;
pub use winit::event::MouseButton;
pub use winit::keyboard::KeyCode;

use crate::cli::{DEFAULT_SIZE, DrawFlags};
use crate::interrupt;
use crate::output::{self, Output};

/// The time step of a run with no window, so that its pictures are the same every time.
const FIXED_STEP: f32 = 1.0 / 60.0;

// The flags of every demo. A doc comment here would replace each command's own in `--help`.
#[expect(missing_docs)]
#[derive(Args, Clone, Debug)]
pub struct AppFlags {
    #[command(flatten)]
    pub draw: DrawFlags,
    /// Open no window, and save the last frame
    #[arg(long, value_name = "PNG")]
    pub screenshot: Option<PathBuf>,
    /// Exit after this many frames [default: never, or 1 for a screenshot]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Write every frame's profile as a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Whether the profiler's overlay shows at first; F3 switches it [default: in a demo's window]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", require_equals = true)]
    pub overlay: Option<bool>,
}

impl AppFlags {
    /// Fails if the screenshot or the trace would replace one of the `inputs`, or the other.
    pub fn check_outputs(&self, inputs: &[PathBuf]) -> Result<()> {
        output::check_apart(inputs, self.screenshot.iter().chain(&self.trace))
    }
}

/// What a demo is given for one frame.
pub struct Tick<'a> {
    /// The renderer's resources.
    pub resources: &'a mut Resources,
    /// The keyboard and the mouse.
    pub input: &'a Input,
    /// This frame's UI, empty at first, in units that follow the display's scale.
    pub canvas: &'a mut Canvas,
    /// The picture's size in those units.
    pub size: Vec2,
    /// Its size in pixels.
    pub extent: Extent,
    /// The seconds since the frame before, and never above a tenth.
    pub seconds: f32,
    /// What the frame before drew.
    pub stats: FrameStats,
    /// Whether the profiler's overlay will cover the top right corner.
    pub overlay: bool,
    /// Whether the pointer is hidden and kept in the window, for looking around. Escape lets it go.
    pub capture_pointer: &'a mut bool,
}

/// A program that the shell runs.
pub trait Demo {
    /// Keys that take it through each of its looks and back to the first. The shell presses them unseen, with no time
    /// passing, to learn which pipelines it will need.
    const TOUR: &[KeyCode] = &[];

    /// Advances by one frame, and draws the UI.
    fn update(&mut self, tick: &mut Tick<'_>) -> Result<()>;

    /// What to draw under the UI.
    fn frame(&self) -> Frame<'_>;

    /// Is told that a frame could not be drawn. Returning the error ends the run.
    fn failed(&mut self, error: embrasure::Error) -> Result<()> {
        Err(error.into())
    }
}

/// Runs the demo that `create` makes, until its window is closed or its frames are drawn.
pub fn run<D: Demo>(title: &str, flags: &AppFlags, create: impl FnOnce(&mut Resources) -> Result<D>) -> Result<()> {
    flags.check_outputs(&[])?;
    let size = flags.draw.size.unwrap_or(DEFAULT_SIZE);
    let Some(path) = &flags.screenshot else { return window::run(title, flags, create) };
    let mut out = Output::create(path)?;
    let mut session = Session::new(Standalone::headless(options(flags)?)?, flags, create)?;
    for _ in 1..flags.frames.unwrap_or(1) {
        session.step(size, 1.0, FIXED_STEP, |gpu, frame| gpu.render_offscreen(size, frame).map(Some))?;
        if interrupt::requested() {
            return session.finish();
        }
    }
    let mut picture = None;
    session
        .step(size, 1.0, FIXED_STEP, |gpu, frame| Ok(Some(picture.insert(gpu.render_to_image(size, frame)?).stats)))?;
    session.finish()?;
    out.write_picture(picture.ok_or_else(|| anyhow::anyhow!("the frame could not be drawn"))?)?;
    out.finish()
}

/// For tests: warms a demo up with no window, draws a frame a tenth of a second after each of the `keys`, and returns
/// how many pipelines those frames had to wait for.
pub fn pipelines_missed<D: Demo>(
    flags: &AppFlags,
    keys: &[KeyCode],
    create: impl FnOnce(&mut Resources) -> Result<D>,
) -> Result<u64> {
    let size = flags.draw.size.unwrap_or(DEFAULT_SIZE);
    let mut session = Session::new(Standalone::headless(flags.draw.options())?, flags, create)?;
    session.warm_up(size, 1.0)?;
    session.compiling.take().map_or(Ok(()), Compiling::wait)?;
    for &key in keys {
        session.input.tap(key);
        session.step(size, 1.0, 0.1, |gpu, frame| gpu.render_offscreen(size, frame).map(Some))?;
    }
    let missed = session.stats.pipelines_made;
    session.finish().map(|()| missed)
}

fn options(flags: &AppFlags) -> Result<Options> {
    let mut options = flags.draw.options();
    // A CPU rasteriser spends a good part of each frame on a shadow map of the default size.
    if Standalone::devices(&options)?.iter().all(|device| device.kind == embrasure::ash::vk::PhysicalDeviceType::CPU) {
        options.shadow_map_side /= 2;
    }
    options.pipeline_cache =
        dirs::cache_dir().filter(|_| flags.screenshot.is_none()).map(|folder| folder.join("embrasure/pipelines"));
    Ok(options)
}

/// A demo with its renderer, whether or not there is a window.
struct Session<D> {
    demo: D,
    gpu: Standalone,
    input: Input,
    capture_pointer: bool,
    overlay: Overlay,
    show_overlay: bool,
    occlusion: bool,
    trace: Option<Trace<Output>>,
    compiling: Option<Compiling>,
    stats: FrameStats,
    frames_drawn: u64,
    last_collected: Instant,
}

impl<D: Demo> Session<D> {
    fn new(mut gpu: Standalone, flags: &AppFlags, create: impl FnOnce(&mut Resources) -> Result<D>) -> Result<Self> {
        let trace = flags.trace.as_deref().map(|path| Output::trace(path, gpu.renderer().device_name())).transpose()?;
        let (demo, show_overlay) = (create(gpu.resources())?, flags.overlay.unwrap_or(flags.screenshot.is_none()));
        let (input, capture_pointer, overlay, stats, frames_drawn) = Default::default();
        Ok(Self {
            demo,
            gpu,
            input,
            capture_pointer,
            overlay,
            show_overlay,
            occlusion: !flags.draw.no_occlusion,
            trace,
            compiling: None,
            stats,
            frames_drawn,
            last_collected: Instant::now(),
        })
    }

    /// Starts to compile all that the demo will need, with the overlay and without.
    fn warm_up(&mut self, extent: Extent, scale: f32) -> Result<()> {
        let mut warm_ups = Vec::new();
        for &key in D::TOUR.iter().chain(&[KeyCode::F3; 2]) {
            self.input.tap(key);
            self.step(extent, scale, 0.0, |gpu, frame| {
                warm_ups.push(gpu.rehearse(extent, &[*frame])?);
                Ok(None)
            })?;
        }
        self.compiling = Some(Compiling::start(warm_ups));
        Ok(())
    }

    /// Updates the demo, and has `draw` draw it. Returns whether it did.
    fn step(
        &mut self,
        extent: Extent,
        scale: f32,
        seconds: f32,
        draw: impl FnOnce(&mut Standalone, &Frame<'_>) -> embrasure::Result<Option<FrameStats>>,
    ) -> Result<bool> {
        self.show_overlay ^= self.input.pressed(KeyCode::F3);
        self.capture_pointer &= !self.input.pressed(KeyCode::Escape);
        self.gpu.renderer().set_profiling(self.show_overlay || self.trace.is_some());
        self.collect_profiles()?;
        let (mut canvas, size) = (Canvas::sized(extent, scale), extent.as_vec2() / scale);
        let Self { gpu, input, capture_pointer, .. } = self;
        self.demo.update(&mut Tick {
            resources: gpu.resources(),
            input,
            canvas: &mut canvas,
            size,
            extent,
            seconds,
            stats: self.stats,
            overlay: self.show_overlay,
            capture_pointer,
        })?;
        self.input.end_frame();
        if self.show_overlay {
            self.overlay.draw(&mut canvas);
        }
        self.compiling.iter_mut().try_for_each(|compiling| compiling.show(&mut canvas, size))?;
        let drawn = match draw(&mut self.gpu, &self.demo.frame().occlusion(self.occlusion).ui(&canvas)) {
            Ok(drawn) => drawn,
            Err(error) => self.demo.failed(error).map(|()| None)?,
        };
        self.stats = drawn.unwrap_or(self.stats);
        self.frames_drawn += u64::from(drawn.is_some());
        Ok(drawn.is_some())
    }

    fn collect_profiles(&mut self) -> Result<()> {
        let (profiles, now) = (self.gpu.renderer().take_profiles(), Instant::now());
        self.overlay.record(now - std::mem::replace(&mut self.last_collected, now), &profiles);
        Ok(self.trace.iter_mut().try_for_each(|trace| profiles.iter().try_for_each(|profile| trace.add(profile)))?)
    }

    fn finish(mut self) -> Result<()> {
        self.compiling = None;
        self.gpu.wait_idle()?;
        self.collect_profiles()?;
        self.gpu.close()?;
        self.trace.map_or(Ok(()), |trace| trace.finish()?.finish())
    }
}
