//! Turns usvg's tree into calls to a canvas.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use usvg::{ClipPath, ImageKind, ImageRendering, Node};

use super::omissions::Omissions;
use super::pictures::DecodedImages;
use super::program::{SvgCall, SvgCalls, SvgPattern, SvgProgram, SvgScope};
use super::{filters, values};
use crate::color::Color;
use crate::ui::canvas::Canvas;
use crate::ui::{Group, Paint, Path, Rect, Shape, SoftMask};

/// Dashes, markers, and clip paths and masks that refer to each other let a small file describe any number of them.
const MAX_WEIGHT: usize = 8_000_000;

pub(super) fn program(tree: &usvg::Tree, omissions: &mut Omissions) -> Result<SvgProgram, String> {
    let (clips, masks, patterns, images) = Default::default();
    let program = Converter { omissions, clips, masks, patterns, images }.page(tree)?;
    // Whatever a canvas refuses is refused now, rather than in each frame.
    let mut canvas = Canvas::new();
    canvas.clipped(Rect::default(), |canvas| program.record(canvas));
    canvas.check().map(|()| program).map_err(|error| error.to_string())
}

struct Converter<'a> {
    omissions: &'a mut Omissions,
    /// What is shared is converted once. A clip path has its weight beside it.
    clips: HashMap<*const ClipPath, (Shape, usize)>,
    masks: HashMap<*const usvg::Mask, SvgProgram>,
    patterns: HashMap<*const usvg::Pattern, Arc<SvgPattern>>,
    images: DecodedImages,
}

fn check_weight(weight: usize) -> Result<(), String> {
    if weight <= MAX_WEIGHT {
        Ok(())
    } else {
        Err(format!("its paths have more segments than the limit of {MAX_WEIGHT}"))
    }
}

impl Converter<'_> {
    fn page(&mut self, tree: &usvg::Tree) -> Result<SvgProgram, String> {
        let page = Rect::new(0.0, 0.0, tree.size().width(), tree.size().height());
        let content = self.content(tree.root())?;
        // Its blend modes must not reach what it is drawn on.
        let content = if blends(tree.root()) { content.within(SvgScope::Group(Group::new())) } else { content };
        Ok(content.within(SvgScope::Viewport(page)))
    }

    fn content(&mut self, group: &usvg::Group) -> Result<SvgProgram, String> {
        let mut calls = SvgCalls::default();
        self.children(group, &mut calls).map(|()| calls.finish())
    }

    fn children(&mut self, group: &usvg::Group, calls: &mut SvgCalls) -> Result<(), String> {
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, calls)?,
                Node::Text(text) => self.group(text.flattened(), calls)?,
                Node::Path(path) if path.is_visible() => self.path(path, calls)?,
                Node::Image(image) if image.is_visible() => self.image(image, calls)?,
                Node::Path(_) | Node::Image(_) => {}
            }
            check_weight(calls.weight)?;
        }
        Ok(())
    }

    fn group(&mut self, group: &usvg::Group, calls: &mut SvgCalls) -> Result<(), String> {
        let mut scopes = Vec::new();
        scopes
            .extend((!group.transform().is_identity()).then(|| SvgScope::Transform(values::affine(group.transform()))));
        let (opacity, blend) = (group.opacity().get(), values::blend_mode(&group.blend_mode().to_string()));
        let joined = Group::new().opacity(opacity).blend(blend);
        // The clip goes outside, where it also bounds the layer.
        if let Some(clip) = group.clip_path() {
            scopes.push(SvgScope::Clip(self.clip(clip, &mut calls.weight)?));
        }
        scopes.extend(
            (joined != Group::new() || (group.should_isolate() && blends(group))).then_some(SvgScope::Group(joined)),
        );
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            let mode = if mask.kind() == usvg::MaskType::Alpha { SoftMask::alpha() } else { SoftMask::luminance() };
            scopes.push(SvgScope::SoftMask(mode, self.mask(mask)?));
        }
        let count = scopes.len();
        scopes.into_iter().for_each(|scope| calls.add(SvgCall::Push(scope)));
        if group.filters().is_empty() {
            self.children(group, calls)?;
        } else {
            let source = self.content(group)?;
            calls.add(SvgCall::Run(filters::apply(group.filters(), source, self.omissions)));
        }
        (0..count).for_each(|_| calls.add(SvgCall::Pop));
        Ok(())
    }

    fn path(&mut self, source: &usvg::Path, calls: &mut SvgCalls) -> Result<(), String> {
        let path = values::path(source.data());
        calls.weight += source.data().len();
        let fill =
            source.fill().map(|fill| (Shape::path(&path, values::fill_rule(fill)), fill.paint(), fill.opacity()));
        let stroke = source.stroke().map(|stroke| {
            let path =
                stroke.dasharray().map_or_else(|| path.clone(), |dashes| path.dashed(dashes, stroke.dashoffset()));
            calls.weight += 2 * path.dash_count() as usize;
            (Shape::stroke(&path, values::pen(stroke)), stroke.paint(), stroke.opacity())
        });
        let hard = !source.rendering_mode().use_shape_antialiasing();
        hard.then(|| calls.add(SvgCall::Push(SvgScope::HardEdges)));
        let coats =
            if source.paint_order() == usvg::PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        for (shape, paint, opacity) in coats.into_iter().flatten() {
            let tint = Color::WHITE.with_alpha(opacity.get());
            calls.add(match paint {
                usvg::Paint::Color(color) => SvgCall::Fill(shape, values::color(*color, opacity.get()).into()),
                usvg::Paint::LinearGradient(linear) => {
                    SvgCall::Fill(shape, Paint::new(tint).gradient(&values::linear_gradient(linear)))
                }
                usvg::Paint::RadialGradient(radial) => {
                    SvgCall::Fill(shape, Paint::new(tint).gradient(&values::radial_gradient(radial)))
                }
                usvg::Paint::Pattern(pattern) => SvgCall::FillWithPattern(shape, tint, self.pattern(pattern)?),
            });
        }
        hard.then(|| calls.add(SvgCall::Pop));
        Ok(())
    }

    fn image(&mut self, source: &usvg::Image, calls: &mut SvgCalls) -> Result<(), String> {
        let bytes = match source.kind() {
            ImageKind::SVG(tree) => return self.page(tree).map(|page| calls.add(SvgCall::Run(page))),
            ImageKind::JPEG(bytes) | ImageKind::PNG(bytes) | ImageKind::GIF(bytes) | ImageKind::WEBP(bytes) => bytes,
        };
        match self.images.get(bytes) {
            Ok(image) => {
                let blocky = [ImageRendering::OptimizeSpeed, ImageRendering::CrispEdges, ImageRendering::Pixelated];
                let image = if blocky.contains(&source.rendering_mode()) { image.pixelated() } else { image };
                let area = Rect::new(0.0, 0.0, source.size().width(), source.size().height());
                calls.add(SvgCall::Fill(outline(area), Paint::new(Color::WHITE).stretched(image, area)));
            }
            Err(why) => self.omissions.note(format!("an <image>, which is left out: {why}")),
        }
        Ok(())
    }

    fn pattern(&mut self, source: &usvg::Pattern) -> Result<Arc<SvgPattern>, String> {
        if let Some(known) = self.patterns.get(&std::ptr::from_ref(source)) {
            return Ok(known.clone());
        }
        let tile = values::rect(source.rect());
        let placement = values::affine(source.transform()) * Affine2::from_translation(tile.min);
        let size = Vec2::new(source.rect().width(), source.rect().height());
        let pattern = Arc::new(SvgPattern { size, placement, content: self.content(source.root())? });
        Ok(self.patterns.entry(source).or_insert(pattern).clone())
    }

    fn mask(&mut self, mask: &usvg::Mask) -> Result<SvgProgram, String> {
        if let Some(known) = self.masks.get(&std::ptr::from_ref(mask)) {
            return Ok(known.clone());
        }
        let mut source = self.content(mask.root())?;
        if mask.color_interpolation() == usvg::ColorInterpolation::LinearRGB && mask.kind() == usvg::MaskType::Luminance
        {
            source = filters::to_linear_light(source);
        }
        // Where the region hides nothing, leaving it out lets a simple mask do without a layer.
        let (region, drawn) = (values::rect(mask.rect()), mask.root().layer_bounding_box().map(values::rect));
        if drawn.is_none_or(|drawn| drawn.intersection(region) != drawn) {
            source = source.within(SvgScope::Clip(outline(region)));
        }
        Ok(self.masks.entry(mask).or_insert(source).clone())
    }

    fn clip(&mut self, clip: &ClipPath, weight: &mut usize) -> Result<Shape, String> {
        if !self.clips.contains_key(&std::ptr::from_ref(clip)) {
            let mut own = 1;
            let shape = self.silhouette(clip.root(), &mut own)?.transformed(values::affine(clip.transform()));
            let shape = self.within(shape, clip.clip_path(), &mut own)?;
            self.clips.insert(clip, (shape, own));
        }
        let (shape, own) = &self.clips[&std::ptr::from_ref(clip)];
        *weight += own;
        check_weight(*weight).map(|()| shape.clone())
    }

    fn within(&mut self, shape: Shape, clip: Option<&ClipPath>, weight: &mut usize) -> Result<Shape, String> {
        Ok(match clip {
            Some(clip) => shape.intersection(self.clip(clip, weight)?),
            None => shape,
        })
    }

    /// All that a group inside a clip path covers.
    fn silhouette(&mut self, group: &usvg::Group, weight: &mut usize) -> Result<Shape, String> {
        let mut members = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(group) => members.push(self.silhouette(group, weight)?),
                Node::Text(text) => members.push(self.silhouette(text.flattened(), weight)?),
                Node::Path(path) if path.is_visible() => {
                    *weight += path.data().len();
                    members.extend(
                        path.fill().map(|fill| Shape::path(&values::path(path.data()), values::fill_rule(fill))),
                    );
                }
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        Ok(self
            .within(Shape::union(members), group.clip_path(), weight)?
            .transformed(values::affine(group.transform())))
    }
}

/// As a path, whose edges are smooth even while it is upright.
fn outline(Rect { min, max }: Rect) -> Shape {
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
    Path::polygon(corners.map(|corner| corner.clamp(Rect::EVERYTHING.min, Rect::EVERYTHING.max))).into()
}

/// Whether something in the group blends with what lies under it there.
fn blends(group: &usvg::Group) -> bool {
    group.children().iter().any(|node| {
        matches!(node, Node::Group(inner) if inner.blend_mode() != usvg::BlendMode::Normal || (!inner.should_isolate() && blends(inner)))
    })
}
