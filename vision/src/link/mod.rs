//! Links: openings that carry a line of sight to somewhere else.

mod codec;
mod face;
mod index;
mod opening;

pub(crate) use self::face::Face;
pub(crate) use self::index::FaceIndex;
pub use self::opening::{CellSide, Opening};
use crate::error::Result;
use crate::grid::{Grid, LayerId};

/// The game's own number for a link. It stays valid across a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LinkId(pub u64);

/// A portal, a door, a stair or a mirror: sight that enters the front of one [`Opening`] leaves by the front of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightLink {
    /// Where sight goes in.
    pub entry: Opening,
    /// Where it comes out; `None` for a mirror.
    pub exit: Option<Opening>,
    /// Whether sight also goes from the exit to the entry.
    pub two_way: bool,
    /// Whether sight passes an opening from behind, as if it were not there.
    pub open_behind: bool,
    /// By how many height levels the exit is above the entry.
    pub rise: i8,
}

impl SightLink {
    /// Joins two openings as the two sides of one doorway. If their widths differ, sight is scaled by the ratio.
    pub fn between(entry: Opening, exit: Opening) -> Self {
        Self { entry, exit: Some(exit), two_way: true, open_behind: false, rise: 0 }
    }

    /// Turns sight back.
    pub fn mirror(opening: Opening) -> Self {
        Self { entry: opening, exit: None, two_way: false, open_behind: false, rise: 0 }
    }

    /// Leaves the exit as plain ground to those who look at it.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { two_way: false, ..self }
    }

    /// Lets sight pass from behind, as a drawn portal does. A viewer behind it then sees one in front, unseen.
    #[must_use]
    pub fn open_behind(self) -> Self {
        Self { open_behind: true, ..self }
    }

    /// Lifts a viewer's eyes by `levels` on the way through, and lowers them on the way back: for an exit on a hill.
    #[must_use]
    pub fn rising(self, levels: i8) -> Self {
        Self { rise: levels, ..self }
    }

    pub(crate) fn check(&self, grid_of: impl Fn(LayerId) -> Result<Grid>) -> Result<()> {
        self.exit.iter().chain([&self.entry]).try_for_each(|opening| opening.check(&grid_of(opening.layer)?))
    }

    /// The openings that sight can enter.
    pub(crate) fn entrances(&self) -> impl Iterator<Item = Opening> {
        [Some(self.entry), self.exit.filter(|_| self.two_way)].into_iter().flatten()
    }
}
