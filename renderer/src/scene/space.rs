//! Places that only portals join.

/// A separate place with its own coordinates and lights. A view draws only the space that it is in, so spaces may
/// overlap, and only portals lead from one to another. The default is `Space(0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Space(pub u32);
