//! The pointer, as the cards see it.

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Hit, Paint};

/// Whatever can be pointed at. Each kind has any number of parts.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    List,
    Portrait,
    Menu,
    MenuItem,
    Ring,
    Tank,
    Lens,
    Shade,
    Gem,
    Game,
    Resume,
    Torch,
    Page,
    Example,
    Setting,
    Stamp,
}

impl Target {
    /// Paint that hit tests report as this part.
    pub fn paint(self, part: usize, color: Color) -> Paint {
        Paint::new(color).id((self as u64) << 32 | part as u64)
    }
}

/// What the pointer did since the last frame, judged against that frame's canvas.
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub hit: Option<Hit>,
    /// In the units of the layout.
    pub position: Vec2,
    pub held: bool,
    pub clicked: bool,
    /// Positive towards the top of a list.
    pub scrolled: f32,
}

impl Pointer {
    /// The part of `target` that it is over.
    pub fn over(&self, target: Target) -> Option<usize> {
        self.hit.filter(|hit| hit.id >> 32 == target as u64).map(|hit| hit.id as u32 as usize)
    }

    pub fn clicked_on(&self, target: Target) -> Option<usize> {
        self.over(target).filter(|_| self.clicked)
    }
}
