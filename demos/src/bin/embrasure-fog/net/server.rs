//! Runs the game for its clients, and tells each only what its team sees. It uses no Vulkan.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use embrasure_vision::{SightSender, Team};
use renet::{ClientId, ConnectionConfig, DefaultChannel, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::{PROTOCOL, clock, messages};
use crate::game::{Game, TEAMS, TICK};

const MAX_CLIENTS: usize = 16;

struct Player {
    team: Team,
    sight: SightSender,
}

pub struct Server {
    pub game: Game,
    pub address: SocketAddr,
    connections: RenetServer,
    transport: NetcodeServerTransport,
    players: BTreeMap<ClientId, Player>,
}

impl Server {
    pub fn listen(game: Game, address: SocketAddr) -> Result<Self> {
        let socket = UdpSocket::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let address = socket.local_addr()?;
        let config = ServerConfig {
            current_time: clock(),
            max_clients: MAX_CLIENTS,
            protocol_id: PROTOCOL,
            public_addresses: vec![address],
            authentication: ServerAuthentication::Unsecure,
        };
        let (connections, transport) =
            (RenetServer::new(ConnectionConfig::default()), NetcodeServerTransport::new(config, socket)?);
        Ok(Self { game, address, connections, transport, players: BTreeMap::new() })
    }

    /// Plays in real time, for ever or for a number of ticks.
    pub fn run(mut self, ticks: Option<u64>) -> Result<()> {
        let mut elapsed = TICK;
        for _ in 0..ticks.unwrap_or(u64::MAX) {
            let start = Instant::now();
            self.listen_to_players(elapsed)?;
            self.game.step()?;
            self.tell_players();
            std::thread::sleep(TICK.saturating_sub(start.elapsed()));
            elapsed = start.elapsed();
        }
        self.transport.disconnect_all(&mut self.connections);
        Ok(())
    }

    pub fn listen_to_players(&mut self, elapsed: Duration) -> Result<()> {
        self.connections.update(elapsed);
        self.transport.update(elapsed, &mut self.connections)?;
        while let Some(event) = self.connections.get_event() {
            if let ServerEvent::ClientDisconnected { client_id, .. } = event
                && let Some(player) = self.players.remove(&client_id)
            {
                eprintln!("a player left team {}", player.team.0);
            }
        }
        // renetcode 2.0 repeats its last handshake packet only while nothing else is being sent. A client that lost
        // it would wait for ever, so none is sent anything until it has spoken.
        for id in self.connections.clients_id() {
            if !self.players.contains_key(&id)
                && self.connections.receive_message(id, DefaultChannel::Unreliable).is_some()
            {
                self.welcome(id);
            }
        }
        for (&id, player) in &mut self.players {
            while let Some(bytes) = self.connections.receive_message(id, DefaultChannel::Unreliable) {
                if let Err(error) = player.sight.acknowledge(&bytes) {
                    log::warn!("a player's acknowledgement was dropped: {error}");
                }
            }
            // One a tick, since each may cost a search of the whole map.
            if let Some(bytes) = self.connections.receive_message(id, DefaultChannel::ReliableOrdered) {
                messages::read_order(&bytes).map_or(Ok(()), |order| self.game.obey(player.team, order))?;
            }
        }
        Ok(())
    }

    /// Gives a new client to the team with fewer players.
    fn welcome(&mut self, id: ClientId) {
        let players = |team| self.players.values().filter(|player| player.team == team).count();
        let team = TEAMS[usize::from(players(TEAMS[1]) < players(TEAMS[0]))];
        let map = self.game.land.source.as_ref();
        self.connections.send_message(id, DefaultChannel::ReliableOrdered, messages::write_welcome(team, map));
        self.players.insert(id, Player { team, sight: SightSender::new(team) });
        eprintln!("a player joined team {}", team.0);
    }

    pub fn tell_players(&mut self) {
        for (&id, player) in &mut self.players {
            let sight = player.sight.packet(&self.game.vision, self.game.tick);
            let message = messages::write_tick(&self.game.report(player.team), &sight);
            self.connections.send_message(id, DefaultChannel::Unreliable, message);
        }
        self.transport.send_packets(&mut self.connections);
    }
}
