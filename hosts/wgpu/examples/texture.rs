//! Embrasure draws a whole frame into a wgpu texture, and shows another of wgpu's textures on its HUD. It writes the
//! PNG that it is given the name of, and needs the validation layer.

mod common;

use embrasure::ui::Image;
use embrasure::{Options, Sampler};
use embrasure_hosts_scene::{BADGE, Result, SIZE, Scene, badge_pixels, picture};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

fn draw(adapter: &wgpu::Adapter) -> Result<Vec<u8>> {
    let (device, queue) = embrasure_wgpu::request_device(adapter, &Default::default())?;
    let mut renderer = embrasure_wgpu::Renderer::new(&device, &queue, &Options::default())?;

    let badge = device.create_texture(&common::describe(BADGE, Rgba8Unorm));
    queue.write_texture(badge.as_image_copy(), &badge_pixels(), common::rows(&badge), badge.size());
    let badge = Image::from_texture(renderer.import_texture(&badge, Sampler::default())?, BADGE);
    let scene = Scene::new(renderer.resources(), &badge)?;

    // With its twin format, the world and the HUD are both drawn in place.
    let target = wgpu::TextureDescriptor { view_formats: &[Rgba8Unorm], ..common::describe(SIZE, Rgba8UnormSrgb) };
    let target = device.create_texture(&target);
    for _ in 0..3 {
        renderer.render(&scene.frame(), &target)?;
    }
    common::read(&device, &queue, &target)
}

fn main() -> Result {
    picture::save(
        std::env::args_os().nth(1).unwrap_or("wgpu.png".into()).as_ref(),
        &common::validated(|_, adapter| draw(adapter))?,
    )
}
