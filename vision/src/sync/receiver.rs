//! The client's end.

use super::history::History;
use super::packet::{Baseline, Packet, write_acknowledgement};
use super::state::Known;
use crate::error::{Error, Result, within_limit};
use crate::grid::LayerId;
use crate::limits::MAX_LINKS;
use crate::link::{LinkId, SightLink};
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
        let mut known = match (&packet.baseline, &self.history) {
            (Baseline::Blank(grids), _) => Known::blank(grids),
            (&Baseline::Packet(sequence), Some(history)) if history.holds(sequence) => history.state(sequence),
            (&Baseline::Packet(sequence), _) => return Err(Error::UnknownPacket(sequence)),
        };
        let flips = packet.difference.flips(&known.grids())?;
        let baseline = known.clone();
        known.apply(&packet.difference, &flips);
        within_limit("the number of links", known.links.len() as u64, MAX_LINKS as u64)?;
        known.sights.iter_mut().for_each(|sight| sight.explored.merge(&sight.visible, |a, b| a | b));

        if let (Baseline::Packet(sequence), Some(history)) = (packet.baseline, &mut self.history) {
            history.start_at(sequence, baseline);
        }
        History::record(&mut self.history, packet.sequence, known);
        self.latest = Some((packet.team, packet.tick));
        Ok(Received::Applied)
    }

    /// Bytes for the server's [`acknowledge`](crate::SightSender::acknowledge). Send them now and then, such as after
    /// each packet; they too may be lost.
    pub fn acknowledgement(&self) -> Vec<u8> {
        write_acknowledgement(self.newest_sequence())
    }

    /// The sight of the first layer in the newest packet.
    pub fn sight(&self) -> Option<&Sight> {
        self.sight_on(LayerId::FIRST)
    }

    /// The sight of a layer in the newest packet.
    pub fn sight_on(&self, layer: LayerId) -> Option<&Sight> {
        self.history.as_ref()?.newest.sights.get(layer.index())
    }

    /// The links in the newest packet, by ascending id: those with an entrance before which the team has explored.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &SightLink)> {
        self.history.iter().flat_map(|history| &history.newest.links).map(|(id, link)| (*id, link))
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
