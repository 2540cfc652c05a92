//! What only other systems and other hardware would show, on the real device in disguise and under validation.

mod disguise;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window_system;

use std::path::Path;

use ash::vk;
pub(super) use disguise::disguised;
use disguise::{Disguise, WORN, worn};
use glam::{Vec2, Vec3};

use crate::assets::{MeshData, TextureData};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::extent::Extent;
use crate::options::Options;
use crate::profile::FrameStats;
use crate::scene::{Camera, Frame, Lamp, Link, Object, Portal, World};
use crate::standalone::Standalone;

const SMALL: Extent = Extent::new(32, 32);

/// Runs `test`, and returns the disguise with all that it saw.
fn wearing(disguise: Disguise, test: impl FnOnce(Options) -> Result<()>) -> Disguise {
    WORN.set(Some(disguise));
    test(Options::default().validate(true)).unwrap();
    WORN.take().unwrap()
}

fn on_device(disguise: Disguise, test: impl FnOnce(&mut Standalone) -> Result<()>) -> Disguise {
    wearing(disguise, |options| {
        let mut gpu = Standalone::headless(options)?;
        test(&mut gpu).and(gpu.close())
    })
}

/// A cube that hides a mirror, under a lamp with shadows.
fn draw_cube(gpu: &mut Standalone, extent: Extent) -> Result<FrameStats> {
    let (mut world, cube) = (World::new(), gpu.resources().create_mesh(&MeshData::cube())?);
    world.add(Object::new(cube));
    world.add_portal(Portal::rect(Vec3::NEG_Z, Vec2::ONE).link(Link::Mirror))?;
    world.add_lamp(Lamp::new(Vec3::splat(2.0), Color::WHITE, 5.0, 9.0).shadows(true))?;
    let camera = Camera::perspective(1.0).at(Vec3::Z * 2.0);
    Ok(gpu.render_to_image(extent, &Frame::new(camera).world(&world))?.stats)
}

#[track_caller]
fn assert_limit<T>(result: Result<T>, expected: u64) {
    let error = result.err();
    assert!(matches!(error, Some(Error::Limit { limit, .. }) if limit == expected), "{error:?}");
}

#[test]
fn a_portability_subset_is_enabled_with_its_features_or_refused_for_lack_of_one() {
    let subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().image_view_format_swizzle(true);
    let fit = Disguise { subset: Some(subset.mutable_comparison_samplers(true)), ..Default::default() };
    let enabled = on_device(fit, |gpu| draw_cube(gpu, SMALL).map(drop)).enabled_subset.unwrap();
    assert_eq!([enabled.mutable_comparison_samplers, enabled.image_view_format_swizzle, enabled.events], [1, 1, 0]);

    wearing(Disguise { subset: Some(subset), ..Default::default() }, |options| {
        let error = Standalone::headless(options).err().unwrap().to_string();
        assert!(error.contains("mutableComparisonSamplers"), "{error}");
        Ok(())
    });
}

#[test]
fn macos_looks_for_a_loader_in_the_sdk_the_bundle_and_homebrew_before_it_takes_moltenvk() {
    let paths = super::macos_loaders(Some("/sdk".into()));
    let place = |path: &str| paths.iter().position(|other| other == Path::new(path)).unwrap();
    assert_eq!(place("/sdk/lib/libvulkan.1.dylib"), 0);
    assert!(place("@executable_path/../Frameworks/libvulkan.1.dylib") < place("/opt/homebrew/lib/libvulkan.1.dylib"));
    assert!(place("/usr/local/lib/libvulkan.1.dylib") < place("/sdk/lib/libMoltenVK.dylib"));
    assert_eq!(super::macos_loaders(None).len(), paths.len() - 2);
}

#[test]
fn a_mesh_that_the_devices_indices_cannot_reach_is_refused() {
    let few = Disguise { limits: Some(|limits| limits.max_draw_indexed_index_value = 99), ..Default::default() };
    on_device(few, |gpu| {
        let mesh =
            |count| MeshData { normals: vec![Vec3::Y; count], ..MeshData::new(vec![Vec3::ZERO; count], vec![0, 1, 2]) };
        assert_limit(gpu.resources().create_mesh(&mesh(101)), 100);
        gpu.resources().create_mesh(&mesh(100)).map(drop)
    });
}

#[test]
fn a_buffer_over_the_devices_limit_is_refused_and_later_frames_draw() {
    const MOST: u64 = 4 << 20;
    on_device(Disguise { max_buffer_size: Some(MOST), ..Default::default() }, |gpu| {
        assert_limit(gpu.resources().create_mesh(&MeshData::new(vec![Vec3::ZERO; 3], vec![0; 3 << 20])), MOST);
        assert_limit(gpu.render_to_image(Extent::new(1100, 1100), &Frame::default()), MOST);
        draw_cube(gpu, SMALL).map(drop)
    });
}

#[test]
fn a_picture_larger_than_the_devices_viewport_is_refused() {
    let narrow = Disguise { limits: Some(|limits| limits.max_viewport_dimensions[1] = 4096), ..Default::default() };
    on_device(narrow, |gpu| {
        assert_limit(draw_cube(gpu, Extent::new(1, 4097)), 4096);
        draw_cube(gpu, Extent::new(1, 4096)).map(drop)
    });
}

#[test]
fn nothing_is_culled_by_samples_whose_places_are_not_standard() {
    let cases: [(fn(&mut vk::PhysicalDeviceLimits), _); 2] = [
        (|limits| limits.standard_sample_locations = vk::TRUE, 1),
        (|limits| limits.standard_sample_locations = vk::FALSE, 0),
    ];
    for (limits, hidden) in cases {
        on_device(Disguise { limits: Some(limits), ..Default::default() }, |gpu| {
            assert_eq!(draw_cube(gpu, SMALL)?.hidden_portals, hidden);
            Ok(())
        });
    }
}

#[test]
fn samples_that_nothing_reads_are_transient_and_not_stored() {
    let seen = on_device(Disguise::default(), |gpu| draw_cube(gpu, SMALL).map(drop));
    let four = vk::SampleCountFlags::TYPE_4;
    let transient = |(_, usage): &(_, vk::ImageUsageFlags)| usage.contains(vk::ImageUsageFlags::TRANSIENT_ATTACHMENT);
    let images: Vec<_> = seen.images.iter().filter(|(samples, _)| *samples == four).map(transient).collect();
    assert_eq!(images, [true, true]);
    // A pass that is made only to compile pipelines for loads nothing, and is never begun.
    let begun = seen.attachments.iter().filter(|it| it.samples == four && it.load_op == vk::AttachmentLoadOp::CLEAR);
    let stores: Vec<_> = begun.map(|it| [it.store_op, it.stencil_store_op]).collect();
    assert_eq!(stores, [[vk::AttachmentStoreOp::DONT_CARE; 2]; 2]);
}

#[test]
fn only_a_large_image_gets_the_memory_of_its_own_that_the_driver_prefers() {
    on_device(Disguise { prefers_dedicated: true, ..Default::default() }, |gpu| {
        for (side, dedicated) in [(64, 0), (1024, 1)] {
            let before = worn(|it| it.dedicated_allocations);
            let pixels = TextureData::new(Extent::new(side, side), vec![0; 4 * (side * side) as usize]);
            gpu.resources().create_texture(&pixels.mipmaps(false))?;
            assert_eq!(worn(|it| it.dedicated_allocations) - before, dedicated);
        }
        Ok(())
    });
}

#[test]
fn only_the_targets_barriers_wait_for_all_commands() {
    let seen = on_device(Disguise::default(), |gpu| draw_cube(gpu, SMALL).map(drop));
    let broad = |side: usize| {
        seen.barriers.iter().filter(|it| it[side].contains(vk::PipelineStageFlags2::ALL_COMMANDS)).count()
    };
    assert!(seen.barriers.len() > 6 && [broad(0), broad(1)] == [1, 1], "{:?}", seen.barriers);
}

#[cfg(all(feature = "window", target_os = "linux"))]
mod in_a_window {
    use super::window_system::{AbsentWindow, SYSTEM, WindowSystem};
    use super::*;

    fn in_window(test: impl FnOnce(&mut dyn FnMut(u32) -> bool)) -> WindowSystem {
        wearing(Disguise::default(), |options| {
            let mut gpu = Standalone::windowed(AbsentWindow, options)?;
            test(&mut |side| gpu.present(Extent::new(side, side), &Frame::default()).unwrap().is_some());
            gpu.close()
        });
        SYSTEM.take()
    }

    #[test]
    fn a_swapchain_is_upright_lasts_while_it_is_only_suboptimal_and_hands_over_to_the_next() {
        let seen = in_window(|present| {
            assert_eq!([32, 32, 32, 0, 48, 48].map(present), [true, true, true, false, true, true])
        });
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        assert_eq!((seen.swapchains, seen.presented), (vec![(upright, 0), (upright, 1)], 5));
    }

    #[test]
    fn a_surface_that_is_lost_in_any_call_costs_one_frame() {
        for call in ["capabilities", "create", "acquire", "present"] {
            let seen = in_window(|present| {
                assert!(present(32));
                SYSTEM.with_borrow_mut(|system| system.lose_in = Some(call));
                assert_eq!([48, 48, 48].map(present), [false, true, true], "{call}");
            });
            // The old swapchain was the lost surface's, so it cannot hand over.
            assert_eq!((seen.surfaces_made, seen.swapchains.last().unwrap().1, seen.presented), (2, 0, 3), "{call}");
        }
    }
}
