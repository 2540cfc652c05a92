//! Records UI nodes onto a canvas.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{self, Blend, Canvas, Clip, Font, Image, Mask, Paint, Rect, Shape, Sprite, Text};
use embrasure::{Color, ColorMask, Extent, StencilFace};
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{ImageNode, TextNode, UiNode};
use crate::scene::{Source, read_bytes};

/// Of an image or a font.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Draws the `ui` of the scene in `source`, reading the files that it names.
pub fn build_canvas(nodes: &[UiNode], source: &Source) -> Result<Canvas> {
    let mut painter =
        Painter { canvas: Canvas::new(), source, images: HashMap::new(), fonts: HashMap::new(), trail: Vec::new() };
    painter.nodes(nodes).map_err(|error| {
        let steps: Vec<_> = painter.trail.iter().map(|index| format!("[{index}]")).collect();
        source.error(&format!("ui{}", steps.join(".children")), format_args!("{error:#}"))
    })?;
    Ok(painter.canvas)
}

struct Painter<'a> {
    canvas: Canvas,
    source: &'a Source,
    images: HashMap<PathBuf, Image>,
    fonts: HashMap<PathBuf, Font>,
    /// The indices that lead to the current node.
    trail: Vec<usize>,
}

fn rect([x, y, width, height]: [f32; 4]) -> Rect {
    Rect::new(x, y, width, height)
}

impl Painter<'_> {
    fn nodes(&mut self, nodes: &[UiNode]) -> Result<()> {
        for (index, node) in nodes.iter().enumerate() {
            self.trail.push(index);
            let pushes = self.open(node)?;
            self.canvas.fault().cloned().map_or(Ok(()), Err)?;
            self.nodes(&node.children)?;
            (0..pushes).for_each(|_| self.canvas.pop());
            self.trail.pop();
        }
        Ok(())
    }

    /// Paints the node and sets the scene for its children. Returns how many pushes that took.
    fn open(&mut self, node: &UiNode) -> Result<usize> {
        let shape = self.shape(node)?;
        let canvas = &mut self.canvas;
        canvas.push_layer(node.layer);
        canvas.push_transform(node.transform.as_ref().map_or(Affine2::IDENTITY, Affine2::from_cols_array));
        if node.escape {
            canvas.push_escape();
        }
        if let Some(paint) = paint(node).filter(|_| node.mask.is_none_or(|mask| mask.show)) {
            canvas.fill(&shape, paint);
        }
        if let Some(options) = node.mask {
            let mask = Mask::new(shape).feather(options.feather).alpha_cutoff(options.alpha_cutoff.unwrap_or(0.5));
            canvas.push_mask(if options.invert { mask.inverted() } else { mask });
        }
        if let Some(clip) = node.clip {
            canvas.push_clip(Clip::new(rect(clip)).softness(node.clip_softness.into()));
        }
        Ok(2 + usize::from(node.escape) + usize::from(node.mask.is_some()) + usize::from(node.clip.is_some()))
    }

    /// Empty for a node that has none.
    fn shape(&mut self, node: &UiNode) -> Result<Shape> {
        let UiNode { rect: rectangle, ellipse, path, image, text, .. } = node;
        let given = [rectangle.is_some(), ellipse.is_some(), path.is_some(), image.is_some(), text.is_some()];
        ensure!(
            given.into_iter().filter(|&given| given).count() <= 1,
            "a node can have only one of rect, ellipse, path, image and text"
        );
        Ok(if let Some(width) = node.stroke {
            let outline = match (rectangle.map(rect), ellipse.map(rect), path) {
                (Some(rect), ..) => {
                    ui::Path::rounded_rect(rect, Vec2::splat(node.radius.min(rect.size().min_element() / 2.0)))
                }
                (_, Some(rect), _) => ui::Path::rounded_rect(rect, rect.size() / 2.0),
                (.., Some(path)) => path.0.clone(),
                _ => bail!("stroke needs a rect, an ellipse or a path"),
            };
            Shape::stroke(&outline, width)
        } else if let Some(ellipse) = *ellipse {
            Shape::ellipse(rect(ellipse))
        } else if let Some(path) = path {
            Shape::path(&path.0, node.fill_rule.into())
        } else if let Some(image) = image {
            self.sprite(image)?.into()
        } else if let Some(text) = text {
            self.text(text)?.into()
        } else {
            Shape::rounded_rect(rectangle.map(rect).unwrap_or_default(), node.radius)
        })
    }

    fn sprite(&mut self, node: &ImageNode) -> Result<Sprite> {
        let image = load_once(&mut self.images, self.source.resolve(&node.file), decode_image)?;
        let source = node.source.map_or(Rect { min: Vec2::ZERO, max: image.size() }, rect);
        let place = node.rect.map_or(Rect { min: Vec2::ZERO, max: source.size() }, rect);
        let image = if node.pixelated { image.pixelated() } else { image };
        Ok(Sprite::new(&image, place).source(source).nine_slice(node.nine_slice))
    }

    fn text(&mut self, node: &TextNode) -> Result<Text> {
        let mut text = Text::new(&node.content, node.size.unwrap_or(16.0)).at(node.position.into());
        if let Some(file) = &node.font {
            let read = |bytes| Ok(Font::from_bytes(bytes)?);
            text = text.font(&load_once(&mut self.fonts, self.source.resolve(file), read)?);
        }
        if let Some(width) = node.width {
            text = text.wrap(width);
        }
        if let Some(multiple) = node.line_height {
            text = text.line_height(multiple);
        }
        Ok(text.align(node.align.into()))
    }
}

fn load_once<T: Clone>(
    loaded: &mut HashMap<PathBuf, T>,
    path: PathBuf,
    load: impl Fn(Vec<u8>) -> Result<T>,
) -> Result<T> {
    if let Some(known) = loaded.get(&path) {
        return Ok(known.clone());
    }
    let fresh = load(read_bytes(&path, MAX_FILE_BYTES)?).with_context(|| path.display().to_string())?;
    Ok(loaded.entry(path).or_insert(fresh).clone())
}

fn decode_image(bytes: Vec<u8>) -> Result<Image> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder().context("this is not a whole PNG or JPEG file")?;
    let ((width, height), limit) = (decoder.dimensions(), Extent::MAX_SIDE);
    ensure!(width.max(height) <= limit, "the image is {width}x{height}, and the limit is {limit} a side");
    let orientation = decoder.orientation()?;
    let mut pixels = DynamicImage::from_decoder(decoder).context("the image is damaged or cut short")?;
    pixels.apply_orientation(orientation);
    Ok(Image::new(Extent::new(pixels.width(), pixels.height()), &pixels.into_rgba8())?)
}

fn paint(node: &UiNode) -> Option<Paint> {
    let visible = node.color.is_some() || node.image.is_some() || node.text.is_some();
    let paint = Paint::new(node.color.map_or(Color::WHITE, |color| color.0))
        .blend(if node.additive { Blend::Additive } else { Blend::Normal })
        .alpha_cutoff(node.alpha_cutoff)
        .color_mask(if visible { node.color_mask.0 } else { ColorMask::NONE });
    match node.stencil {
        Some(stencil) => Some(paint.stencil(StencilFace::from(stencil).into())),
        None => visible.then_some(paint),
    }
}
