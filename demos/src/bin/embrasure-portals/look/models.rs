//! The things that move.

use embrasure::glam::{Affine3A, Quat, Vec3, vec3};
use embrasure::{Color, MaterialData, MeshData, Object, Resources, Result, ShownIn};

use super::textures::paint;
use crate::physics::Cube;

const SHELL: u32 = 0xf4f6fa;
const JOINT: u32 = 0x232a3a;
const TRIM: u32 = 0x2f7de0;

/// A crate with dark corners and a ring on each face, to be tinted.
pub fn cube(resources: &mut Resources) -> Result<Object> {
    let face = paint("cube", 128, |uv| {
        let from_middle = (uv - 0.5).abs();
        let on_edge = from_middle.max_element() > 0.41;
        let on_corner = from_middle.min_element() > 0.24 && from_middle.max_element() > 0.36;
        let on_ring = (0.15..0.23).contains(&from_middle.length());
        Color::hex(if on_corner || on_ring {
            0x3c4252
        } else if on_edge {
            0xb4b8c2
        } else {
            0xffffff
        })
    });
    let material = MaterialData::default().base_map(resources.create_texture(&face)?).finish(0.0, 0.45);
    let mut mesh = MeshData::default();
    mesh.append(&MeshData::cube(), Affine3A::from_scale(Vec3::splat(Cube::SIDE)));
    Ok(Object::new(resources.create_mesh(&mesh)?).material(resources.create_material(&material)?).travels(true))
}

/// The head and the body of the hovering robot that the player is. Each has the eye as its origin, so that it passes a
/// portal with the camera, and lies wholly behind that.
pub fn robot(resources: &mut Resources) -> Result<[Object; 2]> {
    let material = resources.create_material(&MaterialData::default().finish(0.0, 0.35))?;
    let mut model = |balls: &[(u32, Vec3, Vec3)]| {
        let mut mesh = MeshData::default();
        for &(color, center, size) in balls {
            let place = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center);
            mesh.append(
                &MeshData::sphere(if size.max_element() > 0.2 { 14 } else { 6 }).colored(Color::hex(color)),
                place,
            );
        }
        resources.create_mesh(&mesh).map(|mesh| Object::new(mesh).material(material).travels(true))
    };
    let head = model(&[
        (SHELL, vec3(0.0, 0.0, 0.17), vec3(0.36, 0.3, 0.3)),
        (JOINT, vec3(0.0, 0.0, 0.1), vec3(0.29, 0.17, 0.19)),
        (0x5fe8ff, vec3(-0.06, 0.0, 0.02), vec3(0.06, 0.06, 0.03)),
        (0x5fe8ff, vec3(0.06, 0.0, 0.02), vec3(0.06, 0.06, 0.03)),
        (TRIM, vec3(0.0, 0.0, 0.17), vec3(0.41, 0.12, 0.12)),
    ])?;
    let body = model(&[
        (JOINT, vec3(0.0, -0.22, 0.22), vec3(0.16, 0.18, 0.16)),
        (SHELL, vec3(0.0, -0.6, 0.26), vec3(0.42, 0.76, 0.3)),
        (TRIM, vec3(0.0, -0.6, 0.26), vec3(0.45, 0.16, 0.33)),
        (JOINT, vec3(0.0, -0.45, 0.36), vec3(0.26, 0.26, 0.12)),
        (0x5fe8ff, vec3(0.0, -0.45, 0.41), vec3(0.12, 0.12, 0.05)),
        (SHELL, vec3(-0.28, -0.6, 0.26), vec3(0.09, 0.5, 0.14)),
        (SHELL, vec3(0.28, -0.6, 0.26), vec3(0.09, 0.5, 0.14)),
        (JOINT, vec3(0.0, -1.08, 0.26), vec3(0.22, 0.22, 0.22)),
        (0x5fe8ff, vec3(0.0, -1.29, 0.26), vec3(0.11, 0.11, 0.11)),
    ])?;
    Ok([head.shown_in(ShownIn::Nested), body])
}

/// A torch that points along +Y, with its bulb at the origin.
pub fn torch(resources: &mut Resources) -> Result<Object> {
    let mut mesh = MeshData::default();
    for (color, middle, width, length) in
        [(SHELL, -0.015, 0.05, 0.03), (TRIM, -0.035, 0.042, 0.01), (JOINT, -0.1, 0.032, 0.12)]
    {
        let place = Affine3A::from_translation(Vec3::Y * middle) * Affine3A::from_scale(vec3(width, length, width));
        mesh.append(&MeshData::cylinder(16).colored(Color::hex(color)), place);
    }
    let faintly_glowing = MaterialData::default().finish(0.0, 0.35).emissive(Color::hex(JOINT), 0.6);
    Ok(Object::new(resources.create_mesh(&mesh)?).material(resources.create_material(&faintly_glowing)?))
}
