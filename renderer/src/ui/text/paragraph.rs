//! Text, and where its glyphs go.

use std::sync::Arc;

use cosmic_text::{CacheKey, CacheKeyFlags, Command};
use glam::{Affine2, Vec2};

use super::font::{Font, GlyphImage};
use super::layout::{Align, LayoutKey, TextLayout};
use crate::ui::fault::CanvasFault;
use crate::ui::path::Path;
use crate::ui::rect::{self, Rect};

/// A transform this near to an even scale counts as one.
const UPRIGHT_WITHIN: f32 = 1e-5;
/// Glyphs are rasterised up to this size in pixels, and magnified beyond it.
const MAX_RASTER_SIZE: f32 = 384.0;
/// The smallest font size that shows.
const MIN_SIZE: f32 = 1e-3;
/// The largest font size.
const MAX_SIZE: f32 = 65_536.0;
/// Shaping takes a few hundred bytes a character.
const MAX_BYTES: usize = 1 << 20;

/// A paragraph to draw or to mask with. Its layout is cached, so build it afresh each frame.
///
/// ```
/// # use embrasure::{Color, glam::Vec2, ui::{Align, Canvas, Text}};
/// let title = Text::new("Paused", 32.0).wrap(300.0).align(Align::Center);
/// let height = title.measure().y;
/// Canvas::new().fill(title.at(Vec2::new(0.0, 100.0 - height)), Color::WHITE);
/// ```
#[derive(Clone, Debug)]
pub struct Text {
    key: LayoutKey,
    font: Font,
    position: Vec2,
    anchor: Vec2,
}

impl Text {
    /// Text in the default font, `size` units to the em, with its top left corner at the origin. At size 0 it shows
    /// nothing.
    pub fn new(text: impl Into<String>, size: f32) -> Self {
        Self { key: LayoutKey::new(text.into(), size), font: Font::default(), position: Vec2::ZERO, anchor: Vec2::ZERO }
    }

    /// Sets the font.
    #[must_use]
    pub fn font(self, font: &Font) -> Self {
        Self { font: font.clone(), ..self }
    }

    /// Moves it.
    #[must_use]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Chooses the point of its box that lies at its position: (0, 0) is the top left, (0.5, 0.5) the centre.
    #[must_use]
    pub fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Breaks lines to fit this width, which becomes the width of its box.
    #[must_use]
    pub fn wrap(mut self, width: f32) -> Self {
        self.key.width = Some(width.to_bits());
        self
    }

    /// Sets where lines sit within its box.
    #[must_use]
    pub fn align(mut self, align: Align) -> Self {
        self.key.align = align;
        self
    }

    /// Sets the distance between lines, as a multiple of the size. The default is 1.25.
    #[must_use]
    pub fn line_height(mut self, multiple: f32) -> Self {
        self.key.line_height = multiple.to_bits();
        self
    }

    /// The width of the longest line and the height of all lines.
    pub fn measure(&self) -> Vec2 {
        self.placed().ok().flatten().map_or(Vec2::ZERO, |text| text.layout.measured)
    }

    /// The glyphs' outlines, to stroke, or to mask with so that the edge is smooth.
    pub fn outline(&self) -> Path {
        let mut path = Path::builder();
        let Ok(Some(text)) = self.placed() else { return path.build() };
        for glyph in &text.layout.glyphs {
            let (key, ..) = glyph.key(text.layout.size, Vec2::ZERO, CacheKeyFlags::DISABLE_HINTING);
            let place = |x: f32, y: f32| text.origin + glyph.position + Vec2::new(x, -y);
            for command in self.font.outline(key) {
                match command {
                    Command::MoveTo(to) => path.move_to(place(to.x, to.y)),
                    Command::LineTo(to) => path.line_to(place(to.x, to.y)),
                    Command::QuadTo(a, to) => path.quadratic_to(place(a.x, a.y), place(to.x, to.y)),
                    Command::CurveTo(a, b, to) => path.cubic_to(place(a.x, a.y), place(b.x, b.y), place(to.x, to.y)),
                    Command::Close => path.close(),
                };
            }
        }
        path.build()
    }

    /// `None` for a text too small to show.
    pub(in crate::ui) fn placed(&self) -> Result<Option<PlacedText>, &'static CanvasFault> {
        let [size, line_height] = [self.key.size, self.key.line_height].map(f32::from_bits);
        if !(size.is_finite() && size <= MAX_SIZE) {
            return Err(&CanvasFault("a text's size", "is not finite, or is above the limit of 65,536"));
        }
        if !(MIN_SIZE..=MAX_SIZE).contains(&line_height) {
            return Err(&CanvasFault(
                "a text's line height",
                "is a multiple of its size, and must be from 0.001 to 65,536",
            ));
        }
        if !self.key.width.map_or(0.0, f32::from_bits).is_finite() {
            return Err(&CanvasFault("the width that a text wraps at", "is not finite"));
        }
        // An easing curve that overshoots takes a pop-in a little below zero.
        if size < MIN_SIZE {
            return Ok(None);
        }
        if self.key.text.len() > MAX_BYTES {
            return Err(&CanvasFault("a text", "is longer than the limit of 1 MiB"));
        }
        let layout = self.font.layout(&self.key);
        let origin = self.position - self.anchor * layout.extent;
        if !rect::is_sane(origin) {
            return Err(const { &CanvasFault::not_finite("a text's position or anchor") });
        }
        Ok(Some(PlacedText { font: self.font.clone(), layout, origin }))
    }
}

#[derive(Clone, Debug)]
pub(in crate::ui) struct PlacedText {
    font: Font,
    layout: Arc<TextLayout>,
    origin: Vec2,
}

impl PlacedText {
    /// The box of its lines.
    pub fn frame(&self) -> Rect {
        Rect { min: self.origin, max: self.origin + self.layout.extent }
    }

    /// Holds the ink, which can hang out of the box.
    pub fn bounds(&self) -> Rect {
        let Rect { min, max } = self.layout.ink;
        Rect { min: min + self.origin, max: max + self.origin }
    }

    /// Each glyph that may reach `visible` with its rectangle, and the transform that those rectangles are under.
    ///
    /// With `snap`, upright text is hinted and lands texel on pixel. Glyphs are rasterised as if the transform were
    /// smaller by `density`.
    pub fn glyphs(
        &self,
        transform: &Affine2,
        snap: bool,
        density: f32,
        visible: Rect,
    ) -> (Affine2, Vec<(GlyphImage, Rect)>) {
        let scale = rect::magnification(transform);
        let pixels = self.layout.size * scale;
        let upright = transform.matrix2.abs_diff_eq(glam::Mat2::from_diagonal(Vec2::splat(scale)), UPRIGHT_WITHIN);
        let snap = snap && upright && pixels <= MAX_RASTER_SIZE;
        // Coarse steps keep a zoom from filling the atlas with every size on the way.
        let raster_size =
            if snap { (pixels * 4.0).round() / 4.0 } else { (((pixels / density).log2() * 2.0).ceil() / 2.0).exp2() };
        let raster_size = raster_size.clamp(1.0, MAX_RASTER_SIZE);

        let mut rasteriser = self.font.rasteriser();
        let near = visible.inset(-TextLayout::OVERHANG * pixels);
        let glyphs = self.layout.glyphs.iter().filter_map(|glyph| {
            let local = self.origin + glyph.position;
            let pen = transform.transform_point2(local);
            if !near.contains(pen) {
                return None;
            }
            let (key, pen, texel): (CacheKey, _, _) = if snap {
                let (key, x, y) = glyph.key(raster_size, Vec2::new(pen.x, pen.y.round()), CacheKeyFlags::empty());
                (key, Vec2::new(x as f32, y as f32), 1.0)
            } else {
                let (key, ..) = glyph.key(raster_size, Vec2::ZERO, CacheKeyFlags::DISABLE_HINTING);
                (key, local, self.layout.size / raster_size)
            };
            let image = rasteriser.glyph(key)?;
            let min = pen + image.offset * texel;
            let max = min + image.bitmap.size().as_vec2() * texel;
            Some((image, Rect { min, max }))
        });
        (if snap { Affine2::IDENTITY } else { *transform }, glyphs.collect())
    }

    /// The alpha of the ink at a point of the target.
    pub fn alpha_at(&self, transform: &Affine2, point: Vec2) -> f32 {
        let (placement, glyphs) = self.glyphs(transform, true, 1.0, Rect { min: point, max: point });
        let point = placement.inverse().transform_point2(point);
        let under = glyphs.iter().filter(|(_, rect)| rect.contains(point));
        under.map(|(glyph, rect)| glyph.bitmap.color_at((point - rect.min) / rect.size()).w).fold(0.0, f32::max)
    }
}
