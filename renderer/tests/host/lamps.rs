//! A host that shades for itself with Embrasure's lamps, beams and shadows.

use std::f32::consts::PI;

use embrasure::ash::vk::{self, DescriptorType};
use embrasure::glam::{Vec2, Vec3, Vec4};
use embrasure::host::{LampBinding, PassLayout};
use embrasure::*;
use embrasure_shaders::example::LAMPLIGHT_FRAG;
use embrasure_shaders::world::COPY_VERT;

use crate::attachment::{Attachment, Clear, render};
use crate::pipeline::{Pipeline, Recipe};
use crate::support::{assert_close, block, grey};
use crate::{Guest, vulkan};

const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;
const KINDS: [DescriptorType; 3] = [
    DescriptorType::UNIFORM_TEXEL_BUFFER,
    DescriptorType::UNIFORM_TEXEL_BUFFER,
    DescriptorType::COMBINED_IMAGE_SAMPLER,
];

#[test]
fn a_hosts_shader_gets_a_beam_and_an_occluders_shadow_in_it() {
    let (vulkan, size) = (vulkan(), Extent::new(64, 64));
    let (mut guest, device) = (Guest::new(&vulkan, Msaa::X1), &vulkan.device);
    let [color, depth] = [SRGB, vulkan.depth_format].map(|format| Attachment::new(&vulkan, size, format).unwrap());

    // The lamp is one unit before its portal, and so seems to stand five above the middle of the floor.
    let (mut world, opening) = (World::new(), Vec2::splat(1.2));
    let exit = Pose::at(Vec3::splat(4.0)).turned(0.0, PI / 2.0, 0.0);
    world.link(Portal::rect(Vec3::ZERO, opening).in_space(Space(1)), Portal::rect(exit, opening)).unwrap();
    world
        .add_lamp(Lamp::new(Vec3::Z, Color::WHITE, 10.0, 500.0).in_space(Space(1)).shadows(true).through_portals(1))
        .unwrap();
    world.add(block(guest.cube, [3.0, 2.0, 4.0], [0.6, 0.1, 0.6], 0).shown_in(ShownIn::Occluder));
    let camera = Camera::orthographic(8.0).look_at(Vec3::new(4.0, 3.0, 4.0), Vec3::new(4.0, 0.0, 4.0), Vec3::NEG_Z);
    let frame = Frame::new(camera).world(&world).host_lighting(true);

    // SAFETY: the set, the constants and the pipeline fit one layout, and all go after the frame has been waited for.
    let lights = unsafe {
        let stage = vk::ShaderStageFlags::FRAGMENT;
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stage);
        let bindings = [0, 1, 2].map(|place| binding.binding(place).descriptor_type(KINDS[place as usize]));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layout = [device.create_descriptor_set_layout(&info, None).unwrap()];
        let sizes = KINDS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None).unwrap();
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layout);
        let sets = device.allocate_descriptor_sets(&info).unwrap();
        let stages = &[COPY_VERT.bytes, LAMPLIGHT_FRAG.bytes];
        let pipeline =
            Pipeline::new(&vulkan, Recipe { stages, sets: &set_layout, colors: &[SRGB], ..Recipe::default() }).unwrap();

        let lights = guest.frame(|renderer, commands| {
            let prepared = renderer.prepare(
                commands,
                &frame,
                PassLayout::new(&[SRGB]).depth_stencil(depth.format),
                color.area(),
            )?;
            let LampBinding { records, links, shadows, sampler, uniform, .. } = prepared.lamps(Space(0)).unwrap();
            let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
            let (texels, images) =
                ([records, links], [vk::DescriptorImageInfo { sampler, image_view: shadows, image_layout }]);
            let write = |place: u32| {
                vk::WriteDescriptorSet::default()
                    .dst_set(sets[0])
                    .dst_binding(place)
                    .descriptor_type(KINDS[place as usize])
            };
            let writes = [
                write(0).texel_buffer_view(&texels[..1]),
                write(1).texel_buffer_view(&texels[1..]),
                write(2).image_info(&images),
            ];
            device.update_descriptor_sets(&writes, &[]);
            let mut view = prepared.views()[0].clone();
            (view.front_face, view.depth_compare) = (vk::FrontFace::CLOCKWISE, vk::CompareOp::ALWAYS);
            render(commands, &[&color], Some(&depth), Some(Clear { color: [1.0; 4], depth: 0.0, stencil: 0 }), || {
                pipeline.bind(commands, &view, &sets);
                pipeline.draw(commands, bytemuck::bytes_of(&uniform), 3);
            });
            Ok(prepared.lights().to_vec())
        });
        device.destroy_descriptor_pool(pool, None);
        device.destroy_descriptor_set_layout(set_layout[0], None);
        lights.unwrap()
    };
    assert!(
        matches!(lights[..], [beam] if beam.position.abs_diff_eq(Vec4::new(4.0, 5.0, 4.0, 1.0), 1e-4) && beam.exit.is_some())
    );
    let pixels = color.read().unwrap();
    // Under the exit, in the occluder's shadow, and outside the outline.
    for (x, light) in [(32, 10.0 / 25.0), (18, 0.0), (60, 0.0)] {
        assert_close(u32::from(pixels[(32 * 64 + x) * 4]) * 0x01_0101, grey(light));
    }
}
