//! embrasure-vision
