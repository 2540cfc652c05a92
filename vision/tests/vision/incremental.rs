//! Updates, teams and what a game asks.

use std::collections::BTreeSet;

use embrasure_vision::{Cell, CellState, Grid, Map, Team, UnitId, Viewer, ViewerId, Vision};
use fastrand::Rng;

use crate::random;

const TEAMS: [Team; 3] = [Team(0), Team(1), Team(2)];

fn edit(rng: &mut Rng, vision: &mut Vision) {
    let (id, (layer, cell)) = (ViewerId(rng.u64(..40)), random::place(rng, vision));
    let map = vision.layer(layer).unwrap().map();
    let (grid, is_wall, is_brush) = (*map.grid(), map.is_wall(cell), map.is_brush(cell));
    let position = grid.center_of(cell).map(|part| part + rng.f32() * 0.4 - 0.2);
    match rng.u8(..8) {
        0 => vision.layer_mut(layer).unwrap().set_wall(cell, !is_wall).unwrap(),
        1 => vision.layer_mut(layer).unwrap().set_brush(cell, !is_brush).unwrap(),
        2 => vision.layer_mut(layer).unwrap().set_level(cell, rng.u8(..4)).unwrap(),
        3 => drop(vision.remove_viewer(id)),
        4 => vision.layer_mut(layer).unwrap().set_unit(UnitId(id.0), position).unwrap(),
        5 if let Some(viewer) = vision.viewer(id) => vision.set_viewer(id, viewer.at(position)).unwrap(),
        _ => vision.set_viewer(id, random::viewer(rng, &grid).on(layer)).unwrap(),
    }
}

#[test]
fn updates_leave_what_a_fresh_rebuild_gives_while_links_move() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let mut vision = random::linked_game(&mut rng, if seed % 6 == 0 { 200 } else { 30 });
        for round in 0..30 {
            (0..rng.u8(..4)).for_each(|_| edit(&mut rng, &mut vision));
            match rng.u8(..12) {
                0 => vision.share(Team(rng.u8(..3)), Team(rng.u8(..3)), rng.bool()),
                1 => vision.set_link_depth(rng.u8(..5)),
                2..7 => random::relink(&mut rng, &mut vision),
                _ => {}
            }
            vision.update();
            for (layer, fresh) in vision.layers().zip(random::rebuilt(&vision, |map| map).layers()) {
                let same = |team| layer.sight(team).visible_cells().eq(fresh.sight(team).visible_cells());
                assert!(TEAMS.into_iter().all(same), "seed {seed}, round {round}");
            }
        }
    }
}

#[test]
fn random_edits_leave_what_a_fresh_rebuild_gives() {
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        let mut vision = Vision::new(random::terrain(&mut rng, 200).sealing_diagonals(seed % 2 == 0));
        let grid = *vision.map().grid();
        let mut known = TEAMS.map(|team| vision.sight(team).to_bytes());
        for round in 0..40 {
            (0..rng.u8(..6)).for_each(|_| edit(&mut rng, &mut vision));
            if rng.u8(..8) == 0 {
                vision.share(Team(rng.u8(..3)), Team(rng.u8(..3)), rng.bool());
            }
            vision.update();
            let fresh = random::rebuilt(&vision, |map| map);
            for (team, known) in TEAMS.into_iter().zip(&mut known) {
                let sight = vision.sight(team);
                assert!(sight.visible_cells().eq(fresh.sight(team).visible_cells()), "seed {seed}, round {round}");
                for (cell, state) in vision.changed_cells(team) {
                    let before =
                        std::mem::replace(&mut known[(cell.row * grid.width() + cell.column) as usize], state as u8);
                    assert!(before != state as u8 && state != CellState::Unexplored, "seed {seed}, round {round}");
                }
                assert!(*known == sight.to_bytes(), "seed {seed}, round {round}: a change went unreported");
            }
        }
    }
}

#[test]
fn a_team_sees_the_union_of_its_viewers() {
    for seed in 0..20 {
        let vision = random::game(&mut Rng::with_seed(seed), 200);
        for team in TEAMS {
            let viewers = vision.viewers().filter(|(_, viewer)| viewer.team == team);
            let union: BTreeSet<Cell> =
                viewers.flat_map(|(_, viewer)| crate::reference::seen_by(vision.map(), viewer)).collect();
            assert!(union == vision.sight(team).visible_cells().collect(), "seed {seed}");
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let play = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut rng = Rng::with_seed(3);
            let mut vision = random::linked_game(&mut rng, 400);
            random::scatter(&mut rng, &mut vision, 300);
            vision.layers().map(|layer| TEAMS.map(|team| layer.sight(team).clone())).collect::<Vec<_>>()
        })
    };
    assert_eq!(play(1), play(2));
    assert_eq!(play(1), play(7));
}

#[test]
fn only_viewers_that_moved_or_stand_near_an_edit_are_cast_again() {
    let mut vision = Vision::new(Map::new(Grid::new(200, 20).unwrap()));
    let at = |x: f32| Viewer::new(Team(0), [x, 10.5], 8.0);
    (0..5).for_each(|id| vision.set_viewer(ViewerId(id), at(10.5 + 40.0 * id as f32)).unwrap());
    assert_eq!(vision.update().viewers_cast, 5);

    vision.set_viewer(ViewerId(0), at(10.9)).unwrap();
    vision.set_wall(Cell::new(12, 10), false).unwrap();
    vision.set_wall(Cell::new(30, 10), true).unwrap();
    assert_eq!(vision.update().viewers_cast, 0);
    assert_eq!(vision.changed_cells(Team(0)).count(), 0);

    vision.set_viewer(ViewerId(0), at(11.5)).unwrap();
    vision.set_wall(Cell::new(92, 10), true).unwrap();
    assert_eq!(vision.update().viewers_cast, 2);
    assert_eq!(vision.sight(Team(0)).state_at([94.5, 10.5]), CellState::Explored);
}

fn three_rooms() -> Vision {
    let mut vision = Vision::new(Map::from_rows(&["..@..@.."]).unwrap());
    for team in TEAMS {
        vision
            .set_viewer(ViewerId(team.0.into()), Viewer::new(team, [f32::from(team.0) * 3.0 + 0.5, 0.5], 9.0))
            .unwrap();
    }
    vision.update();
    vision
}

#[test]
fn shared_vision_applies_at_once_one_way_and_is_not_passed_on() {
    let mut vision = three_rooms();
    vision.share(Team(0), Team(1), true);
    vision.share(Team(1), Team(2), true);
    assert_eq!(vision.sight(Team(0)).to_bytes(), [2, 2, 2, 0, 0, 0, 0, 0]);
    assert_eq!(vision.sight(Team(1)).to_bytes(), [2, 2, 2, 2, 2, 2, 0, 0]);
    assert_eq!(vision.sight(Team(2)).to_bytes(), [0, 0, 2, 2, 2, 2, 2, 2]);
    vision.share(Team(0), Team(1), false);
    assert_eq!(vision.sight(Team(1)).to_bytes(), [1, 1, 2, 2, 2, 2, 0, 0]);
    assert_eq!(vision.sight(Team(200)).to_bytes(), [0; 8]);
}

#[test]
fn a_map_can_be_revealed_and_forgotten() {
    let mut vision = three_rooms();
    vision.set_all_explored(Team(0), true);
    assert_eq!(vision.sight(Team(0)).to_bytes(), [2, 2, 2, 1, 1, 1, 1, 1]);
    assert_eq!(vision.sight(Team(0)).explored_count(), 8);
    vision.set_all_explored(Team(0), false);
    assert_eq!(vision.sight(Team(0)).to_bytes(), [2, 2, 2, 0, 0, 0, 0, 0]);
}

#[test]
fn units_enter_and_leave_sight_once() {
    let (mut vision, team, unit) = (three_rooms(), Team(0), UnitId(9));
    let step = |vision: &mut Vision| {
        vision.update();
        [vision.entered(team), vision.units_in_sight(team), vision.left(team)].map(|units| units == [unit])
    };
    vision.set_unit(unit, [4.5, 0.5]).unwrap();
    assert_eq!(step(&mut vision), [false, false, false]);
    vision.set_wall(Cell::new(2, 0), false).unwrap();
    assert_eq!(step(&mut vision), [true, true, false]);
    assert_eq!(step(&mut vision), [false, true, false]);
    assert!(vision.remove_unit(unit));
    assert_eq!(step(&mut vision), [false, false, true]);
    assert_eq!(step(&mut vision), [false, false, false]);
}

#[test]
fn a_large_thing_is_seen_by_its_edge() {
    let vision = three_rooms();
    let sight = vision.sight(Team(0));
    assert!(!sight.sees([4.5, 0.5]) && !sight.sees_within([4.5, 0.5], 1.9) && sight.sees_within([4.5, 0.5], 2.0));
    assert!(sight.sees_within([-3.0, 0.5], 3.5) && !sight.sees_within([f32::NAN, 0.5], f32::INFINITY));
}
