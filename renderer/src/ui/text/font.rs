//! Fonts, and the caches of their layouts and glyphs.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cosmic_text::fontdb::{self, Database, FaceInfo, Source};
use cosmic_text::{Attrs, Buffer, CacheKey, CacheKeyFlags, Command, FontSystem, Metrics, Shaping, SwashCache};
use cosmic_text::{Family, SwashContent};
use glam::{UVec2, Vec2};

use super::Align;
use super::recent::Recent;
use crate::ui::bitmap::Bitmap;
use crate::ui::rect::Rect;
use crate::{Error, Result};

/// Bytes that one generation of each cache may hold.
const CACHE_BUDGET: usize = 8 << 20;

/// Scanning the system's fonts is slow, so it waits until a glyph or a family is missing.
static SYSTEM_FONTS: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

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
        let mut fonts = Database::new();
        let id = fonts.push_face_info(face.clone());
        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), fonts);
        system.get_font(id, face.weight)?;
        Some(Self(Arc::new(Mutex::new(Typesetter {
            shaper: Shaper { system, face: face.clone(), has_system_fonts: false },
            scaler: SwashCache::new(),
            layouts: Recent::new(CACHE_BUDGET),
            glyphs: Recent::new(CACHE_BUDGET),
        }))))
    }

    pub(super) fn layout(&self, key: &LayoutKey) -> Arc<Layout> {
        let Typesetter { shaper, layouts, .. } = &mut *self.rasteriser();
        layouts.get_or_make(key, || {
            let layout = shaper.layout(key);
            let cost = 128 + key.text.len() + size_of_val(&layout.glyphs[..]);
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
pub(super) struct Layout {
    pub glyphs: Vec<Glyph>,
    pub size: f32,
    /// The longest line's width and the height of all.
    pub measured: Vec2,
    /// `measured`, but as wide as the wrapping width where there is one.
    pub extent: Vec2,
    pub ink: Rect,
}

impl Layout {
    /// How far a glyph's ink may lie from its pen position, in ems.
    pub const OVERHANG: f32 = 3.0;
}

#[derive(Debug)]
pub(super) struct Glyph {
    face: fontdb::ID,
    weight: fontdb::Weight,
    id: u16,
    /// On the baseline.
    pub position: Vec2,
}

impl Glyph {
    /// The key of its image with the pen at `pen`, and the whole pixels of that position.
    pub fn key(&self, size: f32, pen: Vec2, flags: CacheKeyFlags) -> (CacheKey, i32, i32) {
        CacheKey::new(self.face, self.id, size, pen.into(), self.weight, flags)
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
    layouts: Recent<LayoutKey, Arc<Layout>>,
    glyphs: Recent<CacheKey, Option<GlyphImage>>,
}

impl Typesetter {
    /// `None` for a glyph with no ink.
    pub fn glyph(&mut self, key: CacheKey) -> Option<GlyphImage> {
        self.glyphs.get_or_make(&key, || {
            let image = self.scaler.get_image_uncached(&mut self.shaper.system, key);
            let Some(image) = image.filter(|image| !image.data.is_empty()) else { return (None, 64) };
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
            (Some(GlyphImage { bitmap: Arc::new(bitmap), offset, colored }), 128 + 4 * size.element_product() as usize)
        })
    }
}

struct Shaper {
    system: FontSystem,
    face: FaceInfo,
    has_system_fonts: bool,
}

impl Shaper {
    fn layout(&mut self, key: &LayoutKey) -> Layout {
        let layout = self.shape(key);
        if self.has_system_fonts || layout.glyphs.iter().all(|glyph| glyph.id != 0) {
            return layout;
        }
        self.has_system_fonts = true;
        // Another version of the family must not take the place of the one that was asked for.
        for face in SYSTEM_FONTS.faces().filter(|face| face.families.first() != self.face.families.first()) {
            self.system.db_mut().push_face_info(face.clone());
        }
        self.shape(key)
    }

    fn shape(&mut self, key: &LayoutKey) -> Layout {
        let size = f32::from_bits(key.size);
        let width = key.width.map(f32::from_bits);
        let FaceInfo { families, weight, style, stretch, .. } = &self.face;
        let family = families.first().map_or(Family::SansSerif, |(name, _)| Family::Name(name));
        let attributes = Attrs::new().family(family).weight(*weight).style(*style).stretch(*stretch);
        let align = match key.align {
            Align::Start => None,
            Align::Left => Some(cosmic_text::Align::Left),
            Align::Center => Some(cosmic_text::Align::Center),
            Align::Right => Some(cosmic_text::Align::Right),
            Align::Justify => Some(cosmic_text::Align::Justified),
        };
        let mut buffer = Buffer::new_empty(Metrics::relative(size, f32::from_bits(key.line_height)));
        buffer.set_size(width, None);
        buffer.set_text(&key.text, &attributes, Shaping::Advanced, align);
        buffer.shape_until_scroll(&mut self.system, false);
        let line_end = |run: cosmic_text::LayoutRun| Vec2::new(run.line_w, run.line_top + run.line_height);
        let measured = buffer.layout_runs().map(line_end).fold(Vec2::ZERO, Vec2::max);
        if width.is_none() && buffer.lines.len() > 1 {
            // Lines are aligned within a width, so give them that of the longest.
            buffer.set_wrap(cosmic_text::Wrap::None);
            buffer.set_size(Some(measured.x), None);
            buffer.shape_until_scroll(&mut self.system, false);
        }
        let glyphs: Vec<Glyph> = (buffer.layout_runs())
            .flat_map(|run| {
                run.glyphs.iter().map(move |glyph| Glyph {
                    face: glyph.font_id,
                    weight: glyph.font_weight,
                    id: glyph.glyph_id,
                    position: Vec2::new(glyph.x + size * glyph.x_offset, run.line_y + glyph.y - size * glyph.y_offset),
                })
            })
            .collect();
        let ink = Rect::around(glyphs.iter().map(|glyph| glyph.position)).inset(-Layout::OVERHANG * size);
        Layout { glyphs, size, measured, extent: Vec2::new(width.unwrap_or(measured.x), measured.y), ink }
    }
}
