//! The pages whose Rust code `cargo test` compiles and runs. The README's program is the `first_picture` example.
#![cfg(doctest)]

#[doc = include_str!("portals.md")]
mod portals {}
#[doc = include_str!("objects.md")]
mod objects {}
#[doc = include_str!("models.md")]
mod models {}
#[doc = include_str!("light.md")]
mod light {}
#[doc = include_str!("picture.md")]
mod picture {}
#[doc = include_str!("masks.md")]
mod masks {}
#[doc = include_str!("svg.md")]
mod svg {}
#[doc = include_str!("fog.md")]
mod fog {}
#[doc = include_str!("embedding.md")]
mod embedding {}
#[doc = include_str!("passes.md")]
mod passes {}
#[doc = include_str!("profiling.md")]
mod profiling {}
#[cfg(feature = "egui-038")]
#[doc = include_str!("egui.md")]
mod egui_038 {}
