//! Records UI nodes onto a canvas.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{
    self, Blend, Canvas, Clip, Font, Group, Image, Mask, Paint, Rect, Shape, SoftMask, Sprite, Stroke, Text,
};
use embrasure::{Color, ColorMask, Extent, StencilFace, Svg};
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{ImageNode, MaskMode, TextNode, UiNode};
use crate::scene::{Source, read_bytes};

/// Of an image or a font.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Draws the `ui` of the scene in `source`, reading the files that it names.
pub fn build_canvas(nodes: &[UiNode], source: &Source) -> Result<Canvas> {
    let (canvas, images, fonts, drawings, trail) = Default::default();
    let mut painter = Painter { canvas, source, images, fonts, drawings, trail };
    painter.nodes(nodes).map_err(|error| {
        let steps: Vec<_> = painter.trail.iter().map(|index| format!("[{index}]")).collect();
        source.error(&format!("ui{}", steps.join(".children")), format_args!("{error:#}"))
    })?;
    Ok(painter.canvas)
}

/// An SVG file on its own, centred on a canvas of `size` and as large as fits.
pub fn svg_canvas(path: &Path, size: Extent) -> Result<Canvas> {
    let mut canvas = Canvas::sized(size, 1.0);
    load_svg(path)?.draw(&mut canvas, Rect { min: Vec2::ZERO, max: size.as_vec2() });
    canvas.check().with_context(|| path.display().to_string())?;
    Ok(canvas)
}

fn load_svg(path: &Path) -> Result<Svg> {
    let svg = Svg::load(path)?;
    svg.warnings().iter().for_each(|warning| log::warn!("{}: not supported: {warning}", path.display()));
    Ok(svg)
}

/// What a node paints, or masks with.
struct Figure {
    shape: Shape,
    drawing: Option<(Svg, Rect)>,
    paint: Option<Paint>,
}

impl Figure {
    fn draw(&self, canvas: &mut Canvas, paint: Option<Paint>) {
        match (&self.drawing, paint) {
            (Some((svg, place)), None) => svg.draw(canvas, *place),
            (Some((svg, place)), Some(paint)) => {
                canvas.soft_masked(
                    SoftMask::alpha(),
                    |source| svg.draw(source, *place),
                    |canvas| canvas.fill(place.inset(-1.0), paint),
                );
            }
            (None, Some(paint)) => canvas.fill(&self.shape, paint),
            (None, None) => {}
        }
    }
}

struct Painter<'a> {
    canvas: Canvas,
    source: &'a Source,
    images: HashMap<PathBuf, Image>,
    fonts: HashMap<PathBuf, Font>,
    drawings: HashMap<PathBuf, Svg>,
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
        let (figure, group) = (self.figure(node)?, group(node)?);
        let (canvas, mut pushes) = (&mut self.canvas, 2);
        canvas.push_layer(node.layer);
        canvas.push_transform(node.transform.as_ref().map_or(Affine2::IDENTITY, Affine2::from_cols_array));
        if node.escape {
            canvas.push_escape();
            pushes += 1;
        }
        if group != Group::new() {
            canvas.push_group(group);
            pushes += 1;
        }
        canvas.blur_backdrop(&figure.shape, node.backdrop_blur);
        if node.mask.is_none_or(|mask| mask.show) {
            figure.draw(canvas, figure.paint.clone());
        }
        if let Some(clip) = node.clip {
            canvas.push_clip(Clip::new(rect(clip)).softness(node.clip_softness.into()));
            pushes += 1;
        }
        match node.mask {
            Some(options) if options.mode == MaskMode::Shape && figure.drawing.is_none() => {
                let mask =
                    Mask::new(figure.shape).feather(options.feather).alpha_cutoff(options.alpha_cutoff.unwrap_or(0.5));
                canvas.push_mask(if options.invert { mask.inverted() } else { mask });
                pushes += 1;
            }
            Some(options) => {
                ensure!(options.feather == 0.0, "only a mask by its shape can be feathered");
                let mode = if options.mode == MaskMode::Luminance { SoftMask::luminance() } else { SoftMask::alpha() };
                let paint = figure.paint.clone().or(figure.drawing.is_none().then(|| Color::WHITE.into()));
                let source = |canvas: &mut Canvas| figure.draw(canvas, paint);
                canvas.push_soft_mask(if options.invert { mode.inverted() } else { mode }, source);
                pushes += 1;
                return Ok(pushes);
            }
            None => {}
        }
        if node.group {
            canvas.push_group(Group::new());
            pushes += 1;
        }
        Ok(pushes)
    }

    fn figure(&mut self, node: &UiNode) -> Result<Figure> {
        let (mut shape, mut drawing) = (self.shape(node)?, None);
        if let Some(svg) = &node.svg {
            let path = self.source.resolve(&svg.file);
            let loaded = self.drawings.get(&path).cloned().map_or_else(|| load_svg(&path), Ok)?;
            let place = svg.rect.map_or(Rect { min: Vec2::ZERO, max: loaded.size() }, rect);
            (shape, drawing) = (place.into(), Some((self.drawings.entry(path).or_insert(loaded).clone(), place)));
        }
        ensure!(node.gradient.is_none() || node.tiles.is_none(), "a node can have only one of gradient and tiles");
        let mut paint = paint(node);
        if let Some(gradient) = &node.gradient {
            let gradient = gradient.build()?;
            paint = paint.map(|paint| paint.gradient(&gradient));
        }
        if let Some(tiles) = &node.tiles {
            let image = load_once(&mut self.images, self.source.resolve(&tiles.file), decode_image)?;
            let tile = tiles.rect.map_or(Rect { min: Vec2::ZERO, max: image.size() }, rect);
            paint = paint.map(|paint| paint.tiled(&if tiles.pixelated { image.pixelated() } else { image }, tile));
        }
        Ok(Figure { shape, drawing, paint })
    }

    /// Empty for a node that has none.
    fn shape(&mut self, node: &UiNode) -> Result<Shape> {
        let UiNode { rect: rectangle, ellipse, path, image, text, .. } = node;
        let given = [
            rectangle.is_some(),
            ellipse.is_some(),
            path.is_some(),
            image.is_some(),
            text.is_some(),
            node.svg.is_some(),
        ];
        ensure!(
            given.into_iter().filter(|&given| given).count() <= 1,
            "a node can have only one of rect, ellipse, path, image, text and svg"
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
            let outline = if node.dash.is_empty() { outline } else { outline.dashed(&node.dash, node.dash_offset) };
            Shape::stroke(&outline, Stroke::new(width).cap(node.cap.into()).join(node.join.into()))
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
    let visible = node.color.is_some()
        || node.gradient.is_some()
        || node.tiles.is_some()
        || node.image.is_some()
        || node.text.is_some();
    let paint = Paint::new(node.color.map_or(Color::WHITE, |color| color.0))
        .blend(if node.additive { Blend::Additive } else { Blend::Normal })
        .alpha_cutoff(node.alpha_cutoff)
        .color_mask(if visible { node.color_mask.0 } else { ColorMask::NONE });
    match node.stencil {
        Some(stencil) => Some(paint.stencil(StencilFace::from(stencil).into())),
        None => visible.then_some(paint),
    }
}

fn group(node: &UiNode) -> Result<Group> {
    let (opacity, shadow) = (node.opacity.unwrap_or(1.0), node.shadow.as_deref());
    ensure!((0.0..=1.0).contains(&opacity), "opacity is {opacity}, but must be from 0 to 1");
    let least = node.blur.min(node.backdrop_blur).min(shadow.map_or(0.0, |shadow| shadow.blur));
    ensure!(least >= 0.0, "a blur is {least}, but cannot be below 0");
    let group = Group::new().opacity(opacity).blend(node.blend.into()).blur(node.blur);
    Ok(shadow.map_or(group, |shadow| shadow.under(group)))
}
