//! Memory stays bounded under a careless program.

use embrasure::ash::vk;
use embrasure::glam::UVec2;
use embrasure::host::PassLayout;
use embrasure::ui::{Image, Rect, Sprite};
use embrasure::*;

use crate::attachment::Attachment;
use crate::heap::held_bytes;
use crate::support::{SIZE, block, gpu};
use crate::targets::target;
use crate::{Guest, vulkan};

const MIB: u64 = 1 << 20;

fn flat(side: u32, rgb: u32) -> Vec<u8> {
    Color::hex(rgb).to_rgba8().repeat((side * side) as usize)
}

fn texture(resources: &mut Resources, side: u32, rgb: u32) -> Texture {
    resources.create_texture(&TextureData::new(Extent::new(side, side), flat(side, rgb))).unwrap()
}

/// Shows a texture pixel for pixel.
fn showing(texture: Texture, side: u32) -> Canvas {
    let (mut canvas, image) = (Canvas::new(), Image::from_texture(texture, Extent::new(side, side)));
    canvas.fill(Sprite::new(&image, Rect::new(0.0, 0.0, side as f32, side as f32)), Color::WHITE);
    canvas
}

fn unbalanced() -> Canvas {
    let mut canvas = Canvas::new();
    canvas.pop();
    canvas
}

#[test]
fn refused_frames_give_back_what_they_staged_and_lose_no_upload() {
    let (mut gpu, _) = gpu();
    gpu.render_offscreen(SIZE, &Frame::default()).unwrap();
    let (green, faulty) = (texture(gpu.resources(), 1024, 0x00ff00), unbalanced());
    (0..300).for_each(|_| _ = gpu.render_offscreen(SIZE, &Frame::default().ui(&faulty)).unwrap_err());
    let picture = gpu.render_to_image(SIZE, &Frame::default().ui(&showing(green, 1024))).unwrap();
    assert_eq!(picture.pixel(9, 9), [0, 255, 0, 255]);
    assert!(picture.stats.gpu_bytes < 24 * MIB, "{} bytes", picture.stats.gpu_bytes);
}

#[test]
fn a_host_need_not_report_its_abandoned_frames_as_complete() {
    let vulkan = vulkan();
    let (mut guest, image) = (Guest::new(&vulkan, Msaa::X1), Attachment::new(&vulkan, SIZE, SRGB).unwrap());
    guest.frame(|_, _| Ok(())).unwrap();
    texture(guest.renderer.resources(), 1024, 0);
    let info = vk::CommandBufferAllocateInfo::default().command_pool(vulkan.pool).command_buffer_count(1);
    // SAFETY: only frame 0 was submitted, and it was waited for. The buffer is recording outside any pass.
    let bytes = unsafe {
        let commands = vulkan.device.allocate_command_buffers(&info).unwrap()[0];
        let abandon = |frame| {
            guest.renderer.begin_frame(frame, Some(0)).unwrap();
            vulkan.device.begin_command_buffer(commands, &Default::default()).unwrap();
            let stats = guest.renderer.render(commands, &Frame::default(), &target(&image)).unwrap();
            vulkan.device.end_command_buffer(commands).unwrap();
            stats.gpu_bytes
        };
        Vec::from_iter((1..50).map(abandon))
    };
    assert_eq!(bytes.last(), bytes.get(3));
}

#[test]
fn updates_that_wait_for_a_frame_take_bounded_memory_and_the_last_of_each_pixel_shows() {
    const SIDE: u32 = 256;
    let (mut gpu, _) = gpu();
    let (screen, mut wanted, rng) =
        (texture(gpu.resources(), SIDE, 0), flat(SIDE, 0), &mut fastrand::Rng::with_seed(1));
    let (before, mut most) = (held_bytes(), 0);
    for _ in 0..1800 {
        // No update holds an earlier one whole, and none reaches the picture's edge.
        let (origin, side, rgb) = (UVec2::new(rng.u32(1..50), rng.u32(1..50)), 200, rng.u32(..1 << 24));
        gpu.resources().update_texture(screen, origin, Extent::new(side, side), &flat(side, rgb)).unwrap();
        for y in origin.y..origin.y + side {
            wanted.as_chunks_mut().0[(y * SIDE + origin.x) as usize..][..side as usize]
                .fill(Color::hex(rgb).to_rgba8());
        }
        most = most.max(held_bytes() - before);
    }
    assert!(most < 8 << 20, "{most} bytes");
    let picture = gpu.render_to_image(Extent::new(SIDE, SIDE), &Frame::default().ui(&showing(screen, SIDE))).unwrap();
    assert!(picture.pixels == wanted);
}

#[test]
fn meshes_and_textures_that_are_replaced_between_frames_do_not_pile_up() {
    let ((mut gpu, mesh), sphere) = (gpu(), MeshData::sphere(48));
    gpu.render_offscreen(SIZE, &Frame::default()).unwrap();
    let before = held_bytes();
    for _ in 0..500 {
        gpu.resources().update_mesh(mesh, &sphere).unwrap();
        let brief = texture(gpu.resources(), 256, 0);
        gpu.resources().destroy_texture(brief).unwrap();
    }
    assert!(held_bytes() - before < 8 << 20, "{} bytes", held_bytes() - before);
    let mut world = World::new();
    world.add(block(mesh, [0.0, 0.0, -2.0], [1.0; 3], 0xffffff));
    let picture = gpu.render_to_image(SIZE, &Frame::new(Camera::perspective(1.0)).world(&world)).unwrap();
    assert_eq!([picture.pixel(160, 90)[0], picture.pixel(160 + 37, 90 + 37)[0]], [255, 0], "a sphere has no corners");
    assert!(picture.stats.gpu_bytes < 8 * MIB, "{} bytes", picture.stats.gpu_bytes);
}

const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;

impl Guest<'_> {
    fn new_pass(&self) -> vk::RenderPass {
        let layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        let color = vk::AttachmentDescription::default().format(SRGB).samples(vk::SampleCountFlags::TYPE_1);
        let (color, reference) =
            ([color.initial_layout(layout).final_layout(layout)], [vk::AttachmentReference { attachment: 0, layout }]);
        let subpass = [vk::SubpassDescription::default().color_attachments(&reference)];
        let info = vk::RenderPassCreateInfo::default().attachments(&color).subpasses(&subpass);
        // SAFETY: the reference is to the one attachment.
        unsafe { self.vulkan.device.create_render_pass(&info, None) }.unwrap()
    }

    fn destroy_pass(&self, pass: vk::RenderPass) {
        // SAFETY: no command names it.
        unsafe { self.vulkan.device.destroy_render_pass(pass, None) }
    }

    /// Prepares a canvas of one pipeline, and returns how many have been made in all.
    fn pipelines_after(&mut self, layout: PassLayout) -> u64 {
        let mut canvas = Canvas::new();
        canvas.fill(Rect::new(0.0, 0.0, 9.0, 9.0), Color::WHITE);
        let area = vk::Extent2D::from(SIZE).into();
        // SAFETY: the buffer is recording outside any pass, and nothing is drawn.
        let prepared = self.frame(|renderer, commands| unsafe {
            renderer.prepare(commands, &Frame::default().ui(&canvas), layout, area)
        });
        prepared.unwrap().stats().pipelines_made
    }
}

#[test]
fn render_passes_with_one_key_share_their_pipelines() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let mut made_with = |key| {
        let pass = guest.new_pass();
        let made = guest.pipelines_after(PassLayout::new(&[SRGB]).keyed_render_pass(pass, 0, key));
        guest.destroy_pass(pass);
        made
    };
    assert_eq!([7, 7, 7, 8, 7].map(&mut made_with), [1, 1, 1, 2, 2]);
}

#[test]
fn a_pass_that_is_forgotten_or_long_unused_loses_its_pipelines() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X1);
    let passes = [(); 12].map(|()| guest.new_pass());
    let layouts = passes.map(|pass| PassLayout::new(&[SRGB]).render_pass(pass, 0));
    assert_eq!(layouts.map(|layout| guest.pipelines_after(layout))[11], 12);
    guest.renderer.forget_render_pass(passes[11]);
    assert_eq!([11, 11, 10].map(|pass| guest.pipelines_after(layouts[pass])), [13; 3]);

    (0..200).for_each(|_| _ = guest.pipelines_after(layouts[0]));
    // Of the eleven that were idle, the eight that were used last are kept.
    assert_eq!([0, 4, 11, 3, 1].map(|pass| guest.pipelines_after(layouts[pass])), [13, 13, 13, 14, 15]);
    passes.into_iter().for_each(|pass| guest.destroy_pass(pass));
}
