//! Embrasure's GLSL, its SPIR-V, and the shaderc step between them.
//!
//! The SPIR-V is committed, so that a default build needs no C++. The Rust items here serve the `embrasure` crate of
//! the same version; programs use the GLSL includes under `embrasure/v1/`, which are the stable part.

/// Embeds the SPIR-V that was built from `glsl/$path`.
macro_rules! spirv {
    ($path:literal) => {
        $crate::Spirv { name: $path, bytes: include_bytes!(concat!("../spirv/", $path, ".spv")) }
    };
}

#[cfg(feature = "compile")]
#[doc(hidden)]
pub mod compile;
#[doc(hidden)]
pub mod example;
#[doc(hidden)]
pub mod fog;
#[doc(hidden)]
pub mod sources;
#[doc(hidden)]
pub mod ui;
#[doc(hidden)]
pub mod world;

/// One compiled stage.
#[doc(hidden)]
#[derive(Debug)]
pub struct Spirv {
    /// The source's path under `glsl/`.
    pub name: &'static str,
    /// The module, in little-endian words.
    pub bytes: &'static [u8],
}

/// Embeds the includes at `glsl/include/$path`.
macro_rules! includes {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../glsl/include/", $path)))),*] };
}

/// The name and text of each file that custom shaders may `#include <...>`.
pub const INCLUDES: &[(&str, &str)] = includes![
    "embrasure/v1/canvas.glsl",
    "embrasure/v1/canvas_fragment.glsl",
    "embrasure/v1/canvas_vertex.glsl",
    "embrasure/v1/color.glsl",
    "embrasure/v1/fog.glsl",
    "embrasure/v1/lamps.glsl",
    "embrasure/v1/mesh.glsl",
    "embrasure/private/canvas_fog.glsl",
    "embrasure/private/fog_bands.glsl",
    "embrasure/private/haze.glsl",
    "embrasure/private/mesh.glsl",
    "embrasure/private/mesh_shade.glsl",
    "embrasure/private/mesh_surface.glsl",
    "embrasure/private/mesh_vertex.glsl",
    "embrasure/private/sky_light.glsl",
    "embrasure/v1/mesh_fragment.glsl",
    "embrasure/v1/mesh_vertex.glsl",
    "embrasure/v1/portal.glsl",
    "embrasure/v1/tone.glsl",
    "embrasure/v1/views.glsl",
];
