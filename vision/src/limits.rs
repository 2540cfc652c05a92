//! The most that a game may hold. The constants of [`Vision`](crate::Vision) say what each means.

pub(crate) const MAX_VIEWERS: usize = 1_000_000;
pub(crate) const MAX_CELLS_IN_RANGE: u64 = 1 << 33;
pub(crate) const MAX_LAYERS: usize = 256;
pub(crate) const MAX_CELLS: u64 = 1 << 27;
pub(crate) const MAX_LINKS: usize = 16_384;
