//! A Vulkan renderer for what can be seen through what.
#![allow(dead_code, unused_imports)]

mod color;
mod error;
mod extent;
pub mod fog;
mod gpu;
mod handle;
mod resources;
mod stencil;
pub mod ui;

pub use ash;
pub use color::Color;
pub use error::{Error, Result};
pub use extent::Extent;
pub use glam;
pub use gpu::{DepthFormat, Filter, Msaa, Sampler, Wrap};
pub use resources::{ColorSpace, Resources, Shader, ShaderSource, Texture, TextureData};
pub use stencil::{ColorMask, Compare, StencilFace, StencilOp, StencilState};
