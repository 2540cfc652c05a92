//! Canvases that stand in the world.

use std::f32::consts::PI;

use embrasure::glam::{Vec2, Vec3};
use embrasure::ui::Canvas;
use embrasure::{Camera, Color, Extent, Frame, MeshData, Msaa, Object, Portal, Pose, World, WorldCanvas};

use crate::reference::expect;
use crate::screen::{SCREEN, Screen, star};
use crate::trees::{Generator, record};

/// Sees a unit as a pixel.
pub fn camera() -> Camera {
    Camera::orthographic(120.0).look_at(Vec3::Z * 50.0, Vec3::ZERO, Vec3::Y)
}

/// Portals that fill the view, each leading straight on into another room. Returns the last room's origin.
pub fn rooms(world: &mut World, portals: u8) -> Vec3 {
    let room = |index: u8| Vec3::new(1000.0, 0.0, -10.0) * f32::from(index);
    for index in 0..portals {
        let exit = Pose::from(room(index) + Vec3::X * 1000.0).turned(PI, 0.0, 0.0);
        world.link(Portal::rect(room(index), Vec2::splat(300.0)), Portal::rect(exit, Vec2::splat(300.0))).unwrap();
    }
    room(portals)
}

pub fn stand(world: &mut World, canvas: &Canvas, pose: impl Into<Pose>) {
    world.add_canvas(WorldCanvas::new(canvas.clone(), Extent::new(160, 120), pose.into()));
}

#[test]
fn random_trees_stay_right_through_nested_portals_and_behind_an_object() {
    let mut screen = Screen::new(Msaa::X4);
    let cube = screen.gpu.resources().create_mesh(&MeshData::cube()).unwrap();
    // SwiftShader moves vertices to a grid of a sixteenth of a pixel, and a smooth edge's coverage by up to half that.
    let snaps_coarsely = screen.gpu.renderer().device_name().contains("SwiftShader");
    let light = |[red, green, blue]: [u8; 3]| Color::rgba8(red, green, blue, 255).to_linear();
    let mut judged = 0;
    for seed in 0..24 {
        let (tree, mut canvas, mut world) = (Generator::tree(seed), Canvas::new(), World::new());
        canvas.set_smoothing(seed % 3 != 0);
        record(&mut canvas, &tree);
        let room = rooms(&mut world, seed as u8 % 4);
        // The nearer copy is drawn on whatever stencil the farther one left.
        [-2.0, -3.0].into_iter().for_each(|z| stand(&mut world, &canvas, room + Vec3::Z * z));
        world.add(
            Object::new(cube)
                .at(Pose::from(room))
                .stretched(Vec3::new(20.0, 200.0, 1.0))
                .color(Color::WHITE)
                .unlit(true),
        );
        let picture = screen.render(&Frame::new(camera()).world(&world)).unwrap();
        for (index, (expected, got)) in expect(&tree).into_iter().zip(picture.pixels()).enumerate() {
            if (70..90).contains(&(index % 160)) {
                assert_eq!(got, [255; 3], "seed {seed} painted over the bar");
            } else if let Some(expected) = expected.filter(|expected| expected.translucent_coats == 0) {
                let color = expected.color.map(|channel| channel as u8);
                if !(snaps_coarsely && light(got).abs_diff_eq(light(color), 1.0 / 32.0)) {
                    picture.assert_near((index % 160) as f32, (index / 160) as f32, color);
                }
                judged += usize::from(expected.topmost.is_some());
            }
        }
    }
    assert!(judged > 30_000, "only {judged} painted pixels were judged");
}

#[test]
fn masks_that_do_not_fit_above_a_portals_level_are_never_drawn_wrongly() {
    let mut screen = Screen::new(Msaa::X1);
    for (depth, fits) in [(253, true), (254, false)] {
        let (mut canvas, mut world) = (Canvas::new(), World::new());
        canvas.set_smoothing(false);
        (0..depth).for_each(|_| canvas.push_mask(star(SCREEN)));
        canvas.fill(SCREEN, Color::WHITE);
        (0..depth).for_each(|_| canvas.pop());
        let room = rooms(&mut world, 2);
        stand(&mut world, &canvas, room);
        let picture = screen.render(&Frame::new(camera()).world(&world));
        // It may fail, or leave the view closed.
        let seen = picture.map_or([[0; 3]; 2], |picture| [picture.at(80.0, 60.0), picture.at(150.0, 5.0)]);
        assert_eq!(seen, [[if fits { 255 } else { 0 }; 3], [0; 3]], "{depth} masks");
    }
}

#[test]
fn the_part_of_a_canvas_behind_a_portals_exit_is_cut_off() {
    let (mut canvas, mut world) = (Canvas::new(), World::new());
    canvas.masked(star(SCREEN.inset(-200.0)), |canvas| canvas.fill(SCREEN, Color::WHITE));
    let exit = rooms(&mut world, 1) + Vec3::Z * 10.0;
    // Its left half swings towards the camera, through the exit's plane.
    stand(&mut world, &canvas, Pose::from(exit).turned(0.3, 0.0, 0.0));
    let picture = Screen::new(Msaa::X1).render(&Frame::new(camera()).world(&world)).unwrap();
    assert_eq!([picture.at(77.0, 60.0), picture.at(83.0, 60.0)], [[0; 3], [255; 3]]);
}

#[test]
fn a_canvas_on_the_screen_leaves_the_worlds_smoothed_edges_as_they_were() {
    let (mut screen, mut world) = (Screen::new(Msaa::X4), World::new());
    let cube = screen.gpu.resources().create_mesh(&MeshData::cube()).unwrap();
    let pose = Pose::from(Vec3::ZERO).turned(0.0, 0.0, 0.3);
    world.add(Object::new(cube).at(pose).stretched(Vec3::new(70.0, 70.0, 1.0)).color(Color::WHITE).unlit(true));
    let frame = Frame::new(camera()).world(&world);
    let bare = Vec::from_iter(screen.render(&frame).unwrap().pixels());
    assert!(bare.iter().any(|pixel| (1..255).contains(&pixel[0])), "the edge must be smoothed");
    // The second lies between pixels, and so is drawn with samples too.
    for corner in [0.0, 0.3] {
        let mut canvas = Canvas::new();
        canvas.fill(embrasure::ui::Rect::new(corner, corner, 4.0, 4.0), Color::WHITE);
        let picture = screen.render(&frame.ui(&canvas)).unwrap();
        assert_eq!(picture.at(2.0, 2.0), [255; 3]);
        assert!(picture.pixels().zip(&bare).skip(6 * 160).all(|(with, without)| with == *without));
    }
}
