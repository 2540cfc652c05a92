//! The Vulkan groundwork that every pass stands on. It knows nothing of portals, masks or fog, and never touches a
//! queue.

mod buffer;
mod context;
mod descriptors;
mod device;
pub(crate) mod device_list;
mod encoder;
mod facts;
mod formats;
mod image;
mod memory;
mod mipmaps;
mod pacer;
mod pass_layout;
mod pass_list;
mod pipeline;
mod quirks;
mod recycler;
mod render_pass;
mod sampler;
mod shelf;
mod stream;
mod timestamps;
mod tracked;
mod upload;

pub(crate) use buffer::{Buffer, Slice};
pub(crate) use context::Context;
pub(crate) use descriptors::{Binding, BindingKind, Interface};
pub(crate) use device::{DeviceOwner, Gpu, Owned};
pub(crate) use encoder::{Access, DepthTest, Encoder, ImageUse};
pub(crate) use facts::Facts;
pub use facts::{DepthFormat, DeviceFeatures};
pub(crate) use formats::{color_views, holds_encoded};
pub(crate) use image::{DeviceImage, ImageInfo};
pub(crate) use memory::DefaultAllocator;
pub use memory::{MemoryAllocator, MemoryBlock, MemoryLocation, MemoryRequest};
pub use pass_layout::{Msaa, PassLayout};
pub(crate) use pass_list::{Attached, DeclaredPass, Framebuffer, Initially, PassList};
pub(crate) use pipeline::{BlendState, Code, CustomCode, Pipeline, PipelineKey, VertexStream};
pub(crate) use render_pass::{Attachment, RenderPass, RenderPassKey};
pub use sampler::{Filter, Sampler, Wrap};
pub(crate) use shelf::Shelf;
pub(crate) use timestamps::{RawFrame, RawScope};
pub(crate) use tracked::Tracked;
pub(crate) use upload::Payload;
