//! Drawing with no window, and reading the picture back.

use ash::vk;
use glam::IVec2;

use super::Standalone;
use crate::assets::Texture;
use crate::error::Result;
use crate::extent::Extent;
use crate::gpu::{Access, Buffer, DeviceImage, ImageInfo, ImageUse, MemoryLocation};
use crate::renderer::Target;
use crate::scene::Frame;
use crate::timing::FrameStats;

/// A frame's pixels on the CPU.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// Its size.
    pub extent: Extent,
    /// sRGB-encoded RGBA bytes, row by row from the top left. Over a translucent background they are premultiplied.
    pub pixels: Vec<u8>,
    /// What was drawn.
    pub stats: FrameStats,
}

impl Picture {
    /// One pixel.
    ///
    /// # Panics
    /// If it is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.extent.width, "column {x} is outside the picture");
        self.pixels.as_chunks().0[y as usize * self.extent.width as usize + x as usize]
    }
}

impl Standalone {
    /// An image of `extent` that frames leave ready to be copied from.
    pub(super) fn offscreen_target(&mut self, extent: Extent) -> Result<(Target, vk::Image)> {
        const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
        let gpu = &self.frames.gpu;
        extent.check("the picture", gpu.facts.max_side())?;
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let image = match self.offscreen.take().filter(|image| image.info.extent == extent) {
            Some(image) => image,
            None => {
                DeviceImage::new(gpu, "picture", ImageInfo { mutable: true, ..ImageInfo::new(extent, FORMAT, usage) })?
            }
        };
        let raw = self.offscreen.insert(image).raw();
        Ok((
            Target::image(raw, FORMAT, extent, vk::ImageLayout::UNDEFINED, ImageUse::COPY_FROM.1)
                .usage(usage)
                .mutable_format(true),
            raw,
        ))
    }

    /// Draws a frame, waits for it, and returns its pixels.
    pub fn render_to_image(&mut self, extent: Extent, frame: &Frame<'_>) -> Result<Picture> {
        let (target, image) = self.offscreen_target(extent)?;
        let (gpu, bytes) = (&self.frames.gpu, extent.area() as u64 * 4);
        let mut buffer =
            Buffer::new(gpu, "read-back", bytes, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::Readback)?;
        let stats = self.submit(|renderer, commands| {
            // SAFETY: the buffer is recording outside any pass, and the target is the image just made.
            let (stats, encoder) = unsafe {
                (renderer.render(commands, frame, &target)?, renderer.resources().context.encoder(commands)?)
            };
            encoder.copy_from_image(image, extent.at(IVec2::ZERO), buffer.raw());
            encoder.barrier(Access::TRANSFER, Access::HOST_READ);
            Ok(stats)
        })?;
        self.wait_idle()?;
        // SAFETY: the device is idle.
        Ok(Picture { extent, pixels: unsafe { buffer.mapped() }.to_vec(), stats })
    }

    /// Submits a frame to an image that nobody sees, and does not wait for it. This is for timing.
    pub fn render_offscreen(&mut self, extent: Extent, frame: &Frame<'_>) -> Result<FrameStats> {
        let (target, _) = self.offscreen_target(extent)?;
        // SAFETY: the buffer is recording outside any pass, and the target is the image just made.
        self.submit(|renderer, commands| unsafe { renderer.render(commands, frame, &target) })
    }

    /// Submits a frame to a texture from [`Resources::create_render_texture`](crate::Resources::create_render_texture).
    pub fn render_to_texture(&mut self, texture: Texture, frame: &Frame<'_>) -> Result<FrameStats> {
        // SAFETY: the buffer is recording outside any pass, and the renderer checks its own textures.
        self.submit(|renderer, commands| unsafe { renderer.render(commands, frame, &Target::texture(texture)) })
    }
}
