//! What the benchmarks share: timing several sides in turn, comparing their pictures, and printing the table.

mod compare;
mod table;
mod timing;

pub use compare::differing_share;
pub use table::{Goal, Row, Table};
pub use timing::{Side, Timing, WARM_UP, interleave};
