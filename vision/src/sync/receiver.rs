//! The client's end.

use super::history::History;
use super::packet::{Baseline, Packet, write_acknowledgement};
use crate::codec::mask;
use crate::error::{Error, Result};
use crate::sight::Sight;
use crate::viewer::Team;

/// Rebuilds a team's sight from the packets of one [`SightSender`](crate::SightSender).
#[derive(Clone, Debug, Default)]
pub struct SightReceiver {
    history: Option<History>,
    latest: Option<(Team, u64)>,
}

/// What became of a sound packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Received {
    /// It is the newest so far, and the sight is now the one that it carried.
    Applied,
    /// It came twice, or after a newer one, and was ignored.
    Outdated,
}

impl SightReceiver {
    /// A receiver that knows nothing yet. The first packet brings the grid.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a packet. A malformed one is an error and changes nothing.
    pub fn receive(&mut self, packet: &[u8]) -> Result<Received> {
        let packet = Packet::read(packet)?;
        if packet.sequence <= self.newest_sequence() {
            return Ok(Received::Outdated);
        }
        let grid = match (packet.baseline, &self.history) {
            (Baseline::Blank(grid), _) => grid,
            (Baseline::Packet(sequence), Some(history)) if history.holds(sequence) => history.newest.grid,
            (Baseline::Packet(sequence), _) => return Err(Error::UnknownPacket(sequence)),
        };
        let (visible, corrections) = (mask::decode(packet.visible, &grid)?, mask::decode(packet.explored, &grid)?);

        let mut sight = match (packet.baseline, &mut self.history) {
            (Baseline::Packet(sequence), Some(history)) => {
                history.forget_before(sequence);
                history.oldest.clone()
            }
            _ => Sight::blank(grid),
        };
        sight.visible.merge(&visible, |a, b| a ^ b);
        sight.explored.merge(&corrections, |a, b| a ^ b);
        sight.explored.merge(&sight.visible, |a, b| a | b);
        History::record(&mut self.history, packet.sequence, sight);
        self.latest = Some((packet.team, packet.tick));
        Ok(Received::Applied)
    }

    /// Bytes for the server's [`acknowledge`](crate::SightSender::acknowledge). Send them now and then, such as after
    /// each packet; they too may be lost.
    pub fn acknowledgement(&self) -> Vec<u8> {
        write_acknowledgement(self.newest_sequence())
    }

    /// The sight in the newest packet.
    pub fn sight(&self) -> Option<&Sight> {
        self.history.as_ref().map(|history| &history.newest)
    }

    /// The game's tick in the newest packet.
    pub fn tick(&self) -> Option<u64> {
        self.latest.map(|(_, tick)| tick)
    }

    /// Whose sight this is.
    pub fn team(&self) -> Option<Team> {
        self.latest.map(|(team, _)| team)
    }

    fn newest_sequence(&self) -> u64 {
        self.history.as_ref().map_or(0, History::newest_sequence)
    }
}
