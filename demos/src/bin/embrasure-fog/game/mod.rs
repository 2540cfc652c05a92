//! The game itself, with no graphics: two armies that roam a map, and what each of them sees.

pub mod gates;
pub mod land;
mod route;

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use embrasure::glam::{IVec2, Vec2};
use embrasure_vision::{Cell, LinkId, Sight, Team, UnitId, Viewer, ViewerId, Vision};
use fastrand::Rng;

use self::land::{Cover, Land};
use self::route::{Ground, Route};

pub const TICK: Duration = Duration::from_millis(50);
pub const TEAMS: [Team; 2] = [Team(0), Team(1)];
pub const UNITS: usize = 1000;
const SQUAD_SIZE: usize = 25;
const SIGHT: f32 = 11.0;
const SPEED: f32 = 3.2;
/// Units closer than this push each other apart.
const ELBOW_ROOM: f32 = 1.0;
/// A squad has arrived when one of it is this many cells from its goal.
const ARRIVED: u16 = 2;
/// Played before anyone looks, so that the first picture has trails of explored ground.
const HEAD_START: u32 = 260;

/// Squads take turns between the teams.
pub fn squad_of(unit: usize) -> usize {
    unit / SQUAD_SIZE
}

pub fn team_of(unit: usize) -> Team {
    TEAMS[squad_of(unit) % 2]
}

/// What a player can ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Move { squad: usize, to: Vec2 },
    ToggleDoor,
}

/// All that a team is told on a tick, besides its sight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// As the team last saw it.
    pub door_is_open: bool,
    /// The number and position of each unit in its sight.
    pub units: Vec<(usize, Vec2)>,
}

#[derive(Clone, Copy)]
struct Unit {
    position: Vec2,
    velocity: Vec2,
}

#[derive(Default)]
struct Squad {
    route: Route,
    /// The tick at which it picks a new goal of its own. `None` once a player has given it one.
    restless_at: Option<u64>,
}

pub struct Game {
    pub land: Arc<Land>,
    pub vision: Vision,
    pub tick: u64,
    units: Vec<Unit>,
    squads: Vec<Squad>,
    door_is_open: bool,
    door_as_seen: [bool; 2],
    rng: Rng,
}

impl Game {
    pub fn new(land: Arc<Land>) -> Result<Self> {
        let mut rng = Rng::with_seed(7);
        let units = muster(&land, &mut rng);
        let squads = (0..UNITS / SQUAD_SIZE).map(|_| Squad { restless_at: Some(0), ..Squad::default() }).collect();
        let mut vision = Vision::new(land.map.clone());
        land.gates.map_or(Ok(()), |gates| vision.set_link(LinkId(0), gates.link(&land.map)))?;
        let mut game =
            Self { land, vision, tick: 0, units, squads, door_is_open: false, door_as_seen: [false; 2], rng };
        (0..HEAD_START).try_for_each(|_| game.step())?;
        Ok(game)
    }

    pub fn sight(&self, team: Team) -> &Sight {
        self.vision.sight(team)
    }

    /// Holds nothing that `team` cannot see.
    pub fn report(&self, team: Team) -> Report {
        let seen = self.vision.units_in_sight(team).iter().map(|id| id.0 as usize);
        let units = seen.map(|unit| (unit, self.units[unit].position)).collect();
        Report { door_is_open: self.door_as_seen[usize::from(team.0)], units }
    }

    /// Ignores an order that `team` may not give.
    pub fn obey(&mut self, team: Team, order: Order) -> Result<()> {
        match order {
            Order::Move { squad, to } if squad < self.squads.len() && team_of(squad * SQUAD_SIZE) == team => {
                let open = self.land.cells().filter(|&cell| self.ground().is_open(cell));
                if let Some(goal) = open.min_by_key(|cell| (cell.as_vec2() + 0.5).distance_squared(to) as u64) {
                    self.squads[squad] = Squad { route: self.route(squad, goal), restless_at: None };
                }
            }
            Order::Move { .. } => {}
            Order::ToggleDoor => {
                self.door_is_open ^= true;
                for cell in self.land.cells().filter(|&cell| self.land.cover(cell) == Cover::Door) {
                    self.vision.set_wall(Cell::new(cell.x as u32, cell.y as u32), !self.door_is_open)?;
                }
            }
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<()> {
        self.tick += 1;
        // Routes are the costly part, so no more than two are found on a tick.
        let restless = |squad: &usize| self.squads[*squad].restless_at.is_some_and(|tick| tick <= self.tick);
        for squad in (0..self.squads.len()).filter(restless).take(2).collect::<Vec<_>>() {
            self.roam(squad);
        }
        self.march();
        for (number, unit) in self.units.iter().enumerate() {
            self.vision.set_viewer(ViewerId(number as u64), Viewer::new(team_of(number), unit.position, SIGHT))?;
            self.vision.set_unit(UnitId(number as u64), unit.position)?;
        }
        if let Some(lookout) = lookout(&self.land) {
            let facing = Vec2::from_angle((self.tick % 400) as f32 / 400.0 * TAU);
            let viewer = Viewer::new(TEAMS[0], lookout, 30.0).elevated(1).with_cone(facing, 0.7);
            self.vision.set_viewer(ViewerId(UNITS as u64), viewer)?;
        }
        self.vision.update();
        for (team, as_seen) in TEAMS.into_iter().zip(&mut self.door_as_seen) {
            if self.land.door().is_some_and(|door| self.vision.sight(team).sees_within(door, 1.0)) {
                *as_seen = self.door_is_open;
            }
        }
        Ok(())
    }

    fn ground(&self) -> Ground<'_> {
        Ground { land: &self.land, door_is_open: self.door_is_open }
    }

    fn route(&self, squad: usize, goal: IVec2) -> Route {
        let members = &self.units[squad * SQUAD_SIZE..][..SQUAD_SIZE];
        Route::between(self.ground(), &members.iter().map(|unit| unit.position.as_ivec2()).collect::<Vec<_>>(), goal)
    }

    /// Sends a squad to some place that it can reach. The first two keep near the middle, where the camera starts.
    fn roam(&mut self, squad: usize) {
        let from = if squad < 2 { rallying_point(&self.land, squad) } else { self.units[squad * SQUAD_SIZE].position };
        let (range, mut places) = (if squad < 2 { 9 } else { 36 }, Vec::new());
        Route::flood(self.ground(), from.as_ivec2(), |cell, distance| {
            places.push(cell);
            distance < range
        });
        let goal = self.rng.choice(places).unwrap_or_default();
        self.squads[squad] = Squad { route: self.route(squad, goal), restless_at: Some(self.tick + 400) };
    }

    fn march(&mut self) {
        let ground = Ground { land: &self.land, door_is_open: self.door_is_open };
        let pushes = jostle(&self.units);
        for (number, (unit, push)) in self.units.iter_mut().zip(pushes).enumerate() {
            let squad = &mut self.squads[squad_of(number)];
            let (way, left) = squad.route.ahead(ground, unit.position).unwrap_or((Vec2::ZERO, u16::MAX));
            if left <= ARRIVED {
                squad.restless_at = squad.restless_at.map(|tick| tick.min(self.tick + 10));
            }
            let wish = (if left > ARRIVED { way } else { Vec2::ZERO } + 2.5 * push).clamp_length_max(1.0);
            unit.velocity = unit.velocity.lerp(wish * SPEED, 0.25);
            // One axis at a time, so that it slides along walls. One caught in the closing door may walk out.
            let caught = !ground.is_open(unit.position.as_ivec2());
            let underfoot = Ground { door_is_open: ground.door_is_open || caught, ..ground };
            for axis in Vec2::AXES {
                let next = unit.position + axis * unit.velocity * TICK.as_secs_f32();
                if let Some(beyond) = ground.through_gate(unit.position, next) {
                    (unit.position, unit.velocity) = (beyond, -unit.velocity);
                } else if underfoot.is_open(next.floor().as_ivec2()) {
                    unit.position = next;
                }
            }
        }
    }
}

/// Where the first team's watchtower stands.
pub fn lookout(land: &Land) -> Option<Vec2> {
    land.door().map(|door| door + Vec2::new(-11.0, 4.0))
}

/// The open ground about which one of the first two squads stays: before the fort and inside it, or mid-map.
pub fn rallying_point(land: &Land, squad: usize) -> Vec2 {
    let wish = match (land.door(), land.fort) {
        (Some(door), Some(fort)) => [door + Vec2::new(1.0, 6.0), fort][squad],
        _ => land.size().as_vec2() / 2.0,
    };
    let open = land.cells().filter(|&cell| land.cover(cell) == Cover::Open);
    open.min_by_key(|cell| cell.distance_squared(wish.as_ivec2())).unwrap_or_default().as_vec2() + 0.5
}

/// Puts each squad on open ground, more of them near the middle than far from it.
fn muster(land: &Land, rng: &mut Rng) -> Vec<Unit> {
    let open: Vec<IVec2> = land.cells().filter(|&cell| land.cover(cell) == Cover::Open).collect();
    let (middle, mut units) = (rallying_point(land, 0).as_ivec2(), Vec::new());
    for squad in 0..UNITS / SQUAD_SIZE {
        let candidates = (0..if squad < 10 { 12 } else { 2 }).map(|_| open[rng.usize(..open.len())]);
        let camp = candidates.min_by_key(|cell| cell.distance_squared(middle)).unwrap_or(middle);
        let camp = if squad < 2 { rallying_point(land, squad).as_ivec2() } else { camp };
        let mut places = Vec::new();
        Route::flood(Ground { land, door_is_open: false }, camp, |cell, _| {
            places.push(cell.as_vec2());
            places.len() < SQUAD_SIZE
        });
        let positions = places.iter().cycle().map(|corner| corner + 0.1 + 0.8 * Vec2::new(rng.f32(), rng.f32()));
        units.extend(positions.take(SQUAD_SIZE).map(|position| Unit { position, velocity: Vec2::ZERO }));
    }
    units
}

/// How hard each unit is pushed by those about it.
fn jostle(units: &[Unit]) -> Vec<Vec2> {
    let mut west_to_east: Vec<(usize, Vec2)> = units.iter().map(|unit| unit.position).enumerate().collect();
    west_to_east.sort_unstable_by(|a, b| a.1.x.total_cmp(&b.1.x));
    let mut pushes = vec![Vec2::ZERO; units.len()];
    for (rank, &(unit, at)) in west_to_east.iter().enumerate() {
        for &(other, other_at) in west_to_east[rank + 1..].iter().take_while(|(_, next)| next.x - at.x < ELBOW_ROOM) {
            let push = (at - other_at).normalize_or(Vec2::X) * (ELBOW_ROOM - at.distance(other_at)).max(0.0);
            pushes[unit] += push;
            pushes[other] -= push;
        }
    }
    pushes
}

#[cfg(test)]
mod tests;
