//! Which tracked units each team sees.

use std::collections::{BTreeMap, BTreeSet};

use super::teams::Teams;
use crate::error::{Result, require};
use crate::grid::LayerId;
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
    pub positions: BTreeMap<UnitId, (LayerId, [f32; 2])>,
    sightings: BTreeMap<Team, Sightings>,
    none: Sightings,
}

impl Units {
    pub fn set(&mut self, id: UnitId, layer: LayerId, position: [f32; 2]) -> Result<()> {
        require(position.iter().all(|v| v.is_finite()), "a unit's position", "finite")?;
        self.positions.insert(id, (layer, position));
        Ok(())
    }

    pub fn remove(&mut self, id: UnitId) -> bool {
        self.positions.remove(&id).is_some()
    }

    pub fn of(&self, team: Team) -> &Sightings {
        self.sightings.get(&team).unwrap_or(&self.none)
    }

    pub fn update(&mut self, layers: &[Teams]) {
        for team in layers.iter().flat_map(Teams::in_use).collect::<BTreeSet<_>>() {
            let sights: Vec<_> = layers.iter().map(|teams| teams.sight(team)).collect();
            let seen = self.positions.iter().filter(|(_, (layer, position))| sights[layer.index()].sees(*position));
            let now: Vec<UnitId> = seen.map(|(id, _)| *id).collect();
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
