//! Pictures, and how they are placed.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use super::bitmap::Bitmap;
use super::fault::CanvasFault;
use super::rect::Rect;
use crate::assets::Texture;
use crate::error::{Error, Result};
use crate::extent::Extent;

/// A picture for the canvas. Clones share its pixels.
#[derive(Clone, Debug)]
pub struct Image {
    pub(super) pixels: Pixels,
    pub(super) pixelated: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Pixels {
    Bitmap(Arc<Bitmap>),
    Texture { texture: Texture, size: UVec2, premultiplied: bool },
}

impl Image {
    /// From rows of sRGB RGBA bytes with straight alpha.
    ///
    /// It needs no GPU. A renderer uploads it when it is first drawn, into an atlas if it is drawn small, and
    /// forgets it some time after it was last drawn.
    ///
    /// # Errors
    /// If a side is zero or over [`Extent::MAX_SIDE`], or `rgba` is not four bytes a pixel.
    pub fn new(extent: Extent, rgba: &[u8]) -> Result<Self> {
        extent.check("an image", Extent::MAX_SIDE)?;
        let Extent { width, height } = extent;
        let (size, needed, given) = (UVec2::new(width, height), 4 * extent.area(), rgba.len());
        if given != needed {
            return Err(Error::invalid(
                format!("a {width}x{height} image"),
                format!("needs {needed} bytes, not {given}"),
            ));
        }
        Ok(Self { pixels: Pixels::Bitmap(Arc::new(Bitmap::from_straight(size, rgba))), pixelated: false })
    }

    /// From a texture of this size, such as a render target or a host's image, sampled as the texture specifies.
    /// Its alpha is known only to the GPU, so hit tests take it as opaque.
    pub fn from_texture(texture: Texture, extent: Extent) -> Self {
        Self::of_texture(texture, extent, false)
    }

    /// As [`from_texture`](Self::from_texture), where the sRGB colours are already multiplied by their alpha, as they
    /// are in a transparent target that a canvas was drawn to.
    pub fn from_premultiplied_texture(texture: Texture, extent: Extent) -> Self {
        Self::of_texture(texture, extent, true)
    }

    fn of_texture(texture: Texture, extent: Extent, premultiplied: bool) -> Self {
        let size = UVec2::new(extent.width, extent.height);
        Self { pixels: Pixels::Texture { texture, size, premultiplied }, pixelated: false }
    }

    /// Magnifies an image made from pixels into hard-edged squares, for pixel art.
    #[must_use]
    pub fn pixelated(self) -> Self {
        Self { pixelated: true, ..self }
    }

    /// Width and height in texels.
    pub fn size(&self) -> Vec2 {
        match &self.pixels {
            Pixels::Bitmap(bitmap) => bitmap.size().as_vec2(),
            Pixels::Texture { size, .. } => size.as_vec2(),
        }
    }

    pub(super) fn color_at(&self, uv: Vec2) -> Vec4 {
        match &self.pixels {
            Pixels::Bitmap(bitmap) if self.pixelated => {
                bitmap.color_at(((uv * self.size()).floor() + 0.5) / self.size())
            }
            Pixels::Bitmap(bitmap) => bitmap.color_at(uv),
            Pixels::Texture { .. } => Vec4::ONE,
        }
    }
}

/// An [`Image`], or part of one, stretched over a rectangle. The paint's colour tints it.
#[derive(Clone, Debug)]
pub struct Sprite {
    pub(super) image: Image,
    pub(super) rect: Rect,
    /// In texels.
    source: Rect,
    /// Left, top, right, bottom.
    borders: [f32; 4],
}

impl Sprite {
    /// The whole image over `rect`.
    pub fn new(image: &Image, rect: Rect) -> Self {
        Self { image: image.clone(), rect, source: Rect { min: Vec2::ZERO, max: image.size() }, borders: [0.0; 4] }
    }

    /// Uses only this part of the image, in texels.
    #[must_use]
    pub fn source(self, source: Rect) -> Self {
        Self { source, ..self }
    }

    /// Keeps the left, top, right and bottom borders at one unit a texel and stretches the rest.
    /// Borders shrink where the rectangle is too small for them.
    #[must_use]
    pub fn nine_slice(self, borders: [f32; 4]) -> Self {
        Self { borders, ..self }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.borders == [0.0; 4] && self.source == Rect { min: Vec2::ZERO, max: self.image.size() }
    }

    /// Each piece's rectangle and its texture coordinates.
    pub(super) fn patches(&self) -> impl Iterator<Item = (Rect, Rect)> {
        let [left, top, right, bottom] = self.borders;
        let (lead, trail) = (Vec2::new(left, top), Vec2::new(right, bottom));
        let cuts = |rect: Rect| {
            let fit = (rect.size() / (lead + trail).max(Vec2::splat(1e-6))).min(Vec2::ONE);
            [rect.min, rect.min + lead * fit, rect.max - trail * fit, rect.max]
        };
        let (places, uvs) = (cuts(self.rect), cuts(self.source).map(|texel| texel / self.image.size()));
        let cells = if self.borders == [0.0; 4] { 4..5 } else { 0..9 };
        let cell = |cuts: [Vec2; 4], index: usize| {
            let corner = |step: usize| Vec2::new(cuts[index % 3 + step].x, cuts[index / 3 + step].y);
            Rect { min: corner(0), max: corner(1) }
        };
        cells.map(move |index| (cell(places, index), cell(uvs, index))).filter(|(place, _)| !place.is_empty())
    }

    /// Texels a unit, where they lie thinnest.
    pub(super) fn density(&self) -> f32 {
        let stretched = (self.source.size() / self.rect.size()).min_element();
        if self.borders == [0.0; 4] { stretched } else { stretched.min(1.0) }
    }

    /// Checks it, and gives a part of a sprite sheet a bitmap of its own.
    pub(super) fn checked(mut self) -> Result<Self, &'static CanvasFault> {
        let Rect { min, max } = self.source;
        let whole = Rect { min: Vec2::ZERO, max: self.image.size() };
        if !self.rect.is_sane() {
            return Err(const { &CanvasFault::not_finite("a sprite's rectangle") });
        }
        if self.source.is_empty() || !whole.holds(self.source) {
            return Err(&CanvasFault("a sprite's source", "is empty or reaches outside its image; it is in texels"));
        }
        if !self.borders.iter().all(|border| (0.0..f32::INFINITY).contains(border)) {
            return Err(&CanvasFault("a nine-slice border", "is negative or not finite"));
        }
        if let Pixels::Bitmap(bitmap) = &mut self.image.pixels
            && self.source != whole
            && (min.round(), max.round()) == (min, max)
        {
            *bitmap = bitmap.cropped(min.as_uvec2(), max.as_uvec2());
            self.source = Rect { min: Vec2::ZERO, max: max - min };
        }
        Ok(self)
    }

    pub(super) fn color_at(&self, point: Vec2) -> Vec4 {
        let under = self.patches().find(|(place, _)| place.contains(point));
        under.map_or(Vec4::ZERO, |(place, uv)| {
            self.image.color_at(uv.min + (point - place.min) / place.size() * uv.size())
        })
    }
}
