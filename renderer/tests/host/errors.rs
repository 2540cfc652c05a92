//! Typed errors, and what is left after them.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, AtomicI64, Ordering::Relaxed};

use embrasure::ash::{self, vk};
use embrasure::host::{MemoryAllocator, MemoryBlock, MemoryLocation, MemoryRequest, PassLayout, Renderer, Target};
use embrasure::*;

use crate::attachment::Attachment;
use crate::caster::Scene;
use crate::support::{SIZE, assert_pixels_match};
use crate::targets::target;
use crate::vulkan::Vulkan;
use crate::{Guest, vulkan};

const SRGB: vk::Format = vk::Format::R8G8B8A8_SRGB;

#[test]
fn what_was_not_enabled_is_named() {
    let bare = Vulkan::new(|features| {
        (features.shader_clip_distance, features.dynamic_rendering, features.independent_blend) = (false, false, false)
    })
    .unwrap();
    let missing = |result: Result<()>| {
        if let Err(Error::MissingFeature { feature, .. }) = result { feature } else { panic!("{result:?}") }
    };
    let adopt = |enabled, options: Options| {
        let host = host::HostDevice::new(&bare.instance, bare.physical, &bare.device, bare.family, enabled);
        // SAFETY: the device has at least the features stated, and nothing is submitted.
        unsafe { Renderer::new(host, &options) }.map(drop)
    };
    assert_eq!(missing(adopt(Default::default(), Options::default())), "synchronization2");
    assert_eq!(
        missing(adopt(bare.enabled, Options::default().portal_clip(PortalClip::Distance))),
        "shaderClipDistance"
    );

    let mut guest = Guest::new(&bare, Msaa::X1);
    // SAFETY: the module came from shaderc.
    let clipping = unsafe { ShaderSource::new().vertex_spirv(embrasure_shaders::example::SKIN_VERT.bytes) };
    assert_eq!(missing(guest.renderer.resources().create_shader(&clipping).map(drop)), "shaderClipDistance");
    let mut prepare = |layout| {
        guest.frame(|renderer, commands| {
            // SAFETY: the buffer is recording outside any pass, and nothing is drawn.
            unsafe { renderer.prepare(commands, &Frame::default(), layout, vk::Extent2D::from(SIZE).into()) }.map(drop)
        })
    };
    assert_eq!(missing(prepare(PassLayout::new(&[SRGB]))), "dynamicRendering");
    assert_eq!(missing(prepare(PassLayout::new(&[SRGB, SRGB]))), "independentBlend");
}

#[test]
fn a_bad_target_is_refused_before_its_image_is_touched() {
    let vulkan = vulkan();
    let (mut guest, general) = (Guest::new(&vulkan, Msaa::X4), vk::ImageLayout::GENERAL);
    let foreign = Guest::new(&vulkan, Msaa::X1).renderer.resources().create_render_texture(SIZE).unwrap();
    let mut refusal = |target: Target| {
        // SAFETY: each of these is refused before the null image could be used.
        guest.frame(|renderer, commands| unsafe { renderer.render(commands, &Frame::default(), &target) }).unwrap_err()
    };
    let image = |format, extent| Target::image(vk::Image::null(), format, extent, general, general);
    assert!(matches!(
        refusal(image(vk::Format::R8_UINT, SIZE)),
        Error::UnsupportedFormat { format: vk::Format::R8_UINT, .. }
    ));
    assert!(matches!(refusal(image(SRGB, Extent::new(0, 4))), Error::ZeroExtent(_)));
    assert!(matches!(refusal(Target::texture(foreign)), Error::ForeignHandle("texture")));
    assert!(
        refusal(image(SRGB, SIZE).area(vk::Extent2D { width: 321, height: 1 }.into())).to_string().contains("outside")
    );
    assert!(refusal(image(SRGB, SIZE).keep(true)).to_string().contains("TRANSFER_SRC"));
}

#[derive(Default)]
struct Ledger {
    /// The allocation that brings this to zero fails.
    until_failure: AtomicI64,
    failure: AtomicI32,
    live: AtomicI64,
}

/// A host's allocator, which gives each block memory of its own.
struct Rationed {
    device: ash::Device,
    types: [vk::MemoryType; 32],
    ledger: Arc<Ledger>,
}

// SAFETY: each block is a whole allocation of a type that the request allows, mapped if it is for the CPU.
unsafe impl MemoryAllocator for Rationed {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<MemoryBlock, vk::Result> {
        if self.ledger.until_failure.fetch_sub(1, Relaxed) == 1 {
            return Err(vk::Result::from_raw(self.ledger.failure.load(Relaxed)));
        }
        let mapped = request.location != MemoryLocation::Device;
        let flags = if mapped {
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT
        } else {
            Default::default()
        };
        let kind = (0..32).find(|&kind| {
            request.requirements.memory_type_bits >> kind & 1 == 1
                && self.types[kind as usize].property_flags.contains(flags)
        });
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(request.requirements.size)
            .memory_type_index(kind.unwrap());
        self.ledger.live.fetch_add(1, Relaxed);
        // SAFETY: the type was chosen to allow this.
        unsafe {
            let memory = self.device.allocate_memory(&info, None)?;
            let mapped =
                mapped.then(|| self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())).transpose()?;
            Ok(MemoryBlock { memory, offset: 0, mapped: mapped.and_then(|start| NonNull::new(start.cast())), id: 0 })
        }
    }

    fn free(&mut self, block: MemoryBlock) {
        self.ledger.live.fetch_sub(1, Relaxed);
        // SAFETY: the device has finished with it.
        unsafe { self.device.free_memory(block.memory, None) };
    }
}

/// A guest whose allocator fails with `failure`, at the count that the ledger is then given.
fn rationed(vulkan: &Vulkan, failure: vk::Result) -> (Guest<'_>, Arc<Ledger>) {
    let ledger = Arc::new(Ledger { failure: failure.as_raw().into(), ..Ledger::default() });
    // SAFETY: the physical device is the instance's own.
    let types = unsafe { vulkan.instance.get_physical_device_memory_properties(vulkan.physical) }.memory_types;
    let allocator = Rationed { device: vulkan.device.clone(), types, ledger: ledger.clone() };
    (Guest::with_host(vulkan, vulkan.for_embrasure().allocator(allocator), Msaa::X1), ledger)
}

#[test]
fn running_out_of_memory_at_any_point_leaves_the_renderer_usable() {
    let (vulkan, scene) = (vulkan(), Scene::random(1));
    let (image, wanted) = (Attachment::new(&vulkan, SIZE, vk::Format::R8G8B8A8_UNORM).unwrap(), scene.cast(SIZE));
    for failing in 1.. {
        let (mut guest, ledger) = rationed(&vulkan, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        let mut world = scene.world(guest.cube).0;
        world.set_lighting(Space(0), Lighting::default().sun(Sun::default().shadows(true))).unwrap();
        ledger.until_failure.store(failing, Relaxed);
        let mut draw = || {
            image.layout.take();
            // SAFETY: the buffer is recording outside any pass, and the target is true to the image.
            guest
                .frame(|renderer, commands| unsafe { renderer.render(commands, &scene.frame(&world), &target(&image)) })
        };
        let Err(error) = draw() else {
            assert!(failing > 4, "a frame needs a stream, colour, depth and shadows");
            break;
        };
        assert!(matches!(error, Error::OutOfMemory(_)) && !error.is_fatal(), "{error}");
        assert!(error.to_string().contains("MiB already in use"), "{error}");
        draw().unwrap();
        assert_pixels_match(SIZE, &image.read().unwrap(), &wanted, &format!("after failure {failing}"));
        drop(guest);
        assert_eq!(ledger.live.load(Relaxed), 0);
    }
}

#[test]
fn a_lost_device_is_an_error_that_says_the_renderer_is_finished() {
    let vulkan = vulkan();
    let (mut guest, ledger) = rationed(&vulkan, vk::Result::ERROR_DEVICE_LOST);
    ledger.until_failure.store(1, Relaxed);
    let error = guest.renderer.resources().create_mesh(&MeshData::cube()).unwrap_err();
    assert!(matches!(error, Error::DeviceLost) && error.is_fatal());
}
