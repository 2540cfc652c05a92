//! Follows a game on a server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use embrasure_vision::{Map, Received, Sight, SightReceiver, Team};
use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};

use super::{PROTOCOL, clock, messages};
use crate::game::{Order, Report};

/// How long a server may take to answer at first.
const PATIENCE: Duration = Duration::from_secs(8);

pub struct Client {
    pub report: Report,
    server: SocketAddr,
    connection: RenetClient,
    transport: NetcodeClientTransport,
    receiver: SightReceiver,
    polled: Instant,
}

impl Client {
    /// Waits for the first tick. Returns the client's team too, and the map unless that is the generated one.
    pub fn join(server: SocketAddr) -> Result<(Self, Team, Option<Map>)> {
        let local: IpAddr = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let (server_addr, client_id) = (server, fastrand::u64(..));
        let login = ClientAuthentication::Unsecure { server_addr, client_id, user_data: None, protocol_id: PROTOCOL };
        let mut client = Self {
            report: Report::default(),
            server,
            connection: RenetClient::new(ConnectionConfig::default()),
            transport: NetcodeClientTransport::new(clock(), login, UdpSocket::bind((local, 0))?)?,
            receiver: SightReceiver::new(),
            polled: Instant::now(),
        };
        let start = Instant::now();
        loop {
            client.poll()?;
            if client.sight().is_some()
                && let Some(welcome) = client.connection.receive_message(DefaultChannel::ReliableOrdered)
            {
                let (team, map) = messages::read_welcome(&welcome).context("the server's welcome is damaged")?;
                return Ok((client, team, map));
            }
            ensure!(start.elapsed() < PATIENCE, "no answer from {server}; is `embrasure-fog --serve` running there?");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Takes in what has arrived, and returns whether that held a newer tick.
    pub fn poll(&mut self) -> Result<bool> {
        let elapsed = std::mem::replace(&mut self.polled, Instant::now()).elapsed();
        let (server, mut is_newer) = (self.server, false);
        let lost = || format!("the connection to {server} has ended");
        self.connection.update(elapsed);
        self.transport.update(elapsed, &mut self.connection).with_context(lost)?;
        while let Some(bytes) = self.connection.receive_message(DefaultChannel::Unreliable) {
            match messages::read_tick(&bytes).map(|(report, sight)| (report, self.receiver.receive(sight))) {
                Some((report, Ok(Received::Applied))) => (self.report, is_newer) = (report, true),
                Some((_, Ok(_))) => {}
                _ => log::warn!("a damaged message from the server was dropped"),
            }
        }
        if self.connection.is_connected() {
            if is_newer || self.sight().is_none() {
                self.connection.send_message(DefaultChannel::Unreliable, self.receiver.acknowledgement());
            }
            self.transport.send_packets(&mut self.connection).with_context(lost)?;
        }
        Ok(is_newer)
    }

    pub fn sight(&self) -> Option<&Sight> {
        self.receiver.sight()
    }

    /// The server tells of the gates' link only once the team has been before one of them.
    pub fn knows_gates(&self) -> bool {
        self.receiver.links().next().is_some()
    }

    pub fn send(&mut self, order: Order) {
        self.connection.send_message(DefaultChannel::ReliableOrdered, messages::write_order(order));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}

#[cfg(test)]
mod tests;
