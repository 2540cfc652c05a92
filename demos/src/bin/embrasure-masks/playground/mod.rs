//! Raw stencil state with live controls, beside a view of the buffer.
//!
//! The page has no stencil masks, so raw stencil has all eight bits.

mod controls;

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Blend, Canvas, Paint, Rect, Shape};
use embrasure::{Color, ColorMask, Compare, StencilFace, StencilOp};

use crate::pointer::{Pointer, Target};
use crate::theme;

const NAMES: [&str; 3] = ["1  Circle", "2  Square", "3  Star"];
const COLORS: [Color; 3] = [theme::TEAL, theme::PINK, theme::AMBER];
/// What each set bit adds in the view of the buffer.
const BIT_COLORS: [u32; 8] = [0x104a90, 0x80205a, 0x206a20, 0x403000, 0x002828, 0x280028, 0x181818, 0x202008];

/// One of the three draws.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    face: StencilFace,
    visible: bool,
}

impl Stamp {
    fn new(compare: Compare, reference: u8, pass: StencilOp, visible: bool) -> Self {
        Self { face: StencilFace { compare, reference, pass, ..StencilFace::default() }, visible }
    }

    fn presets() -> [(&'static str, [Self; 3]); 4] {
        let (count, flip) = (Self::new(Compare::Always, 0, StencilOp::IncrementClamp, true), StencilOp::Invert);
        let write = Self::new(Compare::Always, 1, StencilOp::Replace, false);
        let test = |compare, reference| Self::new(compare, reference, StencilOp::Keep, true);
        [
            ("Star where both overlap", [count, count, Self::new(Compare::Equal, 2, StencilOp::IncrementClamp, true)]),
            ("Circle as window and hole", [write, test(Compare::Equal, 1), test(Compare::NotEqual, 1)]),
            ("First draw wins", [Self::new(Compare::Equal, 0, StencilOp::IncrementClamp, true); 3]),
            (
                "Even-odd by inverting",
                [Self::new(Compare::Equal, 0, flip, true); 3].map(|mut stamp| {
                    stamp.face.fail = flip;
                    stamp
                }),
            ),
        ]
    }
}

pub struct Playground {
    stamps: [Stamp; 3],
    /// From the middle of a view.
    places: [Vec2; 3],
    /// The stamp being dragged, and where it is from the pointer.
    dragged: Option<(usize, Vec2)>,
}

impl Playground {
    pub fn new() -> Self {
        let places = [Vec2::new(-55.0, -15.0), Vec2::new(55.0, 15.0), Vec2::new(0.0, 8.0)];
        Self { stamps: Stamp::presets()[0].1, places, dragged: None }
    }

    pub fn show(&mut self, canvas: &mut Canvas, pointer: &Pointer, corner_top: f32) {
        self.drag(pointer);
        let picture = theme::card(canvas, Rect::new(16.0, 84.0, 476.0, 356.0), "Picture", "Drag the shapes");
        in_view(canvas, picture, |canvas| {
            self.stamp(canvas, ColorMask::ALL);
            (0..3).for_each(|index| canvas.fill(self.shape(index), Target::Stamp.paint(index, Color::TRANSPARENT)));
        });
        let hint = "The same draws; each bit that is left set adds a colour";
        let buffer = theme::card(canvas, Rect::new(508.0, 84.0, 476.0, 356.0), "Stencil buffer", hint);
        in_view(canvas, buffer, |canvas| self.buffer(canvas));

        let examples = Rect::new(1000.0, corner_top, 264.0, 440.0 - corner_top);
        let room = theme::card(canvas, examples, "Examples", "Each sets all three draws");
        let pitch = (room.size().y + 4.0) / 4.0;
        for (index, (name, stamps)) in Stamp::presets().into_iter().enumerate() {
            let button = Rect::new(room.min.x, room.min.y + pitch * index as f32, room.size().x, pitch - 4.0);
            if theme::button(canvas, pointer, (Target::Example, index), button, name, self.stamps == stamps) {
                self.stamps = stamps;
            }
        }
        for (index, stamp) in self.stamps.iter_mut().enumerate() {
            let rect = Rect::new(16.0 + 421.0 * index as f32, 456.0, 406.0, 248.0);
            controls::show(canvas, pointer, rect, index, stamp);
        }
    }

    fn drag(&mut self, pointer: &Pointer) {
        if let Some(index) = pointer.clicked_on(Target::Stamp) {
            self.dragged = Some((index, self.places[index] - pointer.position));
        }
        self.dragged = self.dragged.filter(|_| pointer.held);
        if let Some((index, offset)) = self.dragged {
            self.places[index] = (pointer.position + offset).clamp(Vec2::new(-220.0, -140.0), Vec2::new(220.0, 140.0));
        }
    }

    fn shape(&self, index: usize) -> Shape {
        match (index, self.places[index]) {
            (0, center) => Shape::circle(center, 112.0),
            (1, center) => Shape::rounded_rect(Rect::centered(center, Vec2::splat(200.0)), 24.0),
            (_, center) => theme::star(center, 5, 125.0, 52.0).into(),
        }
    }

    fn stamp(&self, canvas: &mut Canvas, channels: ColorMask) {
        for (index, stamp) in self.stamps.iter().enumerate() {
            let paint = Paint::new(COLORS[index].with_alpha(0.85)).stencil(stamp.face.into());
            canvas.fill(self.shape(index), paint.color_mask(if stamp.visible { channels } else { ColorMask::NONE }));
        }
    }

    fn buffer(&self, canvas: &mut Canvas) {
        let equal =
            |reference, read_mask| StencilFace { compare: Compare::Equal, reference, read_mask, ..Default::default() };
        self.stamp(canvas, ColorMask::NONE);
        for (bit, color) in BIT_COLORS.into_iter().enumerate() {
            let paint = Paint::new(Color::hex(color)).blend(Blend::Additive).stencil(equal(1 << bit, 1 << bit).into());
            canvas.fill(Rect::EVERYTHING, paint);
        }
        // Hit tests follow raw stencil, so a draw for each value reads the numbers with no help from the GPU.
        let mut probe = Canvas::new();
        self.stamp(&mut probe, ColorMask::NONE);
        for value in 0..=u8::MAX {
            probe.fill(
                Rect::EVERYTHING,
                Paint::new(Color::WHITE).id(value.into()).stencil(equal(value, u8::MAX).into()),
            );
        }
        for point in (-7..=7).flat_map(|x| (-4..=4).map(move |y| Vec2::new(x as f32, y as f32) * 30.0)) {
            let value = probe.hit_test(point).map_or(0, |hit| hit.id);
            theme::centered_label(canvas, &value.to_string(), 12.0, point, ink_over(value));
        }
    }
}

/// A colour that can be read on what the bits of `value` add up to.
fn ink_over(value: u64) -> Color {
    let set = BIT_COLORS.into_iter().enumerate().filter(|(bit, _)| value >> bit & 1 == 1);
    let green: f32 = set.map(|(_, color)| Color::hex(color).to_srgb().y).sum();
    match value {
        0 => theme::HOVERED,
        _ if green > 0.55 => theme::BACKGROUND,
        _ => theme::INK,
    }
}

fn in_view(canvas: &mut Canvas, room: Rect, content: impl FnOnce(&mut Canvas)) {
    canvas.fill(Shape::rounded_rect(room, 9.0), theme::WELL);
    canvas.clipped(room.inset(3.0), |canvas| canvas.transformed(Affine2::from_translation(room.center()), content));
}
