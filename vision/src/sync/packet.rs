//! The wire format, version 1.
//!
//! A packet has its sequence number, the game's tick, the team, and how many packets back its baseline is; where
//! that is 0 it is a snapshot, and the grid follows. Then come two masks: the cells whose visibility differs from the
//! baseline's, and the cells whose being explored differs from what the baseline and the visible cells imply.

use crate::codec::{Reader, Writer};
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::viewer::Team;

const PACKET_MAGIC: &[u8] = b"F";
const ACKNOWLEDGEMENT_MAGIC: &[u8] = b"A";
const VERSION: u8 = 1;

#[derive(Clone, Copy)]
pub(super) enum Baseline {
    Blank(Grid),
    Packet(u64),
}

pub(super) struct Packet<'a> {
    /// Counts from 1.
    pub sequence: u64,
    pub tick: u64,
    pub team: Team,
    pub baseline: Baseline,
    pub visible: &'a [u8],
    pub explored: &'a [u8],
}

impl<'a> Packet<'a> {
    pub fn write(&self) -> Vec<u8> {
        let mut out = Writer::new(PACKET_MAGIC, VERSION);
        out.number(self.sequence);
        out.number(self.tick);
        out.byte(self.team.0);
        match self.baseline {
            Baseline::Packet(sequence) => out.number(self.sequence - sequence),
            Baseline::Blank(grid) => {
                out.number(0);
                out.grid(&grid);
            }
        }
        out.block(self.visible);
        out.block(self.explored);
        out.finish()
    }

    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut input = Reader::open(bytes, PACKET_MAGIC, VERSION)?;
        let (sequence, tick, team) = (input.number()?, input.number()?, Team(input.byte()?));
        let baseline = match input.number()? {
            back if back >= sequence => return Err(Error::Damaged("its baseline is before the first packet")),
            0 => Baseline::Blank(input.grid()?),
            back => Baseline::Packet(sequence - back),
        };
        let (visible, explored) = (input.block()?, input.block()?);
        input.finish()?;
        Ok(Self { sequence, tick, team, baseline, visible, explored })
    }
}

/// Sequence 0 acknowledges nothing.
pub(super) fn write_acknowledgement(sequence: u64) -> Vec<u8> {
    let mut out = Writer::new(ACKNOWLEDGEMENT_MAGIC, VERSION);
    out.number(sequence);
    out.finish()
}

pub(super) fn read_acknowledgement(bytes: &[u8]) -> Result<u64> {
    let mut input = Reader::open(bytes, ACKNOWLEDGEMENT_MAGIC, VERSION)?;
    let sequence = input.number()?;
    input.finish()?;
    Ok(sequence)
}
