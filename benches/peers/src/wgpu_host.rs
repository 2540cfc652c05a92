//! A wgpu device and a target, for the peers.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::Times;
use crate::workloads::SIZE;

#[derive(Clone)]
pub struct WgpuHost {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl WgpuHost {
    /// Opens the Vulkan device of this name, with validation off.
    pub fn open(name: &str) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN)).into_iter();
        let adapter = adapters.find(|adapter| adapter.get_info().name == name).context("wgpu lacks the device")?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        Ok(Self { device, queue })
    }

    pub fn target(&self, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("target"),
            size: wgpu::Extent3d { width: SIZE.width, height: SIZE.height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Submits a frame that began at `start`, and waits for it.
    pub fn finish(&self, encoder: wgpu::CommandEncoder, start: Instant) -> Result<Times> {
        let commands = encoder.finish();
        let recording = start.elapsed();
        self.queue.submit([commands]);
        let submitting = start.elapsed();
        self.wait()?;
        Ok(Times { recording, submitting, frame: start.elapsed() })
    }

    /// The target's RGBA bytes.
    pub fn read(&self, target: &wgpu::TextureView) -> Result<Vec<u8>> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(SIZE.width * SIZE.height * 4),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.width * 4), ..Default::default() };
        let (texture, mut encoder) = (target.texture(), self.encoder());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
