//! What safe code can do wrong is harmless, or an error that says what, where and what to do.

use embrasure::ash::vk;
use embrasure::fog::FogSettings;
use embrasure::glam::{UVec2, Vec3};
use embrasure::host::PassLayout;
use embrasure::*;

use crate::support::{SIZE, block, gpu};

/// A white cube before the camera.
fn scene(cube: Mesh) -> World {
    let mut world = World::new();
    world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0xffffff));
    world
}

fn middle(gpu: &mut Standalone, world: &World) -> Result<[u8; 4]> {
    gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(world)).map(|picture| picture.pixel(160, 90))
}

#[test]
fn a_standalones_renderer_cannot_be_told_that_an_abandoned_frame_was_submitted() {
    let (mut gpu, cube) = gpu();
    let screen = gpu.resources().create_render_texture(SIZE).unwrap();
    let abandoned = gpu.submit(|renderer, commands| {
        // SAFETY: the buffer is recording outside any pass.
        unsafe { renderer.render(commands, &Frame::default(), &host::Target::texture(screen)) }?;
        renderer.frame_submitted();
        Err::<(), _>(Error::ZeroExtent("a change of mind"))
    });
    assert!(abandoned.is_err());
    gpu.renderer().frame_submitted();
    assert_eq!(middle(&mut gpu, &scene(cube)).unwrap(), [255; 4]);
    gpu.close().unwrap();
}

#[test]
fn swapped_resources_and_renderers_draw_nothing_until_they_are_swapped_back() {
    let swaps: [fn(&mut Standalone, &mut Standalone); 2] =
        [|a, b| std::mem::swap(a.resources(), b.resources()), |a, b| std::mem::swap(a.renderer(), b.renderer())];
    for swap in swaps {
        let ((mut first, cube), (mut second, _)) = (gpu(), gpu());
        let world = scene(cube);
        first.render_offscreen(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
        swap(&mut first, &mut second);
        for gpu in [&mut first, &mut second] {
            assert!(middle(gpu, &world).unwrap_err().to_string().contains("swap them back"));
            assert!(gpu.wait_idle().is_err());
        }
        swap(&mut first, &mut second);
        assert_eq!(middle(&mut first, &world).unwrap(), [255; 4]);

        // Each device lasts as long as what was made on it, wherever that has gone.
        swap(&mut first, &mut second);
        first.close().unwrap();
        second.resources().update_mesh(cube, &MeshData::plane()).unwrap();
        second.close().unwrap();
    }
}

#[test]
fn resources_that_are_swapped_while_a_frame_is_recorded_abandon_it() {
    let ((mut first, cube), (mut second, _)) = (gpu(), gpu());
    let swapping = first.submit(|renderer, _| {
        std::mem::swap(renderer.resources(), second.resources());
        Ok(())
    });
    assert!(swapping.is_err());
    std::mem::swap(first.resources(), second.resources());
    assert_eq!(middle(&mut first, &scene(cube)).unwrap(), [255; 4]);
}

#[test]
fn errors_name_the_value_at_fault() {
    let (mut gpu, _) = gpu();
    let (resources, four) = (gpu.resources(), Extent::new(2, 2));
    let texture = resources.create_texture(&TextureData::new(four, vec![0; 16])).unwrap();
    let fog = resources.create_fog(FogSettings::new(four)).unwrap();
    let mesh = MeshData::new(vec![Vec3::ZERO, Vec3::NAN, Vec3::X], vec![0, 1, 2]);
    let faults = [
        (
            resources.update_texture(texture, UVec2::X, four, &[0; 16]),
            "2x2 from 1, 0 reaches outside the texture, which is 2x2",
        ),
        (
            resources.update_fog_region(fog, UVec2::Y, four, &[0; 4]),
            "2x2 from 0, 1 reaches outside the grid, which is 2x2",
        ),
        (resources.create_mesh(&mesh).map(drop), "position 1 is not finite"),
        (
            resources.create_material(&MaterialData::default().finish(0.0, f32::NAN)).map(drop),
            "roughness is not finite",
        ),
        (resources.create_fog(FogSettings::new(four).upscale(3)).map(drop), "1, 2 or 4, not 3"),
    ];
    let mut prepare = |colors: &[vk::Format]| {
        let (layout, area) = (PassLayout::new(colors), vk::Extent2D::from(SIZE).into());
        gpu.submit(|renderer, commands| {
            // SAFETY: the buffer is recording outside any pass, and nothing is drawn.
            unsafe { renderer.prepare(commands, &Frame::default().ui(&Canvas::new()), layout, area) }.map(drop)
        })
    };
    let passes = [(prepare(&[]), "has no colour attachment"), (prepare(&[vk::Format::UNDEFINED]), "state the format")];
    for (result, cause) in faults.into_iter().chain(passes) {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
