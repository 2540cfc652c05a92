//! A Vulkan renderer for what can be seen through what: recursive stencil portals, nested UI masks and fog of war, in
//! one frame.
//!
//! Describe a [`World`], a [`Camera`] and a [`Canvas`], put them in a [`Frame`], and hand that to a [`Standalone`],
//! which draws it to a picture or a window. An engine with a Vulkan device of its own uses [`host::Renderer`] instead.
//!
//! ```
//! use embrasure::glam::{Vec2, Vec3};
//! use embrasure::{Camera, Extent, Frame, Link, MeshData, Object, Options, Portal, Standalone, World};
//!
//! let mut gpu = Standalone::headless(Options::default())?;
//! let mut world = World::new();
//! world.add(Object::new(gpu.resources().create_mesh(&MeshData::cube())?));
//! world.add_portal(Portal::rect(Vec3::new(0.0, 0.0, -2.0), Vec2::splat(4.0)).link(Link::Mirror))?;
//!
//! let camera = Camera::perspective(1.0).look_at(Vec3::new(2.0, 1.0, 3.0), Vec3::ZERO, Vec3::Y);
//! let picture = gpu.render_to_image(Extent::new(320, 180), &Frame::new(camera).world(&world))?;
//! assert_eq!(picture.stats.views, 2);
//! # Ok::<(), embrasure::Error>(())
//! ```
//!
//! The world is right-handed with Y up, angles are in radians, and pixels count from the top left.
//!
//! | Feature | Adds |
//! |---|---|
//! | `window` (default) | Presenting to any window that has a raw-window-handle |
//! | `gltf` (default) | Loading glTF and GLB models |
//! | `text` (default) | Shaped text on the canvas |
//! | `vision` | Turning a world's portals into links for `embrasure-vision` |
//! | `svg` | Reading SVG files, to draw on the canvas |
//! | `glsl` | Compiling custom shaders through shaderc |
//! | `trace` | Writing profiles as traces that Perfetto opens |
//! | `tracy` | Sending profiles to Tracy, whose client is C++ |
//! | `egui-038` | A backend for egui 0.38 |

mod assets;
mod bounds;
mod color;
mod error;
mod extent;
#[doc(hidden)]
pub mod files;
pub mod fog;
#[cfg(feature = "gltf")]
mod gltf;
mod gpu;
mod handle;
pub mod host;
pub mod model;
mod options;
mod pass;
mod plan;
mod polygon;
pub mod profile;
mod renderer;
mod resources;
mod scene;
mod standalone;
mod stencil;
#[cfg(feature = "svg")]
mod svg;
mod timing;
pub mod ui;

pub use ash;
pub use glam;

pub use crate::assets::{
    AlphaMode, ColorSpace, Deformation, LoadedMesh, LoadedPanorama, LoadedTexture, Loader, Material, MaterialData,
    Mesh, MeshData, MorphTarget, Panorama, PanoramaData, Shader, ShaderSource, Texture, TextureData, TextureMap,
};
pub use crate::bounds::Bounds;
pub use crate::color::Color;
pub use crate::error::{Error, Result};
pub use crate::extent::Extent;
pub use crate::gpu::{DepthFormat, Filter, Msaa, Progress, Sampler, WarmUp, Wrap};
pub use crate::options::Options;
pub use crate::plan::{Pick, Picked, PortalClip};
pub use crate::resources::Resources;
pub use crate::scene::model::{Model, ModelId, PlacedModel};
pub use crate::scene::{
    Billboard, Camera, Crossing, DepthOrder, Frame, Haze, Lamp, LampId, LightLimits, Lighting, Link, Object, ObjectId,
    Outline, Piece, PointLight, Portal, PortalId, PortalLimits, Pose, Ray, Segment, ShownIn, Sky, Space, Split, Spot,
    Sun, ToneCurve, Traveller, World, WorldCanvas, WorldCanvasId,
};
pub use crate::standalone::{DeviceFit, DeviceInfo, Picture, Standalone};
pub use crate::stencil::{ColorMask, Compare, StencilFace, StencilOp, StencilState};
#[cfg(feature = "svg")]
pub use crate::svg::Svg;
pub use crate::ui::{Canvas, Shape};
