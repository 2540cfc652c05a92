//! A real server and client on loopback, with a relay between them that loses datagrams.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use embrasure::glam::Vec2;
use embrasure_vision::Map;
use fastrand::Rng;

use super::Client;
use crate::game::land::Land;
use crate::game::{Game, Order, TICK, UNITS, team_of};
use crate::net::{Keeper, Server, messages};

/// Stands between client and server, and passes on 70% of the datagrams each way.
struct Relay {
    socket: UdpSocket,
    server: SocketAddr,
    client: Option<SocketAddr>,
    rng: Rng,
}

impl Relay {
    fn pump(&mut self) {
        let mut datagram = [0; 2048];
        while let Ok((length, from)) = self.socket.recv_from(&mut datagram) {
            let to = if from == self.server {
                self.client
            } else {
                self.client.insert(from).is_ipv4().then_some(self.server)
            };
            if let Some(to) = to.filter(|_| self.rng.f32() >= 0.3) {
                self.socket.send_to(&datagram[..length], to).unwrap();
            }
        }
    }
}

fn small_game() -> Game {
    let rows: Vec<String> =
        (0..120).map(|row| if row % 12 == 0 { "@@@@@@@@.." } else { ".........." }.repeat(12)).collect();
    Game::new(Arc::new(Land::from_map(&Map::from_rows(&rows).unwrap()).unwrap())).unwrap()
}

#[test]
fn a_client_behind_30_percent_loss_gets_its_teams_exact_sight_and_no_unseen_unit() {
    let mut server = Server::listen(small_game(), "127.0.0.1:0".parse().unwrap()).unwrap();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let address = socket.local_addr().unwrap();
    let mut relay = Relay { socket, server: server.address, client: None, rng: Rng::with_seed(1) };
    let mut turn = |server: &mut Server| {
        relay.pump();
        server.listen_to_players(TICK / 10).unwrap();
        server.tell_players();
        relay.pump();
        std::thread::sleep(Duration::from_millis(1));
    };

    let joining = std::thread::spawn(move || Client::join(address));
    while !joining.is_finished() {
        turn(&mut server);
    }
    let (mut client, team, map) = joining.join().unwrap().unwrap();
    let land = Land::from_map(&map.unwrap()).unwrap();
    assert!(land.map == server.game.land.map && land.gates.is_some() && land.gates == server.game.land.gates);

    for _ in 0..60 {
        server.game.step().unwrap();
        turn(&mut server);
        client.poll().unwrap();
    }
    for _ in 0..5000 {
        if client.receiver.tick() == Some(server.game.tick) {
            break;
        }
        turn(&mut server);
        client.poll().unwrap();
    }
    let sight = server.game.sight(team);
    assert_eq!(client.sight(), Some(sight));
    assert!(client.receiver.links().eq(server.game.vision.links()));
    let enemies = client.report.units.iter().filter(|(unit, _)| team_of(*unit) != team).count();
    assert_eq!(client.report.units.len() - enemies, UNITS / 2);
    assert!((1..UNITS / 2).contains(&enemies), "{enemies} enemies");
    assert!(client.report.units.iter().all(|(_, position)| sight.sees(*position)));
}

#[test]
fn a_client_that_draws_no_frames_goes_on_answering_the_server() {
    let mut server = Server::listen(small_game(), "127.0.0.1:0".parse().unwrap()).unwrap();
    let address = server.address;
    let mut turn = |elapsed| {
        server.listen_to_players(elapsed).unwrap();
        server.game.step().unwrap();
        server.tell_players();
        server.game.tick
    };
    let joining = std::thread::spawn(move || Client::join(address));
    while !joining.is_finished() {
        turn(Duration::from_millis(1));
    }
    let keeper = Keeper::new(joining.join().unwrap().unwrap().0);
    // By the server's clock this is a minute, and it drops a client that is silent for a quarter of that.
    for _ in 0..30 {
        let tick = turn(Duration::from_secs(2));
        let has_arrived = |_| {
            std::thread::sleep(Duration::from_millis(5));
            keeper.with(|client| client.receiver.tick() == Some(tick))
        };
        assert!((0..2000).any(has_arrived), "tick {tick} never came");
    }
    assert!(keeper.poll().unwrap(), "the next frame has news");
}

#[test]
fn any_bytes_are_read_as_a_sound_message_or_as_none() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..20_000 {
        let bytes: Vec<u8> = (0..rng.usize(..12)).map(|_| [0, 1, b'M', rng.u8(..)][rng.usize(..4)]).collect();
        assert!(
            messages::read_tick(&bytes).is_none_or(|(report, _)| report.units.iter().all(|(unit, _)| *unit < UNITS))
        );
        assert!(messages::read_order(&bytes).is_none_or(|order| messages::write_order(order) == bytes));
        assert!(messages::read_welcome(&bytes).is_none_or(|(_, map)| map.is_none()));
    }
}

#[test]
fn a_player_cannot_order_the_other_teams_squads() {
    let [mut meddled, mut untouched] = [(); 2].map(|()| small_game());
    for squad in [1, 39, 40, 65_535] {
        meddled.obey(team_of(0), Order::Move { squad, to: Vec2::ZERO }).unwrap();
    }
    (0..20).for_each(|_| meddled.step().and(untouched.step()).unwrap());
    assert_eq!(meddled.report(team_of(25)), untouched.report(team_of(25)));
}
