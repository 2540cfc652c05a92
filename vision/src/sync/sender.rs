//! The server's end.

use super::history::History;
use super::packet::{Baseline, Packet, read_acknowledgement};
use super::state::{Difference, Known};
use crate::codec::mask;
use crate::error::{Error, Result};
use crate::grid::LayerId;
use crate::link::{Opening, SightLink};
use crate::sight::Sight;
use crate::viewer::Team;
use crate::vision::Vision;

/// Makes packets of one team's sight for one client. Give each connection a new one.
#[derive(Clone, Debug)]
pub struct SightSender {
    team: Team,
    sent: u64,
    acknowledged: u64,
    /// What the client will hold after each recent packet.
    history: Option<History>,
}

impl SightSender {
    /// A sender that only ever reads the sight of `team`.
    pub fn new(team: Team) -> Self {
        Self { team, sent: 0, acknowledged: 0, history: None }
    }

    /// The next packet, which the client is told belongs to the game's `tick`. Keep sending them when nothing moves,
    /// to make up for lost ones; once the client has caught up they are about 15 bytes.
    ///
    /// Packets are snapshots until one is acknowledged, and again after 256 with no acknowledgement. Any other
    /// is at most 38 bytes longer than a bit for each cell. Each further layer that differs adds its own bits and
    /// 11 bytes, and each link that differs up to 51.
    pub fn packet(&mut self, vision: &Vision, tick: u64) -> Vec<u8> {
        let sights: Vec<&Sight> = vision.layers().map(|layer| layer.sight(self.team)).collect();
        let grids: Vec<_> = sights.iter().map(|sight| sight.grid).collect();
        let acknowledged = (self.history.as_ref())
            .filter(|history| history.oldest_sequence == self.acknowledged && history.oldest.grids() == grids);
        let (base, baseline) = match acknowledged {
            Some(history) => (&history.oldest, Baseline::Packet(self.acknowledged)),
            None => (&Known::blank(&grids), Baseline::Blank(grids)),
        };
        let links = vision.links().filter(|(_, link)| is_discovered(link, &sights));
        let mut result = Known { sights: Vec::new(), links: links.map(|(id, link)| (id, *link)).collect() };
        let mut difference = Difference { layers: Vec::new(), links: result.links_since(base) };
        for (layer, (&sight, base)) in (0..=u8::MAX).zip(sights.iter().zip(&base.sights)) {
            let mut implied = base.explored.clone();
            implied.merge(&sight.visible, |a, b| a | b);
            let visible = mask::encode(&sight.visible.xor(&base.visible));
            let mut explored = mask::encode(&sight.explored.xor(&implied));
            if acknowledged.is_some() && visible.len() + explored.len() > mask::longest(&sight.visible) {
                // Cells that were seen only between packets can wait for a calmer one.
                explored.clear();
            } else {
                implied.clone_from(&sight.explored);
            }
            difference.add(LayerId(layer), visible, explored);
            result.sights.push(Sight { grid: sight.grid, visible: sight.visible.clone(), explored: implied });
        }
        self.sent += 1;
        History::record(&mut self.history, self.sent, result);
        Packet { sequence: self.sent, tick, team: self.team, baseline, difference }.write()
    }

    /// Takes the bytes of the client's [`acknowledgement`](crate::SightReceiver::acknowledgement). Late and repeated
    /// ones are ignored.
    pub fn acknowledge(&mut self, acknowledgement: &[u8]) -> Result<()> {
        let sequence = read_acknowledgement(acknowledgement)?;
        if sequence > self.sent {
            return Err(Error::UnknownPacket(sequence));
        }
        if let Some(history) = self.history.as_mut().filter(|history| history.holds(sequence)) {
            history.forget_before(sequence);
            self.acknowledged = sequence;
        }
        Ok(())
    }
}

/// Whether a team has explored any of the ground from which a link can be looked into.
fn is_discovered(link: &SightLink, sights: &[&Sight]) -> bool {
    link.entrances().any(|opening: Opening| {
        let sight = sights[opening.layer().index()];
        opening.threshold(&sight.grid).any(|cell| sight.explored.get(cell))
    })
}
