//! What a canvas paints, and with what.

use std::mem::MaybeUninit;

use embrasure::Color;
use embrasure::glam::Vec2;
use embrasure::ui::{Blend, FillRule, Gradient, LineCap, LineJoin, Paint, Path, Rect, Shape, Sprite, Stroke};

use crate::error::{Result, invalid};
use crate::handles::Handle;
use crate::images::EmbImage;
use crate::paths::EmbPath;
use crate::pointers::{Choice, Growing, choice, read, read_if_given, slice};
use crate::text::{EmbText, paragraph};
use crate::values::{EmbColor, EmbRect, EmbVec2};

/// Which of a shape's fields describe it.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmbShapeKind {
    /// Its `rect`, with corners of `radius`.
    Rect = 0,
    /// The ellipse that fits its `rect`.
    Ellipse = 1,
    /// Its `path`.
    Path = 2,
    /// Its `image`, stretched over its `rect`.
    Image = 3,
    /// Its `text`.
    Text = 4,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbShapeKind {
    const COUNT: u32 = 5;
}

/// A region of the canvas, to paint or to mask with.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbShape {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// What it is.
    pub kind: MaybeUninit<EmbShapeKind>,
    /// The box of a rectangle, an ellipse or an image.
    pub rect: EmbRect,
    /// Of a rectangle's corners.
    pub radius: f32,
    /// Makes it a line of this width along the rectangle, the ellipse or the path (it is filled).
    pub stroke_width: f32,
    /// Whether that line's ends and corners are round, rather than flat and pointed.
    pub round_stroke: bool,
    /// Whether a path is filled by the even-odd rule, rather than the non-zero one.
    pub even_odd: bool,
    /// A path's outline.
    pub path: EmbPath,
    /// An image's picture.
    pub image: EmbImage,
    /// The part of it to show, in texels (all).
    pub source: EmbRect,
    /// Its left, top, right and bottom borders, which keep their size while the rest stretches.
    pub nine_slice: [f32; 4],
    /// A text's paragraph.
    pub text: *const EmbText,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbShape {}

impl EmbShape {
    fn stroked(&self, path: &Path) -> Shape {
        let pen = Stroke::new(self.stroke_width);
        Shape::stroke(path, if self.round_stroke { pen.cap(LineCap::Round).join(LineJoin::Round) } else { pen })
    }

    fn sprite(&self) -> Result<Sprite> {
        let sprite = Sprite::new(&self.image.get()?.image, self.rect.into());
        let sprite = if self.source == EmbRect::default() { sprite } else { sprite.source(self.source.into()) };
        Ok(if self.nine_slice == [0.0; 4] { sprite } else { sprite.nine_slice(self.nine_slice) })
    }
}

pub(crate) unsafe fn shape(desc: *const EmbShape) -> Result<Shape> {
    use EmbShapeKind as Kind;
    // SAFETY: the caller's promise.
    let (desc, kind) = unsafe { read(desc).and_then(|desc| Ok((desc, choice(desc.kind)?))) }?;
    let (rect, rule) = (Rect::from(desc.rect), if desc.even_odd { FillRule::EvenOdd } else { FillRule::NonZero });
    Ok(match (kind, desc.stroke_width != 0.0) {
        (Kind::Rect, false) if desc.radius == 0.0 => Shape::rect(rect),
        (Kind::Rect, false) => Shape::rounded_rect(rect, desc.radius),
        (Kind::Rect, true) => desc.stroked(&Path::rounded_rect(rect, Vec2::splat(desc.radius))),
        (Kind::Ellipse, false) => Shape::ellipse(rect),
        (Kind::Ellipse, true) => desc.stroked(&Path::rounded_rect(rect, rect.size() / 2.0)),
        (Kind::Path, false) => Shape::path(&*desc.path.get()?, rule),
        (Kind::Path, true) => desc.stroked(&*desc.path.get()?),
        (Kind::Image, false) => desc.sprite()?.into(),
        // SAFETY: as above.
        (Kind::Text, false) => unsafe { paragraph(desc.text) }?.into(),
        (Kind::Image | Kind::Text, true) => return Err(invalid("an image or a text cannot have a stroke_width")),
    })
}

/// One colour of a gradient.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbStop {
    /// How far along it is, from 0 to 1.
    pub offset: f32,
    /// Its colour.
    pub color: EmbColor,
}

/// How a shape is painted. It tints an image or a text. Wherever one is taken, null is plain white.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbPaint {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Its colour, unless it has stops. Transparent paint with an id makes an invisible target.
    pub color: EmbColor,
    /// A gradient's colours.
    pub stops: *const EmbStop,
    /// How many there are.
    pub stop_count: usize,
    /// Where the gradient starts.
    pub from: EmbVec2,
    /// Where it ends.
    pub to: EmbVec2,
    /// Whether it runs in circles about its start, rather than along a line.
    pub radial: bool,
    /// Whether it adds light to what is under it, rather than covering that.
    pub additive: bool,
    /// Names the draw for `emb_hit_test` (points pass through it).
    pub id: u64,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbPaint {}

pub(crate) unsafe fn paint(desc: *const EmbPaint) -> Result<Paint> {
    // SAFETY: the caller's promise.
    let Some(desc) = unsafe { read_if_given(desc) }? else { return Ok(Color::WHITE.into()) };
    // SAFETY: as above.
    let stops = unsafe { slice("stops", desc.stops, desc.stop_count) }?;
    let (stops, from, to) =
        (stops.iter().map(|stop| (stop.offset, stop.color.into())), desc.from.into(), desc.to.into());
    let paint = match desc.radial {
        _ if desc.stop_count == 0 => Paint::new(desc.color.into()),
        false => Gradient::linear(from, to, stops).into(),
        true => Gradient::radial(from, from.distance(to), stops).into(),
    };
    let paint = paint.blend(if desc.additive { Blend::Additive } else { Blend::Normal });
    Ok(if desc.id == 0 { paint } else { paint.id(desc.id) })
}
