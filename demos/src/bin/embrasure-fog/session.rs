//! One team's seat at a game, which runs in this process or on a server.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use embrasure_vision::{CellState, Sight, Team};

use crate::game::gates::Gates;
use crate::game::land::Land;
use crate::game::{Game, Order, Report, TEAMS, TICK};
use crate::net::{Client, Keeper};

/// After a long frame the game falls behind, rather than making the next frame longer still.
const MAX_TICKS_A_FRAME: u32 = 8;

enum Link {
    Local { game: Box<Game>, owed: Duration },
    Remote(Keeper),
}

pub struct Session {
    pub land: Arc<Land>,
    pub team: Team,
    link: Link,
}

/// What the team knows on a tick.
pub struct News {
    pub report: Report,
    /// A state for each cell.
    pub cells: Vec<u8>,
    pub knows_gates: bool,
}

impl Session {
    pub fn local(game: Game) -> Self {
        Self {
            land: game.land.clone(),
            team: TEAMS[0],
            link: Link::Local { game: Box::new(game), owed: Duration::ZERO },
        }
    }

    pub fn remote(server: SocketAddr) -> Result<Self> {
        let (client, team, map) = Client::join(server)?;
        let land = map.map_or_else(Land::generated, |map| Land::from_map(&map))?;
        Ok(Self { land: Arc::new(land), team, link: Link::Remote(Keeper::new(client)) })
    }

    /// Lets time pass, and returns whether there is news.
    pub fn advance(&mut self, elapsed: Duration) -> Result<bool> {
        match &mut self.link {
            Link::Local { game, owed } => {
                *owed = (*owed + elapsed).min(TICK * MAX_TICKS_A_FRAME);
                let ticks = owed.div_duration_f32(TICK) as u32;
                *owed = owed.saturating_sub(TICK * ticks);
                (0..ticks).try_for_each(|_| game.step())?;
                Ok(ticks > 0)
            }
            Link::Remote(keeper) => keeper.poll(),
        }
    }

    pub fn news(&self) -> News {
        match &self.link {
            Link::Local { game, .. } => {
                let (sight, mut thresholds) =
                    (game.sight(self.team), self.land.gates.into_iter().flat_map(Gates::thresholds));
                let knows_gates = thresholds.any(|at| sight.state_at(at) != CellState::Unexplored);
                News { report: game.report(self.team), cells: sight.to_bytes(), knows_gates }
            }
            Link::Remote(keeper) => keeper.with(|client| News {
                report: client.report.clone(),
                cells: client.sight().map(Sight::to_bytes).unwrap_or_default(),
                knows_gates: client.knows_gates(),
            }),
        }
    }

    pub fn order(&mut self, order: Order) -> Result<()> {
        match &mut self.link {
            Link::Local { game, .. } => game.obey(self.team, order)?,
            Link::Remote(keeper) => keeper.with(|client| client.send(order)),
        }
        Ok(())
    }
}
