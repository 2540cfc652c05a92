//! The shaders of the fog passes.
