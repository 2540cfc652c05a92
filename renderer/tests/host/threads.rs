//! Renderers on several threads of one process, as in an engine's own test suite.

use std::process::Command;
use std::{env, thread};

use embrasure::*;

use crate::attachment::{Attachment, Clear, render};
use crate::caster::{BACKGROUND, Scene};
use crate::support::{SIZE, assert_pixels_match, block, gpu_with, options};
use embrasure::ash::vk;

/// Has glibc overwrite what is freed, which turns a rare crash on reading it into a nearly certain one.
const SCRIBBLE: &str = "MALLOC_PERTURB_";

/// Without validation, because the layer itself can crash when a device comes or goes on another thread.
fn unvalidated() -> (Standalone, Mesh) {
    gpu_with(options().validate(false))
}

#[test]
fn a_renderer_works_on_while_others_come_and_go_on_other_threads() {
    const NAME: &str = "threads::a_renderer_works_on_while_others_come_and_go_on_other_threads";
    if env::var_os(SCRIBBLE).is_none() {
        let mut again = Command::new(env::current_exe().unwrap());
        let output = again.args(["--exact", NAME]).env(SCRIBBLE, "165").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        return;
    }
    let (mut gpu, cube) = unvalidated();
    thread::scope(|scope| {
        let others = [(); 3].map(|()| scope.spawn(|| (0..8).for_each(|_| unvalidated().0.close().unwrap())));
        // Each texture is named for debuggers, which is when the loader searches every device of the process.
        let texel = TextureData::new(Extent::new(1, 1), vec![255; 4]);
        while !others.iter().all(|other| other.is_finished()) {
            for _ in 0..100 {
                let texture = gpu.resources().create_texture(&texel).unwrap();
                gpu.resources().destroy_texture(texture).unwrap();
            }
            gpu.submit(|_, _| Ok(())).unwrap();
        }
    });
    let mut world = World::new();
    world.add(block(cube, [0.0, 0.0, -3.0], [1.0; 3], 0x336699));
    let picture = gpu.render_to_image(Extent::new(8, 8), &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
    assert_eq!(picture.pixel(4, 4), [0x33, 0x66, 0x99, 255]);
}

#[test]
fn the_world_and_the_ui_are_recorded_on_two_threads_into_secondary_buffers_and_keep_their_scopes_apart() {
    const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;
    let vulkan = crate::vulkan();
    let (mut guest, device, scene) = (crate::Guest::new(&vulkan, Msaa::X1), &vulkan.device, Scene::random(1));
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let (world, mut canvas) = (scene.world(guest.cube).0, Canvas::new());
    canvas.fill(Shape::rect(ui::Rect::new(0.0, 0.0, 320.0, 1.0)), Color::WHITE);
    guest.renderer.set_profiling(true);
    // SAFETY: each thread has a pool of its own. The buffers inherit the rendering that they are executed in, and the
    // pools go after the frame has been waited for.
    unsafe {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(vulkan.family);
        let pools = [(); 2].map(|()| device.create_command_pool(&info, None).unwrap());
        let secondaries @ [for_world, for_ui] = pools.map(|pool| {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info.level(vk::CommandBufferLevel::SECONDARY)).unwrap()[0];
            let mut rendering = vk::CommandBufferInheritanceRenderingInfo::default()
                .color_attachment_formats(&[SRGB])
                .depth_attachment_format(depth.format)
                .stencil_attachment_format(depth.format)
                .rasterization_samples(vk::SampleCountFlags::TYPE_1);
            let inherited = vk::CommandBufferInheritanceInfo::default().push_next(&mut rendering);
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
            device.begin_command_buffer(commands, &info.inheritance_info(&inherited)).map(|()| commands).unwrap()
        });
        let record = |renderer: &mut host::Renderer, commands| {
            let layout = host::PassLayout::new(&[SRGB]).depth_stencil(depth.format);
            let prepared = renderer.prepare(commands, &scene.frame(&world).ui(&canvas), layout, color.area())?;
            // The UI is recorded while the world's thread is inside a portal.
            let mut ui = Some(|| prepared.draw_ui(for_ui));
            prepared.draw_world_with(for_world, |view, _| {
                ui.take_if(|_| view.level > 0).into_iter().for_each(|ui| thread::scope(|scope| drop(scope.spawn(ui))));
            });
            secondaries.into_iter().for_each(|commands| device.end_command_buffer(commands).unwrap());
            let clear = Clear { color: BACKGROUND.to_linear().into(), depth: 0.0, stencil: 0 };
            render(commands, &[&color], Some(&depth), Some(clear), || {});
            let attach = |image: &Attachment<'_>| {
                image.transition(commands, image.layout.get());
                vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(image.layout.get())
            };
            let (colors, both) = ([attach(&color)], attach(&depth));
            let info = vk::RenderingInfo::default().render_area(color.area()).layer_count(1).color_attachments(&colors);
            let info = info.flags(vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS);
            device.cmd_begin_rendering(commands, &info.depth_attachment(&both).stencil_attachment(&both));
            device.cmd_execute_commands(commands, &secondaries);
            device.cmd_end_rendering(commands);
            Ok(())
        };
        guest.frame(record).and(guest.frame(|_, _| Ok(()))).unwrap();
        pools.into_iter().for_each(|pool| device.destroy_command_pool(pool, None));
    }
    let mut wanted = scene.cast(SIZE);
    wanted[..320 * 4].fill(255);
    assert_pixels_match(SIZE, &color.read().unwrap(), &wanted, "two threads");
    let scopes = guest.renderer.take_profiles().remove(0).scopes;
    let place = |name| scopes.iter().find(|scope| scope.name == name).map(|scope| (scope.depth, scope.thread));
    assert_eq!(["world", "portal level 1", "ui"].map(place), [(0, 0), (1, 0), (0, 1)].map(Some));
}
