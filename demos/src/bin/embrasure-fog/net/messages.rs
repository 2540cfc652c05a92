//! The demo's own messages as bytes. Each reader returns `None` for bytes that no writer makes.

use embrasure::glam::{U16Vec2, Vec2};
use embrasure_vision::{Map, Team, Vision};

use crate::game::{Order, Report, TEAMS, UNITS};

/// Positions travel as 16 bits, which at this many steps a cell span the largest map.
const STEPS: f32 = 64.0;

/// A number and a position.
fn write_place(number: usize, position: Vec2) -> [u8; 6] {
    let steps = (position * STEPS).as_u16vec2();
    let [[a, b], [c, d], [e, f]] = [number as u16, steps.x, steps.y].map(u16::to_le_bytes);
    [a, b, c, d, e, f]
}

/// A position comes back in the middle of its step, and so in the cell where it was.
fn read_place(&[a, b, c, d, e, f]: &[u8; 6]) -> (usize, Vec2) {
    let [number, x, z] = [[a, b], [c, d], [e, f]].map(u16::from_le_bytes);
    (number.into(), (U16Vec2::new(x, z).as_vec2() + 0.5) / STEPS)
}

/// The client's team, and the map if it is not the generated one.
pub fn write_welcome(team: Team, map: Option<&Map>) -> Vec<u8> {
    [vec![team.0], map.map(|map| Vision::new(map.clone()).save()).unwrap_or_default()].concat()
}

pub fn read_welcome(bytes: &[u8]) -> Option<(Team, Option<Map>)> {
    let (&team, save) = bytes.split_first()?;
    let map = if save.is_empty() { None } else { Some(Vision::load(save).ok()?.map().clone()) };
    Some((*TEAMS.get(usize::from(team))?, map))
}

/// A report and the packet of sight for the same tick, which arrive together or not at all.
pub fn write_tick(report: &Report, sight: &[u8]) -> Vec<u8> {
    let mut bytes = vec![report.door_is_open.into()];
    bytes.extend((report.units.len() as u16).to_le_bytes());
    bytes.extend(report.units.iter().flat_map(|&(unit, position)| write_place(unit, position)));
    bytes.extend(sight);
    bytes
}

pub fn read_tick(bytes: &[u8]) -> Option<(Report, &[u8])> {
    let (&[door, low, high], rest) = bytes.split_first_chunk()?;
    let (places, sight) = rest.split_at_checked(6 * usize::from(u16::from_le_bytes([low, high])))?;
    let units: Vec<_> = places.as_chunks().0.iter().map(read_place).collect();
    units.iter().all(|(unit, _)| *unit < UNITS).then_some((Report { door_is_open: door != 0, units }, sight))
}

pub fn write_order(order: Order) -> Vec<u8> {
    match order {
        Order::Move { squad, to } => [&b"M"[..], &write_place(squad, to)].concat(),
        Order::ToggleDoor => b"D".into(),
    }
}

pub fn read_order(bytes: &[u8]) -> Option<Order> {
    match bytes {
        [b'M', place @ ..] => place.try_into().ok().map(read_place).map(|(squad, to)| Order::Move { squad, to }),
        b"D" => Some(Order::ToggleDoor),
        _ => None,
    }
}
