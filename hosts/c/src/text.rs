//! Fonts and paragraphs.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use embrasure::ui::{Align, Font, Text};

use crate::error::{EmbResult, Result, guard};
use crate::handles::{Handle, handle};
use crate::pointers::{Choice, Growing, choice, or_default, put, read, slice, text};
use crate::values::EmbVec2;

/// A typeface. Characters that it lacks come from the system's fonts.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbFont {
    id: u64,
}
handle!(EmbFont, Font);

/// Where lines sit within a text's width.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmbAlign {
    /// Where its script starts: left for English, right for Arabic.
    Start = 0,
    /// At the left edge.
    Left = 1,
    /// In the middle.
    Center = 2,
    /// At the right edge.
    Right = 3,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbAlign {
    const COUNT: u32 = 4;
}

/// A paragraph. Its layout is cached, so describe it afresh each frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbText {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// UTF-8, ended by a zero.
    pub content: *const c_char,
    /// Its typeface (Ubuntu Light).
    pub font: EmbFont,
    /// Its top left corner.
    pub position: EmbVec2,
    /// Units to the em (16).
    pub size: f32,
    /// The width at which lines break (they do not).
    pub width: f32,
    /// Where they sit.
    pub align: MaybeUninit<EmbAlign>,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbText {}

pub(crate) unsafe fn paragraph(desc: *const EmbText) -> Result<Text> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(desc) }?;
    // SAFETY: as above.
    let (content, align) = unsafe { (text("EmbText.content", desc.content)?, choice(desc.align)?) };
    let mut made = Text::new(content, or_default(desc.size, 16.0)).at(desc.position.into()).align(match align {
        EmbAlign::Start => Align::Start,
        EmbAlign::Left => Align::Left,
        EmbAlign::Center => Align::Center,
        EmbAlign::Right => Align::Right,
    });
    if let Some(font) = desc.font.given() {
        made = made.font(&*font.get()?);
    }
    Ok(if desc.width == 0.0 { made } else { made.wrap(desc.width) })
}

/// Reads a TrueType or OpenType file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_font(bytes: *const c_void, size: usize, font: *mut EmbFont) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(font, || Ok(EmbFont::issue(Font::from_bytes(slice::<u8>("bytes", bytes.cast(), size)?)?))) })
}

/// Destroys a font. A canvas keeps what it has recorded.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_font(font: EmbFont) -> EmbResult {
    guard(|| font.revoke().map(drop))
}

/// Gives the width of the longest line and the height of all lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_measure_text(text: *const EmbText, size: *mut EmbVec2) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(size, || Ok(paragraph(text)?.measure().into())) })
}
