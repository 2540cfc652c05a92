//! embrasure-shaders
