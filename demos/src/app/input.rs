//! The keyboard and the mouse, as one frame sees them.

use std::collections::HashSet;
use std::hash::Hash;

use embrasure::glam::{Vec2, Vec3};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// What a touchpad's scrolling is divided by, to count it in lines as a wheel's is.
const PIXELS_PER_LINE: f32 = 40.0;

struct Switches<T> {
    held: HashSet<T>,
    pressed: HashSet<T>,
}

impl<T> Default for Switches<T> {
    fn default() -> Self {
        Self { held: HashSet::new(), pressed: HashSet::new() }
    }
}

impl<T: Copy + Eq + Hash> Switches<T> {
    fn set(&mut self, switch: T, state: ElementState) {
        if !state.is_pressed() {
            self.held.remove(&switch);
        } else if self.held.insert(switch) {
            self.pressed.insert(switch);
        }
    }

    /// A tap that fell between two frames still counts for one.
    fn is_down(&self, switch: T) -> bool {
        self.held.contains(&switch) || self.pressed.contains(&switch)
    }
}

/// Keys are named by their place on a US keyboard, so WASD keeps its shape on any layout.
#[derive(Default)]
pub struct Input {
    keys: Switches<KeyCode>,
    buttons: Switches<MouseButton>,
    /// Where the pointer is in canvas units, while it is over the window.
    pub pointer: Option<Vec2>,
    /// How far the mouse has moved since the frame before, even while the pointer is captured.
    pub motion: Vec2,
    /// The lines scrolled since the frame before; away from the user is positive.
    pub scroll: f32,
}

impl Input {
    /// Whether a key is down.
    pub fn held(&self, key: KeyCode) -> bool {
        self.keys.is_down(key)
    }

    /// Whether a key has gone down since the frame before.
    pub fn pressed(&self, key: KeyCode) -> bool {
        self.keys.pressed.contains(&key)
    }

    /// Whether a button is down.
    pub fn button_held(&self, button: MouseButton) -> bool {
        self.buttons.is_down(button)
    }

    /// Whether a button has gone down since the frame before.
    pub fn clicked(&self, button: MouseButton) -> bool {
        self.buttons.pressed.contains(&button)
    }

    /// 1, -1 or 0, by which of two keys is down.
    pub fn axis(&self, negative: KeyCode, positive: KeyCode) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// The way that WASD points, for something that faces -Z.
    pub fn wasd(&self) -> Vec3 {
        Vec3::new(self.axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, self.axis(KeyCode::KeyW, KeyCode::KeyS))
            .normalize_or_zero()
    }

    /// The radians to turn right and down in `seconds`, by the arrow keys, and by the mouse if `with_mouse`.
    pub fn look(&self, with_mouse: bool, seconds: f32) -> Vec2 {
        let arrows = Vec2::new(
            self.axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
            self.axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
        );
        arrows * 1.6 * seconds + self.motion * 0.0025 * f32::from(with_mouse)
    }

    pub(super) fn handle(&mut self, event: &WindowEvent, scale: f32) {
        match *event {
            WindowEvent::KeyboardInput { ref event, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.keys.set(key, event.state);
                }
            }
            WindowEvent::MouseInput { button, state, .. } => self.buttons.set(button, state),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(Vec2::new(position.x as f32, position.y as f32) / scale)
            }
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => self.scroll += lines,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                self.scroll += by.y as f32 / scale / PIXELS_PER_LINE
            }
            // The release of whatever is down will go to another window.
            WindowEvent::Focused(false) => (self.keys, self.buttons) = Default::default(),
            _ => {}
        }
    }

    /// Presses a key for the next frame alone.
    pub(super) fn tap(&mut self, key: KeyCode) {
        self.keys.pressed.insert(key);
    }

    pub(super) fn end_frame(&mut self) {
        self.keys.pressed.clear();
        self.buttons.pressed.clear();
        (self.motion, self.scroll) = (Vec2::ZERO, 0.0);
    }
}
