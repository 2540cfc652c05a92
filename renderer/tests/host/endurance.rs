//! Many frames in flight, while everything changes under them.

use std::collections::VecDeque;

use embrasure::ash::vk;
use embrasure::fog::{FogOverlay, FogSettings};
use embrasure::glam::{UVec2, Vec2, Vec3};
use embrasure::ui::{FillRule, Path, Rect};
use embrasure::*;

use crate::attachment::Attachment;
use crate::support::{assert_close, block};
use crate::targets::target;
use crate::{Guest, vulkan};

const IN_FLIGHT: u64 = 3;
const FRAMES: u64 = 1000;

#[test]
fn a_thousand_frames_with_three_in_flight_stay_clean_and_flat_and_leave_nothing() {
    let vulkan = vulkan();
    let (Guest { mut renderer, cube, .. }, device) = (Guest::new(&vulkan, Msaa::X4), &vulkan.device);
    let info =
        vk::CommandBufferAllocateInfo::default().command_pool(vulkan.pool).command_buffer_count(IN_FLIGHT as u32);
    let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
    // SAFETY: the pool is the device's own.
    let (buffers, fences) = unsafe {
        (
            device.allocate_command_buffers(&info).unwrap(),
            [(); IN_FLIGHT as usize].map(|()| device.create_fence(&signalled, None).unwrap()),
        )
    };

    let (rng, mut world, mut canvas) = (&mut fastrand::Rng::with_seed(9), World::new(), Canvas::new());
    world.add_portal(Portal::ellipse(Vec3::NEG_Z * 6.0, Vec2::splat(9.0)).link(Link::Mirror)).unwrap();
    world.set_lighting(Space(0), Lighting::default().sun(Sun::default().shadows(true))).unwrap();
    let corner = Shape::path(&Path::polygon([Vec2::ZERO, Vec2::X * 8.0, Vec2::Y * 8.0]), FillRule::NonZero);
    canvas.masked(corner, |canvas| canvas.fill(Shape::rect(Rect::new(0.0, 0.0, 9.0, 9.0)), Color::WHITE));
    let fog =
        renderer.resources().create_fog(FogSettings::new(Extent::new(16, 16)).placed([-8.0; 2], [1.0; 2])).unwrap();
    let texel = |rgb: u32| [(rgb << 8 | 255).to_be_bytes(); 16].concat();
    let sign_texture = renderer.resources().create_texture(&TextureData::new(Extent::new(4, 4), texel(0))).unwrap();
    let sign = renderer.resources().create_material(&MaterialData::default().base_map(sign_texture)).unwrap();
    world.add(block(cube, [0.0, 0.0, -2.0], [0.5; 3], 0xffffff).material(sign).fog(fog::FogResponse::Exempt));
    renderer.set_profiling(true);

    let (mut images, mut alive, mut bytes, mut sign_color) = (VecDeque::new(), VecDeque::new(), Vec::new(), 0);
    for frame in 0..FRAMES {
        let (commands, fence) = (buffers[(frame % IN_FLIGHT) as usize], fences[(frame % IN_FLIGHT) as usize]);
        // SAFETY: the fence shows that the frame which last used this buffer, and all before it, are complete.
        unsafe {
            device.wait_for_fences(&[fence], true, u64::MAX).unwrap();
            renderer.begin_frame(frame, frame.checked_sub(IN_FLIGHT)).unwrap();
            device.begin_command_buffer(commands, &Default::default()).unwrap();
        }
        if frame % 25 == 0 {
            images.push_front(
                Attachment::new(&vulkan, Extent::new(rng.u32(24..64), rng.u32(24..64)), vk::Format::R8G8B8A8_UNORM)
                    .unwrap(),
            );
            images.truncate(2);
        }
        let resources = renderer.resources();
        let texture =
            resources.create_texture(&TextureData::new(Extent::new(4, 4), texel(rng.u32(..1 << 24)))).unwrap();
        let material = resources.create_material(&MaterialData::default().base_map(texture)).unwrap();
        let mesh = resources.create_mesh(&MeshData::sphere(rng.u32(3..9))).unwrap();
        alive.push_back((
            world.add(Object::new(mesh).material(material).at(Pose::at(Vec3::new(rng.f32() + 1.0, 0.0, -4.0)))),
            mesh,
            material,
            texture,
        ));
        resources.update_mesh(alive[0].1, &MeshData::cylinder(rng.u32(3..9))).unwrap();
        if alive.len() > 4 {
            let (object, mesh, material, texture) = alive.pop_front().unwrap();
            world.remove(object).unwrap();
            (resources
                .destroy_mesh(mesh)
                .and(resources.destroy_material(material))
                .and(resources.destroy_texture(texture)))
            .unwrap();
        }
        resources.update_fog(fog, &[(); 256].map(|()| rng.u8(..3))).unwrap();
        resources.advance_fog(fog, 0.016).unwrap();
        // The sign changes only in frames that are then abandoned, so its last colour shows that none was lost.
        let abandoned = frame % 37 == 36 && frame + 1 < FRAMES;
        if abandoned {
            sign_color = rng.u32(..1 << 24);
            resources.update_texture(sign_texture, UVec2::ZERO, Extent::new(4, 4), &texel(sign_color)).unwrap();
        }
        let (scene, layout) = (
            Frame::new(Camera::perspective(1.0)).world(&world).fog(FogOverlay::new(fog)).ui(&canvas),
            images[0].layout.get(),
        );
        // SAFETY: the buffer is recording outside any pass, and is submitted only with its fence reset.
        unsafe {
            bytes.push(renderer.render(commands, &scene, &target(&images[0])).unwrap().gpu_bytes);
            device.end_command_buffer(commands).unwrap();
            if abandoned {
                images[0].layout.set(layout);
                continue;
            }
            device.reset_fences(&[fence]).unwrap();
            device
                .queue_submit(vulkan.queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], fence)
                .unwrap();
        }
        renderer.frame_submitted();
        assert!(
            renderer
                .take_profiles()
                .iter()
                .all(|profile| profile.frame + IN_FLIGHT <= frame && profile.frame % 37 != 36)
        );
    }
    let Extent { width, height } = images[0].extent;
    let middle = images[0].read().unwrap().as_chunks().0[(height / 2 * width + width / 2) as usize];
    assert_close(u32::from_be_bytes(middle) >> 8, sign_color);
    let [early, late] = [&bytes[100..400], &bytes[700..]].map(|bytes| *bytes.iter().max().unwrap());
    assert!(late <= early + early / 20, "memory grew from {early} to {late} bytes");
    // SAFETY: reading the image waited for the queue.
    fences.into_iter().for_each(|fence| unsafe { device.destroy_fence(fence, None) });
}
