//! The wire format.
//!
//! In version 1, a packet has its sequence number, the game's tick, the team, and how many packets back its baseline is; where
//! that is 0 it is a snapshot, and the grid follows. Then come two masks: the cells whose visibility differs from the
//! baseline's, and the cells whose being explored differs from what the baseline and the visible cells imply.
//!
//! In version 2, a snapshot has a list of grids. In place of the masks there is a list of the layers that differ, each
//! with its two, and a list of the links that do: an id, whether the link is still there, and the link. A packet that
//! needs none of this is sent as version 1.

use super::state::Difference;
use crate::codec::{Reader, Writer};
use crate::error::{Error, Result, within_limit};
use crate::grid::{Grid, LayerId};
use crate::limits::{MAX_CELLS, MAX_LAYERS, MAX_LINKS};
use crate::link::{LinkId, SightLink};
use crate::viewer::Team;

const PACKET_MAGIC: &[u8] = b"F";
const ACKNOWLEDGEMENT_MAGIC: &[u8] = b"A";
const PACKET_VERSION: u8 = 2;
const ACKNOWLEDGEMENT_VERSION: u8 = 1;

pub(super) enum Baseline {
    /// With each layer's grid.
    Blank(Vec<Grid>),
    Packet(u64),
}

pub(super) struct Packet {
    /// Counts from 1.
    pub sequence: u64,
    pub tick: u64,
    pub team: Team,
    pub baseline: Baseline,
    pub difference: Difference,
}

impl Packet {
    pub fn write(&self) -> Vec<u8> {
        let Difference { layers, links } = &self.difference;
        let layered = matches!(&self.baseline, Baseline::Blank(grids) if grids.len() > 1)
            || layers.iter().any(|masks| masks.layer != LayerId::FIRST)
            || !links.is_empty();
        let mut out = Writer::new(PACKET_MAGIC, if layered { 2 } else { 1 });
        out.number(self.sequence);
        out.number(self.tick);
        out.byte(self.team.0);
        match &self.baseline {
            Baseline::Packet(sequence) => out.number(self.sequence - sequence),
            Baseline::Blank(grids) => {
                out.number(0);
                if layered {
                    out.count(grids.len());
                }
                grids.iter().for_each(|grid| out.grid(grid));
            }
        }
        if layered {
            write_difference(&mut out, &self.difference);
        } else {
            out.block(layers.first().map_or(&[], |masks| &masks.visible));
            out.block(layers.first().map_or(&[], |masks| &masks.explored));
        }
        out.finish()
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut input = Reader::open(bytes, PACKET_MAGIC, PACKET_VERSION)?;
        let layered = input.version() >= 2;
        let (sequence, tick, team) = (input.number()?, input.number()?, Team(input.byte()?));
        let baseline = match input.number()? {
            back if back >= sequence => return Err(Error::Damaged("its baseline is before the first packet")),
            0 if layered => Baseline::Blank(read_grids(&mut input)?),
            0 => Baseline::Blank(vec![input.grid()?]),
            back => Baseline::Packet(sequence - back),
        };
        let mut difference = Difference::default();
        if layered {
            read_difference(&mut input, &mut difference)?;
        } else {
            difference.add(LayerId::FIRST, input.block()?.into(), input.block()?.into());
        }
        input.finish()?;
        Ok(Self { sequence, tick, team, baseline, difference })
    }
}

fn read_grids(input: &mut Reader) -> Result<Vec<Grid>> {
    let grids = (0..input.count(MAX_LAYERS)?).map(|_| input.grid()).collect::<Result<Vec<_>>>()?;
    within_limit("the number of cells in all layers", grids.iter().map(Grid::cell_count).sum(), MAX_CELLS)?;
    if grids.is_empty() { Err(Error::Damaged("it has no layer")) } else { Ok(grids) }
}

fn write_difference(out: &mut Writer, Difference { layers, links }: &Difference) {
    out.count(layers.len());
    for masks in layers {
        out.byte(masks.layer.0);
        out.block(&masks.visible);
        out.block(&masks.explored);
    }
    out.count(links.len());
    for (id, link) in links {
        out.number(id.0);
        out.flag(link.is_some());
        link.inspect(|link| link.write(out));
    }
}

fn read_difference(input: &mut Reader, difference: &mut Difference) -> Result<()> {
    for _ in 0..input.count(MAX_LAYERS)? {
        difference.add(LayerId(input.byte()?), input.block()?.into(), input.block()?.into());
    }
    if !difference.layers.is_sorted_by(|a, b| a.layer < b.layer) {
        return Err(Error::Damaged("its layers are out of order"));
    }
    // Every link may have gone, and as many others come.
    for _ in 0..input.count(2 * MAX_LINKS)? {
        difference.links.push((LinkId(input.number()?), input.flag()?.then(|| SightLink::read(input)).transpose()?));
    }
    Ok(())
}

/// Sequence 0 acknowledges nothing.
pub(super) fn write_acknowledgement(sequence: u64) -> Vec<u8> {
    let mut out = Writer::new(ACKNOWLEDGEMENT_MAGIC, ACKNOWLEDGEMENT_VERSION);
    out.number(sequence);
    out.finish()
}

pub(super) fn read_acknowledgement(bytes: &[u8]) -> Result<u64> {
    let mut input = Reader::open(bytes, ACKNOWLEDGEMENT_MAGIC, ACKNOWLEDGEMENT_VERSION)?;
    let sequence = input.number()?;
    input.finish()?;
    Ok(sequence)
}
