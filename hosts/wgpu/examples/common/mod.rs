//! What any wgpu program already has: an adapter under validation, textures, and a way to read one back.

use std::sync::atomic::{AtomicUsize, Ordering};

use embrasure::{Extent, ash};
use embrasure_hosts_scene::Result;
use wgpu::hal::vulkan as hal;

/// wgpu passes on what the validation layer reports as errors in the log.
struct Errors(AtomicUsize);

static ERRORS: Errors = Errors(AtomicUsize::new(0));

impl log::Log for Errors {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        eprintln!("{}", record.args());
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn flush(&self) {}
}

/// wgpu listens to the layer only with its `DEBUG` flag, but that also marks each shader as WGSL, a language that the
/// layer's version 1.3.239 calls invalid. So the extension is added by hand.
fn validating_instance() -> Result<wgpu::Instance> {
    let descriptor = wgpu::hal::InstanceDescriptor {
        name: "example",
        // Software drivers do not all claim to conform.
        flags: wgpu::InstanceFlags::VALIDATION | wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER,
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    // SAFETY: the callback adds only an extension that the layer has.
    unsafe {
        // wgpu itself would go on without it.
        let layers = ash::Entry::load()?.enumerate_instance_layer_properties()?;
        if !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(c"VK_LAYER_KHRONOS_validation")) {
            return Err(embrasure::Error::NoValidationLayer.into());
        }
        let listen: Box<hal::CreateInstanceCallback<'_>> =
            Box::new(|it| it.extensions.push(ash::ext::debug_utils::NAME));
        Ok(wgpu::Instance::from_hal::<hal::Api>(hal::Instance::init_with_callback(&descriptor, Some(listen))?))
    }
}

/// Runs `draw` on a Vulkan adapter, and fails if the validation layer has reported anything by the end.
pub fn validated<T>(draw: impl FnOnce(&wgpu::Instance, &wgpu::Adapter) -> Result<T>) -> Result<T> {
    // It may be set already.
    _ = log::set_logger(&ERRORS).map(|()| log::set_max_level(log::LevelFilter::Error));
    let instance = validating_instance()?;
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let drawn = draw(&instance, &adapter);
    drop((adapter, instance));
    if ERRORS.0.swap(0, Ordering::Relaxed) == 0 { drawn } else { Err("Vulkan validation failed".into()) }
}

/// A texture that can be drawn to, shown, written and read.
pub fn describe(size: Extent, format: wgpu::TextureFormat) -> wgpu::TextureDescriptor<'static> {
    use wgpu::TextureUsages as Usages;
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
        view_formats: &[],
    }
}

/// How a texture's rows lie in memory, with no gaps.
pub fn rows(texture: &wgpu::Texture) -> wgpu::TexelCopyBufferLayout {
    let bytes_per_row = texture.format().block_copy_size(None).map(|texel| texel * texture.width());
    wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() }
}

/// The bytes of a texture whose width is a multiple of 64.
pub fn read(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let layout = rows(texture);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(layout.bytes_per_row.unwrap_or(0) * texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..).to_vec())
}
