//! Spins a cube before a mirror in a window. A number on the command line ends it after that many frames.

use std::sync::Arc;

use embrasure::glam::{Vec2, Vec3};
use embrasure::*;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

struct Spinner {
    window: Arc<Window>,
    gpu: Standalone,
    world: World,
    cube: ObjectId,
    frames: u32,
}

impl Spinner {
    fn open(events: &ActiveEventLoop) -> Outcome<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("Embrasure"))?);
        let mut gpu = Standalone::windowed(window.clone(), Options::default())?;
        let mut world = World::new();
        let cube = world.add(Object::new(gpu.resources().create_mesh(&MeshData::cube())?));
        world.add_portal(Portal::rect(Vec3::Z * -1.5, Vec2::splat(3.0)).link(Link::Mirror).rim(0.05, Color::WHITE))?;
        Ok(Self { window, gpu, world, cube, frames: 0 })
    }

    fn draw(&mut self) -> Outcome<()> {
        self.frames += 1;
        self.world.object_mut(self.cube)?.transform = Pose::IDENTITY.turned(self.frames as f32 / 60.0, 0.4, 0.0).into();
        let camera = Camera::perspective(1.0).look_at(Vec3::new(1.5, 1.0, 3.0), Vec3::ZERO, Vec3::Y);
        // Passing the size each time is all that resizing and minimising need.
        let size = self.window.inner_size();
        self.gpu.present(Extent::new(size.width, size.height), &Frame::new(camera).world(&self.world))?;
        self.window.request_redraw();
        Ok(())
    }
}

struct App {
    spinner: Option<Spinner>,
    last_frame: Option<u32>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.spinner = Some(Spinner::open(events).expect("a window and a Vulkan device"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(spinner) = &mut self.spinner else { return };
        if event == WindowEvent::RedrawRequested {
            spinner.draw().expect("a frame");
        }
        if event == WindowEvent::CloseRequested || Some(spinner.frames) == self.last_frame {
            println!("drew {} frames", spinner.frames);
            // The renderer goes first, while the connection to the display is still open.
            self.spinner = None;
            events.exit();
        }
    }
}

fn main() -> Outcome<()> {
    let last_frame = std::env::args().nth(1).map(|count| count.parse()).transpose()?;
    Ok(EventLoop::new()?.run_app(&mut App { spinner: None, last_frame })?)
}
