//! The gates, in a game where they are the only way from one field to another.

use std::sync::Arc;

use embrasure::glam::Vec2;
use embrasure_vision::Map;

use super::land::Land;
use super::{Game, Order, SQUAD_SIZE, TEAMS, team_of};

#[test]
fn a_squad_sees_and_walks_through_the_gates_where_there_is_no_other_way() {
    let row = format!("{}@@@@{}", ".".repeat(44), ".".repeat(72));
    let land = Land::from_map(&Map::from_rows(&vec![row; 120]).unwrap()).unwrap();
    let [near, far] = land.gates.unwrap().thresholds();
    assert!(far.x < 44.0 && near.x > 48.0);
    let mut game = Game::new(Arc::new(land)).unwrap();
    for (number, unit) in game.units.iter_mut().enumerate() {
        let is_scout = number < SQUAD_SIZE;
        let corner = Vec2::new(if team_of(number) == TEAMS[0] { 110.0 } else { 5.0 }, 115.0);
        unit.position = if is_scout { near + Vec2::Y * 2.5 } else { corner };
    }
    game.units[SQUAD_SIZE].position = far + Vec2::Y * 2.5;
    game.step().unwrap();
    assert!(game.report(TEAMS[0]).units.iter().any(|(unit, _)| *unit == SQUAD_SIZE), "the guard beyond is not seen");

    game.obey(TEAMS[0], Order::Move { squad: 0, to: far + Vec2::Y * 9.0 }).unwrap();
    (0..200).for_each(|_| game.step().unwrap());
    assert!(game.units[..SQUAD_SIZE].iter().all(|unit| unit.position.distance(far) < 16.0));
}
