//! Draws [Embrasure](embrasure)'s portals, masks and fog of war into wgpu's textures, on wgpu's own Vulkan device and
//! queue, and lets it read wgpu's textures. Nothing passes through the CPU.
//!
//! ```
//! use embrasure::ui::Rect;
//! use embrasure::{Canvas, Color, Frame, Options, Shape};
//!
//! fn run(adapter: &wgpu::Adapter, describe_target: &wgpu::TextureDescriptor<'_>) -> embrasure_wgpu::Result<()> {
//!     let (device, queue) = embrasure_wgpu::request_device(adapter, &wgpu::DeviceDescriptor::default())?;
//!     let mut renderer = embrasure_wgpu::Renderer::new(&device, &queue, &Options::default())?;
//!     let target = device.create_texture(describe_target);
//!
//!     let mut canvas = Canvas::new();
//!     canvas.fill(Shape::ellipse(Rect::new(0.0, 0.0, 64.0, 64.0)), Color::WHITE);
//!     renderer.render(&Frame::default().ui(&canvas), &target)?;
//!     Ok(())
//! }
//! ```
//!
//! To draw wgpu's own geometry through portals, on any backend, use [`embrasure::host::ViewPlan`] instead.

mod device;
mod error;
mod imports;
mod renderer;
mod target;

pub use {embrasure, wgpu};

pub use crate::device::{enable_features, request_device};
pub use crate::error::{Error, Result};
pub use crate::renderer::Renderer;
pub use crate::target::Target;
