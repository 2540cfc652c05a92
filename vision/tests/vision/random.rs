//! Seeded maps, viewers and damage.

use std::collections::BTreeSet;

use embrasure_vision::{
    Cell, CellSide, Grid, LayerId, LinkId, Map, Opening, SightLink, Team, Viewer, ViewerId, Vision,
};
use fastrand::Rng;

pub const SIDES: [CellSide; 4] = [CellSide::North, CellSide::East, CellSide::South, CellSide::West];

pub fn place(rng: &mut Rng, vision: &Vision) -> (LayerId, Cell) {
    let layer = rng.choice(vision.layers()).unwrap();
    (layer.id(), cell(rng, layer.map().grid()))
}

pub fn cell(rng: &mut Rng, grid: &Grid) -> Cell {
    Cell::new(rng.u32(..grid.width()), rng.u32(..grid.height()))
}

/// Scattered walls, on a map that seldom ends at the edge of a word.
pub fn walls(rng: &mut Rng, longest_side: u32) -> Map {
    let mut map = Map::new(Grid::new(rng.u32(1..=longest_side), rng.u32(1..=longest_side)).unwrap());
    let density = rng.choice([0.002, 0.02, 0.1, 0.35]).unwrap();
    for cell in map.grid().cells() {
        map.set_wall(cell, rng.f32() < density).unwrap();
    }
    map
}

/// Walls, with patches of brush and high ground, on oblong cells away from the origin.
pub fn terrain(rng: &mut Rng, longest_side: u32) -> Map {
    let mut map = walls(rng, longest_side).placed([-30.0, 12.0], [rng.choice([0.5, 1.0, 2.0]).unwrap(), 1.0]).unwrap();
    for _ in 0..16 {
        let (center, reach, level) = (cell(rng, map.grid()), rng.u32(2..14), rng.u8(..4));
        let near = |cell: &Cell| cell.column.abs_diff(center.column) + cell.row.abs_diff(center.row) < reach;
        for cell in map.grid().cells().filter(near) {
            if level == 0 { map.set_brush(cell, true) } else { map.set_level(cell, level) }.unwrap();
        }
    }
    map
}

/// A viewer of one of three teams, with any abilities, and now and then off the map.
pub fn viewer(rng: &mut Rng, grid: &Grid) -> Viewer {
    let position = if rng.u8(..20) == 0 { [-1e9, 3.0] } else { grid.center_of(cell(rng, grid)) };
    let viewer = Viewer::new(Team(rng.u8(..3)), position, rng.u8(..140) as f32 / 2.0);
    with_abilities(rng, viewer)
}

pub fn with_abilities(rng: &mut Rng, viewer: Viewer) -> Viewer {
    match rng.u8(..8) {
        0 => viewer.over_walls(),
        1 => viewer.elevated(1),
        2 => viewer.flying(),
        3 | 4 => viewer.with_cone([rng.f32() - 0.5, rng.f32() - 0.5], rng.f32() * 6.5),
        _ => viewer,
    }
}

pub fn game(rng: &mut Rng, longest_side: u32) -> Vision {
    let mut vision = Vision::new(terrain(rng, longest_side));
    for _ in 0..3 {
        scatter(rng, &mut vision, 12);
    }
    vision
}

/// A game on three layers with links of every kind.
pub fn linked_game(rng: &mut Rng, longest_side: u32) -> Vision {
    let mut vision = game(rng, longest_side);
    for _ in 0..2 {
        vision.add_layer(terrain(rng, longest_side).sealing_diagonals(rng.bool())).unwrap();
    }
    (0..30).for_each(|_| relink(rng, &mut vision));
    scatter(rng, &mut vision, 12);
    vision
}

/// Adds, moves or removes one of thirty links.
pub fn relink(rng: &mut Rng, vision: &mut Vision) {
    let (id, length, slanted) = (LinkId(rng.u64(..30)), rng.u32(1..12), rng.u8(..3) == 0);
    let [entry, exit] = [(); 2].map(|()| {
        let (layer, cell) = place(rng, vision);
        let left = vision.layer(layer).unwrap().map().grid().center_of(cell);
        let line = Opening::line(left, left.map(|part| part + rng.f32() * 16.0 - 8.0));
        if slanted { line } else { Opening::edges(cell, rng.choice(SIDES).unwrap(), length) }.on(layer)
    });
    let link = SightLink::between(entry, exit);
    let link =
        [link, link, link.one_way(), link.open_behind(), link.rising(1), SightLink::mirror(entry)][rng.usize(..6)];
    if rng.u8(..8) == 0 || vision.set_link(id, link).is_err() {
        vision.remove_link(id);
    }
}

/// A new game with the same layers, links, viewers and allies.
pub fn rebuilt(vision: &Vision, change: impl Fn(Map) -> Map) -> Vision {
    let mut fresh = Vision::new(change(vision.map().clone()));
    for from in (0..3).map(Team) {
        (0..3).map(Team).for_each(|to| fresh.share(from, to, vision.shares(from, to)));
    }
    vision.layers().skip(1).for_each(|layer| assert_eq!(fresh.add_layer(change(layer.map().clone())), Ok(layer.id())));
    fresh.set_link_depth(vision.link_depth());
    vision.links().for_each(|(id, link)| fresh.set_link(id, *link).unwrap());
    vision.viewers().for_each(|(id, viewer)| fresh.set_viewer(id, *viewer).unwrap());
    fresh.update();
    fresh
}

/// Makes `viewer` the first of a game that has no other.
pub fn seen_on_layers(vision: &mut Vision, viewer: Viewer) -> BTreeSet<(LayerId, Cell)> {
    vision.set_viewer(ViewerId(0), viewer).unwrap();
    vision.update();
    vision
        .layers()
        .flat_map(|layer| layer.sight(viewer.team).visible_cells().map(move |cell| (layer.id(), cell)))
        .collect()
}

/// Puts `count` viewers somewhere new, and updates.
pub fn scatter(rng: &mut Rng, vision: &mut Vision, count: u64) {
    for id in 0..count {
        let layer = vision.layers().nth(id as usize % vision.layers().len()).unwrap();
        vision.set_viewer(ViewerId(id), viewer(rng, layer.map().grid()).on(layer.id())).unwrap();
    }
    vision.update();
}

pub fn seen_alone(map: &Map, viewer: Viewer) -> BTreeSet<Cell> {
    let mut vision = Vision::new(map.clone());
    vision.set_viewer(ViewerId(0), viewer).unwrap();
    vision.update();
    vision.sight(viewer.team).visible_cells().collect()
}

/// Changes, drops or adds a few bytes.
pub fn mutate(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.u8(1..4) {
        // Headers are short and hold most of the logic.
        let span = if rng.bool() { bytes.len().min(48) } else { bytes.len() };
        let at = rng.usize(..=span);
        match (rng.u8(..6), bytes.get_mut(at)) {
            (0 | 1, Some(byte)) => *byte ^= 1 << rng.u8(..8),
            (2, Some(byte)) => *byte = rng.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap(),
            (3, Some(_)) => drop(bytes.remove(at)),
            (4, _) => bytes.truncate(at),
            _ => bytes.insert(at, rng.u8(..)),
        }
    }
    bytes
}

/// Mutates a save or packet and mends its checksum, so that the damage reaches the decoder.
pub fn forge(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    with_checksum(mutate(rng, &bytes[..bytes.len() - 4]))
}

pub fn with_checksum(mut body: Vec<u8>) -> Vec<u8> {
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}
