//! One egui frame in Embrasure and in egui-wgpu, each inside a pass of the host's.

use std::time::{Duration, Instant};

use anyhow::Result;
use embrasure::ash::vk;
use embrasure::ui::egui_038::Painter;
use embrasure::{Canvas, Options, Standalone};

use crate::egui_demo::EguiFrame;
use crate::host_pass::HostPass;
use crate::wgpu_host::WgpuHost;
use crate::workloads::SIZE;
use crate::{Contender, Times};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attachment {
    Unorm,
    Srgb,
}

pub struct Ours<'a> {
    pass: HostPass,
    gpu: Standalone,
    painter: Painter,
    frame: &'a EguiFrame,
}

impl<'a> Ours<'a> {
    pub fn new(options: &Options, attachment: Attachment, frame: &'a EguiFrame) -> Result<Self> {
        let mut gpu = Standalone::headless(options.clone())?;
        let (mut painter, mut delta) = (Painter::new(), egui::TexturesDelta::default());
        frame.textures.iter().for_each(|(id, change)| delta.push(*id, change.clone()));
        painter.update_textures(gpu.resources(), &mut delta)?;
        let format =
            if attachment == Attachment::Srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        Ok(Self { pass: HostPass::new(&gpu, format)?, gpu, painter, frame })
    }
}

impl Contender for Ours<'_> {
    fn frame(&mut self) -> Result<Times> {
        // egui hands over its meshes afresh each frame; making them is no part of either painter's time.
        let primitives = self.frame.primitives.clone();
        let (start, mut recording) = (Instant::now(), Duration::ZERO);
        let mut canvas = Canvas::sized(SIZE, self.frame.pixels_per_point);
        self.painter.paint(&mut canvas, primitives);
        self.pass.draw(&mut self.gpu, &canvas, || recording = start.elapsed())?;
        let submitting = start.elapsed();
        self.gpu.wait_idle()?;
        Ok(Times { recording, submitting, frame: start.elapsed() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.frame()?;
        self.pass.read(&mut self.gpu)
    }
}

pub struct EguiWgpu<'a> {
    host: &'a WgpuHost,
    renderer: egui_wgpu::Renderer,
    target: wgpu::TextureView,
    frame: &'a EguiFrame,
}

impl<'a> EguiWgpu<'a> {
    pub fn new(host: &'a WgpuHost, attachment: Attachment, frame: &'a EguiFrame) -> Self {
        let format = if attachment == Attachment::Srgb {
            wgpu::TextureFormat::Rgba8UnormSrgb
        } else {
            wgpu::TextureFormat::Rgba8Unorm
        };
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&host.device, format, options);
        frame.textures.iter().for_each(|(id, change)| renderer.update_texture(&host.device, &host.queue, *id, change));
        Self { host, renderer, target: host.target(format, wgpu::TextureUsages::RENDER_ATTACHMENT), frame }
    }
}

impl Contender for EguiWgpu<'_> {
    fn frame(&mut self) -> Result<Times> {
        let EguiFrame { pixels_per_point, .. } = *self.frame;
        let primitives = self.frame.primitives.clone();
        let start = Instant::now();
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: [SIZE.width, SIZE.height], pixels_per_point };
        let mut encoder = self.host.encoder();
        self.renderer.update_buffers(&self.host.device, &self.host.queue, &mut encoder, &primitives, &screen);
        let color = wgpu::RenderPassColorAttachment {
            view: &self.target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
        self.renderer.render(&mut pass.forget_lifetime(), &primitives, &screen);
        self.host.finish(encoder, start)
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.frame()?;
        self.host.read(&self.target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::egui_demo::{color_test, demo_windows};

    /// Within 2/255. A pixel whose centre is on the border of two unfiltered texels may take either, so a few may
    /// have a neighbour's colour.
    fn assert_alike(ours: &[[u8; 4]], theirs: &[[u8; 4]], attachment: Attachment, what: &str) {
        // Blended in linear light, one step in a filtered texel's alpha is many steps of sRGB near black.
        let linear = |byte| (egui::ecolor::linear_f32_from_gamma_u8(byte) * 255.0).round();
        let alike = |(&a, &b): (&u8, &u8)| {
            a.abs_diff(b) <= 2 || (attachment == Attachment::Srgb && (linear(a) - linear(b)).abs() <= 1.0)
        };
        let close =
            |at: usize, other: usize| theirs.get(other).is_some_and(|theirs| ours[at].iter().zip(theirs).all(alike));
        let differing: Vec<_> = (0..ours.len()).filter(|&at| !close(at, at)).collect();
        assert!(differing.len() <= 50, "{what} differs in {} pixels", differing.len());
        let width = SIZE.width as usize;
        for at in differing {
            let neighbours = [at.wrapping_sub(width), at.wrapping_sub(1), at + 1, at + width];
            assert!(
                neighbours.iter().any(|&other| close(at, other)),
                "{what} differs at {:?}",
                (at % width, at / width)
            );
        }
    }

    #[test]
    fn the_colour_test_and_the_demo_windows_match_egui_wgpu_on_both_kinds_of_attachment() {
        let options = Options::default().validate(true);
        let host = WgpuHost::open(Standalone::headless(options.clone()).unwrap().renderer().device_name()).unwrap();
        let pages = (0..4).map(|page| color_test(1.0, 700.0 * page as f32));
        for (index, frame) in pages.chain([color_test(2.0, 900.0), demo_windows(1.0), demo_windows(1.5)]).enumerate() {
            for attachment in [Attachment::Unorm, Attachment::Srgb] {
                let ours = Ours::new(&options, attachment, &frame).unwrap().picture().unwrap();
                let theirs = EguiWgpu::new(&host, attachment, &frame).picture().unwrap();
                let colors: std::collections::HashSet<_> = theirs.as_chunks::<4>().0.iter().collect();
                assert!(colors.len() > 100, "frame {index} is all but blank");
                assert_alike(
                    ours.as_chunks().0,
                    theirs.as_chunks().0,
                    attachment,
                    &format!("frame {index} on {attachment:?}"),
                );
            }
        }
    }
}
