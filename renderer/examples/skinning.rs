//! Bends a column with a custom vertex stage, and draws it again whenever that shader's file is saved.
//!
//! `cargo run --example skinning --features glsl -- shaders/glsl/example/skin.vert` writes `skinning.png`. Edit the
//! shader while it runs: an error names its line, and the last good shader stays.

use std::time::Duration;

use embrasure::glam::{Affine3A, Mat4, Vec3, Vec4};
use embrasure::*;

/// A column from y = 0 to 2, whose top follows bone 1 and whose foot bone 0.
fn column() -> MeshData {
    let mut mesh = MeshData::default();
    mesh.append(
        &MeshData::sphere(48),
        Affine3A::from_translation(Vec3::Y) * Affine3A::from_scale(Vec3::new(0.5, 2.0, 0.5)),
    );
    let joints = vec![Vec4::new(0.0, 1.0, 0.0, 0.0); mesh.positions.len()];
    let weights = mesh.positions.iter().map(|at| Vec4::new(1.0 - at.y / 2.0, at.y / 2.0, 0.0, 0.0)).collect();
    mesh.extras = vec![joints, weights];
    // Culling must know how far the bones can take a vertex.
    mesh.margin = 2.0;
    mesh
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a vertex shader")?;
    let mut gpu = Standalone::headless(Options::default())?;
    let mut text = std::fs::read_to_string(&path)?;
    let shader = gpu.resources().create_shader(&ShaderSource::new().vertex_glsl(&path, &text))?;

    // An animation would pass new bones to `update_material` each frame.
    let bones = [Mat4::IDENTITY, Mat4::from_rotation_z(-0.9)];
    let material = MaterialData::new(Color::hex(0xff9a3c)).shader(shader, bytemuck::cast_slice(&bones));
    let (mesh, material) = (gpu.resources().create_mesh(&column())?, gpu.resources().create_material(&material)?);
    let mut world = World::new();
    world.add(Object::new(mesh).material(material));
    let camera = Camera::perspective(0.8).look_at(Vec3::new(0.5, 1.0, 3.5), Vec3::new(0.5, 0.8, 0.0), Vec3::Y);

    loop {
        let picture = gpu.render_to_image(Extent::new(480, 360), &Frame::new(camera).world(&world))?;
        image::save_buffer("skinning.png", &picture.pixels, 480, 360, image::ColorType::Rgba8)?;
        println!("drew skinning.png");

        let seen = text.clone();
        while text == seen || text.is_empty() {
            std::thread::sleep(Duration::from_millis(100));
            text = std::fs::read_to_string(&path).unwrap_or_default();
        }
        if let Err(error) = gpu.resources().replace_shader(shader, &ShaderSource::new().vertex_glsl(&path, &text)) {
            println!("{}", error.to_string().replace('\n', "; "));
        }
    }
}
