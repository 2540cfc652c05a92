//! What plans look like. The pictures that they give are tested on a device.

use glam::{Affine2, Vec2};

use super::compile::CanvasPlan;
use super::planner::{PlanMemory, PlannedTarget};
use super::steps::Levels;
use crate::color::Color;
use crate::error::Result;
use crate::extent::Extent;
use crate::stencil::{Compare, StencilBits, StencilFace, StencilOp};
use crate::ui::canvas::Canvas;
use crate::ui::image::{Image, Sprite};
use crate::ui::mask::{Clip, Mask};
use crate::ui::paint::Paint;
use crate::ui::path::Path;
use crate::ui::rect::Rect;
use crate::ui::shape::Shape;

const SCREEN: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);

fn target(reserved: u8) -> PlannedTarget {
    PlannedTarget {
        size: SCREEN.max,
        bits: StencilBits::below_reserved(reserved),
        has_stencil: true,
        in_world: false,
        density: 1.0,
        smooth: true,
        batching: true,
    }
}

fn memory() -> PlanMemory {
    let mut memory = PlanMemory::default();
    memory.coverage.begin_frame(0, 64 << 20);
    memory
}

/// One whose paths mask through the stencil.
fn hard_canvas() -> Canvas {
    let mut canvas = Canvas::new();
    canvas.set_smoothing(false);
    canvas
}

fn plan_with(canvas: &Canvas, target: PlannedTarget, memory: &mut PlanMemory) -> Result<CanvasPlan> {
    let mut plan = CanvasPlan::default();
    canvas.check()?;
    plan.compile(&canvas.recording, &[], PlannedTarget { batching: canvas.batching, ..target }, memory).map(|()| plan)
}

fn plan(canvas: &Canvas) -> CanvasPlan {
    plan_with(canvas, target(0), &mut memory()).unwrap()
}

fn refusal(canvas: &Canvas, target: PlannedTarget) -> String {
    plan_with(canvas, target, &mut memory()).err().expect("a refusal").to_string()
}

fn polygon(rect: Rect, corners: u32, stride: u32) -> Shape {
    let corner = |index| Vec2::from_angle(std::f32::consts::TAU * (index * stride) as f32 / corners as f32);
    Path::polygon((0..corners).map(|index| rect.center() + corner(index) * rect.size() / 2.0)).into()
}

fn star(rect: Rect) -> Shape {
    polygon(rect, 5, 2)
}

/// Tiles that touch, and that fill the screen however many they are.
fn tiles(count: u32) -> impl Iterator<Item = Rect> {
    let columns = (count as f32 * 16.0 / 9.0).sqrt().ceil() as u32;
    let corner = move |column: u32, row: u32| Vec2::new(column as f32, row as f32) * (1270.0 / columns as f32);
    (0..count)
        .map(move |index| (index % columns, index / columns))
        .map(move |(x, y)| Rect { min: corner(x, y), max: corner(x + 1, y + 1) })
}

fn portrait(index: usize, side: u32) -> Image {
    Image::new(Extent::new(side, side), &[index as u8, 0, 0, 255].repeat((side * side) as usize)).unwrap()
}

#[test]
fn different_portraits_share_one_draw_under_smooth_masks_and_three_under_stencil_masks() {
    let portraits: Vec<_> = (0..500).map(|index| portrait(index, 128)).collect();
    for (shape, draws) in
        [(Shape::ellipse as fn(Rect) -> Shape, 1), (|tile| polygon(tile, 6, 1), 1), (star, 1), (star, 3)]
    {
        let mut canvas = if draws == 3 { hard_canvas() } else { Canvas::new() };
        canvas.clipped(SCREEN.inset(20.0), |canvas| {
            for (tile, portrait) in tiles(500).zip(&portraits) {
                canvas.masked(shape(tile), |canvas| canvas.fill(Sprite::new(portrait, tile), Color::WHITE));
            }
        });
        assert_eq!(plan(&canvas).batches.len(), draws);
    }
}

#[test]
fn ten_thousand_masked_tiles_take_no_more_draws_than_one() {
    let mut canvas = hard_canvas();
    for tile in tiles(10_000) {
        canvas.masked(star(tile), |canvas| canvas.fill(star(SCREEN.inset(-9000.0)), Color::WHITE));
    }
    assert_eq!(plan(&canvas).batches.len(), 3);
    canvas.set_batching(false);
    assert_eq!(plan(&canvas).batches.len(), 30_000);
}

#[test]
fn clips_and_rounded_masks_need_no_stencil_however_they_are_turned() {
    let mut canvas = Canvas::new();
    canvas.push_transform(Affine2::from_angle(0.3));
    canvas.push_clip(Clip::new(SCREEN).softness(Vec2::splat(8.0)));
    canvas.push_mask(Mask::new(Shape::ellipse(SCREEN.inset(300.0))).inverted());
    canvas.push_mask(Shape::rounded_rect(SCREEN.inset(10.0), 40.0));
    canvas.fill(SCREEN, Color::WHITE);
    (0..4).for_each(|_| canvas.pop());
    let plan = plan_with(&canvas, PlannedTarget { has_stencil: false, ..target(0) }, &mut memory()).unwrap();
    assert_eq!((plan.batches.len(), plan.levels), (1, 0));
}

#[test]
fn masks_that_hide_nothing_are_dropped_and_hidden_content_is_culled() {
    let mut canvas = Canvas::new();
    let middle = Rect::centered(SCREEN.center(), Vec2::splat(20.0));
    canvas.masked(polygon(SCREEN, 20, 1), |canvas| canvas.fill(middle, Color::WHITE));
    canvas.masked(Shape::ellipse(SCREEN), |canvas| canvas.fill(middle, Color::WHITE));
    canvas
        .masked(Mask::new(star(middle)).inverted(), |canvas| canvas.fill(Rect::new(0.0, 0.0, 9.0, 9.0), Color::WHITE));
    canvas.masked(star(Rect::new(-500.0, 0.0, 400.0, 400.0)), |canvas| canvas.fill(SCREEN, Color::WHITE));
    canvas.clipped(middle, |canvas| canvas.fill(star(Rect::new(0.0, 0.0, 9.0, 9.0)), Color::WHITE));
    canvas.masked(star(SCREEN), |_| {});
    let plan = plan(&canvas);
    assert_eq!((plan.batches.len(), plan.batches[0].needs.clips, plan.indices.len()), (1, 0, 3 * 6));
}

fn nested(depth: usize) -> Canvas {
    let mut canvas = hard_canvas();
    (0..depth).for_each(|_| canvas.push_mask(star(SCREEN)));
    canvas.fill(SCREEN, Color::WHITE);
    (0..depth).for_each(|_| canvas.pop());
    canvas
}

#[test]
fn masks_take_a_bit_each_while_the_bits_last_and_are_then_counted() {
    for (depth, reserved, reference) in [(3, 0, 0b111), (8, 0, 255), (9, 0, 8), (255, 0, 254), (6, 2, 63), (7, 2, 6)] {
        let plan = plan_with(&nested(depth), target(reserved), &mut memory()).unwrap();
        // A push for each mask, the last of which paints the colour, and one pop for them all.
        assert_eq!(plan.batches.len(), depth + 1);
        let push = Levels::on_screen(target(reserved).bits, plan.levels).state(plan.batches[depth - 1].state.step);
        assert_eq!(push.unwrap().front.reference, reference);
    }
}

#[test]
fn faults_are_refused_by_name() {
    let recorded = |record: &dyn Fn(&mut Canvas)| {
        let mut canvas = hard_canvas();
        record(&mut canvas);
        canvas
    };
    let raw = |face: StencilFace| Paint::new(Color::WHITE).stencil(face.into());
    let write = StencilFace { pass: StencilOp::Replace, ..StencilFace::default() };
    let failing =
        StencilFace { compare: Compare::Equal, fail: StencilOp::Zero, read_mask: 128, write_mask: 128, ..write };
    type Record<'a> = &'a dyn Fn(&mut Canvas);
    let cases: [(&str, Record); 11] = [
        ("pop with no push", &|canvas| canvas.pop()),
        ("push with no pop", &|canvas| canvas.push_escape()),
        ("limit is 255", &|canvas| *canvas = nested(256)),
        ("not finite", &|canvas| canvas.fill(Rect::new(f32::NAN, 0.0, 1.0, 1.0), Color::WHITE)),
        ("not finite", &|canvas| canvas.masked(Path::polygon([Vec2::ZERO, Vec2::INFINITY]), |_| {})),
        ("not finite", &|canvas| canvas.transformed(Affine2::from_angle(f32::NAN), |_| {})),
        ("crosses itself", &|canvas| canvas.fill(polygon(SCREEN, 1001, 400), Color::WHITE)),
        ("feathered", &|canvas| canvas.masked(Mask::new(star(SCREEN)).feather(2.0), |_| {})),
        ("64 deep", &|canvas| {
            canvas.fill((0..100_000).fold(star(SCREEN), |shape, _| Shape::union([shape])), Color::WHITE)
        }),
        ("reserve high bits", &|canvas| canvas.masked(star(SCREEN), |canvas| canvas.fill(SCREEN, raw(write)))),
        ("`fail` operation", &|canvas| canvas.masked(star(SCREEN), |canvas| canvas.fill(SCREEN, raw(failing)))),
    ];
    for (words, record) in cases {
        let message = refusal(&recorded(record), target(1));
        assert!(message.contains(words), "{message}");
    }
    assert!(refusal(&nested(4), target(6)).contains("need 4 levels"));
    assert!(refusal(&nested(1), PlannedTarget { has_stencil: false, ..target(0) }).contains("has none"));
}

#[test]
fn the_atlas_grows_for_what_is_in_use_and_evicts_what_is_not() {
    let mut memory = memory();
    let mut side_after = |frame: u64, images: &[Image]| {
        let mut canvas = Canvas::new();
        images.iter().for_each(|image| canvas.fill(Sprite::new(image, Rect::new(0.0, 0.0, 60.0, 60.0)), Color::WHITE));
        memory.atlas.begin_frame(frame);
        assert!(plan_with(&canvas, target(0), &mut memory).unwrap().batches.len() <= 1);
        memory.atlas.pages().map(|page| page.size.x).sum::<u32>()
    };
    let fresh = |count| (0..count).map(|index| portrait(index, 60)).collect::<Vec<_>>();
    for frame in 0..200 {
        assert_eq!(side_after(frame, &fresh(5)), 512, "a stream of new images must not grow it");
    }
    assert_eq!(side_after(200, &fresh(600)), 2048);
    assert_eq!(side_after(1000, &[]), 0);
}

#[test]
fn a_cleared_canvas_keeps_its_extent_and_scale_and_nothing_else() {
    let mut canvas = Canvas::sized(Extent::new(200, 100), 2.0);
    canvas.push_transform(Affine2::from_angle(1.0));
    canvas.push_mask(star(SCREEN));
    canvas.fill(SCREEN, Color::WHITE);
    canvas.fill(Rect::new(f32::NAN, 0.0, 1.0, 1.0), Color::WHITE);
    canvas.clear();
    assert_eq!((canvas.visible_rect(), plan(&canvas).batches.len()), (Rect::new(0.0, 0.0, 100.0, 50.0), 0));
}

#[test]
fn the_visible_rectangle_follows_clips_transforms_and_escapes() {
    let mut canvas = Canvas::sized(Extent::new(200, 100), 2.0);
    assert_eq!(canvas.visible_rect(), Rect::new(0.0, 0.0, 100.0, 50.0));
    canvas.push_clip(Clip::new(Rect::new(10.0, 10.0, 500.0, 30.0)).padding([0.0, 5.0, 0.0, 5.0]));
    canvas.push_transform(Affine2::from_translation(Vec2::new(0.0, -1000.0)));
    assert_eq!(canvas.visible_rect(), Rect::new(10.0, 1015.0, 90.0, 20.0));
    assert_eq!(canvas.escaped(|canvas| canvas.visible_rect()), Rect::new(0.0, 1000.0, 100.0, 50.0));
    assert!(canvas.clipped(Rect::default(), |canvas| canvas.visible_rect()).is_empty());
}

#[test]
fn too_many_ellipses_are_refused_before_any_is_compiled() {
    let (mut canvas, mut plan) = (Canvas::new(), CanvasPlan::default());
    (0..2_800_000).for_each(|_| canvas.fill(Shape::circle(SCREEN.center(), 4.0), Color::WHITE));
    let message = plan.compile(&canvas.recording, &[], target(0), &mut memory()).unwrap_err().to_string();
    assert!(message.contains("ellipses") && message.contains("limit is 2796201"), "{message}");
}
