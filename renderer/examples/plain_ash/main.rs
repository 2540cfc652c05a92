//! An engine written in plain ash that keeps its device, its passes and its pipeline, and gains portals, fog and masks.
//! It writes `plain_ash.png`, and needs the validation layer.

mod attachment;
mod boxes;
mod pipeline;
mod vulkan;

use attachment::{Attachment, Clear, render};
use embrasure::ash::vk;
use embrasure::fog::{FogOverlay, FogSettings, UNEXPLORED, VISIBLE};
use embrasure::glam::{self, Mat4, Vec2, Vec3};
use embrasure::host::{HostDepth, PassLayout, Phase, Renderer};
use embrasure::ui::Rect;
use embrasure::{Camera, Canvas, Color, DepthOrder, Extent, Frame, Link, Options, Portal, Shape, World};

const SIZE: Extent = Extent::new(640, 360);
const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vulkan = vulkan::Vulkan::new(|_| {})?;
    let (color, depth) =
        (Attachment::new(&vulkan, SIZE, FORMAT)?, Attachment::new(&vulkan, SIZE, vulkan.depth_format)?);
    let pipeline = boxes::Boxes::new(&vulkan, FORMAT)?;
    let scene = [(Vec3::NEG_Y * 0.6, Vec3::new(16.0, 0.2, 16.0), 0x4f9d69), (Vec3::ZERO, Vec3::ONE, 0xff9a3c)]
        .map(|(at, size, rgb)| (Mat4::from_translation(at) * Mat4::from_scale(size), Color::hex(rgb).to_linear()));
    let view = glam::camera::rh::view::look_at_mat4(Vec3::new(2.0, 2.5, 5.0), Vec3::ZERO, Vec3::Y);
    let projection = glam::camera::rh::proj::vulkan::perspective(1.0, 16.0 / 9.0, 0.1, 100.0);

    // SAFETY: the device was made with these features, outlives the renderer, and `run` leaves it idle.
    let mut renderer = unsafe { Renderer::new(vulkan.for_embrasure(), &Options::default()) }?;
    let camera = Camera::custom(view, projection, DepthOrder::Standard);

    // Embrasure's world holds only the portal. The engine's objects stay the engine's.
    let mut world = World::new();
    world.add_portal(
        Portal::rect(Vec3::new(0.0, 1.0, -2.0), Vec2::new(4.0, 3.0)).link(Link::Mirror).rim(0.1, Color::WHITE),
    )?;
    let fog =
        renderer.resources().create_fog(FogSettings::new(Extent::new(16, 16)).placed([-8.0; 2], [1.0; 2]).blur(0.7))?;
    let seen = |cell: i32| if (cell % 16 - 8).pow(2) + (cell / 16 - 8).pow(2) < 20 { VISIBLE } else { UNEXPLORED };
    renderer.resources().update_fog(fog, &(0..256).map(seen).collect::<Vec<_>>())?;
    renderer.resources().settle_fog(fog)?;
    let mut ui = Canvas::new();
    let badge = Rect::new(20.0, 20.0, 80.0, 80.0);
    ui.masked(Shape::ellipse(badge), |ui| ui.fill(Shape::rect(badge), Color::hex(0x3cb4ff)));

    let (with_depth, color_only) =
        (PassLayout::new(&[FORMAT]).depth_stencil(vulkan.depth_format), PassLayout::new(&[FORMAT]));
    let readable = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
    let sky = Color::hex(0x102030);
    // SAFETY: the buffer is recording; each thing is prepared outside any pass, and drawn in the pass described to it.
    vulkan.run(|commands| unsafe {
        renderer.begin_frame(0, None)?;
        let portals =
            renderer.prepare(commands, &Frame::new(camera).world(&world).background(sky), with_depth, color.area())?;
        // This fog goes by depth, so the mirror is fogged as the surface that it is. To fog what shows in it, call
        // `embrasure/v1/fog.glsl` from the engine's own shaders instead.
        let fog = renderer.prepare_fog(
            commands,
            &FogOverlay::new(fog),
            &camera,
            HostDepth::new(depth.aspect_views[0], readable),
            color_only,
            color.area(),
        )?;
        let ui = renderer.prepare(commands, &Frame::default().ui(&ui), color_only, color.area())?;

        let clear = Clear { color: sky.to_linear().into(), depth: 1.0, stencil: 0 };
        render(commands, &[&color], Some(&depth), Some(clear), || {
            portals.draw_world_with(commands, |view, phase| {
                if phase == Phase::Opaque {
                    pipeline.draw(commands, view, scene);
                }
            });
        });
        // Anything of the engine's own may go between the three.
        depth.transition(commands, readable);
        render(commands, &[&color], None, None, || {
            fog.draw(commands);
            ui.draw_ui(commands);
        });
        Ok::<_, embrasure::Error>(())
    })??;
    renderer.frame_submitted();

    Ok(image::save_buffer("plain_ash.png", &color.read()?, SIZE.width, SIZE.height, image::ColorType::Rgba8)?)
}
