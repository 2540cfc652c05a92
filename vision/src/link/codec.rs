//! A link in a save or a packet: its entry; whether it has an exit, and that; two flags; its rise.

use super::opening::Course;
use super::{CellSide, Opening, SightLink};
use crate::codec::{Reader, Writer};
use crate::error::Result;
use crate::grid::{Cell, Grid, LayerId};

/// An opening starts with its layer, and then the number of a [`CellSide`] or this.
const LINE: usize = 4;

impl SightLink {
    pub(crate) fn write(&self, out: &mut Writer) {
        self.entry.write(out);
        out.flag(self.exit.is_some());
        self.exit.inspect(|exit| exit.write(out));
        out.flag(self.two_way);
        out.flag(self.open_behind);
        out.byte(self.rise.cast_unsigned());
    }

    pub(crate) fn read(input: &mut Reader) -> Result<Self> {
        let (entry, exit) = (Opening::read(input)?, input.flag()?.then(|| Opening::read(input)).transpose()?);
        Ok(Self { entry, exit, two_way: input.flag()?, open_behind: input.flag()?, rise: input.byte()?.cast_signed() })
    }
}

impl Opening {
    fn write(&self, out: &mut Writer) {
        out.byte(self.layer.0);
        match self.course {
            Course::Edges { first, side, length } => {
                out.count(side as usize);
                [first.column, first.row, length].into_iter().for_each(|number| out.number(number.into()));
            }
            Course::Line(ends) => {
                out.count(LINE);
                ends.into_iter().for_each(|end| out.floats(end));
            }
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let layer = LayerId(input.byte()?);
        let Some(&side) = CellSide::ALL.get(input.count(LINE)?) else {
            return Ok(Self::line(input.floats()?, input.floats()?).on(layer));
        };
        let mut cells = || input.count(Grid::MAX_SIDE as usize).map(|count| count as u32);
        Ok(Self::edges(Cell::new(cells()?, cells()?), side, cells()?).on(layer))
    }
}
