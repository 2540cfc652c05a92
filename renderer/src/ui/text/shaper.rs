//! Turns a string into glyphs.

use std::sync::LazyLock;

use cosmic_text::fontdb::{Database, FaceInfo};
use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping};
use glam::Vec2;

use super::fallback::Fallbacks;
use super::layout::{Align, Glyph, LayoutKey, TextLayout};
use crate::ui::rect::Rect;

/// Unicode's paragraph separators, but for those at which the shaper breaks lines by itself. It panics on a line that
/// holds paragraphs of both directions.
const PARAGRAPH_BREAKS: [char; 5] = ['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2029}'];

/// Scanning the system's fonts is slow, so it waits until a glyph or a family is missing.
pub(super) static SYSTEM_FONTS: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

pub(super) struct Shaper {
    pub system: FontSystem,
    pub face: FaceInfo,
    /// `None` until a glyph has been missing, and the system's fonts were added.
    fallbacks: Option<Fallbacks>,
}

impl Shaper {
    pub fn new(face: &FaceInfo) -> Option<Self> {
        let mut fonts = Database::new();
        let id = fonts.push_face_info(face.clone());
        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), fonts);
        system.get_font(id, face.weight)?;
        Some(Self { system, face: FaceInfo { id, ..face.clone() }, fallbacks: None })
    }

    pub fn layout(&mut self, key: &LayoutKey) -> TextLayout {
        let layout = self.shape(key);
        if self.fallbacks.is_some() || layout.glyphs.iter().all(|glyph| glyph.id != 0) {
            return layout;
        }
        self.fallbacks = Some(Fallbacks::default());
        // Another version of the family must not take the place of the one that was asked for.
        for face in SYSTEM_FONTS.faces().filter(|face| face.families.first() != self.face.families.first()) {
            self.system.db_mut().push_face_info(face.clone());
        }
        self.shape(key)
    }

    fn shape(&mut self, key: &LayoutKey) -> TextLayout {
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
        let text = key.text.replace(PARAGRAPH_BREAKS, "\n");
        buffer.set_text(&text, &attributes, Shaping::Advanced, align);
        if let Some(fallbacks) = &mut self.fallbacks {
            buffer.lines.iter_mut().for_each(|line| fallbacks.assign(&mut self.system, &self.face, &attributes, line));
        }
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
        let ink = Rect::around(glyphs.iter().map(|glyph| glyph.position)).inset(-TextLayout::OVERHANG * size);
        TextLayout { glyphs, size, measured, extent: Vec2::new(width.unwrap_or(measured.x), measured.y), ink }
    }
}
