//! Fog of war.

/// Every fog of one renderer.
#[derive(Default)]
pub(crate) struct Fogs {}
