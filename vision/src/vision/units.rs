//! Which tracked units each team sees.

use std::collections::BTreeMap;

use super::teams::Teams;
use crate::error::{Result, require};
use crate::viewer::{Team, UnitId};

/// Each list is ascending.
#[derive(Clone, Default)]
pub(super) struct Sightings {
    pub in_sight: Vec<UnitId>,
    pub entered: Vec<UnitId>,
    pub left: Vec<UnitId>,
}

#[derive(Clone, Default)]
pub(super) struct Units {
    pub positions: BTreeMap<UnitId, [f32; 2]>,
    sightings: BTreeMap<Team, Sightings>,
    none: Sightings,
}

impl Units {
    pub fn set(&mut self, id: UnitId, position: [f32; 2]) -> Result<()> {
        require(position.iter().all(|v| v.is_finite()), "a unit's position", "finite")?;
        self.positions.insert(id, position);
        Ok(())
    }

    pub fn remove(&mut self, id: UnitId) -> bool {
        self.positions.remove(&id).is_some()
    }

    pub fn of(&self, team: Team) -> &Sightings {
        self.sightings.get(&team).unwrap_or(&self.none)
    }

    pub fn update(&mut self, teams: &Teams) {
        for team in teams.in_use() {
            let sight = teams.sight(team);
            let now: Vec<UnitId> =
                self.positions.iter().filter(|(_, at)| sight.sees(**at)).map(|(id, _)| *id).collect();
            let before = self.sightings.entry(team).or_default();
            *before = Sightings {
                entered: without(&now, &before.in_sight),
                left: without(&before.in_sight, &now),
                in_sight: now,
            };
        }
    }
}

fn without(ids: &[UnitId], others: &[UnitId]) -> Vec<UnitId> {
    let mut others = others.iter().peekable();
    let absent = |id: &&UnitId| {
        while others.next_if(|other| other < id).is_some() {}
        others.peek() != Some(id)
    };
    ids.iter().filter(absent).copied().collect()
}
