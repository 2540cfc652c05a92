//! `embrasure view`

use std::path::PathBuf;

use anyhow::Result;
use embrasure::fog::FogMode;
use embrasure::glam::{Quat, Vec2, Vec3};
use embrasure::ui::{Rect, Text};
use embrasure::{Camera, Canvas, Color, Extent, Frame, Resources, Shape, Traveller};
use embrasure_demos::app::{self, AppFlags, Demo, KeyCode, MouseButton, Tick};
use embrasure_demos::stage::{Document, Stage};

use crate::watch::Watch;

const HELP: &str =
    "drag or arrows: look    WASD, Q, E: fly    wheel: speed    R: reset    L: stencil    F3: profiler    H: hide this";

#[derive(clap::Args)]
pub struct View {
    /// A scene, a .gltf or .glb model, or an .svg
    file: PathBuf,
    #[command(flatten)]
    app: AppFlags,
}

impl View {
    pub fn run(mut self) -> Result<()> {
        let document = Document::read(&self.file)?;
        self.app.check_outputs(&document.files())?;
        let size = *self.app.draw.size.get_or_insert(document.size());
        self.app.overlay.get_or_insert(false);
        let (title, fog_mode) = (format!("{} - Embrasure", self.file.display()), self.app.draw.fog_mode());
        app::run(&title, &self.app, |resources| {
            let (stage, mut watch) = (Stage::load(&document, size, fog_mode, resources)?, Watch::new()?);
            document.files().iter().for_each(|path| watch.add(path));
            let (home, pilot) = (stage.camera, Pilot::new(&stage, &document));
            let (previous, error, show_stencil, show_help) = (None, None, false, self.app.screenshot.is_none());
            Ok(Viewer {
                path: self.file,
                document,
                size,
                fog_mode,
                stage,
                previous,
                watch,
                error,
                home,
                pilot,
                paused: false,
                show_stencil,
                show_help,
            })
        })
    }
}

/// The camera's body, which passes through portals.
struct Pilot {
    body: Traveller,
    /// In the body's own units a second.
    speed: f32,
}

impl Pilot {
    fn new(stage: &Stage, document: &Document) -> Self {
        let camera = stage.camera.unwrap_or(Camera::perspective(1.0));
        let body = Traveller::new(camera.pose()).in_space(camera.space());
        // A model may be of any size, and is framed from a distance to suit.
        let first_part = stage.world.objects().next().filter(|_| matches!(document, Document::Model(_)));
        Self {
            body,
            speed: first_part
                .map_or(3.0, |(_, part)| body.pose.position.distance(part.transform.translation.into()) / 2.0),
        }
    }

    fn fly(&mut self, stage: &Stage, tick: &Tick<'_>) -> Result<()> {
        let input = tick.input;
        let look =
            input.look(input.button_held(MouseButton::Left) || input.button_held(MouseButton::Right), tick.seconds);
        let pose = &mut self.body.pose;
        pose.rotation = (Quat::from_rotation_y(-look.x) * pose.rotation * Quat::from_rotation_x(-look.y)).normalize();
        self.speed = (self.speed * 1.25f32.powf(input.scroll)).clamp(1e-4, 1e6);
        let hurry = if input.held(KeyCode::ShiftLeft) { 4.0 } else { 1.0 };
        let heading = pose.rotation * (input.wasd() + Vec3::Y * input.axis(KeyCode::KeyQ, KeyCode::KeyE));
        let step = heading * self.speed * hurry * pose.scale * tick.seconds;
        stage.world.travel(&mut self.body, step)?;
        Ok(())
    }
}

struct Viewer {
    path: PathBuf,
    document: Document,
    /// The size that the stage was loaded for.
    size: Extent,
    fog_mode: FogMode,
    stage: Stage,
    /// The stage before a reload, kept until the new one has been drawn.
    previous: Option<Stage>,
    watch: Watch,
    error: Option<String>,
    /// The camera as the file gives it.
    home: Option<Camera>,
    pilot: Pilot,
    paused: bool,
    show_stencil: bool,
    show_help: bool,
}

impl Viewer {
    fn reload(&mut self, resources: &mut Resources) -> Result<()> {
        let document = Document::read(&self.path)?;
        document.files().iter().for_each(|path| self.watch.add(path));
        let stage = Stage::load(&document, self.size, self.fog_mode, resources)?;
        // Saving an edit should not throw the user back to the start, unless the edit moved the camera.
        if stage.camera != self.home && !(matches!(document, Document::Model(_)) && self.home.is_some()) {
            self.pilot = Pilot::new(&stage, &document);
        }
        (self.home, self.document, self.error) = (stage.camera, document, None);
        self.previous = Some(std::mem::replace(&mut self.stage, stage));
        Ok(())
    }

    fn report(&mut self, error: &anyhow::Error) {
        eprintln!("error: {error:#}");
        self.error = Some(format!("{error:#}"));
    }
}

impl Demo for Viewer {
    fn update(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        self.previous.take().map_or(Ok(()), |stage| stage.destroy(tick.resources))?;
        let refit =
            std::mem::replace(&mut self.size, tick.extent) != tick.extent && matches!(self.document, Document::Svg(_));
        if (self.watch.saved() || refit)
            && let Err(error) = self.reload(tick.resources)
        {
            self.report(&error);
        }
        self.show_stencil ^= tick.input.pressed(KeyCode::KeyL);
        self.show_help ^= tick.input.pressed(KeyCode::KeyH);
        if tick.input.pressed(KeyCode::KeyR) {
            self.stage.camera = self.home;
            self.pilot = Pilot::new(&self.stage, &self.document);
        }
        if tick.input.pressed(KeyCode::KeyN) {
            self.stage.next_clip();
        }
        self.paused ^= tick.input.pressed(KeyCode::Space);
        if let Err(error) = self.stage.play(if self.paused { 0.0 } else { tick.seconds }) {
            self.error = Some(format!("{error:#}"));
        }
        self.pilot.fly(&self.stage, tick)?;
        self.stage.camera =
            self.stage.camera.map(|camera| camera.at(self.pilot.body.pose).in_space(self.pilot.body.space));

        // A scene's UI is in pixels, whatever the display's scale.
        let mut size = tick.size;
        if let Some(canvas) = &self.stage.canvas {
            (*tick.canvas, size) = (canvas.clone(), tick.extent.as_vec2());
        }
        if let Some(error) = &self.error {
            banner(tick.canvas, error, size, 0.0, Color::hex(0xa01c1c));
        }
        if self.show_help && self.stage.camera.is_some() {
            let clip = |(number, name)| format!("    N: next clip    space: pause    clip {number} {name}");
            let help = HELP.to_owned() + &self.stage.clip_playing().map(clip).unwrap_or_default();
            banner(tick.canvas, &help, size, 1.0, Color::BLACK.with_alpha(0.55));
        }
        Ok(())
    }

    fn frame(&self) -> Frame<'_> {
        self.stage.world_frame().show_stencil(self.show_stencil)
    }

    /// A scene can load and still not draw, as when its stencil bits overlap. Then the one before comes back.
    fn failed(&mut self, error: embrasure::Error) -> Result<()> {
        let recoverable = !error.is_fatal() && !matches!(error, embrasure::Error::Validation(_));
        let Some(previous) = self.previous.as_mut().filter(|_| recoverable) else { return Err(error.into()) };
        std::mem::swap(previous, &mut self.stage);
        self.report(&anyhow::Error::from(error).context(format!("cannot draw {}", self.path.display())));
        Ok(())
    }
}

/// A band of text across the top, with `edge` at 0, or the bottom, at 1.
fn banner(canvas: &mut Canvas, words: &str, size: Vec2, edge: f32, color: Color) {
    const PADDING: f32 = 8.0;
    let text = Text::new(words, 15.0).wrap((size.x - 2.0 * PADDING).max(1.0));
    let height = text.measure().y + 2.0 * PADDING;
    let top = (size.y - height) * edge;
    canvas.fill(Shape::rect(Rect::new(0.0, top, size.x, height)), color);
    canvas.fill(text.at(Vec2::new(PADDING, top + PADDING)), Color::WHITE);
}
