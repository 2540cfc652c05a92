//! Worlds, judged by a ray caster, by algebra, or by a second world that must look the same.

mod air;
mod bad_input;
mod caster;
mod comparison;
mod crossing;
mod culling;
mod deformation;
mod first_person;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod gltf_compressed;
#[cfg(feature = "gltf")]
mod gltf_exports;
mod lamps;
mod light_caster;
mod lighting;
mod loading;
mod models;
mod occlusion;
mod portals;
mod profiling;
mod raw_stencil;
mod shadows;
mod sky;
mod support;
mod tone;
mod travel;
