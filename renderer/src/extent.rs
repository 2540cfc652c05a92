//! Sizes in pixels.

use ash::vk;
use glam::{I64Vec2, IVec2, Vec2};

use crate::error::{Error, Result, check_limit};

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extent {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Extent {
    /// The longest side of a picture or a texture. A device may allow less.
    pub const MAX_SIDE: u32 = 16_384;

    /// `width` by `height` pixels.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The size as a vector.
    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    pub(crate) fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Fails when a side is zero or above `max_side`.
    pub(crate) fn check(self, what: &'static str, max_side: u32) -> Result<()> {
        if self.width == 0 || self.height == 0 {
            return Err(Error::ZeroExtent(what));
        }
        check_limit("an image's longest side in pixels", self.width.max(self.height) as usize, max_side as usize)
    }

    /// Fails unless a rectangle of this size from `first` lies within `whole`. `[what, within]` name the two.
    pub(crate) fn check_inside(self, [what, within]: [&str; 2], first: I64Vec2, whole: Self) -> Result<()> {
        let end = first + I64Vec2::new(self.width.into(), self.height.into());
        if first.min_element() >= 0 && end.x <= whole.width.into() && end.y <= whole.height.into() {
            return Ok(());
        }
        Err(Error::invalid(
            format_args!("{what} of {}x{} from {}, {}", self.width, self.height, first.x, first.y),
            format_args!("reaches outside {within}, which is {}x{}", whole.width, whole.height),
        ))
    }

    /// The rectangle of this size whose top left is `origin`.
    pub(crate) fn at(self, origin: IVec2) -> vk::Rect2D {
        vk::Rect2D { offset: vk::Offset2D { x: origin.x, y: origin.y }, extent: self.into() }
    }
}

impl From<Extent> for vk::Extent2D {
    fn from(Extent { width, height }: Extent) -> Self {
        Self { width, height }
    }
}

impl From<vk::Extent2D> for Extent {
    fn from(vk::Extent2D { width, height }: vk::Extent2D) -> Self {
        Self { width, height }
    }
}
