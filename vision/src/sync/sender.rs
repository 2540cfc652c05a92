//! The server's end.

use super::history::History;
use super::packet::{Baseline, Packet, read_acknowledgement};
use crate::codec::mask;
use crate::error::{Error, Result};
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
    /// is at most 38 bytes longer than a bit for each cell.
    pub fn packet(&mut self, vision: &Vision, tick: u64) -> Vec<u8> {
        let sight = vision.sight(self.team);
        let acknowledged = (self.history.as_ref())
            .filter(|history| history.oldest_sequence == self.acknowledged && history.oldest.grid == sight.grid);
        let (baseline, base) = match acknowledged {
            Some(history) => (Baseline::Packet(self.acknowledged), &history.oldest),
            None => (Baseline::Blank(sight.grid), &Sight::blank(sight.grid)),
        };
        let mut result = Sight { explored: base.explored.clone(), visible: sight.visible.clone(), grid: sight.grid };
        result.explored.merge(&sight.visible, |a, b| a | b);

        let visible = mask::encode(&sight.visible.xor(&base.visible));
        let mut explored = mask::encode(&sight.explored.xor(&result.explored));
        if acknowledged.is_some() && visible.len() + explored.len() > mask::longest(&sight.visible) {
            // Cells that were seen only between packets can wait for a calmer one.
            explored.clear();
        } else {
            result.explored.clone_from(&sight.explored);
        }
        self.sent += 1;
        History::record(&mut self.history, self.sent, result);
        Packet { sequence: self.sent, tick, team: self.team, baseline, visible: &visible, explored: &explored }.write()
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
