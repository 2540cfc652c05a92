//! Each part alone, inside a host's own pass.

use embrasure::ash::vk;
use embrasure::fog::{FogOverlay, FogSettings, UNEXPLORED, VISIBLE};
use embrasure::glam::camera::rh::proj::{directx, vulkan as y_down};
use embrasure::glam::{Affine3A, Mat4, Vec2, Vec3};
use embrasure::host::{HostDepth, PassLayout, Phase};
use embrasure::ui::{FillRule, Paint, Path, Rect};
use embrasure::*;

use crate::attachment::{Attachment, Clear, render};
use crate::boxes::Boxes;
use crate::caster::{BACKGROUND, Scene};
use crate::support::{SIZE, assert_pixels_match, block};
use crate::vulkan::Vulkan;
use crate::{Guest, vulkan};

const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;

/// The ray caster's camera in each convention that a host may have, with the depth that it clears to.
fn conventions(scene: &Scene) -> Vec<(&'static str, Camera, f32)> {
    let (view, aspect) = (Mat4::from(Affine3A::from(scene.eye).inverse()), 16.0 / 9.0);
    let standard = |projection| Camera::custom(view, projection, DepthOrder::Standard);
    let reversed = |projection| Camera::custom(view, projection, DepthOrder::Reversed);
    let jitter = Mat4::from_translation(Vec3::new(0.5 / SIZE.width as f32, -0.3 / SIZE.height as f32, 0.0));
    vec![
        ("own", scene.camera(), 0.0),
        ("standard", standard(y_down::perspective(1.0, aspect, 0.05, 500.0)), 1.0),
        ("standard infinite", standard(y_down::perspective_infinite(1.0, aspect, 0.05)), 1.0),
        ("reversed finite", reversed(y_down::perspective(1.0, aspect, 500.0, 0.05)), 0.0),
        ("reversed jittered", reversed(jitter * y_down::perspective_infinite_reverse(1.0, aspect, 0.05)), 0.0),
        ("y up", standard(directx::perspective(1.0, aspect, 0.05, 500.0)).flipped_viewport(true), 1.0),
    ]
}

#[test]
fn a_hosts_callback_gets_the_built_in_picture_in_every_convention() {
    let vulkan = vulkan();
    let (mut guest, pipeline) = (Guest::new(&vulkan, Msaa::X1), Boxes::new(&vulkan, SRGB).unwrap());
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let layout = PassLayout::new(&[SRGB]).depth_stencil(depth.format);
    for seed in [1, 2, 4] {
        let mut scene = Scene::random(seed);
        // The host's pipeline does not turn its front face round for a mirrored box.
        scene.blocks.retain(|block| block.transform.matrix3.determinant() > 0.0);
        let (whole, only_portals) =
            (scene.world(guest.cube).0, Scene { blocks: Vec::new(), ..scene.clone() }.world(guest.cube).0);
        let limits = PortalLimits::default().depth(scene.depth).min_pixels(0.0);
        for (name, camera, far) in conventions(&scene) {
            let [built_in, by_host] = [(&whole, false), (&only_portals, true)].map(|(world, by_host)| {
                let frame = Frame::new(camera).world(world).background(BACKGROUND).portal_limits(limits);
                let mut asked = Vec::new();
                let host_draws = |commands, view: &host::View, phase| {
                    let blocks = scene
                        .blocks
                        .iter()
                        .filter(|block| by_host && phase == Phase::Opaque && Space(block.space) == view.space);
                    pipeline.draw(
                        commands,
                        view,
                        blocks.map(|block| (block.transform.into(), block.color.to_linear())),
                    );
                };
                // SAFETY: the frame is prepared outside the pass, and drawn in one of that layout.
                let views = guest.frame(|renderer, commands| unsafe {
                    let prepared = renderer.prepare(commands, &frame, layout, color.area())?;
                    // The stencil is left as a host might have used it.
                    let clear = Clear { color: BACKGROUND.to_linear().into(), depth: far, stencil: 0x5a };
                    render(commands, &[&color], Some(&depth), Some(clear), || match by_host {
                        false => prepared.draw_world(commands),
                        true => prepared.draw_world_with(commands, |view, phase| {
                            asked.push((view.index, phase as usize));
                            host_draws(commands, view, phase);
                        }),
                    });
                    Ok(prepared.views().len())
                });
                asked.sort();
                let every_phase: Vec<_> =
                    (0..views.unwrap()).flat_map(|view| [0, 1, 2].map(|phase| (view, phase))).collect();
                assert!(!by_host || (asked == every_phase && asked.len() > 3));
                color.read().unwrap()
            });
            assert_pixels_match(SIZE, &by_host, &built_in, &format!("callback {seed} {name}"));
            // A jitter moves edges, and thin slivers with them.
            if !name.contains("jitter") {
                assert_pixels_match(SIZE, &built_in, &scene.cast(SIZE), &format!("host pass {seed} {name}"));
            }
        }
    }
}

#[test]
fn a_device_with_no_optional_feature_draws_portals_and_slices_travellers() {
    let vulkan = Vulkan::new(|features| {
        *features = Default::default();
        features.synchronization2 = true;
    });
    let vulkan = vulkan.unwrap();
    let (mut guest, color) = (Guest::new(&vulkan, Msaa::X1), Attachment::new(&vulkan, SIZE, SRGB).unwrap());
    assert_eq!(guest.renderer.portal_clip(), PortalClip::Oblique);
    let scene = Scene::random(2);
    let world = scene.world(guest.cube).0;
    assert_pixels_match(
        SIZE,
        &crate::targets::draw(&mut guest, &color, &scene.frame(&world), |target| target),
        &scene.cast(SIZE),
        "no features",
    );

    let mut world = World::new();
    world.link(Portal::rect(Vec3::ZERO, Vec2::splat(3.0)), Portal::rect(Vec3::Y * 50.0, Vec2::splat(3.0))).unwrap();
    world.add(block(guest.cube, [0.0, 0.0, 0.1], [1.0, 1.0, 4.0], 0xffffff).travels(true));
    let side_on = Camera::orthographic(4.0).look_at(Vec3::X * 9.0, Vec3::ZERO, Vec3::Y);
    let pixels = crate::targets::draw(&mut guest, &color, &Frame::new(side_on).world(&world), |target| target);
    assert_eq!([150, 170].map(|x| pixels[(90 * 320 + x) * 4]), [255, 0]);
}

#[test]
fn only_fog_goes_over_a_hosts_colour_and_depth_in_every_convention() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let resources = guest.renderer.resources();
    let fog = resources.create_fog(FogSettings::new(Extent::new(8, 8)).placed([-4.0; 2], [1.0; 2]).blur(0.0)).unwrap();
    resources
        .update_fog(
            fog,
            &(0..64).map(|cell| if cell % 8 < 4 && cell < 32 { VISIBLE } else { UNEXPLORED }).collect::<Vec<_>>(),
        )
        .unwrap();
    resources.settle_fog(fog).unwrap();
    let mut world = World::new();
    world.add(block(guest.cube, [0.0, -1.0, 0.0], [8.0, 2.0, 8.0], 0xffffff));
    let scene = Scene { eye: Pose::at(Vec3::new(0.0, 7.0, 7.0)).turned(0.0, -0.7, 0.0), ..Scene::room() };
    for (name, camera, far) in conventions(&scene) {
        let (plain, readable) = (PassLayout::new(&[SRGB]), vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
        // SAFETY: both are prepared outside any pass, and drawn in passes of those layouts.
        let record = |renderer: &mut host::Renderer, commands| unsafe {
            let floor = renderer.prepare(
                commands,
                &Frame::new(camera).world(&world),
                plain.depth_stencil(depth.format),
                color.area(),
            )?;
            let fog = renderer.prepare_fog(
                commands,
                &FogOverlay::new(fog),
                &camera,
                HostDepth::new(depth.aspect_views[0], readable),
                plain,
                color.area(),
            )?;
            render(commands, &[&color], Some(&depth), Some(Clear { color: [1.0; 4], depth: far, stencil: 0 }), || {
                floor.draw_world(commands)
            });
            depth.transition(commands, readable);
            render(commands, &[&color], None, None, || fog.draw(commands));
            Ok(())
        };
        guest.frame(record).unwrap();
        let pixels = color.read().unwrap();
        let red = |[x, z]: [f32; 2]| {
            camera
                .project(SIZE, Vec3::new(x, 0.0, z))
                .map(|at| pixels[(at.y as usize * 320 + at.x as usize) * 4])
                .unwrap()
        };
        assert_eq!([[-2.0, -2.0], [2.0, -2.0], [-2.0, 2.0], [0.0, -9.0]].map(red), [255, 0, 0, 255], "{name}");
    }
}

fn triangle_masked() -> Canvas {
    let (mut canvas, corners) = (Canvas::new(), [Vec2::ZERO, Vec2::X * 200.0, Vec2::Y * 170.0]);
    // So that the mask takes the stencil.
    canvas.set_smoothing(false);
    canvas.masked(Shape::path(&Path::polygon(corners), FillRule::NonZero), |canvas| {
        canvas.fill(Shape::rect(Rect::new(0.0, 0.0, 320.0, 180.0)), Color::hex(0xc08040))
    });
    canvas
}

#[test]
fn a_canvas_leaves_a_hosts_other_attachments_and_reserved_stencil_bits_alone() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let [color, second, depth] = [vk::Format::R8G8B8A8_UNORM, SRGB, vulkan.depth_format]
        .map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let layout = PassLayout::new(&[color.format, second.format]).depth_stencil(depth.format);
    let (masked, mut probe) = (triangle_masked(), Canvas::new());
    let hosts_bits =
        StencilFace { reference: 0x80, compare: Compare::Equal, read_mask: 0xc0, ..StencilFace::default() };
    probe.fill(Shape::rect(Rect::new(0.0, 0.0, 10.0, 10.0)), Paint::new(Color::WHITE).stencil(hosts_bits.into()));
    // SAFETY: both are prepared outside the pass, and drawn in one of that layout.
    let record = |renderer: &mut host::Renderer, commands| unsafe {
        let prepared = [&masked, &probe].map(|canvas| {
            renderer
                .prepare(commands, &Frame::default().ui(canvas).reserve_stencil_bits(2), layout, color.area())
                .unwrap()
        });
        let clear = Clear { color: [0.0, 0.0, 1.0, 1.0], depth: 0.0, stencil: 0x95 };
        render(commands, &[&color, &second], Some(&depth), Some(clear), || {
            prepared.iter().for_each(|prepared| prepared.draw_ui(commands))
        });
        Ok(())
    };
    guest.frame(record).unwrap();
    let pixels = color.read().unwrap();
    let wanted = [[255; 4], [0xc0, 0x80, 0x40, 255], [0, 0, 255, 255]];
    assert_eq!([(5, 5), (40, 40), (180, 150)].map(|(x, y)| pixels.as_chunks::<4>().0[y * 320 + x]), wanted);
    assert!(second.read().unwrap().as_chunks::<4>().0.iter().all(|pixel| *pixel == [0, 0, 255, 255]));
}

#[test]
fn portals_and_masks_draw_in_a_hosts_render_pass_on_a_unorm_attachment() {
    let vulkan = vulkan();
    let (mut guest, device) = (Guest::new(&vulkan, Msaa::X1), &vulkan.device);
    let [color, depth] =
        [vk::Format::R8G8B8A8_UNORM, vulkan.depth_format].map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let layouts = [vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL];
    let described = [(&color, layouts[0]), (&depth, layouts[1])].map(|(attachment, layout)| {
        let description =
            vk::AttachmentDescription::default().format(attachment.format).samples(vk::SampleCountFlags::TYPE_1);
        description.load_op(vk::AttachmentLoadOp::CLEAR).initial_layout(layout).final_layout(layout)
    });
    let references = [0, 1].map(|place| vk::AttachmentReference { attachment: place, layout: layouts[place as usize] });
    let subpass = [vk::SubpassDescription::default()
        .color_attachments(&references[..1])
        .depth_stencil_attachment(&references[1])];
    let (scene, canvas, views) = (Scene::random(6), triangle_masked(), [color.view, depth.view]);
    let world = scene.world(guest.cube).0;
    // SAFETY: the pass and its framebuffer match the attachments, and are destroyed after the frame has been waited for.
    unsafe {
        let pass = device
            .create_render_pass(&vk::RenderPassCreateInfo::default().attachments(&described).subpasses(&subpass), None)
            .unwrap();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(SIZE.width)
            .height(SIZE.height)
            .layers(1);
        let framebuffer = device.create_framebuffer(&info, None).unwrap();
        let layout = PassLayout::new(&[color.format]).depth_stencil(depth.format).render_pass(pass, 0);
        let record = |renderer: &mut host::Renderer, commands| {
            let prepared = renderer.prepare(commands, &scene.frame(&world).ui(&canvas), layout, color.area())?;
            [&color, &depth]
                .iter()
                .zip(layouts)
                .for_each(|(attachment, layout)| attachment.transition(commands, layout));
            let clears = [
                vk::ClearValue { color: vk::ClearColorValue { float32: BACKGROUND.to_srgb().into() } },
                vk::ClearValue::default(),
            ];
            let info =
                vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer).render_area(color.area());
            device.cmd_begin_render_pass(commands, &info.clear_values(&clears), vk::SubpassContents::INLINE);
            prepared.draw_world(commands);
            prepared.draw_ui(commands);
            device.cmd_end_render_pass(commands);
            Ok(())
        };
        guest.frame(record).unwrap();
        device.destroy_framebuffer(framebuffer, None);
        device.destroy_render_pass(pass, None);
    }
    let mut wanted = scene.cast(SIZE);
    let in_triangle = |index: usize| ((index % 320) as f32 + 0.5) / 200.0 + ((index / 320) as f32 + 0.5) / 170.0 < 1.0;
    wanted
        .as_chunks_mut()
        .0
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| in_triangle(*index))
        .for_each(|(_, pixel)| *pixel = [0xc0, 0x80, 0x40, 255]);
    assert_pixels_match(SIZE, &color.read().unwrap(), &wanted, "render pass");
}

#[test]
fn a_pass_with_no_stencil_refuses_only_what_needs_one() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let (scene, masked) = (Scene::random(1), triangle_masked());
    let (world, layout) = (scene.world(guest.cube).0, PassLayout::new(&[SRGB]).depth_stencil(vk::Format::D32_SFLOAT));
    let mut prepare = |frame: Frame<'_>| {
        guest.frame(|renderer, commands| {
            // SAFETY: the buffer is recording outside any pass, and nothing is drawn.
            unsafe { renderer.prepare(commands, &frame, layout, vk::Extent2D::from(SIZE).into()) }.map(drop)
        })
    };
    assert!(matches!(prepare(scene.frame(&world)), Err(Error::Stencil(_))));
    assert!(matches!(prepare(Frame::default().ui(&masked)), Err(Error::Stencil(_))));
    prepare(scene.frame(&world).portal_limits(PortalLimits::default().depth(0))).unwrap();
}
