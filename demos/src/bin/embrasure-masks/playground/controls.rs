//! The controls of one draw's stencil state.

use std::fmt::Debug;

use embrasure::glam::Vec2;
use embrasure::ui::{Canvas, Rect, Shape};
use embrasure::{Compare, StencilOp};

use super::{COLORS, NAMES, Stamp};
use crate::pointer::{Pointer, Target};
use crate::theme;

const COMPARES: [Compare; 8] = {
    use Compare::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};
const OPERATIONS: [StencilOp; 8] = {
    use StencilOp::*;
    [Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap]
};
const CELL: f32 = 35.0;

pub fn show(canvas: &mut Canvas, pointer: &Pointer, rect: Rect, index: usize, stamp: &mut Stamp) {
    let room = theme::card(canvas, rect, NAMES[index], "Passes where: reference, compare, stored value");
    canvas.fill(Shape::circle(rect.min + Vec2::new(104.0, 21.0), 5.0), COLORS[index]);
    let mut rows = Rows { canvas, pointer, corner: room.min, part: 100 * index };
    let toggle = Rect::new(room.max.x - 80.0, rect.min.y + 10.0, 76.0, 26.0);
    stamp.visible ^= rows.button(toggle, "Colour", stamp.visible);
    let face = &mut stamp.face;
    rows.bits("Reference", &mut face.reference);
    rows.choice("Compare", &mut face.compare, COMPARES);
    rows.choice("On pass", &mut face.pass, OPERATIONS);
    rows.choice("On fail", &mut face.fail, OPERATIONS);
    rows.bits("Read mask", &mut face.read_mask);
    rows.bits("Write mask", &mut face.write_mask);
}

/// Lays out rows from the top, and numbers their buttons.
struct Rows<'a> {
    canvas: &'a mut Canvas,
    pointer: &'a Pointer,
    corner: Vec2,
    part: usize,
}

impl Rows<'_> {
    fn button(&mut self, rect: Rect, text: &str, lit: bool) -> bool {
        self.part += 1;
        theme::button(self.canvas, self.pointer, (Target::Setting, self.part), rect, text, lit)
    }

    /// Starts a row, and returns the rectangle of any run of its eight cells.
    fn row(&mut self, name: &str) -> impl Fn(u8, u8) -> Rect + use<> {
        let corner = self.corner;
        self.corner.y += 31.0;
        theme::label(self.canvas, name, 13.0, corner + Vec2::new(4.0, 14.0), theme::FAINT_INK);
        move |first, count| {
            Rect::new(corner.x + 106.0 + CELL * f32::from(first), corner.y, CELL * f32::from(count) - 4.0, 27.0)
        }
    }

    fn bits(&mut self, name: &str, value: &mut u8) {
        let cells = self.row(&format!("{name}  {value}"));
        for cell in 0..8 {
            let bit = 0x80 >> cell;
            let set = *value & bit != 0;
            if self.button(cells(cell, 1), if set { "1" } else { "0" }, set) {
                *value ^= bit;
            }
        }
    }

    fn choice<T: Copy + Debug + PartialEq>(&mut self, name: &str, value: &mut T, all: [T; 8]) {
        let cells = self.row(name);
        let back = self.button(cells(0, 1), "‹", false);
        let on = self.button(cells(1, 6), &format!("{value:?}"), false) | self.button(cells(7, 1), "›", false);
        let current = all.iter().position(|choice| choice == value).unwrap_or(0);
        *value = all[(current + 8 + usize::from(on) - usize::from(back)) % 8];
    }
}
