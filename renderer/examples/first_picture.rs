//! Draws a cube, an endless row of it through a pair of portals, and a masked badge, to a PNG.

use embrasure::glam::{Vec2, Vec3};
use embrasure::ui::Rect;
use embrasure::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gpu = Standalone::headless(Options::default())?;
    let cube = gpu.resources().create_mesh(&MeshData::cube())?;

    let mut world = World::new();
    world.add(Object::new(cube).color(Color::hex(0xff9a3c)));
    let door = |pose| Portal::ellipse(pose, Vec2::splat(4.0)).rim(0.1, Color::hex(0x3cb4ff));
    world.link(door(Pose::at(Vec3::Z * -2.0)), door(Pose::at(Vec3::Z * 2.0).turned(3.0, 0.0, 0.0)))?;

    let mut ui = Canvas::new();
    let corner = Rect::new(20.0, 20.0, 80.0, 80.0);
    ui.masked(Shape::ellipse(corner), |ui| ui.fill(Shape::rect(corner), Color::WHITE));

    let camera = Camera::perspective(1.0).look_at(Vec3::new(1.5, 1.2, 4.0), Vec3::ZERO, Vec3::Y);
    let picture = gpu.render_to_image(Extent::new(960, 540), &Frame::new(camera).world(&world).ui(&ui))?;
    Ok(image::save_buffer("first.png", &picture.pixels, 960, 540, image::ColorType::Rgba8)?)
}
