//! Worlds, judged by a ray caster, by algebra, or by a second world that must look the same.

mod bad_input;
mod caster;
mod crossing;
mod culling;
#[cfg(feature = "gltf")]
mod gltf;
mod lighting;
mod portals;
mod profiling;
mod raw_stencil;
mod support;
mod travel;
