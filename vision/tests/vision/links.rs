//! Sight through links along cell edges, and between layers.

use std::collections::BTreeSet;

use embrasure_vision::{
    Cell, CellSide, CellState, Error, Grid, LayerId, LinkId, Map, Opening, SightLink, Team, UnitId, Viewer, ViewerId,
    Vision,
};
use fastrand::Rng;

use crate::random::{self, SIDES, seen_on_layers};
use crate::reference;
use crate::tracer::{Place, Tracer};

const TEAM: Team = Team(0);

/// Up to three layers with scattered walls, and links that share no edge with the same side of another.
fn maze(rng: &mut Rng, longest_side: u32, vary: impl Fn(&mut Rng, SightLink) -> SightLink) -> Vision {
    let mut vision = Vision::new(random::walls(rng, longest_side));
    for _ in 0..rng.u8(..3) {
        vision.add_layer(random::walls(rng, longest_side)).unwrap();
    }
    vision.set_link_depth(rng.choice([0, 1, 2, 5, 40]).unwrap());
    let mut taken = BTreeSet::new();
    for id in 0..rng.u64(1..40) {
        let length = rng.choice([1, 1, 2, 3, 8]).unwrap();
        let mut opening = |rng: &mut Rng| {
            let ((layer, first), side) = (random::place(rng, &vision), rng.usize(..4));
            let mut cells = (0..length).map(|step| [(step, 0), (0, step)][side % 2]);
            let is_free = cells.all(|(x, y)| taken.insert((layer, first.column + x, first.row + y, side)));
            is_free.then_some(Opening::edges(first, SIDES[side], length).on(layer))
        };
        let (Some(entry), Some(exit)) = (opening(rng), opening(rng)) else { continue };
        let link = if rng.u8(..4) == 0 { SightLink::mirror(entry) } else { SightLink::between(entry, exit) };
        let refusal = vision.set_link(LinkId(id), vary(rng, link)).err();
        assert!(matches!(refusal, None | Some(Error::OffMap(_))));
    }
    vision
}

fn viewer_at((layer, cell): Place, radius: f32) -> Viewer {
    Viewer::new(TEAM, [cell.column as f32 + 0.5, cell.row as f32 + 0.5], radius).on(layer)
}

fn is_ground(vision: &Vision, (layer, cell): Place) -> bool {
    !vision.layer(layer).unwrap().map().is_wall(cell)
}

#[test]
fn sight_through_links_is_that_of_each_line_followed_on_its_own() {
    let mut beyond_links = 0;
    for seed in 0..800 {
        let mut rng = Rng::with_seed(seed);
        let mut vision = maze(&mut rng, if seed % 8 == 0 { 150 } else { 24 }, |rng, link| match rng.u8(..6) {
            0 => link.one_way(),
            1 => link.open_behind(),
            2 => link.rising(rng.i8(-1..=1)),
            _ => link,
        });
        for _ in 0..rng.u8(..30) {
            let (layer, cell) = random::place(&mut rng, &vision);
            vision.layer_mut(layer).unwrap().set_level(cell, rng.u8(..3)).unwrap();
        }
        let viewer =
            viewer_at(random::place(&mut rng, &vision), rng.u8(..if seed % 8 == 0 { 150 } else { 60 }) as f32 / 2.0);
        let viewer = random::with_abilities(&mut rng, viewer);
        let mut seen = seen_on_layers(&mut vision, viewer);
        seen.retain(|place| is_ground(&vision, *place));
        let expected = Tracer::new(&vision).ground_seen_by(&viewer);
        assert!(seen == expected, "seed {seed}: {:?}", seen.symmetric_difference(&expected).collect::<Vec<_>>());
        beyond_links += seen.iter().filter(|(layer, _)| *layer != viewer.layer).count();
    }
    assert!(beyond_links > 2000, "only {beyond_links} cells were seen on other layers");
}

#[test]
fn two_viewers_alike_see_each_other_or_neither_does() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let mut vision = maze(&mut rng, 12, |_, link| link);
        if seed % 2 == 0 {
            vision = random::rebuilt(&vision, |map| map.sealing_diagonals(true));
        }
        let cells = vision.layers().flat_map(|layer| layer.map().grid().cells().map(move |cell| (layer.id(), cell)));
        let ground: Vec<Place> = cells.filter(|place| is_ground(&vision, *place)).collect();
        let radius = rng.u8(2..50) as f32 / 2.0;
        let seen: Vec<_> = ground.iter().map(|place| seen_on_layers(&mut vision, viewer_at(*place, radius))).collect();
        for (here, seen_from_here) in ground.iter().zip(&seen) {
            for (there, seen_from_there) in ground.iter().zip(&seen) {
                assert_eq!(
                    seen_from_here.contains(there),
                    seen_from_there.contains(here),
                    "seed {seed}: {here:?}, {there:?}"
                );
            }
        }
    }
}

/// A rectangle of a map, turned by some quarters, as a layer of its own.
#[derive(Clone, Copy)]
struct Piece {
    corner: [u32; 2],
    size: [u32; 2],
    quarters: usize,
    layer: LayerId,
}

impl Piece {
    fn place_of(&self, cell: Cell) -> Option<Place> {
        let (mut x, mut y) = (cell.column.checked_sub(self.corner[0])?, cell.row.checked_sub(self.corner[1])?);
        let [mut width, mut height] = self.size;
        if x >= width || y >= height {
            return None;
        }
        for _ in 0..self.quarters {
            (x, y, width, height) = (height - 1 - y, x, height, width);
        }
        Some((self.layer, Cell::new(x, y)))
    }

    fn map(&self, whole: &Map, seals_diagonals: bool) -> Map {
        let [width, height] = [0, 1].map(|axis| self.size[(axis + self.quarters) % 2]);
        let mut map = Map::new(Grid::new(width, height).unwrap()).sealing_diagonals(seals_diagonals);
        for (cell, (_, to)) in whole.grid().cells().filter_map(|cell| Some((cell, self.place_of(cell)?))) {
            map.set_wall(to, whole.is_wall(cell)).unwrap();
            map.set_brush(to, whole.is_brush(cell)).unwrap();
            map.set_level(to, whole.level(cell)).unwrap();
        }
        map
    }

    /// The whole of what was one of its sides before it was turned.
    fn side(&self, side: CellSide) -> Opening {
        let [width, height] = [0, 1].map(|axis| self.size[(axis + self.quarters) % 2]);
        let turned = (side as usize + self.quarters) % 4;
        let first = [(0, 0), (width - 1, 0), (0, height - 1), (0, 0)][turned];
        Opening::edges(Cell::new(first.0, first.1), SIDES[turned], [width, height][turned % 2]).on(self.layer)
    }
}

#[test]
fn cutting_a_map_and_joining_it_again_changes_nothing() {
    for seed in 0..300 {
        let (mut rng, seals) = (Rng::with_seed(seed), seed % 2 == 0);
        let whole = random::terrain(&mut rng, if seed % 5 == 0 { 160 } else { 40 });
        let whole = whole.placed([0.0; 2], [1.0; 2]).unwrap().sealing_diagonals(seals);
        let [columns, rows] = [whole.grid().width(), whole.grid().height()].map(|side| {
            Vec::from_iter((0..rng.u8(..4)).map(|_| rng.u32(..side)).chain([0, side]).collect::<BTreeSet<_>>())
        });
        let mut pieces = Vec::new();
        for (across, down) in rows.windows(2).flat_map(|down| columns.windows(2).map(move |across| (across, down))) {
            let (corner, size) = ([across[0], down[0]], [across[1] - across[0], down[1] - down[0]]);
            pieces.push(Piece { corner, size, quarters: rng.usize(..4), layer: LayerId(pieces.len() as u8) });
        }
        let mut cut = Vision::new(pieces[0].map(&whole, seals));
        cut.set_link_depth(6);
        pieces[1..].iter().for_each(|piece| assert_eq!(cut.add_layer(piece.map(&whole, seals)), Ok(piece.layer)));
        let in_a_row = columns.len() - 1;
        for (index, piece) in pieces.iter().enumerate() {
            let east = pieces.get(index + 1).filter(|next| next.corner[0] > 0);
            let east = east.map(|next| SightLink::between(piece.side(CellSide::East), next.side(CellSide::West)));
            let south = pieces.get(index + in_a_row);
            let south = south.map(|next| SightLink::between(piece.side(CellSide::South), next.side(CellSide::North)));
            for link in east.into_iter().chain(south) {
                let id = LinkId(cut.links().len() as u64);
                cut.set_link(id, link).unwrap();
            }
        }

        let place_of = |cell| pieces.iter().find_map(|piece| piece.place_of(cell)).unwrap();
        for _ in 0..8 {
            let (cell, radius) = (random::cell(&mut rng, whole.grid()), rng.u8(..140) as f32 / 2.0);
            let viewer = random::with_abilities(&mut rng, viewer_at((LayerId::FIRST, cell), radius));
            let expected = if seals { random::seen_alone(&whole, viewer) } else { reference::seen_by(&whole, &viewer) };
            let expected: BTreeSet<Place> = expected.into_iter().map(place_of).collect();

            let there = viewer_at(place_of(cell), radius);
            let mut moved = viewer.at(there.position).on(there.layer);
            if let Some(cone) = &mut moved.cone {
                (0..pieces[usize::from(there.layer.0)].quarters)
                    .for_each(|_| cone.facing = [-cone.facing[1], cone.facing[0]]);
            }
            let seen = seen_on_layers(&mut cut, moved);
            assert!(seen == expected, "seed {seed}: {:?}", seen.symmetric_difference(&expected).collect::<Vec<_>>());
        }
    }
}

/// Two corridors over each other, with a stair at the east end.
fn two_floors() -> (Vision, LayerId) {
    let corridor = Map::from_rows(&["......"]).unwrap();
    let mut vision = Vision::new(corridor.clone());
    let upstairs = vision.add_layer(corridor).unwrap();
    let east_end = Opening::edges(Cell::new(5, 0), CellSide::East, 1);
    vision.set_link(LinkId(1), SightLink::between(east_end, east_end.on(upstairs))).unwrap();
    (vision, upstairs)
}

#[test]
fn the_range_counts_along_the_whole_line_and_nothing_leaks_between_layers() {
    let (mut vision, upstairs) = two_floors();
    let floors = |vision: &mut Vision, x| {
        vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [x, 0.5], 3.0)).unwrap();
        vision.update();
        [LayerId::FIRST, upstairs].map(|layer| vision.layer(layer).unwrap().sight(TEAM).to_bytes())
    };
    assert_eq!(floors(&mut vision, 0.5), [[2, 2, 2, 2, 0, 0], [0; 6]]);
    assert_eq!(floors(&mut vision, 4.5), [[1, 2, 2, 2, 2, 2], [0, 0, 0, 0, 2, 2]]);
    assert_eq!(floors(&mut vision, 3.5), [[2; 6], [0, 0, 0, 0, 1, 2]]);
    let changed: Vec<_> = vision.layer(upstairs).unwrap().changed_cells(TEAM).collect();
    assert_eq!(changed, [(Cell::new(4, 0), CellState::Explored)]);
}

#[test]
fn a_unit_beyond_a_link_enters_and_leaves_an_allys_sight() {
    let ((mut vision, upstairs), ally, guard) = (two_floors(), Team(3), UnitId(7));
    vision.share(TEAM, ally, true);
    vision.set_viewer(ViewerId(0), Viewer::new(TEAM, [4.5, 0.5], 3.0)).unwrap();
    let mut step = |change: &dyn Fn(&mut Vision)| {
        change(&mut vision);
        vision.update();
        [vision.entered(ally), vision.units_in_sight(ally), vision.left(ally)].map(|units| units == [guard])
    };
    let walk = |x| move |vision: &mut Vision| vision.layer_mut(upstairs).unwrap().set_unit(guard, [x, 0.5]).unwrap();
    assert_eq!(step(&walk(3.5)), [false, false, false], "the ground under it is in sight, but it is not");
    assert_eq!(step(&walk(4.5)), [true, true, false]);
    assert_eq!(step(&|vision| assert!(vision.remove_link(LinkId(1)).is_some())), [false, false, true]);
}

#[test]
fn sight_round_a_ring_goes_farther_than_the_map_is_long() {
    let mut vision = Vision::new(Map::from_rows(&["...", "...", "...", "...", "...", "..."]).unwrap());
    let [west, east] =
        [(0, CellSide::West), (2, CellSide::East)].map(|(x, side)| Opening::edges(Cell::new(x, 0), side, 6));
    vision.set_link(LinkId(0), SightLink::between(west, east)).unwrap();
    vision.set_link_depth(255);
    // Only lines that have gone round many times are far enough from the first row to show the last.
    let viewer = Viewer::new(TEAM, [1.5, 0.5], f32::INFINITY).with_cone([1.0, 0.0], 0.02);
    assert_eq!(seen_on_layers(&mut vision, viewer).len(), 18);
    vision.set_link_depth(70);
    assert_eq!(seen_on_layers(&mut vision, viewer).len(), 9);
}

#[test]
fn changing_a_link_casts_again_only_the_viewers_that_it_can_affect() {
    let mut vision = Vision::new(Map::new(Grid::new(300, 20).unwrap()));
    let gate = |column| Opening::edges(Cell::new(column, 9), CellSide::East, 3);
    for (id, x) in (0..).zip([10.5, 18.5, 100.5, 200.5]) {
        vision.set_viewer(ViewerId(id), Viewer::new(TEAM, [x, 10.5], 12.0)).unwrap();
    }
    vision.update();
    let mut cast_after = |change: &dyn Fn(&mut Vision)| {
        change(&mut vision);
        vision.update().viewers_cast
    };
    let link = |id, entry, exit| {
        let link = SightLink::between(gate(entry), gate(exit)).one_way().open_behind();
        move |vision: &mut Vision| vision.set_link(LinkId(id), link).unwrap()
    };
    assert_eq!(cast_after(&link(0, 14, 150)), 1, "the second viewer is behind it");
    assert_eq!(cast_after(&link(0, 14, 150)), 0);
    assert_eq!(cast_after(&link(0, 14, 260)), 1);
    assert_eq!(cast_after(&|vision| vision.set_wall(Cell::new(257, 10), true).unwrap()), 1);
    assert_eq!(cast_after(&|vision| vision.set_wall(Cell::new(147, 10), true).unwrap()), 0);
    assert_eq!(cast_after(&link(1, 255, 50)), 1, "it is near where the first viewer's sight comes out");
    assert_eq!(cast_after(&link(2, 60, 160)), 0);
    assert_eq!(cast_after(&|vision| assert!(vision.remove_link(LinkId(0)).is_some())), 1);
    assert_eq!(cast_after(&link(1, 254, 50)), 0);
}

#[test]
fn faulty_links_and_layers_are_refused_with_the_cause() {
    let (mut vision, _) = two_floors();
    let mut refusal = |opening| vision.set_link(LinkId(9), SightLink::mirror(opening)).unwrap_err().to_string();
    let corner = Cell::new(0, 0);
    assert_eq!(refusal(Opening::edges(corner, CellSide::North, 7)), "column 6, row 0 is outside the map");
    assert!(refusal(Opening::edges(corner, CellSide::North, 0)).contains("at least 1"));
    assert!(refusal(Opening::edges(corner, CellSide::North, 1).on(LayerId(2))).contains("no layer 2"));
    assert!(refusal(Opening::line([f32::NAN, 0.0], [1.0, 0.0])).contains("finite"));
    assert!(refusal(Opening::line([1.0, 0.0], [1.0, 0.0])).contains("apart"));
    assert!(refusal(Opening::line([0.0, 0.0], [1e30, 0.0])).contains("limit of 16384"));
    assert_eq!(vision.links().len(), 1);

    let lost = Viewer::new(TEAM, [0.0; 2], 1.0).on(LayerId(2));
    assert_eq!(vision.set_viewer(ViewerId(0), lost), Err(Error::UnknownLayer(LayerId(2))));
    let added = (0..300).filter(|_| vision.add_layer(Map::from_rows(&["."]).unwrap()).is_ok()).count();
    assert_eq!((added, vision.layers().last().unwrap().id()), (254, LayerId(255)));
}
