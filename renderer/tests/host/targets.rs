//! Whole frames, to a host's images and to textures.

use embrasure::ash::vk::{self, Format, ImageUsageFlags as Usage};
use embrasure::glam::{Vec3, Vec4};
use embrasure::host::{HostTexture, Target};
use embrasure::ui::Rect;
use embrasure::*;

use crate::attachment::{Attachment, Clear, render};
use crate::support::{assert_close, block};
use crate::{Guest, vulkan};

const SIZE: Extent = Extent::new(16, 8);

/// A target that takes the image as it is, and leaves it readable by shaders.
pub fn target(image: &Attachment<'_>) -> Target {
    let exit = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
    Target::image(image.image, image.format, image.extent, image.layout.replace(exit), exit)
}

pub fn draw(
    guest: &mut Guest<'_>,
    image: &Attachment<'_>,
    frame: &Frame<'_>,
    describe: impl FnOnce(Target) -> Target,
) -> Vec<u8> {
    // SAFETY: the buffer is recording outside any pass, and the target is true to the image.
    guest.frame(|renderer, commands| unsafe { renderer.render(commands, frame, &describe(target(image))) }).unwrap();
    image.read().unwrap()
}

/// The sRGB colour of one pixel in the third row.
fn rgb(format: Format, bytes: &[u8], x: usize) -> u32 {
    let index = 2 * SIZE.width as usize + x;
    let [red, green, blue, _] = match format {
        Format::R16G16B16A16_SFLOAT => {
            // Shifting a half's bits into a float's places leaves it 2^112 too small.
            let half = |channel: usize| {
                f32::from_bits(u32::from(u16::from_le_bytes(bytes.as_chunks().0[index * 4 + channel])) << 13)
                    * 2f32.powi(112)
            };
            Color::linear(half(0), half(1), half(2), 1.0).to_rgba8()
        }
        Format::B10G11R11_UFLOAT_PACK32 => {
            let bits = u32::from_le_bytes(bytes.as_chunks().0[index]);
            let small = |bits: u32| f32::from_bits((bits & 0x7ff) << 17) * 2f32.powi(112);
            Color::linear(small(bits), small(bits >> 11), small(bits >> 22 << 1), 1.0).to_rgba8()
        }
        Format::A2B10G10R10_UNORM_PACK32 => {
            [2, 12, 22, 0].map(|shift| (u32::from_le_bytes(bytes.as_chunks().0[index]) >> shift) as u8)
        }
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => [2, 1, 0, 3].map(|channel| bytes[index * 4 + channel]),
        _ => bytes.as_chunks().0[index],
    };
    u32::from_be_bytes([0, red, green, blue])
}

#[test]
fn every_kind_of_target_gets_the_same_colours_whether_cleared_or_kept() {
    let vulkan = vulkan();
    let formats = [
        Format::R8G8B8A8_UNORM,
        Format::R8G8B8A8_SRGB,
        Format::B8G8R8A8_UNORM,
        Format::B8G8R8A8_SRGB,
        Format::R16G16B16A16_SFLOAT,
    ];
    let readable = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
    for msaa in [Msaa::X1, Msaa::X4] {
        let mut guest = Guest::new(&vulkan, msaa);
        // From the left: an opaque object, half-white glass on black, half-white UI on black, and nothing.
        let (mut world, mut canvas) = (World::new(), Canvas::new());
        world.add(block(guest.cube, [-6.0, 0.0, -2.0], [4.0, 8.0, 1.0], 0xc08040));
        world.add(block(guest.cube, [0.0, 0.0, -4.0], [8.0, 8.0, 1.0], 0x000000));
        world.add(block(guest.cube, [-2.0, 0.0, -2.0], [4.0, 8.0, 1.0], 0).color(Color::WHITE.with_alpha(0.5)));
        canvas.fill(Shape::rect(Rect::new(8.0, 0.0, 4.0, 8.0)), Color::WHITE.with_alpha(0.5));
        let without_ui = Frame::new(Camera::orthographic(8.0)).world(&world).background(Color::hex(0x204060));
        for format in formats {
            let image = Attachment::new(&vulkan, SIZE, format).unwrap();
            for (case, keep, ui) in (0..3)
                .flat_map(|case| [(case, false, true), (case, true, true), (case, false, false), (case, true, false)])
            {
                let clear = Clear { color: Vec4::new(0.0, 1.0, 0.0, 1.0).into(), depth: 0.0, stencil: 0 };
                vulkan.run(|commands| render(commands, &[&image], None, Some(clear), || {})).unwrap();
                let usage = if case == 1 { readable | Usage::TRANSFER_DST } else { readable };
                let frame = if ui { without_ui.ui(&canvas) } else { without_ui };
                let bytes =
                    draw(&mut guest, &image, &frame, |target| target.usage(usage).mutable_format(case == 2).keep(keep));
                // The world blends in linear light, and so does the UI on a float target.
                let under_ui = if !ui {
                    0
                } else if format == Format::R16G16B16A16_SFLOAT {
                    0xbcbcbc
                } else {
                    0x808080
                };
                for (x, wanted) in
                    [(2, 0xc08040), (6, 0xbcbcbc), (10, under_ui), (14, if keep { 0x00ff00 } else { 0x204060 })]
                {
                    println!("{msaa:?} {format:?} case {case}, keep {keep}, ui {ui}, column {x}");
                    assert_close(rgb(format, &bytes, x), wanted);
                }
            }
        }
    }
}

#[test]
fn two_cameras_share_one_image_in_one_frame() {
    let vulkan = vulkan();
    for (msaa, format) in
        [(Msaa::X1, Format::R8G8B8A8_SRGB), (Msaa::X4, Format::R8G8B8A8_SRGB), (Msaa::X4, Format::B8G8R8A8_UNORM)]
    {
        let (mut guest, image, mut world) =
            (Guest::new(&vulkan, msaa), Attachment::new(&vulkan, SIZE, format).unwrap(), World::new());
        world.add(block(guest.cube, [-2.0, 0.0, -2.0], [4.0, 8.0, 1.0], 0xff0000));
        let record = |renderer: &mut host::Renderer, commands| {
            [(0, 0.0, 0x00ff00), (8, -4.0, 0x0000ff)].into_iter().try_for_each(|(left, x, sky)| {
                let frame =
                    Frame::new(Camera::orthographic(8.0).at(Vec3::X * x)).world(&world).background(Color::hex(sky));
                let area =
                    vk::Rect2D { offset: vk::Offset2D { x: left, y: 0 }, extent: vk::Extent2D { width: 8, height: 8 } };
                // SAFETY: the buffer is recording outside any pass, and the target is true to the image.
                unsafe { renderer.render(commands, &frame, &target(&image).area(area)) }.map(drop)
            })
        };
        guest.frame(record).unwrap();
        let bytes = image.read().unwrap();
        assert_eq!(
            [2, 6, 10, 14].map(|x| rgb(format, &bytes, x)),
            [0xff0000, 0x00ff00, 0x0000ff, 0xff0000],
            "{msaa:?} {format:?}"
        );
    }
}

#[test]
fn a_target_and_a_hosts_images_serve_as_textures_in_the_same_frame() {
    let vulkan = vulkan();
    let mut guest = Guest::new(&vulkan, Msaa::X4);
    let [image, unorm, srgb] = [Format::R8G8B8A8_SRGB, Format::B8G8R8A8_UNORM, Format::R8G8B8A8_SRGB]
        .map(|format| Attachment::new(&vulkan, SIZE, format).unwrap());
    let (resources, mut world) = (guest.renderer.resources(), World::new());
    let own = resources.create_render_texture(SIZE).unwrap();
    // SAFETY: the images outlive the frame, and are drawn and left readable before they are sampled.
    let [first, second] = [&unorm, &srgb]
        .map(|image| unsafe { resources.import_texture(HostTexture::new(image.view, image.format, SIZE)) }.unwrap());
    for (texture, x) in [(own, -6.0), (first, -2.0), (second, 2.0)] {
        let material = resources.create_material(&MaterialData::default().base_map(texture)).unwrap();
        world.add(block(guest.cube, [x, 0.0, -2.0], [4.0, 8.0, 1.0], 0xffffff).material(material));
    }
    let scene = Frame::new(Camera::orthographic(8.0)).world(&world);
    // SAFETY: the buffer is recording outside any pass, and each target is true to its image.
    let record = |renderer: &mut host::Renderer, commands| unsafe {
        for target in [Target::texture(own), target(&unorm), target(&srgb)] {
            renderer.render(commands, &Frame::default().background(Color::hex(0xc08040)), &target)?;
        }
        renderer.render(commands, &scene, &target(&image))?;
        // A frame may show the very texture that it is drawn to.
        renderer.render(commands, &scene, &Target::texture(own))
    };
    guest.frame(record).unwrap();
    let bytes = image.read().unwrap();
    [2, 6, 10].into_iter().for_each(|x| assert_close(rgb(image.format, &bytes, x), 0xc08040));
}

#[test]
fn packed_formats_are_drawn_to_at_every_sample_count_that_the_device_has() {
    let vulkan = vulkan();
    // SAFETY: the device is the instance's own.
    let counts = unsafe { vulkan.instance.get_physical_device_properties(vulkan.physical) }
        .limits
        .framebuffer_color_sample_counts;
    for (msaa, count) in [(Msaa::X1, 1), (Msaa::X2, 2), (Msaa::X4, 4), (Msaa::X8, 8)] {
        if counts.as_raw() & count == 0 {
            // SAFETY: the device outlives the attempt.
            let refused = unsafe { host::Renderer::new(vulkan.for_embrasure(), &Options::default().msaa(msaa)) };
            assert!(refused.err().unwrap().to_string().contains(&format!("{count}")));
            continue;
        }
        let (mut guest, mut world, mut canvas) = (Guest::new(&vulkan, msaa), World::new(), Canvas::new());
        world.add(block(guest.cube, [-6.0, 0.0, -2.0], [4.0, 8.0, 1.0], 0xc08040));
        world.add(block(guest.cube, [-2.0, 0.0, -2.0], [4.0, 8.0, 1.0], 0).color(Color::WHITE.with_alpha(0.5)));
        canvas.fill(Shape::rect(Rect::new(8.0, 0.0, 4.0, 8.0)), Color::hex(0x4080c0));
        let frame = Frame::new(Camera::orthographic(8.0)).world(&world).ui(&canvas);
        for format in [Format::B10G11R11_UFLOAT_PACK32, Format::A2B10G10R10_UNORM_PACK32] {
            let bytes = draw(&mut guest, &Attachment::new(&vulkan, SIZE, format).unwrap(), &frame, |target| target);
            for (x, wanted) in [(2, 0xc08040), (6, 0xbcbcbc), (10, 0x4080c0)] {
                assert_close(rgb(format, &bytes, x), wanted);
            }
        }
    }
}

#[test]
fn a_stereo_pair_fills_two_layers_and_an_eye_that_is_past_a_portal_sees_its_other_side() {
    let (vulkan, format) = (vulkan(), Format::R8G8B8A8_SRGB);
    for msaa in [Msaa::X1, Msaa::X4] {
        let (mut guest, mut world) = (Guest::new(&vulkan, msaa), World::new());
        let image = Attachment::layered(&vulkan, SIZE, format, 3).unwrap();
        let door = Portal::rect(Pose::IDENTITY.turned(std::f32::consts::FRAC_PI_2, 0.0, 0.0), glam::Vec2::ONE);
        world.link(door.clone(), door.in_space(Space(1))).unwrap();
        world.add(block(guest.cube, [0.0, 0.0, -9.0], [40.0, 40.0, 1.0], 0xff0000));
        world.add(block(guest.cube, [0.0, 0.0, 9.0], [40.0, 40.0, 1.0], 0x0000ff).in_space(Space(1)));
        let at = |x| Camera::perspective(0.01).at(Vec3::X * x);
        let (before, after) = (vk::ImageLayout::UNDEFINED, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        let layer = |layer| Target::image(image.image, format, SIZE, before, after).layer(layer);
        let eyes = [(at(-0.02), layer(2)), (at(0.04), layer(0))];
        // SAFETY: the buffer is recording outside any pass, and the targets are true to the image.
        let record = |renderer: &mut host::Renderer, commands| unsafe {
            renderer.render(commands, &Frame::default().background(Color::hex(0x00ff00)), &layer(1))?;
            renderer.render_stereo(commands, &Frame::new(at(0.01)).world(&world), eyes)
        };
        guest.frame(record).unwrap();
        image.layout.set(after);
        let layers: Vec<_> = image.read().unwrap().chunks(16 * 8 * 4).map(|bytes| rgb(format, bytes, 12)).collect();
        assert_eq!(layers, [0xff0000, 0x00ff00, 0x0000ff], "{msaa:?}");
    }
}
