//! The egui backend. `benches/peers` compares it with egui-wgpu.

use std::sync::{Arc, Mutex};

use egui::epaint::{ClippedPrimitive, ImageDelta, Mesh, Primitive};
use egui::{Color32, ColorImage, TextureId, TextureOptions, TexturesDelta, pos2};
use embrasure::ui::Image;
use embrasure::ui::egui_038::{Painter, callback};
use embrasure::{Canvas, Extent, Msaa};

use crate::screen::{SCREEN, Screen, star};

const POINTS: egui::Rect = egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(80.0, 60.0));

fn quad(texture: TextureId, clip_rect: egui::Rect) -> ClippedPrimitive {
    let mut mesh = Mesh::with_texture(texture);
    mesh.add_rect_with_uv(POINTS, egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    ClippedPrimitive { clip_rect, primitive: Primitive::Mesh(mesh) }
}

fn painted(painter: &Painter, primitives: Vec<ClippedPrimitive>) -> Canvas {
    let mut canvas = Canvas::sized(Extent::new(160, 120), 2.0);
    painter.paint(&mut canvas, primitives);
    canvas
}

#[test]
fn a_texture_is_set_patched_and_freed_only_after_its_last_frame() {
    let (mut screen, mut painter, mut delta) = (Screen::new(Msaa::X1), Painter::new(), TexturesDelta::default());
    let id = TextureId::Managed(1);
    let mut frame = |delta: &mut TexturesDelta| {
        painter.update_textures(screen.gpu.resources(), delta).unwrap();
        let picture = screen.draw(&painted(&painter, vec![quad(id, egui::Rect::EVERYTHING)]));
        [picture.at(79.0, 60.0), picture.at(80.0, 60.0)]
    };
    let half_red = Color32::from_rgba_premultiplied(100, 0, 0, 128);
    delta.push(id, ImageDelta::full(ColorImage::filled([2, 1], half_red), TextureOptions::NEAREST));
    assert_eq!(frame(&mut delta), [[100, 0, 0]; 2]);
    delta.push(id, ImageDelta::partial([1, 0], ColorImage::filled([1, 1], Color32::BLUE), TextureOptions::NEAREST));
    assert_eq!(frame(&mut delta), [[100, 0, 0], [0, 0, 255]]);
    delta.free(id);
    assert_eq!(frame(&mut delta), [[100, 0, 0], [0, 0, 255]]);
    assert_eq!(frame(&mut delta), [[0; 3]; 2]);
}

#[test]
fn a_users_image_keeps_to_a_scaled_clip_and_to_a_path_mask() {
    let mut painter = Painter::new();
    let id = painter.register(&Image::new(Extent::new(1, 1), &[0, 200, 0, 255]).unwrap());
    let mut canvas = Canvas::sized(Extent::new(160, 120), 2.0);
    let half = embrasure::ui::Rect { min: SCREEN.min, max: SCREEN.center() };
    canvas.masked(star(half), |canvas| painter.paint(canvas, vec![quad(id, POINTS.with_max_x(44.8))]));
    let picture = Screen::new(Msaa::X4).draw(&canvas);
    assert_eq!([picture.at(89.0, 60.0), picture.at(90.0, 60.0), picture.at(3.0, 3.0)], [[0, 200, 0], [0; 3], [0; 3]]);
}

#[test]
fn a_paint_callback_gets_its_rectangles_in_pixels() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let shape = callback(egui::Rect::from_min_max(pos2(-10.0, 5.0), pos2(30.0, 25.0)), move |info| {
        let areas = [info.viewport, info.scissor];
        log.lock()
            .unwrap()
            .extend(areas.map(|area| (area.offset.x, area.offset.y, area.extent.width, area.extent.height)));
    });
    let clipped = ClippedPrimitive { clip_rect: POINTS.with_max_y(20.0), primitive: Primitive::Callback(shape) };
    Screen::new(Msaa::X1).draw(&painted(&Painter::new(), vec![clipped]));
    assert_eq!(*seen.lock().unwrap(), [(-20, 10, 80, 40), (0, 10, 60, 30)]);
}
