//! The passes of the world. Each turns a plan into commands, and none imports another.

pub(crate) mod fog;
pub(crate) mod mesh;
pub(crate) mod portal;
pub(crate) mod sky;
pub(crate) mod tone;
