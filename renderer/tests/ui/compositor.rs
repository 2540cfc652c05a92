//! Random trees of groups, soft masks and gradients, and what they should look like: every step on a layer of floats.

use std::f32::consts::TAU;

use embrasure::Color;
use embrasure::glam::{IVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use embrasure::ui::{BlendMode, Canvas, Gradient, Group, Mask, Paint, Path, Rect, SoftMask};

use crate::screen::SCREEN;

/// A blur reads what lies off the screen, so the layers reach this far past it.
const MARGIN: i32 = 40;
const SIDES: IVec2 = IVec2::new(160 + 2 * MARGIN, 120 + 2 * MARGIN);

pub enum Step {
    /// From the first colour at the rectangle's top left corner, through the others, to its bottom right.
    Fill {
        rect: Rect,
        colors: Vec<Vec4>,
        id: u64,
    },
    Group {
        opacity: f32,
        blend: BlendMode,
        blur: f32,
        shadow: Option<(Vec2, f32)>,
        inside: Vec<Step>,
    },
    Soft {
        luminance: bool,
        inverted: bool,
        source: Vec<Step>,
        inside: Vec<Step>,
    },
    Hard {
        corners: Vec<Vec2>,
        inverted: bool,
        inside: Vec<Step>,
    },
}

const SHADOW: Vec4 = Vec4::new(0.2, 0.0, 0.4, 0.8);

fn color(straight: Vec4) -> Color {
    Color::srgb(straight.x, straight.y, straight.z, straight.w)
}

/// An opaque sheet, and steps up to `depth` deep on it.
pub fn random_steps(seed: u64, depth: u32) -> Vec<Step> {
    let mut steps = vec![Step::Fill { rect: SCREEN, colors: vec![Vec4::new(0.6, 0.4, 0.2, 1.0)], id: 0 }];
    steps.extend(some_steps(&mut fastrand::Rng::with_seed(seed), depth));
    steps
}

fn some_steps(rng: &mut fastrand::Rng, depth: u32) -> Vec<Step> {
    (0..rng.u8(1..=3)).map(|_| step(rng, depth)).collect()
}

fn step(rng: &mut fastrand::Rng, depth: u32) -> Step {
    match if depth == 0 { 0 } else { rng.u8(..7) } {
        0 => {
            let [x, y, width, height] = [-10..70, -10..50, 20..100, 20..80].map(|range| rng.i32(range) as f32);
            let stops = rng.u8(1..=3);
            let mut stop = |_| Vec4::from_array([0, 0, 0, 100].map(|least| f32::from(rng.u8(least..)) / 255.0));
            Step::Fill {
                rect: Rect::new(x, y, width, height),
                colors: (0..stops).map(&mut stop).collect(),
                id: rng.u64(1..),
            }
        }
        1..=3 => {
            use BlendMode::{Difference, Multiply, Normal, Screen};
            Step::Group {
                opacity: [1.0, 0.6][rng.usize(..2)],
                blend: [Normal, Normal, Normal, Multiply, Screen, Difference][rng.usize(..6)],
                blur: [0.0, 0.0, 0.0, 1.5, 4.5][rng.usize(..5)],
                shadow: (rng.u8(..5) == 0).then(|| (Vec2::new(5.0, -3.0), [0.0, 2.0][rng.usize(..2)])),
                inside: some_steps(rng, depth - 1),
            }
        }
        4 | 5 => Step::Soft {
            luminance: rng.bool(),
            inverted: rng.u8(..3) == 0,
            source: some_steps(rng, depth / 2),
            inside: some_steps(rng, depth - 1),
        },
        _ => {
            let (center, turn) = (Vec2::new(50.0 + 40.0 * rng.f32(), 40.0 + 30.0 * rng.f32()), rng.f32());
            let corner = |index: u8| {
                center + Vec2::from_angle(turn + TAU * f32::from(index) / 8.0) * [55.0, 22.0][usize::from(index % 2)]
            };
            Step::Hard {
                corners: (0..8).map(corner).collect(),
                inverted: rng.bool(),
                inside: some_steps(rng, depth - 1),
            }
        }
    }
}

pub fn record(canvas: &mut Canvas, steps: &[Step]) {
    for step in steps {
        match step {
            Step::Fill { rect, colors, id } if colors.len() == 1 => {
                canvas.fill(*rect, Paint::new(color(colors[0])).id(*id))
            }
            Step::Fill { rect, colors, id } => {
                let last = (colors.len() - 1) as f32;
                let stops = colors.iter().enumerate().map(|(index, &stop)| (index as f32 / last, color(stop)));
                canvas.fill(*rect, Paint::from(Gradient::linear(rect.min, rect.max, stops)).id(*id));
            }
            Step::Group { opacity, blend, blur, shadow, inside } => {
                let group = Group::new().opacity(*opacity).blend(*blend).blur(*blur);
                let group = shadow.map_or(group, |(offset, sigma)| group.drop_shadow(offset, sigma, color(SHADOW)));
                canvas.grouped(group, |canvas| record(canvas, inside));
            }
            Step::Soft { luminance, inverted, source, inside } => {
                let mode = if *luminance { SoftMask::luminance() } else { SoftMask::alpha() };
                let mode = if *inverted { mode.inverted() } else { mode };
                canvas.soft_masked(mode, |canvas| record(canvas, source), |canvas| record(canvas, inside));
            }
            Step::Hard { corners, inverted, inside } => {
                let mask = Mask::new(Path::polygon(corners.iter().copied()));
                canvas.masked(if *inverted { mask.inverted() } else { mask }, |canvas| record(canvas, inside));
            }
        }
    }
}

/// Premultiplied sRGB.
#[derive(Clone)]
pub struct FloatLayer(Vec<Vec4>);

impl FloatLayer {
    /// From the colour at each pixel's centre.
    pub fn from_fn(each: impl Fn(Vec2) -> Vec4) -> Self {
        let center = |index: i32| (IVec2::new(index % SIDES.x, index / SIDES.x) - MARGIN).as_vec2() + 0.5;
        Self((0..SIDES.element_product()).map(|index| each(center(index))).collect())
    }

    pub fn at(&self, point: Vec2) -> Vec4 {
        let place = point.floor().as_ivec2() + MARGIN;
        let inside = place.cmpge(IVec2::ZERO).all() && place.cmplt(SIDES).all();
        if inside { self.0[(place.y * SIDES.x + place.x) as usize] } else { Vec4::ZERO }
    }

    pub fn blurred(self, sigma: f32) -> Self {
        if sigma == 0.0 {
            return self;
        }
        let reach = (4.0 * sigma) as i32;
        let taps =
            Vec::from_iter((-reach..=reach).map(|step| (step as f32, (-0.5 * (step as f32 / sigma).powi(2)).exp())));
        let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
        Vec2::AXES.into_iter().fold(self, |layer, axis| {
            Self::from_fn(|point| {
                taps.iter().map(|&(step, weight)| layer.at(point + axis * step) * weight).sum::<Vec4>() / total
            })
        })
    }

    pub fn of(steps: &[Step]) -> Self {
        let mut layer = Self::from_fn(|_| Vec4::ZERO);
        layer.paint(steps, &Self::from_fn(|_| Vec4::ONE));
        layer
    }

    /// `open` is what the hard masks around the steps let through.
    fn paint(&mut self, steps: &[Step], open: &Self) {
        for step in steps {
            let (mut mode, mut share) = (BlendMode::Normal, 1.0);
            let coat = match step {
                Step::Fill { rect, colors, .. } => Self::from_fn(|point| shade(*rect, colors, point)),
                Step::Group { opacity, blend, blur, shadow, inside } => {
                    (mode, share) = (*blend, *opacity);
                    let picture = Self::of(inside).blurred(*blur);
                    shadow.map_or(picture.clone(), |(offset, sigma)| {
                        let silhouette = picture.clone().blurred(sigma);
                        let shadow = |point| premultiplied(SHADOW) * silhouette.at(point - offset).w;
                        Self::from_fn(|point| blended(BlendMode::Normal, picture.at(point), shadow(point)))
                    })
                }
                Step::Soft { luminance, inverted, source, inside } => {
                    let (source, picture) = (Self::of(source), Self::of(inside));
                    let weights = if *luminance { Vec4::new(0.2125, 0.7154, 0.0721, 0.0) } else { Vec4::W };
                    Self::from_fn(|point| picture.at(point) * flipped(source.at(point).dot(weights), *inverted))
                }
                Step::Hard { corners, inverted, inside } => {
                    self.paint(
                        inside,
                        &Self::from_fn(|point| open.at(point) * flipped(area_in_pixel(corners, point), *inverted)),
                    );
                    continue;
                }
            };
            *self = Self::from_fn(|point| blended(mode, coat.at(point) * open.at(point) * share, self.at(point)));
        }
    }
}

fn flipped(share: f32, inverted: bool) -> f32 {
    if inverted { 1.0 - share } else { share }
}

fn premultiplied(straight: Vec4) -> Vec4 {
    straight.with_w(1.0) * straight.w
}

fn shade(rect: Rect, colors: &[Vec4], point: Vec2) -> Vec4 {
    if !rect.contains(point) {
        return Vec4::ZERO;
    }
    let last = colors.len() - 1;
    let along = (point - rect.min).dot(rect.size()) / rect.size().length_squared() * last as f32;
    premultiplied(colors[along as usize].lerp(colors[(along as usize + 1).min(last)], along.fract()))
}

/// The W3C's formulas, multiplied through by both alphas.
fn blended(mode: BlendMode, source: Vec4, under: Vec4) -> Vec4 {
    let (top, bottom) = (source.xyz() * under.w, under.xyz() * source.w);
    let mixed: Vec3 = match mode {
        BlendMode::Multiply => source.xyz() * under.xyz(),
        BlendMode::Screen => top + bottom - source.xyz() * under.xyz(),
        BlendMode::Difference => (top - bottom).abs(),
        _ => top,
    };
    source * (1.0 - under.w) + under * (1.0 - source.w) + mixed.extend(source.w * under.w)
}

/// Cuts the polygon to the pixel, and measures what is left.
fn area_in_pixel(corners: &[Vec2], center: Vec2) -> f32 {
    let edges =
        |points: Vec<Vec2>| (0..points.len()).map(move |index| (points[index], points[(index + 1) % points.len()]));
    let mut points = Vec::from_iter(corners.iter().map(|corner| corner - center));
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let cut = edges(points).flat_map(|(from, to)| {
            let [start, end] = [from, to].map(|point| 0.5 - point.dot(side));
            [(start >= 0.0).then_some(from), (start * end < 0.0).then(|| from.lerp(to, start / (start - end)))]
        });
        points = cut.flatten().collect();
    }
    edges(points).map(|(from, to)| from.perp_dot(to)).sum::<f32>().abs() / 2.0
}

/// The id of the topmost fill at a point. `Err` where a mask lets so little through that rounding decides.
pub fn topmost(steps: &[Step], points: &[Vec2]) -> Vec<Result<Option<u64>, ()>> {
    let mut found = vec![Ok(None); points.len()];
    search(steps, points, &vec![1.0; points.len()], &mut found);
    found
}

fn search(steps: &[Step], points: &[Vec2], open: &[f32], found: &mut [Result<Option<u64>, ()>]) {
    let narrowed =
        |share: &dyn Fn(Vec2) -> f32| Vec::from_iter(points.iter().zip(open).map(|(&point, open)| open * share(point)));
    for step in steps {
        match step {
            Step::Fill { rect, id, .. } => {
                for (index, _) in
                    points.iter().enumerate().filter(|(index, point)| rect.contains(**point) && open[*index] != 0.0)
                {
                    found[index] = if open[index] > 0.01 { Ok(Some(*id)) } else { Err(()) };
                }
            }
            Step::Group { inside, .. } => search(inside, points, open, found),
            Step::Soft { luminance, inverted, source, inside } => {
                let plain = source.iter().all(|step| matches!(step, Step::Fill { .. }));
                let (source, weights) =
                    (FloatLayer::of(source), if *luminance { Vec4::new(0.2125, 0.7154, 0.0721, 0.0) } else { Vec4::W });
                // A hit test leaves out the effects in a mask's source.
                let share = |point| if plain { flipped(source.at(point).dot(weights), *inverted) } else { f32::NAN };
                search(inside, points, &narrowed(&share), found);
            }
            Step::Hard { corners, inverted, inside } => {
                let share = |point| match flipped(area_in_pixel(corners, point), *inverted) {
                    ..0.001 => 0.0,
                    0.999.. => 1.0,
                    _ => f32::NAN,
                };
                search(inside, points, &narrowed(&share), found);
            }
        }
    }
}
