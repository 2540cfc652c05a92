//! Fonts, and the caches of their layouts and glyphs.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cosmic_text::fontdb::{self, Database, FaceInfo, Source};
use cosmic_text::{CacheKey, CacheKeyFlags, Command, Family, SwashCache, SwashContent};
use glam::{UVec2, Vec2};

use super::layout::{LayoutKey, TextLayout};
use super::shaper::{SYSTEM_FONTS, Shaper};
use crate::error::{Error, Result};
use crate::ui::bitmap::Bitmap;
use crate::ui::recent::Recent;

/// What a cache counts for an entry beside its data, in bytes.
const ENTRY_BYTES: usize = 128;

/// A typeface. Characters that it lacks come from the system's fonts. Clones share their caches.
#[derive(Clone)]
pub struct Font(Arc<Mutex<Typesetter>>);

impl Font {
    /// Reads a TrueType or OpenType file; of a collection, the first face.
    ///
    /// # Errors
    /// If the bytes are not a font.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::load(Source::Binary(Arc::new(bytes.into())))
            .ok_or_else(|| Error::invalid("a font", "is not a TrueType or OpenType file"))
    }

    /// Finds an installed family by name, at the weight nearest to `weight` (400 is regular, 700 bold).
    ///
    /// # Errors
    /// If the family is not installed.
    pub fn system(family: &str, weight: u16) -> Result<Self> {
        let families = &[Family::Name(family)];
        let query = fontdb::Query { families, weight: fontdb::Weight(weight), ..Default::default() };
        let face = SYSTEM_FONTS.query(&query).and_then(|id| SYSTEM_FONTS.face(id));
        face.and_then(Self::of_face).ok_or_else(|| Error::invalid(format!("the font \"{family}\""), "is not installed"))
    }

    /// The built-in fixed-width font, Hack.
    pub fn monospace() -> Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| Font::built_in(epaint_default_fonts::HACK_REGULAR));
        FONT.clone()
    }

    fn built_in(bytes: &'static [u8]) -> Self {
        Self::load(Source::Binary(Arc::new(bytes))).expect("the built-in fonts are valid")
    }

    fn load(source: Source) -> Option<Self> {
        let mut fonts = Database::new();
        fonts.load_font_source(source);
        fonts.faces().next().and_then(Self::of_face)
    }

    fn of_face(face: &FaceInfo) -> Option<Self> {
        Some(Self(Arc::new(Mutex::new(Typesetter {
            shaper: Shaper::new(face)?,
            scaler: SwashCache::new(),
            layouts: Recent::default(),
            glyphs: Recent::default(),
        }))))
    }

    pub(super) fn layout(&self, key: &LayoutKey) -> Arc<TextLayout> {
        let Typesetter { shaper, layouts, .. } = &mut *self.rasteriser();
        layouts.get_or_make(key, || {
            let layout = shaper.layout(key);
            let cost = ENTRY_BYTES + key.text.len() + size_of_val(&layout.glyphs[..]);
            (Arc::new(layout), cost)
        })
    }

    pub(super) fn outline(&self, key: CacheKey) -> Box<[Command]> {
        let Typesetter { shaper, scaler, .. } = &mut *self.rasteriser();
        scaler.get_outline_commands_uncached(&mut shaper.system, key).unwrap_or_default()
    }

    pub(super) fn rasteriser(&self) -> MutexGuard<'_, Typesetter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Font {
    /// The built-in proportional font, Ubuntu Light.
    fn default() -> Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| Font::built_in(epaint_default_fonts::UBUNTU_LIGHT));
        FONT.clone()
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Font").field(&self.rasteriser().shaper.face.post_script_name).finish()
    }
}

#[derive(Clone)]
pub(in crate::ui) struct GlyphImage {
    pub bitmap: Arc<Bitmap>,
    /// From the pen to the top left texel.
    pub offset: Vec2,
    /// An emoji, which keeps its own colours.
    pub colored: bool,
}

pub(super) struct Typesetter {
    shaper: Shaper,
    scaler: SwashCache,
    layouts: Recent<LayoutKey, Arc<TextLayout>>,
    glyphs: Recent<CacheKey, Option<GlyphImage>>,
}

impl Typesetter {
    /// `None` for a glyph with no ink.
    pub fn glyph(&mut self, key: CacheKey) -> Option<GlyphImage> {
        self.glyphs.get_or_make(&key, || {
            let image = self.scaler.get_image_uncached(&mut self.shaper.system, key);
            let Some(image) = image.filter(|image| !image.data.is_empty()) else { return (None, ENTRY_BYTES) };
            let size = UVec2::new(image.placement.width, image.placement.height);
            let colored = image.content != SwashContent::Mask;
            let bitmap = if colored {
                Bitmap::from_straight(size, &image.data)
            } else {
                Bitmap::new(size, image.data.iter().map(|&alpha| [alpha; 4]).collect())
            };
            let offset = Vec2::new(image.placement.left as f32, -image.placement.top as f32);
            // Off the pixel grid, filtering needs a clear border to fade into.
            let snapped = !key.flags.contains(CacheKeyFlags::DISABLE_HINTING);
            let (bitmap, offset) = if snapped { (bitmap, offset) } else { (bitmap.bordered(), offset - 1.0) };
            (
                Some(GlyphImage { bitmap: Arc::new(bitmap), offset, colored }),
                ENTRY_BYTES + 4 * size.element_product() as usize,
            )
        })
    }
}
