//! What a viewer sees.

use std::f32::consts::FRAC_PI_2;

use embrasure_vision::{Cell, Error, Grid, Map, Team, Viewer, ViewerId, Vision};
use fastrand::Rng;

use crate::random::{self, seen_alone};
use crate::reference::{flood, seen_by};

fn standing(map: &Map, cell: Cell, radius: f32) -> Viewer {
    Viewer::new(Team(0), map.grid().center_of(cell), radius)
}

/// `#` for each cell that is seen.
fn picture(map: &Map, viewer: Viewer) -> Vec<String> {
    let (seen, grid) = (seen_alone(map, viewer), map.grid());
    let mark = |column, row| if seen.contains(&Cell::new(column, row)) { '#' } else { '.' };
    (0..grid.height()).map(|row| (0..grid.width()).map(|column| mark(column, row)).collect()).collect()
}

#[test]
fn sight_is_exactly_symmetric_shadowcasting() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let map = random::walls(&mut rng, 200);
        for radius in [0.0, 1.0, 7.5, 32.0, 44.0, 45.0, 46.0, 100.0, 1e6] {
            let viewer = standing(&map, random::cell(&mut rng, map.grid()), radius);
            assert_eq!(seen_alone(&map, viewer), seen_by(&map, &viewer), "seed {seed}, {viewer:?}");
        }
    }
}

#[test]
fn shadows_stay_exact_across_the_longest_map() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut map = Map::new(Grid::new(40, Grid::MAX_SIDE).unwrap());
        for _ in 0..40 {
            map.set_wall(random::cell(&mut rng, map.grid()), true).unwrap();
        }
        let viewer = standing(&map, Cell::new(rng.u32(..40), 0), 9000.0);
        // The reference recurses once for each row.
        let reference = std::thread::Builder::new().stack_size(64 << 20);
        let expected = std::thread::scope(|s| reference.spawn_scoped(s, || seen_by(&map, &viewer)).unwrap().join());
        assert!(seen_alone(&map, viewer) == expected.unwrap(), "seed {seed}");
    }
}

#[test]
fn levels_brush_cones_and_oblong_cells_match_the_reference() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let map = random::terrain(&mut rng, 140);
        for _ in 0..8 {
            let viewer = random::viewer(&mut rng, map.grid());
            assert_eq!(seen_alone(&map, viewer), seen_by(&map, &viewer), "seed {seed}, {viewer:?}");
        }
    }
}

#[test]
fn whoever_is_seen_sees_back() {
    for seed in 0..60 {
        let map = random::walls(&mut Rng::with_seed(seed), 22).sealing_diagonals(seed % 2 == 0);
        let floor = map.grid().cells().filter(|cell| !map.is_wall(*cell));
        let sights: Vec<_> = floor.map(|cell| (cell, seen_alone(&map, standing(&map, cell, 15.0)))).collect();
        for (a, from_a) in &sights {
            for (b, from_b) in &sights {
                assert_eq!(from_a.contains(b), from_b.contains(a), "seed {seed}, {a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn a_diagonal_wall_leaks_until_it_is_sealed() {
    let map = Map::from_rows(&["...@", "..@.", ".@..", "@..."]).unwrap();
    let viewer = standing(&map, Cell::new(1, 1), 9.0);
    assert!(seen_alone(&map, viewer).contains(&Cell::new(3, 3)));
    assert_eq!(picture(&map.sealing_diagonals(true), viewer), ["####", "###.", "##..", "#..."]);
}

#[test]
fn sealed_sight_reaches_only_floor_that_can_be_walked_to_without_cutting_corners() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let map = random::walls(&mut rng, 120).sealing_diagonals(true);
        let start = random::cell(&mut rng, map.grid());
        let (viewer, reachable) = (standing(&map, start, rng.u8(..90).into()), flood(start, |cell| !map.is_wall(cell)));
        let seen = seen_alone(&map, viewer);
        assert!(seen.is_subset(&seen_by(&map, &viewer)), "seed {seed}");
        let sound = |cell: &Cell| map.is_wall(*cell) || reachable.contains(cell);
        assert!(map.is_wall(start) || seen.iter().all(sound), "seed {seed}");
    }
}

#[test]
fn high_ground_sees_down_and_is_hidden_from_below() {
    let mut map = Map::from_rows(&["......."]).unwrap();
    (3..5).for_each(|column| map.set_level(Cell::new(column, 0), 1).unwrap());
    let below = standing(&map, Cell::new(0, 0), 9.0);
    assert_eq!(picture(&map, below), ["###...."]);
    assert_eq!(picture(&map, below.over_walls()), ["###...."]);
    assert_eq!(picture(&map, below.elevated(1)), ["#######"]);
    assert_eq!(picture(&map, standing(&map, Cell::new(4, 0), 9.0)), ["#######"]);
}

#[test]
fn brush_is_seen_only_from_the_same_patch() {
    let mut map = Map::from_rows(&["......."]).unwrap();
    [1, 2, 5].into_iter().for_each(|column| map.set_brush(Cell::new(column, 0), true).unwrap());
    assert_eq!(picture(&map, standing(&map, Cell::new(0, 0), 9.0).flying()), ["#..##.#"]);
    assert_eq!(picture(&map, standing(&map, Cell::new(1, 0), 9.0)), ["#####.#"]);
}

#[test]
fn a_cone_includes_its_edges() {
    let map = Map::from_rows(&["....."; 5]).unwrap();
    let cone = |angle| picture(&map, standing(&map, Cell::new(2, 2), 9.0).with_cone([1.0, 0.0], angle));
    assert_eq!(cone(0.0), [".....", ".....", "..###", ".....", "....."]);
    assert_eq!(cone(FRAC_PI_2), ["....#", "...##", "..###", "...##", "....#"]);
    assert_eq!(cone(2.0 * FRAC_PI_2), ["..###"; 5]);
    assert_eq!(cone(3.0 * FRAC_PI_2), ["#####", ".####", "..###", ".####", "#####"]);
}

#[test]
fn a_viewer_that_measures_in_cells_sees_the_same_cells_whatever_their_shape() {
    let square = Map::new(Grid::new(30, 30).unwrap());
    let oblong = square.clone().placed([0.0; 2], [0.25, 3.0]).unwrap();
    let viewer = Viewer::new(Team(0), [15.5, 15.5], 9.5).with_cone([1.0, 2.0], 2.0);
    let mut vision = Vision::new(oblong);
    vision.set_viewer(ViewerId(0), viewer.at([15.5 * 0.25, 15.5 * 3.0]).in_cells()).unwrap();
    let loaded = Vision::load(&vision.save()).unwrap();
    assert!(crate::reference::seen_by(&square, &viewer) == loaded.sight(Team(0)).visible_cells().collect());
}

#[test]
fn sight_is_round_in_the_world_on_oblong_cells() {
    let map = Map::from_rows(&["........."; 5]).unwrap().placed([100.0, -7.0], [0.1, 0.2]).unwrap();
    let seen = picture(&map, standing(&map, Cell::new(4, 2), 0.4));
    assert_eq!(seen, ["....#....", ".#######.", "#########", ".#######.", "....#...."]);
}

#[test]
fn a_viewer_in_a_wall_sees_out_and_one_off_the_map_sees_nothing() {
    let map = Map::from_rows(&[".@.@."]).unwrap();
    assert_eq!(picture(&map, standing(&map, Cell::new(1, 0), f32::INFINITY)), ["####."]);
    for position in [[-0.01, 0.5], [5.0, 0.5], [0.5, 1.0], [f32::MAX, f32::MIN]] {
        assert_eq!(picture(&map, Viewer::new(Team(0), position, 9.0)), ["....."]);
    }
}

#[test]
fn a_senseless_viewer_is_refused_and_the_old_one_stays() {
    let mut vision = Vision::new(Map::from_rows(&["..."]).unwrap());
    let sound = Viewer::new(Team(0), [0.5, 0.5], 1.0);
    vision.set_viewer(ViewerId(1), sound).unwrap();
    let radii = [-1.0, f32::NAN].map(|radius| Viewer::new(Team(0), [0.5, 0.5], radius));
    let others = [sound.at([f32::NAN, 0.0]), sound.with_cone([0.0, 0.0], 1.0), sound.with_cone([1.0, 0.0], f32::NAN)];
    for viewer in radii.into_iter().chain(others) {
        assert!(matches!(vision.set_viewer(ViewerId(1), viewer), Err(Error::Invalid { .. })), "{viewer:?}");
    }
    assert_eq!(vision.viewer(ViewerId(1)), Some(&sound));
}

#[test]
fn ranges_that_would_fill_the_memory_are_refused_before_any_is_cast() {
    let mut vision = Vision::new(Map::new(Grid::new(8192, 8192).unwrap()));
    let mut add = |id| vision.set_viewer(ViewerId(id), Viewer::new(Team(0), [9.0, 9.0], 1e5));
    (0..128).for_each(|id| add(id).unwrap());
    assert!(matches!(add(128), Err(Error::Limit { .. })));
    assert_eq!(vision.viewers().len(), 128);
}
