//! Saving and loading.

use embrasure_vision::{Cell, Error, Map, Team, UnitId, Viewer, ViewerId, Vision};
use fastrand::Rng;

use crate::random;

/// Written by the first release. It must load for ever: never write it again.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.fog");

/// The game that `VERSION_1` holds. It uses every field and every form of mask.
fn first_game() -> Vision {
    let rows = ["..@.@.@@.@..", "............", ".@..@..@..@.", "............", "@.@..@@.@..@"];
    let mut map = Map::from_rows(&rows).unwrap().placed([-6.0, 10.0], [1.0, 2.0]).unwrap().sealing_diagonals(true);
    map.set_brush(Cell::new(3, 1), true).unwrap();
    map.grid().cells().filter(|cell| cell.column >= 9).for_each(|cell| map.set_level(cell, 2).unwrap());
    let mut vision = Vision::new(map);
    vision.set_viewer(ViewerId(1), Viewer::new(Team(0), [0.5, 13.0], 2.0)).unwrap();
    vision.update();
    vision.set_viewer(ViewerId(1), Viewer::new(Team(0), [-5.5, 13.0], 4.0)).unwrap();
    vision
        .set_viewer(ViewerId(u64::MAX), Viewer::new(Team(7), [5.5, 17.0], 5.0).flying().with_cone([-1.0, 0.0], 0.5))
        .unwrap();
    vision.set_unit(UnitId(300), [2.5, 17.0]).unwrap();
    vision.share(Team(7), Team(0), true);
    vision.update();
    vision
}

#[test]
fn a_version_1_save_still_loads() {
    let (loaded, game) = (Vision::load(VERSION_1).unwrap(), first_game());
    assert_eq!(game.save(), VERSION_1, "a game with one map and no links stays readable by the first release");
    assert_eq!(loaded.map(), game.map());
    assert_eq!(loaded.viewer(ViewerId(u64::MAX)), game.viewer(ViewerId(u64::MAX)));
    assert_eq!(loaded.sight(Team(0)), game.sight(Team(0)));
    assert_eq!(loaded.sight(Team(0)).to_bytes()[12..24], [2, 2, 2, 0, 2, 1, 1, 1, 1, 0, 0, 0]);
    assert_eq!(loaded.units_in_sight(Team(0)), [UnitId(300)]);
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_does() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut game = if seed % 2 == 0 { random::game(&mut rng, 150) } else { random::linked_game(&mut rng, 90) };
        game.share(Team(1), Team(2), rng.bool());
        let mut loaded = Vision::load(&game.save()).unwrap();
        assert!(loaded.map() == game.map() && loaded.save() == game.save(), "seed {seed}");
        random::scatter(&mut rng.clone(), &mut game, 5);
        random::scatter(&mut rng, &mut loaded, 5);
        for (loaded, game) in loaded.layers().zip(game.layers()) {
            assert!((0..3).map(Team).all(|team| loaded.sight(team) == game.sight(team)), "seed {seed}");
        }
    }
}

#[test]
fn every_cut_and_every_flipped_bit_is_noticed() {
    for length in 0..VERSION_1.len() {
        assert!(matches!(Vision::load(&VERSION_1[..length]), Err(Error::Damaged(_))), "cut at {length}");
    }
    for bit in 0..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(Vision::load(&bytes), Err(Error::Damaged(_))), "bit {bit}");
    }
}

#[test]
fn a_save_from_a_later_release_says_so() {
    let later = random::with_checksum(b"EMBRASURE FOG\n\x03whatever comes".to_vec());
    assert_eq!(Vision::load(&later).unwrap_err(), Error::NewerFormat(3));
}

#[test]
fn a_forged_save_is_refused_or_is_a_sound_game() {
    let mut rng = Rng::with_seed(2);
    let saves = [VERSION_1.to_vec(), random::game(&mut rng, 80).save(), random::linked_game(&mut rng, 20).save()];
    let forged = (0..10_000).filter_map(|round| Vision::load(&random::forge(&mut rng, &saves[round % 3])).ok());
    let sound = forged.inspect(|game| assert_eq!(Vision::load(&game.save()).unwrap().map(), game.map())).count();
    assert!((100..9000).contains(&sound), "{sound} loaded, so one of the two paths was hardly tried");
}
