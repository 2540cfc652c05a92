//! Links at any angle and scale, judged by rays in the world that know nothing of quarters, slopes or words.

use std::collections::BTreeSet;

use embrasure_vision::{Cell, Grid, LayerId, LinkId, Map, Opening, SightLink, Team, Viewer, ViewerId, Vision};
use fastrand::Rng;

use crate::random::{self, seen_on_layers};

const TEAM: Team = Team(0);

fn opening(center: [f32; 2], angle: f32, width: f32) -> Opening {
    let [left, right] =
        [-0.5, 0.5].map(|side| [center[0] + side * width * angle.cos(), center[1] + side * width * angle.sin()]);
    Opening::line(left, right)
}

/// A point as how far it is to the right of an opening's middle and in front of it, in widths.
fn relative_to([left, right]: [[f32; 2]; 2], point: [f32; 2]) -> [f32; 2] {
    let along = [right[0] - left[0], right[1] - left[1]];
    let offset = [0, 1].map(|axis| point[axis] - (left[axis] + right[axis]) / 2.0);
    let square = along[0] * along[0] + along[1] * along[1];
    [(offset[0] * along[0] + offset[1] * along[1]) / square, (offset[1] * along[0] - offset[0] * along[1]) / square]
}

#[test]
fn on_open_ground_the_cells_seen_beyond_are_those_whose_centres_show_in_the_opening() {
    let mut judged = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let [near, far] = [(); 2].map(|()| {
            let cell = [(); 2].map(|()| rng.choice([0.5, 1.0, 1.0, 1.7]).unwrap());
            Grid::new(200, 200).unwrap().placed(cell.map(|side| -100.0 * side), cell).unwrap()
        });
        let mut vision = Vision::new(Map::new(near));
        let beyond = vision.add_layer(Map::new(far)).unwrap();
        let widths = [(); 2].map(|()| 2.0 + rng.f32() * 5.0);
        let [entry, exit] = widths.map(|width| opening([rng.f32(), rng.f32()], rng.f32() * 6.3, width));
        vision.set_link(LinkId(0), SightLink::between(entry, exit.on(beyond))).unwrap();
        let position = near.center_of(near.cell_at([rng.f32() * 16.0 - 8.0, rng.f32() * 16.0 - 8.0]).unwrap());
        let seen = seen_on_layers(&mut vision, Viewer::new(TEAM, position, 14.0));

        let eye = relative_to(entry.ends(&near), position);
        for cell in far.cells() {
            let target = relative_to(exit.ends(&far), far.center_of(cell)).map(|part| -part);
            let crossing = eye[0] + (target[0] - eye[0]) * eye[1] / (eye[1] - target[1]);
            let distance = (target[0] - eye[0]).hypot(target[1] - eye[1]) * widths[0];
            let margin = [eye[1], -target[1], 0.5 - crossing.abs(), 14.0 - distance].into_iter().fold(1.0, f32::min);
            if margin.abs() > 0.02 {
                assert_eq!(seen.contains(&(beyond, cell)), margin > 0.0, "seed {seed}, {cell:?}");
                judged += usize::from(margin > 0.0);
            }
        }
    }
    assert!(judged > 3000, "only {judged} cells were in view");
}

#[test]
fn walls_beyond_a_slanted_link_cast_their_shadows_to_within_a_cell() {
    let mut judged = [0, 0];
    for seed in 0..200 {
        let (mut rng, grid) = (Rng::with_seed(seed), Grid::new(60, 60).unwrap());
        let mut pillars = Map::new(grid);
        (0..120).for_each(|_| pillars.set_wall(random::cell(&mut rng, &grid), true).unwrap());
        let mut vision = Vision::new(Map::new(grid));
        let beyond = vision.add_layer(pillars.clone()).unwrap();
        let (entry, exit) =
            (opening([30.0, 28.0], 0.0, 6.0), opening([30.2, 30.1], rng.f32() * 6.3, 4.0 + rng.f32() * 4.0));
        vision.set_link(LinkId(0), SightLink::between(entry, exit.on(beyond))).unwrap();
        let position = [rng.u8(26..34) as f32 + 0.5, 31.5];
        let seen = seen_on_layers(&mut vision, Viewer::new(TEAM, position, 100.0));

        let (eye, ends) = (relative_to(entry.ends(&grid), position), exit.ends(&grid));
        let walls: Vec<_> =
            grid.cells().filter(|cell| pillars.is_wall(*cell)).map(|cell| grid.center_of(cell)).collect();
        for cell in grid.cells().filter(|cell| !pillars.is_wall(*cell)) {
            let to = grid.center_of(cell);
            let target = relative_to(ends, to).map(|part| -part);
            let crossing = eye[0] + (target[0] - eye[0]) * eye[1] / (eye[1] - target[1]);
            if target[1] > -0.01 || crossing.abs() > 0.49 {
                continue;
            }
            let from = [0, 1].map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * (0.5 - crossing));
            let length = (to[0] - from[0]).hypot(to[1] - from[1]);
            let passes = |wall: &[f32; 2], within: f32| {
                let [along, aside] = relative_to([from, to], *wall).map(|part| part.abs() * length);
                along < length / 2.0 + within - 0.35 && aside < within
            };
            let is_clear_of_exit = |wall: &[f32; 2]| relative_to(ends, *wall)[1] > 0.18;
            if !walls.iter().any(|wall| passes(wall, 0.8)) {
                assert!(seen.contains(&(beyond, cell)), "seed {seed}: {cell:?} is in plain view");
                judged[0] += 1;
            } else if walls.iter().any(|wall| passes(wall, 0.3) && is_clear_of_exit(wall)) {
                assert!(!seen.contains(&(beyond, cell)), "seed {seed}: {cell:?} is behind a pillar");
                judged[1] += 1;
            }
        }
    }
    assert!(judged.iter().all(|count| *count > 10_000), "{judged:?}");
}

#[test]
fn a_portal_on_a_baked_wall_at_any_angle_is_seen_through_from_up_to_its_plane() {
    for degrees in (0..360).step_by(7) {
        let (angle, grid) = ((degrees as f32).to_radians(), Grid::new(40, 40).unwrap());
        let in_front = |distance: f32| [20.3 - angle.sin() * distance, 20.1 + angle.cos() * distance];
        let [[x, z], [right_x, right_z]] = opening(in_front(0.0), angle, 60.0).ends(&grid);
        let mut map = Map::new(grid);
        map.bake_walls(&[[[x, 0.0, z], [right_x, 0.0, right_z], [right_x, 1e6, right_z]]], 0.0..1.0).unwrap();
        let mut vision = Vision::new(map.clone());
        let beyond = vision.add_layer(map.clone()).unwrap();
        let portal = opening(in_front(0.01), angle, 3.0);
        vision.set_link(LinkId(0), SightLink::between(portal, portal.on(beyond)).open_behind()).unwrap();

        let is_behind = |cell: Cell| relative_to(portal.ends(&grid), grid.center_of(cell))[1] < 0.0;
        for distance in [6.0, 2.0, 0.5, 0.1, 0.02] {
            let seen = seen_on_layers(&mut vision, Viewer::new(TEAM, in_front(distance), 20.0));
            assert!(seen.contains(&(beyond, grid.cell_at(in_front(5.0)).unwrap())), "{degrees}°, {distance} away");
            let leaked = seen.iter().find(|(layer, cell)| *layer == beyond && is_behind(*cell));
            assert_eq!(leaked, None, "{degrees}°, {distance} away");
            let wall = grid.cell_at(in_front(-0.005)).unwrap();
            assert!(distance < 2.0 || seen.contains(&(LayerId::FIRST, wall)), "{degrees}°: the wall is not seen");
        }
    }
}

#[test]
fn links_of_absurd_sizes_and_a_hall_of_mirrors_end_soon() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut vision = Vision::new(random::walls(&mut rng, 50));
        vision.set_link_depth(255);
        for id in 0..40 {
            let [entry, exit] = [(); 2].map(|()| {
                let far = rng.choice([50.0, 50.0, 50.0, 1e4, 1e30]).unwrap();
                let width = rng.choice([1e-3, 0.01, 1.0, 5.0, 30.0, 10_000.0]).unwrap();
                opening([rng.f32() * far, rng.f32() * far], rng.f32() * 6.3, width)
            });
            let link = if rng.bool() { SightLink::mirror(entry) } else { SightLink::between(entry, exit) };
            vision.set_link(LinkId(id), link).ok();
        }
        let cell = random::cell(&mut rng, vision.map().grid());
        let radius = rng.choice([0.0, 0.7, 20.0, f32::INFINITY]).unwrap();
        vision.set_viewer(ViewerId(0), Viewer::new(TEAM, vision.map().grid().center_of(cell), radius)).unwrap();
        vision.update();
        let seen: BTreeSet<Cell> = vision.sight(TEAM).visible_cells().collect();
        assert!(seen.contains(&cell) && seen.iter().all(|cell| vision.map().grid().contains(*cell)), "seed {seed}");
    }
}
