//! The renderer on a real device under validation, and all that it refuses.

#[path = "../../examples/common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod x11;

use common::{describe, read, rows, validated};
use embrasure::ui::{Image, Rect, Sprite};
use embrasure::{Canvas, Color, Extent, Frame, Options, Sampler, Texture};
use embrasure_hosts_scene::Result;
use embrasure_wgpu::{Error, Renderer, Target, request_device};
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

const SIZE: Extent = Extent::new(64, 8);
const LEFT_HALF: Rect = Rect::new(0.0, 0.0, 32.0, 8.0);
const ORANGE: [u8; 4] = [255, 128, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

impl Host {
    fn new(adapter: &wgpu::Adapter) -> Result<Self> {
        let (device, queue) = request_device(adapter, &Default::default())?;
        Ok(Self { renderer: Renderer::new(&device, &queue, &Options::default())?, device, queue })
    }

    fn texture(&self) -> wgpu::Texture {
        self.device.create_texture(&describe(SIZE, Format::Rgba8UnormSrgb))
    }

    fn paint(&self, texture: &wgpu::Texture, color: [u8; 4]) {
        self.queue.write_texture(texture.as_image_copy(), &color.repeat(64 * 8), rows(texture), texture.size());
    }

    /// A pixel from the middle of each half.
    fn halves(&self, texture: &wgpu::Texture) -> Result<[[u8; 4]; 2]> {
        let bytes = read(&self.device, &self.queue, texture)?;
        Ok([16, 48].map(|x| bytes.as_chunks().0[4 * 64 + x]))
    }

    /// What the left half of a blue frame shows when `texture` is drawn there.
    fn show(&mut self, texture: Texture) -> Result<[u8; 4]> {
        let (mut canvas, target) = (Canvas::new(), self.texture());
        canvas.fill(Sprite::new(&Image::from_texture(texture, SIZE), LEFT_HALF), Color::WHITE);
        self.renderer.render(&blue().ui(&canvas), &target)?;
        Ok(self.halves(&target)?[0])
    }

    fn assert_draws(&mut self) -> Result {
        let target = self.texture();
        self.renderer.render(&blue().ui(&orange_half()), &target)?;
        assert_eq!(self.halves(&target)?, [ORANGE, BLUE]);
        Ok(())
    }
}

fn with_host(test: impl FnOnce(&mut Host) -> Result) -> Result {
    validated(|_, adapter| test(&mut Host::new(adapter)?))
}

fn blue<'a>() -> Frame<'a> {
    Frame::default().background(Color::hex(0x0000ff))
}

fn orange_half() -> Canvas {
    let mut canvas = Canvas::new();
    canvas.fill(LEFT_HALF, Color::hex(0xff8000));
    canvas
}

#[track_caller]
fn assert_refused<T>(result: std::result::Result<T, impl ToString>, words: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(words), "{message:?} should say {words:?}");
}

#[test]
fn wgpu_reads_the_frame_from_a_new_texture_of_each_format() -> Result {
    with_host(|host| {
        let swapped = |[red, green, blue, alpha]: [u8; 4]| [blue, green, red, alpha];
        for (format, view_formats, expected) in [
            (Format::Rgba8Unorm, &[][..], [ORANGE, BLUE]),
            (Format::Rgba8Unorm, &[Format::Rgba8UnormSrgb], [ORANGE, BLUE]),
            (Format::Rgba8UnormSrgb, &[], [ORANGE, BLUE]),
            (Format::Bgra8Unorm, &[], [ORANGE, BLUE].map(swapped)),
            (Format::Bgra8UnormSrgb, &[Format::Bgra8Unorm], [ORANGE, BLUE].map(swapped)),
        ] {
            let usage = Usages::RENDER_ATTACHMENT | Usages::COPY_SRC;
            let target =
                host.device.create_texture(&wgpu::TextureDescriptor { view_formats, usage, ..describe(SIZE, format) });
            host.renderer.render(&blue().ui(&orange_half()), &target)?;
            assert_eq!(host.halves(&target)?, expected, "{format:?}");
        }
        let target = host.device.create_texture(&describe(SIZE, Format::Rgba16Float));
        host.renderer.render(&blue(), &target)?;
        assert_eq!(read(&host.device, &host.queue, &target)?[..8], [0, 0, 0, 0, 0, 0x3c, 0, 0x3c]);
        Ok(())
    })
}

#[test]
#[cfg(target_os = "linux")]
fn a_windows_texture_is_drawn_to_and_presented_but_not_imported() -> Result {
    validated(|instance, adapter| {
        let (mut host, surface) = (Host::new(adapter)?, x11::open_window(instance, SIZE)?);
        let mut config = surface.get_default_config(adapter, SIZE.width, SIZE.height).ok_or("it cannot present")?;
        (config.format, config.usage) =
            (Format::Bgra8UnormSrgb, config.usage | Usages::COPY_SRC | Usages::TEXTURE_BINDING);
        surface.configure(&host.device, &config);
        for frame in 0..6 {
            let wgpu::CurrentSurfaceTexture::Success(next) = surface.get_current_texture() else {
                return Err("the window gave no texture".into());
            };
            host.renderer.render(&blue().ui(&orange_half()), &next.texture)?;
            if frame == 5 {
                assert_eq!(host.halves(&next.texture)?, [[0, 128, 255, 255], [255, 0, 0, 255]]);
                assert_refused(host.renderer.import_texture(&next.texture, Sampler::default()), "from a surface");
            }
            next.present();
        }
        Ok(())
    })
}

#[test]
fn a_target_with_its_twin_format_needs_no_copy() -> Result {
    with_host(|host| {
        host.renderer.set_profiling(true);
        let scene =
            embrasure_hosts_scene::Scene::new(host.renderer.resources(), &Image::new(Extent::new(1, 1), &BLUE)?)?;
        for view_formats in [&[Format::Rgba8Unorm][..], &[], &[]] {
            let target = wgpu::TextureDescriptor { view_formats, ..describe(SIZE, Format::Rgba8UnormSrgb) };
            host.renderer.render(&scene.frame(), &host.device.create_texture(&target))?;
            host.device.poll(wgpu::PollType::wait_indefinitely())?;
        }
        let copied =
            |profile: &embrasure::profile::FrameProfile| profile.scopes.iter().any(|scope| scope.name == "copy");
        assert_eq!(host.renderer.take_profiles().iter().map(copied).collect::<Vec<_>>(), [false, true]);
        Ok(())
    })
}

#[test]
fn what_wgpu_drew_stays_under_a_kept_frame_and_outside_its_area() -> Result {
    with_host(|host| {
        let (target, green) = (host.texture(), [0, 255, 0, 255]);
        host.paint(&target, green);
        host.renderer.render(&blue().ui(&orange_half()), Target::new(&target).keep(true))?;
        assert_eq!(host.halves(&target)?, [ORANGE, green]);
        host.renderer.render(&blue(), Target::new(&target).area([32, 0], Extent::new(32, 8)))?;
        assert_eq!(host.halves(&target)?, [ORANGE, BLUE]);
        assert_refused(host.renderer.render(&blue(), Target::new(&target).area([u32::MAX, 0], SIZE)), "area");
        Ok(())
    })
}

#[test]
fn an_import_starts_transparent_follows_wgpus_writes_and_outlives_its_owner() -> Result {
    with_host(|host| {
        // Whatever takes this one's memory next must not show it.
        let used = host.texture();
        host.paint(&used, ORANGE);
        host.halves(&used)?;
        drop(used);

        let texture = host.texture();
        let handle = host.renderer.import_texture(&texture, Sampler::default())?;
        assert_eq!(host.show(handle)?, BLUE);
        host.paint(&texture, [255, 0, 0, 255]);
        assert_eq!(host.show(handle)?, [255, 0, 0, 255]);
        host.paint(&texture, ORANGE);
        drop(texture);
        assert_eq!(host.show(handle)?, ORANGE);
        Ok(())
    })
}

#[test]
fn a_destroyed_import_fails_frames_until_its_handle_goes_too() -> Result {
    with_host(|host| {
        let texture = host.texture();
        let handle = host.renderer.import_texture(&texture, Sampler::default())?;
        assert_refused(host.renderer.render(&blue(), &texture), "is imported too");
        texture.destroy();
        assert_refused(host.show(handle), "was destroyed in wgpu");
        host.renderer.resources().destroy_texture(handle)?;
        assert_refused(host.show(handle), "stale texture");
        host.assert_draws()
    })
}

#[test]
fn a_render_texture_shows_in_a_later_frame() -> Result {
    with_host(|host| {
        let texture = host.renderer.resources().create_render_texture(SIZE)?;
        host.renderer.render_to_texture(texture, &Frame::default().background(Color::hex(0xff0000)))?;
        assert_eq!(host.show(texture)?, [255, 0, 0, 255]);
        Ok(())
    })
}

#[test]
fn unfit_textures_are_refused_and_lose_no_upload() -> Result {
    validated(|_, adapter| {
        let (mut host, other) = (Host::new(adapter)?, Host::new(adapter)?);
        let pixels = embrasure::TextureData::new(Extent::new(1, 1), ORANGE.to_vec());
        let waiting = host.renderer.resources().create_texture(&pixels)?;
        let fit = describe(SIZE, Format::Rgba8Unorm);
        let usage = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING;
        let gone = host.texture();
        gone.destroy();
        for (texture, words) in [
            (host.device.create_texture(&wgpu::TextureDescriptor { usage: Usages::COPY_SRC, ..fit }), "needs"),
            (host.device.create_texture(&wgpu::TextureDescriptor { usage, sample_count: 4, ..fit }), "one sample"),
            (host.device.create_texture(&describe(SIZE, Format::R8Unorm)), "is R8Unorm"),
            (other.texture(), "doesn't match"),
            (gone, "destroyed"),
        ] {
            assert_refused(host.renderer.render(&blue(), &texture), words);
            assert_refused(host.renderer.import_texture(&texture, Sampler::default()), words);
        }
        // This one fails only after the upload has been recorded.
        assert_refused(host.renderer.render(&blue(), Target::new(&host.texture()).area([1, 0], SIZE)), "area");
        assert_eq!(host.show(waiting)?, ORANGE);
        Ok(())
    })
}

#[test]
fn memory_stays_level_while_targets_come_and_go() -> Result {
    with_host(|host| {
        let mut held = Vec::new();
        for frame in 0..60 {
            let stats = host.renderer.render(&blue().ui(&orange_half()), &host.texture())?;
            held.push((stats.gpu_bytes, stats.allocations_made));
            if frame % 3 == 2 {
                host.device.poll(wgpu::PollType::wait_indefinitely())?;
            }
        }
        assert!(held[59].0 <= 3 * held[0].0 && held[59].1 <= 3 * held[0].1, "{held:?}");
        // It is dropped with this frame in flight.
        Ok(host.renderer.render(&blue(), &host.texture()).map(drop)?)
    })
}

#[test]
fn resources_that_were_swapped_away_keep_their_device_alive() -> Result {
    validated(|_, adapter| {
        let (mut first, mut second) = (Host::new(adapter)?, Host::new(adapter)?);
        first.assert_draws()?;
        std::mem::swap(first.renderer.resources(), second.renderer.resources());
        assert_refused(first.assert_draws(), "swapped");
        assert_refused(first.renderer.import_texture(&first.texture(), Sampler::default()), "swapped");
        drop(first);
        second.renderer.resources().create_render_texture(SIZE)?;
        Ok(())
    })
}

#[test]
fn a_loader_that_outlives_its_renderer_keeps_the_device_alive() -> Result {
    validated(|_, adapter| {
        let loader = Host::new(adapter)?.renderer.resources().loader();
        // This is large enough to be staged at once.
        loader.texture(&embrasure::TextureData::new(Extent::new(256, 256), ORANGE.repeat(256 * 256)))?;
        Ok(())
    })
}

#[test]
fn an_unprepared_device_a_foreign_queue_and_too_much_are_refused() -> Result {
    validated(|_, adapter| {
        let (plain, plain_queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        assert_refused(Renderer::new(&plain, &plain_queue, &Options::default()), "request_device");
        assert_refused(Renderer::new(&Host::new(adapter)?.device, &plain_queue, &Options::default()), "another device");
        let required_features = wgpu::Features::all();
        assert_refused(
            request_device(adapter, &wgpu::DeviceDescriptor { required_features, ..Default::default() }),
            "lacks",
        );
        let required_limits = wgpu::Limits { max_bind_groups: 999, ..Default::default() };
        let greedy = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        assert_refused(request_device(adapter, &greedy), "max_bind_groups is 999");
        Ok(())
    })
}

#[test]
fn a_destroyed_device_is_an_error() -> Result {
    with_host(|host| {
        let target = host.texture();
        host.renderer.render(&blue(), &target)?;
        host.device.destroy();
        assert!(host.renderer.render(&blue(), &target).is_err());
        let texture = host.renderer.resources().create_render_texture(SIZE)?;
        assert_refused(host.renderer.render_to_texture(texture, &blue()), "lost");
        Ok(())
    })
}

#[test]
fn these_tests_hear_the_validation_layer() {
    let misuse = |host: &mut Host| {
        // SAFETY: the device is alive. The fence is leaked on purpose, which the layer reports.
        unsafe {
            host.device.as_hal::<wgpu::hal::api::Vulkan>().unwrap().raw_device().create_fence(&Default::default(), None)
        }?;
        Ok(())
    };
    assert_refused(with_host(misuse), "validation failed");
}

#[test]
fn another_backend_is_named_in_the_error() -> Result {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()))?;
    assert_refused(
        request_device(&adapter, &Default::default()),
        "on its Noop backend, but Embrasure draws only on Vulkan",
    );
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    assert!(matches!(Renderer::new(&device, &queue, &Options::default()), Err(Error::NotVulkan(wgpu::Backend::Noop))));
    Ok(())
}

/// An engine's resources must be both.
const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<Renderer>();
};
