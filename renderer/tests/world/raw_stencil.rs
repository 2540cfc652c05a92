//! Raw stencil state on objects.

use embrasure::glam::{Vec2, Vec3};
use embrasure::*;

use crate::support::*;

const BIT: u8 = 0x80;

/// An invisible window, a red wall that shows only in it, and a green one that shows only outside it.
fn window_world(cube: Mesh) -> World {
    let face = |compare, pass| StencilFace {
        reference: BIT,
        compare,
        pass,
        read_mask: BIT,
        write_mask: BIT,
        ..StencilFace::default()
    };
    let mut world = World::new();
    world.add(
        block(cube, [-3.0, 0.0, 0.0], [3.0, 3.0, 0.01], 0xff0000).stencil(face(Compare::Equal, StencilOp::Keep), 1),
    );
    world.add(
        block(cube, [-3.0, 0.0, 0.0], [3.0, 3.0, 0.01], 0x00ff00).stencil(face(Compare::NotEqual, StencilOp::Keep), 1),
    );
    world.add(
        block(cube, [-3.0, 0.0, 0.0], [1.0, 1.0, 0.02], 0xffffff)
            .stencil(face(Compare::Always, StencilOp::Replace), 0)
            .writes(ColorMask::NONE, false),
    );
    world
}

#[test]
fn a_stencil_window_works_beside_a_mirror_and_stays_inside_it() {
    let (mut gpu, cube) = gpu();
    let mut world = window_world(cube);
    world.add_portal(Portal::ellipse(Vec3::new(0.0, 0.0, -3.0), Vec2::new(4.2, 1.5)).link(Link::Mirror)).unwrap();
    let camera = camera([2.0, 0.0, 5.0], [-1.0, 0.0, 0.0]);
    let frame = Frame::new(camera).world(&world).background(Color::hex(0x000040));
    let picture = gpu.render_to_image(Extent::new(640, 360), &frame.reserve_stencil_bits(1)).unwrap();
    // The last is in the mirror's scissor, but outside its ellipse.
    let points = [[-3.0, 0.0, 0.0], [-2.0, 1.0, 0.0], [-2.8, 0.0, -6.0], [-2.0, 0.3, -6.0], [-3.4, 0.9, -6.0]];
    assert_eq!(
        points.map(|point| color_at(&picture, &camera, point)),
        [0xff0000, 0x00ff00, 0xff0000, 0x00ff00, 0x000040]
    );
    let error = gpu.render_to_image(SIZE, &frame).unwrap_err();
    assert!(matches!(&error, Error::Stencil(why) if why.contains("reserve_stencil_bits")), "{error}");
}

#[test]
fn depth_fail_on_separate_faces_marks_what_is_inside_a_volume() {
    let (mut gpu, cube) = gpu();
    let both_sides = gpu.resources().create_material(&MaterialData::default().double_sided(true)).unwrap();
    let counting = |depth_fail| StencilFace { depth_fail, ..StencilFace::default() };
    let volume = StencilState { front: counting(StencilOp::DecrementWrap), back: counting(StencilOp::IncrementWrap) };
    let mut world = World::new();
    world.add(block(cube, [0.0, -0.5, 0.0], [20.0, 1.0, 20.0], 0xffffff));
    world.add(
        block(cube, [0.0; 3], [2.0, 4.0, 2.0], 0)
            .material(both_sides)
            .stencil(volume, 0)
            .writes(ColorMask::NONE, false),
    );
    let marked = StencilFace { reference: 1, compare: Compare::Equal, ..StencilFace::default() };
    world.add(
        block(cube, [0.0, 0.01, 0.0], [20.0, 0.01, 20.0], 0x000000).stencil(marked, 1).writes(ColorMask::RED, true),
    );
    let camera = camera([0.0, 5.0, 6.0], [0.0; 3]);
    let picture = gpu.render_to_image(SIZE, &Frame::new(camera).world(&world)).unwrap();
    assert_eq!([0.0, -2.0, 1.5].map(|z| color_at(&picture, &camera, [0.0, 0.0, z])), [0x00ffff, 0xffffff, 0xffffff]);
}
