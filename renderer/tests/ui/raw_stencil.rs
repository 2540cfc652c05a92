//! Raw stencil state, alone and beside masks.

use embrasure::glam::{Affine2, Vec2};
use embrasure::ui::{Canvas, Paint, Rect, Shape};
use embrasure::{Color, ColorMask, Compare, Msaa, StencilFace, StencilOp, StencilState};

use crate::screen::{SCREEN, Screen, star};

type Holds = fn(&u8, &u8) -> bool;

const COMPARES: [(Compare, Holds); 8] = [
    (Compare::Never, |_, _| false),
    (Compare::Less, u8::lt),
    (Compare::Equal, u8::eq),
    (Compare::LessEqual, u8::le),
    (Compare::Greater, u8::gt),
    (Compare::NotEqual, u8::ne),
    (Compare::GreaterEqual, u8::ge),
    (Compare::Always, |_, _| true),
];

fn write(reference: u8, pass: StencilOp, write_mask: u8) -> StencilFace {
    StencilFace { reference, pass, write_mask, ..StencilFace::default() }
}

fn unseen(state: impl Into<StencilState>) -> Paint {
    Paint::new(Color::WHITE).color_mask(ColorMask::NONE).stencil(state.into())
}

fn test(compare: Compare, reference: u8, read_mask: u8) -> Paint {
    Paint::new(Color::WHITE)
        .id(1)
        .stencil(StencilFace { compare, reference, read_mask, ..StencilFace::default() }.into())
}

#[test]
fn every_operation_writes_what_vulkan_defines_and_hit_tests_agree() {
    use StencilOp::*;
    let mut screen = Screen::new(Msaa::X1);
    let results = [
        (Keep, [0, 7, 255]),
        (Zero, [0, 0, 0]),
        (Replace, [9, 9, 9]),
        (IncrementClamp, [1, 8, 255]),
        (DecrementClamp, [0, 6, 254]),
        (Invert, [255, 248, 0]),
        (IncrementWrap, [1, 8, 0]),
        (DecrementWrap, [255, 6, 254]),
    ];
    for (op, after) in results {
        for (before, after) in [0, 7, 255].into_iter().zip(after) {
            let mut canvas = Canvas::new();
            canvas.fill(SCREEN, unseen(write(before, Replace, 255)));
            canvas.fill(SCREEN, unseen(StencilFace { compare: Compare::Never, fail: op, ..write(9, Keep, 255) }));
            canvas.fill(SCREEN, test(Compare::Equal, after, 255));
            assert_eq!(screen.draw(&canvas).at(9.0, 9.0), [255; 3], "{op:?} of {before}");
            assert!(canvas.hit_test(Vec2::splat(9.0)).is_some(), "{op:?} of {before}");
        }
    }
}

#[test]
fn every_comparison_on_reserved_bits_holds_under_a_stencil_mask() {
    let mut screen = Screen::new(Msaa::X1);
    let column = |value: u8| Rect::new(60.0 + 10.0 * f32::from(value), 0.0, 10.0, 120.0);
    for (compare, passes) in COMPARES {
        let mut canvas = Canvas::new();
        (0..4).for_each(|value| canvas.fill(column(value), unseen(write(value << 6, StencilOp::Replace, 0xc0))));
        canvas.masked(star(SCREEN), |canvas| {
            canvas.masked(star(SCREEN.inset(40.0)), |canvas| canvas.fill(SCREEN, Color::BLACK));
            canvas.fill(SCREEN, test(compare, 2 << 6, 0xc0));
        });
        let picture = screen.try_draw(&canvas, 2).unwrap();
        for value in 0..4 {
            let middle = column(value).center();
            assert_eq!(picture.at(middle.x, middle.y) == [255; 3], passes(&2, &value), "{compare:?} with {value}");
            assert_eq!(canvas.hit_test(middle).is_some(), passes(&2, &value));
            assert_eq!(picture.at(middle.x, 119.0), [0; 3], "{compare:?} left the mask");
        }
        assert_eq!(screen.try_draw(&canvas, 1).err().map(|error| error.to_string().contains("0b01000000")), Some(true));
    }
}

#[test]
fn a_mirrored_shape_takes_the_back_face_and_writes_keep_to_shapes_and_masks() {
    let faces = StencilState { front: write(1, StencilOp::Replace, 255), back: write(2, StencilOp::Replace, 255) };
    let left = Rect::new(0.0, 0.0, 80.0, 120.0);
    let mut canvas = Canvas::new();
    canvas.fill(Shape::ellipse(left), unseen(faces));
    canvas.transformed(Affine2::from_cols_array(&[-1.0, 0.0, 0.0, 1.0, 160.0, 0.0]), |canvas| {
        canvas.masked(Shape::ellipse(left), |canvas| canvas.fill(left, unseen(faces)));
    });
    canvas.fill(SCREEN, test(Compare::Equal, 1, 255).color_mask(ColorMask::RED));
    canvas.fill(SCREEN, test(Compare::Equal, 2, 255).color_mask(ColorMask::BLUE).id(2));
    let picture = Screen::new(Msaa::X1).draw(&canvas);
    assert_eq!([40.0, 120.0].map(|x| picture.at(x, 60.0)), [[255, 0, 0], [0, 0, 255]]);
    assert_eq!([3.0, 157.0].map(|x| picture.at(x, 3.0)), [[0; 3]; 2]);
    assert_eq!([40.0, 120.0].map(|x| canvas.hit_test(Vec2::new(x, 60.0)).unwrap().id), [1, 2]);
}

#[test]
fn a_draw_under_its_alpha_cutoff_leaves_the_stencil_alone() {
    let mut screen = Screen::new(Msaa::X1);
    for (alpha, written) in [(0.3, false), (0.7, true)] {
        let mut canvas = Canvas::new();
        let paint = Paint::new(Color::BLACK.with_alpha(alpha)).alpha_cutoff(0.5);
        canvas.fill(SCREEN, paint.stencil(write(1, StencilOp::Replace, 255).into()));
        canvas.fill(SCREEN, test(Compare::Equal, 1, 255));
        assert_eq!(screen.draw(&canvas).at(9.0, 9.0) == [255; 3], written);
        assert_eq!(canvas.hit_test(Vec2::splat(9.0)).is_some(), written);
    }
}
