//! Seeded random trees of masks, and how they are recorded on a canvas.

use embrasure::Color;
use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, FillRule, Mask, Paint, Path, Rect, Shape};
use fastrand::Rng;

pub const SIZE: Vec2 = Vec2::new(160.0, 120.0);

#[derive(Debug)]
pub enum Figure {
    Rounded(Rect, f32),
    Ellipse(Rect),
    Polygon(Vec<Vec2>, FillRule),
    /// A start, then a control point and an end for each quadratic curve.
    Blob(Vec<Vec2>),
    /// With round caps and joins.
    Line(Vec<Vec2>, f32),
    Union(Vec<Figure>),
    Intersection(Box<[Figure; 2]>),
    Moved(Box<Figure>, Affine2),
}

#[derive(Debug)]
pub enum Node {
    Fill { figure: Figure, color: [u8; 4], id: u64 },
    Group(Effect, Vec<Node>),
}

#[derive(Debug)]
pub enum Effect {
    Mask { figure: Figure, inverted: bool },
    Clip(Rect),
    Transform(Affine2),
    Escape,
    Layer(i32),
}

pub struct Generator {
    rng: Rng,
    ids: u64,
}

impl Generator {
    pub fn tree(seed: u64) -> Vec<Node> {
        let mut generator = Self { rng: Rng::with_seed(seed), ids: 0 };
        // Small parts side by side give the batcher something to reorder.
        let scattered = seed.is_multiple_of(3);
        let part = |_| {
            let place = Affine2::from_translation(generator.point() * 0.7) * Affine2::from_scale(Vec2::splat(0.3));
            let node = generator.node(if scattered { 3 } else { 4 });
            if scattered { Node::Group(Effect::Transform(place), vec![node]) } else { node }
        };
        (0..if scattered { 8 } else { 2 }).map(part).collect()
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.between(-0.1, 1.1), self.between(-0.1, 1.1)) * SIZE
    }

    fn points(&mut self, count: usize) -> Vec<Vec2> {
        (0..count).map(|_| self.point()).collect()
    }

    fn rect(&mut self) -> Rect {
        Rect::centered(
            self.point().lerp(SIZE / 2.0, 0.5),
            Vec2::new(self.between(0.3, 1.2), self.between(0.3, 1.2)) * SIZE,
        )
    }

    fn transform(&mut self) -> Affine2 {
        let mirror = if self.rng.u8(..4) == 0 { -1.0 } else { 1.0 };
        let scale = Vec2::new(self.between(0.6, 1.5) * mirror, self.between(0.6, 1.5));
        let angle = if self.rng.bool() { self.between(-3.0, 3.0) } else { 0.0 };
        Affine2::from_scale_angle_translation(scale, angle, SIZE / 2.0) * Affine2::from_translation(-SIZE / 2.0)
    }

    fn figure(&mut self, depth: u32) -> Figure {
        match self.rng.u8(..if depth == 0 { 6 } else { 10 }) {
            0 => Figure::Rounded(self.rect(), 0.0),
            1 => Figure::Rounded(self.rect(), self.between(2.0, 18.0)),
            2 => Figure::Ellipse(self.rect()),
            3 => {
                let (corners, rule) =
                    (self.rng.usize(3..7), [FillRule::NonZero, FillRule::EvenOdd][self.rng.usize(..2)]);
                Figure::Polygon(self.points(corners), rule)
            }
            4 => Figure::Blob(self.points(5)),
            5 => Figure::Line(self.points(4), self.between(8.0, 25.0)),
            6 | 7 => Figure::Union((0..self.rng.usize(..4)).map(|_| self.figure(depth - 1)).collect()),
            8 => Figure::Intersection(Box::new([self.figure(depth - 1), self.figure(depth - 1)])),
            _ => Figure::Moved(Box::new(self.figure(depth - 1)), self.transform()),
        }
    }

    fn node(&mut self, depth: u32) -> Node {
        let effect = match self.rng.u8(..if depth == 0 { 2 } else { 12 }) {
            0 | 1 => {
                self.ids += 1;
                let alpha = if self.rng.bool() { 255 } else { self.rng.u8(60..) };
                let color = [self.rng.u8(..), self.rng.u8(..), self.rng.u8(..), alpha];
                let figure =
                    if self.rng.bool() { Figure::Rounded(self.rect().inset(-60.0), 0.0) } else { self.figure(1) };
                return Node::Fill { figure, color, id: self.ids };
            }
            2..=7 => Effect::Mask { figure: self.figure(3), inverted: self.rng.u8(..3) == 0 },
            8 => Effect::Clip(self.rect()),
            9 => Effect::Transform(self.transform()),
            10 => Effect::Escape,
            _ => Effect::Layer(self.rng.i32(-1..=1)),
        };
        Node::Group(effect, (0..self.rng.usize(1..3)).map(|_| self.node(depth - 1)).collect())
    }
}

fn shape(figure: &Figure) -> Shape {
    use embrasure::ui::{LineCap, LineJoin, Stroke};
    match figure {
        Figure::Rounded(rect, radius) => Shape::rounded_rect(*rect, *radius),
        Figure::Ellipse(rect) => Shape::ellipse(*rect),
        Figure::Polygon(points, rule) => Shape::path(&Path::polygon(points.iter().copied()), *rule),
        Figure::Blob(points) => {
            let mut path = Path::builder();
            path.move_to(points[0]).quadratic_to(points[1], points[2]).quadratic_to(points[3], points[4]).build().into()
        }
        Figure::Line(points, width) => {
            let pen = Stroke::new(*width).cap(LineCap::Round).join(LineJoin::Round);
            Shape::stroke(&Path::polyline(points.iter().copied()), pen)
        }
        Figure::Union(members) => Shape::union(members.iter().map(shape)),
        Figure::Intersection(pair) => shape(&pair[0]).intersection(shape(&pair[1])),
        Figure::Moved(figure, transform) => shape(figure).transformed(*transform),
    }
}

pub fn record(canvas: &mut Canvas, nodes: &[Node]) {
    for node in nodes {
        match node {
            Node::Fill { figure, color: [red, green, blue, alpha], id } => {
                canvas.fill(shape(figure), Paint::new(Color::rgba8(*red, *green, *blue, *alpha)).id(*id));
            }
            Node::Group(effect, children) => {
                match effect {
                    Effect::Mask { figure, inverted: false } => canvas.push_mask(shape(figure)),
                    Effect::Mask { figure, inverted: true } => canvas.push_mask(Mask::new(shape(figure)).inverted()),
                    Effect::Clip(rect) => canvas.push_clip(*rect),
                    Effect::Transform(transform) => canvas.push_transform(*transform),
                    Effect::Escape => canvas.push_escape(),
                    Effect::Layer(raise) => canvas.push_layer(*raise),
                }
                record(canvas, children);
                canvas.pop();
            }
        }
    }
}
