//! Draws SVG files through the public canvas: solid fills, strokes, text outlines and clip paths.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{self, Canvas, FillRule, Rect, Shape};
use embrasure::{Color, Extent};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, Group, Node, roxmltree};

/// How deep elements may nest. The XML parser recurses, and has no limit of its own.
const MAX_NESTING: usize = 1024;
/// Room for the parsers to recurse that deep.
const PARSER_STACK_BYTES: usize = 64 << 20;
/// Clip paths can refer to each other, so a small file can describe any number of them.
const MAX_CLIP_SHAPES: usize = 1_000_000;
/// Elements that change the picture, and that usvg passes over in silence.
const SKIPPED_ELEMENTS: [&str; 7] =
    ["image", "foreignObject", "script", "animate", "animateTransform", "animateMotion", "set"];

/// Reads an SVG file onto a white canvas of `size`, centred and as large as fits.
/// Logs one warning for each feature that it leaves out.
pub fn load(path: &Path, size: Extent) -> Result<Canvas> {
    let read = || {
        let bytes = std::fs::read(path)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        std::thread::scope(|scope| {
            let parser = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
            parser.spawn_scoped(scope, || draw(&text, size))?.join().ok().context("the SVG parser failed")?
        })
    };
    let (canvas, unsupported) = read().with_context(|| path.display().to_string())?;
    for feature in unsupported {
        log::warn!("{}: not supported: {feature}", path.display());
    }
    Ok(canvas)
}

/// The canvas, and what it lacks.
fn draw(text: &str, size: Extent) -> Result<(Canvas, BTreeSet<String>)> {
    ensure!(nesting(text) <= MAX_NESTING, "the nesting of its elements is deeper than the limit of {MAX_NESTING}");
    let xml = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, xml).context("not valid XML")?;
    let skipped =
        SKIPPED_ELEMENTS.into_iter().filter(|&name| document.descendants().any(|node| node.has_tag_name(name)));
    let unsupported = skipped.map(|name| format!("<{name}>, which is left out")).collect();

    let fonts = usvg::FontdbResolver::system();
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree =
        usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &usvg::Resolvers { image_href, font: &fonts })?;

    let page = Vec2::new(tree.size().width(), tree.size().height());
    let scale = (size.as_vec2() / page).min_element();
    let mut painter = Painter { canvas: Canvas::sized(size, 1.0), unsupported, clip_shapes: 0 };
    painter.canvas.fill(Rect::EVERYTHING, Color::WHITE);
    let fit = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, (size.as_vec2() - page * scale) / 2.0);
    painter.canvas.push_transform(fit);
    painter.canvas.push_clip(Rect { min: Vec2::ZERO, max: page });
    painter.group(tree.root(), 1.0)?;
    painter.canvas.pop();
    painter.canvas.pop();
    painter.canvas.check()?;
    Ok((painter.canvas, painter.unsupported))
}

/// The deepest nesting of tags, judged without parsing.
fn nesting(xml: &str) -> usize {
    let depths = xml.split('<').skip(1).scan(0_usize, |depth, tag| {
        let self_closing = tag.contains("/>");
        match tag.chars().next() {
            Some('/') => *depth = depth.saturating_sub(1),
            Some('!' | '?') => {}
            _ => *depth += usize::from(!self_closing),
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

struct Painter {
    canvas: Canvas,
    unsupported: BTreeSet<String>,
    clip_shapes: usize,
}

impl Painter {
    fn group(&mut self, group: &Group, outer_opacity: f32) -> Result<()> {
        let opacity = group.opacity().get();
        let lacking = [
            (group.mask().is_some(), "mask, which is ignored"),
            (!group.filters().is_empty(), "filter, which is ignored"),
            (group.blend_mode() != usvg::BlendMode::Normal, "mix-blend-mode, which is ignored"),
            (opacity < 1.0 && !is_one_coat(group), "group opacity, which is applied to each shape instead"),
        ];
        self.unsupported.extend(lacking.into_iter().filter(|(used, _)| *used).map(|(_, what)| what.into()));

        self.canvas.push_transform(affine(group.transform()));
        if let Some(clip) = group.clip_path() {
            let shape = self.clip_shape(clip)?;
            self.canvas.push_mask(shape);
        }
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, outer_opacity * opacity)?,
                Node::Text(text) => self.group(text.flattened(), outer_opacity * opacity)?,
                Node::Path(path) if path.is_visible() => self.path(path, outer_opacity * opacity),
                Node::Path(_) => {}
                Node::Image(_) => _ = self.unsupported.insert("bitmap glyphs, which are left out".into()),
            }
        }
        (0..=usize::from(group.clip_path().is_some())).for_each(|_| self.canvas.pop());
        Ok(())
    }

    fn path(&mut self, path: &usvg::Path, opacity: f32) {
        let fill = path.fill().map(|fill| (inside(path), fill.paint(), fill.opacity()));
        let stroke = path.stroke().and_then(|stroke| {
            // usvg's own stroker knows SVG's dashes and miter limits.
            let (pen, matrix) = (stroke.to_tiny_skia(), self.canvas.transform().matrix2);
            let resolution = matrix.x_axis.length().max(matrix.y_axis.length());
            let dashed = pen.dash.as_ref().and_then(|dash| path.data().dash(dash, resolution));
            let outline = dashed.as_ref().unwrap_or(path.data()).stroke(&pen, resolution)?;
            Some((Shape::from(convert(&outline)), stroke.paint(), stroke.opacity()))
        });
        let coats = if path.paint_order() == usvg::PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        for (shape, paint, own_opacity) in coats.into_iter().flatten() {
            let name = match paint {
                usvg::Paint::Color(usvg::Color { red, green, blue }) => {
                    let color = Color::rgba8(*red, *green, *blue, 255).with_alpha(opacity * own_opacity.get());
                    self.canvas.fill(shape, color);
                    continue;
                }
                usvg::Paint::LinearGradient(_) => "linearGradient",
                usvg::Paint::RadialGradient(_) => "radialGradient",
                usvg::Paint::Pattern(_) => "pattern",
            };
            self.unsupported.insert(format!("{name}, which is left out"));
        }
    }

    fn clip_shape(&mut self, clip: &ClipPath) -> Result<Shape> {
        let own = self.silhouette(clip.root())?.transformed(affine(clip.transform()));
        self.within(own, clip.clip_path())
    }

    fn within(&mut self, shape: Shape, clip: Option<&ClipPath>) -> Result<Shape> {
        Ok(match clip {
            Some(clip) => shape.intersection(self.clip_shape(clip)?),
            None => shape,
        })
    }

    /// All that a group inside a clip path covers.
    fn silhouette(&mut self, group: &Group) -> Result<Shape> {
        self.clip_shapes += group.children().len();
        ensure!(self.clip_shapes <= MAX_CLIP_SHAPES, "its clip paths use more than {MAX_CLIP_SHAPES} shapes");
        let mut members = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(group) => members.push(self.silhouette(group)?),
                Node::Text(text) => members.push(self.silhouette(text.flattened())?),
                Node::Path(path) if path.is_visible() && path.fill().is_some() => members.push(inside(path)),
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        Ok(self.within(Shape::union(members), group.clip_path())?.transformed(affine(group.transform())))
    }
}

/// Whether fading each of the group's shapes is the same as fading the group.
fn is_one_coat(group: &Group) -> bool {
    matches!(group.children(), [Node::Path(path)] if path.fill().is_none() || path.stroke().is_none())
}

fn inside(path: &usvg::Path) -> Shape {
    let even_odd = path.fill().is_some_and(|fill| fill.rule() == usvg::FillRule::EvenOdd);
    Shape::path(&convert(path.data()), if even_odd { FillRule::EvenOdd } else { FillRule::NonZero })
}

fn affine(usvg::Transform { sx, ky, kx, sy, tx, ty }: usvg::Transform) -> Affine2 {
    Affine2::from_cols_array(&[sx, ky, kx, sy, tx, ty])
}

fn convert(source: &tiny_skia_path::Path) -> ui::Path {
    let point = |point: tiny_skia_path::Point| Vec2::new(point.x, point.y);
    let mut path = ui::Path::builder();
    for segment in source.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.move_to(point(to)),
            PathSegment::LineTo(to) => path.line_to(point(to)),
            PathSegment::QuadTo(control, to) => path.quadratic_to(point(control), point(to)),
            PathSegment::CubicTo(first, second, to) => path.cubic_to(point(first), point(second), point(to)),
            PathSegment::Close => path.close(),
        };
    }
    path.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unsupported(body: &str) -> String {
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{body}</svg>"#);
        draw(&svg, Extent::new(10, 10)).unwrap().1.into_iter().collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn each_feature_that_is_left_out_is_named() {
        let stops = r#"<stop offset="0"/><stop offset="1" stop-color="red"/>"#;
        let square = r#"<rect width="5" height="5" fill="white""#;
        let cases = [
            (
                "linearGradient",
                format!(r#"<linearGradient id="a">{stops}</linearGradient>{square} stroke="url(#a)"/>"#),
            ),
            (
                "radialGradient",
                format!(r#"<radialGradient id="a">{stops}</radialGradient>{square} stroke="url(#a)"/>"#),
            ),
            (
                "pattern",
                format!(r#"<pattern id="a" width="1" height="1">{square}/></pattern>{square} stroke="url(#a)"/>"#),
            ),
            ("mask", format!(r#"<mask id="a">{square}/></mask>{square} mask="url(#a)"/>"#)),
            ("filter", format!(r#"{square} filter="blur(1)"/>"#)),
            ("mix-blend-mode", format!(r#"{square} style="mix-blend-mode:multiply"/>"#)),
            ("group opacity", format!(r#"<g opacity="0.5">{square}/>{square}/></g>"#)),
            ("<image>", r#"<image href="absent.png" width="5" height="5"/>"#.into()),
            ("<foreignObject>", "<foreignObject/>".into()),
        ];
        for (name, body) in cases {
            assert!(unsupported(&body).starts_with(name), "{name}: {}", unsupported(&body));
        }
        assert_eq!(
            unsupported(&format!(r#"{square} opacity="0.5"/>{square} stroke="red" stroke-dasharray="1"/>"#)),
            ""
        );
    }

    #[test]
    fn endless_nesting_is_refused_before_the_parser_recurses() {
        let error = draw(&"<g>".repeat(1_000_000), Extent::new(10, 10)).unwrap_err();
        assert!(error.to_string().contains("nesting"), "{error}");
    }
}
