//! SVG's filters as groups and soft masks. That is enough for blurs, for shadows however a program spells them, and for
//! CSS's filter functions.

use std::sync::Arc;

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, Vec4};
use usvg::filter::Filter;
use usvg::filtra_types::{self as fe, CompositeOperator, Input, Primitive, TransferFunction};

use super::omissions::Omissions;
use super::program::{SvgCall, SvgProgram, SvgScope};
use super::values;
use crate::color::Color;
use crate::ui::group::{ColorMatrix, GroupEffect};
use crate::ui::{BlendMode, Group, Rect, SoftMask};

/// Each primitive nests its input a few calls deeper.
const MAX_PRIMITIVES: usize = 64;
const LUMINANCE: Vec3 = Vec3::new(0.213, 0.715, 0.072);

/// A picture on its way through a filter.
#[derive(Clone)]
struct FilterResult {
    program: SvgProgram,
    /// Whether it has one colour, so that blurring it in linear light changes nothing.
    one_color: bool,
}

/// A filter that has a primitive which cannot be drawn is ignored as a whole.
pub(super) fn apply(filters: &[Arc<Filter>], mut source: SvgProgram, omissions: &mut Omissions) -> SvgProgram {
    if filters.iter().map(|filter| filter.nodes().len().max(1)).sum::<usize>() > MAX_PRIMITIVES {
        omissions.note(format!("a filter of more primitives than the limit of {MAX_PRIMITIVES}, which is ignored"));
        return source;
    }
    for filter in filters {
        match filtered(filter, &source) {
            Ok(result) => source = result,
            Err(name) => omissions.note(format!("a filter with {name}, which is ignored")),
        }
    }
    source
}

pub(super) fn to_linear_light(source: SvgProgram) -> SvgProgram {
    recolored(source, Mat4::IDENTITY, Vec4::ZERO, [true, false])
}

fn filtered(filter: &Filter, source: &SvgProgram) -> Result<SvgProgram, &'static str> {
    let region = values::rect(filter.rect());
    let graphic = source.clone().within(SvgScope::Viewport(region));
    let mut results: Vec<FilterResult> = Vec::new();
    for (node, area) in filter.nodes().iter().zip(filter.subregions()) {
        let input = |input: &Input| match *input {
            Input::Result(index) => results[index].clone(),
            Input::SourceAlpha => {
                let program = recolored(graphic.clone(), Mat4::from_diagonal(Vec4::W), Vec4::ZERO, [false; 2]);
                FilterResult { program, one_color: true }
            }
            _ => FilterResult { program: graphic.clone(), one_color: false },
        };
        let area = Rect::new(area.x, area.y, area.width, area.height).intersection(region);
        let FilterResult { program, one_color } =
            primitive(node, &Vec::from_iter(node.inputs.iter().map(input)), area)?;
        results.push(FilterResult { program: program.within(SvgScope::Viewport(area)), one_color });
    }
    Ok(results.pop().map_or_else(|| SvgProgram::from_iter([]), |last| last.program))
}

fn primitive(node: &fe::Node<usvg::Group>, inputs: &[FilterResult], area: Rect) -> Result<FilterResult, &'static str> {
    let linear_light = node.color_interpolation == fe::ColorInterpolation::LinearRgb;
    let input =
        |index: usize| inputs.get(index).map_or_else(|| SvgProgram::from_iter([]), |input| input.program.clone());
    let color = |fe::Color { r, g, b, a }, opacity: f32| Color::srgb(r, g, b, a * opacity);
    let stacked = |layers: Vec<SvgProgram>| SvgProgram::from_iter(layers.into_iter().map(SvgCall::Run));
    let blended = |mode| {
        stacked(vec![input(1), input(0).within(SvgScope::Group(Group::new().blend(mode)))])
            .within(SvgScope::Group(Group::new()))
    };
    let masked = |content: usize, mode| input(content).within(SvgScope::SoftMask(mode, input(1 - content)));
    let (inside, outside) = (SoftMask::alpha(), SoftMask::alpha().inverted());
    let keeps_color = inputs.first().is_none_or(|input| input.one_color);
    let (program, one_color) = match &node.primitive {
        Primitive::GaussianBlur(blur) => {
            let (sigma, linear_light) = (Vec2::new(blur.std_dev_x, blur.std_dev_y), linear_light && !keeps_color);
            (input(0).within(SvgScope::Effect(GroupEffect::Blur { sigma, linear_light })), keeps_color)
        }
        Primitive::DropShadow(shadow) => {
            let (offset, sigma) = (Vec2::new(shadow.dx, shadow.dy), Vec2::new(shadow.std_dev_x, shadow.std_dev_y));
            (
                input(0).within(SvgScope::Effect(GroupEffect::Shadow {
                    offset,
                    sigma,
                    color: color(shadow.color, shadow.opacity),
                })),
                false,
            )
        }
        Primitive::Offset(offset) => (
            input(0).within(SvgScope::Transform(Affine2::from_translation(Vec2::new(offset.dx, offset.dy)))),
            keeps_color,
        ),
        Primitive::Flood(flood) => {
            let all = Rect { min: area.min - area.size(), max: area.max + area.size() }.intersection(Rect::EVERYTHING);
            (SvgProgram::from_iter([SvgCall::Fill(all.into(), color(flood.color, flood.opacity).into())]), true)
        }
        Primitive::Merge(_) => (stacked((0..inputs.len()).map(input).collect()), false),
        Primitive::Blend(blend) => (blended(values::blend_mode(blend.mode.keyword())), false),
        Primitive::Composite(composite) => match composite.operator {
            CompositeOperator::In => (masked(0, inside), keeps_color),
            CompositeOperator::Out => (masked(0, outside), keeps_color),
            CompositeOperator::Over => (stacked(vec![input(1), input(0)]), false),
            CompositeOperator::Lighter => (blended(BlendMode::PlusLighter), false),
            // Design tools spell an inner shadow as a silhouette less a blurred copy of it.
            CompositeOperator::Arithmetic { k1: 0.0, k2: -1.0, k3: 1.0, k4: 0.0 }
                if inputs.iter().all(|input| input.one_color) =>
            {
                (masked(1, outside), true)
            }
            _ => return Err("<feComposite> by atop, xor or arithmetic"),
        },
        Primitive::ColorMatrix(matrix) => {
            let (matrix, constant) = color_matrix(matrix);
            (recolored(input(0), matrix, constant, [linear_light; 2]), keeps_color)
        }
        Primitive::ComponentTransfer(fe::ComponentTransfer { red, green, blue, alpha }) => {
            let lines = [line(red)?, line(green)?, line(blue)?, line(alpha)?];
            let (slopes, constant) =
                (Vec4::from_array(lines.map(|line| line.0)), Vec4::from_array(lines.map(|line| line.1)));
            (recolored(input(0), Mat4::from_diagonal(slopes), constant, [linear_light; 2]), keeps_color)
        }
        Primitive::ConvolveMatrix(_) => return Err("<feConvolveMatrix>"),
        Primitive::DiffuseLighting(_) => return Err("<feDiffuseLighting>"),
        Primitive::SpecularLighting(_) => return Err("<feSpecularLighting>"),
        Primitive::DisplacementMap(_) => return Err("<feDisplacementMap>"),
        Primitive::Image(_) => return Err("<feImage>"),
        Primitive::Morphology(_) => return Err("<feMorphology>"),
        Primitive::Tile(_) => return Err("<feTile>"),
        Primitive::Turbulence(_) => return Err("<feTurbulence>"),
    };
    Ok(FilterResult { program, one_color })
}

fn recolored(source: SvgProgram, matrix: Mat4, constant: Vec4, linear_light: [bool; 2]) -> SvgProgram {
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.w_axis, constant];
    source.within(SvgScope::Effect(GroupEffect::Recolor(Arc::new(ColorMatrix { columns, linear_light }))))
}

/// The slope and the intercept.
fn line(function: &TransferFunction) -> Result<(f32, f32), &'static str> {
    match function {
        TransferFunction::Identity => Ok((1.0, 0.0)),
        TransferFunction::Linear { slope, intercept } => Ok((*slope, *intercept)),
        TransferFunction::Table(ends) if ends.len() == 2 => Ok((ends[1] - ends[0], ends[0])),
        _ => Err("<feComponentTransfer> by a curve"),
    }
}

/// The matrices are those of the W3C's Filter Effects.
fn color_matrix(matrix: &fe::ColorMatrix) -> (Mat4, Vec4) {
    let grey = Mat3::from_cols(LUMINANCE, LUMINANCE, LUMINANCE).transpose();
    let colors = match *matrix {
        fe::ColorMatrix::Matrix(rows) => {
            let column = |column: usize| Vec4::from_array(std::array::from_fn(|row| rows[5 * row + column]));
            return (Mat4::from_cols(column(0), column(1), column(2), column(3)), column(4));
        }
        fe::ColorMatrix::LuminanceToAlpha => {
            return (
                Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, LUMINANCE.extend(0.0)).transpose(),
                Vec4::ZERO,
            );
        }
        fe::ColorMatrix::Saturate(amount) => grey + (Mat3::IDENTITY - grey) * amount,
        fe::ColorMatrix::HueRotate(degrees) => {
            let turned = Mat3::from_cols_array(&[-0.213, 0.143, -0.787, -0.715, 0.140, 0.715, 0.928, -0.283, 0.072]);
            grey + (Mat3::IDENTITY - grey) * degrees.to_radians().cos() + turned * degrees.to_radians().sin()
        }
    };
    (Mat4::from_mat3(colors), Vec4::ZERO)
}
