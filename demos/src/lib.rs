//! embrasure-demos
