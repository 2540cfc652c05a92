//! Packets and saves that were written by earlier code. They must be read for ever: never write them again.

use embrasure_vision::{
    Cell, CellSide, Grid, LayerId, LinkId, Map, Opening, Received, SightLink, SightReceiver, SightSender, Team, UnitId,
    Viewer, ViewerId, Vision,
};

/// Each tick's packet and the acknowledgement after it, each behind its length in two bytes.
const PACKETS_1: &[u8] = include_bytes!("../fixtures/version-1.packets");
const PACKETS_2: &[u8] = include_bytes!("../fixtures/version-2.packets");
const SAVE_2: &[u8] = include_bytes!("../fixtures/version-2.fog");

const TEAM: Team = Team(5);
const TICKS: u64 = 8;

fn is_lost(tick: u64) -> bool {
    tick == 0 || tick == 3
}

/// It gives snapshots and deltas, every form of mask, and cells that were explored between packets.
fn play_version_1(vision: &mut Vision, tick: u64) {
    if tick == 0 {
        let mut map = Map::new(Grid::new(70, 20).unwrap().placed([-3.0, 8.0], [0.5, 2.0]).unwrap());
        map.grid().cells().filter(|cell| cell.column == 30).for_each(|cell| map.set_wall(cell, true).unwrap());
        *vision = Vision::new(map);
    }
    let radius = [2.0, 2.0, 9.0, 1.0, 1.0, 0.0, 0.0, 0.0][tick as usize];
    vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [tick.min(6) as f32 * 4.0, 20.0], radius)).unwrap();
    let grid = *vision.map().grid();
    for (id, cell) in (1..).zip(grid.cells()).filter(|(id, _)| tick == 5 && id * id * 7919 % 101 < 50) {
        vision.set_viewer(ViewerId(id), Viewer::new(TEAM, grid.center_of(cell), 0.0)).unwrap();
    }
    vision.update();
}

/// It uses every field of a link, and links that come, move and go.
fn play_version_2(vision: &mut Vision, tick: u64) {
    let (attic, hatch) = (LayerId(1), Opening::edges(Cell::new(9, 1), CellSide::East, 2));
    if tick == 0 {
        *vision = Vision::new(Map::from_rows(&["....@.....", "..........", "..........", "@........."]).unwrap());
        vision.add_layer(Map::new(Grid::new(8, 8).unwrap().placed([2.0, 2.0], [0.5, 0.5]).unwrap())).unwrap();
        vision.set_link_depth(2);
        vision.share(Team(1), TEAM, true);
        vision.layer_mut(attic).unwrap().set_unit(UnitId(4), [3.2, 2.7]).unwrap();
        vision.set_viewer(ViewerId(1), Viewer::new(Team(1), [5.9, 5.9], 1.0).on(attic)).unwrap();
        let stair = SightLink::between(hatch, Opening::edges(Cell::new(1, 0), CellSide::North, 2).on(attic));
        vision.set_link(LinkId(u64::MAX), stair.rising(-1)).unwrap();
    }
    let slanted = Opening::line([2.25, 0.25], [4.0, tick as f32 / 8.0]);
    match tick {
        1 | 2 => vision.set_link(LinkId(2), SightLink::mirror(slanted)).unwrap(),
        4 => assert!(vision.remove_link(LinkId(2)).is_some()),
        6 => vision.set_link(LinkId(3), SightLink::between(slanted, hatch).one_way().open_behind()).unwrap(),
        _ => {}
    }
    vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [tick as f32 + 0.5, 1.5], 6.0)).unwrap();
    vision.update();
}

fn replay(mut recording: &[u8], play: fn(&mut Vision, u64)) -> Vision {
    let mut next = || {
        let (length, rest) = recording.split_first_chunk().unwrap();
        let message;
        (message, recording) = rest.split_at(u16::from_le_bytes(*length).into());
        message
    };
    let mut vision = Vision::new(Map::from_rows(&["."]).unwrap());
    let (mut sender, mut receiver) = (SightSender::new(TEAM), SightReceiver::new());
    for tick in 0..TICKS {
        play(&mut vision, tick);
        let (packet, acknowledgement) = (next(), next());
        assert_eq!(sender.packet(&vision, 1000 * tick), packet, "an old client would not read tick {tick}");
        if !is_lost(tick) {
            assert_eq!(receiver.receive(packet), Ok(Received::Applied));
            assert_eq!((receiver.tick(), receiver.team()), (Some(1000 * tick), Some(TEAM)));
            assert!(
                vision.layers().all(|layer| receiver.sight_on(layer.id()) == Some(layer.sight(TEAM))),
                "tick {tick}"
            );
            assert!(receiver.links().all(|(id, link)| vision.link(id) == Some(link)), "tick {tick}");
        }
        assert_eq!(receiver.acknowledgement(), acknowledgement);
        sender.acknowledge(acknowledgement).unwrap();
    }
    assert!(receiver.links().eq(vision.links()) && recording.is_empty());
    vision
}

#[test]
fn version_1_packets_are_still_read_and_written() {
    replay(PACKETS_1, play_version_1);
}

#[test]
fn version_2_packets_and_saves_are_still_read() {
    let (game, loaded) = (replay(PACKETS_2, play_version_2), Vision::load(SAVE_2).unwrap());
    assert!(loaded.links().eq(game.links()) && loaded.link_depth() == 2);
    assert!(loaded.layers().zip(game.layers()).all(|(a, b)| a.map() == b.map() && a.sight(TEAM) == b.sight(TEAM)));
    assert_eq!((loaded.layers().len(), loaded.viewer(ViewerId(1))), (2, game.viewer(ViewerId(1))));
    assert_eq!(loaded.units_in_sight(TEAM), [UnitId(4)]);
}
