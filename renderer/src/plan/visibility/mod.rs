//! What each view shows.

pub(crate) mod samples;
pub(crate) mod specks;
