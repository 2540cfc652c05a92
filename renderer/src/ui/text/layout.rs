//! Where the glyphs of a text lie.

use cosmic_text::{CacheKey, CacheKeyFlags, fontdb};
use glam::Vec2;

use crate::ui::rect::Rect;

/// Where each line sits within the text's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// Where its script starts: left for English, right for Arabic.
    #[default]
    Start,
    /// At the left edge.
    Left,
    /// In the middle.
    Center,
    /// At the right edge.
    Right,
    /// Spread to both edges.
    Justify,
}

/// All that decides a layout. Lengths are the bits of an `f32`, so that they hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct LayoutKey {
    pub text: String,
    pub size: u32,
    pub line_height: u32,
    pub width: Option<u32>,
    pub align: Align,
}

impl LayoutKey {
    pub fn new(text: String, size: f32) -> Self {
        Self { text, size: size.to_bits(), line_height: 1.25_f32.to_bits(), width: None, align: Align::Start }
    }
}

#[derive(Debug)]
pub(super) struct TextLayout {
    pub glyphs: Vec<Glyph>,
    pub size: f32,
    /// The longest line's width and the height of all.
    pub measured: Vec2,
    /// `measured`, but as wide as the wrapping width where there is one.
    pub extent: Vec2,
    pub ink: Rect,
}

impl TextLayout {
    /// How far a glyph's ink may lie from its pen position, in ems.
    pub const OVERHANG: f32 = 3.0;
}

#[derive(Debug)]
pub(super) struct Glyph {
    pub face: fontdb::ID,
    pub weight: fontdb::Weight,
    pub id: u16,
    /// On the baseline.
    pub position: Vec2,
}

impl Glyph {
    /// The key of its image with the pen at `pen`, and the whole pixels of that position.
    pub fn key(&self, size: f32, pen: Vec2, flags: CacheKeyFlags) -> (CacheKey, i32, i32) {
        CacheKey::new(self.face, self.id, size, pen.into(), self.weight, flags)
    }
}
