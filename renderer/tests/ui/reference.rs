//! What a random tree should look like, from tiny-skia's coverage of each figure.

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{FillRule, Rect};
use tiny_skia::{LineCap, LineJoin, PathBuilder, Stroke, Transform};

use crate::trees::{Effect, Figure, Node, SIZE};

const PIXELS: usize = (SIZE.x * SIZE.y) as usize;

/// For each pixel, how surely it is inside: 0 is outside, 2 inside, and 1 too near an edge to judge.
type Region = Vec<u8>;

fn combine(a: &[u8], b: &[u8], pick: fn(u8, u8) -> u8) -> Region {
    a.iter().zip(b).map(|(&a, &b)| pick(a, b)).collect()
}

fn skia_rect(rect: Rect) -> tiny_skia::Rect {
    tiny_skia::Rect::from_ltrb(rect.min.x, rect.min.y, rect.max.x, rect.max.y).unwrap()
}

fn lines(points: &[Vec2]) -> PathBuilder {
    let mut path = PathBuilder::new();
    path.move_to(points[0].x, points[0].y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
    path
}

fn pen(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

fn rasterise(path: tiny_skia::Path, rule: tiny_skia::FillRule, transform: Affine2) -> Region {
    let [a, b, c, d, e, f] = transform.to_cols_array();
    let path = path.transform(Transform::from_row(a, b, c, d, e, f)).unwrap();
    let cover = |path: &tiny_skia::Path, rule, value: u8| -> Region {
        let mut mask = tiny_skia::Mask::new(SIZE.x as u32, SIZE.y as u32).unwrap();
        mask.fill_path(path, rule, true, Transform::identity());
        mask.data().iter().map(|&alpha| if alpha > 0 { value } else { 0 }).collect()
    };
    let edge = cover(&path.stroke(&pen(1.0), 1.0).unwrap(), tiny_skia::FillRule::Winding, 1);
    combine(&cover(&path, rule, 2), &edge, |inside, edge| if edge == 1 { 1 } else { inside })
}

fn region(figure: &Figure, transform: Affine2) -> Region {
    let fill = |path| rasterise(path, tiny_skia::FillRule::Winding, transform);
    match figure {
        Figure::Rounded(rect, 0.0) => fill(PathBuilder::from_rect(skia_rect(*rect))),
        Figure::Rounded(rect, radius) => {
            // All that lies within the radius of a smaller rectangle.
            let core = PathBuilder::from_rect(skia_rect(rect.inset(*radius)));
            combine(&fill(core.stroke(&pen(2.0 * radius), 8.0).unwrap()), &fill(core), u8::max)
        }
        Figure::Ellipse(rect) => fill(PathBuilder::from_oval(skia_rect(*rect)).unwrap()),
        Figure::Polygon(points, rule) => {
            let mut path = lines(points);
            path.close();
            let rule =
                if *rule == FillRule::EvenOdd { tiny_skia::FillRule::EvenOdd } else { tiny_skia::FillRule::Winding };
            rasterise(path.finish().unwrap(), rule, transform)
        }
        Figure::Blob(points) => {
            let mut path = lines(&points[..1]);
            points[1..].chunks(2).for_each(|curve| path.quad_to(curve[0].x, curve[0].y, curve[1].x, curve[1].y));
            path.close();
            fill(path.finish().unwrap())
        }
        Figure::Line(points, width) => fill(lines(points).finish().unwrap().stroke(&pen(*width), 8.0).unwrap()),
        Figure::Union(members) => {
            members.iter().fold(vec![0; PIXELS], |all, member| combine(&all, &region(member, transform), u8::max))
        }
        Figure::Intersection(pair) => combine(&region(&pair[0], transform), &region(&pair[1], transform), u8::min),
        Figure::Moved(figure, moved) => region(figure, transform * *moved),
    }
}

struct Coat {
    layer: i32,
    region: Region,
    color: [u8; 4],
    id: u64,
}

fn coats(nodes: &[Node], transform: Affine2, open: &[u8], layer: i32, all: &mut Vec<Coat>) {
    let within = |figure: &Figure, inverted: bool| {
        combine(open, &region(figure, transform), if inverted { |open, own| open.min(2 - own) } else { u8::min })
    };
    for node in nodes {
        match node {
            Node::Fill { figure, color, id } => {
                all.push(Coat { layer, region: within(figure, false), color: *color, id: *id })
            }
            Node::Group(effect, children) => match effect {
                Effect::Mask { figure, inverted } => coats(children, transform, &within(figure, *inverted), layer, all),
                Effect::Clip(rect) => {
                    coats(children, transform, &within(&Figure::Rounded(*rect, 0.0), false), layer, all)
                }
                Effect::Transform(inner) => coats(children, transform * *inner, open, layer, all),
                Effect::Escape => coats(children, transform, &[2; PIXELS], layer, all),
                Effect::Layer(raise) => coats(children, transform, open, layer + raise, all),
            },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Expected {
    /// Over black.
    pub color: [f32; 3],
    pub topmost: Option<u64>,
    pub translucent_coats: u32,
}

/// Row by row; `None` for a pixel near an edge.
pub fn expect(nodes: &[Node]) -> Vec<Option<Expected>> {
    let mut all = Vec::new();
    coats(nodes, Affine2::IDENTITY, &[2; PIXELS], 0, &mut all);
    all.sort_by_key(|coat| coat.layer);
    let bare = Expected { color: [0.0; 3], topmost: None, translucent_coats: 0 };
    #[expect(clippy::manual_try_fold, reason = "an opaque coat makes an unknown pixel known again")]
    let pixel = |index: usize| {
        all.iter().fold(Some(bare), |under, coat| match coat.region[index] {
            0 => under,
            1 => None,
            _ => {
                let (opaque, alpha) = (coat.color[3] == 255, f32::from(coat.color[3]) / 255.0);
                let under = if opaque { bare } else { under? };
                let color = [0, 1, 2]
                    .map(|channel| f32::from(coat.color[channel]) * alpha + under.color[channel] * (1.0 - alpha));
                Some(Expected {
                    color,
                    topmost: Some(coat.id),
                    translucent_coats: under.translucent_coats + u32::from(!opaque),
                })
            }
        })
    };
    (0..PIXELS).map(pixel).collect()
}
