//! A server and a client, with a bad network between them.

use embrasure_vision::{
    Cell, CellSide, Error, Grid, LinkId, Map, Opening, Received, SightLink, SightReceiver, SightSender, Team, Viewer,
    ViewerId, Vision,
};
use fastrand::Rng;

use crate::random;

const TEAM: Team = Team(1);

/// Loses 30% of what is sent, repeats 10%, and delays each by up to five ticks.
#[derive(Default)]
struct Network(Vec<(u64, Vec<u8>)>);

impl Network {
    fn carry(&mut self, rng: &mut Rng, tick: u64, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        let copies = [0, 0, 0, 1, 1, 1, 1, 1, 1, 2][rng.usize(..10)];
        self.0.extend((0..copies).map(|_| (tick + rng.u64(..6), bytes.clone())));
        rng.shuffle(&mut self.0);
        self.0.extract_if(.., |(due, _)| *due <= tick).map(|(_, bytes)| bytes).collect()
    }
}

fn exchange(vision: &Vision, sender: &mut SightSender, receiver: &mut SightReceiver) -> usize {
    let packet = sender.packet(vision, 0);
    assert_eq!(receiver.receive(&packet), Ok(Received::Applied));
    sender.acknowledge(&receiver.acknowledgement()).unwrap();
    packet.len()
}

#[test]
fn a_late_client_behind_30_percent_loss_ends_with_the_servers_bits() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut vision = if seed % 3 == 0 { random::linked_game(&mut rng, 120) } else { random::game(&mut rng, 200) };
        let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
        let (mut down, mut up, mut truth) = (Network::default(), Network::default(), Vec::new());
        for tick in 0..90 {
            if tick < 60 {
                if seed % 3 == 0 {
                    random::relink(&mut rng, &mut vision);
                }
                random::scatter(&mut rng, &mut vision, 4);
            }
            if tick == 30 {
                vision.set_all_explored(TEAM, seed % 2 == 0);
            }
            truth.push(vision.sight(TEAM).clone());
            for packet in down.carry(&mut rng, tick, sender.packet(&vision, tick)) {
                receiver.receive(&packet).unwrap();
                let then = &truth[receiver.tick().unwrap() as usize];
                assert!(receiver.sight().unwrap().visible_cells().eq(then.visible_cells()), "seed {seed}, tick {tick}");
            }
            for acknowledgement in up.carry(&mut rng, tick, receiver.acknowledgement()) {
                sender.acknowledge(&acknowledgement).unwrap();
            }
        }
        assert_eq!((receiver.sight(), receiver.team()), (Some(vision.sight(TEAM)), Some(TEAM)), "seed {seed}");
        assert!(vision.layers().all(|layer| receiver.sight_on(layer.id()) == Some(layer.sight(TEAM))), "seed {seed}");
        let mut newcomer = SightReceiver::new();
        exchange(&vision, &mut SightSender::new(TEAM), &mut newcomer);
        assert!(receiver.links().eq(newcomer.links()), "seed {seed}");
        assert!(sender.packet(&vision, 90).len() <= 16, "seed {seed}");
    }
}

#[test]
fn a_client_recovers_from_a_long_silence_in_either_direction() {
    for hears_packets in [false, true] {
        let mut rng = Rng::with_seed(4);
        let mut vision = random::game(&mut rng, 90);
        let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
        exchange(&vision, &mut sender, &mut receiver);
        for tick in 0..600 {
            random::scatter(&mut rng, &mut vision, 2);
            let packet = sender.packet(&vision, tick);
            assert!(!hears_packets || receiver.receive(&packet) == Ok(Received::Applied), "tick {tick}");
        }
        exchange(&vision, &mut sender, &mut receiver);
        assert_eq!(receiver.sight(), Some(vision.sight(TEAM)));
    }
}

#[test]
fn a_client_follows_the_server_to_another_map() {
    let mut rng = Rng::with_seed(8);
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    for _ in 0..5 {
        let vision = random::game(&mut rng, 150);
        sender.packet(&vision, 0);
        sender.acknowledge(&receiver.acknowledgement()).unwrap();
        exchange(&vision, &mut sender, &mut receiver);
        assert_eq!(receiver.sight(), Some(vision.sight(TEAM)));
    }
}

#[test]
fn packets_tell_nothing_of_other_teams() {
    let mut rng = Rng::with_seed(6);
    let mut crowded = Vision::new(random::terrain(&mut rng, 150));
    let mut alone = crowded.clone();
    let [mut from_crowded, mut from_alone] = [(); 2].map(|()| SightSender::new(TEAM));
    for tick in 0..20 {
        random::scatter(&mut rng, &mut crowded, 15);
        for (id, viewer) in crowded.viewers() {
            alone.remove_viewer(id);
            if viewer.team == TEAM {
                alone.set_viewer(id, *viewer).unwrap();
            }
        }
        alone.update();
        assert_eq!(from_crowded.packet(&crowded, tick), from_alone.packet(&alone, tick));
    }
}

#[test]
fn a_client_is_told_only_of_the_links_that_its_team_has_found() {
    let mut vision = Vision::new(Map::from_rows(&["...@...@..."]).unwrap());
    let west_of = |column| Opening::edges(Cell::new(column, 0), CellSide::West, 1);
    vision.set_link(LinkId(1), SightLink::between(west_of(4), west_of(0))).unwrap();
    vision.set_link(LinkId(2), SightLink::between(west_of(8), west_of(1)).one_way()).unwrap();
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    let mut known_from = |x| {
        vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [x, 0.5], 9.0)).unwrap();
        vision.update();
        exchange(&vision, &mut sender, &mut receiver);
        receiver.links().map(|(id, _)| id.0).collect::<Vec<_>>()
    };
    assert_eq!(known_from(2.5), [1]);
    assert_eq!(known_from(9.5), [1, 2]);
}

#[test]
fn even_noise_makes_no_delta_longer_than_the_raw_mask_and_a_header() {
    let (mut rng, grid) = (Rng::with_seed(7), Grid::new(101, 67).unwrap());
    let mut vision = Vision::new(Map::new(grid));
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    exchange(&vision, &mut sender, &mut receiver);
    for _ in 0..3 {
        // Twice for each packet, so that there are also cells which were explored unseen by the client.
        for _ in 0..2 {
            for id in 0..3000 {
                let viewer = Viewer::new(TEAM, grid.center_of(random::cell(&mut rng, &grid)), 0.0);
                vision.set_viewer(ViewerId(id), viewer).unwrap();
            }
            vision.update();
        }
        let length = exchange(&vision, &mut sender, &mut receiver);
        assert!(length <= (101 * 67usize).div_ceil(8) + 38, "{length} bytes");
    }
    exchange(&vision, &mut sender, &mut receiver);
    assert_eq!(receiver.sight(), Some(vision.sight(TEAM)));
}

#[test]
fn a_packet_of_another_connection_is_an_error() {
    let vision = random::game(&mut Rng::with_seed(1), 50);
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    exchange(&vision, &mut sender, &mut receiver);
    assert_eq!(SightReceiver::new().receive(&sender.packet(&vision, 1)), Err(Error::UnknownPacket(1)));
    assert_eq!(SightSender::new(TEAM).acknowledge(&receiver.acknowledgement()), Err(Error::UnknownPacket(1)));
}

#[test]
fn a_malformed_packet_changes_nothing() {
    let mut rng = Rng::with_seed(9);
    damage_packets(random::game(&mut rng, 100), &mut rng);
    damage_packets(random::linked_game(&mut rng, 30), &mut rng);
}

fn damage_packets(mut vision: Vision, rng: &mut Rng) {
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    exchange(&vision, &mut sender, &mut receiver);
    if vision.links().len() > 0 {
        (0..3).for_each(|_| random::relink(rng, &mut vision));
    }
    random::scatter(rng, &mut vision, 12);
    let mut unacknowledged = SightSender::new(TEAM);
    unacknowledged.packet(&vision, 0);
    let packets = [sender.packet(&vision, 1), unacknowledged.packet(&vision, 1)];
    for round in 0..20_000 {
        let (packet, mut victim) = (&packets[round % 2], receiver.clone());
        let damaged = random::mutate(rng, packet);
        assert!(damaged == *packet || victim.receive(&damaged).is_err());
        if damaged != *packet && victim.receive(&random::forge(rng, packet)).is_err() {
            assert_eq!((victim.sight(), victim.tick()), (receiver.sight(), receiver.tick()));
            assert_eq!(victim.receive(packet), Ok(Received::Applied));
            assert_eq!(victim.sight(), Some(vision.sight(TEAM)));
        }
        let mut server = sender.clone();
        if server.acknowledge(&random::forge(rng, &receiver.acknowledgement())).is_err() && round % 100 == 0 {
            assert_eq!(server.packet(&vision, 2), sender.clone().packet(&vision, 2));
        }
    }
}
