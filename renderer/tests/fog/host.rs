//! Only the fog, over the colour and depth of a host that draws in plain Vulkan with its own projection.

use embrasure::ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageUsageFlags as Usage};
use embrasure::fog::FogOverlay;
use embrasure::glam::camera::rh::{proj::vulkan, view::look_at_mat4};
use embrasure::glam::{Mat4, Vec2, Vec3, vec3};
use embrasure::host::{HostDepth, PassLayout};
use embrasure::{Camera, Color, DepthOrder, Msaa, Ray, Standalone};

use crate::gpu;
use crate::world::{FLOOR, Field, hit_height};

const WIDTH: u32 = 160;
const HEIGHT: u32 = 100;
const PIXELS: usize = (WIDTH * HEIGHT) as usize;
const WHOLE: vk::Extent2D = vk::Extent2D { width: WIDTH, height: HEIGHT };
/// The host's viewport, which is not all of its image.
const AREA: vk::Rect2D =
    vk::Rect2D { offset: vk::Offset2D { x: 30, y: 8 }, extent: vk::Extent2D { width: 120, height: 80 } };

/// Lays the fog over an image of the floor's colour with these depths, and returns its pixels.
fn composite(
    gpu: &mut Standalone,
    overlay: &FogOverlay,
    camera: &Camera,
    format: vk::Format,
    depths: &[f32],
) -> Vec<[u8; 4]> {
    let (instance, adapter, device) = gpu.vulkan();
    // SAFETY: every object is made, used and destroyed within this block, and the device is idle before the last.
    unsafe {
        let (device, kinds, mut memories) =
            (device.clone(), instance.get_physical_device_memory_properties(adapter), Vec::new());
        let mut allocate = |needs: vk::MemoryRequirements, flags| {
            let fits = |index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && kinds.memory_types[*index as usize].property_flags.contains(flags)
            };
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index((0..32).find(fits).unwrap());
            *memories.push_mut(device.allocate_memory(&info, None).unwrap())
        };
        let both_ways = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = device
            .create_buffer(&vk::BufferCreateInfo::default().size(8 * PIXELS as u64).usage(both_ways), None)
            .unwrap();
        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = allocate(device.get_buffer_memory_requirements(buffer), mappable);
        device.bind_buffer_memory(buffer, memory, 0).unwrap();
        let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast::<[u8; 4]>();
        let contents =
            std::iter::repeat_n(FLOOR.to_rgba8(), PIXELS).chain(depths.iter().map(|depth| depth.to_ne_bytes()));
        contents.enumerate().for_each(|(index, texel)| mapped.add(index).write(texel));

        let images = [
            (format, Aspect::COLOR, Usage::COLOR_ATTACHMENT, 0),
            (vk::Format::D32_SFLOAT, Aspect::DEPTH, Usage::SAMPLED, 4 * PIXELS),
        ];
        let [color, depth] = images.map(|(format, aspect, usage, offset)| {
            let info =
                vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(WHOLE.into());
            let info = info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1);
            let image =
                device.create_image(&info.usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST), None).unwrap();
            device
                .bind_image_memory(image, allocate(device.get_image_memory_requirements(image), Default::default()), 0)
                .unwrap();
            let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
            let info =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
            let level = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1);
            let copy = vk::BufferImageCopy::default()
                .buffer_offset(offset as u64)
                .image_subresource(level)
                .image_extent(WHOLE.into());
            HostImage {
                image,
                view: device.create_image_view(&info.subresource_range(range), None).unwrap(),
                range,
                copy,
            }
        });

        gpu.submit(|renderer, commands| {
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            let barrier = |images: &[vk::ImageMemoryBarrier]| {
                let memory = vk::MemoryBarrier::default()
                    .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                    .dst_access_mask(ANY_ACCESS);
                device.cmd_pipeline_barrier(
                    commands,
                    all,
                    all | vk::PipelineStageFlags::HOST,
                    Default::default(),
                    &[memory],
                    &[],
                    images,
                );
            };
            for HostImage { image, range, copy, .. } in [&color, &depth] {
                let first_use = vk::ImageMemoryBarrier::default().image(*image).subresource_range(*range);
                barrier(&[first_use.new_layout(Layout::GENERAL).dst_access_mask(ANY_ACCESS)]);
                device.cmd_copy_buffer_to_image(commands, buffer, *image, Layout::GENERAL, &[*copy]);
            }
            barrier(&[]);
            let host_depth = HostDepth::new(depth.view, Layout::GENERAL);
            let fog = renderer.prepare_fog(commands, overlay, camera, host_depth, PassLayout::new(&[format]), AREA)?;
            let attachment =
                [vk::RenderingAttachmentInfo::default().image_view(color.view).image_layout(Layout::GENERAL)];
            device.cmd_begin_rendering(
                commands,
                &vk::RenderingInfo::default().render_area(WHOLE.into()).layer_count(1).color_attachments(&attachment),
            );
            fog.draw(commands);
            device.cmd_end_rendering(commands);
            barrier(&[]);
            device.cmd_copy_image_to_buffer(commands, color.image, Layout::GENERAL, buffer, &[color.copy]);
            barrier(&[]);
            Ok(())
        })
        .unwrap();
        gpu.wait_idle().unwrap();

        let pixels = std::slice::from_raw_parts(mapped, PIXELS).to_vec();
        for HostImage { image, view, .. } in [color, depth] {
            device.destroy_image_view(view, None);
            device.destroy_image(image, None);
        }
        device.destroy_buffer(buffer, None);
        memories.into_iter().for_each(|memory| device.free_memory(memory, None));
        pixels
    }
}

const ANY_ACCESS: vk::AccessFlags =
    vk::AccessFlags::from_raw(vk::AccessFlags::MEMORY_READ.as_raw() | vk::AccessFlags::MEMORY_WRITE.as_raw());

struct HostImage {
    image: vk::Image,
    view: vk::ImageView,
    range: vk::ImageSubresourceRange,
    copy: vk::BufferImageCopy,
}

/// Where each pixel of the viewport meets an endless floor within 40 units, and its depth there.
fn floor_hits(clip_from_world: Mat4, eye: Vec3, y_is_up: bool) -> Vec<Option<(Vec2, f32)>> {
    let (corner, size) = (Vec2::new(30.0, 8.0), Vec2::new(120.0, 80.0));
    let hit = |index: u32| {
        let clip = (Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5 - corner) / size * 2.0 - 1.0;
        let clip = if y_is_up { clip.with_y(-clip.y) } else { clip };
        let ahead = clip_from_world.as_dmat4().inverse().project_point3(clip.extend(0.5).as_dvec3());
        let at = hit_height(Ray::new(eye, (ahead - eye.as_dvec3()).as_vec3()), 0.0)?;
        (clip.abs().max_element() < 1.0 && at.length() < 40.0)
            .then(|| (at, clip_from_world.project_point3(vec3(at.x, 0.0, at.y)).z))
    };
    (0..WIDTH * HEIGHT).map(hit).collect()
}

#[test]
fn fog_alone_fits_a_hosts_projection_viewport_and_attachment() {
    let mut gpu = gpu(Msaa::X1);
    let field = Field::new(&mut gpu, Vec3::ZERO).explored(Color::rgba8(0, 0, 0, 0xa0));
    let eye = vec3(7.0, 11.0, 19.0);
    let view = look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let jitter = Mat4::from_translation(vec3(0.11, -0.07, 0.0));
    let y_up = Mat4::from_scale(vec3(1.0, -1.0, 1.0));
    let projections = [
        (vulkan::perspective(1.0, 1.5, 0.1, 100.0), DepthOrder::Standard, false),
        (y_up * vulkan::perspective_infinite(1.0, 1.5, 0.1), DepthOrder::Standard, true),
        (jitter * vulkan::perspective_infinite_reverse(1.0, 1.5, 0.1), DepthOrder::Reversed, false),
    ];
    for (case, (projection, order, y_is_up)) in projections.into_iter().enumerate() {
        let (hits, far) = (floor_hits(projection * view, eye, y_is_up), f32::from(order == DepthOrder::Standard));
        let depths: Vec<f32> = hits.iter().map(|hit| hit.map_or(far, |(_, depth)| depth)).collect();
        let camera = Camera::custom(view, projection, order).flipped_viewport(y_is_up);
        // An encoded attachment blends a translucent fog only approximately.
        for (format, slack) in [(vk::Format::R8G8B8A8_SRGB, 2), (vk::Format::R8G8B8A8_UNORM, 4)] {
            let pixels = composite(&mut gpu, &field.overlay, &camera, format, &depths);
            for (index, (got, hit)) in pixels.into_iter().zip(&hits).enumerate() {
                let untouched = Some(FLOOR.to_linear().truncate());
                let Some(color) = hit.map_or(untouched, |(at, _)| field.fogged(FLOOR, at)) else { continue };
                let wanted = Color::linear(color.x, color.y, color.z, 1.0).to_rgba8();
                let agrees = got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= slack);
                assert!(agrees, "projection {case}, {format:?}, pixel {index}: {got:?}, not {wanted:?}");
            }
        }
    }
    gpu.close().unwrap();
}
