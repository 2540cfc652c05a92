//! A deferred engine that gains portals and a mirror: `cargo run -p embrasure --example deferred -- OUT.png`.
//! It has a depth prepass, a G-buffer, a lighting pass and a transparent pass, and needs the validation layer.

#[path = "../plain_ash/attachment.rs"]
mod attachment;
mod engine;
mod level;
mod lighting;
#[path = "../plain_ash/pipeline.rs"]
mod pipeline;
mod solids;
#[path = "../plain_ash/vulkan.rs"]
mod vulkan;

use embrasure::host::Renderer;
use embrasure::{Extent, Options};

const SIZE: Extent = Extent::new(960, 540);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("deferred.png".into());
    let (vulkan, level) = (vulkan::Vulkan::new(|_| {})?, level::Level::new()?);
    let engine = engine::Engine::new(&vulkan, SIZE)?;
    // SAFETY: the device was made with these features, outlives the renderer, and `run` leaves it idle.
    let mut renderer = unsafe { Renderer::new(vulkan.for_embrasure(), &Options::default()) }?;
    // SAFETY: the buffer is recording outside any pass, and no frame came before.
    vulkan.run(|commands| unsafe {
        renderer.begin_frame(0, None)?;
        engine.draw(&mut renderer, commands, &level)
    })??;
    renderer.frame_submitted();
    Ok(image::save_buffer(path, &engine.picture.read()?, SIZE.width, SIZE.height, image::ColorType::Rgba8)?)
}
