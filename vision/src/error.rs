use crate::grid::{Cell, LayerId};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A failed call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value that makes no sense, such as a negative radius.
    #[error("{what} must be {expected}")]
    Invalid {
        /// The value's name.
        what: &'static str,
        /// What it should have been.
        expected: &'static str,
    },
    /// A value past one of the crate's limits.
    #[error("{what} is {value}, past the limit of {limit}")]
    Limit {
        /// The value's name.
        what: &'static str,
        /// What was asked for.
        value: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// An edit of a cell that the map does not have.
    #[error("column {}, row {} is outside the map", .0.column, .0.row)]
    OffMap(Cell),
    /// A fault in a MovingAI file.
    #[error("line {line}: {reason}")]
    MapFile {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        reason: String,
    },
    /// Rows of text that do not make a map.
    #[error("row {row} {reason}")]
    MapRow {
        /// Counted from 0.
        row: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// A save or packet that is cut short, altered or of another kind.
    #[error("the data is damaged: {0}")]
    Damaged(&'static str),
    /// A save or packet from a later release.
    #[error("the data is in format version {0}, which is newer than this release reads")]
    NewerFormat(u8),
    /// A packet or acknowledgement that belongs to another sender and receiver.
    #[error("packet {0} is not part of this connection; give each connection a new sender and a new receiver")]
    UnknownPacket(u64),
    /// A layer that was never added.
    #[error("there is no layer {}; add it with `Vision::add_layer` first", .0.0)]
    UnknownLayer(LayerId),
}

pub(crate) fn require(holds: bool, what: &'static str, expected: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, expected }) }
}

pub(crate) fn within_limit(what: &'static str, value: u64, limit: u64) -> Result<()> {
    if value <= limit { Ok(()) } else { Err(Error::Limit { what, value, limit }) }
}
