//! The fog's own passes: the blur, and the screen-space mode.

pub(crate) mod blur;
pub(crate) mod screen;
