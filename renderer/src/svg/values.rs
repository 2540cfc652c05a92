//! usvg's values as the canvas's.

use glam::{Affine2, Vec2};
use usvg::tiny_skia_path::{self, PathSegment};

use crate::color::Color;
use crate::gpu::Wrap;
use crate::ui::{BlendMode, FillRule, Gradient, LineCap, LineJoin, Path, Rect, Stroke};

/// Into how many steps a gradient that is mixed in linear light is cut, between two stops.
const LINEAR_STEPS: u8 = 32;

pub(super) fn affine(usvg::Transform { sx, ky, kx, sy, tx, ty }: usvg::Transform) -> Affine2 {
    Affine2::from_cols_array(&[sx, ky, kx, sy, tx, ty])
}

pub(super) fn rect(rect: usvg::NonZeroRect) -> Rect {
    Rect::new(rect.x(), rect.y(), rect.width(), rect.height())
}

pub(super) fn color(usvg::Color { red, green, blue }: usvg::Color, opacity: f32) -> Color {
    Color::rgba8(red, green, blue, u8::MAX).with_alpha(opacity)
}

pub(super) fn path(source: &tiny_skia_path::Path) -> Path {
    // SVG allows what a canvas refuses, and so far out nothing shows either way.
    let point =
        |point: tiny_skia_path::Point| Vec2::new(point.x, point.y).clamp(Rect::EVERYTHING.min, Rect::EVERYTHING.max);
    let mut path = Path::builder();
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

pub(super) fn fill_rule(fill: &usvg::Fill) -> FillRule {
    if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero }
}

pub(super) fn pen(stroke: &usvg::Stroke) -> Stroke {
    let cap = match stroke.linecap() {
        usvg::LineCap::Butt => LineCap::Butt,
        usvg::LineCap::Round => LineCap::Round,
        usvg::LineCap::Square => LineCap::Square,
    };
    let join = match stroke.linejoin() {
        usvg::LineJoin::Miter => LineJoin::Miter,
        usvg::LineJoin::MiterClip => LineJoin::MiterClip,
        usvg::LineJoin::Round => LineJoin::Round,
        usvg::LineJoin::Bevel => LineJoin::Bevel,
    };
    // Plotting programs write 100,000 for no limit. No corner within the limit here is sharper than a third of a degree.
    Stroke::new(stroke.width().get()).cap(cap).join(join).miter_limit(stroke.miterlimit().get().min(400.0))
}

/// By its name in CSS.
pub(super) fn blend_mode(keyword: &str) -> BlendMode {
    match keyword {
        "multiply" => BlendMode::Multiply,
        "screen" => BlendMode::Screen,
        "overlay" => BlendMode::Overlay,
        "darken" => BlendMode::Darken,
        "lighten" => BlendMode::Lighten,
        "color-dodge" => BlendMode::ColorDodge,
        "color-burn" => BlendMode::ColorBurn,
        "hard-light" => BlendMode::HardLight,
        "soft-light" => BlendMode::SoftLight,
        "difference" => BlendMode::Difference,
        "exclusion" => BlendMode::Exclusion,
        "hue" => BlendMode::Hue,
        "saturation" => BlendMode::Saturation,
        "color" => BlendMode::Color,
        "luminosity" => BlendMode::Luminosity,
        "plus-lighter" => BlendMode::PlusLighter,
        _ => BlendMode::Normal,
    }
}

pub(super) fn linear_gradient(source: &usvg::LinearGradient) -> Gradient {
    let (from, to) = (Vec2::new(source.x1(), source.y1()), Vec2::new(source.x2(), source.y2()));
    placed(Gradient::linear(from, to, stops(source)), source)
}

pub(super) fn radial_gradient(source: &usvg::RadialGradient) -> Gradient {
    let gradient = Gradient::radial(Vec2::new(source.cx(), source.cy()), source.r().get(), stops(source));
    placed(gradient.focus(Vec2::new(source.fx(), source.fy()), source.fr().get()), source)
}

fn placed(gradient: Gradient, source: &usvg::BaseGradient) -> Gradient {
    gradient.transformed(affine(source.transform())).wrap(match source.spread_method() {
        usvg::SpreadMethod::Pad => Wrap::Clamp,
        usvg::SpreadMethod::Reflect => Wrap::Mirror,
        usvg::SpreadMethod::Repeat => Wrap::Repeat,
    })
}

fn stops(source: &usvg::BaseGradient) -> Vec<(f32, Color)> {
    let stops = Vec::from_iter(
        source.stops().iter().map(|stop| (stop.offset().get(), color(stop.color(), stop.opacity().get()))),
    );
    if source.color_interpolation() != usvg::ColorInterpolation::LinearRGB || stops.len() < 2 {
        return stops;
    }
    let between = |&[(start, from), (end, to)]: &[(f32, Color); 2]| {
        (0..=LINEAR_STEPS).map(move |step| {
            let along = f32::from(step) / f32::from(LINEAR_STEPS);
            let [red, green, blue, alpha] = from.to_linear().lerp(to.to_linear(), along).to_array();
            (start + (end - start) * along, Color::linear(red, green, blue, alpha))
        })
    };
    stops.array_windows().flat_map(between).collect()
}
