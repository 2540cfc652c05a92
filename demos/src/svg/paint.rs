//! Records usvg's tree on a canvas.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{self, Canvas, FillRule, LineCap, LineJoin, Rect, Shape, Stroke};
use embrasure::{Color, Extent};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, Group, Node};

/// Dashes, markers and clip paths that refer to each other let a small file describe any number of them.
const MAX_SEGMENTS: usize = 8_000_000;
/// The outline of a longer stroke, as in a chart, may cross itself too often to be filled.
const LONGEST_OUTLINED_STROKE: usize = 256;
/// Dashes add no crossings, but their outlines take far more memory than they do.
const MOST_OUTLINED_DASHES: usize = 10_000;

/// The picture, centred on white and as large as fits, and what it lacks.
pub fn paint(tree: &usvg::Tree, size: Extent) -> Result<(Canvas, BTreeSet<String>)> {
    let page = Vec2::new(tree.size().width(), tree.size().height());
    let scale = (size.as_vec2() / page).min_element();
    let mut painter = Painter { canvas: Canvas::sized(size, 1.0), ..Painter::default() };
    painter.canvas.fill(Rect::EVERYTHING, Color::WHITE);
    let fit = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, (size.as_vec2() - page * scale) / 2.0);
    painter.canvas.push_transform(fit);
    painter.canvas.push_clip(Rect { min: Vec2::ZERO, max: page });
    painter.groups(&[tree.root()], 1.0)?;
    painter.canvas.pop();
    painter.canvas.pop();
    painter.canvas.check()?;
    Ok((painter.canvas, painter.unsupported))
}

#[derive(Default)]
struct Painter {
    canvas: Canvas,
    unsupported: BTreeSet<String>,
    /// The shape of each clip path that has been met, and its number of segments.
    clips: HashMap<*const ClipPath, (Shape, usize)>,
    segments: usize,
}

impl Painter {
    /// Paints groups that have the same transform and clip path, under one mask.
    fn groups(&mut self, groups: &[&Group], opacity: f32) -> Result<()> {
        let Some(first) = groups.first() else { return Ok(()) };
        self.canvas.push_transform(affine(first.transform()));
        if let Some(clip) = first.clip_path() {
            let shape = self.clip_shape(clip)?;
            self.canvas.push_mask(shape);
        }
        groups.iter().try_for_each(|group| self.children(group, opacity))?;
        (0..=usize::from(first.clip_path().is_some())).for_each(|_| self.canvas.pop());
        Ok(())
    }

    fn children(&mut self, group: &Group, outer_opacity: f32) -> Result<()> {
        let lacking = [
            (group.mask().is_some(), "mask, which is ignored"),
            (!group.filters().is_empty(), "filter, which is ignored"),
            (group.blend_mode() != usvg::BlendMode::Normal, "mix-blend-mode, which is ignored"),
            (
                group.opacity().get() < 1.0 && !is_one_coat(group),
                "group opacity, which is applied to each shape instead",
            ),
        ];
        self.unsupported.extend(lacking.into_iter().filter(|(used, _)| *used).map(|(_, what)| what.into()));

        let opacity = outer_opacity * group.opacity().get();
        let placing =
            |node: &Node| as_group(node).map(|group| (group.transform(), group.clip_path().map(std::ptr::from_ref)));
        // Plotting programs put the same clip path on each of thousands of shapes.
        for run in group.children().chunk_by(|a, b| placing(a).is_some() && placing(a) == placing(b)) {
            match &run[0] {
                Node::Group(_) | Node::Text(_) => {
                    self.groups(&Vec::from_iter(run.iter().filter_map(as_group)), opacity)?
                }
                Node::Path(path) if path.is_visible() => self.path(path, opacity)?,
                Node::Path(_) => {}
                Node::Image(_) => _ = self.unsupported.insert("bitmap glyphs, which are left out".into()),
            }
        }
        Ok(())
    }

    fn path(&mut self, path: &usvg::Path, opacity: f32) -> Result<()> {
        self.count(path.data().len())?;
        let fill = path.fill().map(|fill| (inside(path), fill.paint(), fill.opacity()));
        let stroke = match path.stroke() {
            Some(stroke) => self.stroke(path.data(), stroke)?.map(|shape| (shape, stroke.paint(), stroke.opacity())),
            None => None,
        };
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
        Ok(())
    }

    fn stroke(&mut self, path: &tiny_skia_path::Path, stroke: &usvg::Stroke) -> Result<Option<Shape>> {
        let (pen, matrix) = (stroke.to_tiny_skia(), self.canvas.transform().matrix2);
        let resolution = matrix.x_axis.length().max(matrix.y_axis.length());
        let long = path.len() > LONGEST_OUTLINED_STROKE;
        let dashed = pen.dash.as_ref().map(|dash| path.dash(dash, resolution));
        let Some(path) = dashed.as_ref().map_or(Some(path), Option::as_ref) else { return Ok(None) };
        if dashed.is_some() {
            self.count(path.len())?;
        }
        Ok(if long || path.len() > 2 * MOST_OUTLINED_DASHES {
            Some(Shape::stroke(&convert(path), canvas_pen(stroke)))
        } else {
            // usvg's own stroker knows all of SVG's joins, and keeps wide curves exact.
            path.stroke(&pen, resolution).map(|outline| convert(&outline).into())
        })
    }

    fn count(&mut self, segments: usize) -> Result<()> {
        self.segments += segments;
        ensure!(self.segments <= MAX_SEGMENTS, "its paths have more segments than the limit of {MAX_SEGMENTS}");
        Ok(())
    }

    fn clip_shape(&mut self, clip: &ClipPath) -> Result<Shape> {
        if let Some((shape, segments)) = self.clips.get(&std::ptr::from_ref(clip)).cloned() {
            return self.count(segments).map(|()| shape);
        }
        let before = self.segments;
        let own = self.silhouette(clip.root())?.transformed(affine(clip.transform()));
        let shape = self.within(own, clip.clip_path())?;
        self.clips.insert(clip, (shape.clone(), self.segments - before));
        Ok(shape)
    }

    fn within(&mut self, shape: Shape, clip: Option<&ClipPath>) -> Result<Shape> {
        Ok(match clip {
            Some(clip) => shape.intersection(self.clip_shape(clip)?),
            None => shape,
        })
    }

    /// All that a group inside a clip path covers.
    fn silhouette(&mut self, group: &Group) -> Result<Shape> {
        let mut members = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(group) => members.push(self.silhouette(group)?),
                Node::Text(text) => members.push(self.silhouette(text.flattened())?),
                Node::Path(path) if path.is_visible() && path.fill().is_some() => {
                    self.count(path.data().len())?;
                    members.push(inside(path));
                }
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        Ok(self.within(Shape::union(members), group.clip_path())?.transformed(affine(group.transform())))
    }
}

fn as_group(node: &Node) -> Option<&Group> {
    match node {
        Node::Group(group) => Some(group),
        Node::Text(text) => Some(text.flattened()),
        Node::Path(_) | Node::Image(_) => None,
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

fn canvas_pen(stroke: &usvg::Stroke) -> Stroke {
    let cap = match stroke.linecap() {
        usvg::LineCap::Butt => LineCap::Butt,
        usvg::LineCap::Round => LineCap::Round,
        usvg::LineCap::Square => LineCap::Square,
    };
    let join = match stroke.linejoin() {
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => LineJoin::Miter,
        usvg::LineJoin::Round => LineJoin::Round,
        usvg::LineJoin::Bevel => LineJoin::Bevel,
    };
    Stroke::new(stroke.width().get()).cap(cap).join(join).miter_limit(stroke.miterlimit().get())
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
