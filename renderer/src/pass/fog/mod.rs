//! The fog's own passes: the blur, the atlas of a space's bands, and the screen-space mode.

pub(crate) mod atlas;
pub(crate) mod blur;
pub(crate) mod screen;
